//! Whether a clone holds all the history that an answer needs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much of the window's history this clone holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Completeness {
    #[default]
    Complete,
    Shallow,
    Partial,
}

impl Completeness {
    /// Cause and remedy, when something is missing.
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Completeness::Complete => None,
            Completeness::Shallow => Some(
                "This clone is shallow, so older fixes may be missing; \
                 `git fetch --unshallow` brings them.",
            ),
            Completeness::Partial => Some(
                "This clone is partial: some objects are missing, so some fixes count by path \
                 alone or not at all; `git fetch --refetch --no-filter` brings them.",
            ),
        }
    }
}
