//! Which messages say that they correct wrong behaviour.

use fixlens::message::{self, DiffSize, ParsedMessage};
use serde_json::{Value, json};

use crate::support::{Repo, days_ago, feed};

fn explain(messages: &[&str]) -> Vec<Value> {
    let input: String = messages
        .iter()
        .map(|message| json!({ "message": message }).to_string() + "\n")
        .collect();
    let repo = Repo::new();
    let ran = feed(
        &mut repo
            .at(repo.beside(""))
            .fixlens(&["explain", "--stdin", "--json"]),
        input,
    );
    assert_eq!(ran.code, 0, "it needs no repository: {}", ran.stderr);
    let answers: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(answers.len(), messages.len());
    answers
}

#[track_caller]
fn check(candidate: bool, messages: &[&str]) {
    let is_right =
        |answer: &Value| answer["candidate"] == candidate && answer["reasons"][0].is_string();
    let answers = messages.iter().zip(explain(messages));
    let wrong: Vec<String> = answers
        .filter(|(_, answer)| !is_right(answer))
        .map(|(text, answer)| format!("{text:?}: {answer}"))
        .collect();
    assert!(
        wrong.is_empty(),
        "expected candidate = {candidate}:\n{}",
        wrong.join("\n")
    );
}

const FIXES: &[&str] = &[
    "fix: settle is off by one",
    "fix(parser)!: accept empty input",
    "fix: x",
    "fix: add a guard",
    "fix: rename the clashing key",
    "fix: update the comment parser",
    "fix(build): respect the output folder",
    "Fix",
    "fix it",
    "Fixed the total",
    "FIXES rounding",
    "Fixing login",
    "[BUGFIX] Keep the sort order",
    "[Fix] total",
    "bugfix: totals",
    "Bug fix for totals",
    "BUG: totals of empty frames",
    "hotfix for checkout",
    "Hotfix/checkout totals",
    "hot-fix: checkout",
    "🐛 totals for refunds",
    "🚑️ checkout",
    ":bug: totals for refunds",
    "PAY-123 fix totals",
    "PAY-123: Fixed totals",
    "[PAY-123] [BUGFIX] totals",
    "PAY-123 🐛 totals",
    "#45 hotfix: totals",
    "gh-1234: Fix totals",
    "net/http: fix redirect loop",
    "Fixed #3141 -- Fixed the ordering of unions.",
    "Fixes #12",
    "fix crash in date format parser",
    "Fix crash when docs folder is missing",
    "Fix formatting of negative numbers",
    "Fix date formatting",
    "Fix wrong version comparison",
    "Fix comment parsing",
    "Fix import of CSV files",
    "Fix spelling suggestion ranking",
    "Remove a race in shutdown",
    "Fix merge conflict detection",
    "Fix typo that broke login",
    "fix: bump the retry counter after each attempt",
    "fix: docs link in the footer returns 404",
    "fix: revert the cache",
    "STORE-84 - NPE: Cart.total",
    "Fix the docs command ignoring --output",
    "fix: lint command exits 0 on errors",
    "Fix crash caused by a typo",
    "format: fix crash on empty input",
    "avoid a crash when the list is empty",
    "don't leak",
    "Don’t leak the handle on error",
    "Prevent a deadlock in the scheduler",
    "Guard against division by zero",
    "Stop the worker from hanging on shutdown",
];

#[test]
fn a_fix_counts_in_any_spelling_whatever_the_diff() {
    check(true, FIXES);
    let huge = DiffSize {
        product_files: 15,
        new_product_files: 5,
        doc_files: 3,
        ..DiffSize::default()
    };
    let is_overruled = |message: &&&str| !message::classify(message).is_candidate(Some(&huge));
    assert_eq!(
        FIXES.iter().filter(is_overruled).collect::<Vec<_>>(),
        [&""; 0]
    );
}

#[test]
fn symptoms_count_without_the_word_fix() {
    check(
        true,
        &[
            "Handle empty input correctly",
            "Handle null user in checkout",
            "Correct the rounding of refunds",
            "Plug a memory leak in the reader",
            "Resolve race condition in cache refresh",
            "Don't drop the last line of a file",
            "Ensure the socket is closed on error",
            "Prevent duplicate charges",
            "Add missing null check",
            "Use the correct offset for wide characters",
            "STORE-81 NullPointerException when the cart is empty",
            "STORE-82: Export fails when a name has a comma",
            "Parser does not handle CRLF",
            "STORE-83 Tailer skips the last line when the file is rotated",
            "Take the lock earlier to avoid a deadlock",
            "Off-by-one in pagination",
            "Segfault on empty config",
        ],
    );
}

