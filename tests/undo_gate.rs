//! `fixlens change` and undone fixes: what it says of them, the gate, and its acknowledgements.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago};

pub const BROKEN: &str = "def settle(total, fee):\n    due = total - fee\n    log(due)\n    \
    audit(due)\n    notify(due)\n    return due\n";
pub const GUARD: &str = "    if due < 0:\n        raise Overdrawn(total, fee)\n";
const OLD_TEST: &str = "def test_sum():\n    assert settle(3, 1) == 2\n";
const NEW_TEST: &str = "def test_floor():\n    assert fails(settle, 1, 3)\n";
const FIX_MESSAGE: &str = "fix: crash in @Transactional, see #12\n\n\
    A fee above the total caused a negative payment, because nobody checked it.";

pub fn with_guard() -> String {
    BROKEN.replace("    log", &format!("{GUARD}    log"))
}

pub fn unfixed() -> Repo {
    let files = [
        ("pay.py", BROKEN),
        ("tests/test_pay.py", OLD_TEST),
        ("tests/Makefile", "all:\n"),
    ];
    Repo::new().commit_files(days_ago(400), "Add billing", &files)
}

/// Adds the guard to `settle`, with a test.
pub fn fix(repo: Repo, days: i64) -> Repo {
    repo.write("pay.py", with_guard());
    repo.write("tests/test_pay.py", format!("{OLD_TEST}\n{NEW_TEST}"));
    repo.commit(
        days_ago(days),
        FIX_MESSAGE,
        "tests/Makefile",
        "all: floor\n",
    )
}

pub fn gate(repo: &Repo, arguments: &[&str]) -> i32 {
    let arguments = [&["change", "--fail-on", "undo"], arguments].concat();
    repo.run(&arguments).code
}

/// The fix is older than the window, and the working tree lacks it.
fn undone() -> Repo {
    let repo = fix(unfixed(), 215);
    repo.write("pay.py", BROKEN);
    repo
}

fn tests_removed(repo: &Repo) -> Value {
    repo.json(&["change"])["undone"][0]["tests_removed"].clone()
}

#[test]
fn an_old_fix_that_is_undone_leads_every_format() {
    let repo = undone();
    let entry = &repo.json(&["change"])["undone"][0];
    assert_eq!(entry["commit"], repo.hash("HEAD"));
    assert_eq!(entry["days_ago"], 215);
    assert_eq!(entry["path"], "pay.py");
    assert_eq!(entry["function"], "settle");
    assert_eq!(entry["lost"], json!(GUARD.lines().collect::<Vec<_>>()));
    assert_eq!(entry["tests"], json!(["tests/test_pay.py"]));
    assert_eq!(entry["tests_removed"], json!([]));
    assert_eq!(entry["acknowledged"], false);

    let text = repo.text(&["change"]);
    let place = format!("pay.py:{}, in settle: This undoes the fix", entry["line"]);
    assert!(text.starts_with(&place), "{text}");
    for format in ["text", "markdown", "sarif", "github"] {
        let output = repo.text(&["change", "--format", format]);
        assert!(output.contains("raise Overdrawn(total, fee)"), "{output}");
        assert!(output.contains("caused a negative payment"), "{output}");
    }
    let github = repo.run(&["change", "--format", "github", "--fail-on", "undo"]);
    assert!(github.stdout.starts_with("::error file=pay.py,"));
    assert_eq!(github.code, 1);

    let sarif: Value = serde_json::from_str(&repo.text(&["change", "--format", "sarif"])).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "fix-undone");
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap()
    {
        assert!(rule["fullDescription"]["text"].is_string(), "{rule}");
    }
}

#[test]
fn ordinary_edits_to_a_fix_pass_the_gate() {
    let repo = fix(unfixed(), 20);
    repo.write("pay.py", with_guard().replace("    ", "\t"));
    assert_eq!(repo.run(&["change", "--fail-on", "overlap"]).code, 1);
    assert_eq!(gate(&repo, &[]), 0);
    repo.git(&["rm", "-qf", "pay.py"]);
    assert_eq!(gate(&repo, &[]), 0);
}

#[test]
fn a_test_is_removed_when_its_code_is_gone_and_not_when_it_moves() {
    let repo = undone();
    let removed = json!(["tests/test_pay.py"]);
    repo.write("tests/test_pay.py", OLD_TEST);
    assert_eq!(tests_removed(&repo), removed);
    repo.write(
        "tests/test_pay.py",
        NEW_TEST.replace("(settle", "(\n\tsettle"),
    );
    assert_eq!(tests_removed(&repo), json!([]));
    repo.git(&["rm", "-qf", "tests/test_pay.py"]);
    assert_eq!(tests_removed(&repo), removed);
    repo.write("tests/test_floor.py", NEW_TEST);
    repo.git(&["add", "."]);
    assert_eq!(tests_removed(&repo), json!([]));
}

