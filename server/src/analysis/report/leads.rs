//! The risk list and the systems, cut down to what the dashboard shows of them.

use anyhow::Result;
use serde::Serialize;

use super::files::MAX_SUBJECT_CHARS;
use crate::analysis::links::{Forge, Link};
use crate::analysis::risk::{self, Signal};
use crate::analysis::systems::{self, Cited, Counts, Verdict};
use crate::config::Count;
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, text};

const RISK_ENTRIES: usize = 300;
const SYSTEMS: usize = 200;

#[derive(Serialize)]
pub struct Leads<T> {
    /// The head of the list that the command of the same name gives.
    entries: Vec<T>,
    total: usize,
    /// Why the list is empty, or what it rests on.
    note: Option<String>,
}

#[derive(Serialize)]
pub struct Risky {
    path: String,
    /// Null for a file without functions.
    qualified_name: Option<String>,
    line: Option<u32>,
    fired: Vec<Signal>,
    why: String,
}

#[derive(Serialize)]
pub struct System {
    name: String,
    verdict: Verdict,
    percentile: u32,
    why: String,
    #[serde(flatten)]
    counts: Counts,
    /// Those to read before believing the verdict.
    fixes: Vec<Reading>,
}

#[derive(Serialize)]
struct Reading {
    commit: Id,
    date: String,
    subject: String,
    links: Vec<Link>,
}

pub fn risk(view: &View) -> Result<Leads<Risky>> {
    let risk = risk::risk(
        view,
        &risk::Request {
            limit: RISK_ENTRIES,
            ..risk::Request::default()
        },
    )?;
    let row = |risk::Entry {
                   path,
                   qualified_name,
                   line,
                   fired,
                   why,
                   ..
               }| Risky {
        path,
        qualified_name,
        line,
        fired,
        why,
    };
    Ok(Leads {
        entries: risk.entries.into_iter().map(row).collect(),
        total: risk.total,
        note: risk.frame.note,
    })
}

/// Every active system, not only those of the last days.
pub fn systems(scope: &Scope, forge: Option<&Forge>) -> Result<Leads<System>> {
    let request = systems::Request {
        window_hours: Some(Count(u32::MAX)),
        limit: SYSTEMS,
        ..systems::Request::default()
    };
    let answer = systems::systems(scope, &request)?;
    let reading = |cited: &Cited| Reading {
        commit: cited.commit,
        date: cited.date.chars().take_while(|c| *c != 'T').collect(),
        subject: text::clip(&cited.title(), MAX_SUBJECT_CHARS).into_owned(),
        links: forge
            .iter()
            .map(|forge| forge.commit(&cited.commit))
            .collect(),
    };
    let row = |systems::System {
                   name,
                   verdict,
                   percentile,
                   why,
                   counts,
                   fixes,
                   ..
               }| System {
        name,
        verdict,
        percentile,
        why,
        counts,
        fixes: fixes.iter().map(reading).collect(),
    };
    let note = if answer.systems.is_empty() {
        answer.frame.note.clone()
    } else {
        Some(answer.heading())
    };
    Ok(Leads {
        entries: answer.systems.into_iter().map(row).collect(),
        total: answer.active_systems,
        note,
    })
}
