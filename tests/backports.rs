//! `fixlens backports`: the fixes that a release branch lacks.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago};

const PAY: &str = "\
def settle(cart, rate):
    total = sum(item.price for item in cart.items)
    share = total / len(cart.items)
    fee = share * rate
    log(\"settled\", cart.owner)
    return share + fee


def refund(order, days):
    audit(order.number, order.owner)
    if days > order.limit:
        raise TooLate(order.number)
    notify(order.owner, order.amount)
    return order.amount
";
const DIVISION: &str = "total / len(cart.items)";
const SAFE_DIVISION: &str = "total / max(len(cart.items), 1)";
const EMPTY_CART: &str = "Fix a crash on an empty cart (#12)";
const LAST_DAY: &str = "Fix refunds after the last day (#15)";

/// `main` and `release` part long before the window; `main` is checked out.
fn parted() -> Repo {
    let repo = Repo::new().commit(days_ago(900), "Start", "pay.py", PAY);
    let repo = repo.branch("release");
    repo.commit(days_ago(890), "Release 1.0", "VERSION", "1.0\n")
        .switch("main")
}

/// Commits the file with `old` replaced by `new`.
fn edit_file(repo: Repo, days: i64, message: &str, path: &str, old: &str, new: &str) -> Repo {
    let text = repo.git(&["show", &format!(":{path}")]) + "\n";
    assert!(text.contains(old), "{path} lacks {old}");
    repo.commit(days_ago(days), message, path, &text.replace(old, new))
}

fn edit(repo: Repo, days: i64, message: &str, old: &str, new: &str) -> Repo {
    edit_file(repo, days, message, "pay.py", old, new)
}

fn with_cart_fix() -> Repo {
    edit(parted(), 800, EMPTY_CART, DIVISION, SAFE_DIVISION)
}

fn with_refund_fix(repo: Repo) -> Repo {
    edit(repo, 700, LAST_DAY, "days > order", "days >= order")
}

/// The branch repairs the empty cart in a way that leaves the fixed line as it was.
fn with_adapted_backport(repo: Repo, message: &str) -> Repo {
    let start = "def settle(cart, rate):\n";
    let guarded = format!("{start}    if not cart.items:\n        return 0\n");
    edit(repo.switch("release"), 600, message, start, &guarded).switch("main")
}

fn answer(repo: &Repo) -> Value {
    repo.json(&["backports", "release"])
}

fn listed(repo: &Repo) -> Vec<String> {
    column(&answer(repo)["fixes"], "subject")
}

#[test]
fn missing_fixes_are_listed_whatever_the_window() {
    let repo = with_refund_fix(with_cart_fix());
    let repo = edit(repo, 650, "Add a fee for cards", "* rate", "* rate + CARD");
    let found = repo.json(&["backports", "release", "--window", "7"]);
    assert_eq!(column(&found["fixes"], "subject"), [EMPTY_CART, LAST_DAY]);
    let fix = &found["fixes"][0];
    assert_eq!(fix["commit"], repo.hash("main~2"));
    assert_eq!(fix["paths"], json!(["pay.py"]));
    assert_eq!(fix["applies"], true);
    assert_eq!(found["merge_base"], repo.hash("release~1"));

    let text = repo.text(&["backports", "release", "--limit", "1"]);
    assert!(text.starts_with("release lacks 2 of the 2 fixes"), "{text}");
    assert!(text.contains("    pay.py; applies as it is\n"), "{text}");
    assert!(text.contains(EMPTY_CART) && !text.contains(LAST_DAY));
    assert!(text.contains("--limit 0"), "{text}");
}

#[test]
fn a_fix_that_arrived_under_another_message_is_not_listed() {
    let repo = with_refund_fix(with_cart_fix()).switch("release");
    let reformatted = "total / max(\n        len(cart.items), 1\n    )";
    let repo = edit(repo, 600, "Prepare 1.1", DIVISION, reformatted).switch("main");
    assert_eq!(listed(&repo), [LAST_DAY]);
    assert_eq!(answer(&repo)["present"], 1);
}

#[test]
fn a_fix_that_was_merged_is_not_listed() {
    let repo = with_cart_fix().switch("release");
    let repo = repo.merge(days_ago(750), "main", "Merge main");
    assert_eq!(listed(&with_refund_fix(repo.switch("main"))), [LAST_DAY]);
}

#[test]
fn an_adapted_backport_is_known_by_its_message_until_it_is_taken_out() {
    for message in [
        "Guard settle\n\n(cherry picked from commit HASH)",
        "fix: backport #12, guard settle (#20)",
        "[1.x] Fix a crash on an empty cart",
    ] {
        let repo = with_cart_fix();
        let message = message.replace("HASH", &repo.hash("main"));
        let repo = with_adapted_backport(repo, &message);
        assert!(listed(&repo).is_empty(), "{message}");

        let repo = repo.switch("release");
        let repo = repo.commit(days_ago(500), "Tidy", "pay.py", PAY);
        assert_eq!(listed(&repo.switch("main")), [EMPTY_CART], "{message}");
    }
}

#[test]
fn a_message_alone_is_no_backport() {
    let repo = with_cart_fix();
    let note = format!("Pick\n\n(cherry picked from commit {})", repo.hash("main"));
    let repo = repo.switch("release");
    let repo = repo.commit(days_ago(650), &note, "NOTES.md", "Empty carts work.\n");
    let same_title = "Fix a crash on an empty cart";
    let repo = edit(repo, 600, same_title, "audit(", "audit_safely(");
    assert_eq!(listed(&repo.switch("main")), [EMPTY_CART]);
}

#[test]
fn a_reverted_fix_is_listed_only_if_the_head_still_has_it() {
    let repo = with_cart_fix().switch("release");
    repo.git_at(days_ago(600), &["cherry-pick", "-x", "main"]);
    repo.git_at(days_ago(590), &["revert", "--no-edit", "HEAD"]);
    let repo = repo.switch("main");
    assert_eq!(listed(&repo), [EMPTY_CART]);

    repo.git_at(days_ago(580), &["revert", "--no-edit", "HEAD"]);
    assert!(listed(&repo).is_empty());
}

#[test]
fn a_fix_to_code_that_the_branch_never_had_is_not_listed() {
    let tip = "\n\ndef tip(bill, guests):\n    return round(bill.gross * 0.1) // guests\n";
    let gift = "def wrap(gift):\n    return gift.paper[1]\n";
    let files = [("pay.py", &format!("{PAY}{tip}")[..]), ("gift.py", gift)];
    let repo = parted().commit_files(days_ago(800), "Add tips and gifts", &files);
    let repo = edit(repo, 790, "Fix tips", "// guests", "// max(guests, 1)");
    let repo = edit_file(repo, 780, "Fix wrapping", "gift.py", "[1]", "[0]");
    // This fix restores what the branch has had all along.
    let repo = edit(
        repo,
        770,
        "Simplify the fee",
        "share * rate",
        "total * rate",
    );
    let repo = edit(repo, 760, "Fix the fee", "total * rate", "share * rate");
    let found = answer(&repo);
    assert_eq!(found["fixes"], json!([]));
    assert_eq!(found["not_applicable"], 3);
}

#[test]
fn files_are_followed_through_renames_on_both_sides() {
    let repo = parted().with_git(&["mv", "pay.py", "billing.py"]);
    let repo = repo.commit_files(days_ago(850), "Rename", &[]);
    let repo = edit_file(repo, 800, EMPTY_CART, "billing.py", DIVISION, SAFE_DIVISION);
    assert_eq!(answer(&repo)["fixes"][0]["branch_paths"], json!(["pay.py"]));

    let repo = repo.switch("release").with_git(&["mv", "pay.py", "old.py"]);
    let repo = repo
        .commit_files(days_ago(700), "Rename", &[])
        .switch("main");
    let text = repo.text(&["backports", "release"]);
    let expected = "billing.py (on the branch: old.py); applies as it is";
    assert!(text.contains(expected), "{text}");

    let repo = repo.switch("release");
    let repo = edit_file(repo, 600, "Update", "old.py", DIVISION, SAFE_DIVISION);
    assert_eq!(answer(&repo.switch("main"))["present"], 1);
}

#[test]
fn a_function_is_followed_into_another_file_on_either_side() {
    let (settle, refund) = PAY.split_once("\n\n\n").unwrap();
    let settle = format!("{settle}\n");
    let split = [("pay.py", &settle[..]), ("refunds.py", refund)];
    let repo = parted().commit_files(days_ago(850), "Split pay.py", &split);
    let repo = edit_file(repo, 800, LAST_DAY, "refunds.py", "days >", "days >=");
    let fix = &answer(&repo)["fixes"][0];
    assert_eq!(fix["branch_paths"], json!(["pay.py"]));
    assert_eq!(fix["conflicts"], json!(["refunds.py"]));

    let repo = with_refund_fix(parted()).switch("release");
    let repo = repo.commit_files(days_ago(600), "Split pay.py", &split);
    let fix = &answer(&repo.switch("main"))["fixes"][0];
    assert_eq!(fix["branch_paths"], json!(["refunds.py"]));
}

#[test]
fn a_fix_applies_unless_git_would_meet_a_conflict() {
    let repo = with_refund_fix(with_cart_fix()).switch("release");
    let repo = edit(
        repo,
        600,
        "Round fees",
        "share * rate",
        "round(share * rate)",
    );
    let repo = edit(repo, 590, "Mail owners", "notify(", "mail(").switch("main");
    let found = answer(&repo);
    assert_eq!(column(&found["fixes"], "applies"), ["false", "true"]);
    assert_eq!(found["fixes"][0]["conflicts"], json!(["pay.py"]));

    let repo = repo.switch("release");
    repo.git_at(days_ago(500), &["cherry-pick", "main"]);
    let mut git = repo.program("git");
    let picked = git.args(["cherry-pick", "main~1"]).output().unwrap();
    assert!(String::from_utf8_lossy(&picked.stdout).contains("CONFLICT"));
}

#[test]
fn a_later_fix_builds_on_a_missing_one_and_follows_up_on_a_backport() {
    let repo = with_cart_fix();
    let first = json!([{"commit": repo.hash("main"), "subject": EMPTY_CART}]);
    let second = "Fix the share of weightless items";
    let repo = edit(repo, 700, second, "), 1)", "), cart.minimum)");
    let found = answer(&repo);
    assert_eq!(column(&found["fixes"], "subject"), [EMPTY_CART, second]);
    assert_eq!(found["fixes"][1]["builds_on"], first);
    assert_eq!(found["fixes"][1]["applies"], false);

    let repo = repo.switch("release");
    let repo = edit(repo, 600, "Prepare 1.1", DIVISION, SAFE_DIVISION).switch("main");
    let found = answer(&repo);
    assert_eq!(column(&found["fixes"], "subject"), [second]);
    assert_eq!(found["fixes"][0]["follow_up_to"], first);
    assert_eq!(found["fixes"][0]["builds_on"], json!([]));
    let text = repo.text(&["backports", "release"]);
    let short = &repo.hash("main~1")[..10];
    assert!(text.contains(&format!("follow-up to {short}")), "{text}");
}

#[test]
fn a_follow_up_elsewhere_is_known_by_its_message() {
    let message = "Fix refunds too\n\nThe change in #12 missed them.";
    let repo = edit(with_cart_fix(), 700, message, "days >", "days >=");
    let repo = with_adapted_backport(repo, EMPTY_CART);
    let follow_up_to = &answer(&repo)["fixes"][0]["follow_up_to"];
    assert_eq!(column(follow_up_to, "subject"), [EMPTY_CART]);
}

#[test]
fn the_commits_of_a_pull_request_are_one_fix() {
    let repo = parted().branch("topic");
    let repo = edit(repo, 800, "Fix empty carts", DIVISION, SAFE_DIVISION);
    let repo = edit(repo, 799, "Fix late refunds", "days >", "days >=");
    let repo = repo.commit(days_ago(798), "Add a test", "tests/test_pay.py", "x = 1\n");
    let message = "Merge pull request #7 from a/topic\n\nFix two limits";
    let repo = repo.switch("main").merge(days_ago(790), "topic", message);
    let commits = ["topic~2", "topic~1", "topic"].map(|name| repo.hash(name));
    let found = answer(&repo);
    assert_eq!(found["total"], 1);
    assert_eq!(found["fixes"][0]["commits"], json!(commits));
    assert_eq!(found["fixes"][0]["merge"], repo.hash("main"));
    assert_eq!(found["fixes"][0]["applies"], true);

    let repo = repo.switch("release");
    repo.git_at(days_ago(600), &["cherry-pick", &commits[0]]);
    let fix = &answer(&repo.switch("main"))["fixes"][0];
    assert_eq!(fix["commits"], json!(commits[1..]));
    assert_eq!(fix["partly_present"], true);
}

#[test]
fn a_remote_branch_is_found_by_its_bare_name() {
    let clone = with_cart_fix().cloned("clone", &[]);
    assert_eq!(answer(&clone)["branch"], "origin/release");
    assert_eq!(listed(&clone), [EMPTY_CART]);

    clone.git(&["remote", "rename", "origin", "upstream"]);
    let error = clone.error(&["backports", "release"]);
    assert!(error.contains("REMOTE/release"), "{error}");
}

#[test]
fn what_cannot_be_compared_names_its_cause() {
    let repo = with_cart_fix();
    let error = repo.error(&["backports", "relaese"]);
    assert!(error.contains("no branch or commit is named relaese"));
    let text = repo.text(&["backports", "main"]);
    assert!(text.contains("main has every commit of the head"), "{text}");

    let shallow = repo.cloned("shallow", &["--depth=1", "--no-single-branch"]);
    let error = shallow.error(&["backports", "release"]);
    assert!(error.contains("git fetch --unshallow"), "{error}");

    let partial = repo.cloned("partial", &["--filter=blob:none"]);
    let found = answer(&partial);
    assert_eq!(found["history"], "partial");
    assert_eq!(found["unreadable"], 1);

    let repo = repo.with_git(&["switch", "-q", "--orphan", "pages"]);
    let repo = repo.commit(days_ago(5), "Pages", "index.html", "Hello\n");
    let error = repo.switch("main").error(&["backports", "pages"]);
    assert!(error.contains("no common history"), "{error}");
}

#[test]
fn a_fix_with_a_commit_that_cannot_be_read_does_not_apply() {
    let topic = parted().branch("topic");
    let repo = edit(topic, 800, EMPTY_CART, DIVISION, SAFE_DIVISION)
        .commit(
            days_ago(799),
            "Add a test",
            "tests/test_pay.py",
            "assert 1\n",
        )
        .commit(
            days_ago(798),
            "Extend the test",
            "tests/test_pay.py",
            "assert 2\n",
        )
        .switch("main")
        .merge(
            days_ago(797),
            "topic",
            "Merge pull request #12 from shop/topic",
        );
    let tree = repo.git(&["rev-parse", "topic~:tests"]);
    let object = format!(".git/objects/{}/{}", &tree[..2], &tree[2..]);
    std::fs::remove_file(repo.root.join(object)).unwrap();
    let found = answer(&repo);
    assert_eq!(found["fixes"][0]["applies"], false, "{found}");
    assert!(repo.text(&["backports", "release"]).contains("not tried"));
}
