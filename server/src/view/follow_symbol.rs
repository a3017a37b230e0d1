//! Finds a symbol at the head: at a glance if it stayed as it was, else commit by commit from where it was.

use super::{History, Node, Touch};
use crate::facts::{Facts, SMALL_FILE_LINES};
use crate::model::{Change, Delta, Id, Symbol, SymbolEdit};
use crate::syntax::Wanted;

/// How alike a symbol of the same name must be to need no closer look.
const ALIKE: f32 = 0.5;
/// Shorter symbols are alike by chance, so they must be closer; in a small file, where a closer look is cheap, the same.
const SMALL_BYTES: usize = 400;

pub(super) fn wanted(symbol: &Symbol) -> Wanted {
    Wanted {
        name: symbol.name.clone(),
        declaration: symbol.declaration,
    }
}

fn most_alike<'a>(symbol: &Symbol, others: impl Iterator<Item = &'a Symbol>) -> Option<&'a Symbol> {
    others.min_by(|a, b| {
        symbol
            .sketch
            .resemblance(&b.sketch)
            .total_cmp(&symbol.sketch.resemblance(&a.sketch))
    })
}

fn is_alike(symbol: &Symbol, other: &Symbol) -> bool {
    symbol.sketch.resemblance(&other.sketch) >= ALIKE
}

/// The symbol among `others` that is plainly the same: by name, signature and code.
pub(super) fn at_a_glance<'a>(symbol: &Symbol, others: &'a [Symbol]) -> Option<&'a Symbol> {
    let needed = |same: &Symbol| match (
        symbol.bytes.len() > SMALL_BYTES,
        same.end_line > SMALL_FILE_LINES,
    ) {
        (true, true) => ALIKE / 2.0,
        (false, false) => 1.0,
        _ => ALIKE,
    };
    most_alike(symbol, others.iter().filter(|other| other.same_key(symbol)))
        .filter(|same| symbol.sketch.resemblance(&same.sketch) >= needed(same))
}

/// One side of a change, in which a symbol is looked for.
pub(super) struct Side<'a> {
    pub path: &'a str,
    pub blob: Option<Id>,
    pub of: fn(&SymbolEdit) -> Option<&Symbol>,
}

impl Side<'_> {
    /// The edit to `symbol`. On a concurrent branch its signature may differ, but not its code too.
    pub fn edit<'a>(
        &self,
        facts: &Facts,
        delta: &'a Delta,
        symbol: &Symbol,
        is_exact: bool,
    ) -> Option<&'a SymbolEdit> {
        let edited = || delta.edits.iter().filter_map(self.of);
        let is_variant =
            |other: &&Symbol| !is_exact && other.same_name(symbol) && is_alike(symbol, other);
        let found = most_alike(symbol, edited().filter(|other| other.same_key(symbol)))
            .or_else(|| most_alike(symbol, edited().filter(is_variant)))
            .filter(|found| {
                found.sketch == symbol.sketch || !self.has_closer(facts, symbol, found)
            })?;
        delta
            .edits
            .iter()
            .find(|edit| (self.of)(edit).is_some_and(|other| std::ptr::eq(other, found)))
    }

    /// Whether the file holds a better match than `found`: its twin for another platform, or an overload.
    fn has_closer(&self, facts: &Facts, symbol: &Symbol, found: &Symbol) -> bool {
        let rank = |other: &Symbol| {
            (
                other.same_key(symbol),
                symbol.sketch.resemblance(&other.sketch),
            )
        };
        let namesakes = self
            .blob
            .and_then(|blob| facts.locate(self.path, blob, &[wanted(symbol)]).ok());
        namesakes
            .iter()
            .flatten()
            .any(|other| other.same_key(symbol) && rank(other) > rank(found))
    }
}

/// `symbol` after the type or module around it went from the name `from` to `to`.
pub(super) fn in_renamed<'a>(
    symbol: &Symbol,
    renames: impl Iterator<Item = (&'a Symbol, &'a Symbol)>,
) -> Option<Symbol> {
    let renamed = renames
        .filter(|(from, to)| from.qualified_name != to.qualified_name)
        .filter_map(|(from, to)| {
            let rest = symbol
                .qualified_name
                .strip_prefix(&from.qualified_name)
                .filter(|rest| rest.starts_with(['.', ':']))?;
            Some((rest.len(), format!("{}{rest}", to.qualified_name)))
        });
    renamed.min().map(|(_, qualified_name)| Symbol {
        qualified_name,
        ..symbol.clone()
    })
}

