//! The language server answers while its workers are busy, and goes on when one panics.
//!
//! `FIXLENS_FAULT` holds a worker at a named point for as long as a test likes, so nothing here
//! depends on how fast anything is.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{LENSES, PAY, billing};
use crate::support::{Repo, column, days_ago};

const ORDERS: &str = "orders.rb";

/// `pay.py`, and a Ruby file whose method `total`, on line 1, has one fix.
fn shop() -> Repo {
    let orders = |total: u32| format!("class Orders\n  def total\n    1 + {total}\n  end\nend\n");
    billing()
        .commit(days_ago(9), "Add orders", ORDERS, &orders(41))
        .commit(days_ago(3), "fix: wrong total", ORDERS, &orders(42))
}

/// A server with this fault, which logs to the file `log` beside the repository.
fn start(repo: &Repo, fault: &str, flags: &[&str]) -> Editor {
    let log = fs::File::create(repo.beside("log")).unwrap();
    let mut command = repo.fixlens(&["lsp"]);
    command.args(flags).env("FIXLENS_FAULT", fault).stderr(log);
    let capabilities = json!({
        "workspace": {"codeLens": {"refreshSupport": true}},
        "experimental": {"fixlensStatus": true},
    });
    Editor::running(repo, &mut command, json!({"capabilities": capabilities}))
}

fn log(repo: &Repo) -> String {
    fs::read_to_string(repo.beside("log")).unwrap()
}

fn state(editor: &mut Editor) -> Vec<String> {
    match editor.told("fixlens/status").last() {
        Some(status) => column(&status["repositories"], "state"),
        None => Vec::new(),
    }
}

fn hold_fault(repo: &Repo) -> String {
    format!("hold:{}", repo.beside("").display())
}

/// A server whose workers can be held, with both files open and counted.
fn editing_both(repo: &Repo) -> Editor {
    let mut editor = start(repo, &hold_fault(repo), &[]);
    editor.sees(state, ["ready"]);
    editor.open_fixed(PAY);
    editor.open_fixed(ORDERS);
    editor
}

/// Workers stop at a point for as long as this lives.
struct Hold(PathBuf);

impl Hold {
    fn at(repo: &Repo, point: &str) -> Hold {
        fs::write(repo.beside(point), "").unwrap();
        Hold(repo.beside(point))
    }

    fn wait_until_reached(&self, editor: &mut Editor) {
        editor.sees(|_| self.0.with_extension("reached").exists(), true);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        fs::remove_file(&self.0).unwrap();
    }
}

fn send_hover(editor: &mut Editor, line: u32) -> Value {
    let position = json!({"line": line, "character": 7});
    let params = json!({"textDocument": {"uri": editor.uri(ORDERS)}, "position": position});
    editor.send("textDocument/hover", params)
}

/// The first word of a hover, which is the name of the function.
fn hovered_name(editor: &mut Editor, id: &Value) -> String {
    let response = editor.response(id);
    let sentence = response["result"]["contents"]["value"].as_str();
    sentence.unwrap().split(' ').next().unwrap().to_owned()
}

#[test]
fn parsing_one_file_holds_up_only_the_requests_about_that_file() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "place");
    editor.edit(ORDERS, Some([1, 11, 1, 11]), "s");
    let waiting = send_hover(&mut editor, 1);
    hold.wait_until_reached(&mut editor);

    assert!(editor.hover(PAY, 2, 5).starts_with("settle has been"));
    assert_eq!(editor.lenses(PAY), LENSES);
    assert!(!editor.has_response(&waiting));
    drop(hold);
    assert_eq!(hovered_name(&mut editor, &waiting), "totals");
}

#[test]
fn a_request_that_an_edit_overtakes_gets_shifted_lines_and_then_a_refresh() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "place");
    editor.edit(ORDERS, Some([1, 11, 1, 11]), "s");
    editor.edit(ORDERS, Some([0, 0, 0, 0]), "# One.\n# Two.\n");
    let overtaken = send_hover(&mut editor, 3);
    hold.wait_until_reached(&mut editor);
    editor.edit(ORDERS, Some([0, 0, 0, 0]), "# Zero.\n");
    // The method is on its line of that version, but only parsing finds its new name.
    assert_eq!(hovered_name(&mut editor, &overtaken), "total");

    editor.heard.clear();
    drop(hold);
    editor.sees(|editor| editor.told("workspace/codeLens/refresh").len(), 1);
    let latest = send_hover(&mut editor, 4);
    assert_eq!(hovered_name(&mut editor, &latest), "totals");
}

