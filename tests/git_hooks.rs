//! The command line under the variables that git exports, run by real commits and pushes.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Ran, Repo, column, days_ago, feed, fixed_on, git_has_reftable};

const FIXLENS: &str = env!("CARGO_BIN_EXE_fixlens");
const GATE: &str = "change --staged --fail-on overlap";
/// `pay.py` as it was before the one fix of `fixed_on`.
const BUGGY: &str = "def settle(total):\n    return total + 0\n";

fn install_hook(git_dir: &Path, name: &str, script: &str) {
    let hook = git_dir.join("hooks").join(name);
    fs::create_dir_all(git_dir.join("hooks")).unwrap();
    let bin = Path::new(FIXLENS).parent().unwrap().display();
    fs::write(&hook, format!("#!/bin/sh\nPATH='{bin}':$PATH\n{script}\n")).unwrap();
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
}

fn install_gate(git_dir: &Path) {
    install_hook(git_dir, "pre-commit", &format!("fixlens {GATE}"));
}

fn try_git(repo: &Repo, args: &[&str]) -> Ran {
    feed(repo.program("git").args(args), "")
}

#[track_caller]
fn assert_stopped(ran: Ran) {
    assert!(
        ran.code == 1 && ran.stderr.contains("--fail-on"),
        "{}",
        ran.stderr
    );
}

#[track_caller]
fn assert_passed(ran: Ran) {
    assert!(
        ran.code == 0 && !ran.stderr.contains("error:"),
        "{}",
        ran.stderr
    );
}

fn json_under(repo: &Repo, variables: &[(&str, PathBuf)], args: &[&str]) -> Value {
    let mut command = repo.fixlens(args);
    command.arg("--json").envs(variables.iter().cloned());
    let ran = feed(&mut command, "");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Commits an innocent file while the bug is on disk, and then tries to commit the bug.
fn check_commits(repo: &Repo, git_flags: &[&str]) {
    let git = |args: &[&str]| try_git(repo, &[git_flags, args].concat());
    repo.write("pay.py", BUGGY);
    repo.write("notes.txt", "Notes\n");
    assert_passed(git(&["add", "notes.txt"]));
    assert_passed(git(&["commit", "-m", "Add notes"]));
    assert_stopped(git(&["commit", "-am", "Simplify"]));
    assert_stopped(git(&["commit", "-m", "Simplify", "pay.py"]));
    assert_passed(git(&["add", "pay.py"]));
    assert_stopped(git(&["commit", "-m", "Simplify"]));
    repo.write("notes.txt", "More notes\n");
    assert_passed(git(&["commit", "-m", "Add more notes", "notes.txt"]));
}

#[test]
fn a_hook_sees_what_each_kind_of_commit_holds() {
    let repo = fixed_on(&[9]);
    install_gate(&repo.root.join(".git"));
    check_commits(&repo, &[]);
}

#[test]
fn a_hook_of_a_linked_worktree_may_change_to_a_subfolder() {
    let repo = fixed_on(&[9]).with_git(&["worktree", "add", "-q", "../linked"]);
    let script = format!("mkdir -p sub && cd sub && fixlens {GATE} && fixlens show ../pay.py");
    install_hook(&repo.root.join(".git"), "pre-commit", &script);
    check_commits(&repo.at(repo.beside("linked")), &[]);
}

#[test]
fn a_bare_repository_with_a_work_tree_elsewhere_is_seen_whole() {
    let bare = fixed_on(&[9]).cloned("dotfiles.git", &["--bare"]);
    // The home folder lies within another repository.
    let home = bare.at(bare.beside("repo/home"));
    fs::create_dir_all(home.root.join("sub")).unwrap();
    let flags = ["--git-dir=../../dotfiles.git", "--work-tree=."];
    home.git(&[&flags[..], &["reset", "-q", "--hard"]].concat());
    install_gate(&bare.root);
    check_commits(&home, &flags);

    let variables = [
        ("GIT_DIR", bare.root.clone()),
        ("GIT_WORK_TREE", home.root.clone()),
    ];
    let shown = json_under(&home.at("sub"), &variables, &["show", "../pay.py"]);
    assert_eq!(shown["fix_count"], 1);
    let change = json_under(&home, &variables, &["-C", "sub", "change"]);
    assert_eq!(change["overlap_lines"], 1);
}

#[test]
fn a_submodule_and_its_parent_are_each_read_with_their_own_index() {
    let parent = fixed_on(&[9]);
    let library = parent.cloned("library", &[]);
    let url = library.root.to_str().unwrap();
    parent.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        url,
        "lib",
    ]);
    let script = format!("fixlens -C lib {GATE} --json > ../lib.json");
    install_hook(&parent.root.join(".git"), "pre-commit", &script);
    parent.write("pay.py", BUGGY);
    assert_passed(try_git(&parent, &["commit", "-am", "Add the library"]));
    let seen: Value =
        serde_json::from_slice(&fs::read(parent.beside("lib.json")).unwrap()).unwrap();
    assert_eq!(seen["files_changed"], 0);

    let script = format!("fixlens -C .. {GATE} && fixlens {GATE}");
    install_hook(&parent.root.join(".git/modules/lib"), "pre-commit", &script);
    check_commits(&parent.at("lib"), &[]);
}

