//! Where bugs live: files or functions ranked by their signals, each with its reason.

mod coupling;
mod footprints;
mod ownership;
mod score;
mod signals;
mod survey;

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::frame::{Frame, truncate};
use super::show::{Granularity, in_working_copy};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Completeness, Limit, Symbol, text};
use crate::paths;
pub use coupling::{Cluster, Member, MissingPartner, missing_partners};
pub(super) use ownership::is_bot;
use signals::Triggers;
pub use signals::{Signal, Signals};
pub use survey::{Survey, Unit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum By {
    #[default]
    Symbol,
    File,
}

impl FromStr for By {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<By, &'static str> {
        match name {
            "symbol" | "function" => Ok(By::Symbol),
            "file" => Ok(By::File),
            _ => Err("expected symbol or file"),
        }
    }
}

/// The default is every function of the repository, by all signals.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A file or folder; empty for the whole repository.
    pub path: String,
    pub by: By,
    pub signal: Option<Signal>,
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Risk {
    #[serde(flatten)]
    pub frame: Frame,
    pub by: By,
    /// The one signal that orders the list, if only one does.
    pub signal: Option<Signal>,
    pub entries: Vec<Entry>,
    /// Only in the coupling listing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<Vec<Cluster>>,
    /// How many entries there are, before the limit.
    pub total: usize,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Entry {
    pub path: String,
    /// The function's bare name; null for a file.
    pub symbol: Option<String>,
    pub qualified_name: Option<String>,
    /// From 1; null for a file, and for a function that the working copy has deleted.
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    /// Its own lines, without nested functions and tests.
    pub lines: u32,
    pub granularity: Granularity,
    /// From 0 to 100, over 50 where several signals agree. In one signal's listing, that signal's strength.
    pub score: f64,
    pub signals: Signals,
    pub fired: Vec<Signal>,
    pub why: String,
}

/// To four decimals, which is all that JSON needs.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

impl Survey<'_> {
    fn triggers<'a>(&self, scope: &'a Scope) -> Triggers<'a> {
        Triggers {
            config: &scope.config.risk,
            has_several_authors: self.people.are_several(),
        }
    }

    /// What orders `unit` in the list of one signal or of all; 0 keeps it out.
    pub fn score(&self, scope: &Scope, unit: &Unit<'_>, by: By, signal: Option<Signal>) -> f64 {
        signal.map_or_else(
            || score::score(unit, by, self.triggers(scope)),
            |signal| signal.strength(unit),
        )
    }
}

fn entry(unit: &Unit<'_>, score: f64, request: &Request, triggers: Triggers<'_>) -> Entry {
    let tells_fixes = request.signal != Some(Signal::Ownership);
    let told = Signal::ALL
        .into_iter()
        .filter(|signal| tells_fixes || *signal != Signal::Fixes);
    let fired: Vec<Signal> = told.filter(|signal| signal.fires(unit, triggers)).collect();
    let quoted = match request.signal {
        Some(signal) => &[signal][..],
        None if fired.is_empty() => &[Signal::Churn],
        None => &fired,
    };
    let reasons = quoted.iter().filter_map(|signal| signal.describe(unit));
    let is_bystander = request.signal.is_none() && fired.is_empty();
    let reasons = is_bystander
        .then(|| "no signal fires, but the file changed lately".to_owned())
        .into_iter()
        .chain(reasons);
    let is_stand_in = request.by == By::Symbol && unit.symbol.is_none();
    let whole = is_stand_in.then(|| match unit.complexity {
        Ok(_) => "whole file, as it has no functions".to_owned(),
        Err(limit) => format!("whole file, as {limit}"),
    });
    Entry {
        path: unit.path.to_owned(),
        symbol: unit.symbol.map(|symbol| symbol.name.clone()),
        qualified_name: unit.symbol.map(|symbol| symbol.qualified_name.clone()),
        line: None,
        end_line: None,
        lines: unit.lines,
        granularity: unit
            .symbol
            .map_or(Granularity::File, |_| Granularity::Symbol),
        score: rounded(score),
        signals: Signals::of(unit, tells_fixes),
        why: reasons.chain(whole).collect::<Vec<_>>().join("; "),
        fired,
    }
}

