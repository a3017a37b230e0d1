//! The `[risk]` and `[systems]` sections.
//!
//! Doc comments here are what editors show from the JSON schema. `expecting` and `rename` give a
//! section the name that it has in errors and in the schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Count, Globs, Share};

/// When each signal of `fixlens risk` fires.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Risk")]
#[schemars(rename = "Risk")]
pub struct RiskConfig {
    /// The changes in the window at which churn fires. Default: 3.
    pub churn_changes: Count,
    /// The cyclomatic complexity of a function at which complexity fires. Default: 10.
    pub cyclomatic: Count,
    /// The commits that two files or functions must share to be coupled. Default: 3.
    pub coupling_support: Count,
    /// The share of one's commits that must also change the other. Default: 0.5.
    pub coupling_confidence: Share,
    /// An author with no commit in this many days up to the newest is not active. Default: 90.
    pub active_days: Count,
}

impl Default for RiskConfig {
    fn default() -> RiskConfig {
        RiskConfig {
            churn_changes: Count(3),
            cyclomatic: Count(10),
            coupling_support: Count(3),
            coupling_confidence: Share(0.5),
            active_days: Count(90),
        }
    }
}

/// What `fixlens systems` calls a system, and how it judges one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "struct Systems")]
#[schemars(rename = "Systems")]
pub struct SystemsConfig {
    /// How many folders deep a system's name goes. Default: 2, with large systems split further.
    pub depth: Option<Count>,
    /// Systems by name, each with its files. They take precedence over folders.
    pub named: BTreeMap<String, Globs>,
    /// How many days of history are judged. Default: the window.
    pub lookback_days: Option<Count>,
    /// The systems that changed in this many hours are listed. Default: 168, or all if none did.
    pub window_hours: Option<Count>,
    /// How many days back regression candidates go. Default: 14.
    pub regression_days: Count,
    /// A system with fewer changes gets no verdict. Default: 5.
    pub min_changes: Count,
    /// The fixes that a system needs to be called fragile, settling or coupled. Default: 3.
    pub min_fixes: Count,
    /// The share of changes that are fixes at which a system is fragile. Default: 0.35.
    pub fragile_share: Share,
    #[schemars(
        description = "The share of changes that are fixes up to which a busy system is \
        only fast-moving. Default: 0.2."
    )]
    pub calm_share: Share,
    /// The changes that make a system busy. Default: 8.
    pub busy_changes: Count,
}

impl Default for SystemsConfig {
    fn default() -> SystemsConfig {
        SystemsConfig {
            depth: None,
            named: BTreeMap::new(),
            lookback_days: None,
            window_hours: None,
            regression_days: Count(14),
            min_changes: Count(5),
            min_fixes: Count(3),
            fragile_share: Share(0.35),
            calm_share: Share(0.2),
            busy_changes: Count(8),
        }
    }
}
