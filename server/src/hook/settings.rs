//! Puts the hook into an agent's settings file, and takes it out again.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde::Serialize;
use serde_json::json;

use super::agent::Agent;
use super::event::HookTrigger;
use super::settings_json::SettingsJson;
use crate::git::real_path;

/// The agent ends the hook after this long. The hook gives up by itself much earlier.
const TIMEOUT_SECONDS: u32 = 10;
/// Matches this program by name or by path, quoted or not: `'/my tools/fixlens-0.2'`.
const PROGRAM_PATTERN: &str = r#"(\S*[/\\]|['"].*[/\\])?fixlens[\w.-]*['"]?"#;

/// What `install` or `uninstall` did.
#[derive(Serialize)]
pub struct SettingsEdit {
    pub settings: PathBuf,
    /// Whether the settings hold the hook now.
    pub installed: bool,
    pub changed: bool,
}

pub fn install(file: &Path, agent: Agent, trigger: HookTrigger) -> Result<SettingsEdit> {
    let mut command = format!("{} hook {agent}", program());
    if trigger == HookTrigger::ReadOrEdit {
        command += " --on-read";
    }
    let group = json!({
        "matcher": agent.tool_matcher(trigger),
        "hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}],
    });

    let mut settings = read(file)?;
    let own_command = own_command_pattern(agent);
    let changed = settings.group_running(&own_command)?.as_ref() != Some(&group);
    if changed {
        settings.remove_hooks_running(&own_command)?;
        settings.add_group(&group)?;
        write(file, &settings)?;
    }
    Ok(SettingsEdit {
        settings: file.to_owned(),
        installed: true,
        changed,
    })
}

pub fn uninstall(file: &Path, agent: Agent) -> Result<SettingsEdit> {
    let mut settings = read(file)?;
    let own_command = own_command_pattern(agent);
    let changed = settings.group_running(&own_command)?.is_some();
    if changed {
        settings.remove_hooks_running(&own_command)?;
        write(file, &settings)?;
    }
    Ok(SettingsEdit {
        settings: file.to_owned(),
        installed: false,
        changed,
    })
}

/// `fixlens` when PATH has it, which suits settings that a team shares; else this program's path.
fn program() -> String {
    if which::which("fixlens").is_ok() {
        return "fixlens".to_owned();
    }
    match std::env::current_exe() {
        Ok(path) => shell_quoted(&path.to_string_lossy()),
        Err(error) => {
            tracing::warn!("cannot find this program's path: {error}");
            "fixlens".to_owned()
        }
    }
}

fn shell_quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
    {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Matches a command that runs this hook, with any flags, and nothing else. A command such as
/// `lint && fixlens hook claude` is the user's own, and must stay.
fn own_command_pattern(agent: Agent) -> Regex {
    let pattern = format!(r"^{PROGRAM_PATTERN} ([^;&|]* )?hook {agent}( [^;&|]*)?$");
    Regex::new(&pattern).expect("the pattern of the hook's own command is valid")
}

fn read(file: &Path) -> Result<SettingsJson> {
    let parsed = match fs::read_to_string(file) {
        Ok(text) => SettingsJson::parse(&text),
        Err(error) if error.kind() == ErrorKind::NotFound => SettingsJson::parse(""),
        Err(error) => Err(error.into()),
    };
    parsed.map_err(|cause| {
        anyhow!(
            "{} is left as it is: {cause:#}; mend it and try again",
            file.display()
        )
    })
}

fn write(file: &Path, settings: &SettingsJson) -> Result<()> {
    // Settings are often a link into a folder of dotfiles, and must stay one. A file that does
    // not exist yet has no real path.
    let target = real_path(file).unwrap_or_else(|_| file.to_owned());
    replace(&target, &settings.text()).with_context(|| format!("cannot write {}", file.display()))
}

/// Replaces a file in one step, so that a full disk loses nothing.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a usual temporary file, this one gets the permissions of any new file of the user.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if file.exists() {
        let permissions = fs::metadata(file)?.permissions();
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(text.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}
