//! Says why a commit is a candidate or not: by its message, its pull request, the tracker, the
//! release notes or the config.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting.

use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Config;
use crate::evidence::Evidence;
use crate::facts::CommitInfo;
use crate::history::{RepositorySettings, Scope};
use crate::message::{self, Classification, DiffSize, MessageFacts};
use crate::verdicts::{
    Candidates, ClaimSource, listed_verdict, names_module, overruling_evidence, overruling_ticket,
};

const LISTED_AS_ALWAYS: &str = "[fixes] always in .fixlens.toml lists it";
const LISTED_AS_NEVER: &str = "[fixes] never in .fixlens.toml lists it or its merge";

#[derive(Serialize, JsonSchema)]
pub struct MessageExplanation {
    pub candidate: bool,
    pub reasons: Vec<String>,
}

/// The verdict on a bare message. Release notes name commits, so they have no say in it.
pub fn explain_message(settings: &RepositorySettings, message: &str) -> MessageExplanation {
    let mut ticket = None;
    if let Some(tracker) = &settings.tracker {
        let is_merge = false;
        let facts = MessageFacts::of(message, is_merge);
        ticket = overruling_ticket(tracker, message.trim_start(), &facts);
    }
    let diff_size = None;
    let classification = message::classify(message);
    weigh_message(
        &settings.config,
        message,
        ticket,
        &classification,
        diff_size,
    )
}

/// `evidence` overrules the message, and the size of its `diff` may tip an unclear one.
fn weigh_message(
    config: &Config,
    message: &str,
    evidence: Option<Evidence>,
    classification: &Classification,
    diff: Option<&DiffSize>,
) -> MessageExplanation {
    if let Some(candidate) = config.fixes.by_pattern(|| message.to_owned()) {
        let key = if candidate { "patterns" } else { "exclude" };
        let reason = format!("the message matches [fixes] {key} in .fixlens.toml");
        return MessageExplanation {
            candidate,
            reasons: vec![reason],
        };
    }
    if let Some(evidence) = evidence {
        return MessageExplanation {
            candidate: evidence.speaks_for_fix(),
            reasons: vec![evidence.to_string()],
        };
    }
    MessageExplanation {
        candidate: classification.is_candidate(diff),
        reasons: classification.reasons(diff),
    }
}

/// The reasons behind `claim`, which is what made the commit a candidate, if anything did.
pub(super) fn candidacy_reasons(
    candidates: &Candidates<'_>,
    commit: &CommitInfo,
    claim: Option<ClaimSource>,
    diff: Option<&DiffSize>,
) -> Vec<String> {
    let history = candidates.history();
    let scope = history.scope;
    if claim == Some(ClaimSource::Always) {
        return vec![LISTED_AS_ALWAYS.to_owned()];
    }
    if let Some(ClaimSource::Title(merge)) = claim {
        if let Some(evidence) = overruling_evidence(scope, history.commit(merge)) {
            return vec![format!("it is part of a pull request, and {evidence}")];
        }
        let title = merge_title(scope, history.commit(merge));
        return vec![format!(
            "the title of its pull request says that it is a fix: {title:?}"
        )];
    }
    if listed_verdict(scope, commit).is_some() {
        return vec![LISTED_AS_NEVER.to_owned()];
    }
    let evidence = match history.graph.find(&commit.id) {
        Some(node) => candidates.evidence(node),
        None => overruling_evidence(scope, commit),
    };
    if commit.is_merge() && evidence.is_none() {
        let verb = if claim.is_some() {
            "says"
        } else {
            "does not say"
        };
        let title = merge_title(scope, commit);
        return vec![format!("its title {verb} that it is a fix: {title:?}")];
    }
    let message = scope.facts.message(&commit.id);
    // What speaks for a pull request does not make each of its commits the fix.
    let evidence = evidence.filter(|evidence| evidence.speaks_for_fix() == claim.is_some());
    let classification = if names_module(scope, commit) {
        message::classify_in_module(&message)
    } else {
        message::classify(&message)
    };
    let own = weigh_message(&scope.config, &message, evidence, &classification, diff);
    if own.candidate && claim.is_none() {
        // Nothing but a listed merge can overrule the commit's own message.
        return vec![LISTED_AS_NEVER.to_owned()];
    }
    own.reasons
}

/// The title of the pull request or branch that a merge brought in.
fn merge_title(scope: &Scope, merge: &CommitInfo) -> String {
    match &scope.facts.message_facts(merge).merge {
        Some(message) => message.title.clone(),
        None => String::new(),
    }
}
