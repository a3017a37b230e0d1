//! A forge's wrapper is not the message: verdicts, numbers, subjects and reverts on every forge.

use fixlens::message;

use crate::support::{Repo, days_ago, feed};

const HASH: &str = "1a2b3c4d5e6f1a2b3c4d5e6f1a2b3c4d5e6f1a2b";

/// The messages with which forges land pull request 7.
const FORMATS: &[&str] = &[
    "TITLE (#7)\n\n* TITLE\n\n* fix a crash in the draft\n\n---------\n\nCo-authored-by: A <a@b.c>",
    "Merge pull request #7 from ann/totals\n\nTITLE",
    "Merge branch 'totals' into 'main'\n\nTITLE\n\nSee merge request shop/billing!7",
    "TITLE\n\nSee merge request https://gitlab.com/shop/billing/-/merge_requests/7",
    "Merged in totals (pull request #7)\n\nTITLE\n\n* fix a crash in the draft\n\nApproved-by: Bob",
    "Pull request #7: TITLE\n\nMerge in SHOP/billing from bugfix/crash to main\n\n\
     Squashed commit of the following:\n\ncommit HASH\nAuthor: A <a@b.c>\n\n    fix a crash",
    "Merge pull request #7 in SHOP/billing from totals to main\n\n\
     Squashed commit of the following:\n\ncommit HASH\nAuthor: A <a@b.c>\n\n    TITLE",
    "Merged PR 7: TITLE\n\nTITLE\n\nRelated work items: #12, #13",
    "Merge pull request 'TITLE' (#7) from totals into main\n\nReviewed-on: https://x.y/a/b/pulls/7",
];

fn wrapped(format: &str, title: &str) -> String {
    format.replace("TITLE", title).replace("HASH", HASH)
}

fn code(total: u32) -> String {
    format!("def settle(cart):\n    return {total}\n")
}

fn shop() -> Repo {
    Repo::new().commit(days_ago(30), "Add", "pay.py", &code(41))
}

fn squashed(message: &str) -> Repo {
    shop().commit(days_ago(9), message, "pay.py", &code(42))
}

fn merged(commit_message: &str, merge_message: &str) -> Repo {
    shop()
        .branch("totals")
        .commit(days_ago(10), commit_message, "pay.py", &code(42))
        .switch("main")
        .merge(days_ago(9), "totals", merge_message)
}

/// Takes the fix back after another edit, so that only `message` can tell what it reverts.
fn reverted(repo: Repo, message: &str) -> Repo {
    let tax = "\n\ndef tax():\n    return 1\n";
    repo.commit(days_ago(5), "Add tax", "pay.py", &(code(42) + tax))
        .commit(days_ago(3), message, "pay.py", &(code(41) + tax))
}

#[test]
fn a_title_counts_alike_in_every_wrapper_with_one_parent_or_two() {
    let titles = [
        ("fix(api): send the locale", 1),
        ("Handle empty carts", 1),
        ("Update the totals", 0),
        ("docs: fix the steps", 0),
    ];
    for (title, count) in titles {
        assert_eq!(squashed(title).fix_count("pay.py"), count, "{title}");
        for format in FORMATS {
            let message = wrapped(format, title);
            assert_eq!(squashed(&message).fix_count("pay.py"), count, "{message}");
            let merged = merged("wip", &message);
            assert_eq!(merged.fix_count("pay.py"), count, "merged: {message}");
        }
    }
}

#[test]
fn a_squash_shows_its_title_and_is_found_by_its_number() {
    for format in FORMATS {
        let repo = squashed(&wrapped(format, "Fix the total"));
        let explained = repo.json(&["explain", "HEAD"]);
        let subject = explained["subject"].as_str().unwrap();
        assert_eq!(subject.trim_end_matches(" (#7)"), "Fix the total");

        let ran = feed(repo.fixlens(&["pr", "7", "--json"]).env("PATH", ""), "");
        let request: serde_json::Value = serde_json::from_str(&ran.stdout).expect(format);
        assert_eq!(request["title"], "Fix the total", "{format}");
    }
}

#[test]
fn a_body_that_only_the_log_of_a_squash_holds_is_read() {
    let message = format!(
        "Pull request #7: Update the reader\n\nMerge in SHOP/billing from totals to main\n\n\
         Squashed commit of the following:\n\ncommit {HASH}\nAuthor: A <a@b.c>\n\n    \
         Update the reader\n    \n    This fixes a crash when the file is empty."
    );
    assert_eq!(squashed(&message).fix_count("pay.py"), 1);
}

