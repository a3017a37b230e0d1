//! What the language server shows in a buffer: lenses, hover, inlay hints, Hints and the fix guard.

use serde_json::json;

use crate::editor::{Editor, range};
use crate::support::{Repo, column, days_ago, fixed_on};

pub const PAY: &str = "pay.py";
pub const LENSES: [&str; 3] = [
    "0: File: 5 fixes · last 2 weeks ago · bug magnet",
    "2: 4 fixes · last 2 weeks ago",
    "6: 1 fix · last 2 weeks ago",
];
const FILE_LINE: &str = "pay.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago (bug magnet); mostly in settle.";
const SETTLE_LINE: &str = "settle has been bug-fixed 4x in the last 6 months, last 2 weeks ago.";

pub fn source(settle: usize, refund: usize) -> String {
    format!(
        "import bank\n\ndef settle(total):\n    fee = bank.fee(total)\n    return total + fee + {settle}\n\n\
         def refund(total):\n    return -total - {refund}\n\ndef audit():\n    return bank.log()\n"
    )
}

/// A magnet: four fixes to `settle`, the last with a test, and one to `refund`.
pub fn billing() -> Repo {
    let tested = [
        (PAY, &source(4, 1)[..]),
        ("tests/test_pay.py", "assert settle(1)\n"),
    ];
    Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .commit(days_ago(30), "fix: wrong total", PAY, &source(1, 0))
        .commit(days_ago(25), "fix: wrong total again", PAY, &source(2, 0))
        .commit(days_ago(20), "fix: wrong refund", PAY, &source(2, 1))
        .commit(days_ago(16), "fix: overflow", PAY, &source(3, 1))
        .commit_files(
            days_ago(14),
            "fix: double charge (#58)\n\nFixes #56",
            &tested,
        )
}

/// An editor with `pay.py` open and counted.
pub fn editing(repo: &Repo) -> Editor {
    let mut editor = Editor::start(repo);
    editor.open_fixed(PAY);
    editor
}

#[test]
fn a_magnet_gets_lenses_a_hover_on_declarations_and_one_hint() {
    let repo = billing();
    let mut editor = editing(&repo);
    assert_eq!(editor.lenses(PAY), LENSES);
    let hovers = [(0, 0), (2, 5), (3, 6), (9, 5)]
        .map(|(line, character)| editor.hover(PAY, line, character));
    assert_eq!(hovers, [FILE_LINE, SETTLE_LINE, "", ""]);

    editor.sees(|editor| editor.hints(PAY), ["bug-magnet 2:4-10"]);
    let hint = &editor.diagnostics(PAY)[0];
    assert_eq!(
        (&hint["message"], &hint["severity"]),
        (&json!(FILE_LINE), &json!(4))
    );
    assert_eq!(
        column(&hint["relatedInformation"], "message"),
        ["refund: 1 fix · last 2 weeks ago"]
    );
    editor.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": editor.uri(PAY)}}),
    );
    editor.sees(|editor| editor.hints(PAY).len(), 0);
}

#[test]
fn a_function_on_the_first_line_shares_it_with_the_file() {
    let repo = fixed_on(&[3]);
    let mut editor = editing(&repo);
    assert!(editor.hover(PAY, 0, 6).starts_with("settle has been"));
    assert!(editor.hover(PAY, 0, 14).starts_with("pay.py has been"));
}

#[test]
fn without_functions_the_hint_is_on_the_first_line_and_the_hover_keeps_off_it() {
    let query = |number: i64| format!("-- open orders\nselect {number};\n");
    let added = Repo::new().commit(days_ago(9), "Add a query", "q.sql", &query(0));
    let repo = (1..5).fold(added, |repo, n| {
        repo.commit(days_ago(5 - n), "fix: wrong rows", "q.sql", &query(n))
    });
    let mut editor = Editor::start(&repo);
    editor.open("q.sql");
    editor.sees(|editor| editor.hints("q.sql"), ["bug-magnet 0:11-14"]);
    assert_eq!(
        editor.diagnostics("q.sql")[0]["message"],
        editor.hover("q.sql", 0, 0)
    );
    assert_eq!(editor.hover("q.sql", 0, 12), "");
}

