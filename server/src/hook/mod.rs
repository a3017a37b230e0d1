//! The hook that tells a coding agent, once, that the file it is about to edit keeps breaking.
//!
//! It never blocks or approves an edit: whatever goes wrong, it says nothing.

mod decisions;
mod event;
mod indexer;
mod json_text;
mod records;
pub mod settings;
pub mod stats;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::analysis::profile::has_many_fixes;
use crate::git::real_path;
use crate::view::{Options, Scope, View};
use event::Event;
pub use indexer::{INDEX_FLAG, build_index};
use records::{Firing, Records};

/// The longest that an edit waits, which only an index far behind HEAD can take.
const PATIENCE: Duration = Duration::from_millis(1500);
/// An event holds the text that is about to be written.
const MAX_EVENT_BYTES: u64 = 64 << 20;
/// Further files of one patch wait for their next edit.
const MAX_FILES_TOLD: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Claude,
    Codex,
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Agent::Claude => "claude",
            Agent::Codex => "codex",
        }
    }
}

/// What there is to say of one file.
struct Notice {
    file: PathBuf,
    path: String,
    line: String,
    decision: Option<String>,
}

/// The views of the repositories that one event concerns; `None` for one whose index is not ready.
struct Views<'a> {
    options: &'a Options,
    deadline: Instant,
    known: Vec<(PathBuf, Option<View>)>,
}

impl Views<'_> {
    /// A warm index is brought up to date if that is quick. Any other is left to a process of its own.
    fn load(&self, scope: Scope) -> Option<View> {
        let refreshed = || {
            let ((sender, receiver), scope) = (mpsc::channel(), scope.clone());
            crate::threads::start(false);
            std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn(move || sender.send(View::of(scope)).is_ok())
                .ok()?;
            receiver
                .recv_timeout(self.deadline.saturating_duration_since(Instant::now()))
                .ok()
        };
        let view = View::stored(&scope).or_else(|| View::is_warm(&scope).then(refreshed)?);
        if view.is_none() {
            indexer::start(&scope);
        }
        view
    }

    fn notice(&mut self, file: PathBuf) -> Option<Notice> {
        let scope = Scope::open(file.parent()?, self.options).ok()?;
        let (root, path) = (
            scope.repo().root()?.to_owned(),
            scope.resolve_path(file.parent()?, &file).ok()?,
        );
        if !self.known.iter().any(|(known, _)| *known == root) {
            self.known.push((root.clone(), self.load(scope)));
        }
        let view = self
            .known
            .iter()
            .find(|(known, _)| *known == root)?
            .1
            .as_ref()?;
        let line = view
            .file(&path)
            .filter(|fixed| has_many_fixes(view, fixed))?
            .line();
        Some(Notice {
            decision: decisions::about(&root, &path),
            file,
            path,
            line,
        })
    }
}

/// The hook's output for the event on `input`, if it has anything to say. `folder` stands in for a missing `cwd`.
pub fn respond(
    agent: Agent,
    on_read: bool,
    input: impl Read,
    folder: &Path,
    options: &Options,
) -> Option<String> {
    let mut bytes = Vec::new();
    input.take(MAX_EVENT_BYTES).read_to_end(&mut bytes).ok()?;
    let (event, records) = (Event::parse(&bytes, on_read)?, Records::open()?);
    let folder = folder.join(event.cwd.as_deref().unwrap_or_default());
    let mut views = Views {
        options,
        deadline: Instant::now() + PATIENCE,
        known: Vec::new(),
    };
    let files = event
        .files
        .iter()
        .filter_map(|file| real_path(&folder.join(file)).ok());
    let told: Vec<Notice> = files
        .filter(|file| !records.has(agent, &event, file))
        .filter_map(|file| views.notice(file))
        .filter(|notice| {
            records.claim(
                &Firing::new(agent, &event, &notice.file, &notice.path),
                &event,
                &notice.file,
            )
        })
        .take(MAX_FILES_TOLD)
        .collect();
    // Two lines at most, however many files a patch holds.
    let counts = told
        .iter()
        .map(|notice| notice.line.clone())
        .reduce(|all, next| format!("{all} {next}"))?;
    let decision = told
        .iter()
        .find_map(|notice| notice.decision.as_ref())
        .map(|line| format!("\n[fixlens] {line}"));
    let context = format!("[fixlens] {counts}{}", decision.unwrap_or_default());
    Some(format!(
        "{}\n",
        json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context}})
    ))
}
