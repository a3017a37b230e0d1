//! `fixlens change`: the lines of earlier fixes that a change undoes, wherever they have gone since.

use serde_json::{Value, json};

use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, feed, fixed_on};

const ROUND: &str = "def round_up(amount, step):\n    return amount // step * step\n";
const BROKEN: &str =
    "def settle(total, fee):\n    due = total - fee\n    log(due)\n    return due\n";
const FIXED: &str = "def settle(total, fee):\n    due = max(total - fee, 0)\n    check_limit(due)\n    log(due)\n    return due\n";

/// `pay.py`, two lines of whose `settle` come from a fix.
fn fixed() -> Repo {
    let (before, after) = (
        format!("{BROKEN}\n\n{ROUND}"),
        format!("{FIXED}\n\n{ROUND}"),
    );
    let files = [
        ("pay.py", &after[..]),
        ("tests/test_pay.py", "def test_floor(): pass\n"),
    ];
    Repo::new()
        .commit(days_ago(400), "Add billing", "pay.py", &before)
        .commit_files(days_ago(30), "fix: negative totals", &files)
}

fn read(repo: &Repo, path: &str) -> String {
    std::fs::read_to_string(repo.root.join(path)).unwrap()
}

fn edit(repo: &Repo, path: &str, from: &str, to: &str) {
    assert!(read(repo, path).contains(from), "{path} lacks {from}");
    repo.write(path, read(repo, path).replace(from, to));
}

fn committed(repo: Repo, days: i64, message: &str, [path, from, to]: [&str; 3]) -> Repo {
    edit(&repo, path, from, to);
    repo.commit_files(days_ago(days), message, &[])
}

/// How many lines of fixes a file holds: the overlap of emptying it.
fn fix_lines(repo: &Repo, path: &str) -> Value {
    repo.write(path, "");
    let overlap = repo.json(&["change"])["overlap_lines"].clone();
    repo.git(&["checkout", "-q", "."]);
    overlap
}

#[test]
fn a_change_names_the_fix_it_undoes_the_function_and_the_tests() {
    let repo = fixed();
    edit(&repo, "pay.py", "    check_limit(due)\n", "");
    let hash = &repo.hash("HEAD")[..10];
    assert_eq!(
        repo.text(&["change"]),
        format!(
            "pay.py has been bug-fixed 1x in the last 6 months, last 4 weeks ago.
  Line 3: This removes 1 line written by the fix \"fix: negative totals\" ({hash}, 4 weeks ago); its tests: tests/test_pay.py.
  Touches settle (1 fix, last 4 weeks ago).
  Tests that came with its fixes: tests/test_pay.py.

1 of 1 changed file had 1 fix in the last 6 months, last 4 weeks ago. The change replaces or deletes 1 line that a fix wrote.
"
        )
    );
}

#[test]
fn lines_are_followed_through_shifts_renames_layout_and_moves() {
    let repo = committed(
        fixed(),
        25,
        "Add imports",
        [
            "pay.py",
            "def settle",
            "import os\nimport sys\n\ndef settle",
        ],
    );
    let repo = repo.with_git(&["mv", "pay.py", "billing.py"]).commit_files(
        days_ago(24),
        "Rename the module",
        &[],
    );
    assert_eq!(fix_lines(&repo, "billing.py"), 2);
    let repo = committed(repo, 23, "Indent with tabs", ["billing.py", "    ", "\t"]);
    let (settle, round) = (FIXED.replace("    ", "\t"), ROUND.replace("    ", "\t"));
    let rest = format!("{round}\n\ndef a():\n\tpass\n\ndef b():\n\tpass\n\ndef c():\n\tpass\n\n");
    let repo = committed(repo, 22, "Add stubs", ["billing.py", &round, &rest]);
    let repo = repo.commit(
        days_ago(21),
        "Sort functions",
        "billing.py",
        &format!("{rest}{settle}"),
    );
    assert_eq!(fix_lines(&repo, "billing.py"), 2);
    let repo = repo.commit_files(
        days_ago(20),
        "Split the module",
        &[("billing.py", &rest), ("settle.py", &settle)],
    );
    assert_eq!(
        (
            fix_lines(&repo, "billing.py"),
            fix_lines(&repo, "settle.py")
        ),
        (json!(0), json!(2))
    );
    let repo = committed(
        repo,
        19,
        "Wrap lines",
        [
            "settle.py",
            "max(total - fee, 0)",
            "max(\n\t\ttotal - fee, 0,\n\t)",
        ],
    );
    assert_eq!(fix_lines(&repo, "settle.py"), 4);
    let repo = committed(
        repo,
        18,
        "Add a currency",
        ["settle.py", "check_limit(due)", "check_limit(due, EURO)"],
    );
    assert_eq!(fix_lines(&repo, "settle.py"), 3);
}

