//! The fix guard's logic: which edits undo a fix, and which only lay it out anew.

use fixlens::analysis::guard::FixGuard;
use fixlens::history::{Options, Scope};
use fixlens::ledger::View;

use crate::support::{Repo, days_ago};

const BEFORE: &str =
    "def settle(total, fee):\n    return total\n\n\ndef refund(total):\n    return -total\n";
const FIXED: &str = "\
def settle(total, fee):
    \"\"\"Never below zero.\"\"\"
    # Refunds can exceed the total.
    total = clamp(total - fee, 'floor')

    return total


def refund(total):
    return -total
";
const LINE: &str = "    total = clamp(total - fee, 'floor')\n";

fn fixed() -> Repo {
    let files = [
        ("pay.py", FIXED),
        ("tests/test_pay.py", "def test_floor(): pass\n"),
    ];
    Repo::new()
        .commit(days_ago(400), "Add billing", "pay.py", BEFORE)
        .commit_files(days_ago(14), "fix: negative totals", &files)
}

/// A function from a buffer to its breaches: first line, and sentence.
fn guard(repo: &Repo, path: &str) -> impl Fn(&str) -> Vec<(u32, String)> + use<> {
    let options = Options {
        cache_dir: Some(repo.beside("cache")),
        ..Options::default()
    };
    let view = View::of(Scope::open(&repo.root, &options).unwrap());
    let guard = FixGuard::of(&view, path);
    move |buffer| {
        let breaches = guard
            .iter()
            .flat_map(|guard| guard.check(buffer.as_bytes(), &view.scope.clock));
        breaches
            .map(|breach| (breach.lines.start, breach.sentence))
            .collect()
    }
}

#[test]
fn removing_a_fix_s_line_names_the_fix_its_age_and_its_tests() {
    let repo = fixed();
    let hash = &repo.hash("HEAD")[..10];
    let sentence = format!(
        "This removes 1 line written by the fix \"fix: negative totals\" ({hash}, 2 weeks ago); its tests: tests/test_pay.py."
    );
    assert_eq!(
        guard(&repo, "pay.py")(&FIXED.replace(LINE, "")),
        [(3, sentence)]
    );
}

#[test]
fn any_change_to_the_line_s_code_is_one_breach() {
    let check = guard(&fixed(), "pay.py");
    for line in [
        "    total = clamp(total + fee, 'floor')\n",
        "    total = clamp(total - fee, 'floor') + 1\n",
        "    self.total = clamp(total - fee, 'floor')\n",
        "    total = clamp(total - fee, 'fl oor')\n",
        "    total = clamp(total - fee, floor)\n",
        "    # total = clamp(total - fee, 'floor')\n",
        "    total = clamp(total - fee, 'flo\n",
    ] {
        let breaches = check(&format!("import os\n{}", FIXED.replace(LINE, line)));
        assert_eq!(
            breaches.iter().map(|breach| breach.0).collect::<Vec<_>>(),
            [4],
            "{line}"
        );
    }
    assert_eq!(check("").len(), 1);
}

#[test]
fn layout_moves_comments_and_other_lines_raise_nothing() {
    let check = guard(&fixed(), "pay.py");
    let (settle, refund) = FIXED.split_once("\n\n\n").unwrap();
    for buffer in [
        FIXED.to_owned(),
        FIXED.replace('\n', "\r\n"),
        FIXED.replace("    ", "\t"),
        FIXED.replace(LINE, "    total=clamp( total-fee,\"floor\" )  # why\n"),
        FIXED.replace(
            LINE,
            "    total = clamp(\n        total - fee,\n        'floor',\n    )\n",
        ),
        FIXED.replace(LINE, &format!("    if fee:\n    {LINE}")),
        FIXED
            .replace(LINE, "")
            .replace("    return -total", &format!("{LINE}    return -total")),
        format!("{refund}\n\n{settle}\n"),
        FIXED
            .replace("    # Refunds can exceed the total.\n", "")
            .replace("Never below", "Not under"),
        FIXED
            .replace("'floor')\n\n", "'floor')\n")
            .replace("-total", "0 - total"),
    ] {
        assert_eq!(check(&buffer), [], "{buffer}");
    }
}

#[test]
fn joining_a_fix_s_lines_raises_nothing() {
    let fixed = "function pay(a) {\n  if (!a) {\n    return 0;\n  }\n  return a.sum;\n}\n";
    let repo = Repo::new().commit(
        days_ago(400),
        "Add pay",
        "pay.js",
        "function pay(a) {\n  return a.sum;\n}\n",
    );
    let check = guard(
        &repo.commit(days_ago(3), "fix: crash on null", "pay.js", fixed),
        "pay.js",
    );
    assert_eq!(
        check("function pay(a) { if (!a) { return 0 }\n  return a.sum;\n}\n"),
        []
    );
    assert_eq!(
        check("function pay(a) { if (!a) { return 1 }\n  return a.sum;\n}\n").len(),
        1
    );
}