#[test]
fn a_title_that_repeats_its_only_commit_does_not_overrule_that_commits_body() {
    let merge = "Merge pull request #7 from ann/totals\n\nHandle empty carts";
    let commit = "Handle empty carts\n\nA cleanup for readability. No functional change.";
    assert_eq!(merged(commit, merge).fix_count("pay.py"), 0);
}

#[test]
fn without_a_title_the_branch_decides() {
    let fix = "Merge pull request 7 from bugfix/totals into main";
    assert_eq!(squashed(fix).fix_count("pay.py"), 1);
    let feature = "Merged in feature/crash-page (pull request #7)\n\nApproved-by: Bob";
    assert_eq!(squashed(feature).fix_count("pay.py"), 0);
}

#[test]
fn a_security_advisory_is_a_fix() {
    for message in [
        "Merge commit from fork",
        "Merge commit from fork\n\n* Add a test\n\n* Validate names",
        "Merge pull request from GHSA-m2qf-hxjv-5gpq\n\nRemove the images endpoint",
    ] {
        assert_eq!(squashed(message).fix_count("pay.py"), 1, "{message}");
        let merged = merged("Validate names", message);
        assert_eq!(merged.fix_count("pay.py"), 1, "merged: {message}");
    }
    let explained = squashed("Merge commit from fork\n\nValidate names").json(&["explain", "HEAD"]);
    assert_eq!(explained["subject"], "Security advisory: Validate names");
}

#[test]
fn each_forges_revert_takes_the_fix_out() {
    let reverts = [
        "Revert \"Fix the crash\" (#8)\n\nReverts shop/billing#7",
        "Revert \"Merge branch 'totals' into 'main'\"\n\nThis reverts merge request !7",
        "Revert \"Fix the crash (pull request #7)\"\n\nThis reverts pull request #7.\n\n> A crash.",
        "Merged in revert-pr-7 (pull request #8)\n\nRevert \"Merged in totals (pull request #7)\"",
        "Pull request #8: Revert \"Pull request #7: Fix the crash\"",
        "Merged PR 8: Revert 'Fix the crash'\n\nIt crashed on empty carts.\n\nReverts !7",
        "Merge pull request 'Revert \"Fix the crash\"' (#8) from undo into main",
    ];
    let fix = "Merged PR 7: Fix the crash";
    assert_eq!(reverted(squashed(fix), "Tune").fix_count("pay.py"), 1);
    for revert in reverts {
        let after_squash = reverted(squashed(fix), revert);
        assert_eq!(after_squash.fix_count("pay.py"), 0, "{revert}");
        let after_merge = reverted(merged("wip", fix), revert);
        assert_eq!(after_merge.fix_count("pay.py"), 0, "merged: {revert}");
    }
}

#[test]
fn a_revert_of_another_request_with_the_same_title_leaves_the_fix() {
    let revert = "Revert \"Fix the crash\" (#8)\n\nReverts shop/billing#2";
    let repo = reverted(squashed("Fix the crash (#7)"), revert);
    assert_eq!(repo.fix_count("pay.py"), 1);
}

#[test]
fn a_revert_may_name_the_fix_in_a_trailer() {
    for (revert, count) in [
        ("revert: take back the cap\n\nRefs: HASH", 0),
        ("revert(pay)!: take back the cap\n\nRefs: #3, HASH", 0),
        ("PAY-3: Revert the cap\n\nReverted commit `HASH`.", 0),
        ("Revert part of the cap\n\nRefs: HASH", 1),
        ("Tune the cap\n\nRefs: HASH", 1),
    ] {
        let repo = squashed("fix: cap the total");
        let message = revert.replace("HASH", &repo.hash("HEAD")[..7]);
        let repo = reverted(repo, &message);
        assert_eq!(repo.fix_count("pay.py"), count, "{revert}");
    }
}

#[test]
fn a_message_is_about_the_keys_of_its_title_branch_and_trailers() {
    let cases: [(&str, &[&str]); 6] = [
        (
            "[PAY-1] Round (#7)\n\nLike PAY-9. Closes #3 and PAY-2.",
            &["PAY-1", "#3", "PAY-2"],
        ),
        (
            "Merged PR 7: Round AB#5\n\nRelated work items: #12, #13",
            &["#5", "#12", "#13"],
        ),
        (
            "Merged in bugfix/pay-4-round (pull request #7)\n\nRound",
            &["PAY-4"],
        ),
        (
            "Round for #3, broken since #2\n\n#1 0xdead in main\nJira: PAY-6",
            &["#3", "PAY-6"],
        ),
        ("Merge pull request #7 from ann/patch-1\n\nRound", &[]),
        ("Revert \"PAY-1: Round\"", &[]),
    ];
    for (text, keys) in cases {
        assert_eq!(message::tracker_keys(text), keys, "{text}");
    }
}
