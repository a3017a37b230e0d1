//! How often the hook spoke, and what the agents' own transcripts show them doing afterwards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::agent::Agent;
use super::records::{Firing, HookRecords, RecordedFirings};
use super::transcript::Transcript;
use crate::model::text::count;
use crate::paths;

/// Git abbreviates a hash to no fewer digits than this by default.
const SHORTEST_HASH: usize = 7;

#[derive(Serialize)]
pub struct HookStats {
    #[serde(flatten)]
    pub all: FiringCounts,
    pub agents: BTreeMap<Agent, FiringCounts>,
    /// How many times a conversation was told that it undoes a fix.
    pub undone_fixes: usize,
    /// The folder of the records.
    pub records: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Default, Serialize)]
pub struct FiringCounts {
    pub fired: usize,
    pub conversations: usize,
    /// The firings whose transcript can still be read. The next two are among these.
    pub with_transcript: usize,
    pub read_history: usize,
    pub ran_tests: usize,
}

pub fn stats() -> Result<HookStats> {
    let records = HookRecords::open()?;
    let recorded = records.read_all();
    let mut all: Vec<&Firing> = recorded.firings.iter().collect();
    let undone_fixes = all.iter().filter(|one| one.undone_fix.is_some()).count();
    all.retain(|firing| !firing.same_firing);
    let transcripts = read_transcripts(&all);

    let mut firings_by_agent: BTreeMap<Agent, Vec<&Firing>> = BTreeMap::new();
    for firing in &all {
        firings_by_agent
            .entry(firing.agent)
            .or_default()
            .push(firing);
    }
    let mut agents = BTreeMap::new();
    for (agent, firings) in firings_by_agent {
        agents.insert(agent, count_firings(&firings, &transcripts));
    }
    Ok(HookStats {
        all: count_firings(&all, &transcripts),
        agents,
        undone_fixes,
        records: records.folder().to_owned(),
        note: note(&recorded),
    })
}

/// The transcripts that are still there. Each is read once, however many firings it holds.
fn read_transcripts<'a>(firings: &[&'a Firing]) -> BTreeMap<&'a Path, Transcript> {
    let files: BTreeSet<&Path> = firings
        .iter()
        .filter_map(|firing| firing.transcript.as_deref())
        .collect();
    let mut transcripts = BTreeMap::new();
    for file in files {
        match Transcript::read(file) {
            Ok(transcript) => {
                transcripts.insert(file, transcript);
            }
            Err(error) => tracing::debug!("no transcript at {}: {error:#}", file.display()),
        }
    }
    transcripts
}

fn count_firings(firings: &[&Firing], transcripts: &BTreeMap<&Path, Transcript>) -> FiringCounts {
    let sessions: BTreeSet<&String> = firings.iter().map(|firing| &firing.session).collect();
    let mut counts = FiringCounts {
        fired: firings.len(),
        conversations: sessions.len(),
        ..FiringCounts::default()
    };
    for firing in firings {
        let file = firing.transcript.as_deref();
        let Some(transcript) = file.and_then(|file| transcripts.get(file)) else {
            continue;
        };
        counts.with_transcript += 1;
        if reads_history_after(firing, transcript) {
            counts.read_history += 1;
        }
        if transcript.runs_tests_from(firing.transcript_bytes) {
            counts.ran_tests += 1;
        }
    }
    counts
}

/// Whether the agent went on to read the history of the file, or the fix that it was told of.
fn reads_history_after(firing: &Firing, transcript: &Transcript) -> bool {
    let position = firing.transcript_bytes;
    if let Some(hash) = &firing.undone_fix
        && let Some(start) = hash.get(..SHORTEST_HASH)
        && transcript.reads_history_from(position, start)
    {
        return true;
    }
    // The agent may be in any folder, so the file is recognised by its name alone.
    transcript.reads_history_from(position, paths::file_name(&firing.path))
}

fn note(recorded: &RecordedFirings) -> Option<String> {
    if recorded.unreadable > 0 {
        let records = count(recorded.unreadable, "record");
        return Some(format!(
            "Left out: {records}, damaged or from another version."
        ));
    }
    if recorded.firings.is_empty() {
        let note = "The hook has not spoken yet; \
                    `fixlens hook install claude` or `codex` sets it up.";
        return Some(note.to_owned());
    }
    None
}
