//! Puts the hook into an agent's settings file, and takes it out again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde::Serialize;
use serde_json::{Value, json};

use super::agent::Agent;
use super::event::HookTrigger;
use super::settings_json::{InstalledHook, SettingsJson};
use crate::user_file;

/// The agent ends the hook after this long. The hook gives up by itself much earlier.
const TIMEOUT_SECONDS: u32 = 10;
const ON_READ_FLAG: &str = " --on-read";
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

/// An entry that is there already keeps what the user made of it: flags, timeout and matcher.
pub fn install(file: &Path, agent: Agent, trigger: HookTrigger) -> Result<SettingsEdit> {
    let own_command = own_command_pattern(agent);
    let changed = edit_settings(file, |settings| {
        match settings.hook_running(&own_command)? {
            Some(installed) => bring_up_to_date(settings, &installed, agent, trigger),
            None => {
                let command = with_trigger(&format!("{} hook {agent}", program()), trigger);
                let hook =
                    json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
                settings.add_group(&group_of(agent.tool_matcher(trigger), hook))
            }
        }
    })?;
    Ok(SettingsEdit {
        settings: file.to_owned(),
        installed: true,
        changed,
    })
}

pub fn uninstall(file: &Path, agent: Agent) -> Result<SettingsEdit> {
    let own_command = own_command_pattern(agent);
    let changed = edit_settings(file, |settings| settings.remove_hooks_running(&own_command))?;
    Ok(SettingsEdit {
        settings: file.to_owned(),
        installed: false,
        changed,
    })
}

fn bring_up_to_date(
    settings: &mut SettingsJson,
    installed: &InstalledHook,
    agent: Agent,
    trigger: HookTrigger,
) -> Result<()> {
    let own_command = own_command_pattern(agent);
    let command = with_trigger(&with_existing_program(&installed.command), trigger);
    let matcher = matcher_for(installed, agent, trigger);
    if matcher == installed.matcher {
        return settings.set_command(&own_command, &command);
    }
    // A new matcher must not reach the user's other hooks, so this one gets a group of its own.
    let mut hook = installed.hook.clone();
    hook["command"] = json!(command);
    settings.remove_hooks_running(&own_command)?;
    settings.add_group(&group_of(&matcher, hook))
}

fn group_of(matcher: &str, hook: Value) -> Value {
    json!({"matcher": matcher, "hooks": [hook]})
}

fn with_trigger(command: &str, trigger: HookTrigger) -> String {
    match trigger {
        HookTrigger::Edit => command.replace(ON_READ_FLAG, ""),
        HookTrigger::ReadOrEdit if command.contains(ON_READ_FLAG) => command.to_owned(),
        HookTrigger::ReadOrEdit => format!("{command}{ON_READ_FLAG}"),
    }
}

/// The command with this program in place of one whose path has gone, as it does in an upgrade.
fn with_existing_program(command: &str) -> String {
    let Some((named, arguments)) = split_program(command) else {
        return command.to_owned();
    };
    // Only the agent's shell knows where a bare name leads, and a team may share the file.
    if !Path::new(named).is_absolute() || Path::new(named).exists() {
        return command.to_owned();
    }
    format!("{} {arguments}", program())
}

/// The program without its quotes, and the rest. `None` if the word is only partly quoted.
fn split_program(command: &str) -> Option<(&str, &str)> {
    for quote in ['\'', '"'] {
        if let Some(quoted) = command.strip_prefix(quote) {
            let (program, rest) = quoted.split_once(quote)?;
            return Some((program, rest.strip_prefix(' ')?));
        }
    }
    command.split_once(' ')
}

/// The installed matcher, with the reading tool if the trigger needs it. An empty one and `*`
/// match every tool.
fn matcher_for(installed: &InstalledHook, agent: Agent, trigger: HookTrigger) -> String {
    let matcher = installed.matcher.as_str();
    if matcher == agent.tool_matcher(HookTrigger::ReadOrEdit) {
        return agent.tool_matcher(trigger).to_owned();
    }
    let reader = agent.reading_tool();
    let matches_reader = ["", "*"].contains(&matcher) || matcher.split('|').any(|it| it == reader);
    if trigger == HookTrigger::ReadOrEdit && !matches_reader {
        return format!("{reader}|{matcher}");
    }
    matcher.to_owned()
}

/// `fixlens` when PATH has it, which suits settings that a team shares; else this program's path.
fn program() -> String {
    if which::which("fixlens").is_ok() {
        return "fixlens".to_owned();
    }
    match std::env::current_exe() {
        Ok(path) if cfg!(windows) => quoted_for_windows(&path.to_string_lossy()),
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

/// The agent's shell may be `cmd.exe`, where single quotes do not quote, or Git's bash, where a
/// backslash escapes. Both take forward slashes and double quotes.
fn quoted_for_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    if path
        .chars()
        .all(|c| c.is_alphanumeric() || "/:._-".contains(c))
    {
        return path;
    }
    format!("\"{path}\"")
}

/// Matches a command that runs this hook, with any flags, and nothing else. A command such as
/// `lint && fixlens hook claude` is the user's own, and must stay.
fn own_command_pattern(agent: Agent) -> Regex {
    let pattern = format!(r"^{PROGRAM_PATTERN} ([^;&|]* )?hook {agent}( [^;&|]*)?$");
    Regex::new(&pattern).expect("the pattern of the hook's own command is valid")
}

/// Says whether `edit` changed anything. If not, a missing file stays missing.
fn edit_settings(file: &Path, edit: impl Fn(&mut SettingsJson) -> Result<()>) -> Result<bool> {
    let mut settings = parse(file, user_file::read(file)?.as_deref())?;
    let old_text = settings.text();
    edit(&mut settings)?;
    if settings.text() == old_text {
        return Ok(false);
    }
    // The agent may have saved its settings since they were read.
    user_file::update(file, |content| {
        let mut settings = parse(file, content)?;
        edit(&mut settings)?;
        Ok(settings.text().into_bytes())
    })?;
    Ok(true)
}

fn parse(file: &Path, content: Option<&[u8]>) -> Result<SettingsJson> {
    let text = str::from_utf8(content.unwrap_or_default()).context("it is not UTF-8");
    text.and_then(SettingsJson::parse).map_err(|cause| {
        anyhow!(
            "{} is left as it is: {cause:#}; mend it and try again",
            file.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_suits_both_shells_and_is_recognised_again() {
        for (path, written) in [
            (r"C:\tools\fixlens.exe", "C:/tools/fixlens.exe"),
            (r"C:\My Tools\fixlens.exe", r#""C:/My Tools/fixlens.exe""#),
        ] {
            assert_eq!(quoted_for_windows(path), written);
            let command = format!("{written} hook codex");
            assert!(own_command_pattern(Agent::Codex).is_match(&command));
        }
    }
}