#[test]
fn lines_are_followed_down_both_sides_of_a_merge() {
    let repo = committed(
        fixed().branch("topic"),
        20,
        "fix: rounds down",
        ["pay.py", "amount //", "-amount //"],
    );
    let repo = repo
        .switch("main")
        .with_git(&["mv", "pay.py", "billing.py"]);
    let repo = committed(
        repo,
        15,
        "Add imports",
        ["billing.py", "def settle", "import os\n\ndef settle"],
    );
    assert_eq!(
        fix_lines(
            &repo.merge(days_ago(10), "topic", "Merge branch 'topic'"),
            "billing.py"
        ),
        3
    );
}

#[test]
fn a_line_beside_a_fix_is_no_overlap_and_an_old_fix_is_silent() {
    let repo = fixed();
    edit(&repo, "pay.py", "log(due)", "audit(due)");
    let file = &repo.json(&["change"])["files"][0];
    assert_eq!(
        (&file["overlap_lines"], &file["symbols"][0]["name"]),
        (&json!(0), &json!("settle"))
    );
    edit(&repo, "pay.py", "max(", "min(");
    assert_eq!(
        repo.text(&["change", "--window", "7"]).lines().next(),
        Some("1 changed file.")
    );
}

#[test]
fn files_rank_by_overlap_and_a_fix_counts_once() {
    let all = |text: &'static str| [("a.py", text), ("b.py", text)];
    let repo = Repo::new().commit_files(days_ago(300), "Start", &all("x = 1\ny = 1\n"));
    let repo = repo.commit_files(days_ago(9), "fix: wrong start", &all("x = 2\ny = 1\n"));
    let repo = repo.commit(
        days_ago(8),
        "fix: wrong start again",
        "a.py",
        "x = 3\ny = 1\n",
    );
    let files = [
        ("a.py", "x = 3\ny = 5\n"),
        ("b.py", "x = 5\ny = 1\n"),
        ("0.py", "z = 1\n"),
    ];
    let review = repo
        .commit_files(days_ago(1), "fix: the change itself", &files)
        .json(&["change", "HEAD"]);
    assert_eq!(column(&review["files"], "path"), ["b.py", "a.py", "0.py"]);
    assert_eq!(column(&review["files"], "fix_count"), ["1", "2", "0"]);
    assert_eq!(review["fix_count"], 2);
}

#[test]
fn a_range_is_measured_from_where_it_left_the_base() {
    let repo = committed(
        fixed().branch("topic"),
        5,
        "Simplify",
        ["pay.py", "max(total - fee, 0)", "total - fee"],
    );
    let repo = committed(
        repo.switch("main"),
        4,
        "fix: rounds down",
        ["pay.py", "amount //", "-amount //"],
    );
    for range in ["main..topic", "main...topic", "..topic", "topic"] {
        let review = repo.json(&["change", range]);
        assert_eq!(
            (&review["overlap_lines"], &review["fix_count"]),
            (&json!(1), &json!(1)),
            "{range}"
        );
    }
    assert!(
        repo.error(&["change", "main..nope"])
            .contains("no commit is named nope")
    );
    assert!(
        repo.cloned("shallow", &["--depth=1"])
            .error(&["change", "HEAD"])
            .contains("--deepen")
    );
    let root = repo.json(&["change", "main~2"]);
    assert_eq!(
        (&root["base"], &root["files"][0]["status"]),
        (&Value::Null, &json!("added"))
    );
}

#[test]
fn the_index_and_the_working_tree_are_told_apart() {
    let repo = fixed();
    assert_eq!(repo.text(&["change", "--staged"]), "Nothing is staged.\n");
    repo.git(&["mv", "pay.py", "billing.py"]);
    edit(&repo, "billing.py", "max(", "min(");
    repo.git(&["add", "."]);
    edit(&repo, "billing.py", "check_limit", "check");
    let (staged, all) = (repo.json(&["change", "--staged"]), repo.json(&["change"]));
    assert_eq!(
        (&staged["overlap_lines"], &all["overlap_lines"]),
        (&json!(1), &json!(2))
    );
    assert_eq!(
        (&all["files"][0]["renamed_from"], &all["files_changed"]),
        (&json!("pay.py"), &json!(1))
    );
}

