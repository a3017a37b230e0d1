//! Files that belong to the user: nothing in them is lost, whatever else happens.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Repo, feed, fixed_on};

const SETTINGS: &str = ".claude/settings.json";

fn read(repo: &Repo, path: &str) -> String {
    fs::read_to_string(repo.root.join(path)).unwrap()
}

fn settings_with(matcher: &str, command: &str) -> String {
    let hooks = json!([{"type": "command", "command": command, "timeout": 30}]);
    json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": hooks}]}}).to_string()
}

fn groups(repo: &Repo) -> Value {
    let settings: Value = serde_json::from_str(&read(repo, SETTINGS)).unwrap();
    settings["hooks"]["PreToolUse"].clone()
}

#[test]
fn installing_again_keeps_the_users_flags_timeout_and_matcher() {
    let repo = Repo::new();
    let command = "fixlens --window 365 hook claude --as-of tip";
    repo.write(SETTINGS, settings_with("Edit", command));
    assert_eq!(repo.json(&["hook", "install", "claude"])["changed"], false);
    assert_eq!(read(&repo, SETTINGS), settings_with("Edit", command));

    repo.text(&["hook", "install", "claude", "--on-read"]);
    let command = format!("{command} --on-read");
    let hooks = json!([{"type": "command", "command": command, "timeout": 30}]);
    assert_eq!(
        groups(&repo),
        json!([{"matcher": "Read|Edit", "hooks": hooks}])
    );
}

#[test]
fn installing_again_replaces_a_program_that_has_gone() {
    let repo = Repo::new();
    let gone = "'/no such/fixlens 2/fixlens' hook claude --cache-dir /tmp/fixlens --window 365";
    repo.write(SETTINGS, settings_with("Edit", gone));
    repo.text(&["hook", "install", "claude"]);
    let command = groups(&repo)[0]["hooks"][0]["command"].to_string();
    assert!(!command.contains("no such"), "{command}");
    assert!(!command.contains("2/fixlens'"), "{command}");
    assert!(command.contains(" hook claude --cache-dir /tmp/fixlens --window 365"));
}

#[test]
fn a_dangling_link_stays_a_link_and_gets_its_file() {
    let repo = Repo::new();
    fs::create_dir(repo.root.join(".claude")).unwrap();
    symlink("../dotfiles/claude.json", repo.root.join(SETTINGS)).unwrap();
    repo.text(&["hook", "install", "claude"]);
    assert!(repo.root.join(SETTINGS).is_symlink());
    assert!(read(&repo, "dotfiles/claude.json").contains("hook claude"));
}

#[test]
fn uninstalling_creates_nothing() {
    let repo = Repo::new();
    repo.text(&["hook", "uninstall", "claude"]);
    assert!(!repo.root.join(".claude").exists());
}

#[test]
fn codex_gets_its_hook_in_the_main_checkout_and_claude_in_the_worktree() {
    let repo = fixed_on(&[3]);
    let linked = repo.at(repo.beside("linked"));
    repo.git(&["worktree", "add", linked.root.to_str().unwrap()]);
    linked.text(&["hook", "install", "codex"]);
    linked.text(&["hook", "install", "claude"]);
    assert!(read(&repo, ".codex/hooks.json").contains("hook codex"));
    assert!(!linked.root.join(".codex").exists());
    assert!(read(&linked, SETTINGS).contains("hook claude"));

    // An entry that an earlier release left in the worktree is removed too.
    linked.write(".codex/hooks.json", read(&repo, ".codex/hooks.json"));
    linked.text(&["hook", "uninstall", "codex"]);
    for checkout in [&repo, &linked] {
        assert!(!read(checkout, ".codex/hooks.json").contains("hook codex"));
    }
}

#[test]
fn installs_into_one_file_at_once_all_land() {
    let repo = Repo::new();
    repo.write(SETTINGS, "{}\n");
    fs::create_dir(repo.root.join(".codex")).unwrap();
    symlink(
        format!("../{SETTINGS}"),
        repo.root.join(".codex/hooks.json"),
    )
    .unwrap();
    let mut children = Vec::new();
    for agent in ["claude", "codex"].repeat(4) {
        let mut install = repo.fixlens(&["hook", "install", agent]);
        children.push(install.stdout(Stdio::null()).spawn().unwrap());
    }
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    let settings = read(&repo, SETTINGS);
    assert_eq!(settings.matches("hook claude").count(), 1, "{settings}");
    assert_eq!(settings.matches("hook codex").count(), 1, "{settings}");
}

#[test]
fn a_report_goes_through_a_link_and_keeps_the_mode() {
    let repo = fixed_on(&[3]);
    repo.write("site/index.html", "old");
    let page = repo.root.join("site/index.html");
    fs::set_permissions(&page, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("site/index.html", repo.root.join("out.html")).unwrap();
    repo.text(&["report", "-o", "out.html"]);
    assert!(repo.root.join("out.html").is_symlink());
    assert!(read(&repo, "site/index.html").contains("pay.py"));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    repo.text(&["report", "-o", "/dev/null"]);
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_write_that_fails_leaves_the_old_files() {
    let repo = fixed_on(&[3, 2]);
    repo.write("out/report.html", "old");
    repo.write("out/commits.json", "old");
    for args in ["report -o out/report.html", "systems --out out"] {
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {args}");
        let mut shell = repo.program("sh");
        let ran = feed(
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_fixlens")]),
            "",
        );
        assert!(ran.stderr.contains("too large"), "{}", ran.stderr);
    }
    assert_eq!(read(&repo, "out/report.html"), "old");
    assert_eq!(read(&repo, "out/commits.json"), "old");
    assert_eq!(fs::read_dir(repo.root.join("out")).unwrap().count(), 2);
}
