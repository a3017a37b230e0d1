//! `fixlens hook`: what it tells an agent, when it keeps silent, and what it does to the agent's settings.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Repo, days_ago, feed, fixed_on};

const LINE: &str = "[fixlens] pay.py has been bug-fixed 3x in the last 6 months, last 2 weeks ago; mostly in settle.";

fn indexed(repo: Repo) -> Repo {
    repo.text(&["index"]);
    repo
}

fn fragile() -> Repo {
    indexed(fixed_on(&[60, 40, 14]))
}

pub fn event(repo: &Repo, session: &str, tool: &str, input: Value) -> String {
    let transcript = repo.beside(&format!("{session}.jsonl"));
    json!({
        "session_id": session, "transcript_path": transcript, "cwd": repo.root,
        "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input,
    })
    .to_string()
}

pub fn edit(repo: &Repo, session: &str, path: &str) -> String {
    event(
        repo,
        session,
        "Edit",
        json!({"file_path": repo.root.join(path)}),
    )
}

/// What the hook adds to the agent's context. Whatever that is, it exits 0, warns of nothing and decides nothing.
pub fn said(repo: &Repo, args: &[&str], event: &str) -> String {
    let ran = feed(
        repo.fixlens(&["hook"])
            .args(args)
            .env("FIXLENS_DATA_DIR", repo.beside("data")),
        event,
    );
    assert_eq!((ran.code, &ran.stderr[..]), (0, ""), "{args:?}");
    if ran.stdout.is_empty() {
        return ran.stdout;
    }
    let output: Value = serde_json::from_str(&ran.stdout).unwrap();
    let context = &output["hookSpecificOutput"]["additionalContext"];
    assert_eq!(
        output,
        json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context}})
    );
    context.as_str().unwrap().to_owned()
}

#[test]
fn it_speaks_once_in_each_conversation_even_without_its_cache() {
    let repo = fragile();
    assert_eq!(
        said(&repo, &["claude"], &edit(&repo, "one", "pay.py")),
        LINE
    );
    std::fs::remove_dir_all(repo.beside("cache")).unwrap();
    let repo = indexed(repo);
    assert_eq!(
        said(&repo, &["claude"], &edit(&repo, "one", "./pay.py")),
        ""
    );
    assert_eq!(
        said(&repo, &["claude"], &edit(&repo, "two", "pay.py")),
        LINE
    );
}

#[test]
fn sixteen_racing_hooks_speak_once() {
    let repo = fragile();
    let (event, start) = (edit(&repo, "race", "pay.py"), std::sync::Barrier::new(16));
    let race = || (start.wait(), said(&repo, &["claude"], &event)).1;
    let all: String = std::thread::scope(|threads| {
        [(); 16]
            .map(|()| threads.spawn(race))
            .into_iter()
            .map(|racer| racer.join().unwrap())
            .collect()
    });
    assert_eq!(all, LINE);
}

#[test]
fn it_needs_three_fixes_in_the_window_and_sees_a_new_commit() {
    let repo = indexed(fixed_on(&[200, 60, 40]));
    assert_eq!(said(&repo, &["claude"], &edit(&repo, "one", "pay.py")), "");
    let repo = repo.commit(
        days_ago(14),
        "fix: crash on zero",
        "pay.py",
        "def settle(total):\n    return 0\n",
    );
    assert_eq!(
        eventually(|| said(&repo, &["claude"], &edit(&repo, "one", "pay.py"))),
        LINE
    );
}

/// The first answer that is not silence, on a machine of any speed.
fn eventually(ask: impl Fn() -> String) -> String {
    let pause = |_: &String| std::thread::sleep(Duration::from_millis(50));
    (0..600)
        .map(|_| ask())
        .inspect(pause)
        .find(|answer| !answer.is_empty())
        .unwrap_or_default()
}

#[test]
fn a_cold_index_is_built_in_the_background() {
    let repo = fixed_on(&[60, 40, 14]);
    let ask = || said(&repo, &["claude"], &edit(&repo, "one", "pay.py"));
    assert_eq!(ask(), "");
    assert_eq!(eventually(ask), LINE);
}

#[test]
fn the_background_indexer_leaves_its_errors_beside_the_index() {
    let repo = fixed_on(&[60, 40, 14]);
    std::fs::create_dir(repo.root.join(".git-blame-ignore-revs")).unwrap();
    let event = edit(&repo, "one", "pay.py");
    crate::support::feed(&mut repo.fixlens(&["hook", "claude"]), &event);
    let read_log = || {
        let folders = std::fs::read_dir(repo.beside("cache")).unwrap();
        folders
            .flat_map(|folder| std::fs::read_to_string(folder.unwrap().path().join("indexing.log")))
            .collect::<String>()
    };
    assert!(eventually(read_log).contains("cannot read .git-blame-ignore-revs"));
}