#[test]
fn a_sparse_or_split_index_hides_nothing_and_invents_nothing() {
    let repo = fixed().with_git(&["sparse-checkout", "set", "--sparse-index", "docs"]);
    edit(&repo, "pay.py", "max(", "min(");
    assert_eq!(column(&repo.json(&["change"])["files"], "path"), ["pay.py"]);
    let repo = repo
        .with_git(&["sparse-checkout", "disable"])
        .with_git(&["update-index", "--split-index"]);
    assert_eq!(
        column(
            &repo.with_git(&["add", "."]).json(&["change", "--staged"])["files"],
            "path"
        ),
        ["pay.py"]
    );
}

#[test]
fn line_endings_are_no_change_and_nothing_is_run_or_written() {
    let repo = fixed().commit(
        days_ago(2),
        "Add a filter",
        ".gitattributes",
        "*.py filter=mark\n",
    );
    for key in ["filter.mark.clean", "core.fsmonitor"] {
        repo.git(&["config", key, "touch ran"]);
    }
    let index = || std::fs::read(repo.root.join(".git/index")).unwrap();
    let before = index();
    repo.write(".git/index.lock", "");
    edit(&repo, "pay.py", "\n", "\r\n");
    assert_eq!(repo.json(&["change"])["overlap_lines"], 0);
    repo.git(&["config", "--unset", "filter.mark.clean"]);
    assert_eq!(repo.json(&["change"])["files"], json!([]));
    edit(&repo, "pay.py", "max(", "min(");
    assert_eq!(repo.json(&["change"])["overlap_lines"], 1);
    assert!(!repo.root.join("ran").exists() && index() == before);
}

#[cfg(unix)]
#[test]
fn as_a_pre_commit_hook_it_sees_what_commit_all_stages() {
    use std::os::unix::fs::PermissionsExt;
    let (repo, hook) = (fixed(), ".git/hooks/pre-commit");
    repo.write(
        hook,
        format!(
            "#!/bin/sh\nexec '{}' change --staged --fail-on overlap\n",
            env!("CARGO_BIN_EXE_fixlens")
        ),
    );
    std::fs::set_permissions(repo.root.join(hook), PermissionsExt::from_mode(0o755)).unwrap();
    edit(&repo, "pay.py", "max(", "min(");
    let refused = feed(repo.program("git").args(["commit", "-am", "Simplify"]), "");
    assert!(
        refused.code == 1 && refused.stderr.contains("--fail-on overlap"),
        "{}",
        refused.stderr
    );
}

#[test]
fn gates_trip_on_their_own_condition() {
    let repo = fixed_on(&[0, 0, 0]);
    let codes = || ["magnet", "overlap"].map(|gate| repo.run(&["change", "--fail-on", gate]).code);
    assert_eq!(codes(), [0, 0]);
    edit(&repo, "pay.py", "def settle", "import os\ndef settle");
    assert_eq!(codes(), [1, 0]);
    edit(&repo, "pay.py", "+ 3", "+ 4");
    assert_eq!(codes(), [1, 1]);
}

#[test]
fn diffs_as_people_save_them_give_the_commit_s_answer() {
    let repo = fixed()
        .commit(days_ago(3), "Add a logo", "logo.png", "\0one")
        .with_git(&["mv", "tests", "tésts dir"]);
    edit(&repo, "pay.py", "max(", "min(");
    let repo = repo.commit_files(
        days_ago(1),
        "Rework\n\n- a list\n-- a dash",
        &[("logo.png", "\0two"), ("new.py", "x = 1\n")],
    );
    let git = |args: &[&str]| repo.git(args) + "\n";
    let (clean, mail) = (
        git(&["diff", "HEAD^!"]),
        git(&["format-patch", "--stdout", "-1"]),
    );
    let utf16 = [0xfeff]
        .into_iter()
        .chain(clean.replace('\n', "\r\n").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect(),
        clean.replace("@@ -1,5 +1,5 @@", "@@ -40,2 +40,9 @@"),
        mail.replace('\n', "\r\n"),
        git(&["show", "--stat", "-p", "--color=always"]),
        git(&["diff", "HEAD^!", "--no-prefix"]),
        git(&["diff", "HEAD^!", "--binary", "-U0"]),
        git(&[
            "-c",
            "core.quotePath=false",
            "diff",
            "HEAD^!",
            "--src-prefix=old/",
            "--dst-prefix=new/",
        ]),
        mail,
        clean,
    ];
    let expected = repo.json(&["change", "HEAD"]);
    assert_eq!(
        (&expected["overlap_lines"], &expected["files_changed"]),
        (&json!(1), &json!(4))
    );
    for diff in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        std::fs::write(repo.beside("saved.diff"), &diff).unwrap();
        let review = repo.json(&["change", "--rev", "HEAD^", "--diff", "../saved.diff"]);
        assert_eq!(review, expected, "{}", String::from_utf8_lossy(&diff));
    }
}

