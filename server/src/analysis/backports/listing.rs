//! Decides which fixes to list, and joins the commits of each pull request into one.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

use super::answer::{BackportsAnswer, EarlierCommit, MissingFix};
use super::cherry_pick::conflicts;
use super::follow_ups::FollowUpFinder;
use super::fork::Fork;
use super::search::{BranchState, SearchedCommit, search_branch};
use crate::analysis::frame::truncate;
use crate::history::{History, Node, Scope};
use crate::model::{Completeness, date, text, timestamp};

/// The fixes of the scope's head that `branch` lacks. A `limit` of 0 lists all.
pub fn backports(scope: &Scope, branch: &str, limit: usize) -> Result<BackportsAnswer> {
    let fork = Fork::find(scope, branch)?;
    let history = History::since(scope, fork.oldest_time);
    history.read_messages();
    history.read_changes();
    let commits = search_branch(&history, &fork);
    let listing = BackportListing {
        history: &history,
        fork: &fork,
        commits: &commits,
        missing: find_missing(&history, &commits),
    };
    Ok(listing.answer(limit))
}

/// A commit to list, with the earlier commits that it follows up on.
struct MissingCommit {
    /// Those that are missing too.
    builds_on: Vec<Node>,
    /// Those that the branch has taken.
    follow_up_to: Vec<Node>,
}

/// Besides the fixes to code that the branch holds, these are the fixes to code that it would get
/// with a missing fix, or that it has taken in an adapted form.
fn find_missing(
    history: &History<'_>,
    commits: &[SearchedCommit],
) -> BTreeMap<Node, MissingCommit> {
    let finder = FollowUpFinder::new(history, commits);
    let present: BTreeSet<Node> = commits
        .iter()
        .filter(|commit| commit.state == BranchState::Present)
        .map(|commit| commit.node)
        .collect();
    let fixes: Vec<&SearchedCommit> = commits
        .iter()
        .filter(|commit| commit.is_fix && commit.state != BranchState::Present)
        .collect();
    let changed: Vec<Vec<Node>> = fixes.par_iter().map(|fix| finder.changed_by(fix)).collect();

    let mut missing = BTreeMap::new();
    for (fix, changed) in fixes.iter().zip(changed) {
        let mut builds_on = changed.clone();
        builds_on.retain(|node| missing.contains_key(node));
        let mut follow_up_to = changed;
        follow_up_to.retain(|node| present.contains(node));
        let corrects_backport = !follow_up_to.is_empty() && !fix.content.has_fixed_form();
        if fix.state != BranchState::Lacking && builds_on.is_empty() && !corrects_backport {
            continue;
        }
        let named = finder.named_by(fix);
        follow_up_to.extend(named.iter().filter(|node| present.contains(node)));
        let commit = MissingCommit {
            builds_on,
            follow_up_to,
        };
        missing.insert(fix.node, commit);
    }
    missing
}

struct BackportListing<'a> {
    history: &'a History<'a>,
    fork: &'a Fork,
    /// Parents first.
    commits: &'a [SearchedCommit],
    missing: BTreeMap<Node, MissingCommit>,
}

