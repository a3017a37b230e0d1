//! A panic costs one item of one run, and is seen: in the log, by `doctor` and by the tests.

use serde_json::{Value, json};

use crate::support::{Ran, Repo, days_ago, feed, fixed_on};

const SHOW: [&str; 3] = ["show", "pay.py", "--json"];

fn run_with_panic_in(repo: &Repo, subject: &str, args: &[&str]) -> Ran {
    let fault = format!("panic:{subject}");
    feed(repo.fixlens(args).env("FIXLENS_FAULT", fault), "")
}

fn log_with(repo: &Repo, setting: &str) -> String {
    let ran = feed(repo.fixlens(&SHOW).env("FIXLENS_LOG", setting), "");
    assert_eq!((ran.code, ran.stdout), (0, repo.text(&SHOW)));
    ran.stderr
}

fn with_fixed_file(repo: Repo, path: &str) -> Repo {
    repo.commit(days_ago(7), "Add", path, "def tax():\n    return 41\n")
        .commit(
            days_ago(6),
            "fix: wrong tax",
            path,
            "def tax():\n    return 42\n",
        )
}

#[test]
fn a_panic_in_one_file_is_logged_with_its_place_and_tried_again_by_the_next_run() {
    let repo = with_fixed_file(fixed_on(&[9, 8]), "tax.py");
    repo.expect_panics();
    let ran = run_with_panic_in(&repo, "pay.py", &SHOW);
    let shown: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.code, &shown["fix_count"], &shown["granularity"]),
        (0, &json!(2), &json!("file"))
    );
    for part in [
        "panicked at server",
        "faults.rs:",
        "while working on pay.py",
    ] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }

    // The other file was stored, so it is not analysed again and cannot panic now.
    let next = run_with_panic_in(&repo, "tax.py", &SHOW);
    assert_eq!(next.stderr, "");
    assert_eq!(repo.function_counts("pay.py"), ["settle: 2"]);
    assert_eq!(repo.function_counts("tax.py"), ["tax: 1"]);
}

#[test]
fn a_message_whose_classification_panicked_is_classified_by_the_next_run() {
    let repo = fixed_on(&[9, 8]);
    repo.expect_panics();
    let ran = run_with_panic_in(&repo, &repo.hash("HEAD"), &SHOW);
    let shown: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(shown["fix_count"], 1);
    assert_eq!(repo.fix_count("pay.py"), 2);
}

#[test]
fn doctor_reports_the_panic_of_another_run_once() {
    let repo = fixed_on(&[9, 8]);
    repo.expect_panics();
    for _ in 0..2 {
        run_with_panic_in(&repo, "pay.py", &SHOW);
    }
    assert_eq!(
        fixlens::log::recorded_panics(&repo.beside("cache")).len(),
        1
    );
    let report = repo.run(&["doctor"]).stdout;
    assert!(report.contains("while working on pay.py"), "{report}");
}

#[test]
#[should_panic(expected = "fixlens panicked")]
fn a_caught_panic_fails_a_test_that_does_not_expect_it() {
    let repo = fixed_on(&[9]);
    assert_eq!(run_with_panic_in(&repo, "pay.py", &SHOW).code, 0);
}

#[test]
fn the_log_is_silent_unless_asked_and_never_changes_the_answer() {
    let repo = fixed_on(&[9]);
    assert_eq!(log_with(&repo, ""), "");
    assert_eq!(log_with(&repo, "fixlens::lsp=debug"), "");
    for setting in ["debug", "warn,fixlens::git=debug"] {
        assert!(log_with(&repo, setting).contains("opened the repository"));
    }
    let verbose = repo.run(&["top", "--verbose"]).stderr;
    assert!(verbose.contains("opened the repository"), "{verbose}");
}

#[test]
fn a_log_setting_that_does_not_parse_is_named() {
    let repo = fixed_on(&[9]);
    for setting in ["degub", "fixlens=loud"] {
        let log = log_with(&repo, setting);
        assert!(
            log.contains(&format!("FIXLENS_LOG={setting} is not used")),
            "{log}"
        );
    }
}

#[cfg(unix)]
#[test]
fn text_from_the_repository_is_inert_in_the_log() {
    let repo = with_fixed_file(fixed_on(&[9]), "a\x1b[2J\r\n\u{202e}b.lisp");
    let log = repo.run(&["top", "--verbose"]).stderr;
    let line = log.lines().find(|line| line.contains("b.lisp")).unwrap();
    assert!(line.contains("a change to a"), "{log}");
    assert!(!log.contains(['\x1b', '\r', '\u{202e}']), "{log:?}");
}
