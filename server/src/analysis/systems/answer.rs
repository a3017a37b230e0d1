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
    /// The branch or commit whose history was read.
    pub base: Option<String>,
    pub depth: u32,
    /// Whether large systems were split into parts below `depth`.
    pub split: bool,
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
    /// The function at each `FILE:LINE` of the focus.
    pub functions: Vec<FunctionFixes>,
}

#[derive(Serialize, JsonSchema)]
pub struct FunctionFixes {
    pub path: String,
    pub name: String,
    /// The line of its name on the base branch, from 1.
    pub line: u32,
    /// Its fixes in the lookback, newest first.
    pub fixes: Vec<CitedChange>,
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
    /// Whether it holds no whole file or folder.
    pub fn is_only_functions(&self) -> bool {
        self.functions.len() == self.focus.len()
    }

    /// What the candidates touched: "the files", or the names of the functions.
    pub fn subject(&self) -> String {
        if !self.is_only_functions() {
            return "the files".to_owned();
        }
        let mut names: Vec<&str> = Vec::new();
        for function in &self.functions {
            if !names.contains(&function.name.as_str()) {
                names.push(&function.name);
            }
        }
        names.join(", ")
    }

    fn title(&self) -> Option<String> {
        match (&self.label, &self.label_url) {
            (Some(label), Some(url)) => Some(format!("{label} ({url})")),
            (Some(only), None) | (None, Some(only)) => Some(only.clone()),
            (None, None) => None,
        }
    }
}
