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
    let texts: [&[u8]; 6] = [
        b"",
        b"\"a AND (b* NEAR/ ^c: -",
        b"\0\xff\xfe",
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
    assert!(answer["note"].as_str().unwrap().contains("first 200 kB"));
    assert!(Repo::new().text(&["search", "x"]).contains("no commits"));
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
