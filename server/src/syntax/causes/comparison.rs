//! Two versions of a file side by side, and how a structure fares in each.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::source::{is_word, last_name, overlaps, rows};
use super::{Family, Names, Source, Structure};
use crate::diff::{self, Hunk, Lines};

/// A guard or a release is added this many lines from the code that needed it, at most.
const NEAR: u32 = 3;

pub struct Comparison<'a> {
    pub(super) old: Source<'a>,
    pub(super) new: Source<'a>,
    pub(super) hunks: Vec<Hunk>,
}

/// One side of a comparison, with the nodes on its changed lines.
pub(super) struct Side<'t> {
    pub source: &'t Source<'t>,
    pub changed: Vec<Range<u32>>,
    pub nodes: Vec<Node<'t>>,
}

/// How often a structure occurs in the functions that a change touched.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial {
    /// Before the change, on or next to its lines.
    pub near: usize,
    pub before: usize,
    pub after: usize,
}

impl Trial {
    /// Whether the change took away something that was flagged.
    pub fn is_repair(&self) -> bool {
        self.near > 0 && self.after < self.before
    }
}

/// The nodes of the touched functions that mention one thing, ready for many trials.
pub struct Site<'t> {
    comparison: &'t Comparison<'t>,
    old: Vec<Node<'t>>,
    new: Vec<Node<'t>>,
}

impl<'t> Side<'t> {
    /// Functions that `other` lacks are left out: they were never broken, or are no longer there.
    fn new(source: &'t Source<'t>, other: &Source<'_>, changed: Vec<Range<u32>>) -> Side<'t> {
        let own = source.outline.symbols.iter().zip(&source.outline.ranges);
        let lone: Vec<&Range<usize>> = own
            .filter(|(symbol, _)| changed.iter().any(|rows| rows.contains(&symbol.line)))
            .filter(|(symbol, _)| {
                other
                    .outline
                    .symbols
                    .iter()
                    .all(|theirs| theirs.name != symbol.name)
            })
            .map(|(_, range)| range)
            .collect();
        let nodes = source.code(|node| {
            changed.iter().any(|changed| overlaps(changed, &rows(node)))
                && !lone
                    .iter()
                    .any(|range| range.start <= node.start_byte() && node.end_byte() <= range.end)
        });
        Side {
            source,
            changed,
            nodes,
        }
    }

    /// The index of the first hunk that overlaps the lines.
    pub fn hunk(&self, lines: &Range<u32>) -> Option<usize> {
        self.changed
            .iter()
            .position(|changed| overlaps(changed, lines))
    }

    /// The tokens on the changed lines; a string's text is one.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'t>> + '_ {
        self.nodes
            .iter()
            .copied()
            .filter(|node| node.child_count() == 0)
    }

    /// Each call whose name is on a changed line, with the end of that name.
    pub fn calls(&self) -> Vec<(String, Node<'t>)> {
        let call = |node: &Node<'t>| {
            let callee = self.source.callee(*node)?;
            let last = rows(callee).end;
            self.hunk(&(last.saturating_sub(1)..last))?;
            Some((last_name(&self.source.text(callee)).to_owned(), *node))
        };
        self.nodes.iter().filter_map(call).collect()
    }
}

/// The items of `ours` that `theirs` lacks, judged by their keys and counting repeats.
pub(super) fn novel<T: Clone>(ours: &[(String, T)], theirs: &[(String, T)]) -> Vec<(String, T)> {
    let mut left: FxHashMap<&str, isize> = FxHashMap::default();
    for (key, _) in theirs {
        *left.entry(key).or_default() += 1;
    }
    let mut is_novel = |key| {
        let count = left.entry(key).or_default();
        *count -= 1;
        *count < 0
    };
    ours.iter()
        .filter(|(key, _)| is_novel(key.as_str()))
        .cloned()
        .collect()
}

fn widened(lines: &Range<u32>) -> Range<u32> {
    lines.start.saturating_sub(NEAR)..lines.end + NEAR
}

