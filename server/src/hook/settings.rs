//! Puts the hook into an agent's settings, and takes it out again.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::Agent;
use super::json_text::JsonText;
use crate::git::real_path;

const TIMEOUT_SECONDS: u32 = 10;

impl Agent {
    /// The settings of the project at `root`, or else the user's own.
    pub fn settings_file(self, root: Option<&Path>) -> Result<PathBuf> {
        let (folder, variable, name) = match self {
            Agent::Claude => (".claude", "CLAUDE_CONFIG_DIR", "settings.json"),
            Agent::Codex => (".codex", "CODEX_HOME", "hooks.json"),
        };
        let named = || {
            std::env::var_os(variable)
                .filter(|folder| !folder.is_empty())
                .map(PathBuf::from)
        };
        let folder = root
            .map(|root| root.join(folder))
            .or_else(named)
            .or_else(|| Some(dirs::home_dir()?.join(folder)));
        Ok(folder
            .context("this user has no home folder; leave out --user")?
            .join(name))
    }

    fn matcher(self, on_read: bool) -> &'static str {
        match (self, on_read) {
            (Agent::Claude, false) => "Edit|MultiEdit|Write|NotebookEdit",
            (Agent::Claude, true) => "Read|Edit|MultiEdit|Write|NotebookEdit",
            (Agent::Codex, false) => "apply_patch|Edit|Write",
            (Agent::Codex, true) => "Bash|apply_patch|Edit|Write",
        }
    }
}

/// `fixlens` when PATH has it, which suits settings that a team shares; else this program's own path.
fn program() -> String {
    let name = format!("fixlens{}", std::env::consts::EXE_SUFFIX);
    let is_on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&name).is_file());
    let Some(own) = std::env::current_exe().ok().filter(|_| !is_on_path) else {
        return "fixlens".to_owned();
    };
    let own = own.to_string_lossy();
    let is_plain = own
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain {
        own.into_owned()
    } else {
        format!("'{}'", own.replace('\'', r"'\''"))
    }
}

/// The way from the root to an entry that runs this hook and nothing else.
fn find(text: &JsonText, agent: Agent) -> Option<[Range<usize>; 6]> {
    let program = r#"(\S*[/\\]|['"].*[/\\])?fixlens[\w.-]*['"]?"#;
    let is_ours = Regex::new(&format!(
        r"^{program} ([^;&|]* )?hook {}( [^;&|]*)?$",
        agent.name()
    ))
    .ok()?;
    let hooks = text.member(&text.root(), "hooks")?;
    let groups = text.member(&hooks, "PreToolUse")?;
    text.children(&groups).into_iter().find_map(|group| {
        let entries = text.member(&group.value, "hooks")?;
        let runs_us = |entry: &Range<usize>| {
            text.value(entry)["command"]
                .as_str()
                .is_some_and(|line| is_ours.is_match(line))
        };
        let entry = text
            .children(&entries)
            .into_iter()
            .map(|entry| entry.value)
            .find(runs_us)?;
        Some([
            text.root(),
            hooks.clone(),
            groups.clone(),
            group.value,
            entries,
            entry,
        ])
    })
}

fn remove(text: &mut JsonText, agent: Agent) {
    while let Some(trail) = find(text, agent) {
        // A matcher goes with its last entry.
        text.prune(if text.children(&trail[4]).len() == 1 {
            &trail[..4]
        } else {
            &trail
        });
    }
}

fn add(text: &mut JsonText, group: Value) {
    let hooks = text.member(&text.root(), "hooks");
    match (
        hooks
            .as_ref()
            .and_then(|hooks| text.member(hooks, "PreToolUse")),
        hooks,
    ) {
        (Some(groups), _) => text.append(&groups, None, &group),
        (None, Some(hooks)) => text.append(&hooks, Some("PreToolUse"), &json!([group])),
        (None, None) => text.append(&text.root(), Some("hooks"), &json!({"PreToolUse": [group]})),
    }
}

fn read(file: &Path) -> Result<JsonText> {
    let text = match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let body = text.strip_prefix('\u{feff}').unwrap_or(&text);
    if body.trim().is_empty() {
        return Ok(JsonText("{}\n".to_owned()));
    }
    let settings: Value =
        serde_json::from_str(body).map_err(|error| anyhow!("it is not valid JSON ({error})"))?;
    ensure!(settings.is_object(), "it is not a JSON object");
    ensure!(
        settings.get("hooks").is_none_or(Value::is_object),
        "its `hooks` is not an object"
    );
    ensure!(
        settings["hooks"]
            .get("PreToolUse")
            .is_none_or(Value::is_array),
        "its `PreToolUse` is not a list"
    );
    Ok(JsonText(text))
}

/// Replaces the file in one step, behind any link and with its permissions.
fn write(file: &Path, text: &str) -> std::io::Result<()> {
    let file = real_path(file).unwrap_or_else(|_| file.to_owned());
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = file.with_extension(format!("fixlens-{}", std::process::id()));
    let mut writer = fs::File::create_new(&draft)?;
    let kept = fs::metadata(&file).map_or(Ok(()), |old| writer.set_permissions(old.permissions()));
    let written = kept.and_then(|()| std::io::Write::write_all(&mut writer, text.as_bytes()));
    drop(writer);
    written
        .and_then(|()| fs::rename(&draft, &file))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Applies `change` to the settings, and says whether that made a difference.
fn edit(file: &Path, change: impl FnOnce(&mut JsonText)) -> Result<bool> {
    let mut text = read(file).map_err(|cause| {
        anyhow!(
            "{} is left as it is: {cause}; mend it and try again",
            file.display()
        )
    })?;
    let before = text.value(&text.root());
    change(&mut text);
    let is_changed = text.value(&text.root()) != before;
    if is_changed {
        write(file, &text.0)
            .map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
    }
    Ok(is_changed)
}

pub fn install(file: &Path, agent: Agent, on_read: bool) -> Result<bool> {
    let command = format!(
        "{} hook {}{}",
        program(),
        agent.name(),
        if on_read { " --on-read" } else { "" }
    );
    let entry = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let group = json!({"matcher": agent.matcher(on_read), "hooks": [entry]});
    edit(file, |text| {
        if find(text, agent).is_none_or(|trail| text.value(&trail[3]) != group) {
            remove(text, agent);
            add(text, group);
        }
    })
}

pub fn uninstall(file: &Path, agent: Agent) -> Result<bool> {
    edit(file, |text| remove(text, agent))
}