#[test]
fn lenses_follow_the_buffer_and_hold_still_through_broken_syntax() {
    let repo = billing();
    let mut editor = editing(&repo);
    editor.edit(PAY, Some([1, 0, 1, 0]), "def broken(:\n  '''\n");
    let moved = [
        LENSES[0],
        "4: 4 fixes · last 2 weeks ago",
        "8: 1 fix · last 2 weeks ago",
    ];
    assert_eq!(editor.lenses(PAY), moved);
    editor.edit(PAY, Some([4, 16, 4, 18]), ", ");
    assert_eq!(editor.lenses(PAY), moved);

    editor.edit(PAY, None, &source(4, 1).replace("settle", "clear"));
    assert_eq!(
        editor.hover(PAY, 2, 5),
        SETTLE_LINE.replace("settle", "clear")
    );
    editor.edit(PAY, Some([6, 0, 9, 0]), "");
    assert_eq!(editor.lenses(PAY), LENSES[..2]);
}

#[test]
fn positions_count_in_the_agreed_encoding_with_any_line_ending() {
    let code =
        |number: i64| format!("// app\r\n/* 🐛é */ function größe() {{ return {number}; }}\r\n");
    let repo = Repo::new()
        .commit(
            days_ago(9),
            "Add the app",
            "a.js",
            &code(0).replace('\r', ""),
        )
        .commit(
            days_ago(1),
            "fix: wrong size",
            "a.js",
            &code(1).replace('\r', ""),
        );
    for (encodings, name) in [
        (json!(["utf-16"]), [1, 19, 1, 24]),
        (json!(["utf-8", "utf-16"]), [1, 22, 1, 29]),
    ] {
        let mut editor = Editor::with(
            &repo,
            json!({"capabilities": {"general": {"positionEncodings": encodings}}}),
        );
        editor.open_as("a.js", &code(1));
        editor.sees(
            |editor| editor.about("codeLens", "a.js", json!({}))[1]["range"].clone(),
            range(name),
        );
        editor.edit("a.js", Some(name), "size");
        assert!(
            editor
                .hover("a.js", 1, name[1])
                .starts_with("size has been")
        );
    }
}

#[test]
fn each_surface_follows_its_setting_at_once() {
    let repo = billing();
    let mut editor = editing(&repo);
    editor.configure(json!({"fixlens": {"counts": "inlay", "hover": "body"}}));
    let inlays = editor.about("inlayHint", PAY, json!({"range": range([1, 0, 3, 0])}));
    assert_eq!(column(&inlays, "label"), ["4 fixes · last 2 weeks ago"]);
    assert_eq!(
        (editor.lenses(PAY).len(), &editor.hover(PAY, 3, 6)[..]),
        (0, SETTLE_LINE)
    );

    editor.configure(json!({"counts": "hint", "hover": "off", "magnetHint": false}));
    editor.sees(
        |editor| editor.hints(PAY),
        ["fix-count 0:8-11", "fix-count 2:4-10", "fix-count 6:4-10"],
    );
    assert_eq!(editor.hover(PAY, 2, 5), "");

    editor.configure(json!({"counts": null, "window": 15}));
    editor.sees(
        |editor| editor.lenses(PAY),
        [
            "0: File: 1 fix · last 2 weeks ago",
            "2: 1 fix · last 2 weeks ago",
        ],
    );
    editor.sees(|editor| editor.hints(PAY).len(), 0);
    editor.configure(json!({"asOf": "tip", "window": 1}));
    let day = fixlens::model::date(days_ago(14));
    let label = format!("2: 1 fix · last on {day} · as of {day}");
    editor.sees(|editor| editor.lenses(PAY).contains(&label), true);
}

