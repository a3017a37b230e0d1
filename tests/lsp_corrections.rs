//! Correcting what counts, from the editor: "Mark as not a fix", "Count as a fix", and their Undo.

use std::fs;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{PAY, editing, source};
use crate::lsp_history::{actions, page_of_lens, read, reject};
use crate::support::{Repo, column, days_ago, fixed_on};

const CONFIG: &str = ".fixlens.toml";
const QUESTION: &str = "window/showMessageRequest";

fn command(editor: &Editor, name: &str, commit: &str) -> Value {
    json!({"command": name, "arguments": [{"uri": editor.uri(PAY), "commit": commit}]})
}

fn run(editor: &mut Editor, name: &str, commit: &str) -> Value {
    let params = command(editor, name, commit);
    editor.call("workspace/executeCommand", params)
}

fn undo_mark(editor: &mut Editor, commit: &str) {
    let response = run(editor, "fixlens.undoNotAFix", commit);
    assert_eq!(response.get("error"), None);
}

fn config(repo: &Repo) -> Option<String> {
    fs::read_to_string(repo.root.join(CONFIG)).ok()
}

fn sees_fixes(editor: &mut Editor, expected: usize) {
    let file = json!({"uri": editor.uri(PAY)});
    editor.sees(
        |editor| {
            let listed = editor.ask("fixlens/file", file.clone());
            listed["fixes"].as_array().map_or(0, Vec::len)
        },
        expected,
    );
}

/// An editor whose user takes their time over a message with a button.
fn unhurried(repo: &Repo) -> Editor {
    let mut editor = editing(repo);
    editor.answers = false;
    editor
}

/// Waits for the message with a button that holds `words`.
fn question(editor: &mut Editor, words: &str) -> Value {
    let is_meant = |message: &&Value| {
        message["method"] == QUESTION && message["params"]["message"].to_string().contains(words)
    };
    editor.sees(
        |editor| editor.heard.iter().any(|message| is_meant(&message)),
        true,
    );
    editor.heard.iter().rfind(is_meant).unwrap().clone()
}

fn click_undo(editor: &mut Editor, words: &str) {
    let asked = question(editor, words);
    let button = &asked["params"]["actions"][0];
    assert_eq!(button["title"], "Undo");
    editor.send_raw(&json!({"jsonrpc": "2.0", "id": asked["id"], "result": button}).to_string());
}

fn sees_popup(editor: &mut Editor, words: &str) {
    editor.sees(
        |editor| editor.popups().iter().any(|popup| popup.contains(words)),
        true,
    );
}

#[test]
fn the_message_undoes_a_mark_and_removes_the_config_that_it_created() {
    let repo = fixed_on(&[9, 5]);
    let mut editor = unhurried(&repo);
    reject(&mut editor, &repo.hash("HEAD"));
    sees_fixes(&mut editor, 1);
    click_undo(&mut editor, "is marked as not a fix in .fixlens.toml.");
    sees_fixes(&mut editor, 2);
    assert_eq!(config(&repo), None);
}

#[test]
fn an_editor_without_buttons_gets_a_plain_message() {
    let repo = fixed_on(&[5]);
    let mut editor = unhurried(&repo);
    reject(&mut editor, &repo.hash("HEAD"));
    let id = question(&mut editor, "is marked")["id"].clone();
    let error = json!({"code": -32601, "message": "Method not found"});
    editor.send_raw(&json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string());
    sees_popup(&mut editor, "is marked as not a fix");
}

