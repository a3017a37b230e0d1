//! The language server finds repositories, and follows HEAD, the config and the clock by itself.

use serde_json::{Value, json};

use crate::editor::{Editor, uri};
use crate::lsp::{LENSES, PAY, billing, editing, source};
use crate::support::{Repo, column, days_ago, fixed_on, git_has_reftable};

/// The file's lens, without its age.
fn count(editor: &mut Editor, path: &str) -> String {
    editor
        .lenses(path)
        .first()
        .and_then(|lens| lens.split(" · ").next())
        .unwrap_or("none")
        .replace("0: File: ", "")
}

pub fn with_status(repo: &Repo) -> Editor {
    Editor::with(
        repo,
        json!({"capabilities": {"experimental": {"fixlensStatus": true}}}),
    )
}

pub fn statuses(editor: &Editor) -> Value {
    editor
        .told("fixlens/status")
        .last()
        .map_or(json!([]), |status| status["repositories"].clone())
}

fn follows_commits_and_checkouts(repo: Repo) {
    let mut editor = editing(&repo);
    let repo = repo.commit(
        days_ago(0),
        "fix: crash",
        PAY,
        "def settle(total):\n    return 99\n",
    );
    editor.sees(|editor| count(editor, PAY), "3 fixes");
    repo.git(&["pack-refs", "--all"]);
    repo.git(&["reset", "-q", "--hard", "HEAD~2"]);
    editor.sees(|editor| count(editor, PAY), "1 fix");
    repo.git(&["checkout", "-q", "--detach", "HEAD~1"]);
    editor.sees(|editor| count(editor, PAY), "none");
}

#[test]
fn it_follows_commits_resets_and_checkouts() {
    follows_commits_and_checkouts(fixed_on(&[9, 5]));
}

#[test]
fn it_follows_a_worktree_on_a_branch_in_a_folder() {
    let repo =
        fixed_on(&[9, 5]).with_git(&["worktree", "add", "-q", "-b", "release/next", "../next"]);
    follows_commits_and_checkouts(repo.at(repo.beside("next")));
}

#[test]
fn it_follows_a_reftable_repository() {
    if git_has_reftable() {
        let repo = Repo::init(&["--ref-format=reftable"]);
        follows_commits_and_checkouts(repo.with_fixes(&[9, 5]));
    }
}

#[test]
fn a_shallow_clone_says_so_until_it_is_deepened() {
    let clone = fixed_on(&[9, 5, 3]).cloned("shallow", &["--depth=2"]);
    let mut editor = with_status(&clone);
    editor.sees(
        |editor| {
            statuses(editor)[0]["message"]
                .to_string()
                .contains("--unshallow")
        },
        true,
    );
    assert_eq!(count(&mut editor, PAY), "1 fix");
    clone.git(&["fetch", "-q", "--unshallow"]);
    editor.sees(|editor| count(editor, PAY), "3 fixes");
}

#[test]
fn a_wrong_config_is_told_once_and_the_last_good_one_stays() {
    let repo = billing();
    let mut editor = editing(&repo);
    editor.sees(|editor| editor.hints(PAY).len(), 1);
    repo.write(".fixlens.toml", "[thresholds]\nwindow_days = 15\n");
    editor.sees(
        |editor| (count(editor, PAY), editor.hints(PAY).len()),
        ("1 fix".to_owned(), 0),
    );

    repo.write(".fixlens.toml", "[thresholds]\n'[a](command:b)' = 15\n");
    editor.sees(|editor| editor.popups().len(), 1);
    let repo = repo.commit(days_ago(0), "fix: crash", PAY, &source(5, 1));
    editor.sees(|editor| count(editor, PAY), "2 fixes");
    let popups = editor.popups();
    assert!(
        matches!(&popups[..], [one] if one.contains(".fixlens.toml:2:") && !one.contains("](")),
        "{popups:?}"
    );

    std::fs::remove_file(repo.root.join(".fixlens.toml")).unwrap();
    editor.sees(|editor| count(editor, PAY), "6 fixes");
}

#[test]
fn a_folder_without_git_says_so_and_comes_alive_with_git_init() {
    let repo = Repo::new();
    let mut editor = with_status(&repo);
    editor.open_as(PAY, "");
    editor.sees(
        |editor| column(&statuses(editor), "message"),
        ["This repository has no commits yet."],
    );
    std::fs::remove_dir_all(repo.root.join(".git")).unwrap();
    let message = format!(
        "{} is not in a git repository, so it has no fix history.",
        repo.root.display()
    );
    editor.sees(|editor| column(&statuses(editor), "message"), [message]);

    let repo = repo.with_git(&["init", "-q"]).with_fixes(&[3]);
    editor.sees(|editor| count(editor, PAY), "1 fix");
    let _repo = repo.commit(
        days_ago(0),
        "fix: crash",
        PAY,
        "def settle(total):\n    return 99\n",
    );
    editor.sees(|editor| count(editor, PAY), "2 fixes");
    assert_eq!(editor.popups().len(), 0);
}

