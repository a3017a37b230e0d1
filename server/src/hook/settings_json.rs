//! Finds, adds and removes hooks in the text of an agent's settings.
//!
//! Both agents list their hooks by event, in groups that each have a pattern of tool names:
//!
//! ```json
//! {"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"command": "lint"}]}]}}
//! ```

use anyhow::{Result, anyhow, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::json_edit::{JsonDocument, JsonNode};

/// The settings are written back as they were, with their mark, which decoding would lose.
const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct SettingsJson {
    has_byte_order_mark: bool,
    document: JsonDocument,
}

pub struct InstalledHook {
    /// That of its group.
    pub matcher: String,
    pub command: String,
    /// All of it, with the command.
    pub hook: Value,
}

/// A hook, and each value that holds it, from the outermost to the innermost.
struct ListedHook<'a> {
    events: &'a JsonNode,
    groups: &'a JsonNode,
    group: &'a JsonNode,
    hooks: &'a JsonNode,
    hook: &'a JsonNode,
}

impl SettingsJson {
    /// An empty text stands for empty settings.
    pub fn parse(text: &str) -> Result<SettingsJson> {
        let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        if body.trim().is_empty() {
            return SettingsJson::parse("{}\n");
        }
        check_shape(body)?;
        Ok(SettingsJson {
            has_byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
            document: JsonDocument::parse(body.to_owned())?,
        })
    }

    pub fn text(&self) -> String {
        if self.has_byte_order_mark {
            return format!("{BYTE_ORDER_MARK}{}", self.document.text());
        }
        self.document.text().to_owned()
    }

    /// The first hook whose command matches.
    pub fn hook_running(&self, command: &Regex) -> Result<Option<InstalledHook>> {
        let Some(listed) = self.find_hook(command)? else {
            return Ok(None);
        };
        let group = self.document.value(listed.group)?;
        let hook = self.document.value(listed.hook)?;
        Ok(Some(InstalledHook {
            matcher: group["matcher"].as_str().unwrap_or_default().to_owned(),
            command: hook["command"].as_str().unwrap_or_default().to_owned(),
            hook,
        }))
    }

    /// Gives the first hook whose command matches `old` another one.
    pub fn set_command(&mut self, old: &Regex, new: &str) -> Result<()> {
        if let Some(listed) = self.find_hook(old)?
            && let Some(command) = listed.hook.property("command")
            && self.document.value(command)? != new
        {
            self.document = self.document.with_value(command, &json!(new))?;
        }
        Ok(())
    }

    /// Adds a group after the others.
    pub fn add_group(&mut self, group: &Value) -> Result<()> {
        let document = &self.document;
        let root = document.root();
        self.document = match root.property("hooks") {
            None => document.with_property(root, "hooks", &json!({"PreToolUse": [group]}))?,
            Some(events) => match events.property("PreToolUse") {
                None => document.with_property(events, "PreToolUse", &json!([group]))?,
                Some(groups) => document.with_item(groups, group)?,
            },
        };
        Ok(())
    }

    /// Removes each hook whose command matches, and each section that this would leave empty.
    pub fn remove_hooks_running(&mut self, command: &Regex) -> Result<()> {
        while let Some(listed) = self.find_hook(command)? {
            let document = &self.document;
            self.document = if listed.hooks.children().len() > 1 {
                document.without(listed.hooks, listed.hook)?
            } else if listed.groups.children().len() > 1 {
                document.without(listed.groups, listed.group)?
            } else if listed.events.children().len() > 1 {
                document.without(listed.events, listed.groups)?
            } else {
                document.without(document.root(), listed.events)?
            };
        }
        Ok(())
    }

    fn find_hook(&self, command: &Regex) -> Result<Option<ListedHook<'_>>> {
        let Some(events) = self.document.root().property("hooks") else {
            return Ok(None);
        };
        let Some(groups) = events.property("PreToolUse") else {
            return Ok(None);
        };
        for group in groups.children() {
            let Some(hooks) = group.property("hooks") else {
                continue;
            };
            for hook in hooks.children() {
                if runs(&self.document.value(hook)?, command) {
                    return Ok(Some(ListedHook {
                        events,
                        groups,
                        group,
                        hooks,
                        hook,
                    }));
                }
            }
        }
        Ok(None)
    }
}

/// The editing parser also takes comments and loose commas, so a strict one checks the text first.
fn check_shape(text: &str) -> Result<()> {
    let settings: Value =
        serde_json::from_str(text).map_err(|error| anyhow!("it is not valid JSON ({error})"))?;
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
    Ok(())
}

fn runs(hook: &Value, command: &Regex) -> bool {
    let line = hook["command"].as_str();
    line.is_some_and(|line| command.is_match(line))
}