#[test]
fn whatever_goes_wrong_it_exits_0_in_silence() {
    let repo = fragile();
    let good = edit(&repo, "one", "pay.py");
    for garbage in [
        "",
        "\0\u{1}{",
        "[]",
        "null",
        r#"{"tool_input": 3}"#,
        &"[".repeat(100_000),
        &good[..good.len() / 2],
    ] {
        assert_eq!(
            said(&repo, &["claude"], garbage) + &said(&repo, &["codex"], garbage),
            ""
        );
    }
    for args in [
        &["claude", "--colour"][..],
        &["claude", "--window", "0"],
        &["claude", "--rev", "nope"],
        &["other"],
        &[],
    ] {
        assert_eq!(said(&repo, args, &good), "");
    }
    repo.write(".fixlens.toml", "colour = [\n");
    assert_eq!(said(&repo, &["claude"], &good), "");
    std::fs::remove_dir_all(repo.root.join(".git")).unwrap();
    assert_eq!(said(&repo, &["claude"], &good), "");
    assert!(
        repo.error(&["hook", "install", "other"])
            .contains("claude, codex")
    );
}

#[test]
fn reading_counts_only_on_request() {
    let repo = fragile();
    let read = event(
        &repo,
        "one",
        "Read",
        json!({"file_path": repo.root.join("pay.py")}),
    );
    let sed = event(
        &repo,
        "one",
        "Bash",
        json!({"command": "ls && sed -n '1,80p' pay.py"}),
    );
    for (agent, event) in [("claude", read), ("codex", sed)] {
        assert_eq!(said(&repo, &[agent], &event), "");
        assert_eq!(said(&repo, &[agent, "--on-read"], &event), LINE);
    }
    assert_eq!(
        said(
            &repo,
            &["claude", "--on-read"],
            &edit(&repo, "one", "pay.py")
        ),
        ""
    );
}

#[test]
fn codex_names_its_files_in_a_patch() {
    let repo = fragile();
    let patch = "*** Begin Patch\n*** Add File: new.py\n+x\n*** Update File: pay.py\n*** Move to: b.py\n*** End Patch\n";
    assert_eq!(
        said(
            &repo,
            &["codex"],
            &event(&repo, "one", "apply_patch", json!({"command": patch}))
        ),
        LINE
    );
}

#[test]
fn an_accepted_decision_about_the_file_or_its_folder_is_a_second_line() {
    let repo = fixed_on(&[60, 40, 14]);
    std::fs::create_dir(repo.root.join("billing")).unwrap();
    let repo = indexed(repo.with_git(&["mv", "pay.py", "billing"]).commit_files(
        days_ago(2),
        "Move",
        &[],
    ));
    let records = [
        (
            "# Use cents\n\n## Status\n\nAccepted\n\n## Context\n\nSee [it](../../billing/pay.py#L3).\n",
            true,
        ),
        (
            "---\nstatus: accepted\ntitle: \"Use cents\"\n---\nAll of `billing/`.\n",
            true,
        ),
        (
            "\u{feff}# Use cents\r\n\r\n- **Status:** Accepted (2026)\r\n\r\nIn billing/**.\r\n",
            true,
        ),
        (
            "# Use cents\n\nStatus: Proposed\n\nOnce accepted, billing/pay.py changes.\n",
            false,
        ),
        (
            "# Use cents\n\n## Status\n\nAccepted\n\nSuperseded by 7\n\n## Context\n\nbilling/pay.py\n",
            false,
        ),
        (
            "# Use cents\n\nStatus: Accepted\n\nOur billing is in billing/pay.pyi and old/billing/pay.py.\n",
            false,
        ),
    ];
    for (session, (record, applies)) in records.into_iter().enumerate() {
        repo.write("docs/adr/1.md", record);
        let context = said(
            &repo,
            &["claude"],
            &edit(&repo, &session.to_string(), "billing/pay.py"),
        );
        let second = applies
            .then_some("[fixlens] An accepted decision covers it: \"Use cents\" (docs/adr/1.md).");
        assert!(context.starts_with("[fixlens] billing/pay.py has"));
        assert_eq!(
            context.lines().skip(1).collect::<Vec<_>>(),
            Vec::from_iter(second),
            "{record}"
        );
    }
}

