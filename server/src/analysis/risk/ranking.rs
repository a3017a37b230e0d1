//! The answer of `fixlens risk`: the units of a survey in order of their score.
//!
//! A *unit* is the file or function that is ranked. The *survey* holds what was measured of each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::clusters::{Cluster, clusters_within};
use super::code_unit::CodeUnit;
use super::entry::RiskEntry;
use super::ownership::AuthorNames;
use super::request::{RankBy, RiskRequest};
use super::signal::Signal;
use super::survey::Survey;
use crate::analysis::frame::{Frame, truncate};
use crate::analysis::show::in_working_copy;
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Completeness, Symbol, SyntaxLimit, text};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Risk")]
pub struct RiskRanking {
    #[serde(flatten)]
    pub frame: Frame,
    pub by: RankBy,
    /// The one signal that orders the list, if only one does.
    pub signal: Option<Signal>,
    pub entries: Vec<RiskEntry>,
    /// Only in the coupling listing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<Vec<Cluster>>,
    /// How many entries there are, before the limit.
    pub total: usize,
    pub truncated: bool,
}

struct ScoredUnit<'a> {
    unit: &'a CodeUnit<'a>,
    score: f64,
}

/// Ranks the product code in the requested file or folder.
pub fn risk(view: &View, request: &RiskRequest) -> Result<RiskRanking> {
    let scope = &view.scope;
    ensure!(
        scope.is_folder(&request.path) || scope.blob(&request.path).is_some(),
        "no committed file is in {}; check the path",
        text::printable(&request.path)
    );
    let author_names = match request.signal {
        Some(Signal::Ownership) => AuthorNames::Shown,
        _ => AuthorNames::Hidden,
    };
    let survey = Survey::of(view, &request.path, author_names);
    let units = survey.units(request.by);

    let mut ranked = rank(&survey, &units, request);
    let total = ranked.len();
    tracing::debug!(units = units.len(), scored = total, "ranked the code");
    let mut truncated = truncate(&mut ranked, request.limit);
    let mut entries = Vec::with_capacity(ranked.len());
    for scored in &ranked {
        let entry = RiskEntry::new(scored.unit, scored.score, request, survey.thresholds());
        entries.push(entry);
    }
    add_line_numbers(scope, &mut entries, &ranked);

    let mut clusters = None;
    if request.signal == Some(Signal::Coupling) {
        let mut found = clusters_within(&survey.coupling_graph(request.by), &request.path);
        truncated |= truncate(&mut found, request.limit);
        clusters = Some(found);
    }

    let frame = Frame::new(&scope.clock, completeness(view, &units));
    Ok(RiskRanking {
        frame: frame.noting(note(view, request, &units, &entries)),
        by: request.by,
        signal: request.signal,
        entries,
        clusters,
        total,
        truncated,
    })
}

/// The units that score above 0, highest first. Ties stay in the order of paths and lines.
fn rank<'a>(
    survey: &Survey<'_>,
    units: &'a [CodeUnit<'a>],
    request: &RiskRequest,
) -> Vec<ScoredUnit<'a>> {
    let mut ranked = Vec::new();
    for unit in units {
        let score = match request.signal {
            Some(signal) => signal.strength(unit),
            None => survey.score(unit, request.by),
        };
        if score > 0.0 {
            ranked.push(ScoredUnit { unit, score });
        }
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// The listed functions of one file, each with the index of its entry.
#[derive(Default)]
struct ListedFunctions<'a> {
    symbols: Vec<&'a Symbol>,
    entry_indexes: Vec<usize>,
}

/// Gives each function's entry the lines that it has in the working copy. The entries are grouped
/// by file first, so that an edited file is compared with the head only once.
fn add_line_numbers(scope: &Scope, entries: &mut [RiskEntry], ranked: &[ScoredUnit<'_>]) {
    let mut by_file: BTreeMap<&str, ListedFunctions<'_>> = BTreeMap::new();
    for (index, scored) in ranked.iter().enumerate() {
        if let Some(symbol) = scored.unit.symbol {
            let functions = by_file.entry(scored.unit.path).or_default();
            functions.symbols.push(symbol);
            functions.entry_indexes.push(index);
        }
    }
    for (path, functions) in by_file {
        let placed = in_working_copy(scope, path, &functions.symbols);
        for (index, symbol) in functions.entry_indexes.into_iter().zip(placed) {
            if let Some(symbol) = symbol {
                entries[index].line = Some(symbol.line + 1);
                entries[index].end_line = Some(symbol.end_line + 1);
            }
        }
    }
}

/// The ranking also reads files that no fix touched, which a partial clone may lack.
fn completeness(view: &View, units: &[CodeUnit<'_>]) -> Completeness {
    let lacks_a_file = units
        .iter()
        .any(|unit| unit.complexity == Err(SyntaxLimit::Missing));
    if lacks_a_file {
        return Completeness::Partial;
    }
    view.completeness()
}

/// Says why the list is empty, or that it rests on a window without commits.
fn note(
    view: &View,
    request: &RiskRequest,
    units: &[CodeUnit<'_>],
    entries: &[RiskEntry],
) -> Option<String> {
    let place = if request.path.is_empty() {
        "this repository".into()
    } else {
        text::printable(&request.path)
    };
    if view.scope.head.is_none() || view.is_stale() {
        return Some(view.why_empty(&place));
    }
    if !entries.is_empty() {
        return None;
    }
    if units.is_empty() {
        return Some(format!(
            "There is no product code in {place}; tests, docs and generated files are not ranked."
        ));
    }
    let clock = &view.scope.clock;
    let window = format!("in the last {}{}", clock.window(), clock.as_of_suffix());
    Some(match request.signal {
        None => format!("No signal fires in {place} {window}."),
        Some(Signal::Fixes) => format!("No counted fix in {place} {window}."),
        Some(Signal::Churn) => format!("No code changed in {place} {window}."),
        Some(Signal::Complexity) => {
            format!("No file in {place} has a grammar, so complexity is unknown.")
        }
        Some(Signal::Coupling) => {
            format!("Nothing changed together often enough in {place} {window}.")
        }
        Some(Signal::Ownership) => format!("No person has changed {place} lately."),
    })
}
