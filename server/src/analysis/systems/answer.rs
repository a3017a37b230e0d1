//! The answer of `fixlens systems`, as a value.
//!
//! A *system* is a folder, or a set of files that the config names. The *lookback* is the span of
//! days whose changes are judged.

use schemars::JsonSchema;
use serde::Serialize;

use super::landing::{CitedChange, Landing};
use super::system::System;
use crate::analysis::frame::Frame;
use crate::model::text::{count, percent};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Systems")]
pub struct SystemsAnswer {
    #[serde(flatten)]
    pub frame: Frame,
    /// The branch or commit whose first parents were read.
    pub base: Option<String>,
    pub depth: u32,
    pub lookback_days: u32,
    pub window_hours: u32,
    /// The systems with a change in the lookback.
    pub active_systems: usize,
    /// The share of all changes to product code that are fixes, to compare a system's with.
    pub fix_share: f64,
    pub systems: Vec<System>,
    #[serde(flatten)]
    pub focus: Option<SystemsFocus>,
    /// Fixes anywhere whose messages hold a keyword, newest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword_matches: Option<Vec<CitedChange>>,
    pub truncated: bool,
    /// Every change of the lookback, newest first.
    #[serde(skip)]
    pub changes: Vec<Landing>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Focus")]
pub struct SystemsFocus {
    pub focus: Vec<String>,
    pub label: Option<String>,
    pub label_url: Option<String>,
    pub regression_days: u32,
    /// Every change that touched the files in those days, newest first: a place to look, not a
    /// ranking.
    pub regression_candidates: Vec<CitedChange>,
}

impl SystemsAnswer {
    /// What the verdicts rest on, in two sentences. The dashboard's data holds them as a note.
    pub fn heading(&self) -> String {
        let label = match self.focus.as_ref().and_then(SystemsFocus::title) {
            Some(title) => format!("{title}: "),
            None => String::new(),
        };
        let as_of = match &self.frame.as_of {
            Some(date) => format!(", as of {date}"),
            None => String::new(),
        };
        format!(
            "{label}{} on {} in the last {}{as_of}; {} of all changes are fixes. \
             Verdicts are leads: read the fixes first.",
            count(self.active_systems, "active system"),
            self.base.as_deref().unwrap_or("HEAD"),
            count(self.lookback_days as usize, "day"),
            percent(self.fix_share),
        )
    }
}

impl SystemsFocus {
    fn title(&self) -> Option<String> {
        match (&self.label, &self.label_url) {
            (Some(label), Some(url)) => Some(format!("{label} ({url})")),
            (Some(only), None) | (None, Some(only)) => Some(only.clone()),
            (None, None) => None,
        }
    }
}