/// A symbol on its way to the head.
struct Traveller {
    path: String,
    symbol: Symbol,
    /// The last version of its file that it was seen in.
    blob: Option<Id>,
    /// The commits whose history has been dealt with.
    passed: Vec<Node>,
    is_deleted: bool,
    /// Commits since `blob` were passed over, having left its declaration alone.
    is_behind: bool,
}

/// A commit, the path of a file in it, and the line and column of a symbol's name there.
pub(super) type Sighting = (Node, String, u32, u32);

/// How a stretch of a traveller's way ends.
enum Leg {
    Arrived,
    /// It went to another file.
    Left,
    /// A commit that has all earlier ones behind it edited it, so its way on is that of any traveller from there.
    Seen,
}

fn old_side(change: &Change) -> Side<'_> {
    Side {
        path: change.old_path(),
        blob: change.old,
        of: |edit| edit.old.as_ref(),
    }
}

impl History<'_> {
    /// Where a symbol that `touch` left is now. `path` is where its file is now.
    pub(super) fn follow_symbol(
        &self,
        touch: &Touch,
        symbol: &Symbol,
        path: Option<&str>,
    ) -> Option<(String, Symbol)> {
        let mut traveller = Traveller {
            path: touch.change.path.clone(),
            symbol: symbol.clone(),
            blob: touch.change.new,
            passed: vec![touch.node],
            is_deleted: false,
            is_behind: false,
        };
        let mut sightings = Vec::new();
        let mut leg = Leg::Seen;
        let arrival = loop {
            match leg {
                Leg::Arrived => break self.arrive(traveller, path),
                Leg::Left => {}
                Leg::Seen => {
                    let Symbol { line, column, .. } = traveller.symbol;
                    let sighting = (traveller.passed[0], traveller.path.clone(), line, column);
                    if let Some(known) = self.arrivals.get(&sighting) {
                        break known.clone();
                    }
                    sightings.push(sighting);
                }
            }
            leg = self.travel(&mut traveller);
        };
        sightings
            .into_iter()
            .for_each(|sighting| _ = self.arrivals.insert(sighting, arrival.clone()));
        arrival
    }

    /// Finds at the head a traveller that has passed every commit.
    fn arrive(&self, mut traveller: Traveller, path: Option<&str>) -> Option<(String, Symbol)> {
        let path = &if self.scope.blob(&traveller.path).is_some() {
            &traveller.path
        } else {
            path?
        }
        .to_owned();
        self.catch_up(&mut traveller, path, self.scope.blob(path));
        let Traveller {
            symbol,
            is_deleted,
            blob,
            ..
        } = &traveller;
        let there = self
            .facts()
            .locate(path, self.scope.blob(path)?, &[wanted(symbol)])
            .ok()?;
        let best = |is_it: &dyn Fn(&Symbol) -> bool| {
            most_alike(symbol, there.iter().filter(|one| is_it(one))).cloned()
        };
        let same = match is_deleted {
            // A merge can keep what one side deleted.
            true => at_a_glance(symbol, &there).cloned(),
            false => best(&|other| other.same_key(symbol))
                .or_else(|| self.changed_in_a_merge(symbol, *blob, path))
                .or_else(|| best(&|other| other.same_name(symbol) && is_alike(symbol, other))),
        };
        Some((path.to_owned(), same?))
    }

    /// What `symbol`, last seen in `blob`, is at the head when no commit accounts for it.
    fn changed_in_a_merge(&self, symbol: &Symbol, blob: Option<Id>, path: &str) -> Option<Symbol> {
        let (old, new) = (blob, self.scope.blob(path));
        let change = Change {
            path: path.to_owned(),
            renamed_from: None,
            old,
            new,
            is_link: false,
        };
        old_side(&change)
            .edit(
                self.facts(),
                &self.facts().delta(&change, true),
                symbol,
                false,
            )?
            .new
            .clone()
    }

    /// Applies the later commits to the traveller's file.
    fn travel(&self, traveller: &mut Traveller) -> Leg {
        let (mut left, here) = (None::<Node>, traveller.path.clone());
        let (nodes, behind) = (
            self.touching(&here),
            traveller
                .passed
                .iter()
                .filter(|node| self.graph.reaches_all(**node))
                .max(),
        );
        for &node in
            &nodes[behind.map_or(0, |behind| nodes.partition_point(|node| node <= behind))..]
        {
            let is_past = traveller
                .passed
                .iter()
                .any(|passed| self.graph.reaches(*passed, node));
            // Branches that have not seen it leave can still rename it.
            if is_past || left.is_some_and(|left| self.graph.reaches(node, left)) {
                continue;
            }
            let Some(change) = self
                .change_of(node, &here)
                .filter(|change| change.old_path() == here)
            else {
                continue;
            };
            let path = self.apply(traveller, node, &change);
            if left.is_none() && path != here {
                (left, traveller.path) = (Some(node), path);
            }
            let is_seen =
                traveller.blob == change.new && !traveller.is_behind && !traveller.is_deleted;
            if is_seen
                && left.is_none()
                && traveller.passed.len() == 1
                && self.graph.reaches_all(node)
            {
                traveller.passed[0] = node;
                return Leg::Seen;
            }
        }
        traveller.passed.extend(left);
        left.map_or(Leg::Arrived, |_| Leg::Left)
    }

    /// Whether a change neither removes nor adds the line that declares `symbol`, and so can at most edit it.
    fn spares(&self, change: &Change, symbol: &Symbol) -> bool {
        let churn = change.edited().and_then(|_| self.facts().churn(change));
        churn.is_some_and(|churn| {
            let has_it = |lines: &[u32]| lines.binary_search(&symbol.declaration).is_ok();
            !churn.is_in_small_file() && !has_it(&churn.removed) && !has_it(&churn.added)
        })
    }

    /// Finds the traveller by its declaration in a later version, after commits that spared it.
    fn catch_up(&self, traveller: &mut Traveller, path: &str, blob: Option<Id>) {
        let Some(blob) = blob.filter(|_| traveller.is_behind && !traveller.is_deleted) else {
            return;
        };
        let (symbol, there) = (
            &traveller.symbol,
            self.facts()
                .locate(path, blob, &[wanted(&traveller.symbol)])
                .unwrap_or_default(),
        );
        let declared = || {
            there
                .iter()
                .filter(|other| other.declaration == symbol.declaration)
        };
        let found = most_alike(symbol, declared().filter(|other| other.same_key(symbol)))
            .or_else(|| most_alike(symbol, declared().filter(|other| other.same_name(symbol))))
            .or_else(|| {
                most_alike(symbol, declared())
                    .filter(|other| declared().count() == 1 || is_alike(symbol, other))
            });
        if let Some(found) = found {
            (traveller.symbol, traveller.blob, traveller.is_behind) =
                (found.clone(), Some(blob), false);
        }
    }

    /// Applies one commit's change to the traveller's file, and returns the path that it leaves the symbol at.
    fn apply(&self, traveller: &mut Traveller, node: Node, change: &Change) -> String {
        let mut path = change.path.clone();
        if self.spares(change, &traveller.symbol) {
            traveller.is_behind = true;
            return path;
        }
        self.catch_up(traveller, change.old_path(), change.old);
        let delta = self.facts().delta(change, true);
        if traveller.is_deleted {
            // A deletion that is undone brings back the same code.
            let added = delta
                .edits
                .iter()
                .filter(|edit| edit.old.is_none())
                .filter_map(|edit| edit.new.clone());
            if let Some(back) = at_a_glance(&traveller.symbol, &added.collect::<Vec<_>>()) {
                (traveller.symbol, traveller.blob, traveller.is_deleted) =
                    (back.clone(), change.new, false);
            }
            return path;
        }
        let is_exact = self.graph.reaches(node, traveller.passed[0]);
        match old_side(change).edit(self.facts(), &delta, &traveller.symbol, is_exact) {
            Some(SymbolEdit { new: Some(new), .. }) => {
                (traveller.symbol, traveller.blob) = (new.clone(), change.new)
            }
            Some(SymbolEdit { old, .. }) => {
                let moves = self.facts().moves_from(self.note(node), change);
                match moves.iter().find(|moved| Some(&moved.old) == old.as_ref()) {
                    Some(moved) => {
                        (path, traveller.symbol) = (moved.to.clone(), moved.new.clone());
                        traveller.blob = self.change_of(node, &path).and_then(|change| change.new);
                    }
                    None => traveller.is_deleted = true,
                }
            }
            // A concurrent branch can rename a type without knowing this member of it.
            None if !is_exact => {
                let renames = delta
                    .edits
                    .iter()
                    .filter_map(|edit| edit.old.as_ref().zip(edit.new.as_ref()));
                traveller.symbol = in_renamed(&traveller.symbol, renames)
                    .unwrap_or_else(|| traveller.symbol.clone());
            }
            None => {}
        }
        path
    }
}
