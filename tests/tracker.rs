//! A tracker's export as evidence: its formats, its rank, its errors and its links.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::hook::{edit, said};
use crate::support::{Repo, column, days_ago, feed, fixed_on};

const CONFIG: &str = "[tracker]\nexport = \"qa/tickets.csv\"\n";
const EXPORT: &str = "qa/tickets.csv";
const JIRA: &str = "Issue key,Issue Type\nPAY-1,Bug\nPAY-2,Story\n";

impl Repo {
    /// Commits a change to `settle` in `pay.py`.
    pub fn settling(self, message: &str) -> Repo {
        let number = self.git(&["rev-list", "--all", "--count"]);
        let code = format!("def settle(total):\n    return total + {}\n", number.trim());
        self.commit(days_ago(2), message, "pay.py", &code)
    }

    /// Merges a branch of such commits.
    pub fn pull_request(self, branch: &str, commits: &[&str], merge_message: &str) -> Repo {
        let mut repo = self.branch(branch);
        for message in commits {
            repo = repo.settling(message);
        }
        repo.switch("main")
            .merge(days_ago(2), branch, merge_message)
    }

    /// The subjects of the commits that are candidates, oldest first, without merges.
    pub fn candidates(&self) -> Vec<String> {
        let log = self.git(&[
            "rev-list",
            "--reverse",
            "--topo-order",
            "--no-merges",
            "HEAD",
        ]);
        let mut args = vec!["explain", "--json"];
        args.extend(log.lines());
        let mut subjects = Vec::new();
        for line in self.text(&args).lines() {
            let explanation: Value = serde_json::from_str(line).unwrap();
            if explanation["candidate"] == true {
                subjects.push(explanation["subject"].as_str().unwrap().to_owned());
            }
        }
        subjects
    }

    fn with_export(self, export: &str) -> Repo {
        self.write(".fixlens.toml", CONFIG);
        self.write(EXPORT, export);
        self
    }
}

#[test]
fn a_ticket_outranks_all_of_the_message_but_a_plain_fix() {
    let repo = fixed_on(&[])
        .settling("PAY-1 Round totals half up")
        .settling("PAY-2 Avoid a crash on empty carts")
        .settling("PAY-2 Fix the total")
        .settling("PAY-9 Avoid a crash on refunds")
        .settling("Add rounding modes\n\nThis builds on PAY-1.")
        .settling("Round down\n\nCloses PAY-1")
        .settling("fixup! PAY-1 Round totals half up")
        .settling("Revert \"PAY-1 Round to cents\"")
        .with_export(JIRA);
    assert_eq!(
        repo.candidates(),
        [
            "PAY-1 Round totals half up",
            "PAY-2 Fix the total",
            "PAY-9 Avoid a crash on refunds",
            "Round down"
        ]
    );
    assert!(
        repo.text(&["explain", "HEAD~7"])
            .contains("the tracker's export lists PAY-1 as \"Bug\", which is a bug")
    );
    assert!(
        repo.text(&["explain", "HEAD~6"])
            .contains("lists PAY-2 as \"Story\", which is not a bug")
    );

    let lists = format!(
        "[fixes]\nnever = [\"{}\"]\nalways = [\"{}\"]\n",
        repo.hash("HEAD~7"),
        repo.hash("HEAD~6")
    );
    repo.write(".fixlens.toml", format!("{CONFIG}{lists}"));
    assert_eq!(repo.candidates()[0], "PAY-2 Avoid a crash on empty carts");
}

#[test]
fn a_pull_request_passes_its_ticket_on_and_systems_agrees() {
    let repo = fixed_on(&[])
        .pull_request(
            "PAY-1-rounding",
            &["Round half up"],
            "Merge pull request #7 from ann/PAY-1-rounding\n\nRounding",
        )
        .pull_request(
            "carts",
            &["Avoid a crash on empty carts"],
            "Merge pull request #8 from ann/carts\n\nPAY-2 Carts",
        )
        .settling("PAY-1 Round refunds too")
        .with_export(JIRA);
    assert_eq!(
        repo.candidates(),
        ["Round half up", "PAY-1 Round refunds too"]
    );
    assert_eq!(repo.fix_count("pay.py"), 2);
    assert!(repo.text(&["explain", "carts"]).contains("PAY-2"));
    assert!(
        repo.text(&["explain", "PAY-1-rounding"])
            .contains("PAY-1 as")
    );
    let systems = repo.json(&["systems"]);
    assert_eq!(
        column(&systems["systems"][0]["fixes"], "commit"),
        [repo.hash("HEAD"), repo.hash("HEAD~2")]
    );
}

