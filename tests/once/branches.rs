//! Pull requests and topic branches, and the merges that are neither.

use super::billing;
use crate::support::{Repo, column, days_ago};

/// Two fixes of `settle` on a branch that is still checked out.
fn two_fixes_on(branch: &str) -> Repo {
    billing()
        .branch(branch)
        .returning("fix: totals", "settle", 1)
        .returning("fix: totals again", "settle", 2)
}

/// The count of `pay.py` once the branch that `repo` has checked out is merged with each of `messages`.
#[track_caller]
fn check_merges(repo: Repo, count: u64, messages: &[&str]) {
    let repo = repo.landed("Merge");
    for message in messages {
        repo.git(&["commit", "-q", "--amend", "-m", message]);
        assert_eq!(repo.fix_count("pay.py"), count, "{message}");
    }
}

#[test]
fn a_pull_request_is_one_fix_per_file_and_function_shown_as_the_newest() {
    let repo = two_fixes_on("topic").returning("fix: refunds", "refund", 1);
    let (refunds, totals) = (repo.hash("HEAD"), repo.hash("HEAD~"));
    let repo = repo.landed("Merge pull request #7 from acme/topic\n\nBilling");
    let shown = repo.json(&["show", "pay.py"]);
    assert_eq!(
        [
            &shown["fix_count"],
            &shown["raw_fix_count"],
            &repo.json(&["index"])["fixes"]
        ],
        [1, 3, 1]
    );
    assert_eq!(repo.fixes_shown(), ["fix: refunds"]);
    let mut fixes = column(&shown["symbols"], "fixes");
    fixes.retain(|hashes| hashes != "[]");
    assert_eq!(fixes, [totals, refunds].map(|hash| format!("[\"{hash}\"]")));
    assert!(
        repo.why_not_counted("topic~2")
            .contains("a newer commit of the same branch")
    );
}

#[test]
fn two_pull_requests_are_two_fixes_even_in_one_merge() {
    let repo = two_fixes_on("one")
        .switch("main")
        .branch("two")
        .returning("fix: tax", "tax", 1);
    let repo = repo.switch("main").branch("rollup").merge(
        days_ago(9),
        "one",
        "Rollup merge of #1 - a:one, r=b\n\nA",
    );
    let repo = repo.merge(days_ago(9), "two", "Rollup merge of #2 - a:two, r=b\n\nB");
    assert_eq!(
        repo.landed("Auto merge of #3 - a:rollup, r=b\n\nRollup of 2 pull requests")
            .fix_count("pay.py"),
        2
    );
}

#[test]
fn commits_inherit_the_title_on_every_forge() {
    let titles = [
        "Merge pull request #7 from acme/topic\n\nFix totals",
        "Merge pull request #7 from someone/main\n\nFix totals",
        "Merge branch 'topic' into 'main'\n\nFix totals\n\nCloses #3\n\nSee merge request acme/pay!7",
        "Merged in topic (pull request #7)\n\nFix totals\n\nApproved-by: A",
        "Pull request #7: Fix totals\n\nMerge in ACME/pay from topic to main",
        "Merge pull request 'Fix totals' (#7) from topic into main",
        "Merged PR 7: Fix totals",
        "Auto merge of #7 - someone:topic, r=other\n\nFix totals",
        "Merge #7\n\n7: Fix totals r=a a=b",
        "Merge \"Fix totals\" into main",
        "Fix totals (#7)",
        "Merge branch 'topic'\n\nFix totals",
        "Merge branch 'hotfix/totals'",
    ];
    let vague = || {
        billing()
            .branch("topic")
            .returning("wip", "settle", 1)
            .returning("address review", "settle", 2)
    };
    check_merges(vague(), 1, &titles);
    let no_fix = [
        "Merge pull request #7 from acme/fix-totals\n\nAdd rounding",
        "Merge pull request #7 from acme/topic\n\nFix typo",
        "Merge branch 'prefix'",
        "Merge branch 'topic'\n\nTotals are typed, to avoid bugs.",
        "Merge branch 'topic'\n\n* topic:\n  fix a crash",
        "Merge pull request #7 from acme/develop\n\nFix totals",
    ];
    check_merges(vague(), 0, &no_fix);
}

#[test]
fn the_title_speaks_only_where_no_commit_says_fix_and_not_for_other_work() {
    let title = "Merge pull request #7 from acme/topic\n\nFix totals";
    let repo = billing()
        .branch("topic")
        .returning("Tune", "refund", 1)
        .returning("fix: totals", "settle", 1);
    assert_eq!(repo.landed(title).function_counts("pay.py"), ["settle: 1"]);
    let repo = billing()
        .branch("topic")
        .returning("refactor: tax", "tax", 1)
        .returning("Tune", "refund", 1);
    let repo = repo
        .returning("Avoid a crash on empty carts", "settle", 1)
        .landed(title);
    assert_eq!(repo.function_counts("pay.py"), ["settle: 1", "refund: 1"]);
    assert!(
        repo.json(&["explain", "topic~"])["reasons"][0]
            .as_str()
            .unwrap()
            .contains("title")
    );
    let beside_a_symptom = |message: &str| {
        let repo = billing().branch("topic").returning(message, "tax", 1);
        repo.returning("Avoid a crash on empty carts", "settle", 1)
    };
    assert_eq!(
        beside_a_symptom("Extract a helper")
            .landed(title)
            .function_counts("pay.py"),
        ["settle: 1"]
    );
    let described =
        "Merge branch 'topic'\n\nEmpty carts crashed the checkout, which has been fixed.";
    assert_eq!(
        beside_a_symptom("Tune")
            .landed(described)
            .function_counts("pay.py"),
        ["settle: 1"]
    );
    let alone = billing()
        .branch("topic")
        .returning("refactor: tax", "tax", 1)
        .landed(title);
    assert_eq!(
        alone.fix_count("pay.py"),
        1,
        "no other commit can be the fix"
    );
}