#[test]
fn a_renamed_test_goes_by_its_new_name() {
    let repo = fix(unfixed(), 215)
        .with_git(&["mv", "tests/test_pay.py", "tests/test_billing.py"])
        .commit_files(days_ago(100), "Rename a test", &[]);
    repo.write("pay.py", BROKEN);
    repo.write("tests/test_billing.py", OLD_TEST);
    assert_eq!(tests_removed(&repo), json!(["tests/test_billing.py"]));
}

#[test]
fn an_inline_test_can_be_removed_too() {
    let broken = "pub fn due(total: u32, fee: u32) -> u32 {\n    total - fee\n}\n";
    let fixed = broken.replace("total - fee", "total.saturating_sub(fee)");
    let test = "\n#[test]\nfn has_a_floor() {\n    assert_eq!(due(1, 3), 0);\n}\n";
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", "src/pay.rs", broken)
        .commit(days_ago(30), "fix: overflow", "src/pay.rs", &(fixed + test));
    repo.write("src/pay.rs", format!("{broken}{test}"));
    assert_eq!(tests_removed(&repo), json!([]));
    repo.write("src/pay.rs", broken);
    assert_eq!(tests_removed(&repo), json!(["src/pay.rs"]));
}

#[test]
fn allow_takes_the_fix_s_hash_and_refuses_a_wrong_one() {
    let repo = undone();
    let hash = repo.hash("HEAD");
    let refusal = repo.run(&["change", "--fail-on", "undo"]).stderr;
    assert!(refusal.contains(&format!("--allow {}", &hash[..10])));
    assert_eq!(gate(&repo, &["--allow", &hash[..7]]), 0);
    assert_eq!(gate(&repo, &["--allow", &repo.hash("HEAD^")]), 1);
    let allowed = repo.json(&["change", "--allow", &hash]);
    assert_eq!(allowed["undone"][0]["acknowledged"], true);

    let too_short = repo.error(&["change", "--allow", &hash[..5]]);
    assert!(too_short.contains("at least 7 digits"), "{too_short}");
    let unknown = repo.error(&["change", "--allow", "0123456789"]);
    assert!(unknown.contains("no commit is named 0123456789"));
    let unreadable = repo.error(&["change", "--message", "nope"]);
    assert!(unreadable.contains("cannot read the message nope"));
}

#[test]
fn a_message_of_the_range_acknowledges_a_pull_request_by_any_of_its_names() {
    let repo = fix(unfixed().branch("floor"), 30)
        .commit(days_ago(29), "Tidy up", "notes.txt", "x\n")
        .switch("main")
        .merge(
            days_ago(28),
            "floor",
            "Merge pull request #7 from ann/floor\n\nAdd a floor",
        )
        .branch("topic")
        .commit(days_ago(2), "Simplify", "pay.py", BROKEN);
    let fix = repo.hash("floor^");
    let other = repo.hash("main^");
    let cases = [
        (format!("Explain\n\nUndoes: {}", &fix[..8]), 0),
        (format!("Explain\n\nundoes: {other}, {fix} (too strict)"), 0),
        (format!("Explain\n\nUndoes: {}", repo.hash("floor")), 0),
        (format!("Go back\n\nThis reverts commit {fix}."), 0),
        (
            format!("Go back\n\nThis reverts commit {}.", repo.hash("main")),
            0,
        ),
        ("Revert the floor\n\nReverts shop/pay#7".to_owned(), 0),
        ("Revert \"Add a floor\"".to_owned(), 0),
        ("Revert the ceiling\n\nReverts shop/pay#8".to_owned(), 1),
        (
            format!("Revert \"Add a floor\"\n\nThis reverts commit {other}."),
            1,
        ),
        (format!("Explain\n\nUndoes: {other}"), 1),
        (format!("Explain\n\nSee {fix}"), 1),
    ];
    repo.git(&["commit", "--allow-empty", "-m", "Explain"]);
    for (message, code) in cases {
        repo.git(&["commit", "--allow-empty", "--amend", "-m", &message]);
        assert_eq!(gate(&repo, &["main..topic"]), code, "{message}");
    }
    repo.git(&[
        "commit",
        "--allow-empty",
        "-m",
        "Explain\n\nUndoes: 0123456789",
    ]);
    let note = repo.json(&["change", "main..topic"])["note"].to_string();
    assert!(note.contains("no commit is named 0123456789"), "{note}");
}