#[test]
fn a_waiting_request_can_be_cancelled_and_outlives_its_document() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "place");
    editor.edit(ORDERS, Some([1, 11, 1, 11]), "s");
    let cancelled = send_hover(&mut editor, 1);
    let orphaned = send_hover(&mut editor, 1);
    hold.wait_until_reached(&mut editor);
    editor.notify("$/cancelRequest", json!({"id": cancelled}));
    assert_eq!(editor.response(&cancelled)["error"]["code"], -32800);

    let document = json!({"uri": editor.uri(ORDERS)});
    editor.notify("textDocument/didClose", json!({"textDocument": document}));
    assert_eq!(editor.lenses(PAY), LENSES);
    drop(hold);
    assert_eq!(hovered_name(&mut editor, &orphaned), "total");
}

#[test]
fn the_guard_holds_up_no_lens_and_its_outdated_result_is_dropped() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "guard");
    editor.edit(ORDERS, Some([2, 8, 2, 10]), "43");
    hold.wait_until_reached(&mut editor);
    editor.edit(ORDERS, Some([0, 0, 0, 0]), "# One.\n");
    assert_eq!(editor.lenses(ORDERS)[1], "2: 1 fix · last 3 days ago");

    drop(hold);
    editor.sees(|editor| editor.hints(ORDERS), ["fix-guard 3:4-10"]);
    let mut published = editor.told("textDocument/publishDiagnostics");
    published.retain(|params| params["uri"] == editor.uri(ORDERS));
    assert_eq!(published.len(), 1);
}

#[test]
fn the_judgement_of_undone_fixes_holds_up_no_lens_hover_or_hint() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "undo");
    editor.edit(ORDERS, Some([2, 8, 2, 10]), "41");
    hold.wait_until_reached(&mut editor);
    editor.edit(ORDERS, Some([0, 0, 0, 0]), "# One.\n");
    assert_eq!(editor.lenses(ORDERS)[1], "2: 1 fix · last 3 days ago");
    assert!(editor.hover(ORDERS, 2, 7).starts_with("total has been"));
    editor.sees(|editor| editor.hints(ORDERS), ["fix-guard 3:4-10"]);

    drop(hold);
    editor.sees(|editor| editor.hints(ORDERS), ["fix-undone 3:4-10"]);
}

#[test]
fn a_command_holds_up_no_other_request() {
    let repo = shop();
    let mut editor = editing_both(&repo);
    let hold = Hold::at(&repo, "command");
    let command = editor.about("codeLens", PAY, json!({}))[0]["command"].clone();
    let running = editor.send("workspace/executeCommand", command);
    hold.wait_until_reached(&mut editor);
    assert_eq!(editor.lenses(PAY), LENSES);
    drop(hold);
    assert!(editor.response(&running)["result"]["uri"].is_string());
}

#[test]
fn open_files_are_counted_before_the_index_is_built() {
    let repo = shop();
    let hold = Hold::at(&repo, "build");
    let mut editor = start(&repo, &hold_fault(&repo), &[]);
    editor.open_fixed(PAY);
    editor.open_fixed(ORDERS);
    assert_eq!(editor.lenses(PAY), LENSES);
    assert_eq!(state(&mut editor), ["indexing"]);
    drop(hold);
    editor.sees(state, ["ready"]);
}

#[test]
fn a_panic_in_placing_is_logged_and_costs_only_that_files_functions() {
    let repo = shop();
    repo.expect_panics();
    let mut editor = start(&repo, "panic:place:orders.rb", &[]);
    editor.open_fixed(ORDERS);
    assert_eq!(editor.lenses(ORDERS), ["0: File: 1 fix · last 3 days ago"]);
    editor.open_fixed(PAY);
    assert_eq!(editor.lenses(PAY), LENSES);
    let log = log(&repo);
    assert!(log.contains("panicked at server/src/"), "{log}");
    assert!(log.contains("while working on orders.rb"), "{log}");
}

#[test]
fn a_panic_in_a_command_is_logged_and_answered_with_an_error() {
    let repo = shop();
    repo.expect_panics();
    let mut editor = start(&repo, "panic:command:pay.py", &[]);
    editor.open_fixed(PAY);
    let command = editor.about("codeLens", PAY, json!({}))[0]["command"].clone();
    let response = editor.call("workspace/executeCommand", command);
    assert_eq!(response["error"]["code"], -32603);
    assert_eq!(editor.lenses(PAY), LENSES);
    assert!(log(&repo).contains("panicked at server/src/"));
}

#[test]
fn a_panic_in_indexing_shows_in_the_status() {
    let repo = shop();
    repo.expect_panics();
    let mut editor = start(&repo, "panic:build:all", &[]);
    editor.sees(state, ["unavailable"]);
    assert!(log(&repo).contains("fixlens hit a bug of its own"));
}

#[test]
fn the_log_is_empty_when_all_is_well_unless_it_is_turned_up() {
    let repo = shop();
    start(&repo, "", &[]).open_fixed(PAY);
    assert_eq!(log(&repo), "");

    start(&repo, "", &["--verbose"]).open_fixed(PAY);
    let log = log(&repo);
    assert!(log.contains("found the repository"), "{log}");
    assert!(log.contains("opening file://"), "{log}");
}
