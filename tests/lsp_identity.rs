//! What is open in an editor keeps meaning the same function or fix, and stays up to date.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::editor::Editor;
use crate::lsp::{PAY, billing, editing, source};
use crate::support::{Repo, days_ago};

fn lens_command(editor: &mut Editor, path: &str, index: usize) -> Value {
    editor.about("codeLens", path, json!({}))[index]["command"].clone()
}

/// Runs a command, and returns the page that it wrote.
fn page_of(editor: &mut Editor, command: Value) -> PathBuf {
    let result = editor.ask("workspace/executeCommand", command);
    let uri: Uri = result["uri"].as_str().unwrap().parse().unwrap();
    uri.to_file_path().unwrap().into_owned()
}

fn page_of_lens(editor: &mut Editor, path: &str, index: usize) -> PathBuf {
    let command = lens_command(editor, path, index);
    page_of(editor, command)
}

fn show_history(argument: Value) -> Value {
    json!({"command": "fixlens.showHistory", "arguments": [argument]})
}

#[track_caller]
fn sees_on_page(editor: &mut Editor, page: &Path, wanted: &str) {
    editor.sees(
        |_| {
            let text = fs::read_to_string(page).unwrap();
            if text.contains(wanted) {
                wanted.to_owned()
            } else {
                text
            }
        },
        wanted,
    );
}

#[test]
fn a_lens_and_a_row_keep_their_function_when_lines_are_added_above() {
    let repo = billing();
    let mut editor = editing(&repo);
    let uri = editor.uri(PAY);
    let lens_of_refund = lens_command(&mut editor, PAY, 2);
    let row = editor.ask("fixlens/file", json!({"uri": uri}))["symbols"][1].clone();
    assert_eq!(row["key"], lens_of_refund["arguments"][0]["symbol"]);

    // `settle` is now on the line that `refund` had.
    editor.edit(PAY, Some([0, 0, 0, 0]), "\n\n\n\n");
    let page = page_of(&mut editor, lens_of_refund);
    sees_on_page(&mut editor, &page, "refund has been bug-fixed 1x");
    let moved = editor.ask("fixlens/file", json!({"uri": uri}))["symbols"][1].clone();
    assert_eq!((&moved["key"], &moved["line"]), (&row["key"], &json!(11)));

    let by_name = show_history(json!({"uri": uri, "symbol": "refund"}));
    assert_eq!(page_of(&mut editor, by_name), page);
    let by_line = page_of(&mut editor, show_history(json!({"uri": uri, "line": 6})));
    sees_on_page(&mut editor, &by_line, "settle has been bug-fixed 4x");

    let gone = show_history(json!({"uri": uri, "symbol": "gone", "line": 6}));
    let error = editor.call("workspace/executeCommand", gone)["error"]["message"].to_string();
    assert!(error.contains("no such fixed function"), "{error}");
}

#[test]
fn a_function_is_located_in_an_edited_text_by_either_key_and_in_a_notebook() {
    let repo = billing();
    let mut editor = editing(&repo);
    let key_of_lens = lens_command(&mut editor, PAY, 2)["arguments"][0]["symbol"].clone();
    let text = format!("\n\n\n\n{}", source(4, 1));
    for key in [key_of_lens, json!("refund")] {
        let params = json!({"path": PAY, "text": text, "key": key});
        assert_eq!(editor.ask("fixlens/locate", params)["line"], 10);
    }
    let gone = json!({"path": PAY, "text": text, "key": "gone"});
    assert_eq!(editor.ask("fixlens/locate", gone), Value::Null);

    let cell = json!({"cell_type": "code", "source": ["def load():\n", "    return 1\n"]});
    let notebook = format!("{:#}", json!({"cells": [cell], "nbformat": 4}));
    let params = json!({"path": "load.ipynb", "text": notebook, "key": "load"});
    assert_eq!(editor.ask("fixlens/locate", params)["line"], 5);
}

#[test]
fn functions_of_one_name_have_keys_and_pages_of_their_own() {
    fn code(unix: u32, windows: u32) -> String {
        format!(
            "#[cfg(unix)]\nfn limit() -> u32 {{\n    open_files() + {unix}\n}}\n\n\
             #[cfg(windows)]\nfn limit() -> u32 {{\n    handles().len() * {windows}\n}}\n"
        )
    }
    let path = "limit.rs";
    let repo = Repo::new()
        .commit(days_ago(400), "Add limits", path, &code(0, 0))
        .commit(days_ago(30), "fix: wrong on Unix", path, &code(1, 0))
        .commit(days_ago(20), "fix: wrong on Windows", path, &code(1, 1));
    let mut editor = Editor::start(&repo);
    editor.open_fixed(path);
    let unix = page_of_lens(&mut editor, path, 1);
    let windows = page_of_lens(&mut editor, path, 2);

    // The first function moves to the lines of the second.
    let moved = format!("\n\n\n\n\n{}", code(2, 1));
    let _repo = repo.commit(days_ago(9), "fix: still wrong on Unix", path, &moved);
    sees_on_page(&mut editor, &unix, "still wrong on Unix");
    let text = fs::read_to_string(windows).unwrap();
    assert!(
        text.contains("on Windows") && !text.contains("on Unix"),
        "{text}"
    );
}

