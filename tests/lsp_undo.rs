//! The editor's Warning for an undone fix, and its code actions.

use std::fs;

use serde_json::{Value, json};

use crate::editor::{Editor, range};
use crate::lsp::PAY;
use crate::support::{Repo, column, days_ago};

const BEFORE: &str = "def settle(total, fee):\n    log('é🙂', total)\n    return total - fee\n";
const FIXED: &str =
    "def settle(total, fee):\n    log('é🙂', total)\n    return max(total - fee, 0)\n";
const WARNING: &str = "fix-undone 2:4-22";

/// `pay.py` with one fix, which came with a test.
fn fixed(days: i64, before: &str, after: &str) -> Repo {
    let files = [(PAY, after), ("tests/test_pay.py", "assert settle(1)\n")];
    Repo::new()
        .commit(days_ago(900), "Add billing", PAY, before)
        .commit_files(days_ago(days), "fix: negative totals", &files)
        .commit(days_ago(1), "Add a readme", "README.md", "Billing\n")
}

fn start(repo: &Repo, encoding: &str) -> Editor {
    let literals = json!({"codeActionKind": {"valueSet": ["quickfix"]}});
    let capabilities = json!({
        "general": {"positionEncodings": [encoding]},
        "textDocument": {"codeAction": {"codeActionLiteralSupport": literals}},
        "workspace": {"workspaceEdit": {"documentChanges": true}},
    });
    Editor::with(repo, json!({"capabilities": capabilities}))
}

fn quick_fixes(editor: &mut Editor, line: u32) -> Value {
    let context = json!({"diagnostics": [], "only": ["quickfix"]});
    let params = json!({"range": range([line, 0, line, 0]), "context": context});
    editor.about("codeAction", PAY, params)
}

fn codes(editor: &mut Editor) -> Vec<String> {
    column(&json!(editor.diagnostics(PAY)), "code")
}

