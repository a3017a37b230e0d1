//! The judgement itself: which edits undo a fix, which do not, and how the fix is restored.

use fixlens::analysis::undo::{EditedFile, UndoneFix, find_undone};
use fixlens::history::{Options, Scope};

use crate::support::{Repo, days_ago};

const BEFORE: &str = "\
import math


def settle(total, fee):
    total = total - fee
    log(total, fee)
    return round(total, 2)


def refund(total, limit):
    if total < limit:
        return -total
    return 0
";
const GUARD: &str = "    if total < 0:\n        raise NegativeTotal(total)\n";

fn guarded() -> String {
    BEFORE.replace("    log(", &format!("{GUARD}    log("))
}

/// `path` is added with `before`, and fixed to `after` years before the window.
fn fixed_long_ago(path: &str, before: &str, after: &str) -> Repo {
    Repo::new()
        .commit(days_ago(1500), "Add billing", path, before)
        .commit(days_ago(1100), "fix: wrong totals", path, after)
        .commit(days_ago(3), "Add a readme", "README.md", "Hello\n")
}

fn judge(repo: &Repo, files: &[(&str, &str)]) -> Vec<UndoneFix> {
    let options = Options {
        cache_dir: Some(repo.beside("cache")),
        ..Options::default()
    };
    let scope = Scope::open(&repo.root, &options).unwrap();
    let mut edited = Vec::new();
    for (path, text) in files {
        edited.push(EditedFile {
            base_path: scope.blob(path).map(|_| *path),
            path,
            text: text.as_bytes(),
        });
    }
    find_undone(&scope, &edited)
}

fn subjects(repo: &Repo, path: &str, text: &str) -> Vec<String> {
    let undone = judge(repo, &[(path, text)]);
    undone.into_iter().map(|found| found.fix.subject).collect()
}

/// The text after the one fix that it undoes is restored.
fn restored(repo: &Repo, path: &str, text: &str) -> String {
    let undone = judge(repo, &[(path, text)]);
    assert_eq!(undone.len(), 1, "{text}");
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for edit in undone[0].restore.iter().rev() {
        let range = edit.lines.start as usize..edit.lines.end as usize;
        lines.splice(range, edit.new_lines.clone());
    }
    lines.join("\n") + "\n"
}

#[test]
fn deleting_what_a_fix_added_undoes_it_at_any_age() {
    let repo = fixed_long_ago("pay.py", BEFORE, &guarded());
    let undone = judge(&repo, &[("pay.py", BEFORE)]);
    assert_eq!(undone.len(), 1);
    assert_eq!(undone[0].function.as_deref(), Some("settle"));
    assert_eq!(undone[0].places[0].lines, 5..6);
    assert_eq!(undone[0].places[0].lost, GUARD.lines().collect::<Vec<_>>());
    assert_eq!(restored(&repo, "pay.py", BEFORE), guarded());
}

#[test]
fn restoring_what_a_fix_replaced_or_removed_undoes_it() {
    let versions = [
        BEFORE.replace("total < limit", "total <= limit"),
        BEFORE.replace("round(total, 2)", "round(total, 4)"),
        BEFORE.replace("    log(total, fee)\n", ""),
        // The order of two statements.
        BEFORE.replace(
            "    total = total - fee\n    log(total, fee)\n",
            "    log(total, fee)\n    total = total - fee\n",
        ),
        // A block around older code.
        BEFORE.replace(
            "    log(total, fee)\n",
            "    if fee:\n        log(total, fee)\n",
        ),
    ];
    for after in versions {
        let repo = fixed_long_ago("pay.py", BEFORE, &after);
        assert_eq!(restored(&repo, "pay.py", BEFORE), after);
    }
}

#[test]
fn indentation_that_has_a_meaning_is_code() {
    let before =
        "def first(items):\n    for item in items:\n        check(item)\n        done(1)\n";
    let after = before.replace("        done", "    done");
    let repo = fixed_long_ago("a.py", before, &after);
    assert_eq!(restored(&repo, "a.py", before), after);
    assert!(subjects(&repo, "a.py", &after.replace("    ", "  ")).is_empty());
}