/// Gives each function's entry its lines in the working copy.
fn place<'a>(scope: &Scope, entries: &mut [Entry], units: impl Iterator<Item = &'a Unit<'a>>) {
    let mut by_file: BTreeMap<&str, (Vec<&mut Entry>, Vec<&Symbol>)> = BTreeMap::new();
    for (entry, unit) in entries.iter_mut().zip(units) {
        if let Some(symbol) = unit.symbol {
            let file = by_file.entry(unit.path).or_default();
            file.0.push(entry);
            file.1.push(symbol);
        }
    }
    for (path, (entries, symbols)) in by_file {
        for (entry, now) in entries
            .into_iter()
            .zip(in_working_copy(scope, path, &symbols))
        {
            (entry.line, entry.end_line) = now.map(|now| (now.line + 1, now.end_line + 1)).unzip();
        }
    }
}

/// Why the list is empty, or rests on less than it seems to.
fn caveat(view: &View, request: &Request, has_units: bool, has_entries: bool) -> Option<String> {
    let place = if request.path.is_empty() {
        "this repository".into()
    } else {
        text::plain(&request.path)
    };
    let span = format!(
        "in {place} in the last {}{}",
        view.scope.clock.window(),
        view.scope.clock.as_of_suffix()
    );
    Some(match request.signal {
        _ if view.scope.head.is_none() || view.is_stale() => view.why_empty(&place),
        _ if has_entries => return None,
        _ if !has_units => {
            format!(
                "There is no product code in {place}; tests, docs and generated files are not ranked."
            )
        }
        None => format!("No signal fires {span}."),
        Some(Signal::Fixes) => format!("No counted fix {span}."),
        Some(Signal::Churn) => format!("No code changed {span}."),
        Some(Signal::Complexity) => {
            format!("No file in {place} has a grammar, so complexity is unknown.")
        }
        Some(Signal::Coupling) => format!("Nothing changed together often enough {span}."),
        Some(Signal::Ownership) => format!("No person has changed {place} lately."),
    })
}

pub fn risk(view: &View, request: &Request) -> Result<Risk> {
    let (
        scope,
        Request {
            by, signal, limit, ..
        },
    ) = (&view.scope, request.clone());
    let is_known = scope.is_folder(&request.path) || scope.blob(&request.path).is_some();
    ensure!(
        is_known,
        "no committed file is in {}; check the path",
        text::plain(&request.path)
    );
    let survey = Survey::of(view, &request.path, signal == Some(Signal::Ownership));
    let units = survey.units(by);
    let scored = units
        .iter()
        .map(|unit| (survey.score(scope, unit, by, signal), unit));
    let mut ranked: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (total, mut truncated) = (ranked.len(), truncate(&mut ranked, limit));
    let triggers = survey.triggers(scope);
    let mut entries: Vec<Entry> = ranked
        .iter()
        .map(|(score, unit)| entry(unit, *score, request, triggers))
        .collect();
    place(scope, &mut entries, ranked.iter().map(|(_, unit)| *unit));
    let clusters = (signal == Some(Signal::Coupling)).then(|| {
        let mut clusters = survey
            .couplings(by)
            .clusters(|file| paths::is_within(file, &request.path));
        truncated |= truncate(&mut clusters, limit);
        clusters
    });
    let lacks_contents = units
        .iter()
        .any(|unit| unit.complexity == Err(Limit::Missing));
    let history = if lacks_contents {
        Completeness::Partial
    } else {
        view.completeness()
    };
    let frame = Frame::new(&scope.clock, history).noting(caveat(
        view,
        request,
        !units.is_empty(),
        total > 0,
    ));
    Ok(Risk {
        frame,
        by,
        signal,
        entries,
        clusters,
        total,
        truncated,
    })
}
