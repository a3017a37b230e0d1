//! Which function a fix belongs to, and how its count follows the code.

use serde_json::json;

use crate::support::{Repo, column, days_ago, fixed_on};

const NONE: [&str; 0] = [];
const FIXED: &str = "def settle(total):\n    return total + 1\n";
const RENAMED: &str = "def clear(total):\n    return total + 1\n";
const OTHER: &str = "def audit(rows):\n    print(len(rows))\n";

impl Repo {
    /// Commits `text` as `path`, then a fix that makes its `OLD` a `NEW`.
    fn fixing(self, path: &str, text: &str) -> Repo {
        let fixed = text.replace("OLD", "NEW");
        self.commit(days_ago(60), "Start", path, text).commit(
            days_ago(50),
            "fix: wrong result",
            path,
            &fixed,
        )
    }

    /// Commits a change that is no fix, with one replacement in `path`.
    fn replacing(self, day: i64, path: &str, from: &str, to: &str) -> Repo {
        let text = std::fs::read_to_string(self.root.join(path)).unwrap();
        assert!(text.contains(from), "{path} has no {from:?}");
        self.commit(
            days_ago(day),
            &format!("Refactor {day}"),
            path,
            &text.replacen(from, to, 1),
        )
    }

    /// "name@line" for each fixed function.
    fn fixed_lines(&self, path: &str) -> Vec<String> {
        let shown = self.json(&["show", path]);
        let fixed = shown["symbols"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|symbol| symbol["fix_count"] != 0);
        fixed
            .map(|symbol| format!("{}@{}", symbol["name"].as_str().unwrap(), symbol["line"]))
            .collect()
    }

    fn changes(&self, path: &str, target: &[&str]) -> Vec<String> {
        column(
            &self.json(&[&["history", path, "--all", "--changes"], target].concat())["commits"],
            "subject",
        )
    }
}

fn fixing(path: &str, text: &str) -> Repo {
    Repo::new().fixing(path, text)
}

#[test]
fn a_fix_belongs_to_the_innermost_named_function() {
    let text = "class A:\n    def outer(self):\n        def inner():\n            return OLD\n\n    def keyed(self):
        return sorted(key=lambda: OLD)\n\n    @retry(OLD)\n    def decorated(self):\n        pass\n";
    assert_eq!(
        fixing("a.py", text).function_counts("a.py"),
        ["A.outer.inner: 1", "A.keyed: 1", "A.decorated: 1"]
    );
}

#[test]
fn lines_between_functions_count_for_the_file_only() {
    let repo = fixing("a.py", &format!("{FIXED}LIMIT = OLD\n{OTHER}"));
    assert_eq!(
        (repo.fix_count("a.py"), repo.function_counts("a.py").len()),
        (1, 0)
    );
}

#[test]
fn a_fix_that_only_deletes_or_appends_a_line_belongs_to_its_function() {
    let file = |end: &str| format!("def a():\n    one()\n{end}\n\ndef b():\n    two()\n");
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "a.py", &file("    three()\n"))
        .commit(days_ago(8), "fix: double call", "a.py", &file(""))
        .commit(
            days_ago(7),
            "fix: missing call",
            "a.py",
            &file("    four()\n"),
        );
    assert_eq!(repo.function_counts("a.py"), ["a: 2"]);
}

#[test]
fn a_fix_is_read_from_its_own_versions_and_not_todays_lines() {
    let repo = fixed_on(&[9]).commit(
        days_ago(5),
        "Add audit",
        "pay.py",
        &format!("{OTHER}\n{FIXED}"),
    );
    let settle = &repo.json(&["show", "pay.py"])["symbols"][0];
    let fields = ["name", "kind", "line", "end_line", "fixes"].map(|field| settle[field].clone());
    assert_eq!(
        json!(fields),
        json!(["settle", "function", 4, 5, [repo.hash("HEAD~1")]])
    );
}