#[test]
fn repairing_the_branchs_own_lines_fixes_nothing_that_shipped() {
    let repo = billing()
        .branch("topic")
        .returning("Add tips", "tip", 1)
        .returning("fix: tips", "tip", 2);
    let repo = repo
        .returning("Add a fee", "tax", 1)
        .returning("fix: wrong fee", "tax", 2);
    assert_eq!(repo.fix_count("pay.py"), 0, "while checked out");
    let repo = repo
        .returning("fix: totals", "settle", 1)
        .landed("Merge branch 'topic'");
    assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);
    assert!(repo.why_not_counted("topic~").contains("never shipped"));
    let repo = repo.returning("fix: tips once more", "tip", 3);
    assert_eq!(repo.function_counts("pay.py"), ["tip: 1", "settle: 1"]);
}

#[test]
fn a_fix_of_shipped_and_own_lines_counts_for_the_shipped_function_alone() {
    let code = |a: i32, b: Option<i32>| {
        format!(
            "def a(): return {a}\n{}",
            b.map(|b| format!("def b(): return {b}\n"))
                .unwrap_or_default()
        )
    };
    let repo = Repo::new()
        .commit(days_ago(99), "Add a", "pay.py", &code(0, None))
        .branch("topic");
    let repo = repo.commit(days_ago(9), "Add b", "pay.py", &code(0, Some(0)));
    let repo = repo.commit(days_ago(8), "fix: both", "pay.py", &code(1, Some(1)));
    assert_eq!(
        repo.landed("Merge branch 'topic'")
            .function_counts("pay.py"),
        ["a: 1"]
    );
}

#[test]
fn inserting_into_new_code_and_restoring_deleted_code_are_repairs() {
    let shipped = billing().pay();
    let repo = billing().branch("topic").commit(
        days_ago(9),
        "Add fees",
        "fee.py",
        "def fee(x):\n    return 1 / x\n",
    );
    let repo = repo.commit(
        days_ago(8),
        "fix: crash",
        "fee.py",
        "def fee(x):\n    x = x or 1\n    return 1 / x\n",
    );
    let repo = repo.commit(
        days_ago(7),
        "Drop refunds",
        "pay.py",
        "def settle():\n    return 0\n",
    );
    let repo = repo.commit(days_ago(6), "fix: refunds are needed", "pay.py", &shipped);
    assert_eq!(
        repo.landed("Merge branch 'topic'").json(&["index"])["fixes"],
        0
    );
}

#[test]
fn a_branch_of_a_branch_repairs_its_parents_lines() {
    let repo = billing()
        .branch("topic")
        .returning("Add tips", "tip", 1)
        .branch("inner");
    let repo = repo.returning("fix: tips", "tip", 2).switch("topic").merge(
        days_ago(9),
        "inner",
        "Merge branch 'inner'",
    );
    assert_eq!(repo.landed("Merge branch 'topic'").fix_count("pay.py"), 0);
}

#[test]
fn a_checked_out_topic_branch_is_one_fix_beside_those_of_its_base() {
    let repo = two_fixes_on("topic")
        .switch("main")
        .returning("fix: tax", "tax", 1)
        .returning("fix: tax 2", "tax", 2);
    let repo = repo.switch("topic").merge(days_ago(9), "main", "Catch up");
    assert_eq!(repo.function_counts("pay.py"), ["tax: 2", "settle: 1"]);
    assert_eq!(
        repo.json(&["show", "pay.py", "--base", "topic"])["raw_fix_count"],
        4
    );
    let from_develop = two_fixes_on("develop")
        .branch("topic")
        .returning("fix: tax", "tax", 1);
    assert_eq!(from_develop.fix_count("pay.py"), 3);
}

#[test]
fn long_lived_branches_keep_their_fixes_apart() {
    for name in ["develop", "release/2.0", "2.x"] {
        let repo = two_fixes_on(name);
        assert_eq!(repo.fix_count("pay.py"), 2, "{name} checked out");
        let (merge, request) = (
            format!("Merge branch '{name}'"),
            format!("Merge pull request #7 from acme/{name}"),
        );
        check_merges(repo, 2, &[&merge, &request]);
    }
    assert_eq!(
        two_fixes_on("staging").json(&["show", "pay.py", "--base", "staging"])["fix_count"],
        2
    );
}

#[test]
fn a_pull_merge_groups_nothing() {
    let pulls = [
        "Merge branch 'main' of github.com:acme/pay",
        "Merge branch 'work' of https://example.com/acme/pay into work",
        "Merge remote-tracking branch 'origin/main'",
        "Merge remote-tracking branch 'refs/remotes/origin/main'",
        "Merge remote-tracking branch 'origin/work' into work",
        "Merge origin/main",
        "Merge github.com:acme/pay",
        "Merge ../pay",
        "Merge tag 'v1.2'",
    ];
    check_merges(two_fixes_on("theirs"), 2, &pulls);
    let origin = billing();
    let clone =
        origin
            .cloned("clone", &[])
            .commit(days_ago(9), "Add a readme", "README.md", "Billing");
    let _origin = origin
        .returning("Add tips", "tip", 1)
        .returning("fix: tips", "tip", 2);
    assert_eq!(
        clone
            .with_git(&["pull", "-q", "--no-rebase"])
            .fix_count("pay.py"),
        1
    );
}
