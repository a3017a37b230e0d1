//! What all commands share: tables, the log, and the panics that `doctor` reports.

use serde_json::Value;

use crate::hook;
use crate::support::{Ran, Repo, column, days_ago, feed, fixed_on};

fn run_with(repo: &Repo, variable: &str, value: &str, args: &[&str]) -> Ran {
    feed(repo.fixlens(args).env(variable, value), "")
}

#[test]
fn wide_characters_keep_a_table_aligned() {
    let files = |version| [("請求.py", version), ("pays.py", version)];
    let repo = Repo::new()
        .commit_files(days_ago(50), "Start", &files("total = 0\n"))
        .commit_files(days_ago(45), "Add fees", &files("total = 1\n"))
        .commit_files(days_ago(40), "fix: wrong total", &files("total = 2\n"));
    let fix = &repo.hash("HEAD")[..10];
    let record = repo.text(&["record", "HEAD~"]);
    let table = format!("FILE     FIXES\npays.py  {fix}\n請求.py  {fix}\n");
    assert!(record.contains(&table), "{record}");
}

#[test]
fn the_log_goes_to_standard_error_and_only_on_request() {
    let repo = fixed_on(&[10]);
    let answer = repo.text(&["top", "--json"]);
    for ran in [
        repo.run(&["--verbose", "top", "--json"]),
        repo.run(&["top", "--json", "--verbose"]),
        run_with(&repo, "FIXLENS_LOG", "debug", &["top", "--json"]),
        run_with(
            &repo,
            "FIXLENS_LOG",
            "fixlens::cli=debug",
            &["top", "--json"],
        ),
        run_with(&repo, "FIXLENS_LOG", "off", &["top", "--json", "--verbose"]),
    ] {
        assert_eq!((ran.code, &ran.stdout), (0, &answer));
        assert!(ran.stderr.contains(" runs in "), "{}", ran.stderr);
    }
    let other_module = run_with(&repo, "FIXLENS_LOG", "fixlens::mcp=debug", &["top"]);
    assert_eq!(other_module.stderr, "");
}

#[test]
fn a_mistyped_log_level_is_named_and_the_command_still_runs() {
    let ran = run_with(&fixed_on(&[10]), "FIXLENS_LOG", "degub", &["top"]);
    assert_eq!(ran.code, 0);
    assert!(ran.stdout.contains("pay.py"));
    assert!(
        ran.stderr.contains("degub is not a level"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_verbose_hook_says_why_it_is_silent_but_not_to_the_agent() {
    let repo = fixed_on(&[10]);
    repo.text(&["index"]);
    let event = hook::edit(&repo, "one", "pay.py");
    for (input, cause) in [(event.as_str(), "too few fixes"), ("{", "is not JSON")] {
        let mut command = repo.fixlens(&["hook", "claude", "--verbose"]);
        let ran = feed(command.env("FIXLENS_DATA_DIR", repo.beside("data")), input);
        assert_eq!((ran.code, ran.stdout.as_str()), (0, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

fn doctor_checks(repo: &Repo) -> Value {
    let ran = run_with(repo, "PATH", "", &["doctor", "--json"]);
    assert_eq!(ran.code, 0, "{}", ran.stdout);
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["checks"].take()
}

#[test]
#[cfg(debug_assertions)] // A release build ignores FIXLENS_FAULT.
fn doctor_reports_the_panic_of_an_earlier_run_until_its_record_is_deleted() {
    let repo = fixed_on(&[10]);
    repo.expect_panics();
    let ran = run_with(&repo, "FIXLENS_FAULT", "panic:pay.py", &["top"]);
    assert_eq!(ran.code, 0);
    assert!(ran.stderr.contains("panicked at"), "{}", ran.stderr);

    let usual = [
        "repository",
        "config",
        "base branch",
        "history",
        "clone depth",
        "cache",
        "gh",
    ];
    let checks = doctor_checks(&repo);
    assert_eq!(
        column(&checks, "name"),
        [&usual[..], &["panics", "panic"]].concat()
    );
    assert_eq!(column(&checks, "status")[7..], ["warning", "warning"]);
    let details = column(&checks, "detail");
    let cache = repo.beside("cache");
    let advice = format!("delete fixlens-panics-* in {}", cache.display());
    assert!(details[7].ends_with(&advice), "{}", details[7]);
    assert!(
        details[8].contains("panicked at server/src/"),
        "{}",
        details[8]
    );
    assert!(
        details[8].contains("while working on pay.py"),
        "{}",
        details[8]
    );

    for entry in std::fs::read_dir(cache).unwrap() {
        let entry = entry.unwrap();
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with("fixlens-panics-")
        {
            std::fs::remove_file(entry.path()).unwrap();
        }
    }
    assert_eq!(column(&doctor_checks(&repo), "name"), usual);
}

#[test]
#[cfg(debug_assertions)] // A release build ignores FIXLENS_FAULT.
fn a_panic_in_the_hook_does_not_block_the_edit() {
    let repo = fixed_on(&[60, 40, 14]);
    repo.expect_panics();
    let mut command = repo.fixlens(&["hook", "claude"]);
    command
        .env("FIXLENS_DATA_DIR", repo.beside("data"))
        .env("FIXLENS_FAULT", "panic:the claude hook");
    let ran = feed(&mut command, hook::edit(&repo, "one", "pay.py"));
    assert_eq!((ran.code, ran.stdout.as_str()), (0, ""));
    assert!(ran.stderr.contains("panicked at"), "{}", ran.stderr);
}
