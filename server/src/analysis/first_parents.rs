//! Walks back from the head like `git log --first-parent`, beyond the window if need be.

use std::sync::Arc;

use crate::facts::CommitInfo;
use crate::history::Scope;

/// The head, its first parent, and so on, until the root or a commit that the clone lacks.
pub fn first_parents(scope: &Scope) -> impl Iterator<Item = Arc<CommitInfo>> + '_ {
    let head = match &scope.head {
        Some(head) => scope.facts.commit_info(&head.id),
        None => None,
    };
    std::iter::successors(head, |commit| {
        scope.facts.commit_info(commit.parents.first()?)
    })
}
