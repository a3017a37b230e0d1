//! What a caller can ask about systems, and what applies where the caller says nothing.
//!
//! A *system* is a folder, or a set of files that the config names. The *lookback* is the span of
//! days whose changes are judged.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Count;
use crate::history::Scope;

const DEFAULT_DEPTH: u32 = 2;
const DEFAULT_WINDOW_HOURS: u32 = 7 * 24;

/// What is left out comes from `[systems]` in the config.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Request")]
pub struct SystemsRequest {
    /// How many folders deep a system's name goes. By default 2, with large systems split further.
    pub depth: Option<Count>,
    /// How many days of history are judged; 180 by default.
    pub lookback_days: Option<Count>,
    /// List the systems that changed in this many hours; a week by default.
    pub window_hours: Option<Count>,
    /// Instead, list the systems of these files with all their fixes, and the commits that lately
    /// touched the files. `FILE:LINE` narrows that to the function at the line.
    pub focus: Vec<String>,
    /// How many days back those commits go; 14 by default.
    pub regression_days: Option<Count>,
    /// What the focus is about, such as a ticket's title.
    pub label: Option<String>,
    pub label_url: Option<String>,
    /// Also list the fixes anywhere whose messages hold one of these.
    pub keywords: Vec<String>,
    /// How many systems and keyword matches to list.
    pub limit: usize,
}

/// The numbers of a request, each taken from the request, else the config, else the default.
pub struct SystemsSettings {
    pub depth: u32,
    /// Whether large systems are split. They are unless somebody chose a depth or named systems.
    pub may_split: bool,
    pub lookback_days: u32,
    pub window_hours: u32,
    /// Whether the request or the config chose `window_hours`.
    pub is_window_chosen: bool,
    pub regression_days: u32,
}

impl SystemsSettings {
    pub fn of(scope: &Scope, request: &SystemsRequest) -> SystemsSettings {
        let config = &scope.config.systems;
        // The global `--window` flag outranks the config, as any flag does.
        let lookback_days = request
            .lookback_days
            .or(scope.options.window.map(Count))
            .or(config.lookback_days)
            .unwrap_or(Count(scope.clock.window_days));
        let window_hours = request.window_hours.or(config.window_hours);
        let depth = request.depth.or(config.depth);
        SystemsSettings {
            depth: depth.map_or(DEFAULT_DEPTH, |depth| depth.get()),
            may_split: depth.is_none() && config.named.is_empty(),
            lookback_days: lookback_days.get(),
            window_hours: window_hours.map_or(DEFAULT_WINDOW_HOURS, |hours| hours.get()),
            is_window_chosen: window_hours.is_some(),
            regression_days: request
                .regression_days
                .unwrap_or(config.regression_days)
                .get(),
        }
    }
}