impl<'a> Comparison<'a> {
    pub fn new(path: &str, old: &'a Lines<'a>, new: &'a Lines<'a>) -> Option<Comparison<'a>> {
        Some(Comparison {
            old: Source::new(path, old)?,
            new: Source::new(path, new)?,
            hunks: diff::diff(old, new),
        })
    }

    pub fn family(&self) -> &'static Family {
        self.new.family
    }

    pub fn newer_text(&self) -> &[u8] {
        &self.new.parsed.text
    }

    pub(super) fn sides(&self) -> (Side<'_>, Side<'_>) {
        let (old, new) = self
            .hunks
            .iter()
            .map(|hunk| (hunk.old.clone(), hunk.new.clone()))
            .unzip();
        (
            Side::new(&self.old, &self.new, old),
            Side::new(&self.new, &self.old, new),
        )
    }

    /// The lines of the functions that the change touched, before and after; outside any, the lines near it.
    fn scopes(&self) -> (Vec<Range<u32>>, Vec<Range<u32>>) {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for hunk in &self.hunks {
            let touched = |source: &Source<'_>, lines: &Range<u32>| -> Vec<String> {
                let functions = lines.clone().filter_map(|row| source.function_at(row));
                functions
                    .map(|function| function.qualified_name.clone())
                    .collect()
            };
            let mut names = [touched(&self.old, &hunk.old), touched(&self.new, &hunk.new)].concat();
            names.dedup();
            for (source, lines, scopes) in [
                (&self.old, &hunk.old, &mut old),
                (&self.new, &hunk.new, &mut new),
            ] {
                let functions = source
                    .outline
                    .symbols
                    .iter()
                    .filter(|symbol| names.contains(&symbol.qualified_name));
                scopes.extend(functions.map(|function| function.start_line..function.end_line + 1));
                scopes.push(if names.is_empty() {
                    widened(lines)
                } else {
                    lines.clone()
                });
            }
        }
        (old, new)
    }

    /// The touched code that holds `needle`.
    pub fn site(&self, needle: &str) -> Site<'_> {
        fn within<'t>(
            source: &'t Source<'t>,
            scopes: &[Range<u32>],
            needle: &str,
        ) -> Vec<Node<'t>> {
            let mut nodes = source.code(|node| {
                scopes.iter().any(|scope| overlaps(scope, &rows(node)))
                    && source.text(node).contains(needle)
            });
            nodes.retain(|node| {
                scopes
                    .iter()
                    .any(|scope| scope.contains(&rows(*node).start))
            });
            nodes
        }
        let (old, new) = self.scopes();
        Site {
            comparison: self,
            old: within(&self.old, &old, needle),
            new: within(&self.new, &new, needle),
        }
    }

    fn is_near(&self, node: Node<'_>) -> bool {
        self.hunks
            .iter()
            .any(|hunk| overlaps(&widened(&hunk.old), &rows(node)))
    }

    /// What the old code calls on and next to the changed lines: each path in full, and each method's name alone.
    pub fn calls_near(&self) -> Vec<String> {
        let nodes = self.old.code(|node| self.is_near(node));
        let callees = nodes
            .into_iter()
            .filter_map(|node| self.old.callee(node))
            .map(|callee| self.old.text(callee));
        let forms = callees.flat_map(|path| {
            let is_plain = path.chars().all(|c| is_word(c) || ".:->".contains(c));
            let method =
                Some(last_name(&path)).filter(|name| name.len() > 1 && name.starts_with('.'));
            [
                is_plain.then(|| path.to_string()),
                method.map(str::to_owned),
            ]
        });
        distinct(forms.flatten())
    }

    /// The calls that the change adds, and those that it removes.
    pub fn calls_changed(&self) -> (Vec<String>, Vec<String>) {
        let (old, new) = self.sides();
        let names = |ours: &Side<'_>, theirs: &Side<'_>| {
            distinct(
                novel(&ours.calls(), &theirs.calls())
                    .into_iter()
                    .map(|(name, _)| name),
            )
        };
        (names(&new, &old), names(&old, &new))
    }

    /// The option names, constants and numbers that the change adds, in order. A variable's name means nothing elsewhere.
    pub fn words_added(&self) -> Vec<String> {
        let (old, new) = self.sides();
        let words = |side: &Side<'_>| -> Vec<(String, ())> {
            let tokens = side
                .tokens()
                .filter(|token| is_setting(side.source, *token));
            let tokens = tokens.map(|token| side.source.text(token).into_owned());
            tokens
                .filter(|text| !text.is_empty() && text.chars().all(is_word))
                .map(|text| (text, ()))
                .collect()
        };
        distinct(
            novel(&words(&new), &words(&old))
                .into_iter()
                .map(|(word, ())| word),
        )
    }
}

fn is_setting(source: &Source<'_>, token: Node<'_>) -> bool {
    let is_key = token
        .parent()
        .is_some_and(|parent| source.family.is(parent, "option"))
        && token.prev_sibling().is_none();
    token.is_named()
        && (is_key
            || source
                .text(token)
                .starts_with(|c: char| c.is_uppercase() || c.is_numeric()))
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    items.fold(Vec::new(), |mut kept, item| {
        if !item.is_empty() && !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

impl Site<'_> {
    pub fn trial(&self, structure: &Structure, names: &Names<'_>) -> Trial {
        let Comparison { old, new, .. } = self.comparison;
        let before: Vec<_> = self
            .old
            .iter()
            .filter(|node| structure.matches(old, **node, names))
            .collect();
        Trial {
            near: before
                .iter()
                .filter(|node| self.comparison.is_near(***node))
                .count(),
            before: before.len(),
            after: self
                .new
                .iter()
                .filter(|node| structure.matches(new, **node, names))
                .count(),
        }
    }
}