#[test]
fn an_index_outside_the_git_folder_is_what_is_staged() {
    let repo = fixed_on(&[9]);
    let index = repo.beside("index");
    fs::copy(repo.root.join(".git/index"), &index).unwrap();
    install_gate(&repo.root.join(".git"));
    repo.write("pay.py", BUGGY);
    repo.write("sub/untracked", "");
    let git = |args: &[&str]| {
        feed(
            repo.program("git").env("GIT_INDEX_FILE", &index).args(args),
            "",
        )
    };
    assert_passed(git(&["add", "pay.py"]));
    assert_stopped(git(&["commit", "-m", "Simplify"]));

    // As for git, a relative name starts at the root.
    let relative = [("GIT_INDEX_FILE", PathBuf::from("../index"))];
    let staged = json_under(&repo.at("sub"), &relative, &["change", "--staged"]);
    assert_eq!(column(&staged["files"], "path"), ["pay.py"]);
    let staged = json_under(
        &repo.at(".."),
        &relative,
        &["-C", "repo", "change", "--staged"],
    );
    assert_eq!(column(&staged["files"], "path"), ["pay.py"]);
}

#[test]
fn a_common_folder_can_be_named_by_its_variable() {
    let repo = fixed_on(&[9]).with_git(&["worktree", "add", "-q", "../linked"]);
    let git_dir = repo.root.join(".git/worktrees/linked");
    fs::remove_file(git_dir.join("commondir")).unwrap();
    let repo = repo.commit(days_ago(1), "fix: only on main", "pay.py", BUGGY);
    let linked = repo.at(repo.beside("linked"));
    linked.write("pay.py", BUGGY);
    let variables = [
        ("GIT_DIR", git_dir),
        ("GIT_COMMON_DIR", repo.root.join(".git")),
    ];
    let change = json_under(&linked, &variables, &["change"]);
    assert_eq!(change["fix_count"], 1);
    assert_eq!(change["overlap_lines"], 1);
}

#[test]
fn a_variable_that_leads_nowhere_is_named() {
    let repo = fixed_on(&[9]);
    for name in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_COMMON_DIR",
        "GIT_OBJECT_DIRECTORY",
    ] {
        let ran = feed(repo.fixlens(&["top"]).env(name, "nowhere"), "");
        assert!(ran.code == 2 && ran.stderr.contains(name), "{}", ran.stderr);
    }
}

