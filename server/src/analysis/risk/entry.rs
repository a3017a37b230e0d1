//! One row of the ranking: a unit with its signals' values and the reason for its place.
//!
//! A *unit* is the file or function that is ranked. A signal *fires* when its value is high enough
//! to count as a reason.

use schemars::JsonSchema;
use serde::Serialize;

use super::code_unit::{Churn, CodeUnit};
use super::coupling::Partner;
use super::ownership::Ownership;
use super::request::{RankBy, RiskRequest};
use super::signal::{Signal, SignalThresholds};
use crate::analysis::rounding::rounded;
use crate::analysis::show::Granularity;
use crate::model::{Complexity, FixNumbers, Symbol};

/// Further partners are counted but not named, which keeps an entry short.
const MAX_NAMED_PARTNERS: usize = 5;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
pub struct RiskEntry {
    pub path: String,
    /// The function's bare name; null for a file.
    pub symbol: Option<String>,
    pub qualified_name: Option<String>,
    /// The qualified name as the language writes it.
    pub display_name: Option<String>,
    /// From 1; null for a file, and for a function that the working copy has deleted.
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    /// Its own lines, without nested functions and tests.
    pub lines: u32,
    pub granularity: Granularity,
    /// From 0 to 100, and over 50 only for fixed code on which signals agree or that keeps
    /// breaking. In one signal's listing, that signal's strength.
    pub score: f64,
    pub signals: SignalValues,
    pub fired: Vec<Signal>,
    pub why: String,
    /// The function as it is committed.
    #[serde(skip)]
    pub at_head: Option<Symbol>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Signals")]
pub struct SignalValues {
    /// Left out of the ownership listing, so that no name stands beside a count of defects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<FixNumbers>,
    pub churn: Churn,
    /// Null without a grammar.
    pub complexity: Option<ComplexityEstimate>,
    pub coupling: CouplingSummary,
    /// Null when no person has changed it lately.
    pub ownership: Option<Ownership>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Estimate")]
pub struct ComplexityEstimate {
    #[serde(flatten)]
    pub complexity: Complexity,
    /// Always true: it is read from syntax, without types or macro expansion.
    pub estimate: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Coupling")]
pub struct CouplingSummary {
    pub partner_count: usize,
    pub partners: Vec<Partner>,
}

impl RiskEntry {
    /// `line` and `end_line` are left empty, because they depend on the working copy.
    pub(super) fn new(
        unit: &CodeUnit<'_>,
        score: f64,
        request: &RiskRequest,
        thresholds: SignalThresholds,
    ) -> RiskEntry {
        let mut signals = SignalValues::of(unit);
        let mut fired: Vec<Signal> = Signal::fired_by(unit, thresholds).collect();
        if request.signal == Some(Signal::Ownership) {
            // This listing names people, and no name may stand beside a count of defects.
            signals.fixes = None;
            fired.retain(|signal| *signal != Signal::Fixes);
        }
        let granularity = match unit.symbol {
            Some(_) => Granularity::Symbol,
            None => Granularity::File,
        };
        RiskEntry {
            path: unit.path.to_owned(),
            symbol: unit.symbol.map(|symbol| symbol.name.clone()),
            qualified_name: unit.symbol.map(|symbol| symbol.qualified_name.clone()),
            display_name: unit.symbol.map(|symbol| symbol.display_name().to_owned()),
            line: None,
            end_line: None,
            lines: unit.lines,
            granularity,
            score: rounded(score),
            signals,
            why: why_listed(unit, request, &fired),
            fired,
            at_head: unit.symbol.cloned(),
        }
    }
}

impl SignalValues {
    fn of(unit: &CodeUnit<'_>) -> SignalValues {
        let complexity = match unit.complexity {
            Ok(complexity) => Some(ComplexityEstimate {
                complexity,
                estimate: true,
            }),
            Err(_not_parsed) => None,
        };
        let named_partners = unit.partners.iter().take(MAX_NAMED_PARTNERS);
        SignalValues {
            fixes: Some(FixNumbers::of(unit.fixes)),
            churn: unit.churn,
            complexity,
            coupling: CouplingSummary {
                partner_count: unit.partners.len(),
                partners: named_partners.cloned().collect(),
            },
            ownership: unit.ownership.clone(),
        }
    }
}

/// Quotes the signals that put a unit in the list, as in "3 fixes, last 2 weeks ago; 3 changes".
fn why_listed(unit: &CodeUnit<'_>, request: &RiskRequest, fired: &[Signal]) -> String {
    let mut reasons: Vec<String> = Vec::new();
    if let Some(signal) = request.signal {
        if let Some(description) = signal.describe(unit) {
            reasons.push(description);
        }
    } else if fired.is_empty() {
        reasons.push("no signal fires, but the file changed lately".to_owned());
        if let Some(description) = Signal::Churn.describe(unit) {
            reasons.push(description);
        }
    } else {
        reasons.extend(fired.iter().filter_map(|signal| signal.describe(unit)));
    }

    let is_file_among_functions = request.by == RankBy::Symbol && unit.symbol.is_none();
    if is_file_among_functions {
        reasons.push(match unit.complexity {
            Ok(_) => "whole file, as it has no functions".to_owned(),
            Err(limit) => format!("whole file, as {limit}"),
        });
    }
    reasons.join("; ")
}
