//! Cherry-picks and reverts.

use super::billing;
use crate::support::{Repo, days_ago};

/// A fix on `release-1`, picked onto `main` with these flags after `main` has moved on.
fn picked(flags: &[&str]) -> Repo {
    let repo = billing()
        .branch("release-1")
        .returning("fix: totals", "settle", 1);
    repo.switch("main")
        .returning("Add tips", "tip", 1)
        .with_git(&[&["cherry-pick"], flags, &["release-1"]].concat())
}

impl Repo {
    fn with_release(self) -> Repo {
        self.with_git(&["merge", "-q", "-s", "ours", "release-1"])
    }

    fn revert(self, revision: &str) -> Repo {
        self.with_git(&["revert", "--no-edit", revision])
    }

    fn reworded(self, message: &str) -> Repo {
        self.with_git(&["commit", "-q", "--amend", "-m", message])
    }

    fn giving_reason(self, reason: &str) -> Repo {
        let message = self.git(&["log", "-1", "--format=%B"]);
        self.reworded(&format!("{message}\n\n{reason}"))
    }
}

#[test]
fn a_cherry_pick_counts_once_with_or_without_its_trailer() {
    for flags in [&[][..], &["-x"]] {
        let repo = picked(flags);
        assert_eq!(repo.fix_count("pay.py"), 1, "the copy alone");
        let repo = repo.with_release();
        assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);
        assert!(repo.why_not_counted("HEAD~").contains("cherry-picked copy"));
    }
}

#[test]
fn a_copy_may_be_reworded_or_adapted() {
    assert_eq!(
        picked(&[])
            .reworded("Backport the totals fix")
            .with_release()
            .fix_count("pay.py"),
        1
    );
    let repo = picked(&[]);
    repo.write("pay.py", repo.pay().replacen("return 1", "return 5", 1));
    assert_eq!(
        repo.with_git(&["commit", "-qa", "--amend", "--no-edit"])
            .with_release()
            .fix_count("pay.py"),
        1
    );
}

#[test]
fn fixes_that_only_look_alike_are_not_copies() {
    let repo = billing()
        .branch("topic")
        .returning("fix: wrong result", "settle", 1);
    let repo = repo
        .switch("main")
        .returning("fix: wrong result", "tax", 1)
        .switch("topic");
    assert_eq!(repo.landed("Merge branch 'topic'").fix_count("pay.py"), 2);
    let repo = billing()
        .returning("fix: totals", "settle", 1)
        .returning("Simplify", "settle", 0);
    assert_eq!(
        repo.returning("fix: totals", "settle", 1)
            .fix_count("pay.py"),
        2,
        "it was needed twice"
    );
}

#[test]
fn a_reverted_fix_no_longer_counts_until_the_revert_is_reverted() {
    let repo = billing()
        .returning("fix: crash in totals", "settle", 1)
        .revert("HEAD");
    assert_eq!(repo.fix_count("pay.py"), 0);
    assert!(repo.why_not_counted("HEAD~").ends_with("reverted it"));
    assert_eq!(
        repo.json(&[
            "show",
            "pay.py",
            "--as-of",
            &fixlens::model::date(days_ago(5))
        ])["fix_count"],
        1
    );
    let repo = repo.revert("HEAD");
    assert_eq!(repo.fixes_shown(), ["fix: crash in totals"]);
    let repo = repo.giving_reason("The crash is back.");
    assert_eq!(repo.fixes_shown(), ["fix: crash in totals"]);
    assert_eq!(repo.revert("HEAD").fix_count("pay.py"), 0);
}

#[test]
fn a_revert_is_known_by_hash_by_subject_or_by_what_it_undoes() {
    let repo = billing().returning("fix: totals (#7)", "settle", 1);
    let short = format!(
        "Back to the old totals\n\nReverts {}.",
        &repo.hash("HEAD")[..10]
    );
    let mut repo = repo.revert("HEAD");
    let dangling = format!(
        "Revert \"fix: totals\" (#8)\n\nThis reverts commit {}.",
        "a1".repeat(20)
    );
    for message in [
        &short,
        &dangling,
        "revert: fix: totals (#7)",
        "Revert the last change",
        "Undo the totals fix",
    ] {
        repo = repo.reworded(message);
        assert_eq!(repo.fix_count("pay.py"), 0, "{message}");
    }
}

#[test]
fn a_fix_made_again_after_its_revert_counts_once() {
    let repo = billing()
        .returning("fix: totals", "settle", 1)
        .revert("HEAD");
    assert_eq!(
        repo.with_git(&["cherry-pick", "-x", "HEAD~"])
            .fix_count("pay.py"),
        1
    );
    assert_eq!(
        picked(&[])
            .with_release()
            .revert("HEAD~")
            .fix_count("pay.py"),
        0,
        "both copies are reverted"
    );
}

#[test]
fn a_revert_counts_when_it_gives_a_defect_as_its_reason() {
    let repo = billing()
        .returning("Cache totals", "settle", 1)
        .revert("HEAD");
    assert_eq!(repo.fix_count("pay.py"), 0);
    assert_eq!(
        repo.giving_reason("It crashes on empty carts.")
            .function_counts("pay.py"),
        ["settle: 1"]
    );
    let repo = billing()
        .returning("fix: totals", "settle", 1)
        .revert("HEAD")
        .giving_reason("It broke refunds.");
    assert_eq!(repo.fixes_shown(), ["Revert \"fix: totals\""]);
}

#[test]
fn reverting_a_merge_takes_out_its_fixes() {
    let repo = billing()
        .returning("fix: tax", "tax", 1)
        .branch("topic")
        .returning("fix: totals", "settle", 1);
    let repo = repo
        .returning("fix: refunds", "refund", 1)
        .landed("Merge pull request #7 from acme/topic\n\nFix sums");
    let repo = repo.with_git(&["revert", "--no-edit", "-m1", "HEAD"]);
    assert_eq!(repo.fixes_shown(), ["fix: tax"]);
    let repo = repo.reworded("Revert \"Fix sums\"");
    assert_eq!(
        repo.fixes_shown(),
        ["fix: tax"],
        "as GitHub's button words it"
    );
    assert_eq!(repo.revert("HEAD").fix_count("pay.py"), 2);
}