#[test]
fn a_dormant_repository_points_to_as_of_tip() {
    let repo = fixed_on(&[300]);
    let mut editor = with_status(&repo);
    editor.sees(|editor| column(&statuses(editor), "stale"), ["true"]);
    assert!(
        statuses(&editor)[0]["message"]
            .to_string()
            .contains("--as-of tip")
    );
}

#[test]
fn each_file_counts_in_its_innermost_repository() {
    let outer = fixed_on(&[9]);
    let library = outer.cloned("library", &[]).commit(
        days_ago(3),
        "fix: crash",
        PAY,
        "def settle(a):\n    return 7\n",
    );
    outer.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.root.to_str().unwrap(),
        "sub",
    ]);
    outer.write("nested/x", "");
    outer
        .at("nested")
        .with_git(&["init", "-q"])
        .with_fixes(&[9, 5, 3]);

    let mut editor = with_status(&outer.at("nested"));
    for (path, expected) in [
        ("../pay.py", "1 fix"),
        ("../sub/pay.py", "2 fixes"),
        (PAY, "3 fixes"),
    ] {
        editor.open(path);
        editor.sees(|editor| count(editor, path), expected);
    }
}

#[test]
fn workspace_folders_come_and_go() {
    let repo = fixed_on(&[9]);
    let other = repo.cloned("other", &[]);
    other.write("src/x", "");
    let folder = json!([{"uri": uri(&other.root.join("src")), "name": "src"}]);
    let mut editor = with_status(&repo);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": folder, "removed": []}}),
    );
    editor.sees(
        |editor| column(&statuses(editor), "state"),
        ["ready", "ready"],
    );
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [], "removed": folder}}),
    );
    editor.sees(
        |editor| column(&statuses(editor), "root"),
        [uri(&repo.root)],
    );
}

#[cfg(unix)]
#[test]
fn a_folder_opened_through_a_link_keeps_that_spelling() {
    let repo = billing();
    let linked = repo.at(repo.beside("my shöp 100%"));
    std::os::unix::fs::symlink(&repo.root, &linked.root).unwrap();
    let mut editor = editing(&linked);
    assert_eq!(editor.lenses(PAY), LENSES);
    assert_eq!(
        column(&editor.ask("fixlens/files", json!({}))["files"], "uri"),
        [editor.uri(PAY)]
    );
}

/// The server must be seen to count the fix first, or the test would prove nothing. On a machine
/// that is too slow for that, it starts over with a fix that stays in the window for longer.
#[test]
fn a_fix_leaves_the_window_without_a_commit() {
    let settle = |total: u32| format!("def settle(total):\n    return {total}\n");
    for seconds_left in [3, 9, 27, 50] {
        let repo = fixed_on(&[]);
        let nearly_out = fixlens::model::now() - 180 * 86_400 + seconds_left;
        let repo = repo
            .commit(nearly_out, "fix: crash", PAY, &settle(1))
            .commit(days_ago(3), "fix: overflow", PAY, &settle(2));
        let mut editor = editing(&repo);
        if count(&mut editor, PAY) == "2 fixes" {
            editor.sees(|editor| count(editor, PAY), "1 fix");
            return;
        }
    }
    panic!("the fix was never counted");
}

#[test]
fn a_long_history_is_counted_with_progress_and_ends_with_the_same_lenses() {
    let repo = billing();
    let commit = |n| {
        format!(
            "commit refs/heads/main\ncommitter T <t@example.com> {} +0000\ndata 4\nWork\n{n}\n",
            days_ago(1)
        )
    };
    let stream = commit("from refs/heads/main^0\n") + &commit("").repeat(150);
    assert_eq!(
        crate::support::feed(repo.program("git").args(["fast-import", "--quiet"]), stream).code,
        0
    );
    let capabilities = json!({"window": {"workDoneProgress": true}, "workspace": {"codeLens": {"refreshSupport": true}}});
    let mut editor = Editor::with(&repo, json!({"capabilities": capabilities}));
    editor.open_fixed(PAY);
    assert_eq!(editor.lenses(PAY), LENSES);
    let closing = json!("5 fixes in 1 file in the last 6 months; 1 bug magnet.");
    editor.sees(
        |editor| {
            editor
                .told("$/progress")
                .last()
                .map(|step| step["value"]["message"].clone())
        },
        Some(closing),
    );
    assert_eq!(editor.told("$/progress")[0]["value"]["kind"], "begin");
    assert!(!editor.told("workspace/codeLens/refresh").is_empty());
    assert_eq!(editor.lenses(PAY), LENSES);
}