#[test]
fn other_languages_count() {
    check(
        true,
        &[
            "修复登录失败的问题",
            "fix：登录",
            "ログイン時のクラッシュを修正",
            "로그인 버그 수정",
            "Исправлена ошибка входа",
            "Corrige el cálculo del total",
            "Correção do cálculo",
            "Absturz beim Start behoben",
            "Naprawiono logowanie",
        ],
    );
    check(
        false,
        &[
            "修复错别字",
            "誤字を修正",
            "오타 수정",
            "Исправлена опечатка",
            "Tippfehler behoben",
            "新增登录功能",
        ],
    );
}

#[test]
fn bodies_and_trailers_count() {
    check(
        true,
        &[
            "Adjust the reader\n\nFixes: 1a2b3c4d5e6f (\"Add the reader\")",
            "Rework the reader\n\nFixes: 1a2b3c4d5e6f (\"Add the reader\")",
            "reader: take the lock earlier\n\nReported-by: A <a@example.com>",
            "Update the reader\n\nThis fixes a crash when the file is empty.",
            "Change the retry order\n\nPreviously the client would hang forever when the server closed first.",
            "Tweak the parser\n\nThe parser crashed on empty input.",
            "Update rounding\n\nTotals were incorrectly rounded down.",
            "Change totals\n\nThey were wrong when the cart was empty, causing failures.",
            "Take the lock earlier\n\nA regression from 1a2b3c4d.",
            "Merge pull request #7 from a/topic\n\nFix totals of refunds",
            "Totals (#7)\n\n- [x] Bug fix\n- [ ] New feature",
        ],
    );
}

#[test]
fn chores_do_not_count() {
    check(
        false,
        &[
            "Fix typo",
            "fix: typo in error text",
            "Fixed a few typos in the parser",
            "🐛 fix spelling",
            "Fix lint",
            "fix: lint errors",
            "fix clippy warnings",
            "Fix compiler warnings",
            "Fix formatting",
            "fix: formatting",
            "Fix code style in billing",
            "whitespace fixes",
            "Fix indentation",
            "Fix docs",
            "Fix broken link in README",
            "docs: fix the install steps",
            "style: fix indentation",
            "fix(deps): update dependency left-pad to v2",
            "fix: bump version to 1.2.3",
            "Bump serde from 1.0.1 to 1.0.2\n\nRelease notes: fixed a crash, fixed a leak, fixed a regression.",
            "Release 1.2.3",
            "fix: version bump",
            "fix: run prettier",
            "Avoid a -Wdangling-reference false positive",
            "Remove the workaround for an old Safari bug",
            "fixup! fix crash in the parser",
            "squash! fix: totals",
        ],
    );
}

#[test]
fn lookalikes_do_not_count() {
    check(
        false,
        &[
            "",
            "Add a prefix option",
            "prefix keys with the tenant",
            "Update fixture",
            "fixtures: add an empty cart",
            "Use a fixed size buffer",
            "Fixed-width columns for tables",
            "Add a --fix flag",
            "Add debug logging",
            "Add crash reporting",
            "Add error handling docs",
            "Add a regression test for the crash",
            "Rename fix_totals",
            "Closes #12",
            "Update the parser\n\nCloses #12",
            "Add export\n\nFixes #12",
            "[Fix #12] Add new export option",
            "Fixed #3141 -- Added support for unions.",
            "feat: export\n\nThis avoids a crash in the old exporter.",
            "Add export (#7)\n\n* add export\n\n* fix crash\n\n* fix bug in export",
            "Export to CSV (#7)\n\n* first draft\n* fix crash on empty table\n* fix leak",
            "Add export\n\n* fix crash on empty table\n\nIt was a regression that made it hang.",
            "Export\n\nSquashed commit of the following:\n\n    fix crash\n\n    fix leak",
            "Export (#7)\n\n<!-- Does this fix a bug or a crash? -->\n- [ ] Bug fix (fixes an issue)\n- [x] New feature",
            "Avoid an allocation in the hot loop",
            "Simplify the parser\n\nNo functional change.",
        ],
    );
}

#[test]
fn a_revert_counts_only_for_a_defect_in_its_own_words() {
    check(
        true,
        &[
            "Revert \"Add a cache\"\n\nThis reverts commit 1a2b3c4d.\n\nIt crashes when the disk is full.",
            "Revert \"Add a cache\"\n\nThis reverts commit 1a2b3c4d, which broke logins.",
            "revert: add a cache\n\nIt caused a regression.",
            "Revert the cache because it leaks",
        ],
    );
    check(
        false,
        &[
            "Revert \"fix: crash on empty input\"\n\nThis reverts commit 1a2b3c4d.",
            "Revert \"fix: crash on empty input\" (#8)\n\nReverts a/b#7",
            "Revert \"fix: crash\" (#8)\n\nRevert \"fix: crash (#7)\"\n\nThis reverts commit 1a2b3c4d.",
            "Revert \"Revert \"Fix a leak\"\"\n\nThis reverts commit 1a2b3c4d.",
            "revert: fix crash on empty input",
            "Revert fix for the crash",
            "Revert \"Add a cache\"\n\nThis reverts commit 1a2b3c4d.\nWe no longer need it.",
        ],
    );
}

