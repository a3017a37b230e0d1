//! From a count to its fixes: the fix-history page, "not a fix", and what VS Code's views ask for.

use std::path::{Path, PathBuf};

use fixlens::model::date;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::editor::{Editor, range};
use crate::lsp::{PAY, billing, editing, source};
use crate::support::{Repo, column, days_ago, fixed_on};

/// Runs a command, and returns the page that the editor is asked to show.
fn page(editor: &mut Editor, command: &Value) -> PathBuf {
    let shown = editor.ask("workspace/executeCommand", command.clone())["uri"].clone();
    editor.sees(
        |editor| {
            editor
                .told("window/showDocument")
                .iter()
                .any(|asked| asked["uri"] == shown)
        },
        true,
    );
    shown
        .as_str()
        .unwrap()
        .parse::<Uri>()
        .unwrap()
        .to_file_path()
        .unwrap()
        .into_owned()
}

pub fn page_of_lens(editor: &mut Editor, index: usize) -> PathBuf {
    let lenses = editor.about("codeLens", PAY, json!({}));
    page(editor, &lenses[index]["command"])
}

pub fn read(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap()
}

pub fn actions(editor: &mut Editor, path: &str, line: u32) -> Value {
    editor.about(
        "codeAction",
        path,
        json!({"range": range([line, 0, line, 0]), "context": {"diagnostics": []}}),
    )
}

pub fn reject(editor: &mut Editor, commit: &str) -> Value {
    let arguments = json!([{"uri": editor.uri(PAY), "commit": commit}]);
    editor.call(
        "workspace/executeCommand",
        json!({"command": "fixlens.notAFix", "arguments": arguments}),
    )
}

#[test]
fn a_lens_opens_a_read_only_page_with_the_hunks_of_its_function() {
    let tested = [
        (PAY, &source(1, 1)[..]),
        ("tests/test_pay.py", "assert settle(1)\n"),
    ];
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .commit_files(
            days_ago(14),
            "fix: \u{1b}[31mwrong sums (#58)\n\n\
             A refund was one cent too low because the fee was rounded down twice.\n\nFixes #56",
            &tested,
        )
        .with_git(&[
            "remote",
            "add",
            "origin",
            "https://me:secret@github.com/shop/billing.git",
        ]);
    let mut editor = editing(&repo);
    let file = page_of_lens(&mut editor, 2);
    let (hash, home) = (repo.hash("HEAD"), "https://github.com/shop/billing");
    let expected = format!(
        "# refund has been bug-fixed 1x in the last 6 months, last 2 weeks ago.

## fix: \u{fffd}[31mwrong sums (#58)
commit: {}  {} (2 weeks ago)
why:    A refund was one cent too low because the fee was rounded down twice.
tests:  tests/test_pay.py
links:  commit, pull request #58, issue #56
@@ -7,2 +7,2 @@ refund
 def refund(total):
-    return -total - 0
+    return -total - 1

note:   The code actions of an entry open its diff and its links, or mark it as not a fix. \
Those of the title count a missed commit as a fix.
file:   {}
symbol: ",
        &hash[..10],
        date(days_ago(14)),
        editor.uri(PAY),
    );
    assert_eq!(read(&file).split_once("refund@").unwrap().0, expected);
    assert!(
        file.starts_with(repo.beside("cache")) && file.metadata().unwrap().permissions().readonly()
    );
    assert!(
        read(&page_of_lens(&mut editor, 0)).contains("+    return total + fee + 1\n \n def refund")
    );

    // Each link is a lens and a code action, and the editor is asked to open it outside.
    let path = file.to_str().unwrap();
    editor.open(path);
    assert_eq!(
        editor.lenses(path),
        [
            "2: Show diff",
            "2: Commit",
            "2: Pull request",
            "2: Issue",
            "2: Mark as not a fix"
        ]
    );
    let offered = actions(&mut editor, path, 8);
    assert_eq!(offered[2]["title"], "Open pull request #58 in the browser");
    let diff = editor.ask("fixlens/fixDiff", offered[0]["arguments"][0].clone());
    assert_eq!(diff["after"]["text"], source(1, 1));
    assert_eq!(diff["line"], 7, "it opens at refund, not at settle");
    for (index, ending) in [
        (1, &format!("commit/{hash}")[..]),
        (2, "pull/58"),
        (3, "issues/56"),
    ] {
        editor.ask("workspace/executeCommand", offered[index].clone());
        let asked = json!({"uri": format!("{home}/{ending}"), "external": true, "takeFocus": true});
        editor.sees(
            |editor| editor.told("window/showDocument").contains(&&asked),
            true,
        );
    }
    let mut unknown = offered[1].clone();
    unknown["arguments"][0]["link"] = json!("issue #1");
    let refusal = editor.call("workspace/executeCommand", unknown)["error"].to_string();
    assert!(refusal.contains("has no link named"), "{refusal}");
}

