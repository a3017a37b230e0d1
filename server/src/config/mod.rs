//! `.fixlens.toml`: its keys, their defaults, and errors that name the line.

mod analyses;
mod counting;
mod errors;
mod tracker;
mod values;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

pub use analyses::{RiskConfig, SystemsConfig};
pub use counting::{FixesConfig, PathsConfig, ShapesConfig, ThresholdsConfig};
pub use errors::FILE_NAME;
pub use tracker::TrackerConfig;
pub use values::{CommitPrefix, Count, Globs, MessagePattern, Positive, Share, TicketUrl};

/// Settings of fixlens for one repository.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The base branch. Default: origin/HEAD, else main or master, local or on origin, else HEAD.
    pub base: Option<String>,
    pub fixes: FixesConfig,
    pub tracker: TrackerConfig,
    pub paths: PathsConfig,
    pub shapes: ShapesConfig,
    pub thresholds: ThresholdsConfig,
    pub risk: RiskConfig,
    pub systems: SystemsConfig,
    /// The text that this was read from, which keys whatever is derived from it.
    #[serde(skip)]
    pub source: String,
}

impl Config {
    /// Reads the file's bytes as any editor saves them. An error is one line: file, line and cause.
    pub fn parse(bytes: &[u8]) -> Result<Config> {
        let source = decode_strictly(bytes)?;
        match toml::from_str::<Config>(&source) {
            Ok(config) => Ok(Config { source, ..config }),
            Err(error) => Err(errors::from_parser(&source, &error)),
        }
    }

    /// `error` as a fault of the value of `base`, which only the repository can check.
    pub fn wrong_base(&self, error: &anyhow::Error) -> anyhow::Error {
        let lines_above: String = self
            .source
            .split_inclusive('\n')
            .take_while(|line| !line.trim_start().starts_with("base"))
            .collect();
        errors::at_end_of(&lines_above, &error.to_string())
    }
}

/// UTF-8, or the UTF-16 that Notepad and PowerShell write, which has a byte order mark. Other bytes
/// are an error, since a pattern with a replaced character would quietly match nothing.
fn decode_strictly(bytes: &[u8]) -> Result<String> {
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed && let Some((before, _)) = text.split_once(char::REPLACEMENT_CHARACTER) {
        let cause = "the file is not UTF-8; save it with that encoding";
        return Err(errors::at_end_of(before, cause));
    }
    Ok(text.into_owned())
}