#[test]
fn installing_twice_and_uninstalling_leaves_the_settings_byte_for_byte() {
    let (repo, file) = (Repo::new(), ".claude/settings.json");
    let read = || std::fs::read_to_string(repo.root.join(file)).unwrap();
    for settings in [
        "{}\n",
        "{\n\n  \"é\": \"請求\"  \n\n}\n",
        "\u{feff}{\r\n\t\"z\": [1.0, 1e3],\r\n\t\"a\": \"\\u00e9\"\r\n}",
        r#"{"hooks":{"Stop":[]},"model":"x"}"#,
        r#"{ "hooks": { "Stop": [] }, "hooks": { "PreToolUse": [ {"matcher": "Bash"} ] } }"#,
        "{\n    \"model\": \"x\",\n\n    \"hooks\": {\n        \"Stop\": []\n    }\n}\n",
        r#"{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint && fixlens hook claude"}]}]}}"#,
    ] {
        repo.write(file, settings);
        repo.text(&["hook", "install", "claude"]);
        assert!(
            repo.text(&["hook", "install", "claude"])
                .contains("already")
        );
        repo.text(&["hook", "install", "claude", "--on-read"]);
        let installed: Value = serde_json::from_str(read().trim_start_matches('\u{feff}')).unwrap();
        let group = installed["hooks"]["PreToolUse"]
            .as_array()
            .unwrap()
            .last()
            .unwrap();
        assert!(group["matcher"].as_str().unwrap().starts_with("Read|Edit"));
        assert!(
            group["hooks"][0]["command"]
                .as_str()
                .unwrap()
                .ends_with(" hook claude --on-read")
        );
        assert_eq!(read().matches("timeout").count(), 1);
        repo.text(&["hook", "uninstall", "claude"]);
        assert_eq!(read(), settings);
    }
}

#[test]
fn uninstalling_spares_the_other_entries_of_a_matcher() {
    let (repo, file) = (Repo::new(), ".codex/hooks.json");
    let with = |entries: &str| {
        format!(r#"{{"hooks":{{"PreToolUse":[{{"matcher":"Edit","hooks":[{entries}]}}]}}}}"#)
    };
    repo.write(
        file,
        with(r#"{"command":"'/my tools/fixlens' hook codex"}, {"command":"lint"}"#),
    );
    repo.text(&["hook", "uninstall", "codex"]);
    assert_eq!(
        std::fs::read_to_string(repo.root.join(file)).unwrap(),
        with(r#"{"command":"lint"}"#)
    );
}

#[test]
fn settings_that_do_not_parse_are_left_untouched() {
    let (repo, file) = (Repo::new(), ".claude/settings.json");
    for (settings, action) in [
        ("{\"model\": ", "install"),
        ("[]", "install"),
        ("{\"hooks\": 1}", "install"),
        ("{,}", "uninstall"),
    ] {
        repo.write(file, settings);
        assert!(
            repo.error(&["hook", action, "claude"])
                .contains("settings.json is left as it is")
        );
        assert_eq!(
            std::fs::read_to_string(repo.root.join(file)).unwrap(),
            settings
        );
    }
}

#[test]
fn stats_count_what_the_agent_did_after_the_hook_spoke() {
    let repo = fragile();
    let claude = |command: &str| json!({"message": {"content": [{"type": "tool_use", "name": "Bash", "input": {"command": command}}]}});
    let codex = |command: &str| json!({"payload": {"type": "function_call", "name": "shell", "arguments": json!({"command": ["bash", "-lc", command]}).to_string()}});
    let stories = [
        (
            "claude",
            claude("pytest"),
            [claude("git log -p pay.py"), claude("grep -r pytest .")],
        ),
        (
            "claude",
            claude("git blame pay.py"),
            [claude("git log other.py"), claude("cd x && npm run test")],
        ),
        (
            "codex",
            codex("ls"),
            [codex("fixlens history pay.py"), codex("python -m pytest")],
        ),
    ];
    for (session, (agent, before, [first, second])) in stories.iter().enumerate() {
        let transcript = repo.beside(&format!("{session}.jsonl"));
        std::fs::write(&transcript, format!("{before}\n")).unwrap();
        said(
            &repo,
            &[agent],
            &edit(&repo, &session.to_string(), "pay.py"),
        );
        std::fs::write(
            &transcript,
            format!("{before}\n{first}\nnot json\n{second}\n"),
        )
        .unwrap();
    }
    said(&repo, &["claude"], &edit(&repo, "lost", "pay.py"));
    let ran = feed(
        repo.fixlens(&["hook", "stats", "--json"])
            .env("FIXLENS_DATA_DIR", repo.beside("data")),
        "",
    );
    let counts = |fired, kept| json!({"fired": fired, "conversations": fired, "with_transcript": kept, "read_history": 1, "ran_tests": 1});
    let stats: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        stats["agents"],
        json!({"claude": counts(3, 2), "codex": counts(1, 1)})
    );
}