#[test]
fn a_page_follows_commits_settings_and_the_config() {
    let repo = billing();
    let mut editor = editing(&repo);
    let page = page_of_lens(&mut editor, PAY, 1);

    let repo = repo.commit(days_ago(9), "fix: rounding", PAY, &source(5, 1));
    sees_on_page(&mut editor, &page, "settle has been bug-fixed 5x");
    editor.configure(json!({"window": 18}));
    sees_on_page(&mut editor, &page, "settle has been bug-fixed 3x");
    let never = format!("[fixes]\nnever = ['{}']\n", repo.hash("HEAD"));
    repo.write(".fixlens.toml", never);
    sees_on_page(&mut editor, &page, "settle has been bug-fixed 2x");
    editor.configure(json!({"window": 2}));
    sees_on_page(&mut editor, &page, "older than the window of 2 days");
    editor.configure(json!({"window": null}));
    sees_on_page(&mut editor, &page, "settle has been bug-fixed 4x");
}

#[test]
fn another_server_brings_a_page_up_to_date_when_it_is_opened() {
    let repo = billing();
    let page = page_of_lens(&mut editing(&repo), PAY, 1);
    let repo = repo.commit(days_ago(9), "fix: rounding", PAY, &source(5, 1));

    let mut other = Editor::with(&repo, json!({"rootUri": null}));
    other.open_as(page.to_str().unwrap(), "The text does not matter.\n");
    sees_on_page(&mut other, &page, "settle has been bug-fixed 5x");
    let _repo = repo.commit(days_ago(8), "fix: rounding again", PAY, &source(6, 1));
    sees_on_page(&mut other, &page, "settle has been bug-fixed 6x");
}

#[test]
fn a_page_follows_the_renaming_of_its_function_and_its_file() {
    let repo = billing();
    let mut editor = editing(&repo);
    let of_file = page_of_lens(&mut editor, PAY, 0);
    let of_function = page_of_lens(&mut editor, PAY, 1);
    let open_page = of_function.to_str().unwrap();
    editor.open(open_page);

    let renamed = source(4, 1).replace("def settle", "def pay_up");
    let repo = repo.commit(days_ago(9), "Rename settle", PAY, &renamed);
    sees_on_page(&mut editor, &of_function, "pay_up has been bug-fixed 4x");

    repo.git(&["mv", PAY, "till.py"]);
    sees_on_page(&mut editor, &of_file, "till.py has been bug-fixed 5x");
    let repo = repo.commit(days_ago(8), "Rename the module", "till.py", &renamed);
    let fixed = source(5, 1).replace("def settle", "def pay_up");
    let _repo = repo.commit(days_ago(7), "fix: rounding", "till.py", &fixed);
    sees_on_page(&mut editor, &of_file, "till.py has been bug-fixed 6x");
    sees_on_page(&mut editor, &of_function, "pay_up has been bug-fixed 5x");

    // Once the editor has loaded the page again, its lenses work on the new file.
    editor.edit(open_page, None, &fs::read_to_string(&of_function).unwrap());
    let open_diff = lens_command(&mut editor, open_page, 0);
    let of_fix = page_of(&mut editor, open_diff);
    sees_on_page(&mut editor, &of_fix, "fix: rounding");
}

#[test]
fn the_sides_of_a_diff_can_be_read_when_its_fix_and_its_file_are_gone() {
    let repo = billing();
    let mut editor = editing(&repo);
    let uri = editor.uri(PAY);
    let fix = json!({"uri": uri, "commit": repo.hash("HEAD")});
    let diff = editor.ask("fixlens/fixDiff", fix);

    repo.git(&["rm", PAY]);
    let _repo = repo.commit(days_ago(1), "Start over", "README.md", "Billing\n");
    editor.sees(|editor| editor.lenses(PAY).len(), 0);
    for (side, text) in [("before", source(3, 1)), ("after", source(4, 1))] {
        let blob = json!({"uri": uri, "path": PAY, "blob": diff[side]["blob"]});
        assert_eq!(editor.ask("fixlens/blob", blob), text);
    }
}
