//! `fixlens record`: what followed a change.

use serde_json::json;

use crate::support::{Repo, column, days_ago};

/// A feature in three files, long before the window; its hash.
fn feature() -> (Repo, String) {
    let all = |text: &'static str| ["a.py", "b.py", "c.py"].map(|path| (path, text));
    let repo = Repo::new().commit_files(days_ago(500), "Start", &all("x = 1\ny = 1\nz = 1\n"));
    let repo = repo.commit_files(
        days_ago(400),
        "Add discounts (#12)",
        &all("x = 2\ny = 1\nz = 1\n"),
    );
    let hash = repo.hash("HEAD");
    (repo, hash)
}

#[test]
fn only_fixes_of_the_next_thirty_days_count_also_after_a_rename() {
    let (repo, hash) = feature();
    let repo = (repo
        .with_git(&["mv", "a.py", "d.py"])
        .commit_files(days_ago(395), "Rename", &[]))
    .commit(
        days_ago(390),
        "fix: wrong discount",
        "d.py",
        "x = 3\ny = 1\nz = 1\n",
    )
    .commit(days_ago(380), "Add coupons", "b.py", "x = 4\n")
    .commit(days_ago(369), "fix: wrong tax", "c.py", "x = 5\n");
    let record = repo.json(&["record", &hash]);
    assert_eq!(
        (&record["files_changed"], &record["files_fixed_within_30d"]),
        (&json!(3), &json!(1))
    );
    assert_eq!(
        (&record["is_30d_over"], &record["named_by"]),
        (&json!(true), &json!([]))
    );
    assert_eq!(column(&record["files"], "path"), ["a.py"]);
    assert_eq!(
        repo.json(&["record", &format!("{hash}^..HEAD~2")])["files_fixed_within_30d"],
        1
    );
    assert_eq!(
        repo.json(&[
            "record",
            &hash,
            "--as-of",
            &fixlens::model::date(days_ago(385))
        ])["is_30d_over"],
        false
    );
}

#[test]
fn reverts_and_fixes_that_name_the_change_are_listed_at_any_age() {
    let (repo, hash) = feature();
    let repo = repo
        .commit(
            days_ago(300),
            &format!(
                "Handle refunds\n\nFixes: {} (\"Add discounts\")",
                &hash[..12]
            ),
            "a.py",
            "x = 3\n",
        )
        .commit(
            days_ago(250),
            "fix: crash since #12 (#40)",
            "a.py",
            "x = 4\n",
        )
        .commit(days_ago(240), "fix: crash since #123", "a.py", "x = 5\n")
        .commit(
            days_ago(200),
            &format!("Add coupons\n\nLike {hash}."),
            "b.py",
            "x = 6\n",
        )
        .commit(
            days_ago(100),
            &format!("Revert \"Add discounts\"\n\nThis reverts commit {hash}."),
            "c.py",
            "x = 1\n",
        );
    let named_by = &repo.json(&["record", &hash])["named_by"];
    assert_eq!(column(named_by, "relation"), ["fix", "fix", "revert"]);
    assert_eq!(
        column(named_by, "commit"),
        ["HEAD~4", "HEAD~3", "HEAD"].map(|rev| repo.hash(rev))
    );
}

#[test]
fn a_change_outside_the_history_says_so() {
    let repo = feature()
        .0
        .branch("topic")
        .commit(days_ago(2), "Add tips", "a.py", "x = 9\n")
        .switch("main");
    assert!(
        repo.text(&["record", "topic"])
            .contains("not in this history")
    );
}