#[test]
fn five_marks_at_once_all_land_and_are_undone_in_any_order() {
    let repo = fixed_on(&[9, 8, 7, 6, 5]);
    let hashes = [0, 1, 2, 3, 4].map(|back| repo.hash(&format!("HEAD~{back}")));
    let original = format!(
        "\u{feff}[fixes]\r\nalways = [ '{}', 'abcd' ] # Ours.\r\n\r\n\r\n",
        &hashes[2][..8]
    );
    repo.write(CONFIG, &original);
    let mut editor = editing(&repo);
    let mut sent = Vec::new();
    for hash in &hashes {
        let params = command(&editor, "fixlens.notAFix", hash);
        sent.push(editor.send("workspace/executeCommand", params));
    }
    for id in &sent {
        assert_eq!(editor.response(id).get("error"), None);
    }
    let written = config(&repo).unwrap();
    assert!(
        hashes.iter().all(|hash| written.contains(hash)),
        "{written}"
    );
    sees_fixes(&mut editor, 0);

    undo_mark(&mut editor, &hashes[1]);
    sees_fixes(&mut editor, 1);
    for index in [4, 2, 0, 3] {
        undo_mark(&mut editor, &hashes[index]);
    }
    assert_eq!(config(&repo).unwrap(), original);
}

#[test]
fn undo_keeps_the_edits_of_others_and_brings_back_a_displaced_entry() {
    let repo = fixed_on(&[9, 5]);
    let mut editor = editing(&repo);
    let hash = repo.hash("HEAD");
    let kept = "# Ours.\n[fixes]\nalways = [\n    'abcd', # first\n";
    let original = format!("{kept}    \"{}\", # agreed\n]\n", &hash[..8]);
    repo.write(CONFIG, &original);
    reject(&mut editor, &hash);
    let marked = config(&repo).unwrap();
    assert!(marked.starts_with(&format!("{kept}]\n")), "{marked}");

    let added = "\n[thresholds]\nwindow_days = 99\n";
    repo.write(CONFIG, marked + added);
    undo_mark(&mut editor, &hash);
    assert_eq!(config(&repo).unwrap(), original + added);
}

#[test]
fn undo_keeps_a_created_config_that_someone_has_added_to() {
    let repo = fixed_on(&[9, 5]);
    let mut editor = editing(&repo);
    reject(&mut editor, &repo.hash("HEAD"));
    repo.write(CONFIG, format!("# Ours.\n\n{}", config(&repo).unwrap()));
    undo_mark(&mut editor, &repo.hash("HEAD"));
    assert_eq!(config(&repo).unwrap(), "# Ours.\n");
}

#[test]
fn an_undo_that_cannot_be_made_says_why_and_changes_nothing() {
    let repo = fixed_on(&[5]);
    let mut editor = unhurried(&repo);
    reject(&mut editor, &repo.hash("HEAD"));
    repo.write(CONFIG, "[fixes\n");
    click_undo(&mut editor, "is marked");
    sees_popup(&mut editor, "Nothing was undone: .fixlens.toml:1:");
    assert_eq!(config(&repo).unwrap(), "[fixes\n");
}

#[test]
fn a_marked_entry_keeps_its_place_so_that_a_second_click_marks_no_other() {
    let repo = fixed_on(&[9, 5, 3]);
    let mut editor = editing(&repo);
    let file = page_of_lens(&mut editor, 0);
    let path = file.to_str().unwrap();
    let before = read(&file);
    editor.open(path);
    let lenses = editor.about("codeLens", path, json!({}));
    let mark = lenses[3]["command"].clone();
    assert_eq!(mark["title"], "Mark as not a fix");

    editor.ask("workspace/executeCommand", mark.clone());
    editor.sees(|_| read(&file).contains("bug-fixed 2x"), true);
    editor.ask("workspace/executeCommand", mark);
    let after = read(&file);
    let marked = before.replace(
        "## fix: wrong total 2",
        "## [not counted] fix: wrong total 2",
    );
    assert_eq!(
        after.split_once('\n').unwrap().1,
        marked.split_once('\n').unwrap().1
    );
    assert_eq!(editor.told(QUESTION).len(), 1);

    editor.edit(path, None, &after);
    let now = editor.about("codeLens", path, json!({}));
    assert_eq!(now[2]["range"], lenses[3]["range"]);
    assert_eq!(now[2]["command"]["title"], "Undo");
    assert_eq!(now[3]["command"]["title"], "Show diff");
    editor.ask("workspace/executeCommand", now[2]["command"].clone());
    editor.sees(|_| read(&file), before);
}

