//! What the hook has said: one small file for each thing that it told a conversation.
//!
//! Creating the file is the claim to speak, which the file system grants to one process only. The
//! records are the user's data, so they lie outside the cache.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::event::HookEvent;
use crate::ledger::Fix;
use crate::model::{now, timestamp};
use crate::store::create_private;

/// The version of a record's name and fields. Fields may be added within a version.
const FORMAT_VERSION: u32 = 1;
const FNV_OFFSET_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
const FNV_PRIME: u128 = 0x0100_0000_0000_0000_0000_013b;

/// The folder of records.
pub struct HookRecords {
    folder: PathBuf,
}

/// Claims the right to speak in answer to one event.
pub struct EventClaims<'a> {
    folder: PathBuf,
    agent: Agent,
    event: &'a HookEvent,
    /// The file of each claim that was granted.
    files_told: Vec<PathBuf>,
}

/// What a conversation is told once.
#[derive(Clone, Copy)]
pub enum NoticeTopic<'a> {
    /// That a file keeps breaking.
    File,
    /// That an edit undoes this fix, in whichever file.
    UndoneFix(&'a Fix),
}

/// One time that the hook spoke, which is the content of one record.
#[derive(Serialize, Deserialize)]
pub struct Firing {
    pub version: u32,
    pub time: String,
    pub agent: Agent,
    pub session: String,
    pub tool: String,
    /// The file's path on disk.
    pub file: String,
    /// The file's path in its repository.
    pub path: String,
    pub transcript: Option<PathBuf>,
    /// The transcript's length at that moment. What lies beyond it happened afterwards.
    pub transcript_bytes: u64,
    /// The hash of the fix that the edit undoes, if that is what was said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undone_fix: Option<String>,
    /// The same answer has an earlier record about this file, so the statistics count only that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_firing: bool,
}

/// All that the folder holds.
#[derive(Default)]
pub struct RecordedFirings {
    pub firings: Vec<Firing>,
    /// How many records are damaged or of another version.
    pub unreadable: usize,
}

impl HookRecords {
    pub fn open() -> Result<HookRecords> {
        let data_folder = match std::env::var_os("FIXLENS_DATA_DIR") {
            Some(folder) if !folder.is_empty() => PathBuf::from(folder),
            _ => dirs::data_local_dir()
                .context("this user has no data folder; name one in FIXLENS_DATA_DIR")?
                .join("fixlens"),
        };
        Ok(HookRecords {
            folder: data_folder.join("hook"),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn read_all(&self) -> RecordedFirings {
        let mut recorded = RecordedFirings::default();
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) => {
                tracing::debug!("no records in {}: {error}", self.folder.display());
                return recorded;
            }
        };
        for entry in entries {
            match read_record(entry) {
                Ok(firing) => recorded.firings.push(firing),
                Err(error) => {
                    tracing::debug!("a record is left out: {error:#}");
                    recorded.unreadable += 1;
                }
            }
        }
        recorded
    }
}

impl<'a> EventClaims<'a> {
    pub fn open(agent: Agent, event: &'a HookEvent) -> Result<EventClaims<'a>> {
        Ok(EventClaims {
            folder: HookRecords::open()?.folder,
            agent,
            event,
            files_told: Vec::new(),
        })
    }

    /// Whether the event's conversation has been told of `topic`.
    pub fn is_taken(&self, topic: NoticeTopic<'_>, file: &Path) -> bool {
        self.record_file(topic, file).exists()
    }

    /// Records that the conversation is told of `topic`, which concerns `file`, or `path` in its
    /// repository. Gives false if another process was first.
    pub fn claim(&mut self, topic: NoticeTopic<'_>, file: &Path, path: &str) -> Result<bool> {
        let content = serde_json::to_vec(&self.firing(topic, file, path))?;
        create_private(&self.folder)
            .with_context(|| format!("cannot create {}", self.folder.display()))?;
        let mut record = match File::create_new(self.record_file(topic, file)) {
            Ok(record) => record,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            Err(error) => return Err(error).context("cannot create the hook's record"),
        };
        // The claim stands even so. Only the statistics miss this record.
        if let Err(error) = record.write_all(&content) {
            tracing::warn!("cannot write the hook's record: {error}");
        }
        self.files_told.push(file.to_owned());
        Ok(true)
    }

    /// Each conversation and topic has one name, so that a second claim finds the first.
    fn record_file(&self, topic: NoticeTopic<'_>, file: &Path) -> PathBuf {
        let event = self.event;
        let subagent = event.subagent.as_deref().unwrap_or_default();
        let mut key = format!("{}\0{}\0{subagent}\0", self.agent, event.session).into_bytes();
        match topic {
            NoticeTopic::File => key.extend(file.as_os_str().as_encoded_bytes()),
            // No path starts with a NUL. The commits of one pull request share a group.
            NoticeTopic::UndoneFix(fix) => key.extend(format!("\0{}", fix.group).bytes()),
        }
        self.folder.join(format!("{:032x}.json", stable_hash(&key)))
    }

    fn firing(&self, topic: NoticeTopic<'_>, file: &Path, path: &str) -> Firing {
        let transcript = transcript_file(self.event);
        let undone_fix = match topic {
            NoticeTopic::File => None,
            NoticeTopic::UndoneFix(fix) => Some(fix.commit.to_string()),
        };
        Firing {
            version: FORMAT_VERSION,
            time: timestamp(now()),
            agent: self.agent,
            session: self.event.session.clone(),
            tool: self.event.tool.clone(),
            file: file.to_string_lossy().into_owned(),
            path: path.to_owned(),
            transcript_bytes: transcript.as_deref().map_or(0, length_so_far),
            transcript,
            undone_fix,
            same_firing: self.files_told.iter().any(|told| told == file),
        }
    }
}

/// The transcript of the event's conversation.
///
/// Claude Code names the session's transcript, `abc.jsonl`, also for a subagent, whose own
/// transcript is `abc/subagents/agent-ID.jsonl`.
fn transcript_file(event: &HookEvent) -> Option<PathBuf> {
    let of_session = PathBuf::from(event.transcript.as_ref()?);
    if let Some(id) = &event.subagent {
        let folder = of_session.with_extension("");
        let of_subagent = folder.join(format!("subagents/agent-{id}.jsonl"));
        if of_subagent.is_file() {
            return Some(of_subagent);
        }
    }
    Some(of_session)
}

/// A transcript that the agent has not begun to write has the length 0.
fn length_so_far(transcript: &Path) -> u64 {
    fs::metadata(transcript).map_or(0, |metadata| metadata.len())
}

fn read_record(entry: std::io::Result<fs::DirEntry>) -> Result<Firing> {
    let file = entry?.path();
    let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let firing: Firing =
        serde_json::from_slice(&bytes).with_context(|| format!("{} is damaged", file.display()))?;
    ensure!(
        firing.version == FORMAT_VERSION,
        "{} has version {}",
        file.display(),
        firing.version
    );
    Ok(firing)
}

/// FNV-1a. Unlike the standard library's hash, no later build will compute it differently.
fn stable_hash(bytes: &[u8]) -> u128 {
    let mut hash = FNV_OFFSET_BASIS;
    for &byte in bytes {
        hash = (hash ^ u128::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash
}