#[test]
fn the_variables_of_one_repository_do_not_reach_another() {
    let other = Repo::new().commit(days_ago(9), "Add notes", "notes.txt", "Notes\n");
    let git_dir = other.root.join(".git");
    let variables = [
        ("GIT_DIR", git_dir.clone()),
        ("GIT_WORK_TREE", other.root.clone()),
        ("GIT_INDEX_FILE", git_dir.join("index")),
        ("GIT_OBJECT_DIRECTORY", git_dir.join("objects")),
    ];
    let mut repos = vec![fixed_on(&[9, 8])];
    if git_has_reftable() {
        repos.push(Repo::init(&["--ref-format=reftable"]).with_fixes(&[9, 8]));
    }
    for repo in repos {
        let root = repo.root.to_str().unwrap();
        assert_eq!(
            json_under(&other, &variables, &["-C", root, "show", "pay.py"])["fix_count"],
            2
        );
        let staged = json_under(&other, &variables, &["-C", root, "change", "--staged"]);
        assert_eq!(staged["files_changed"], 0);
    }
}

#[test]
fn the_agent_hook_ignores_the_variables() {
    let repo = fixed_on(&[9, 8, 7, 6, 5]);
    repo.text(&["index"]);
    let event = serde_json::json!({
        "session_id": "one",
        "cwd": repo.root,
        "hook_event_name": "PreToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": repo.root.join("pay.py")},
    });
    let mut hook = repo.fixlens(&["hook", "claude"]);
    let ran = feed(hook.env("GIT_DIR", "nowhere"), event.to_string());
    assert!(
        ran.stdout.contains("pay.py"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

/// A clone of `fixed_on`, and an empty server that runs the manual's `pre-receive` hook.
fn clone_and_server(name: &str, flags: &[&str]) -> Repo {
    let repo = fixed_on(&[9]);
    let server = repo.beside(name);
    let path = server.to_str().unwrap();
    repo.git(&[&["init", "-q", "--bare", "-b", "master", path], flags].concat());
    repo.git(&["remote", "add", "origin", path]);
    let manual = include_str!("../docs/git-hooks.md");
    let (_, recipe) = manual.split_once("#!/bin/sh\n").unwrap();
    let (recipe, _) = recipe.split_once("```").unwrap();
    let temporary = repo.beside("tmp");
    fs::create_dir(&temporary).unwrap();
    let script = format!("export TMPDIR='{}'\n{recipe}", temporary.display());
    install_hook(&server, "pre-receive", &script);
    repo
}

fn check_pushes(repo: Repo) {
    let push = |args: &[&str]| try_git(&repo, &[&["push", "origin"], args].concat());
    assert_passed(push(&["main"]));
    repo.clone()
        .commit(days_ago(2), "Add notes", "notes.txt", "Notes\n");
    assert_passed(push(&["main"]));

    repo.clone()
        .commit(days_ago(1), "Simplify", "pay.py", BUGGY);
    repo.clone()
        .commit(days_ago(1), "Add more", "notes.txt", "More\n");
    assert_stopped(push(&["main"]));
    assert_stopped(push(&["main:topic"]));
    assert_passed(push(&["main~2:refs/heads/topic"]));
    assert_passed(push(&[":topic"]));
    assert_eq!(fs::read_dir(repo.beside("tmp")).unwrap().count(), 0);
}

#[test]
fn the_manual_s_pre_receive_hook_reviews_each_push() {
    // Git quotes a folder with a colon when it lists it for the hook.
    check_pushes(clone_and_server("ser:ver.git", &[]));
}

#[test]
fn pre_receive_works_on_a_reftable_server() {
    if git_has_reftable() {
        check_pushes(clone_and_server("server.git", &["--ref-format=reftable"]));
    }
}

#[test]
fn a_new_branch_is_its_own_commits_alone() {
    let repo = fixed_on(&[9])
        .branch("release")
        .commit(days_ago(8), "Simplify", "pay.py", BUGGY)
        .branch("topic")
        .commit(days_ago(7), "Add notes", "notes.txt", "Notes\n")
        .switch("release")
        .commit(days_ago(6), "Add a list", "list.txt", "List\n")
        .switch("topic")
        .merge(days_ago(5), "release", "Merge the release");
    let range = format!("{}..{}", "0".repeat(40), repo.hash("topic"));
    let change = repo.json(&["change", &range]);
    assert_eq!(column(&change["files"], "path"), ["notes.txt"]);
}
