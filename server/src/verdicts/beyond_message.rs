//! Weighs the tracker and the release notes against a commit's message.
//!
//! From the strongest: the config, a subject that plainly says "fix", the tracker, the release
//! notes, and the rest of the message.

use crate::evidence::{Evidence, TrackerExport};
use crate::facts::CommitInfo;
use crate::history::Scope;
use crate::message::MessageFacts;

/// Such a commit repeats the subject of another, with its keys, and is to be squashed into it.
const AUTOSQUASH_MARKS: [&str; 3] = ["fixup!", "squash!", "amend!"];

/// The evidence that overrules the commit's own message, if there is any.
pub fn overruling_evidence(scope: &Scope, commit: &CommitInfo) -> Option<Evidence> {
    let message = scope.facts.message_facts(commit);
    if message.says_fix {
        return None;
    }
    if let Some(tracker) = scope.tracker()
        && let Some(evidence) = overruling_ticket(tracker, &commit.subject, message)
    {
        return Some(evidence);
    }
    let note = scope.release_note(commit)?;
    // A generated changelog lists all that is typed `fix:`. So it adds nothing to "fix(deps):
    // update", which has been found to be other work in spite of its type.
    let has_fix_type = commit.subject.starts_with("fix:") || commit.subject.starts_with("fix(");
    if has_fix_type && message.names_other_work {
        return None;
    }
    Some(note)
}

/// The ticket that overrules a message, if there is one.
pub fn overruling_ticket(
    tracker: &TrackerExport,
    subject: &str,
    message: &MessageFacts,
) -> Option<Evidence> {
    let is_autosquash = AUTOSQUASH_MARKS
        .iter()
        .any(|mark| subject.starts_with(mark));
    if is_autosquash || message.says_fix {
        return None;
    }
    if !message.is_revert {
        return tracker.evidence(&message.tracker_keys, message.pull_request);
    }
    // "PAY-13: Revert the cap" is about PAY-13, but `Revert "PAY-12: Cap totals"` takes back the
    // work on PAY-12.
    let mut own_keys = message.tracker_keys.clone();
    own_keys.retain(|key| subject.trim_start_matches('[').starts_with(key));
    tracker.evidence(&own_keys, message.pull_request)
}
