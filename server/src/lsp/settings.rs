//! The editor's settings: which surfaces show, and when the window ends.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::AsOf;
use crate::view::Options;

pub const SECTION: &str = "fixlens";

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    #[default]
    Lens,
    Inlay,
    Hint,
    Off,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hover {
    #[default]
    Declaration,
    Body,
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub counts: Counts,
    pub hover: Hover,
    pub magnet_hint: bool,
    pub fix_guard: bool,
    as_of: Option<AsOf>,
    window: Option<u32>,
}

impl Default for Settings {
    fn default() -> Settings {
        let (counts, hover) = Default::default();
        Settings {
            counts,
            hover,
            magnet_hint: true,
            fix_guard: true,
            as_of: None,
            window: None,
        }
    }
}

/// `None` for null, which stands for the default.
fn read<T: DeserializeOwned>(value: &Value) -> Result<Option<T>, String> {
    Option::deserialize(value).map_err(|error| error.to_string())
}

impl Settings {
    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        match name {
            "counts" => self.counts = read(value)?.unwrap_or_default(),
            "hover" => self.hover = read(value)?.unwrap_or_default(),
            "magnetHint" => self.magnet_hint = read(value)?.unwrap_or(true),
            "fixGuard" => self.fix_guard = read(value)?.unwrap_or(true),
            "asOf" => {
                self.as_of = read::<String>(value)?
                    .filter(|text| !text.is_empty())
                    .map(|at| at.parse())
                    .transpose()?;
            }
            "window" => match read(value) {
                Ok(days @ (None | Some(1..=1_000_000))) => self.window = days,
                _ => return Err("expected a number of days from 1 to 1000000".to_owned()),
            },
            _ => {}
        }
        Ok(())
    }

    /// Takes the settings that `sent` names, bare or in their section, and says what is wrong with any.
    pub fn update(&mut self, sent: &Value) -> Vec<String> {
        let fields = sent
            .get(SECTION)
            .unwrap_or(sent)
            .as_object()
            .into_iter()
            .flatten();
        // Some clients send all their settings, among which `window` is a section.
        let complaints =
            fields
                .filter(|(_, value)| !value.is_object())
                .filter_map(|(name, value)| {
                    let name = name.strip_prefix("fixlens.").unwrap_or(name);
                    Some(format!(
                        "The setting {name} keeps its last value: {}.",
                        self.set(name, value).err()?
                    ))
                });
        complaints.collect()
    }

    /// The server's own flags, overruled by these settings.
    pub fn options(&self, flags: &Options) -> Options {
        Options {
            as_of: self.as_of.unwrap_or(flags.as_of),
            window: self.window.or(flags.window),
            ..flags.clone()
        }
    }
}
