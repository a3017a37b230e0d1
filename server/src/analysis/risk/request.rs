//! What a caller can ask of the ranking.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::signal::Signal;

/// The default is every function of the repository, ranked by all signals.
#[derive(Clone, Debug, Default)]
pub struct RiskRequest {
    /// A file or folder; empty for the whole repository.
    pub path: String,
    pub by: RankBy,
    /// Orders the list by this signal alone.
    pub signal: Option<Signal>,
    /// How many entries to list; 0 for all.
    pub limit: usize,
}

/// Whether functions or whole files are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "By")]
pub enum RankBy {
    #[default]
    Symbol,
    File,
}

impl FromStr for RankBy {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<RankBy, &'static str> {
        match name {
            "symbol" | "function" => Ok(RankBy::Symbol),
            "file" => Ok(RankBy::File),
            _ => Err("expected symbol or file"),
        }
    }
}