#[test]
fn another_server_undoes_the_mark_of_a_whole_pull_request() {
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .commit(days_ago(20), "fix: wrong fee", PAY, &source(1, 0))
        .branch("sums")
        .commit(days_ago(5), "fix: wrong total", PAY, &source(2, 0))
        .commit(days_ago(4), "fix: wrong refund", PAY, &source(2, 1))
        .switch("main")
        .merge(days_ago(3), "sums", "Merge pull request #7 from shop/sums");
    let mut editor = editing(&repo);
    reject(&mut editor, &repo.hash(":/wrong fee"));
    let first_mark = config(&repo);
    reject(&mut editor, &repo.hash("sums"));
    assert!(config(&repo).unwrap().contains(&repo.hash("sums~1")));

    let mut restarted = Editor::start(&repo);
    let undo = command(&restarted, "fixlens.undoNotAFix", &repo.hash("sums"));
    restarted.sees(
        |editor| {
            let response = editor.call("workspace/executeCommand", undo.clone());
            response.get("error").is_none()
        },
        true,
    );
    assert_eq!(config(&repo), first_mark);
}

fn with_missed_fixes() -> Repo {
    Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .commit(days_ago(300), "Raise the fee", PAY, &source(1, 0))
        .commit(days_ago(20), "fix: wrong total", PAY, &source(2, 0))
        .commit(days_ago(10), "Adjust refunds", PAY, &source(2, 1))
        .commit(days_ago(5), "Describe billing", "README.md", "# Billing\n")
}

#[test]
fn a_missed_commit_is_offered_counted_and_undone() {
    let repo = with_missed_fixes();
    let missed = repo.hash(":/Adjust");
    let original = format!("[fixes]\nnever = ['{}']\n", &missed[..7]);
    repo.write(CONFIG, &original);
    let mut editor = editing(&repo);
    let listed = editor.ask("fixlens/uncounted", json!({"uri": editor.uri(PAY)}));
    assert_eq!(column(&listed["commits"], "commit"), [missed.as_str()]);

    // Editors without a palette have it on the title of the fix history.
    let file = page_of_lens(&mut editor, 0);
    let path = file.to_str().unwrap();
    editor.open(path);
    editor.answers = false;
    let offered = actions(&mut editor, path, 0);
    let titles = column(&offered, "title");
    assert!(
        titles[0].starts_with("Count as a fix: Adjust refunds ("),
        "{titles:?}"
    );
    editor.ask("workspace/executeCommand", offered[0].clone());
    assert_eq!(
        config(&repo).unwrap(),
        format!("[fixes]\nnever = []\nalways = [\n    \"{missed}\", # Adjust refunds\n]\n")
    );
    sees_fixes(&mut editor, 2);

    click_undo(&mut editor, "and counts now.");
    sees_fixes(&mut editor, 1);
    assert_eq!(config(&repo).unwrap(), original);
}

#[test]
fn a_commit_that_still_cannot_count_gets_the_reason() {
    let repo = with_missed_fixes();
    let mut editor = editing(&repo);
    let refusals = [
        (
            repo.hash("HEAD"),
            "cannot count as a fix: it changes no product code",
        ),
        ("0123abcd".to_owned(), "no commit is named 0123abcd"),
    ];
    for (commit, reason) in refusals {
        let error = run(&mut editor, "fixlens.countAsFix", &commit)["error"].to_string();
        assert!(error.contains(reason), "{error}");
    }
    run(
        &mut editor,
        "fixlens.countAsFix",
        &repo.hash(":/wrong total"),
    );
    sees_popup(&mut editor, "already counts as a fix.");
    assert_eq!(config(&repo), None);

    let old = repo.hash(":/Raise");
    run(&mut editor, "fixlens.countAsFix", &old[..7]);
    question(&mut editor, "is outside the last 6 months");
    assert!(config(&repo).unwrap().contains(&old));
}