#[test]
fn a_function_that_a_fix_creates_or_only_comments_on_gets_no_count() {
    let after =
        "def settle(total):\n    return guard(total)\n\ndef guard(total):\n    return total + 0\n
def audit(rows):\n    # Why.\n    print(len(rows))\n";
    let repo = fixed_on(&[]).replacing(9, "pay.py", "+ 0\n", &format!("+ 0\n\n{OTHER}"));
    assert_eq!(
        repo.commit(days_ago(5), "fix: crash", "pay.py", after)
            .function_counts("pay.py"),
        ["settle: 1"]
    );
}

#[test]
fn the_count_follows_renames_and_signature_changes() {
    let repo = fixed_on(&[30])
        .replacing(20, "pay.py", "settle", "clear")
        .replacing(19, "pay.py", "total)", "total, tax=0)");
    let repo = repo.commit(
        days_ago(9),
        "fix: no tax",
        "pay.py",
        "def close(total, tax=0):\n    return total + 1 + tax\n",
    );
    assert_eq!(repo.function_counts("pay.py"), ["close: 2"]);
}

#[test]
fn a_new_function_with_the_old_name_starts_clean() {
    let newcomer = "def settle(total):\n    return total + 9\n";
    let later = fixed_on(&[30]).commit(days_ago(20), "Rename", "pay.py", RENAMED);
    let later = later.commit(
        days_ago(9),
        "Add",
        "pay.py",
        &format!("{newcomer}\n{RENAMED}"),
    );
    assert_eq!(later.function_counts("pay.py"), ["clear: 1"]);
    let at_once = format!("{RENAMED}\n{}", OTHER.replace("audit", "settle"));
    assert_eq!(
        fixed_on(&[30])
            .commit(days_ago(9), "Rework", "pay.py", &at_once)
            .function_counts("pay.py"),
        ["clear: 1"]
    );
}

#[test]
fn a_function_that_replaces_another_under_its_name_brings_its_own_count() {
    let repo = fixed_on(&[30])
        .commit(days_ago(20), "Add", "pay.py", &format!("{FIXED}\n{OTHER}"))
        .commit(
            days_ago(9),
            "Replace",
            "pay.py",
            &FIXED.replace("settle", "audit"),
        );
    assert_eq!(repo.function_counts("pay.py"), ["audit: 1"]);
}

#[test]
fn a_small_edit_stays_with_the_name_though_a_new_function_has_the_old_code() {
    let after = format!("{RENAMED}\n{}", FIXED.replace('1', "2"));
    assert_eq!(
        fixed_on(&[30])
            .commit(days_ago(9), "fix: crash", "pay.py", &after)
            .function_counts("pay.py"),
        ["settle: 2"]
    );
}

#[test]
fn functions_that_swap_names_or_places_keep_their_counts() {
    let repo = fixed_on(&[30]).commit(days_ago(20), "Add", "pay.py", &format!("{FIXED}\n{OTHER}"));
    let repo = repo.commit(
        days_ago(15),
        "Reorder",
        "pay.py",
        &format!("{OTHER}\n{FIXED}"),
    );
    assert_eq!(repo.fixed_lines("pay.py"), ["settle@4"]);
    let swapped = format!(
        "{}\n{}",
        OTHER.replace("audit", "settle"),
        FIXED.replace("settle", "audit")
    );
    assert_eq!(
        repo.commit(days_ago(9), "Swap", "pay.py", &swapped)
            .fixed_lines("pay.py"),
        ["audit@4"]
    );
}

#[test]
fn the_count_follows_a_move_to_another_type_and_a_rename_of_it() {
    let method = "    def settle(self, total):\n        return total + NEW\n";
    let file = |first: &str, second: &str| {
        format!(
            "class A:\n{first}    def close(self):\n        pass\n\nclass B:\n    size = 1\n{second}    name = 2\n    kind = 3\n"
        )
    };
    let repo = fixing("a.py", &file(&method.replace("NEW", "OLD"), ""));
    let repo = repo.commit(days_ago(20), "Move", "a.py", &file("", method));
    assert_eq!(repo.function_counts("a.py"), ["B.settle: 1"]);
    let repo = repo.replacing(15, "a.py", "class B", "class C").replacing(
        9,
        "a.py",
        "def settle",
        "def clear",
    );
    assert_eq!(repo.function_counts("a.py"), ["C.clear: 1"]);
    assert_eq!(repo.changes("a.py", &["--symbol", "clear"]).len(), 5);
}

