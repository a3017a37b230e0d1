//! The `[tracker]` section.
//!
//! Doc comments here are what editors show from the JSON schema. `expecting` and `rename` give a
//! section the name that it has in errors and in the schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::TicketUrl;

/// The issue tracker, whose types tell bugs from other work.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Tracker")]
#[schemars(rename = "Tracker")]
pub struct TrackerConfig {
    /// A CSV or JSON export of the tickets, as a path from the repository's root.
    pub export: Option<String>,
    /// The address of a ticket, with {key} in place of its key.
    pub url: Option<TicketUrl>,
    /// The types or labels that mean a bug. Default: Bug, Defect and the like.
    pub bug_types: Vec<String>,
}
