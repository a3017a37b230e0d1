//! `fixlens explain`: the verdict on a commit, and its reasons.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago, feed, fixed_on};

/// `candidate`, `shape`, `fix` and `counted`.
fn verdict(repo: &Repo, revision: &str) -> Value {
    let explained = repo.json(&["explain", revision]);
    assert!(explained["reasons"][0].is_string());
    ["candidate", "shape", "fix", "counted"]
        .map(|field| explained[field].clone())
        .into_iter()
        .collect()
}

#[test]
fn a_fix_lists_each_file_with_its_shape_and_the_functions_it_changed() {
    let code = "def settle(total):\n    return total\n\ndef added():\n    pass\n";
    let files = [
        ("pay.py", code),
        ("tests/test_pay.py", "def test():\n    pass\n"),
        ("README.md", "Billing"),
    ];
    let repo = fixed_on(&[]).commit_files(days_ago(3), "fix: wrong total", &files);
    assert_eq!(
        verdict(&repo, "HEAD"),
        json!([true, "code_fix", true, true])
    );
    let files = &repo.json(&["explain", "HEAD"])["files"];
    assert_eq!(
        column(files, "path"),
        ["README.md", "pay.py", "tests/test_pay.py"]
    );
    assert_eq!(
        column(files, "shape"),
        ["doc_only", "code_fix", "test_only"]
    );
    assert_eq!(column(files, "symbols"), ["[]", "[\"settle\"]", "[]"]);
    assert!(
        repo.text(&["explain", "HEAD"])
            .contains("Counts as a fix:\n  - the subject is marked as a fix")
    );
}

#[test]
fn candidate_shape_fix_and_counted_are_separate_verdicts() {
    let repo = fixed_on(&[300]).commit(
        days_ago(3),
        "fix: crash in the test",
        "tests/test_pay.py",
        "x = 1\n",
    );
    let repo = repo.commit_files(days_ago(2), "fix: nothing", &[]).commit(
        days_ago(1),
        "fix: tax",
        "tax.py",
        "x = 1\n",
    );
    assert_eq!(
        verdict(&repo, "HEAD"),
        json!([true, "code_fix", true, false]),
        "it creates its file"
    );
    assert_eq!(
        verdict(&repo, "HEAD~"),
        json!([true, "empty", false, false])
    );
    assert_eq!(
        verdict(&repo, "HEAD~2"),
        json!([true, "test_only", false, false])
    );
    assert_eq!(
        verdict(&repo, "HEAD~3"),
        json!([true, "code_fix", true, false]),
        "it is older than the window"
    );
    assert_eq!(
        verdict(&repo, "HEAD~4"),
        json!([false, "code_fix", false, false])
    );
}

#[test]
fn merges_and_commits_outside_the_history_are_explained_too() {
    let repo = fixed_on(&[])
        .branch("topic")
        .commit(days_ago(300), "wip", "pay.py", "x = 1\n");
    let repo = repo
        .branch("other")
        .commit(days_ago(2), "fix: totals", "pay.py", "x = 2\n")
        .switch("main");
    let repo = repo.merge(
        days_ago(290),
        "topic",
        "Merge pull request #7 from acme/topic\n\nFix totals",
    );
    assert_eq!(verdict(&repo, "HEAD"), json!([true, "empty", false, false]));
    assert_eq!(
        verdict(&repo, "topic"),
        json!([true, "code_fix", true, false]),
        "a title is inherited at any age"
    );
    assert!(
        repo.text(&["explain", "other"])
            .contains("not in the history")
    );
}

#[test]
fn the_diff_tips_an_unclear_message_but_never_a_clear_one() {
    let repo = |message: &str, new_files: usize| {
        let repo = fixed_on(&[]);
        (0..new_files).for_each(|at| repo.write(&format!("m{at}.py"), "x = 1\n".repeat(50)));
        let files = [
            ("pay.py", "def settle(total):\n    return total\n"),
            ("tests/test_pay.py", "x = 1\n"),
        ];
        repo.commit_files(days_ago(3), message, &files)
    };
    let cases = [
        ("Skip empty entries", 0),
        ("Skip empty entries", 5),
        ("fix: totals", 5),
        ("Add totals", 0),
    ];
    assert_eq!(
        cases.map(|(message, new_files)| repo(message, new_files).fix_count("pay.py")),
        [1, 0, 1, 0]
    );
}

#[test]
fn several_commits_get_a_line_each_in_order_and_an_unknown_one_is_refused() {
    let repo = fixed_on(&[9, 8]);
    let lines = repo.text(&["explain", "--json", "HEAD", "HEAD~2", "HEAD~"]);
    let answers: Value = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect();
    assert_eq!(
        column(&answers, "commit"),
        ["HEAD", "HEAD~2", "HEAD~"].map(|revision| repo.hash(revision))
    );
    assert!(
        repo.error(&["explain", "HEAD", "nowhere"])
            .contains("no commit is named nowhere")
    );
}

#[test]
fn a_wrong_line_of_input_is_named_after_the_answers_before_it() {
    let ran = feed(
        &mut Repo::new().fixlens(&["explain", "--stdin"]),
        "{\"message\": \"fix: x\"}\r\n\nfix: y\n",
    );
    assert_eq!((ran.code, ran.stdout.lines().count()), (2, 1));
    assert!(ran.stderr.contains("line 3 "), "{}", ran.stderr);
}