#[test]
fn the_restore_keeps_other_edits_and_brings_back_the_import() {
    let after = guarded().replace("import math\n", "import math\nimport errors\n");
    let repo = fixed_long_ago("pay.py", BEFORE, &after);
    let edited = BEFORE.replace("total, 2", "total, 3");
    assert_eq!(
        restored(&repo, "pay.py", &edited),
        after.replace("total, 2", "total, 3")
    );
}

#[test]
fn an_undoing_is_seen_through_renames_new_layout_and_moves() {
    let repo = fixed_long_ago("pay.py", BEFORE, &guarded());
    let (settle, refund) = BEFORE.split_at(BEFORE.find("def refund").unwrap());
    let edits = [
        BEFORE.replace("total", "amount"),
        BEFORE.replace(
            "log(total, fee)",
            "log(\n        total,\n        fee,\n    )",
        ),
        BEFORE.replace("def settle", "def close"),
        BEFORE.replace("total - fee", "total - fees"),
        format!("{refund}\n\n{settle}"),
    ];
    for edited in edits {
        let found = subjects(&repo, "pay.py", &edited);
        assert_eq!(found, ["fix: wrong totals"], "{edited}");
    }
}

#[test]
fn a_fix_is_followed_through_later_commits() {
    let renamed = guarded()
        .replace("total", "amount")
        .replace("settle", "close");
    let repo = fixed_long_ago("pay.py", BEFORE, &guarded());
    let repo = repo.commit(days_ago(2), "Rename", "pay.py", &renamed);
    let edited = BEFORE.replace("total", "amount").replace("settle", "close");
    assert_eq!(subjects(&repo, "pay.py", &edited), ["fix: wrong totals"]);

    let text = guarded();
    let (settle, refund) = text.split_at(text.find("def refund").unwrap());
    let other = "def unrelated(name):\n    return greeting(name).upper()\n\n\n";
    let moved = format!("{other}{settle}");
    let repo = fixed_long_ago("pay.py", BEFORE, &text)
        .commit(days_ago(2), "Add a module", "core.py", other)
        .commit_files(
            days_ago(1),
            "Split",
            &[("pay.py", refund), ("core.py", &moved)],
        );
    let edited = moved.replace(GUARD, "");
    assert_eq!(subjects(&repo, "core.py", &edited), ["fix: wrong totals"]);
}

#[test]
fn building_on_a_fix_moving_it_or_deleting_its_function_is_no_undoing() {
    let text = guarded();
    let repo = fixed_long_ago("pay.py", BEFORE, &text);
    let edits = [
        text.replace("total < 0", "total < 0 or fee < 0"),
        text.replace("total", "amount"),
        text.replace(GUARD, "    total = max(total, 0)\n"),
        BEFORE.replace(
            "    return round",
            "    total = abs(total)\n    return round",
        ),
        BEFORE.replace("round(total, 2)", "round(total or 0, 2)"),
        text.replace(GUARD, "    check(total)\n") + "\n\ndef check(total):\n" + GUARD,
        BEFORE.replace("    return round", &format!("{GUARD}    return round")),
        text[text.find("def refund").unwrap()..].to_owned(),
        text.replace("import math", "import decimal  # Exact."),
    ];
    for edited in edits {
        assert!(subjects(&repo, "pay.py", &edited).is_empty(), "{edited}");
    }
    let caller = format!("def pay(total):\n{GUARD}    return settle(total, 1)\n");
    assert!(judge(&repo, &[("pay.py", BEFORE), ("api.py", &caller)]).is_empty());
}

#[test]
fn a_variable_of_a_fix_may_go_when_the_fix_is_rewritten() {
    let after = BEFORE
        .replace(
            "    total = total - fee",
            "    digits = precision(fee)\n    total = total - fee",
        )
        .replace("round(total, 2)", "round(total, digits)");
    let repo = fixed_long_ago("pay.py", BEFORE, &after);
    let reworked = BEFORE.replace("round(total, 2)", "round(total, fee.places)");
    assert!(subjects(&repo, "pay.py", &reworked).is_empty());
    assert_eq!(restored(&repo, "pay.py", BEFORE), after);
}