#[test]
fn a_revert_in_progress_acknowledges() {
    let repo = fix(unfixed(), 30).with_git(&["revert", "--no-commit", "HEAD"]);
    assert_eq!(gate(&repo, &["--staged"]), 0);
    repo.git(&["revert", "--quit"]);
    assert_eq!(gate(&repo, &["--staged"]), 1);
}

#[test]
fn the_limit_hides_no_fix_from_the_gate() {
    let other = |text: &str| text.replace("settle", "refund").replace("due", "rest");
    let repo = fix(unfixed(), 30)
        .commit(days_ago(25), "Add refunds", "refund.py", &other(BROKEN))
        .commit(
            days_ago(20),
            "fix: negative refunds",
            "refund.py",
            &other(&with_guard()),
        );
    repo.write("pay.py", BROKEN);
    repo.write("refund.py", other(BROKEN));
    let flags = ["--limit", "1", "--allow", "HEAD~2"];
    assert_eq!(gate(&repo, &flags), 1);
    let review = repo.json(&[&["change"], &flags[..]].concat());
    assert_eq!(column(&review["undone"], "path"), ["refund.py"]);
    assert_eq!(review["undone_count"], 2);
}

#[test]
fn a_large_comment_leads_with_the_undone_fix_and_folds_the_rest() {
    let paths: Vec<String> = (0..40)
        .map(|number| format!("@shop/m{number}.py"))
        .collect();
    let mut repo = unfixed();
    for path in &paths {
        repo.write(path, "rate = 1\n");
    }
    repo = repo.commit_files(days_ago(300), "Add rates", &[]);
    for (number, batch) in paths.chunks(5).enumerate() {
        for path in batch {
            repo.write(path, format!("rate = {number}0 + 2\n"));
        }
        repo = repo.commit_files(days_ago(40), "fix: wrong rates", &[]);
    }
    let repo = fix(repo, 30);
    for path in &paths {
        repo.write(path, "rate = look_up()\n");
    }
    repo.write("pay.py", BROKEN);

    let comment = repo.text(&["change", "--format", "markdown"]);
    let (open, folded) = comment.split_once("<details>").unwrap();
    assert!(open.contains("`fix: crash in @Transactional, see #12`"));
    assert!(open.contains("```diff\n-     if due < 0:\n"), "{open}");
    assert!(folded.contains("`@shop/m") && folded.contains("There are more"));
    assert_eq!(comment.matches("tests/test_pay.py").count(), 1);
    assert!(!comment.contains("Makefile") && !comment.contains("\\@"));
    assert!(comment.lines().count() < 60, "{comment}");
}

#[test]
fn a_shallow_clone_that_covers_the_window_says_that_older_fixes_are_not_seen() {
    let repo = fix(unfixed(), 390)
        .commit(days_ago(380), "Add a readme", "README.md", "Billing\n")
        .commit(days_ago(370), "Add notes", "NOTES.md", "Notes\n");
    let clone = repo.cloned("shallow", &["--depth=2"]);
    clone.write("pay.py", BROKEN);
    assert_eq!(clone.json(&["change"])["history"], "complete");
    for format in ["text", "markdown"] {
        let ran = clone.run(&["change", "--format", format]);
        let output = ran.stdout + &ran.stderr;
        assert_eq!(output.matches("--unshallow").count(), 1, "{output}");
    }
}

#[test]
fn a_reverted_revert_acknowledges_nothing() {
    let revert = ["revert", "--no-edit", "HEAD"];
    let repo = fix(unfixed(), 30).with_git(&revert).with_git(&revert);
    let repo = repo.with_git(&revert);
    assert_eq!(gate(&repo, &["HEAD~3..HEAD"]), 0);
    repo.git(&["commit", "--amend", "-qm", "Simplify billing"]);
    assert_eq!(gate(&repo, &["HEAD~3..HEAD"]), 1);
}

#[test]
fn the_comment_says_how_to_acknowledge_every_fix_whatever_the_limit() {
    let paths: Vec<String> = (0..11).map(|number| format!("pay{number}.py")).collect();
    let mut repo = Repo::new();
    for path in &paths {
        repo = repo.commit(days_ago(40), "Add billing", path, BROKEN);
    }
    for path in &paths {
        let subject = format!("fix: crash in {path}");
        repo = repo.commit(days_ago(30), &subject, path, &with_guard());
    }
    for path in &paths {
        repo.write(path, BROKEN);
    }
    let comment = repo.text(&["change", "--format", "markdown", "--limit", "1"]);
    let line = comment.lines().find(|line| line.contains("`Undoes: "));
    for back in 0..paths.len() {
        let hash = repo.hash(&format!("HEAD~{back}"));
        assert!(line.unwrap().contains(&hash[..10]), "{comment}");
    }
}
