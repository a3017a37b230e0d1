//! A detached HEAD counts like the branch that it is on.

use super::billing;
use crate::support::{Repo, days_ago, git_has_reftable};

fn detached_after_two_fixes_on(branch: &str) -> Repo {
    billing()
        .branch(branch)
        .returning("fix: totals", "settle", 1)
        .returning("fix: totals again", "settle", 2)
        .with_git(&["switch", "-q", "--detach"])
}

#[test]
fn the_tip_of_a_topic_is_one_fix_with_or_without_its_branch() {
    let repo = detached_after_two_fixes_on("topic");
    assert_eq!(repo.fix_count("pay.py"), 1);
    repo.git(&["branch", "-qD", "topic"]);
    assert_eq!(repo.fix_count("pay.py"), 1);
    // A CI checkout has the base only as a remote branch.
    repo.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    repo.git(&["branch", "-qD", "main"]);
    assert_eq!(repo.fix_count("pay.py"), 1);
}

#[test]
fn a_commit_of_a_release_branch_or_before_a_tag_is_no_topic() {
    let repo = detached_after_two_fixes_on("release/2.0");
    let old = repo.hash("HEAD");
    assert_eq!(repo.fix_count("pay.py"), 2, "at the tip");
    let repo = repo.switch("release/2.0").returning("Add tips", "tip", 1);
    assert_eq!(
        repo.json(&["show", "pay.py", "--rev", &old])["fix_count"],
        2
    );
    repo.git(&["tag", "-am", "Release", "v2.0.1"]);
    repo.git(&["switch", "-q", "--detach", &old]);
    repo.git(&["branch", "-qD", "release/2.0"]);
    assert_eq!(repo.fix_count("pay.py"), 2, "before a tag");
    assert_eq!(
        repo.json(&["show", "pay.py", "--rev", "v2.0.1"])["fix_count"],
        2
    );
    repo.git(&["tag", "-d", "v2.0.1"]);
    assert_eq!(repo.fix_count("pay.py"), 1, "held by nothing");
}

#[test]
fn the_branches_and_tags_of_a_reftable_repository_are_found() {
    if !git_has_reftable() {
        return;
    }
    let repo = Repo::init(&["--ref-format=reftable"])
        .commit(days_ago(400), "Add billing", "pay.py", &billing().pay())
        .with_git(&["switch", "-q", "--detach"])
        .returning("fix: totals", "settle", 1)
        .returning("fix: totals again", "refund", 2);
    let before = repo.fix_count("pay.py");
    repo.git(&["tag", "-am", "Release", "v1"]);
    assert_eq!([before, repo.fix_count("pay.py")], [1, 2]);
}
