//! The answers of `risk` and `systems`, cut down to what the dashboard shows of them.

use anyhow::Result;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::fixes::clip_subject;
use super::keys::FileOutline;
use crate::analysis::links::ticket_links;
use crate::analysis::risk::{RiskEntry, RiskRequest, Signal, risk};
use crate::analysis::systems::{
    CitedChange, System, SystemCounts, SystemVerdict, SystemsRequest, systems,
};
use crate::config::Count;
use crate::forge::{Forge, Link};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, SymbolKey};

/// Both lists are read from the top, and the commands give the rest.
const MAX_RISK_ROWS: usize = 300;
const MAX_SYSTEM_ROWS: usize = 200;
/// A window so long that every active system has changed in it.
const ANY_NUMBER_OF_HOURS: Count = Count(u32::MAX);

#[derive(Serialize, JsonSchema)]
pub struct RiskLeads {
    /// The top of the list that `fixlens risk` gives.
    entries: Vec<RiskRow>,
    total: usize,
    /// Why the list is empty, or what it rests on.
    note: Option<String>,
    /// When each signal fires, under this repository's config.
    signals: Vec<Definition<Signal>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{Term}Definition")]
struct Definition<Term> {
    term: Term,
    meaning: String,
}

#[derive(Serialize, JsonSchema)]
struct RiskRow {
    path: String,
    /// Names the function within its file; null for a file.
    key: Option<SymbolKey>,
    /// Null for a file without functions.
    qualified_name: Option<String>,
    /// The qualified name as the language writes it.
    display_name: Option<String>,
    line: Option<u32>,
    fired: Vec<Signal>,
    why: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SystemLeads {
    /// The top of the list that `fixlens systems` gives.
    entries: Vec<SystemRow>,
    total: usize,
    /// Why the list is empty, or what it rests on.
    note: Option<String>,
    /// What earns each verdict under this repository's config, the most pressing first.
    verdicts: Vec<Definition<SystemVerdict>>,
}

#[derive(Serialize, JsonSchema)]
struct SystemRow {
    name: String,
    verdict: SystemVerdict,
    percentile: u32,
    why: String,
    #[serde(flatten)]
    counts: SystemCounts,
    /// Those to read before believing the verdict.
    fixes: Vec<SystemFixRow>,
}

#[derive(Serialize, JsonSchema)]
struct SystemFixRow {
    commit: Id,
    date: String,
    subject: String,
    links: Vec<Link>,
}

impl RiskLeads {
    pub fn of(view: &View) -> Result<RiskLeads> {
        let request = RiskRequest {
            limit: MAX_RISK_ROWS,
            ..RiskRequest::default()
        };
        let ranking = risk(view, &request)?;
        let signals = Signal::ALL.map(|term| Definition {
            term,
            meaning: term.meaning(&view.scope.config.risk),
        });
        Ok(RiskLeads {
            entries: risk_rows(&view.scope, ranking.entries),
            signals: signals.into(),
            total: ranking.total,
            note: ranking.frame.note,
        })
    }
}

impl SystemLeads {
    /// Lists every active system, not only those that changed in the last days.
    pub fn of(scope: &Scope, forge: Option<&Forge>) -> Result<SystemLeads> {
        let request = SystemsRequest {
            window_hours: Some(ANY_NUMBER_OF_HOURS),
            limit: MAX_SYSTEM_ROWS,
            ..SystemsRequest::default()
        };
        let answer = systems(scope, &request)?;
        let note = if answer.systems.is_empty() {
            answer.frame.note.clone()
        } else {
            Some(answer.heading())
        };
        let rows = answer
            .systems
            .into_iter()
            .map(|system| system_row(scope, system, forge));
        let verdicts = SystemVerdict::ALL.map(|term| Definition {
            term,
            meaning: term.meaning(&scope.config.systems),
        });
        Ok(SystemLeads {
            verdicts: verdicts.into(),
            entries: rows.collect(),
            total: answer.active_systems,
            note,
        })
    }
}

fn risk_rows(scope: &Scope, entries: Vec<RiskEntry>) -> Vec<RiskRow> {
    let mut outlines = FxHashMap::default();
    let mut rows = Vec::new();
    for entry in entries {
        let mut key = None;
        if let Some(symbol) = &entry.at_head {
            let outline = outlines
                .entry(entry.path.clone())
                .or_insert_with(|| FileOutline::read(scope, &entry.path));
            key = Some(outline.key_of(symbol));
        }
        rows.push(risk_row(entry, key));
    }
    rows
}

fn risk_row(entry: RiskEntry, key: Option<SymbolKey>) -> RiskRow {
    RiskRow {
        key,
        path: entry.path,
        qualified_name: entry.qualified_name,
        display_name: entry.display_name,
        line: entry.line,
        fired: entry.fired,
        why: entry.why,
    }
}

fn system_row(scope: &Scope, system: System, forge: Option<&Forge>) -> SystemRow {
    let fixes = system
        .fixes
        .iter()
        .map(|fix| system_fix_row(scope, fix, forge));
    SystemRow {
        name: system.name,
        verdict: system.verdict,
        percentile: system.percentile,
        why: system.why,
        counts: system.counts,
        fixes: fixes.collect(),
    }
}

fn system_fix_row(scope: &Scope, fix: &CitedChange, forge: Option<&Forge>) -> SystemFixRow {
    let day = match fix.date.split_once('T') {
        Some((day, _time)) => day,
        None => &fix.date,
    };
    let mut links = match forge {
        Some(forge) => vec![forge.commit(&fix.commit)],
        None => Vec::new(),
    };
    links.extend(ticket_links(scope, &[fix.commit]));
    SystemFixRow {
        commit: fix.commit,
        date: day.to_owned(),
        subject: clip_subject(&fix.title()),
        links,
    }
}