#[test]
fn a_word_in_passing_does_not_overrule_a_plain_fix() {
    check(
        true,
        &[
            "fix: show the total in frappe reports",
            "fix: frappe totals",
            "fix: load the refuso plugin",
            "fix: parse ruff output",
            "fix: keep the wording of custom messages",
            "fix: respect import order",
            "fix: pedantic mode ignores the flag",
            "fix: upgrade button does nothing",
            "fix: 文档上传失败",
        ],
    );
    check(
        false,
        &[
            "fix: faute de frappe",
            "fix: Tippfehler im Parser",
            "fix: 오타 수정",
            "fix: 文档",
            "fix: handle clippy warnings",
            "fix: satisfy mypy",
            "fix: upgrade esbuild to 0.20",
        ],
    );
}

#[test]
fn a_leading_tracker_key_hides_no_plain_verdict() {
    for key in ["PAY-12: ", "[PAY-12] ", "PAY-12, PAY-13 - ", "(PAY-12) "] {
        for title in ["fix(cart): round down", "Fix the total"] {
            check(true, &[&format!("{key}{title}")]);
        }
        for title in [
            "revert: fix the crash",
            "fixup! fix it",
            "docs: fix the steps",
        ] {
            check(false, &[&format!("{key}{title}")]);
        }
    }
}

#[test]
fn a_type_that_names_a_module_is_a_scope() {
    let counts = |message: &str, changed: &str, other: &str| {
        let code = "def wake(task):\n    return 41\n";
        Repo::new()
            .commit_files(days_ago(9), "Add", &[(changed, code), (other, code)])
            .commit(days_ago(5), message, changed, &code.replace("41", "42"))
            .fix_count(changed)
    };
    let task = "task: wake the parent correctly when a child fails";
    assert_eq!(counts(task, "src/task/join.py", "src/app.py"), 1);
    assert_eq!(counts(task, "src/queue.py", "src/task.py"), 1);
    assert_eq!(counts(task, "src/queue.py", "src/app.py"), 0);
    let style = "fix(style): inherit the font";
    assert_eq!(counts(style, "src/style/font.py", "src/app.py"), 1);
    assert_eq!(counts(style, "src/app.py", "src/style/font.py"), 0);
}

#[test]
fn reasons_quote_the_evidence() {
    let answers = explain(&[
        "avoid a segfault when the list is empty",
        "Fix typo",
        "Update the parser",
    ]);
    assert_eq!(
        answers[0]["reasons"][0],
        "the subject names a crash (\"segfault\")"
    );
    assert_eq!(
        answers[1]["reasons"][0],
        "the subject is about spelling (\"typo\")"
    );
    assert_eq!(
        answers[2]["reasons"][0],
        "the message does not say that it corrects wrong behaviour"
    );
}

#[test]
fn the_diff_tips_an_unclear_message() {
    let reading = message::classify("Skip empty entries");
    let small = DiffSize {
        product_files: 1,
        test_files: 1,
        ..DiffSize::default()
    };
    let large = DiffSize {
        product_files: 6,
        new_product_files: 2,
        ..DiffSize::default()
    };
    assert!(!reading.verdict().is_clear());
    assert!(reading.is_candidate(Some(&small)));
    assert!(!reading.is_candidate(Some(&large)));
}

#[test]
fn the_changed_lines_tip_a_close_call() {
    let is_candidate = |message: &str, text: &str| {
        let repo = Repo::new().commit(days_ago(9), "Add", "a.py", "def f(x):\n    return x[0]\n");
        repo.commit(days_ago(5), message, "a.py", text)
            .json(&["explain", "HEAD"])["candidate"]
            == true
    };
    let guarded = "def f(x):\n    if x:\n        return x[0]\n";
    assert!(is_candidate("Skip empty entries", guarded));
    assert!(!is_candidate(
        "Skip empty entries",
        &format!("def f(x):\n{}", "    x = g(x)\n".repeat(200))
    ));
    assert!(
        !is_candidate("Update the lookup", guarded),
        "a message that says nothing is not unclear"
    );
}

#[test]
fn fixing_the_build_is_a_candidate_unless_it_edits_product_code() {
    check(
        true,
        &["Fix the build", "Fixed compile error", "Fix flaky tests"],
    );
    let product = DiffSize {
        product_files: 1,
        ..DiffSize::default()
    };
    assert!(!message::classify("Fix the build").is_candidate(Some(&product)));
}