#[test]
fn an_export_is_read_however_it_was_saved() {
    let repo = fixed_on(&[])
        .settling("PAY-1 Round half up\n\nCloses #1")
        .settling("PAY-2 Avoid a crash\n\nCloses #2")
        .with_export("");
    let tabs = "\u{feff}Issue key\tIssue Type\r\nPAY-1\tBug\r\nPAY-2\tTask\r\n";
    let utf16: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let exports: [&[u8]; 10] = [
        b"Summary,Issue id,Issue key,Labels,Labels,Issue Type\n\
          \"Totals,\n\"\"rounded\"\"\",2,PAY-1,a,b,Bug\nCarts,1,PAY-2,bug,,Story\n",
        b"[PAY] Tickets, May;;\r\n;;\r\n KEY ;Summary;type\r\n\
          pay-1;Caf\xe9;BUG \r\n\r\nPAY-2;;Task\r\nTotal: 2;;\r\n",
        &utf16,
        b"\xef\xbb\xbfID,Work Item Type,Title\n\"1\",\"Bug\",\"a\"\n\"2\",\"User Story\",\"b\"\n",
        b"sep=;\nID;Type\n1.0;Defect\n2.0;Task",
        "Vorgangstyp;Vorgangsschlüssel\nFehler;PAY-1\nAufgabe;PAY-2\n".as_bytes(),
        "Key,Type\nＰＡＹ－１,Ｂｕｇ\nPAY-2,タスク\n".as_bytes(),
        b"Title,Issue ID,Labels\na,1,\"ui,type::bug\"\nb,2,feature\n",
        br#"[{"labels":[{"name":"ui"},{"name":"C-bug"}],"number":1},
             {"labels":[{"name":"not a bug"},{"name":"enhancement"}],"number":2}]"#,
        br#"[{"labels":[],"issueType":{"name":"Bug"},"number":1},
             {"labels":["debug","kind/cleanup"],"issueType":null,"number":2}]"#,
    ];
    for export in exports {
        repo.write(EXPORT, export);
        let export = String::from_utf8_lossy(export);
        assert_eq!(repo.candidates(), ["PAY-1 Round half up"], "{export}");
    }

    // Labels that name no type leave the verdict to the message.
    repo.write(EXPORT, r#"[{"number":2,"labels":["help wanted"]}]"#);
    assert_eq!(repo.candidates(), ["PAY-2 Avoid a crash"]);

    repo.write(EXPORT, "Key,Type\nPAY-1,Incident\nPAY-2,Bug\n");
    repo.write(".fixlens.toml", format!("{CONFIG}bug_types = ['incident']"));
    assert_eq!(repo.candidates(), ["PAY-1 Round half up"]);
}

