//! The answers of `risk` and `systems`, cut down to what the dashboard shows of them.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::fixes::clip_subject;
use crate::analysis::links::ticket_links;
use crate::analysis::risk::{RiskEntry, RiskRequest, Signal, risk};
use crate::analysis::systems::{
    CitedChange, System, SystemCounts, SystemVerdict, SystemsRequest, systems,
};
use crate::config::Count;
use crate::forge::{Forge, Link};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::Id;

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
}

#[derive(Serialize, JsonSchema)]
struct RiskRow {
    path: String,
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
        Ok(RiskLeads {
            entries: ranking.entries.into_iter().map(risk_row).collect(),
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
        Ok(SystemLeads {
            entries: rows.collect(),
            total: answer.active_systems,
            note,
        })
    }
}

fn risk_row(entry: RiskEntry) -> RiskRow {
    RiskRow {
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