#[test]
fn one_of_two_guards_is_enough_and_so_is_a_move_that_drops_one() {
    let second = "    if fee > 100:\n        raise HighFee(fee)\n";
    let both = guarded().replace(GUARD, &format!("{GUARD}{second}"));
    let repo = fixed_long_ago("pay.py", BEFORE, &both);
    assert_eq!(restored(&repo, "pay.py", &guarded()), both);

    let (settle, refund) = BEFORE.split_at(BEFORE.find("def refund").unwrap());
    let undone = judge(&repo, &[("pay.py", refund), ("core.py", settle)]);
    assert_eq!(undone.len(), 1);
    assert_eq!(undone[0].path, "core.py");
}

#[test]
fn a_helper_in_place_of_a_fix_s_calls_is_no_undoing() {
    let before = "def run(name, path):\n    start(name, 1)\n    finish(path, 2)\n";
    let escaped = before
        .replace("name, 1", "name.replace('a', 'b', ALL), 1")
        .replace("path, 2", "path.replace('a', 'b', ALL), 2");
    let repo = fixed_long_ago("a.py", before, &escaped);
    let by_helper = escaped.replace("replace('a', 'b', ALL)", "escape()");
    assert!(subjects(&repo, "a.py", &by_helper).is_empty());
    assert_eq!(restored(&repo, "a.py", before), escaped);
}

#[test]
fn the_same_edit_in_a_twin_function_is_no_undoing() {
    let twin = "int NAME(int *a, int n) {\n  for (int i = 0; i < n; i++) use(a[i]);\n}\n";
    let first = twin.replace("NAME", "first");
    let second = twin.replace("NAME", "second");
    let before = first.replace("i < n", "i <= n") + &second;
    let repo = fixed_long_ago("a.c", &before, &format!("{first}{second}"));
    let edited = first.clone() + &second.replace("i < n", "i <= n");
    assert!(subjects(&repo, "a.c", &edited).is_empty());
    assert_eq!(subjects(&repo, "a.c", &before), ["fix: wrong totals"]);
}

#[test]
fn constants_and_files_without_a_grammar_are_judged_too() {
    let cases = [
        (
            "limits.js",
            "export const retries = 3;\nexport const delay = 41;\n",
        ),
        (
            "total.sql",
            "SELECT sum(price) + 41\nFROM orders\nWHERE paid;\n",
        ),
    ];
    for (path, before) in cases {
        let after = before.replace("41", "42");
        let repo = fixed_long_ago(path, before, &after);
        assert_eq!(restored(&repo, path, before), after);
    }
}

#[test]
fn only_fixes_can_be_undone_and_an_old_pull_request_lends_its_title() {
    let repo = Repo::new()
        .commit(days_ago(900), "Add billing", "pay.py", BEFORE)
        .commit(days_ago(800), "feat: add a limit", "pay.py", &guarded());
    assert!(subjects(&repo, "pay.py", BEFORE).is_empty());

    let title = "Merge pull request #4 from shop/totals\n\nFix negative totals";
    let repo = Repo::new()
        .commit(days_ago(900), "Add billing", "pay.py", BEFORE)
        .branch("totals")
        .commit(days_ago(800), "Look at the sign", "pay.py", &guarded())
        .switch("main")
        .merge(days_ago(790), "totals", title);
    assert_eq!(subjects(&repo, "pay.py", BEFORE), ["Look at the sign"]);
}

#[test]
fn a_stored_log_gives_the_same_answer_after_the_head_has_moved() {
    let repo = fixed_long_ago("pay.py", BEFORE, &guarded());
    assert_eq!(subjects(&repo, "pay.py", BEFORE), ["fix: wrong totals"]);
    let later = guarded().replace("total < limit", "total <= limit");
    let repo = repo.commit(days_ago(1), "fix: refund at the limit", "pay.py", &later);
    let both = ["fix: wrong totals", "fix: refund at the limit"];
    assert_eq!(subjects(&repo, "pay.py", BEFORE), both);
}