impl BackportListing<'_> {
    fn answer(&self, limit: usize) -> BackportsAnswer {
        let groups = self.fixes_by_pull_request();
        let mut answer = BackportsAnswer {
            branch: self.fork.branch_name.clone(),
            branch_commit: self.fork.branch_tip.id,
            merge_base: self.fork.merge_base.id,
            merge_base_date: timestamp(self.fork.merge_base.time),
            fixes_since: groups.len(),
            present: 0,
            not_applicable: 0,
            unreadable: 0,
            total: 0,
            fixes: Vec::new(),
            truncated: false,
            history: Completeness::Complete,
            quiet_since: self.history.scope.clock.quiet_since().map(date),
            note: None,
        };
        let mut listed = Vec::new();
        for group in groups.values() {
            if group.iter().any(|fix| self.missing.contains_key(&fix.node)) {
                listed.push(group);
            } else if has_state(group, BranchState::Present) {
                answer.present += 1;
            } else if has_state(group, BranchState::Unreadable) {
                answer.unreadable += 1;
            } else {
                answer.not_applicable += 1;
            }
        }
        answer.total = listed.len();
        answer.truncated = truncate(&mut listed, limit);
        answer.fixes = listed
            .par_iter()
            .map(|group| self.describe(group))
            .collect();
        if !self.history.scope.repo().missing().is_empty() {
            answer.history = Completeness::Partial;
        }
        answer.note = self.note(&answer);
        answer
    }

    /// The commits that count as fixes, by the merge of their pull request.
    fn fixes_by_pull_request(&self) -> BTreeMap<Node, Vec<&SearchedCommit>> {
        let mut groups: BTreeMap<Node, Vec<&SearchedCommit>> = BTreeMap::new();
        for fix in self.commits.iter().filter(|commit| commit.is_fix) {
            groups.entry(self.group_of(fix.node)).or_default().push(fix);
        }
        groups
    }

    /// Only a merge joins commits. The head can be a release branch itself, whose fixes would
    /// otherwise all pass for those of one unmerged topic branch.
    fn group_of(&self, node: Node) -> Node {
        let merge = self.history.branch(node).and_then(|branch| branch.merge);
        merge.unwrap_or(node)
    }

    /// `group` holds the fixes of one pull request, of which at least one is missing.
    fn describe(&self, group: &[&SearchedCommit]) -> MissingFix {
        let history = self.history;
        let mut missing = group.to_vec();
        missing.retain(|fix| self.missing.contains_key(&fix.node));
        let first = history.commit(missing[0].node);
        let to_pick = self.commits_to_pick(&missing);
        let conflicts = conflicts(history, self.fork, &to_pick);
        let merge = history
            .branch(missing[0].node)
            .and_then(|branch| branch.merge);

        let mut paths = BTreeSet::new();
        let mut branch_paths = BTreeSet::new();
        let mut builds_on = BTreeSet::new();
        let mut follow_up_to = BTreeSet::new();
        for fix in &missing {
            paths.extend(fix.edits.iter().map(|edit| edit.change.path.clone()));
            branch_paths.extend(fix.content.lacking_paths.iter().cloned());
            let earlier = &self.missing[&fix.node];
            builds_on.extend(earlier.builds_on.iter().map(|node| self.listed_as(*node)));
            follow_up_to.extend(earlier.follow_up_to.iter().copied());
        }
        builds_on.remove(&missing[0].node);
        MissingFix {
            commit: first.id,
            date: timestamp(first.time),
            subject: missing[0].title.clone(),
            commits: to_pick
                .iter()
                .map(|node| history.commit(*node).id)
                .collect(),
            merge: merge.map(|merge| history.commit(merge).id),
            paths: paths.into_iter().collect(),
            branch_paths: branch_paths.into_iter().collect(),
            applies: conflicts.as_ref().is_some_and(Vec::is_empty),
            conflicts: conflicts.unwrap_or_default(),
            partly_present: has_state(group, BranchState::Present)
                || missing.iter().any(|fix| fix.content.has_partly_arrived()),
            builds_on: self.cite(&builds_on),
            follow_up_to: self.cite(&follow_up_to),
        }
    }

    /// A fix needs the other commits of its pull request, which prepare it, test it or answer its
    /// review. Of a long pull request, only the fixes are taken.
    fn commits_to_pick(&self, missing: &[&SearchedCommit]) -> Vec<Node> {
        let Some(branch) = self.history.branch(missing[0].node) else {
            return vec![missing[0].node];
        };
        if branch.is_long || branch.merge.is_none() {
            return missing.iter().map(|fix| fix.node).collect();
        }
        let mut members = branch.members.clone();
        members.retain(|node| {
            self.fork.is_only_on_head(&self.history.commit(*node).id) && !self.is_present(*node)
        });
        members
    }

    fn is_present(&self, node: Node) -> bool {
        match self
            .commits
            .binary_search_by_key(&node, |commit| commit.node)
        {
            Ok(index) => self.commits[index].state == BranchState::Present,
            Err(_) => false,
        }
    }

    /// The commit under which the pull request of the missing commit `node` is listed.
    fn listed_as(&self, node: Node) -> Node {
        let group = self.group_of(node);
        let mut listed = self.missing.keys().copied();
        listed
            .find(|other| self.group_of(*other) == group)
            .unwrap_or(node)
    }

    fn cite(&self, nodes: &BTreeSet<Node>) -> Vec<EarlierCommit> {
        let mut cited = Vec::new();
        for &node in nodes {
            let commit = self.history.commit(node);
            cited.push(EarlierCommit {
                commit: commit.id,
                subject: commit.subject.clone(),
            });
        }
        cited
    }

    fn note(&self, answer: &BackportsAnswer) -> Option<String> {
        let mut sentences = Vec::new();
        let branch = &answer.branch;
        if self.fork.has_whole_head() {
            sentences.push(format!(
                "{branch} has every commit of the head. Check out the branch that gets the fixes \
                 first, or name it with --rev."
            ));
        } else if answer.fixes_since == 0 {
            sentences.push(format!("No commit since {branch} parted counts as a fix."));
        }
        if answer.unreadable > 0 {
            sentences.push(format!(
                "{} could not be looked for, because a file is too large or cannot be read.",
                text::count(answer.unreadable, "fix")
            ));
        }
        if let Some(warning) = answer.history.warning() {
            sentences.push(warning.to_owned());
        }
        sentences.extend(self.history.scope.clock.unknown_fixes_note());
        if sentences.is_empty() {
            return None;
        }
        Some(sentences.join(" "))
    }
}

fn has_state(group: &[&SearchedCommit], state: BranchState) -> bool {
    group.iter().any(|fix| fix.state == state)
}
