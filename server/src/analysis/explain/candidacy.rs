//! Says why a commit is a candidate or not: by its message, its pull request or the config.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting.

use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Config;
use crate::facts::CommitInfo;
use crate::history::{History, Scope};
use crate::message::{self, Classification, DiffSize};
use crate::verdicts::{ClaimSource, listed_verdict, names_module};

const LISTED_AS_ALWAYS: &str = "[fixes] always in .fixlens.toml lists it";
const LISTED_AS_NEVER: &str = "[fixes] never in .fixlens.toml lists it or its merge";

#[derive(Serialize, JsonSchema)]
pub struct MessageExplanation {
    pub candidate: bool,
    pub reasons: Vec<String>,
}

/// The verdict on a bare message. The size of its `diff` may tip an unclear one.
pub fn explain_message(
    config: &Config,
    message: &str,
    diff: Option<&DiffSize>,
) -> MessageExplanation {
    explain_classified(config, message, &message::classify(message), diff)
}

fn explain_classified(
    config: &Config,
    message: &str,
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
    MessageExplanation {
        candidate: classification.is_candidate(diff),
        reasons: classification.reasons(diff),
    }
}

/// The reasons behind `claim`, which is what made the commit a candidate, if anything did.
pub(super) fn candidacy_reasons(
    history: &History<'_>,
    commit: &CommitInfo,
    claim: Option<ClaimSource>,
    diff: Option<&DiffSize>,
) -> Vec<String> {
    let scope = history.scope;
    if claim == Some(ClaimSource::Always) {
        return vec![LISTED_AS_ALWAYS.to_owned()];
    }
    if let Some(ClaimSource::Title(merge)) = claim {
        let title = merge_title(scope, history.commit(merge));
        return vec![format!(
            "the title of its pull request says that it is a fix: {title:?}"
        )];
    }
    if listed_verdict(scope, commit).is_some() {
        return vec![LISTED_AS_NEVER.to_owned()];
    }
    if commit.is_merge() {
        let verb = if claim.is_some() {
            "says"
        } else {
            "does not say"
        };
        let title = merge_title(scope, commit);
        return vec![format!("its title {verb} that it is a fix: {title:?}")];
    }
    let text = scope.facts.message(&commit.id);
    let own = if names_module(scope, commit) {
        explain_classified(
            &scope.config,
            &text,
            &message::classify_in_module(&text),
            diff,
        )
    } else {
        explain_message(&scope.config, &text, diff)
    };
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