#[test]
fn the_count_follows_a_move_to_another_file_which_then_holds_the_fixes() {
    let repo = fixed_on(&[30, 25])
        .commit(days_ago(22), "Add tax", "tax.py", "RATE = 1\n")
        .commit_files(
            days_ago(20),
            "Move",
            &[
                ("pay.py", OTHER),
                ("tax.py", &format!("RATE = 1\n\n{FIXED}")),
            ],
        )
        .with_git(&["mv", "tax.py", "rates.py"])
        .commit_files(days_ago(9), "Rename the file", &[]);
    assert_eq!(
        (repo.function_counts("rates.py"), repo.fix_count("rates.py")),
        (vec!["settle: 2".to_owned()], 2)
    );
    assert_eq!(repo.function_counts("pay.py"), NONE);
    let commits =
        &repo.json(&["history", "rates.py", "--line", "4", "--all", "--changes"])["commits"];
    assert_eq!(
        column(commits, "path"),
        ["rates.py", "tax.py", "pay.py", "pay.py", "pay.py"]
    );
}

#[test]
fn the_count_follows_a_file_that_is_split_up() {
    let rest =
        "def report(rows):\n    for row in rows:\n        print(row.name, row.total, row.date)\n";
    let repo = fixed_on(&[30])
        .commit(
            days_ago(20),
            "Add",
            "pay.py",
            &format!("{FIXED}\n{OTHER}\n{rest}"),
        )
        .with_git(&["rm", "-q", "pay.py"])
        .commit_files(
            days_ago(9),
            "Split",
            &[("a.py", RENAMED), ("b.py", OTHER), ("c.py", rest)],
        );
    assert_eq!(column(&repo.json(&["top"])["files"], "path"), ["a.py"]);
    assert_eq!(repo.function_counts("a.py"), ["clear: 1"]);
}

#[test]
fn a_copy_starts_clean() {
    let both = format!("{RENAMED}\n{FIXED}");
    let repo = fixed_on(&[30]).commit_files(
        days_ago(9),
        "Copy",
        &[("pay.py", &both), ("copy.py", FIXED)],
    );
    assert_eq!(
        (repo.fixed_lines("pay.py"), repo.fix_count("copy.py")),
        (vec!["settle@4".to_owned()], 0)
    );
    assert_eq!(repo.changes("copy.py", &["--symbol", "settle"]), ["Copy"]);
}

#[test]
fn a_deleted_functions_fixes_stay_with_the_file_and_a_deleted_file_is_in_no_list() {
    for successor in [OTHER, "def refund(total):\n    return total * 2\n"] {
        let repo = fixed_on(&[30]).commit(days_ago(20), "Replace", "pay.py", successor);
        assert_eq!(
            (
                repo.fix_count("pay.py"),
                repo.function_counts("pay.py").len()
            ),
            (1, 0)
        );
        let repo = repo.commit(
            days_ago(15),
            "Add",
            "pay.py",
            &format!("{successor}\n{}", FIXED.replace('1', "7")),
        );
        assert_eq!(
            repo.function_counts("pay.py"),
            NONE,
            "a namesake is another function"
        );
        let repo = repo
            .with_git(&["rm", "-q", "pay.py"])
            .commit_files(days_ago(9), "Remove", &[]);
        assert_eq!(repo.json(&["top"])["files"], json!([]));
    }
}