#[test]
fn the_page_gives_a_fixs_likely_cause() {
    let guarded =
        "def settle(order):\n    if order is None:\n        return 0\n    return order.total\n";
    let repo = Repo::new()
        .commit(
            days_ago(400),
            "Add billing",
            PAY,
            "def settle(order):\n    return order.total\n",
        )
        .commit(days_ago(14), "fix: settle fails for guests", PAY, guarded);
    let page = read(&page_of_lens(&mut editing(&repo), 0));
    assert!(
        page.contains("\ncause:  null-check (likely): tests for a missing value before using it: `order is None`\n")
    );
}

#[test]
fn a_code_action_opens_the_history_even_without_a_cache() {
    let repo = billing();
    std::fs::write(repo.beside("cache"), "a file, not a folder").unwrap();
    let mut editor = editing(&repo);
    let offered = actions(&mut editor, PAY, 3);
    assert_eq!(
        column(&offered, "title"),
        [
            "Show fix history of settle",
            "Show fix history of this file"
        ]
    );
    let file = page(&mut editor, &offered[0]);
    assert_eq!(read(&file).matches("\n## ").count(), 4);
    editor.input = None;
    editor.exit_code();
    assert!(!file.exists());
}

#[test]
fn an_entry_is_marked_on_its_page_also_through_another_server() {
    let repo = billing();
    let mut editor = editing(&repo);
    let file = page_of_lens(&mut editor, 1);

    // Neovim starts a server of its own for a file outside the repository.
    let (mut other, path) = (
        Editor::with(&repo, json!({"rootUri": null})),
        file.to_str().unwrap(),
    );
    other.open(path);
    let action = actions(&mut other, path, 5)[1].clone();
    assert_eq!(
        action["title"],
        format!("Mark {} as not a fix", &repo.hash("HEAD")[..10])
    );
    other.sees(
        |other| {
            other
                .call("workspace/executeCommand", action.clone())
                .get("error")
                .is_none()
        },
        true,
    );

    let config = format!(
        "[fixes]\nnever = [\n    \"{}\", # fix: double charge (#58)\n]\n",
        repo.hash("HEAD")
    );
    assert_eq!(read(&repo.root.join(".fixlens.toml")), config);
    editor.sees(
        |editor| editor.lenses(PAY)[1].clone(),
        "2: 3 fixes · last 2 weeks ago",
    );
    let marked = "\n## [not counted] fix: double charge";
    editor.sees(|_| read(&file).contains(marked), true);
}

