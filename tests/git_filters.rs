//! A clean tree is no change, whatever git does to a file on its way to and from the disk.
#![cfg(unix)]

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Repo, column, days_ago};

const CODE: &str = "# $Id$\ndef settle(total):\n    return total + 1\n";

/// `pay.py` with one fix, freshly checked out under `attributes`, and then touched.
fn checked_out(repo: Repo, attributes: &str, fixed: &[u8]) -> Repo {
    repo.write(".gitattributes", attributes);
    let mut buggy = fixed.to_vec();
    let digit = buggy.iter().rposition(|byte| *byte == b'1').unwrap();
    buggy[digit] = b'0';
    repo.write("pay.py", buggy);
    let repo = repo.commit_files(days_ago(400), "Add billing", &[]);
    repo.write("pay.py", fixed);
    let repo = repo.commit_files(days_ago(9), "fix: wrong total", &[]);
    fs::remove_file(repo.root.join("pay.py")).unwrap();
    repo.git(&["checkout", "--", "pay.py"]);
    let file = File::open(repo.root.join("pay.py")).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    repo
}

/// Defines the filter `secret`, which leaves a file named `ran` whenever it is run.
fn with_filter(scope: &str) -> Repo {
    let repo = Repo::new();
    fs::create_dir_all(repo.beside("home")).unwrap();
    for key in ["filter.secret.clean", "filter.secret.smudge"] {
        repo.git(&["config", scope, key, "touch ../ran; tr a-z n-za-m"]);
    }
    repo
}

#[track_caller]
fn assert_clean(repo: &Repo) {
    let change = repo.json(&["change", "--fail-on", "overlap,magnet"]);
    assert_eq!(change["files"], json!([]));
}

#[test]
fn a_filtered_file_is_not_compared_and_its_filter_is_not_run() {
    let setups = [
        ("--local", "*.py filter=secret\n"),
        ("--global", "[attr]private filter=secret\n*.py private\n"),
    ];
    for (scope, attributes) in setups {
        let repo = checked_out(with_filter(scope), attributes, CODE.as_bytes());
        fs::remove_file(repo.beside("ran")).unwrap();
        assert_clean(&repo);
        for command in [&["change"][..], &["show", "pay.py"]] {
            let note = repo.json(command)["note"].to_string();
            assert!(note.contains("pay.py") && note.contains("secret"), "{note}");
        }

        repo.write("pay.py", CODE.replace("+ 1", "+ 100"));
        let change = repo.json(&["change", "--fail-on", "overlap"]);
        assert_eq!(column(&change["files"], "status"), ["modified"]);
        assert!(!repo.beside("ran").exists());
    }
}

#[test]
fn a_filter_that_is_not_defined_is_none() {
    let repo = checked_out(Repo::new(), "*.py filter=secret\n", CODE.as_bytes());
    repo.write("pay.py", CODE.replace("+ 1", "+ 0"));
    assert_eq!(repo.json(&["change"])["overlap_lines"], 1);
}

#[test]
fn what_git_converts_by_itself_is_no_change_and_hides_no_edit() {
    let japanese = [b"# \x81\x60 \\ ~\n", CODE.as_bytes()].concat();
    let western = [b"# \x93caf\xe9\x94\n", CODE.as_bytes()].concat();
    let setups = [
        ("ident", CODE.as_bytes()),
        ("text eol=crlf", CODE.as_bytes()),
        ("ident text eol=crlf", CODE.as_bytes()),
        ("working-tree-encoding=SHIFT_JIS", &japanese),
        ("working-tree-encoding=ISO-8859-1", &western),
    ];
    for (attributes, code) in setups {
        let repo = checked_out(Repo::new(), &format!("*.py {attributes}\n"), code);
        assert_clean(&repo);
        assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);

        let mut edited = fs::read(repo.root.join("pay.py")).unwrap();
        let digit = edited.iter().rposition(|byte| *byte == b'1').unwrap();
        edited[digit] = b'0';
        repo.write("pay.py", edited);
        assert_eq!(repo.json(&["change"])["overlap_lines"], 1, "{attributes}");
    }
}

#[test]
fn an_encoding_that_cannot_be_decoded_is_not_compared() {
    let utf32: Vec<u8> = CODE.bytes().flat_map(|byte| [byte, 0, 0, 0]).collect();
    let repo = checked_out(Repo::new(), "*.py working-tree-encoding=UTF-32LE\n", &utf32);
    assert_clean(&repo);
    assert!(repo.text(&["change"]).contains("UTF-32LE"));
    assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);
}