#[test]
fn untracked_untitled_and_unfixed_files_are_silent() {
    let repo = billing();
    let mut editor = editing(&repo);
    for path in [
        "copy.py",
        "untitled:Untitled-1",
        "tests/test_pay.py",
        "../outside.py",
    ] {
        editor.open_as(path, &source(4, 1));
        assert_eq!(
            (editor.lenses(path).len(), editor.hover(path, 2, 5)),
            (0, String::new()),
            "{path}"
        );
    }
    editor.sees(|editor| editor.hints(PAY).len(), 1);
    assert!(
        editor
            .told("textDocument/publishDiagnostics")
            .iter()
            .all(|sent| sent["uri"] == editor.uri(PAY))
    );
    assert_eq!(editor.popups().len(), 0);
}

// Windows allows no colon in a name.
#[cfg(unix)]
#[test]
fn names_stay_text_in_an_editor_that_takes_only_markdown() {
    let path = "[x](command:quit)_a_.py";
    let repo = fixed_on(&[3])
        .with_git(&["mv", PAY, path])
        .commit_files(days_ago(1), "Rename", &[]);
    let hover = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
    let mut editor = Editor::with(&repo, json!({"capabilities": hover}));
    editor.open_fixed(path);
    assert!(
        editor
            .hover(path, 0, 0)
            .starts_with(r"\[x\](command:quit)\_a\_.py has been")
    );
}

#[test]
fn the_guard_names_the_fix_of_a_rewritten_line_until_it_is_undone() {
    let repo = billing();
    let mut editor = Editor::with(
        &repo,
        json!({"initializationOptions": {"magnetHint": false}}),
    );
    editor.open_fixed(PAY);
    editor.edit(PAY, Some([4, 16, 4, 26]), "");
    editor.sees(|editor| editor.hints(PAY), ["fix-guard 4:4-16"]);
    let message = editor.diagnostics(PAY)[0]["message"].to_string();
    assert!(
        ["double charge", "2 weeks ago", "tests/test_pay.py"]
            .iter()
            .all(|part| message.contains(part)),
        "{message}"
    );
    let context = json!({"diagnostics": [], "only": ["quickfix"]});
    let actions = editor.about(
        "codeAction",
        PAY,
        json!({"range": range([4, 5, 4, 5]), "context": context}),
    );
    assert_eq!(column(&actions, "command"), ["fixlens.showFix"]);

    editor.edit(
        PAY,
        None,
        &source(4, 1)
            .replace("total + fee", "total  +  fee")
            .replace("bank.fee", "bank.cost"),
    );
    editor.sees(|editor| editor.hints(PAY).len(), 0);
    editor.edit(PAY, None, &source(4, 7));
    editor.sees(|editor| editor.hints(PAY), ["fix-guard 7:4-21"]);
    editor.configure(json!({"fixGuard": false}));
    editor.sees(|editor| editor.hints(PAY).len(), 0);
}

#[test]
fn an_editor_decoding_a_file_is_no_edit() {
    let latin = |word: &[u8]| [b"def greet():\n    return '", word, b"'\n"].concat();
    let repo = Repo::new();
    repo.write("latin.py", latin(b"cafe"));
    let repo = repo.commit(days_ago(9), "Add both", "marked.py", "\u{feff}limit = 1\n");
    repo.write("latin.py", latin(b"caf\xe9"));
    let repo = repo.commit(
        days_ago(2),
        "fix: wrong values",
        "marked.py",
        "\u{feff}limit = 2\n",
    );
    let mut editor = Editor::with(&repo, json!({"initializationOptions": {"counts": "hint"}}));
    editor.open_as("marked.py", "limit = 2\n");
    editor.open_as("latin.py", "def greet():\n    return 'café'\n");
    editor.sees(|editor| editor.hints("marked.py"), ["fix-count 0:6-9"]);
    editor.sees(
        |editor| editor.hints("latin.py"),
        ["fix-count 0:9-12", "fix-count 0:4-9"],
    );
}
