//! `fixlens search`: similar fixes, and the files to look at first.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago, feed};

const ROUNDING: &str = "Fix rounding of refunds";
const TIMEOUT: &str = "Fix a hang when the socket closes";

fn pay(rounding: &str, tax: u32) -> String {
    format!(
        "def settle(total):\n    return {rounding}\n\n\ndef add_tax(total):\n    \
         return total * {tax}\n"
    )
}

fn net(wait: &str) -> String {
    format!("def receive(socket):\n    return socket.read({wait})\n")
}

fn shop() -> Repo {
    let start = [
        ("shop/pay.py", &*pay("total", 1)),
        ("shop/net.py", &*net("")),
        ("lib/router.js", "function dispatch() {}\n"),
    ];
    let rounding = [
        ("shop/pay.py", &*pay("roundHalfEven(total)", 1)),
        ("tests/test_pay.py", "def test_refund():\n    pass\n"),
    ];
    let why = "Refunds lost a cent because the total was truncated instead of rounded.";
    Repo::new()
        .commit_files(days_ago(2000), "Start", &start)
        .commit(days_ago(1500), TIMEOUT, "shop/net.py", &net("deadline"))
        .commit_files(days_ago(400), &format!("{ROUNDING}\n\n{why}"), &rounding)
        .commit(
            days_ago(20),
            "Fix a wrong levy",
            "shop/pay.py",
            &pay("roundHalfEven(total)", 2),
        )
}

fn subjects(repo: &Repo, args: &[&str]) -> Vec<String> {
    column(
        &repo.json(&[&["search"], args].concat())["fixes"],
        "subject",
    )
}

