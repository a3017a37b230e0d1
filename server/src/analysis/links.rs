//! Reads from the repository what the forge needs to link a fix.

use crate::forge::FixMessages;
use crate::forge::{Forge, Link};
use crate::history::Scope;
use crate::ledger::Fix;
use crate::model::Id;

/// The web site of the scope's repository, if a remote names one.
pub fn forge_of(scope: &Scope) -> Option<Forge> {
    let branch = scope.head.as_ref().and_then(|head| head.branch.as_deref());
    Forge::of_repository(scope.repo(), branch)
}

/// The links to a fix's commit, then to its pull request if it has one, then to its issues.
pub fn links_of_fix(forge: &Forge, scope: &Scope, fix: &Fix) -> Vec<Link> {
    let merge_message = match &fix.merge {
        Some(merge) => scope.facts.message(merge),
        None => String::new(),
    };
    let messages = FixMessages {
        commit_message: &scope.facts.message(&fix.commit),
        merge_message: &merge_message,
        merged_request: fix.merge.and_then(|merge| merged_request(scope, &merge)),
    };
    forge.fix_links(&fix.commit, &messages)
}

fn merged_request(scope: &Scope, merge: &Id) -> Option<u32> {
    let commit = scope.facts.commit_info(merge)?;
    scope
        .facts
        .message_facts(&commit)
        .merge
        .as_ref()?
        .pull_request
}