#[test]
fn only_some_messages_plainly_name_other_work() {
    for message in [
        "Fix typo",
        "docs: totals",
        "Add tests",
        "clippy",
        "Bump version",
        "feat: x",
        "refactor: x",
    ] {
        assert!(message::classify(message).names_other_work(), "{message}");
    }
    for message in [
        "address review",
        "Fix review comments",
        "wip",
        "update parser",
        "Move the check",
        "fix: x",
        "",
    ] {
        assert!(!message::classify(message).names_other_work(), "{message}");
    }
}

fn reverted_commits(text: &str) -> Vec<&str> {
    ParsedMessage::parse(text).references.reverted_commits
}

#[test]
fn each_forge_gives_the_number_branch_and_title_of_its_pull_request() {
    for (text, branch) in [
        (
            "Merge pull request #7 from ann/totals\n\nFix it",
            Some("totals"),
        ),
        (
            "Merge pull request 'Fix it' (#7) from ann:totals into main",
            Some("totals"),
        ),
        (
            "Auto merge of #7 - ann:totals, r=bob\n\nFix it",
            Some("totals"),
        ),
        (
            "Pull request #7: Fix it\n\nMerge in A/b from totals to main",
            Some("totals"),
        ),
        ("Merged PR 7: Fix it", None),
        (
            "Merged in totals (pull request #7)\n\nFix it",
            Some("totals"),
        ),
        ("Merge #7\n\n7: Fix it r=bob a=ann", None),
        (
            "Merge branch 'totals' into 'main'\n\nFix it\n\nSee merge request a/b!7",
            Some("totals"),
        ),
    ] {
        let wrapper = ParsedMessage::parse(text).unwrapped.wrapper.expect(text);
        assert_eq!(wrapper.pull_request, Some(7), "{text}");
        assert_eq!(wrapper.source_branch, branch, "{text}");
        assert_eq!(wrapper.title.trim(), "Fix it", "{text}");
    }
    assert!(
        ParsedMessage::parse("Merge branch 'totals'")
            .unwrapped
            .wrapper
            .is_none()
    );
}

#[test]
fn named_commits_are_found() {
    let revert =
        "Revert \"Revert \"x\"\" (#3)\n\nThis reverts commit 1a2b3c4d and 5e6f7a8b.\nSee 9999aaaa.";
    assert_eq!(reverted_commits(revert), ["1a2b3c4d", "5e6f7a8b"]);
    assert_eq!(
        reverted_commits("Tune it\n\nThis partially reverts commit 1a2b3c4d."),
        [""; 0]
    );
    assert_eq!(message::reverted_subject(revert), Some("Revert \"x\""));
    assert_eq!(
        message::reverted_subject("revert(cache): add a cache"),
        Some("add a cache")
    );
    assert_eq!(message::reverted_subject("Reverting is hard"), None);
    assert_eq!(
        ParsedMessage::parse("x\n\n(cherry picked from commit 1a2b3c4d)")
            .references
            .picked_from,
        Some("1a2b3c4d")
    );
    let blame = "x\n\nThe leak was introduced in 1a2b3c4d. Use the helper introduced in 9999aaaa.\n\nFixes: 5e6f7a8b (\"y\")";
    assert_eq!(message::blamed_commits(blame), ["1a2b3c4d", "5e6f7a8b"]);
    assert_eq!(
        message::blamed_commits("Fixes #1234567\nFixes: 7654321"),
        [""; 0]
    );
}

#[test]
fn weights_were_trained_for_these_cues() {
    let lines = include_str!("../server/src/message/cues/weights.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let trained: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
    let needed: Vec<String> = message::scoring::parameters()
        .into_iter()
        .map(|parameter| parameter.name)
        .collect();
    assert_eq!(trained, needed, "run `cargo run --release --example train`");
}

#[test]
fn a_huge_message_is_read_by_its_start() {
    check(true, &[&format!("fix: totals\n\n{}", "é ".repeat(500_000))]);
    check(
        false,
        &[
            &format!(
                "Update totals\n\n{}\nFixes: 1a2b3c4d5e",
                "é ".repeat(500_000)
            ),
            &"[".repeat(100_000),
        ],
    );
}

proptest::proptest! {
    #[test]
    fn any_text_gets_a_reason(message in r#"(fix|Revert|revert|bug |ABC-1|n't|://|--|\* |1a2b3c4d|[ \n"'’`#:：.()\[\]【】修复é🐛İ]|\PC){0,30}"#) {
        assert!(!message::classify(&message).reasons(Some(&DiffSize::default())).is_empty());
        assert!(reverted_commits(&message).iter().chain(&message::blamed_commits(&message)).all(|hash| hash.len() >= 7));
    }
}