/// `text` after the restore that is offered on `line`.
fn restored(editor: &mut Editor, line: u32, text: &str, encoding: &str) -> String {
    let actions = quick_fixes(editor, line);
    let edits = &actions[0]["edit"]["documentChanges"][0]["edits"];
    let mut result = text.to_owned();
    for edit in edits.as_array().expect("a restore").iter().rev() {
        let start = offset(text, &edit["range"]["start"], encoding);
        let end = offset(text, &edit["range"]["end"], encoding);
        result.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    result
}

/// It panics on a position that the text does not have.
fn offset(text: &str, position: &Value, encoding: &str) -> usize {
    let lines: Vec<&str> = text.split('\n').collect();
    let line = position["line"].as_u64().unwrap() as usize;
    let character = position["character"].as_u64().unwrap() as usize;
    let line_start: usize = lines[..line].iter().map(|line| line.len() + 1).sum();
    if encoding == "utf-8" {
        return line_start + lines[line][..character].len();
    }
    let units: Vec<u16> = lines[line].encode_utf16().collect();
    line_start + String::from_utf16(&units[..character]).unwrap().len()
}

#[test]
fn undoing_an_old_fix_warns_until_the_edit_is_undone_or_the_guard_is_off() {
    let repo = fixed(400, BEFORE, FIXED);
    let mut editor = Editor::start(&repo);
    editor.open(PAY);
    editor.edit(PAY, None, BEFORE);
    editor.sees(|editor| editor.hints(PAY), [WARNING]);
    let warning = &editor.diagnostics(PAY)[0];
    assert_eq!(warning["severity"], 2);
    let message = warning["message"].as_str().unwrap();
    for part in ["fix: negative totals", " ago", "tests/test_pay.py"] {
        assert!(message.contains(part), "{message}");
    }

    editor.edit(PAY, None, FIXED);
    editor.sees(|editor| editor.hints(PAY).len(), 0);
    editor.edit(PAY, None, BEFORE);
    editor.sees(|editor| editor.hints(PAY), [WARNING]);
    editor.configure(json!({"fixGuard": false}));
    editor.sees(|editor| editor.hints(PAY).len(), 0);
    editor.configure(json!({"fixGuard": true}));
    editor.sees(|editor| editor.hints(PAY), [WARNING]);

    let _repo = repo.commit(days_ago(0), "Allow credit", PAY, BEFORE);
    editor.sees(|editor| editor.hints(PAY).len(), 0);
}

#[test]
fn the_warning_replaces_the_hint_and_rewriting_keeps_it() {
    let repo = fixed(14, BEFORE, FIXED);
    let mut editor = start(&repo, "utf-16");
    editor.open_as(PAY, BEFORE);
    editor.sees(codes, ["fix-undone"]);
    let hash = &repo.hash("HEAD~")[..10];
    let titles = [
        format!("Restore the fix {hash}"),
        format!("Show the diff of fix {hash}"),
    ];
    assert_eq!(column(&quick_fixes(&mut editor, 2), "title"), titles);

    editor.edit(PAY, None, &FIXED.replace("fee, 0", "fee - tax(), 0"));
    editor.sees(codes, ["fix-guard"]);
    assert_eq!(column(&quick_fixes(&mut editor, 2), "title"), titles[1..]);
}

#[test]
fn the_restore_keeps_line_endings_and_other_edits_in_each_encoding() {
    let start_of_file = "def settle(total, fee):\n    log('é🙂', total)\n";
    let replaced = [
        "    return 'é🙂', total - fee\n",
        "    return 'é🙂', max(total - fee, 0)\n",
    ];
    let appended = ["", "    ledger.close(total, fee)\n"];
    let removed = ["    ledger.charge('é🙂', total, fee)\n", ""];
    for [old_end, new_end] in [replaced, appended, removed] {
        let before = format!("{start_of_file}{old_end}");
        let after = format!("{start_of_file}{new_end}");
        let repo = fixed(400, &before, &after);
        for encoding in ["utf-8", "utf-16"] {
            let mut editor = start(&repo, encoding);
            let forms = buffer_forms(&before).into_iter().zip(buffer_forms(&after));
            for (undone, expected) in forms {
                editor.open_as(PAY, &undone);
                editor.sees(codes, ["fix-undone"]);
                let line = editor.diagnostics(PAY)[0]["range"]["start"]["line"].as_u64();
                let result = restored(&mut editor, line.unwrap() as u32, &undone, encoding);
                assert_eq!(result, expected, "{encoding}");
                let document = json!({"textDocument": {"uri": editor.uri(PAY)}});
                editor.notify("textDocument/didClose", document);
                editor.sees(|editor| editor.hints(PAY).len(), 0);
            }
        }
    }
}

/// The text with an unrelated edit, with each line ending, and with and without the last one.
fn buffer_forms(text: &str) -> [String; 4] {
    let unix = format!("import os\n{text}");
    let windows = unix.replace('\n', "\r\n");
    [
        unix.trim_end().to_owned(),
        windows.trim_end().to_owned(),
        unix,
        windows,
    ]
}

#[test]
fn a_restore_right_after_an_edit_is_for_the_new_text() {
    let repo = fixed(400, BEFORE, FIXED);
    let mut editor = start(&repo, "utf-16");
    editor.open_as(PAY, BEFORE);
    editor.sees(codes, ["fix-undone"]);
    let added = "import os\nimport sys\n";
    editor.edit(PAY, Some([0, 0, 0, 0]), added);
    let result = restored(&mut editor, 4, &format!("{added}{BEFORE}"), "utf-16");
    assert_eq!(result, format!("{added}{FIXED}"));

    editor.sees(|editor| editor.hints(PAY), ["fix-undone 4:4-22"]);
    let actions = quick_fixes(&mut editor, 4);
    let published = editor.told("textDocument/publishDiagnostics");
    assert_eq!(
        actions[0]["edit"]["documentChanges"][0]["textDocument"]["version"],
        published.last().unwrap()["version"]
    );
    // The Warning did not flicker.
    assert!(
        published
            .iter()
            .all(|sent| sent["diagnostics"] != json!([]))
    );
}

#[test]
fn a_fix_older_than_the_window_can_be_opened_and_marked_as_not_a_fix() {
    let repo = fixed(400, BEFORE, FIXED);
    let mut editor = start(&repo, "utf-16");
    editor.open_as(PAY, BEFORE);
    editor.sees(codes, ["fix-undone"]);
    let mut command = quick_fixes(&mut editor, 2)[1]["command"].clone();

    let diff = editor.ask("fixlens/fixDiff", command["arguments"][0].clone());
    assert_eq!(diff["before"]["text"], BEFORE);
    assert_eq!(diff["after"]["text"], FIXED);
    let opened = editor.ask("workspace/executeCommand", command.clone());
    let uri: tower_lsp_server::ls_types::Uri = opened["uri"].as_str().unwrap().parse().unwrap();
    let page = fs::read_to_string(uri.to_file_path().unwrap()).unwrap();
    for part in ["fix: negative totals", "test_pay.py", "+    return max("] {
        assert!(page.contains(part), "{page}");
    }

    let no_fix = json!({"uri": editor.uri(PAY), "commit": repo.hash("HEAD")});
    let refusal = editor.call("fixlens/fixDiff", no_fix)["error"].to_string();
    assert!(refusal.contains("is not a counted fix"), "{refusal}");

    command["command"] = json!("fixlens.notAFix");
    editor.ask("workspace/executeCommand", command);
    editor.sees(|editor| editor.hints(PAY).len(), 0);
}

#[test]
fn code_that_moves_to_another_open_buffer_is_not_undone() {
    let guard = "    if total < fee or bank.is_closed():\n        raise Refused(total, fee)\n";
    let guarded = BEFORE.replace("    return", &format!("{guard}    return"));
    let repo = fixed(400, BEFORE, &guarded);
    let mut editor = Editor::start(&repo);
    editor.open_as(PAY, BEFORE);
    editor.open_as("checks.py", "");
    editor.sees(codes, ["fix-undone"]);
    editor.edit(
        "checks.py",
        None,
        &format!("def check(total, fee):\n{guard}"),
    );
    editor.sees(|editor| editor.hints(PAY).len(), 0);
    editor.edit("checks.py", None, "");
    editor.sees(codes, ["fix-undone"]);
}

#[test]
fn a_file_behind_a_filter_is_not_compared() {
    let repo = fixed(14, BEFORE, FIXED).with_git(&["config", "filter.secret.clean", "cat"]);
    repo.write(".gitattributes", "pay.py filter=secret\n");
    let repo = repo
        .commit(days_ago(1), "Add a copy", "copy.py", BEFORE)
        .commit(
            days_ago(0),
            "fix: negative totals again",
            "copy.py",
            &FIXED.replace('0', "1"),
        );
    let mut editor = Editor::with(&repo, json!({"initializationOptions": {"counts": "hint"}}));
    editor.open_as(PAY, BEFORE);
    editor.sees(codes, ["fix-count", "fix-count"]);
    // This Warning comes after a pause, by when the first file has been judged.
    editor.open_as("copy.py", "");
    editor.edit("copy.py", None, BEFORE);
    editor.sees(
        |editor| editor.hints("copy.py").pop().unwrap_or_default(),
        WARNING,
    );
    assert_eq!(codes(&mut editor), ["fix-count", "fix-count"]);
}

#[test]
fn a_fix_is_shown_after_its_function_and_its_test_have_moved() {
    let rest = "def refund(order):\n    audit(order.number)\n    return order.amount\n";
    let after = format!("{FIXED}\n\n{rest}");
    let repo = fixed(400, &format!("{BEFORE}\n\n{rest}"), &after);
    let commit = repo.hash("HEAD~");
    let repo = repo
        .with_git(&["mv", "tests/test_pay.py", "tests/test_settle.py"])
        .commit_files(
            days_ago(1),
            "Split billing",
            &[(PAY, rest), ("settle.py", FIXED)],
        );
    let mut editor = Editor::start(&repo);
    editor.open_as("settle.py", BEFORE);
    editor.sees(|editor| editor.hints("settle.py"), [WARNING]);
    let message = editor.diagnostics("settle.py")[0]["message"].to_string();
    assert!(message.contains("tests/test_settle.py"), "{message}");

    let argument = json!({"uri": editor.uri("settle.py"), "commit": commit});
    let diff = editor.ask("fixlens/fixDiff", argument.clone());
    assert_eq!(diff["after"]["text"], after);
    let command = json!({"command": "fixlens.showFix", "arguments": [argument]});
    let opened = editor.ask("workspace/executeCommand", command);
    let uri: tower_lsp_server::ls_types::Uri = opened["uri"].as_str().unwrap().parse().unwrap();
    let page = fs::read_to_string(uri.to_file_path().unwrap()).unwrap();
    assert!(page.contains("+    return max("), "{page}");
}