#[test]
fn a_deletion_that_is_undone_keeps_the_count() {
    let repo = fixed_on(&[30])
        .commit(days_ago(20), "Drop", "pay.py", OTHER)
        .commit(days_ago(15), "Restore", "pay.py", FIXED);
    assert_eq!(
        repo.replacing(9, "pay.py", "settle", "clear")
            .function_counts("pay.py"),
        ["clear: 1"]
    );
}

#[test]
fn overloads_and_namesakes_in_other_types_are_distinct() {
    let text = "class A {\n  int f(int a) { return 1; }\n  int f(String a) { return OLD; }\n}
class B {\n  int f(String a) { return NEW; }\n}\n";
    let repo = fixing("A.java", text).replacing(
        20,
        "A.java",
        "{\n",
        "{\n  int f(long a) { return NEW; }\n",
    );
    assert_eq!(repo.fixed_lines("A.java"), ["f@4"]);
    let repo = repo
        .replacing(15, "A.java", "f(String a)", "f(String a, int b)")
        .replacing(9, "A.java", "f(int", "g(int");
    assert_eq!(repo.fixed_lines("A.java"), ["f@4"]);
    assert_eq!(
        repo.changes("A.java", &["--line", "4"]),
        ["Refactor 15", "fix: wrong result", "Start"]
    );
}

#[test]
fn twins_for_two_platforms_are_distinct() {
    let text =
        "#[cfg(unix)]\nfn sync() { flush(OLD); }\n#[cfg(windows)]\nfn sync() { flush(7); }\n";
    let repo = fixing("a.rs", text)
        .replacing(20, "a.rs", "(7)", "(8)")
        .replacing(15, "a.rs", "(NEW)", "(NEW, 1)");
    assert_eq!(repo.fixed_lines("a.rs"), ["sync@2"]);
    assert_eq!(
        repo.changes("a.rs", &["--line", "4"]),
        ["Refactor 20", "Start"]
    );
}

#[test]
fn one_traits_method_is_not_anothers() {
    let block = |name: &str, value: &str| {
        format!("impl {name} for A {{\n    fn fmt(&self) {{ put({value}) }}\n}}\n")
    };
    let repo = fixing("a.rs", &(block("Debug", "NEW") + &block("Display", "OLD")))
        .replacing(9, "a.rs", "Display", "Show");
    assert_eq!(repo.fixed_lines("a.rs"), ["fmt@5"]);
}

/// Long enough for git to merge a change to its first line with one to its last.
const LONG: &str = "def settle(total):\n    check(total)\n    log(total)\n    return total + OLD\n";

fn fixed_on_a_branch(start: &str) -> Repo {
    let repo = Repo::new()
        .commit(days_ago(60), "Start", "pay.py", start)
        .branch("topic");
    repo.commit(
        days_ago(20),
        "fix: wrong total",
        "pay.py",
        &start.replace("OLD", "NEW"),
    )
}

#[test]
fn a_fix_follows_a_rename_made_on_a_concurrent_branch_before_or_after_it() {
    for day in [30, 15] {
        let repo = fixed_on_a_branch(LONG)
            .switch("main")
            .replacing(day, "pay.py", "settle", "clear");
        let repo = repo.merge(days_ago(9), "topic", "Merge branch 'topic'");
        assert_eq!(repo.function_counts("pay.py"), ["clear: 1"]);
        let mut changes = repo.changes("pay.py", &["--symbol", "clear"]);
        changes.sort();
        assert_eq!(
            changes,
            [&format!("Refactor {day}"), "Start", "fix: wrong total"]
        );
    }
}

#[test]
fn a_fix_follows_one_branchs_rename_of_the_function_and_anothers_of_the_file() {
    let repo = fixed_on_a_branch(LONG)
        .replacing(15, "pay.py", "settle", "clear")
        .switch("main")
        .with_git(&["mv", "pay.py", "bill.py"])
        .commit_files(days_ago(30), "Rename the file", &[])
        .merge(days_ago(9), "topic", "Merge branch 'topic'");
    assert_eq!(repo.function_counts("bill.py"), ["clear: 1"]);
}

