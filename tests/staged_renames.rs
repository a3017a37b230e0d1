//! After a `git mv` that is not committed, every surface counts the file under its new name.

use serde_json::json;

use crate::editor::Editor;
use crate::hook::{event, said};
use crate::lsp::{LENSES, PAY, billing, editing, source};
use crate::mcp_client::Mcp;
use crate::support::{Repo, column};

const TILL: &str = "shop/till.py";
const LINE: &str = "shop/till.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago \
                    (bug magnet); mostly in settle.";

fn rename(repo: &Repo) {
    std::fs::create_dir(repo.root.join("shop")).unwrap();
    repo.git(&["mv", PAY, TILL]);
}

fn listed_paths(editor: &mut Editor) -> Vec<String> {
    column(&editor.ask("fixlens/files", json!({}))["files"], "path")
}

#[test]
fn the_command_line_follows_and_reads_the_new_files_lines() {
    let repo = billing();
    rename(&repo);
    repo.write(TILL, format!("\n\n\n\n{}", source(4, 1)));

    let shown = repo.json(&["show", TILL]);
    assert_eq!(
        (&shown["path"], &shown["line"]),
        (&json!(TILL), &json!(LINE))
    );
    assert_eq!(column(&shown["symbols"], "line"), ["7", "11"]);
    let history = repo.json(&["history", TILL, "--line", "7"]);
    assert_eq!(history["symbol"], "settle");
    for place in [".", "shop", TILL] {
        assert_eq!(column(&repo.json(&["top", place])["files"], "path"), [TILL]);
    }
    let at_head = repo.json(&["top", "--rev", "HEAD"]);
    assert_eq!(column(&at_head["files"], "path"), [PAY]);

    // A new file under the old name does not lend its lines.
    repo.write(PAY, "from shop.till import *\n");
    assert_eq!(repo.json(&["show", TILL])["symbols"], shown["symbols"]);
}

#[test]
fn a_copy_and_an_unrelated_new_file_get_no_counts() {
    let repo = billing();
    repo.write("copy.py", source(4, 1));
    repo.git(&["add", "copy.py"]);
    assert_eq!(repo.fix_count("copy.py"), 0);

    repo.git(&["rm", "--force", "copy.py", PAY]);
    repo.write("other.py", "def other():\n    return None\n");
    repo.git(&["add", "other.py"]);
    assert_eq!(repo.fix_count("other.py"), 0);
}

#[test]
fn agents_are_told_of_the_fixes_and_of_undoing_one() {
    let repo = billing();
    repo.text(&["index"]);
    rename(&repo);
    let history = Mcp::start(&repo).call("get_fix_history", json!({"path": TILL}));
    assert_eq!(history["line"], LINE);

    let write = json!({"file_path": repo.root.join(TILL), "content": source(3, 1)});
    let told = said(&repo, &["claude"], &event(&repo, "one", "Write", write));
    assert!(
        told.contains(LINE) && told.contains("undoes bug fix"),
        "{told}"
    );
}

#[test]
fn a_running_editor_follows_there_and_back() {
    let repo = billing();
    let mut editor = editing(&repo);
    rename(&repo);
    editor.sees(listed_paths, [TILL]);
    editor.open(TILL);
    editor.sees(|editor| editor.lenses(TILL), LENSES);
    assert_eq!(editor.hover(TILL, 0, 0), LINE);
    let file = editor.ask("fixlens/file", json!({"uri": editor.uri(TILL)}));
    assert_eq!(column(&file["symbols"], "name"), ["settle", "refund"]);
    let fix = json!({"uri": editor.uri(TILL), "commit": repo.hash("HEAD")});
    assert_eq!(
        editor.ask("fixlens/fixDiff", fix)["after"]["text"],
        source(4, 1)
    );

    editor.edit(TILL, None, &source(3, 1));
    editor.sees(
        |editor| editor.hints(TILL).join(" ").contains("fix-undone"),
        true,
    );

    repo.git(&["mv", TILL, PAY]);
    editor.sees(listed_paths, [PAY]);
    editor.sees(|editor| editor.lenses(TILL).len(), 0);
}

#[test]
fn the_dashboard_is_told_where_its_file_is_now() {
    let repo = billing();
    rename(&repo);
    let mut editor = Editor::start(&repo);
    editor.sees(listed_paths, [TILL]);
    let params = json!({"root": crate::editor::uri(&repo.root), "path": PAY});
    assert_eq!(editor.ask("fixlens/currentFile", params), editor.uri(TILL));
}
