//! What the hook has said: one small file for each time. They are the user's data, so no cache holds them.
//!
//! Creating the file is the claim to speak, which the file system grants to one process only.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Agent;
use super::event::Event;
use crate::model::{now, timestamp};
use crate::store::create_private;

/// Fields may be added within a version.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Firing {
    pub version: u32,
    pub time: String,
    pub agent: Agent,
    pub session: String,
    pub tool: String,
    /// On disk, and within its repository.
    pub file: String,
    pub path: String,
    pub transcript: Option<PathBuf>,
    /// The transcript's length at that moment; what follows came after.
    pub transcript_bytes: u64,
}

impl Firing {
    pub fn new(agent: Agent, event: &Event, file: &Path, path: &str) -> Firing {
        let shared = event.transcript.as_ref().map(PathBuf::from);
        // Claude Code keeps a subagent's transcript in a folder named after the session's.
        let own = shared.as_ref().zip(event.subagent.as_ref());
        let own = own.map(|(shared, id)| {
            shared
                .with_extension("")
                .join(format!("subagents/agent-{id}.jsonl"))
        });
        let transcript = own.filter(|own| own.is_file()).or(shared);
        Firing {
            version: VERSION,
            time: timestamp(now()),
            agent,
            session: event.session.clone(),
            tool: event.tool.clone(),
            file: file.to_string_lossy().into_owned(),
            path: path.to_owned(),
            transcript_bytes: transcript
                .as_ref()
                .and_then(|file| fs::metadata(file).ok())
                .map_or(0, |file| file.len()),
            transcript,
        }
    }
}

pub struct Records {
    pub folder: PathBuf,
}

/// FNV-1a, which no later build will compute differently.
fn stable_hash(bytes: &[u8]) -> u128 {
    let step = |hash: u128, byte: &u8| {
        (hash ^ u128::from(*byte)).wrapping_mul(0x0100_0000_0000_0000_0000_013b)
    };
    bytes
        .iter()
        .fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, step)
}

impl Records {
    pub fn open() -> Option<Records> {
        let named = std::env::var_os("FIXLENS_DATA_DIR")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from);
        Some(Records {
            folder: named
                .or_else(|| Some(dirs::data_local_dir()?.join("fixlens")))?
                .join("hook"),
        })
    }

    fn place(&self, agent: Agent, event: &Event, file: &Path) -> PathBuf {
        let conversation = [
            agent.name(),
            &event.session,
            event.subagent.as_deref().unwrap_or_default(),
            "",
        ]
        .join("\0");
        let hash =
            stable_hash(&[conversation.as_bytes(), file.as_os_str().as_encoded_bytes()].concat());
        self.folder.join(format!("{hash:032x}.json"))
    }

    pub fn has(&self, agent: Agent, event: &Event, file: &Path) -> bool {
        self.place(agent, event, file).exists()
    }

    /// Whether this process is the one to speak.
    pub fn claim(&self, firing: &Firing, event: &Event, file: &Path) -> bool {
        let created = create_private(&self.folder)
            .and_then(|()| File::create_new(self.place(firing.agent, event, file)));
        created
            .map(|mut record| record.write_all(&serde_json::to_vec(firing).unwrap_or_default()))
            .is_ok()
    }

    /// Every record that this version can read, and how many others there are.
    pub fn all(&self) -> (Vec<Firing>, usize) {
        let files: Vec<PathBuf> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        let read = |file: &PathBuf| serde_json::from_slice::<Firing>(&fs::read(file).ok()?).ok();
        let firings: Vec<Firing> = files
            .iter()
            .filter_map(read)
            .filter(|firing| firing.version == VERSION)
            .collect();
        let others = files.len() - firings.len();
        (firings, others)
    }
}