fn piped(repo: &Repo, text: impl AsRef<[u8]>) -> Value {
    let ran = feed(&mut repo.fixlens(&["search", "-", "--json"]), text);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_fix_comes_with_its_reason_its_tests_and_todays_names() {
    let repo = shop()
        .with_git(&["mv", "shop/pay.py", "shop/billing.py"])
        .commit_files(days_ago(5), "Rename", &[]);
    let answer = repo.json(&["search", "a refund is truncated"]);
    assert_eq!(column(&answer["fixes"], "subject"), [ROUNDING]);
    let fix = &answer["fixes"][0];
    assert!(fix["explanation"].as_str().unwrap().contains("lost a cent"));
    assert_eq!(fix["tests"], json!(["tests/test_pay.py"]));
    assert_eq!(
        fix["functions"],
        json!([{"path": "shop/billing.py", "name": "settle", "line": 1}])
    );
    assert_eq!(column(&answer["files"], "path"), ["shop/billing.py"]);
    let text = repo.text(&["search", "refund", "truncated"]);
    assert!(text.contains("in settle (shop/billing.py:1)"), "{text}");
}

#[test]
fn the_words_of_diffs_and_of_names_are_found_in_any_spelling() {
    let repo = shop();
    for text in ["round_half_even", "half even", "settle"] {
        assert_eq!(subjects(&repo, &[text])[0], ROUNDING, "{text}");
    }
    assert_eq!(subjects(&repo, &["AddTax"])[0], "Fix a wrong levy");
    let repo = repo.commit(days_ago(2), "fix: 修复连接超时", "shop/net.py", &net("9"));
    assert_eq!(subjects(&repo, &["连接超时了"]), ["fix: 修复连接超时"]);
}

#[test]
fn the_window_the_path_and_the_symbol_narrow_it() {
    let repo = shop();
    assert!(subjects(&repo, &["hang"]).is_empty());
    assert_eq!(subjects(&repo, &["hang", "--all"]), [TIMEOUT]);
    assert!(subjects(&repo, &["refund", "--window", "100"]).is_empty());
    assert!(subjects(&repo, &["refund", "--path", "lib"]).is_empty());
    assert_eq!(subjects(&repo, &["refund", "--path", "shop"]), [ROUNDING]);
    assert_eq!(subjects(&repo, &["total"]).len(), 2);
    assert_eq!(
        subjects(&repo, &["total", "--symbol", "settle"]),
        [ROUNDING]
    );
    let error = repo.error(&["search", "refund", "--path", "nowhere"]);
    assert!(error.contains("no committed file is in nowhere"), "{error}");
}

#[test]
fn any_text_is_a_query_and_common_words_are_no_similarity() {
    let repo = shop();
    for text in [&b""[..], b"\0\xff\xfe", b"what is it?"] {
        let answer = piped(&repo, text);
        assert_eq!(answer["note"], "The text has no word to search for.");
    }
    let texts: [&[u8]; 4] = [
        b"\"a AND (b* NEAR/ ^c: -",
        b"fix the wrong error when it is broken",
        b"zebras graze on the total savanna at dusk",
        b"'; DROP TABLE words; --",
    ];
    for text in texts {
        let answer = piped(&repo, text);
        assert_eq!(answer["fixes"], json!([]), "{answer}");
        assert_eq!(answer["files"], json!([]), "{answer}");
        let note = answer["note"].as_str().unwrap();
        assert!(note.starts_with("Nothing similar among 2 fixes"), "{note}");
    }
    let answer = piped(&repo, "\"refund\0 ".repeat(200_000));
    assert_eq!(column(&answer["fixes"], "subject"), [ROUNDING]);
    assert!(answer["note"].as_str().unwrap().contains("last 100 kB"));
    assert!(
        Repo::new()
            .text(&["search", "zebra"])
            .contains("no commits")
    );
}

#[test]
fn the_failure_at_the_end_of_a_long_log_is_found_in_any_encoding() {
    let repo = shop();
    let mut log = String::new();
    for step in 0..30_000 {
        log += &format!("\x1b[32mstep{step}\x1b[0m passed\r\n");
    }
    log += "Error: roundHalfEven lost a cent\r\n";
    let utf16 = format!("\u{feff}{log}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [log.into_bytes(), utf16] {
        let answer = piped(&repo, bytes);
        assert_eq!(answer["fixes"][0]["subject"], ROUNDING, "{answer}");
    }
}

#[test]
fn a_status_code_is_a_word_and_the_numbers_of_a_log_are_not() {
    let repo = shop().commit(days_ago(2), "Fix a 502", "shop/net.py", &net("9"));
    assert_eq!(subjects(&repo, &["502"]), ["Fix a 502"]);
    let line = "[905] 11/12 22:17:07.502 0x7f9d 0x44b3 10.13.138.111 refund";
    assert_eq!(subjects(&repo, &[line]), [ROUNDING]);
}

#[test]
fn words_that_most_fixes_have_are_found_when_they_are_the_whole_query() {
    let mut repo = shop();
    for wait in 1..=12 {
        let subject = format!("Fix a false alarm of rule{wait}");
        let text = net(&wait.to_string());
        repo = repo.commit(days_ago(19 - wait), &subject, "shop/net.py", &text);
    }
    assert_eq!(subjects(&repo, &["false alarm", "--limit", "0"]).len(), 12);
    assert!(subjects(&repo, &["false zebra"]).is_empty());
}

#[test]
fn a_function_that_was_never_fixed_is_placed_without_its_path() {
    let cart = "package shop\n\nclass Cart {\n    fun addLine() {}\n}\n";
    let files = [
        ("src/list.c", "void dropNode(void) {}\n"),
        ("src/main.c", "int main(void) { dropNode(); dropNode(); }\n"),
        ("src/shop/Cart.kt", cart),
    ];
    let repo = shop().commit_files(days_ago(3), "Add lists and carts", &files);
    for (trace, path) in [
        ("./shop(dropNode+0x1b) [0x4147fb]", "src/list.c"),
        ("at shop.Cart.addLine(Cart.java:4)", "src/shop/Cart.kt"),
    ] {
        let first = &piped(&repo, trace)["files"][0];
        assert_eq!(first["path"], path);
        assert_eq!(first["in_trace"], true);
    }
}

#[test]
fn go_s_library_is_not_the_repository_s_file_of_that_name() {
    let server = "package web\n\nfunc ServeHTTP() {}\n";
    let repo = shop().commit(days_ago(3), "Serve", "web/server.go", server);
    for (path, is_own) in [
        ("net/http/server.go", false),
        ("/usr/lib/go-1.22/src/net/http/server.go", false),
        ("/go/src/app/web/server.go", true),
    ] {
        let answer = piped(&repo, format!("x.ServeHTTP(0x1)\n\t{path}:3 +0x1d"));
        assert_eq!(answer["files"][0]["in_trace"] == true, is_own, "{path}");
    }
}

#[test]
fn fixes_that_share_only_a_file_with_the_trace_are_said_to() {
    let repo = shop();
    let answer = piped(&repo, "File \"shop/pay.py\", line 9, in zebra");
    assert_eq!(column(&answer["fixes"], "subject").len(), 2);
    let note = answer["note"].as_str().unwrap();
    assert!(note.contains("none has the words"), "{note}");
    let answer = piped(&repo, "File \"shop/pay.py\", line 9, in settle");
    assert_eq!(answer["note"], Value::Null);
}

#[test]
fn a_common_type_of_exception_is_no_similarity() {
    let guarded = net("raise IllegalStateException");
    let repo = shop().commit(days_ago(2), "Fix a leak", "shop/net.py", &guarded);
    let text = "IllegalStateException: the zebra has left its savanna before dusk";
    assert!(subjects(&repo, &[text]).is_empty());
    assert_eq!(subjects(&repo, &["IllegalStateException"]), ["Fix a leak"]);
}

#[test]
fn frames_are_places_innermost_first_unless_they_are_of_other_code() {
    let repo = shop();
    let answer = piped(
        &repo,
        "Traceback (most recent call last):\n  \
         File \"/srv/app/shop/net.py\", line 2, in receive\n  \
         File \"/srv/app/shop/pay.py\", line 90, in settle\n  \
         File \"/usr/lib/python3.12/decimal.py\", line 7, in add_tax\n\
         ZeroDivisionError: division by zero\n",
    );
    assert_eq!(answer["fixes"][0]["subject"], ROUNDING);
    assert_eq!(
        column(&answer["files"], "path"),
        ["shop/pay.py", "shop/net.py"]
    );
    let own = piped(&repo, "Error\n    at dispatch (/srv/lib/router.js:1:1)\n");
    assert_eq!(column(&own["files"], "path"), ["lib/router.js"]);
    let other = "Error\n    at dispatch (/srv/node_modules/express/lib/router.js:1:1)\n";
    assert_eq!(piped(&repo, other)["files"], json!([]));
}

#[test]
fn only_what_counts_at_the_head_is_found_whatever_the_index_holds() {
    let repo = shop();
    let before = repo.json(&["search", "total socket"]);
    let repo = repo.commit(
        days_ago(3),
        "Fix a leak of sockets",
        "shop/net.py",
        &net("1"),
    );
    let log = repo.run(&["search", "leak", "--verbose"]).stderr;
    // The four of the fix, and the new text of its file.
    assert!(log.contains("adding 5 documents"), "{log}");
    assert_eq!(subjects(&repo, &["leak"]).len(), 1);
    assert!(subjects(&repo, &["leak", "--rev", "HEAD~"]).is_empty());
    let earlier = fixlens::model::date(days_ago(10));
    assert!(subjects(&repo, &["leak", "--as-of", &earlier]).is_empty());
    repo.write(".fixlens.toml", "[paths]\nignore = [\"shop/net.py\"]\n");
    assert!(subjects(&repo, &["leak"]).is_empty());
    std::fs::remove_file(repo.root.join(".fixlens.toml")).unwrap();
    repo.git(&["reset", "--hard", "HEAD~"]);
    assert!(subjects(&repo, &["leak"]).is_empty());
    assert_eq!(repo.json(&["search", "total socket"]), before);
}

#[test]
fn a_damaged_or_unusable_index_changes_no_answer() {
    let repo = shop();
    let expected = repo.json(&["search", "refund"]);
    let mut damaged = 0;
    for folder in repo.beside("cache").read_dir().unwrap() {
        let file = folder.unwrap().path().join("search.sqlite");
        if file.exists() {
            std::fs::write(file, "not a database ".repeat(500)).unwrap();
            damaged += 1;
        }
    }
    assert_eq!(damaged, 1);
    assert_eq!(repo.json(&["search", "refund"]), expected);
    let log = repo.run(&["search", "refund", "--verbose"]).stderr;
    assert!(!log.contains("documents to the search index"), "{log}");
    let unusable = ["search", "refund", "--cache-dir", "shop/pay.py/cache"];
    assert_eq!(repo.json(&unusable), expected);
}

#[test]
fn a_blobless_clone_is_searched_by_messages_until_its_blobs_arrive() {
    let clone = shop().cloned("blobless", &["--filter=blob:none"]);
    let answer = clone.json(&["search", "refund"]);
    assert_eq!(answer["history"], "partial");
    assert_eq!(column(&answer["fixes"], "subject"), [ROUNDING]);
    assert!(subjects(&clone, &["half even"]).is_empty());
    clone.git(&["fetch", "-q", "--refetch", "--no-filter"]);
    assert_eq!(subjects(&clone, &["half even"])[0], ROUNDING);
}
