//! Looks for each of the head's fixes on the branch, by its content and by the branch's messages.

use rayon::prelude::*;

use super::content::BranchContent;
use super::fork::Fork;
use super::mentions::BackportMentions;
use crate::history::{FileEdit, History, Node};
use crate::verdicts::{Candidates, FilesToRead, rule};

/// A commit that only the head has, and what the branch has of it.
pub(super) struct SearchedCommit {
    pub node: Node,
    /// For a fix, the title that made it count.
    pub title: String,
    pub edits: Vec<FileEdit>,
    /// Other commits matter because a fix can follow up on their backports.
    pub is_fix: bool,
    pub content: BranchContent,
    pub state: BranchState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BranchState {
    /// It has arrived, by whatever route.
    Present,
    /// The branch has the code in the form from before the commit.
    Lacking,
    /// The branch does not have the code that the commit changed.
    NoSuchCode,
    Unreadable,
}

/// The head's fixes since the fork, and its other commits that the branch names, parents first.
pub(super) fn search_branch(history: &History<'_>, fork: &Fork) -> Vec<SearchedCommit> {
    let mut nodes = history.commits();
    nodes.retain(|node| fork.is_only_on_head(&history.commit(*node).id));
    let candidates = Candidates::new(history);
    let mut rulings = rule(&candidates, &candidates.among(&nodes), FilesToRead::All);
    rulings.retain(|ruling| ruling.counts());

    let mentions = BackportMentions::read(history, fork);
    let mut others = nodes;
    others.retain(|node| {
        mentions.is_mentioned(*node) && !rulings.iter().any(|ruling| ruling.node == *node)
    });
    let search = BranchSearch {
        history,
        fork,
        mentions,
    };
    let mut searched = history.map_parallel(&others, |node| {
        let changes = history.changes_with_renames(node).unwrap_or_default();
        search.look_for(node, history.code_edits(node, &changes, None))
    });

    let progress = &history.facts().progress;
    progress.add_steps(rulings.len());
    searched.par_extend(rulings.into_par_iter().map(|ruling| {
        let commit = search.look_for(ruling.node, ruling.edits);
        progress.advance();
        SearchedCommit {
            is_fix: true,
            title: candidates.title(commit.node),
            ..commit
        }
    }));
    searched.sort_by_key(|commit| commit.node);
    searched
}

struct BranchSearch<'a> {
    history: &'a History<'a>,
    fork: &'a Fork,
    mentions: BackportMentions<'a>,
}

impl BranchSearch<'_> {
    fn look_for(&self, node: Node, edits: Vec<FileEdit>) -> SearchedCommit {
        let mut content = BranchContent::of(self.history, self.fork, &edits);
        if !content.has_arrived()
            && !content.is_lacking()
            && let Some(whole) = self.pull_request_edits(node, &edits)
        {
            let of_whole = BranchContent::of(self.history, self.fork, &whole);
            if of_whole.has_arrived() || of_whole.is_lacking() {
                content = of_whole;
            }
        }
        let state = if content.has_arrived() || self.mentions.has_backport(node, &edits) {
            BranchState::Present
        } else if content.is_lacking() {
            BranchState::Lacking
        } else if content.is_unreadable {
            BranchState::Unreadable
        } else {
            BranchState::NoSuchCode
        };
        let commit = self.history.commit(node).id;
        tracing::debug!(%commit, ?state, ?content, "looked for a commit on the branch");
        SearchedCommit {
            node,
            title: self.history.commit(node).subject.clone(),
            edits,
            is_fix: false,
            content,
            state,
        }
    }

    /// What the whole pull request of `node` did to the files of `edits`. If it tidies a function,
    /// fixes it and tidies it again, then no branch has either side of the fixing commit.
    fn pull_request_edits(&self, node: Node, edits: &[FileEdit]) -> Option<Vec<FileEdit>> {
        let branch = self.history.branch(node)?;
        if branch.is_long || branch.members.len() == 1 {
            return None;
        }
        let merge = branch.merge?;
        let changes = self.history.changes_with_renames(merge)?;
        let paths: Vec<String> = edits.iter().map(|edit| edit.change.path.clone()).collect();
        Some(self.history.code_edits(merge, &changes, Some(&paths)))
    }
}