#[test]
fn marking_keeps_the_configs_comments_and_line_endings() {
    let repo = fixed_on(&[9, 5, 3]);
    let mut editor = editing(&repo);
    let [first, second, third] = ["HEAD~2", "HEAD~1", "HEAD"].map(|commit| repo.hash(commit));
    let config = repo.root.join(".fixlens.toml");

    repo.write(".fixlens.toml", "# Ours.\n");
    reject(&mut editor, &first);
    assert_eq!(
        read(&config),
        format!("# Ours.\n\n[fixes]\nnever = [\n    \"{first}\", # fix: wrong total 1\n]\n")
    );

    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    repo.write(
        ".fixlens.toml",
        windows(format!(
            "[fixes] # Agreed.\nalways = ['{second}']\nnever = [\n  'ABCDEF12' # old\n]\n"
        )),
    );
    reject(&mut editor, &second[..7]);
    let never =
        format!("never = [\n  'ABCDEF12', # old\n    \"{second}\", # fix: wrong total 2\n]\n");
    assert_eq!(
        read(&config),
        windows(format!("[fixes] # Agreed.\nalways = []\n{never}"))
    );

    repo.write(".fixlens.toml", "[fixes\n");
    assert!(
        reject(&mut editor, &third)["error"]["message"]
            .to_string()
            .contains(".fixlens.toml:1:")
    );
    assert_eq!(read(&config), "[fixes\n");
}

#[cfg(unix)]
#[test]
fn marking_writes_through_no_link_that_leaves_the_repository() {
    let repo = fixed_on(&[3]);
    std::os::unix::fs::symlink(repo.beside("elsewhere"), repo.root.join(".fixlens.toml")).unwrap();
    assert!(
        reject(&mut editing(&repo), &repo.hash("HEAD"))
            .get("error")
            .is_some()
    );
    assert!(!repo.beside("elsewhere").exists());
}

#[test]
fn a_pull_request_is_one_entry_and_is_marked_as_a_whole() {
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .branch("sums")
        .commit(days_ago(5), "fix: wrong total", PAY, &source(1, 0))
        .commit(days_ago(4), "fix: wrong refund", PAY, &source(1, 1))
        .switch("main")
        .merge(
            days_ago(3),
            "sums",
            "Merge pull request #7 from shop/sums\n\nCorrect the sums",
        );
    let mut editor = editing(&repo);
    let text = read(&page_of_lens(&mut editor, 0));
    assert_eq!(
        (
            text.matches("\n## ").count(),
            text.matches("\nwith: ").count()
        ),
        (1, 1),
        "{text}"
    );
    reject(&mut editor, &repo.hash("sums"));
    editor.sees(|editor| editor.lenses(PAY).len(), 0);
}

#[test]
fn the_views_get_files_functions_fixes_and_diffs_without_an_open_buffer() {
    let repo = billing();
    let mut editor = Editor::start(&repo);
    let line = repo.json(&["show", PAY])["line"]
        .as_str()
        .unwrap()
        .to_owned();
    editor.sees(
        |editor| column(&editor.ask("fixlens/files", json!({}))["files"], "line"),
        [line],
    );

    repo.write(PAY, format!("# Billing\n{}", source(4, 1)));
    let (uri, commit) = (editor.uri(PAY), repo.hash("HEAD~2"));
    let file = editor.ask("fixlens/file", json!({"uri": uri}));
    assert_eq!(column(&file["symbols"], "line"), ["4", "8"]);
    assert_eq!(
        (
            &file["symbols"][1]["fixes"],
            column(&file["fixes"], "age").len()
        ),
        (&json!([commit]), 5)
    );

    let diff = editor.ask(
        "fixlens/fixDiff",
        json!({"uri": uri, "commit": commit, "line": 7}),
    );
    assert_eq!(
        [&diff["before"]["text"], &diff["after"]["text"]],
        [&source(2, 0), &source(2, 1)]
    );
    assert_eq!(diff["line"], 7);
}

#[test]
fn not_a_fix_keeps_a_config_that_a_sparse_checkout_left_out() {
    let config = "# Ours.\n[thresholds]\nwindow_days = 99\n";
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", PAY, &source(0, 0))
        .commit(days_ago(300), "Configure", ".fixlens.toml", config)
        .commit(days_ago(14), "fix: wrong sums", PAY, &source(1, 1))
        .with_git(&["sparse-checkout", "set", "--no-cone", PAY]);
    let hash = repo.hash("HEAD");
    reject(&mut editing(&repo), &hash);
    let written = read(&repo.root.join(".fixlens.toml"));
    assert!(
        written.starts_with(config) && written.contains(&hash),
        "{written}"
    );
}
