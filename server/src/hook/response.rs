//! Answers one event: finds what is worth saying, and claims the right to say it.
//!
//! One line names the fixes that the edit undoes, and another the files that keep breaking.

use std::io::Read;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::json;

use super::agent::Agent;
use super::edited_texts::apply_edits;
use super::event::{HookEvent, HookTrigger};
use super::records::{EventClaims, NoticeTopic};
use super::scopes::EventScopes;
use super::undoing::{MAX_JUDGEMENT_WAIT, undone_by_edit};
use super::views::ReadyViews;
use super::{decisions, undone_line};
use crate::analysis::profile::has_many_fixes;
use crate::git::real_path;
use crate::history::Options;
use crate::model::text;
use crate::paths;

/// An event holds the text that is about to be written, so it can be as large as any source file.
const MAX_EVENT_BYTES: u64 = 64 << 20;
/// Few notices keep the agent's context small. Further files of a patch wait for their next edit.
const MAX_FILES_TOLD: usize = 5;
/// For the same reason, further undone fixes are only counted.
const MAX_FIXES_NAMED: usize = 5;

/// What there is to say of a file that keeps breaking.
struct FileNotice {
    /// The sentence about its fixes that every surface shows.
    fixes: String,
    quiet_note: Option<String>,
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
    let mut claims = EventClaims::open(agent, &event)?;
    let folder = folder.join(event.cwd.as_deref().unwrap_or_default());
    let mut scopes = EventScopes::new(folder, options);

    // The judgement goes first, so that it does not compete with an indexer for the processor.
    let undone = claim_undone_line(&event, &mut scopes, &mut claims).unwrap_or_else(|error| {
        tracing::debug!("nothing to say of undone fixes: {error:#}");
        None
    });
    let notices = claim_file_notices(&event, &mut scopes, &mut claims);
    let lines = at_most_two_lines(undone, &notices);
    if lines.is_empty() {
        return Ok(None);
    }
    Ok(Some(hook_output(&lines)))
}

fn read_event(input: impl Read, trigger: HookTrigger) -> Result<Option<HookEvent>> {
    let mut bytes = Vec::new();
    input
        .take(MAX_EVENT_BYTES)
        .read_to_end(&mut bytes)
        .context("cannot read the event")?;
    HookEvent::parse(&text::decode(&bytes), trigger).context("the event is not JSON")
}

/// The line about the fixes that the edit undoes, and that this conversation has not been told of.
fn claim_undone_line(
    event: &HookEvent,
    scopes: &mut EventScopes<'_>,
    claims: &mut EventClaims<'_>,
) -> Result<Option<String>> {
    let deadline = Instant::now() + MAX_JUDGEMENT_WAIT;
    let mut sentences = Vec::new();
    let mut unnamed = Vec::new();
    for repository in apply_edits(&event.edits, scopes)? {
        for undone in undone_by_edit(&repository, deadline) {
            let fix = &undone.fix;
            let topic = NoticeTopic::UndoneFix(fix);
            let file = paths::on_disk(&repository.root, &undone.path);
            if claims.is_taken(topic, &file) || unnamed.contains(&fix.group) {
                tracing::debug!("this conversation has been told of {}", fix.commit);
            } else if sentences.len() == MAX_FIXES_NAMED {
                unnamed.push(fix.group);
            } else if claims.claim(topic, &file, &undone.path)? {
                sentences.push(undone_line::sentence(&undone, &repository.scope.clock));
            }
        }
    }
    if sentences.is_empty() {
        return Ok(None);
    }
    Ok(Some(undone_line::line(&sentences, unnamed.len())))
}

fn claim_file_notices(
    event: &HookEvent,
    scopes: &mut EventScopes<'_>,
    claims: &mut EventClaims<'_>,
) -> Vec<FileNotice> {
    let mut views = ReadyViews::new();
    let mut notices = Vec::new();
    for named in &event.files {
        match claim_file_notice(named, scopes, &mut views, claims) {
            Ok(Some(notice)) => notices.push(notice),
            Ok(None) => {}
            Err(error) => tracing::debug!("nothing to say of {named}: {error:#}"),
        }
        if notices.len() == MAX_FILES_TOLD {
            break;
        }
    }
    notices
}

/// The notice about a file, if it keeps breaking and this conversation has not been told yet.
fn claim_file_notice(
    named: &str,
    scopes: &mut EventScopes<'_>,
    views: &mut ReadyViews,
    claims: &mut EventClaims<'_>,
) -> Result<Option<FileNotice>> {
    let on_disk = real_path(&scopes.on_disk(named))?;
    if claims.is_taken(NoticeTopic::File, &on_disk) {
        tracing::debug!("this conversation has been told of {named}");
        return Ok(None);
    }
    let file = scopes.locate(named)?;
    let path = &file.path;
    let Some(view) = views.get(&file.root, &file.scope) else {
        tracing::debug!("the index of {} is not ready", file.root.display());
        return Ok(None);
    };
    let fixed = view.file(&view.scope.path_at_head(path));
    let Some(fixed) = fixed.filter(|fixed| has_many_fixes(view, fixed)) else {
        tracing::debug!("{path} has too few fixes to speak of");
        return Ok(None);
    };
    let notice = FileNotice {
        fixes: fixed.line(),
        quiet_note: view.scope.clock.quiet_note(),
        decision: decisions::sentence_about(&file.root, path),
    };
    if !claims.claim(NoticeTopic::File, &on_disk, path)? {
        tracing::debug!("another process is telling of {named}");
        return Ok(None);
    }
    Ok(Some(notice))
}

/// All files share one line. A decision has the next, or joins theirs if that is the second.
fn at_most_two_lines(undone: Option<String>, notices: &[FileNotice]) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(line) = undone {
        lines.push(line);
    }
    if !notices.is_empty() {
        let mut sentences: Vec<&str> = notices.iter().map(|notice| notice.fixes.as_str()).collect();
        sentences.extend(
            notices
                .iter()
                .find_map(|notice| notice.quiet_note.as_deref()),
        );
        lines.push(sentences.join(" "));
    }
    if let Some(decision) = notices.iter().find_map(|notice| notice.decision.as_ref()) {
        match lines.as_mut_slice() {
            [_first, second] => *second += &format!(" {decision}"),
            _ => lines.push(decision.clone()),
        }
    }
    lines
}

/// The JSON that adds `lines` to the agent's context.
fn hook_output(lines: &[String]) -> String {
    let context = format!("[fixlens] {}", lines.join("\n[fixlens] "));
    let output = json!({
        "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context},
    });
    format!("{output}\n")
}
