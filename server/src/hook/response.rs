//! Answers one event: finds the files that keep breaking, and claims the right to say so.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::agent::Agent;
use super::decisions;
use super::event::{HookEvent, HookTrigger};
use super::records::HookRecords;
use super::views::ReadyViews;
use crate::analysis::profile::has_many_fixes;
use crate::git::real_path;
use crate::history::{Options, Scope};
use crate::model::text;

/// An event holds the text that is about to be written, so it can be as large as any source file.
const MAX_EVENT_BYTES: u64 = 64 << 20;
/// Few notices keep the agent's context small. Further files of a patch wait for their next edit.
const MAX_FILES_TOLD: usize = 5;

/// What there is to say of one file.
struct FileNotice {
    /// The file's path in its repository.
    path: String,
    /// The sentence about its fixes that every surface shows.
    fixes: String,
    /// The sentence about an accepted decision that covers it.
    decision: Option<String>,
}

/// The hook's output for the event on `input`, if it has anything to say.
///
/// `folder` stands in for the agent's working folder if the event names none.
pub fn respond(
    agent: Agent,
    trigger: HookTrigger,
    input: impl Read,
    folder: &Path,
    options: &Options,
) -> Result<Option<String>> {
    let Some(event) = read_event(input, trigger)? else {
        tracing::debug!("the input is not the pre-tool event of a conversation");
        return Ok(None);
    };
    let records = HookRecords::open()?;
    let folder = folder.join(event.cwd.as_deref().unwrap_or_default());
    let mut views = ReadyViews::new();

    let mut notices = Vec::new();
    for named in &event.files {
        let file = folder.join(named);
        match claim_notice(agent, &event, &file, options, &records, &mut views) {
            Ok(Some(notice)) => notices.push(notice),
            Ok(None) => {}
            Err(error) => tracing::debug!("nothing to say of {}: {error:#}", file.display()),
        }
        if notices.len() == MAX_FILES_TOLD {
            break;
        }
    }
    if notices.is_empty() {
        return Ok(None);
    }
    Ok(Some(hook_output(&notices)))
}

fn read_event(input: impl Read, trigger: HookTrigger) -> Result<Option<HookEvent>> {
    let mut bytes = Vec::new();
    input
        .take(MAX_EVENT_BYTES)
        .read_to_end(&mut bytes)
        .context("cannot read the event")?;
    HookEvent::parse(&text::decode(&bytes), trigger).context("the event is not JSON")
}

/// The notice about `file`, if it keeps breaking and this conversation has not been told yet.
fn claim_notice(
    agent: Agent,
    event: &HookEvent,
    file: &Path,
    options: &Options,
    records: &HookRecords,
    views: &mut ReadyViews,
) -> Result<Option<FileNotice>> {
    let file = real_path(file)?;
    if records.has(agent, event, &file) {
        tracing::debug!("this conversation has been told of {}", file.display());
        return Ok(None);
    }
    let Some(notice) = notice_about(&file, options, views)? else {
        return Ok(None);
    };
    if !records.claim(agent, event, &file, &notice.path)? {
        tracing::debug!("another process is telling of {}", file.display());
        return Ok(None);
    }
    Ok(Some(notice))
}

fn notice_about(
    file: &Path,
    options: &Options,
    views: &mut ReadyViews,
) -> Result<Option<FileNotice>> {
    let folder = file.parent().context("it is in no folder")?;
    let scope = Scope::open(folder, options)?;
    let root = scope.repo().root().context("its repository is bare")?;
    let path = scope.resolve_path(folder, file)?;
    let Some(view) = views.get(root, &scope) else {
        tracing::debug!("the index of {} is not ready", root.display());
        return Ok(None);
    };
    let Some(fixed) = view.file(&path).filter(|fixed| has_many_fixes(view, fixed)) else {
        tracing::debug!("{path} has too few fixes to speak of");
        return Ok(None);
    };
    Ok(Some(FileNotice {
        fixes: fixed.line(),
        decision: decisions::sentence_about(root, &path),
        path,
    }))
}

/// The JSON that adds two lines at most to the agent's context, however many files there are.
fn hook_output(notices: &[FileNotice]) -> String {
    let sentences: Vec<&str> = notices.iter().map(|notice| notice.fixes.as_str()).collect();
    let mut context = format!("[fixlens] {}", sentences.join(" "));
    if let Some(decision) = notices.iter().find_map(|notice| notice.decision.as_ref()) {
        context += &format!("\n[fixlens] {decision}");
    }
    let output = json!({
        "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context},
    });
    format!("{output}\n")
}