#[test]
fn a_diff_in_a_legacy_encoding_is_matched_byte_for_byte() {
    let repo = fixed();
    repo.write("pay.py", b"name = 'caf\xe9'\n");
    let repo = repo.commit_files(days_ago(3), "fix: wrong name", &[]);
    let diff = b"--- pay.py\n+++ pay.py\n@@ -1 +1 @@\n-name = 'caf\xe9'\n+name = 'bar'\n";
    std::fs::write(repo.beside("saved.diff"), diff).unwrap();
    let review = repo.json(&["change", "--diff", "../saved.diff"]);
    assert_eq!(review["overlap_lines"], 1);
    assert_eq!(review["note"], Value::Null);
}

#[test]
fn a_binary_patch_to_a_fixed_file_leaves_the_overlap_unknown() {
    let repo = fixed();
    repo.write("pay.py", "\0");
    std::fs::write(repo.beside("saved.diff"), repo.git(&["diff"])).unwrap();
    assert_eq!(
        repo.json(&["change", "--diff", "../saved.diff"])["files"][0]["note"],
        "The overlap in pay.py is unknown: the diff holds it as binary."
    );
}

#[test]
fn a_series_of_patches_adds_up_and_one_that_does_not_apply_says_so() {
    let repo = committed(
        fixed().with_git(&["mv", "pay.py", "bill.py"]),
        3,
        "Move",
        ["bill.py", "max(", "min("],
    );
    let repo = committed(
        repo,
        2,
        "Drop the check",
        ["bill.py", "    check_limit(due)\n", ""],
    );
    let series = repo.git(&["format-patch", "--stdout", "-2"]);
    let review = |flags: &[&str], diff: &str| {
        feed(repo.fixlens(&["change", "--diff", "-"]).args(flags), diff)
    };
    assert_eq!(
        review(&["--rev", "HEAD~2"], &series).stdout,
        repo.text(&["change", "HEAD~2..HEAD"])
    );
    assert_eq!(
        review(&[], &series).stdout,
        repo.text(&["change", "HEAD~2..HEAD"]),
        "its base is found in the history"
    );
    assert!(
        review(&[], "--- bill.py\n+++ bill.py\n@@ -1 +0,0 @@\n-other\n")
            .stdout
            .contains("1 hunk that did not apply")
    );
    let by_hand = "--- pay.py.orig\t2026-01-01\n+++ pay.py\n@@ @@\n-    check_limit(due)\n";
    assert_eq!(
        review(&["--rev", "HEAD~2", "--fail-on", "overlap"], by_hand).code,
        1
    );
    assert_eq!(review(&[], "").stdout, "The diff changes no file.\n");
    assert!(
        review(&[], "hello\n")
            .stderr
            .contains("not in unified format")
    );
}

#[test]
fn repository_text_stays_text_in_every_format() {
    let path = "a b,%.py";
    let repo = Repo::new().commit(days_ago(300), "Start", path, "x = 1\n");
    let repo = repo.commit(
        days_ago(3),
        "fix: crash in <img> [a](b) {0} 100%0A \x1b[2J",
        path,
        "x = 2\n",
    );
    repo.write(path, "x = 3\n");
    assert!(!repo.text(&["change"]).contains('\x1b'));
    assert!(
        repo.text(&["change", "--format", "markdown"])
            .contains("`fix: crash in <img> [a](b) {0}")
    );
    let github = repo.text(&["change", "--format", "github"]);
    assert!(
        github.starts_with("::warning file=a b%2C%25.py,line=1,endLine=1,")
            && github.contains("100%250A"),
        "{github}"
    );
    let sarif: Value = serde_json::from_str(&repo.text(&["change", "--format", "sarif"])).unwrap();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(column(results, "ruleId"), ["fix-overlap", "fixed-file"]);
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%20b%2C%25.py"
    );
    assert!(
        results[0]["message"]["text"]
            .as_str()
            .unwrap()
            .contains(r"\[a\](b) {{0}}")
    );
}

#[test]
fn an_agent_gets_the_same_answer() {
    let repo = fixed();
    edit(&repo, "pay.py", "max(", "min(");
    let (mut mcp, mut expected) = (Mcp::start(&repo), repo.json(&["change"]));
    expected.as_object_mut().unwrap().remove("schema");
    for arguments in [json!({}), json!({"diff": repo.git(&["diff"])})] {
        assert_eq!(
            mcp.call("get_change_risk", arguments)["fix_history"]["overlap"],
            expected
        );
    }
    assert!(
        mcp.error("get_change_risk", json!({"range": "nope..HEAD"}))
            .contains("no commit is named nope")
    );
}
