//! Collects the commits that a head reaches, back to a given time.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{CommitInfo, Facts};
use crate::model::{DAY, Id};

/// While several lines of history are open, the walk goes this much further back, to see where
/// they parted.
const BRANCH_MARGIN: i64 = 30 * DAY;
/// How many old commits in a row the first-parent line may have with recent ones behind them.
const MAX_MISDATED_ON_MAINLINE: usize = 100;
/// The limit on other lines is lower: they are many, so looking far down each would be slow.
const MAX_MISDATED_ON_BRANCH: usize = 3;

pub(super) type OnCommit<'a> = &'a mut dyn FnMut(&Arc<CommitInfo>);

/// Every commit that `head` reaches back to the time `since`, and some older ones at that edge.
/// `on_commit` is told of each as soon as it is read.
pub(super) fn commits_since(
    facts: &Facts,
    head: Id,
    since: i64,
    on_commit: OnCommit<'_>,
) -> FxHashMap<Id, Arc<CommitInfo>> {
    let mut walk = CommitWalk {
        facts,
        on_commit,
        since,
        seen: FxHashSet::default(),
        frontier: BinaryHeap::new(),
        taken: FxHashMap::default(),
    };
    walk.add_to_frontier(&head);
    loop {
        walk.take_recent();
        let taken_before = walk.taken.len();
        walk.take_misdated(head);
        if walk.taken.len() == taken_before {
            return walk.taken;
        }
    }
}

/// Whether `head` reaches at least `count` commits from the time `since` on, merges aside. No more
/// than these are read, so a misdated commit hides those behind it.
pub fn has_commits_since(facts: &Facts, head: Id, since: i64, count: usize) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![head];
    let mut found = 0;
    while found < count
        && let Some(id) = pending.pop()
    {
        if seen.insert(id)
            && let Some(commit) = facts.commit_info(&id)
            && commit.time >= since
        {
            found += usize::from(!commit.is_merge());
            pending.extend(&commit.parents);
        }
    }
    found == count
}

/// Unlike a search for the best merge base, this ends at the first commit that both reach. It also
/// shares the commits that it reads with the next search.
pub(super) fn have_common_ancestor(facts: &Facts, one: Id, other: Id) -> bool {
    // For each commit that was reached, which of the two tips led to it.
    let mut tip_of = FxHashMap::default();
    let mut frontier = BinaryHeap::from([(i64::MAX, one, one), (i64::MAX, other, other)]);
    while let Some((_time, id, tip)) = frontier.pop() {
        match tip_of.insert(id, tip) {
            Some(earlier_tip) if earlier_tip != tip => return true,
            Some(_) => continue,
            None => {}
        }
        let Some(commit) = facts.commit_info(&id) else {
            continue;
        };
        for parent in commit.parents.iter().filter_map(|id| facts.commit_info(id)) {
            frontier.push((parent.time, parent.id, tip));
        }
    }
    one == other
}

struct CommitWalk<'a> {
    facts: &'a Facts,
    on_commit: OnCommit<'a>,
    since: i64,
    /// Every commit that has ever been in the frontier.
    seen: FxHashSet<Id>,
    /// The time and id of each commit that was reached but not taken, newest on top.
    frontier: BinaryHeap<(i64, Id)>,
    taken: FxHashMap<Id, Arc<CommitInfo>>,
}

impl CommitWalk<'_> {
    fn add_to_frontier(&mut self, id: &Id) {
        let is_new = self.seen.insert(*id);
        if is_new && let Some(commit) = self.facts.commit_info(id) {
            self.frontier.push((commit.time, commit.id));
        }
    }

    fn take(&mut self, commit: Arc<CommitInfo>) {
        (self.on_commit)(&commit);
        for parent in &commit.parents {
            self.add_to_frontier(parent);
        }
        self.taken.insert(commit.id, commit);
    }

    /// Takes commits, newest first, until only old ones are left in the frontier.
    fn take_recent(&mut self) {
        while let Some(&(time, id)) = self.frontier.peek() {
            let margin = if self.frontier.len() > 1 {
                BRANCH_MARGIN
            } else {
                0
            };
            if time < self.since - margin {
                break;
            }
            self.frontier.pop();
            if let Some(commit) = self.facts.commit_info(&id) {
                self.take(commit);
            }
        }
    }

    /// A commit made under a wrong clock, say in 1970, would end the walk and hide all recent work
    /// behind it. This looks behind each old commit of the frontier, and takes the commits that
    /// lead to a recent one.
    fn take_misdated(&mut self, head: Id) {
        let mainline_end = self.first_untaken_on_mainline(head);
        for (_, id) in self.frontier.clone().into_sorted_vec() {
            let max_misdated = if id == mainline_end {
                MAX_MISDATED_ON_MAINLINE
            } else {
                MAX_MISDATED_ON_BRANCH
            };
            let mut line = self.untaken_first_parents(id, max_misdated + 1);
            while line.last().is_some_and(|oldest| oldest.time < self.since) {
                line.pop();
            }
            for commit in line {
                self.take(commit);
            }
        }
        let taken = &self.taken;
        self.frontier.retain(|(_, id)| !taken.contains_key(id));
    }

    fn first_untaken_on_mainline(&self, head: Id) -> Id {
        let mut id = head;
        // The loop is bounded because `git replace` can make a commit its own ancestor.
        for _ in 0..self.taken.len() {
            match self
                .taken
                .get(&id)
                .and_then(|commit| commit.parents.first())
            {
                Some(parent) => id = *parent,
                None => break,
            }
        }
        id
    }

    /// Up to `limit` commits: `start` and its first parents, until one that is already taken.
    fn untaken_first_parents(&self, start: Id, limit: usize) -> Vec<Arc<CommitInfo>> {
        let mut line = Vec::new();
        let mut next = Some(start);
        while let Some(id) = next
            && line.len() < limit
            && !self.taken.contains_key(&id)
            && let Some(commit) = self.facts.commit_info(&id)
        {
            next = commit.parents.first().copied();
            line.push(commit);
        }
        line
    }
}
