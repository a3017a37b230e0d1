//! The commits of a window, parents before children, with each merge's own commits side by side.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{CommitInfo, Facts};
use crate::model::{DAY, Id};

/// While branches are open, the walk goes this far past the window to see where they began.
const MARGIN: i64 = 30 * DAY;
/// How many older commits in a row may be mis-dated: on the first-parent line, and on any other.
const MISDATED: (usize, usize) = (100, 3);

/// A commit's place in a [`Graph`]. An ancestor's is always lower.
pub type Node = u32;

#[derive(Default)]
pub struct Graph {
    notes: Vec<Arc<CommitInfo>>,
    nodes: FxHashMap<Id, Node>,
    /// For each node, where the run of its ancestors that ends with it starts.
    run_starts: Vec<Node>,
    /// Each merge, with the commits that one of its later parents brought in.
    pub(super) merges: Vec<(Node, Range<Node>)>,
}

struct Walk<'a> {
    facts: &'a Facts,
    since: i64,
    seen: FxHashSet<Id>,
    queue: BinaryHeap<(i64, Id)>,
    taken: FxHashMap<Id, Arc<CommitInfo>>,
}

impl Walk<'_> {
    fn meet(&mut self, id: &Id) {
        if self.seen.insert(*id) {
            self.queue
                .extend(self.facts.commit_info(id).map(|note| (note.time, note.id)));
        }
    }

    fn take(&mut self, note: Arc<CommitInfo>) {
        note.parents.iter().for_each(|parent| self.meet(parent));
        self.taken.insert(note.id, note);
    }

    fn descend(&mut self) {
        while let Some(&(time, id)) = self.queue.peek()
            && time >= self.since - if self.queue.len() > 1 { MARGIN } else { 0 }
        {
            self.queue.pop();
            self.facts
                .commit_info(&id)
                .into_iter()
                .for_each(|note| self.take(note));
        }
    }

    /// Takes the runs of old commits that have a recent one behind them, and says whether there were any.
    fn pass_misdated(&mut self, head: Id) -> bool {
        let first_parent = |id: &Id| self.taken.get(id)?.parents.first().copied();
        let mainline = std::iter::successors(Some(head), first_parent)
            .take(self.taken.len() + 1)
            .last();
        let before = self.taken.len();
        for (_, id) in self.queue.clone().into_sorted_vec() {
            let line = std::iter::successors(self.facts.commit_info(&id), |note| {
                self.facts.commit_info(note.parents.first()?)
            });
            let depth = if Some(id) == mainline {
                MISDATED.0
            } else {
                MISDATED.1
            };
            let run: Vec<Arc<CommitInfo>> = line
                .take(depth + 1)
                .take_while(|note| !self.taken.contains_key(&note.id))
                .collect();
            let recent = run
                .iter()
                .rposition(|note| note.time >= self.since)
                .map_or(0, |at| at + 1);
            run.into_iter()
                .take(recent)
                .for_each(|note| self.take(note));
        }
        let taken = &self.taken;
        self.queue.retain(|(_, id)| !taken.contains_key(id));
        self.taken.len() > before
    }
}

impl Graph {
    /// Everything that `head` reaches back to the time `since`, and some older commits around that edge.
    pub fn walk(facts: &Facts, head: Id, since: i64) -> Graph {
        let mut walk = Walk {
            facts,
            since,
            seen: FxHashSet::default(),
            queue: BinaryHeap::new(),
            taken: FxHashMap::default(),
        };
        walk.meet(&head);
        walk.descend();
        while walk.pass_misdated(head) {
            walk.descend();
        }
        Graph::order(walk.taken, head)
    }

    /// Numbers commits depth first, first parents first, each after its parents.
    fn order(mut unvisited: FxHashMap<Id, Arc<CommitInfo>>, head: Id) -> Graph {
        let mut graph = Graph::default();
        // A commit, and how many nodes there were as each of its parents was entered.
        let mut stack: Vec<(Arc<CommitInfo>, Vec<Node>)> = unvisited
            .remove(&head)
            .map(|note| (note, Vec::new()))
            .into_iter()
            .collect();
        while let Some((note, mut marks)) = stack.pop() {
            let node = graph.notes.len() as Node;
            let next = note.parents.get(marks.len()).copied();
            marks.push(node);
            if let Some(parent) = next {
                stack.push((note, marks));
                stack.extend(unvisited.remove(&parent).map(|note| (note, Vec::new())));
                continue;
            }
            graph.merges.extend(
                marks
                    .windows(2)
                    .skip(1)
                    .map(|pair| (node, pair[0]..pair[1])),
            );
            graph.run_starts.push(marks[0]);
            graph.nodes.insert(note.id, node);
            graph.notes.push(note);
        }
        graph
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.notes.len() as Node
    }

    pub fn note(&self, node: Node) -> &CommitInfo {
        &self.notes[node as usize]
    }

    pub fn find(&self, id: &Id) -> Option<Node> {
        self.nodes.get(id).copied()
    }

    /// The newest commit below `before` whose hash starts with `prefix`.
    pub fn find_prefix(&self, prefix: &str, before: Node) -> Option<Node> {
        match Id::from_hex(prefix.as_bytes()) {
            Some(id) => self.find(&id),
            None => (0..before)
                .rev()
                .find(|node| self.note(*node).id.starts_with(prefix)),
        }
    }

    pub fn parents(&self, node: Node) -> impl Iterator<Item = Node> + '_ {
        self.note(node)
            .parents
            .iter()
            .filter_map(|id| self.find(id))
    }

    /// The head and its first parents, newest first.
    pub fn mainline(&self) -> impl Iterator<Item = Node> + '_ {
        std::iter::successors(self.nodes().last(), |node| {
            self.find(self.note(*node).parents.first()?)
        })
    }

    /// Whether every lower node lies in this one's history, as on the first-parent line.
    pub fn reaches_all(&self, node: Node) -> bool {
        self.run_starts[node as usize] == 0
    }

    /// Whether `ancestor` is `node` or lies in its history.
    pub fn reaches(&self, node: Node, ancestor: Node) -> bool {
        let holds = |node: Node| (self.run_starts[node as usize]..=node).contains(&ancestor);
        if ancestor > node || holds(node) {
            return ancestor <= node;
        }
        // A first-parent commit's run is its whole history, so the search stays on side branches.
        let (mut pending, mut seen) = (vec![node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            if holds(node) {
                return true;
            }
            pending.extend(
                self.parents(node)
                    .filter(|parent| *parent >= ancestor && seen.insert(*parent)),
            );
        }
        false
    }
}