#[test]
fn a_fix_follows_a_file_that_a_merge_moved_and_a_commit_moved_again() {
    let repo = fixed_on_a_branch(LONG).switch("main").with_git(&[
        "merge",
        "-q",
        "--no-ff",
        "--no-commit",
        "topic",
    ]);
    let repo = repo
        .with_git(&["mv", "pay.py", "vendored.py"])
        .commit_files(days_ago(9), "Merge", &[]);
    let repo = repo
        .with_git(&["mv", "vendored.py", "billing.py"])
        .commit_files(days_ago(5), "Move", &[]);
    assert_eq!(repo.function_counts("billing.py"), ["settle: 1"]);
}

#[test]
fn a_fix_follows_a_rename_made_in_a_merge() {
    let repo = fixed_on_a_branch(LONG).switch("main").with_git(&[
        "merge",
        "-q",
        "--no-ff",
        "--no-commit",
        "topic",
    ]);
    let repo = repo.commit(
        days_ago(9),
        "Merge",
        "pay.py",
        &LONG.replace("OLD", "NEW").replace("settle", "clear"),
    );
    assert_eq!(repo.function_counts("pay.py"), ["clear: 1"]);
}

#[test]
fn change_count_stands_beside_fix_count() {
    let repo = fixed_on(&[30])
        .replacing(20, "pay.py", "+ 1", "+ 2")
        .replacing(19, "pay.py", "+ 2", "+ 3")
        .replacing(18, "pay.py", "def", &format!("{OTHER}\ndef"))
        .replacing(17, "pay.py", "len", "sum");
    let symbols = &repo.json(&["show", "pay.py"])["symbols"];
    let columns = ["name", "fix_count", "change_count"].map(|field| column(symbols, field));
    assert_eq!(columns, [["settle", "audit"], ["1", "0"], ["3", "1"]]);
}

#[test]
fn history_lists_changes_of_code_name_and_place_but_not_of_comments_or_layout() {
    let repo = fixed_on(&[300])
        .replacing(30, "pay.py", "total + 1", "total+1")
        .replacing(25, "pay.py", ":\n", ":\n    # Why.\n")
        .replacing(20, "pay.py", "def", &format!("{OTHER}\ndef"))
        .replacing(15, "pay.py", "settle", "clear");
    let commits = &repo.json(&[
        "history",
        "pay.py",
        "--symbol",
        "clear",
        "--all",
        "--changes",
    ])["commits"];
    assert_eq!(
        column(commits, "subject"),
        ["Refactor 15", "fix: wrong total 1", "Add billing"]
    );
    assert_eq!(column(commits, "fix"), ["false", "true", "false"]);
}

#[test]
fn a_change_in_an_anonymous_class_is_in_the_history_of_the_method_around_it() {
    let text = "class A {\n  void start() {\n    go(new Task() {\n      void run() { put(OLD); }\n    });\n  }\n}\n";
    let repo = fixing("A.java", text);
    assert_eq!(repo.function_counts("A.java"), ["A.start.run: 1"]);
    assert_eq!(
        repo.changes("A.java", &["--symbol", "start"]),
        ["fix: wrong result", "Start"]
    );
}

#[test]
fn lines_are_the_working_copys_unless_a_revision_is_given() {
    let repo = fixed_on(&[9]);
    repo.write("pay.py", format!("{OTHER}\n{RENAMED}"));
    assert_eq!(repo.fixed_lines("pay.py"), ["clear@4"]);
    assert_eq!(
        column(
            &repo.json(&["history", "pay.py", "--line", "5"])["commits"],
            "subject"
        ),
        ["fix: wrong total 1"]
    );
    assert_eq!(
        repo.json(&["show", "pay.py", "--rev", "HEAD"])["symbols"][0]["line"],
        1
    );
    repo.write("pay.py", OTHER);
    assert_eq!(
        (repo.fix_count("pay.py"), repo.fixed_lines("pay.py").len()),
        (1, 0)
    );
}
