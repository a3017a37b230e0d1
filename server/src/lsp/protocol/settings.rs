//! The editor's settings: what shows, and which days count.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::history::Options;
use crate::model::AsOf;

/// The name under which editors keep these settings.
pub const SECTION: &str = "fixlens";
/// Far more than any history, and little enough that the window's start is a valid date.
const MAX_WINDOW_DAYS: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditorSettings {
    /// How the numbers of fixes are shown.
    pub counts: CountStyle,
    pub hover: HoverArea,
    /// Mark a file that was fixed often and lately.
    pub magnet_hint: bool,
    /// Mark an edit that undoes a fix, or rewrites its lines.
    pub fix_guard: bool,
    as_of: Option<AsOf>,
    window: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CountStyle {
    #[default]
    Lens,
    Inlay,
    Hint,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HoverArea {
    #[default]
    Declaration,
    Body,
    Off,
}

impl Default for EditorSettings {
    fn default() -> EditorSettings {
        EditorSettings {
            counts: CountStyle::default(),
            hover: HoverArea::default(),
            magnet_hint: true,
            fix_guard: true,
            as_of: None,
            window: None,
        }
    }
}

impl EditorSettings {
    /// Takes the settings that `sent` names, bare or in their section. Returns a sentence for each
    /// that is wrong.
    pub fn update(&mut self, sent: &Value) -> Vec<String> {
        let Some(fields) = sent.get(SECTION).unwrap_or(sent).as_object() else {
            return Vec::new();
        };
        let mut complaints = Vec::new();
        for (name, value) in fields {
            // Some clients send all their settings, among which `window` is a section.
            if value.is_object() {
                continue;
            }
            let name = name.strip_prefix("fixlens.").unwrap_or(name);
            if let Err(reason) = self.set(name, value) {
                complaints.push(format!(
                    "The setting {name} keeps its last value: {reason}."
                ));
            }
        }
        complaints
    }

    /// The server's command-line flags, overruled by these settings.
    pub fn overrule(&self, flags: &Options) -> Options {
        Options {
            as_of: self.as_of.unwrap_or(flags.as_of),
            window: self.window.or(flags.window),
            ..flags.clone()
        }
    }

    /// The error says what is wrong with the value. An unknown name is no error.
    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let default = EditorSettings::default();
        match name {
            "counts" => self.counts = parse(value)?.unwrap_or(default.counts),
            "hover" => self.hover = parse(value)?.unwrap_or(default.hover),
            "magnetHint" => self.magnet_hint = parse(value)?.unwrap_or(default.magnet_hint),
            "fixGuard" => self.fix_guard = parse(value)?.unwrap_or(default.fix_guard),
            "asOf" => self.as_of = parse_as_of(value)?,
            "window" => self.window = parse_window(value)?,
            _ => {} // Clients also send the settings that only they act on.
        }
        Ok(())
    }
}

/// Whether the editor sent any setting, and not just `null` or `{}`.
pub fn names_any(sent: &Value) -> bool {
    sent.as_object().is_some_and(|fields| !fields.is_empty())
}

/// `None` for null, which stands for the default.
fn parse<T: DeserializeOwned>(value: &Value) -> Result<Option<T>, String> {
    Option::deserialize(value).map_err(|error| error.to_string())
}

fn parse_as_of(value: &Value) -> Result<Option<AsOf>, String> {
    match parse::<String>(value)? {
        Some(text) if !text.is_empty() => Ok(Some(text.parse()?)),
        _ => Ok(None),
    }
}

fn parse_window(value: &Value) -> Result<Option<u32>, String> {
    match parse(value) {
        Ok(None) => Ok(None),
        Ok(Some(days @ 1..=MAX_WINDOW_DAYS)) => Ok(Some(days)),
        _ => Err(format!(
            "expected a number of days from 1 to {MAX_WINDOW_DAYS}"
        )),
    }
}