#[test]
fn the_flag_replaces_the_configs_export_and_an_edit_reaches_the_index() {
    let repo = fixed_on(&[])
        .settling("PAY-1 Round half up")
        .settling("PAY-2 Round refunds")
        .with_export(JIRA);
    assert_eq!(repo.fix_count("pay.py"), 1);
    repo.write(EXPORT, JIRA.replace("Story", "Bug"));
    assert_eq!(repo.fix_count("pay.py"), 2);

    // It may lie outside the repository, and be larger than any source file.
    let summary = "x".repeat(3 << 20);
    let large = format!("Key,Type,Summary\nPAY-3,Task,{summary}\nPAY-2,Bug,\n");
    std::fs::write(repo.beside("all.csv"), large).unwrap();
    let shown = repo.json(&["show", "pay.py", "--tracker", "../all.csv"]);
    assert_eq!(shown["fix_count"], 1);

    let mut bare_message = repo.fixlens(&["explain", "--stdin", "--tracker", "../all.csv"]);
    let ran = feed(&mut bare_message, r#"{"message": "PAY-2 Round refunds"}"#);
    assert!(ran.stdout.contains(r#""candidate":true"#), "{}", ran.stdout);
}

#[test]
fn a_wrong_export_is_an_error_that_names_the_file_the_column_and_the_remedy() {
    let repo = fixed_on(&[3, 2, 1]).with_export(JIRA);
    repo.text(&["index"]);
    assert!(repo.text(&["doctor"]).contains("1 bug among 2 tickets"));
    assert_ne!(said(&repo, &["claude"], &edit(&repo, "a", "pay.py")), "");
    for (export, cause) in [
        (
            "Issue key,Summary\nPAY-1,a\n",
            "no type column (\"Issue Type\"",
        ),
        (
            "Issue id;Issue Type\n1;Bug\n",
            "no key column (\"Issue key\"",
        ),
        ("Key,Type\nTotals,Bug\n", "\"Key\" holds no key"),
        (
            "Key,Type\nPAY-1,\"Bug\nPAY-2,Bug\n",
            "line 2 opens a quotation",
        ),
        ("", "it is empty; export"),
        ("PK\u{3}\u{4}\0\0", "save it as CSV"),
        (r#"[{"number":1}]"#, "`labels`"),
        (r#"[{"number":1,"#, "--json number,labels"),
    ] {
        repo.write(EXPORT, export);
        let error = repo.error(&["top"]);
        assert!(error.contains(EXPORT) && error.contains(cause), "{error}");
    }

    std::fs::remove_file(repo.root.join(EXPORT)).unwrap();
    assert!(
        repo.error(&["top"])
            .contains("qa/tickets.csv: it does not exist")
    );
    assert!(
        repo.error(&["top", "--tracker", "no.csv"])
            .contains("no.csv: it does not exist")
    );
    let doctor = repo.run(&["doctor"]);
    assert_eq!(doctor.code, 1);
    assert!(doctor.stdout.contains(EXPORT), "{}", doctor.stdout);
    assert_eq!(said(&repo, &["claude"], &edit(&repo, "b", "pay.py")), "");
}

#[test]
fn the_config_names_no_file_outside_the_repository() {
    let repo = fixed_on(&[1]);
    let outside = repo.beside("tickets.csv");
    std::fs::write(&outside, JIRA).unwrap();
    let mut names = vec!["../tickets.csv", outside.to_str().unwrap(), ".git/HEAD"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, repo.root.join("link.csv")).unwrap();
        names.push("link.csv");
    }
    for name in names {
        repo.write(".fixlens.toml", format!("[tracker]\nexport = '{name}'\n"));
        assert!(repo.error(&["top"]).contains("leads outside"), "{name}");
    }
}

#[test]
fn a_bare_repository_reads_its_export_from_head() {
    let repo = fixed_on(&[]).with_export(JIRA).settling("PAY-1 Round up");
    assert_eq!(repo.cloned("bare", &["--bare"]).fix_count("pay.py"), 1);
}

#[test]
fn a_running_server_follows_the_export_and_keeps_the_last_good_one() {
    let repo = fixed_on(&[])
        .settling("PAY-1 Round half up")
        .settling("PAY-2 Round refunds")
        .with_export(JIRA);
    let mut editor = Editor::start(&repo);
    editor.open("pay.py");
    editor.sees(file_lens, "0: File: 1 fix · last 2 days ago");
    repo.write(EXPORT, JIRA.replace("Story", "Bug"));
    editor.sees(file_lens, "0: File: 2 fixes · last 2 days ago");

    std::fs::remove_dir_all(repo.root.join("qa")).unwrap();
    editor.sees(
        |editor| editor.popups().concat().contains("not exist"),
        true,
    );
    assert_eq!(file_lens(&mut editor), "0: File: 2 fixes · last 2 days ago");
    repo.write(EXPORT, JIRA);
    editor.sees(file_lens, "0: File: 1 fix · last 2 days ago");
}

fn file_lens(editor: &mut Editor) -> String {
    editor
        .lenses("pay.py")
        .into_iter()
        .next()
        .unwrap_or_default()
}

#[test]
fn keys_are_linked_even_without_a_forge() {
    let repo = fixed_on(&[]).settling("PAY-1 Fix UTF-8 in totals\n\nCloses #4");
    let url = "https://jira.example.com/browse/";
    repo.write(".fixlens.toml", format!("[tracker]\nurl = '{url}{{key}}'"));

    let page = repo.beside("report.html");
    repo.text(&["report", "-o", page.to_str().unwrap()]);
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("browse/PAY-1"));
    assert!(!page.contains("browse/UTF-8") && !page.contains("browse/4"));

    let mut editor = Editor::start(&repo);
    editor.open_fixed("pay.py");
    let file = editor.ask("fixlens/file", json!({"uri": editor.uri("pay.py")}));
    assert_eq!(
        file["fixes"][0]["links"],
        json!([{"kind": "issue", "label": "PAY-1", "url": format!("{url}PAY-1")}])
    );
    drop(editor);

    for (wrong, cause) in [
        ("javascript:alert({key})", "must start with https://"),
        ("https://jira.example.com/", "needs {key}"),
        ("https://me:secret@example.com/{key}", "without a user"),
        ("https://example.com/{key})", "percent-encoded"),
    ] {
        repo.write(".fixlens.toml", format!("[tracker]\nurl = '{wrong}'"));
        let error = repo.error(&["top"]);
        assert!(
            error.contains(":2: url") && error.contains(cause),
            "{error}"
        );
    }
}
