//! `pr` and `doctor` against a stand-in `gh`, whose replies, messages and exit codes follow the real one's.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Ran, Repo, days_ago, feed};

const VIEW: &str = r#"printf '%s\n' '{"title":"Fix retries","body":"Why\r\n\u001b[2Jand how","url":"https://example.com/7","state":"MERGED","mergedAt":null}'"#;
const DIFF: &str = r"printf 'diff --git a/net.py b/net.py\n@@ -1 +1 @@\n-a\n+b\ndiff --git a/disk.py b/disk.py\n@@ -1 +1 @@\n-c\n+d\n'";
const LOGGED_OUT: &str =
    "echo 'To get started with GitHub CLI, please run:  gh auth login' >&2; exit 4";
const OFFLINE: &str = "echo 'error connecting to api.github.com' >&2; exit 1";
const UNKNOWN: &str = "echo 'GraphQL: Could not resolve to a PullRequest with the number of 9. (repository.pullRequest)' >&2; exit 1";

/// Runs fixlens with nothing on its PATH but a `gh` that runs `script`.
fn with_gh(repo: &Repo, script: Option<&str>, args: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    if let Some(script) = script {
        // Written by another process: a file that this one holds open for writing cannot be run by its other threads' children.
        let gh = folder.path().join("gh");
        feed(
            repo.program("tee").arg(&gh),
            format!("#!/bin/sh\n{script}\n"),
        );
        std::fs::set_permissions(gh, std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    repo.fixlens(args)
        .env("PATH", folder.path())
        .output()
        .unwrap()
        .into()
}

fn answer(repo: &Repo, script: Option<&str>, args: &[&str]) -> Value {
    let ran = with_gh(repo, script, &[args, &["--json"]].concat());
    serde_json::from_str(&ran.stdout).expect(&ran.stderr)
}

fn answering(diff: &str) -> String {
    format!(
        r#"case "$*" in "pr view 7 --json "*) {VIEW};; "pr diff 7") {diff};; "auth status") ;; *) exit 1;; esac"#
    )
}

/// Pull request 7 was squashed, and 70 merged.
fn merged() -> Repo {
    let lines = |changed: &[u32]| {
        (1..30)
            .map(|line| format!("x{line} = {}\n", u8::from(changed.contains(&line))))
            .collect::<String>()
    };
    Repo::new()
        .commit(days_ago(9), "Add a client", "net.py", &lines(&[]))
        .commit_files(
            days_ago(8),
            "Fix retries (#7)\n\nThey never stopped.",
            &[("net.py", &lines(&[1, 5, 20, 29])), ("new.py", "y = 1\n")],
        )
        .branch("topic")
        .commit(days_ago(7), "Follow up on #7", "disk.py", "z = 1\n")
        .switch("main")
        .merge(
            days_ago(6),
            "topic",
            "Merge pull request #70 from fork/topic\n\nAdd a disk cache",
        )
}

#[test]
fn gh_gives_the_description_and_the_diff() {
    let (repo, gh) = (merged(), answering(DIFF));
    let whole = answer(&repo, Some(&gh), &["pr", "7"]);
    assert_eq!(
        (&whole["source"], &whole["files"], &whole["truncated"]),
        (&json!("gh"), &json!(["net.py", "disk.py"]), &json!(false))
    );
    assert_eq!(
        answer(&repo, Some(&gh), &["pr", "7", "--file", "disk"])["diff"],
        "diff --git a/disk.py b/disk.py\n@@ -1 +1 @@\n-c\n+d\n"
    );
    assert_eq!(
        answer(&repo, Some(&gh), &["pr", "7", "--no-diff"])["diff"],
        Value::Null
    );
    let cut = with_gh(&repo, Some(&gh), &["pr", "7", "--max-lines", "3"]).stdout;
    assert!(
        cut.contains("-a\n\nThe diff is truncated: cut at 3 of 8 lines") && !cut.contains('\u{1b}'),
        "{cut}"
    );
}

#[test]
fn the_commit_answers_whenever_gh_cannot() {
    let repo = merged();
    for (script, cause) in [
        (None, "not installed"),
        (Some(LOGGED_OUT), "gh auth login"),
        (Some(OFFLINE), "error connecting"),
        (Some("echo '<html>'"), "not the JSON"),
    ] {
        let read = answer(&repo, script, &["pr", "7"]);
        assert_eq!(
            (&read["title"], &read["body"], &read["source"]),
            (
                &json!("Fix retries"),
                &json!("They never stopped."),
                &json!("commit")
            )
        );
        assert!(read["note"].as_str().unwrap().contains(cause), "{read}");
    }
    let merge = answer(&repo, None, &["pr", "#70"]);
    assert_eq!(
        (&merge["title"], &merge["files"]),
        (&json!("Add a disk cache"), &json!(["disk.py"]))
    );
}

#[test]
fn a_diff_from_the_commit_has_git_s_hunks() {
    let repo = merged();
    let read = answer(
        &repo,
        Some(&answering(
            "echo 'could not find pull request diff: HTTP 406' >&2; exit 1",
        )),
        &["pr", "7"],
    );
    let hunks = |diff: &str| {
        let is_header = |line: &&str| line.starts_with("index ") || line.starts_with("new file");
        diff.lines()
            .filter(|line| !is_header(line))
            .map(|line| line.split(" @@").next().unwrap().replace("+1,1", "+1"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        hunks(read["diff"].as_str().unwrap()),
        hunks(&repo.git(&["diff", "HEAD~2", "HEAD~1"]))
    );
}

#[test]
fn a_commit_that_closes_the_number_stands_in_unless_one_is_its_own() {
    let repo = merged().commit(
        days_ago(5),
        "Retry on resets\n\nCloses #7, #9. See #11.",
        "reset.py",
        "r = 1\n",
    );
    let closing = repo.hash("HEAD");
    let repo = repo.commit(
        days_ago(4),
        "Revert \"Wait, closes #9\"",
        "wait.py",
        "w = 1\n",
    );

    let read = answer(&repo, None, &["pr", "9"]);
    assert_eq!(read["commit"], closing);
    assert_eq!(read["files"], json!(["reset.py"]));
    assert_eq!(read["state"], Value::Null);
    assert!(read["note"].as_str().unwrap().contains("closes #9"));

    assert_eq!(answer(&repo, None, &["pr", "7"])["title"], "Fix retries");
    assert_eq!(with_gh(&repo, None, &["pr", "11"]).code, 2);
    assert_eq!(with_gh(&repo, Some(UNKNOWN), &["pr", "9"]).code, 2);
}

#[test]
fn a_commit_may_close_the_number_in_each_of_the_forge_s_ways() {
    let mut repo = merged().with_git(&["remote", "add", "origin", "git@github.com:o/r.git"]);
    for (number, closing, is_found) in [
        ("21", "Closes: #21", true),
        ("22", "Closes gh-22", true),
        ("23", "Closes https://github.com/o/r/pull/23", true),
        ("24", "Closes https://github.com/o/r/pull/240", false),
        ("25", "Closes https://github.com/o/other/pull/25", false),
        ("26", "Closes o/other#26", false),
    ] {
        repo = repo.commit(days_ago(5), &format!("Retry\n\n{closing}"), "a.py", number);
        let ran = with_gh(&repo, None, &["pr", number]);
        assert_eq!(ran.code == 0, is_found, "{closing}: {}", ran.stderr);
    }
}

#[test]
fn a_number_that_nothing_knows_gets_one_line() {
    let ran = with_gh(&merged(), Some(UNKNOWN), &["pr", "9"]);
    let line = "error: no merge or squash commit here names pull request #9, and gh finds no pull request #9\n";
    assert_eq!((ran.code, &ran.stderr[..]), (2, line));
}

#[test]
fn a_gh_inside_the_repository_is_never_run() {
    let repo = merged();
    repo.write("gh", format!("#!/bin/sh\n{VIEW}\n"));
    std::fs::set_permissions(repo.root.join("gh"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let ran = Ran::from(
        repo.fixlens(&["pr", "7"])
            .env("PATH", ".")
            .output()
            .unwrap(),
    );
    assert!(ran.stdout.contains("gh is not installed"), "{}", ran.stdout);
}

#[test]
fn doctor_tells_what_gh_lacks_without_failing() {
    let repo = merged();
    let no_host = "echo 'You are not logged into any GitHub hosts. Run gh auth login to authenticate.' >&2; exit 1";
    for (script, advice) in [
        (None, "cli.github.com"),
        (Some(no_host), "run `gh auth login`"),
        (Some(&answering(DIFF)[..]), "ok      logged in"),
    ] {
        let ran = with_gh(&repo, script, &["doctor"]);
        assert!(
            ran.code == 0 && ran.stdout.contains(advice),
            "{}",
            ran.stdout
        );
    }
}
