//! The lines of the head that counted fixes wrote, found as `git blame` finds them: commit by commit, back from the head.
//!
//! A fix owns every line of its diff. Any other commit ends that by changing the line's text, but not by
//! re-indenting it, wrapping it anew or moving it, within its file or with its function to another.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::carried::Carried;
use super::{Fix, FixedFile, Graph, Node, Part, Scope};
use crate::diff::{self, Lines};
use crate::facts::CommitInfo;
use crate::model::{Change, Id};
use crate::store::{Keep, Key};

/// A line of the head's version, from 0, and the fix that wrote it.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub line: u32,
    pub fix: &'a Fix,
    pub part: &'a Part,
}

/// A line on its way back through history.
#[derive(Clone, Copy)]
struct Line {
    here: u32,
    at_head: u32,
}

/// A file as one commit has it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    node: Option<Node>,
    path: String,
    blob: Id,
}

struct Blame<'a> {
    scope: &'a Scope,
    graph: &'a Graph,
    file: &'a FixedFile<'a>,
    /// Descendants sort last, so each version is taken once, with all the lines that reach it.
    pending: BTreeMap<Version, Vec<Line>>,
    /// Each head line with the index of its fix in the file's parts.
    found: Vec<(u32, usize)>,
}

/// For each of `files`, the lines that its fixes wrote, in order. Lines whose history is missing are left out.
pub fn written<'a>(scope: &Scope, files: &[&FixedFile<'a>]) -> Vec<Vec<Written<'a>>> {
    let Some(head) = &scope.head else {
        return vec![Vec::new(); files.len()];
    };
    let key = |file: &&FixedFile<'a>| {
        let fixes: Vec<_> = file
            .parts
            .iter()
            .map(|(fix, part)| (fix.commit, &part.change.path))
            .collect();
        Key::new(
            "written",
            &(head.id, file.path, fixes, scope.repo().replacements()),
        )
    };
    let stored: Vec<Option<Vec<(u32, usize)>>> = files
        .iter()
        .map(|file| scope.facts.store.get(&key(file)))
        .collect();
    let graph = if stored.contains(&None) {
        Graph::walk(&scope.facts, head.id, scope.since())
    } else {
        Graph::default()
    };
    let of_file = |(file, stored): (&&FixedFile<'a>, Option<Vec<(u32, usize)>>)| {
        let found = stored.unwrap_or_else(|| {
            let found = Blame {
                scope,
                graph: &graph,
                file,
                pending: BTreeMap::new(),
                found: Vec::new(),
            }
            .run(&head.id);
            if scope.repo().missing().is_empty() {
                scope.facts.store.put(&key(file), Keep::ManyRecent, &found);
            }
            found
        });
        let line = |(line, at): (u32, usize)| {
            file.parts
                .get(at)
                .map(|(fix, part)| Written { line, fix, part })
        };
        found.into_iter().filter_map(line).collect()
    };
    files.par_iter().zip(stored).map(of_file).collect()
}

impl Blame<'_> {
    fn run(mut self, head: &Id) -> Vec<(u32, usize)> {
        let oldest = self
            .file
            .parts
            .iter()
            .filter_map(|(fix, _)| self.graph.find(&fix.commit))
            .min();
        let Some(blob) = self.scope.blob(self.file.path) else {
            return Vec::new();
        };
        let count = self.text(blob).map_or(0, |text| Lines::new(&text).count());
        let version = Version {
            node: self.graph.find(head),
            path: self.file.path.to_owned(),
            blob,
        };
        self.pass(
            version,
            (0..count)
                .map(|line| Line {
                    here: line,
                    at_head: line,
                })
                .collect(),
        );
        while let Some((version, lines)) = self.pending.pop_last()
            && let Some(node) = version.node.filter(|node| Some(*node) >= oldest)
        {
            self.step(self.graph.note(node), &version, lines);
        }
        self.found.sort_unstable();
        self.found
    }

    fn text(&self, blob: Id) -> Option<Vec<u8>> {
        self.scope.facts.text(Some(blob)).ok()
    }

    fn pass(&mut self, to: Version, lines: Vec<Line>) {
        if !lines.is_empty() {
            self.pending.entry(to).or_default().extend(lines);
        }
    }

    /// Hands on those of `lines` that `source` finds in the version `to`, and keeps the rest.
    fn pass_some(
        &mut self,
        to: &Version,
        lines: &mut Vec<Line>,
        source: impl Fn(u32) -> Option<u32>,
    ) {
        let mut passed = Vec::new();
        lines.retain(|line| {
            source(line.here)
                .map(|here| passed.push(Line { here, ..*line }))
                .is_none()
        });
        self.pass(to.clone(), passed);
    }

    /// The file in each parent that has it. A parent with the very same contents stands alone, as in git.
    fn before(&self, note: &CommitInfo, version: &Version) -> Option<Vec<Version>> {
        let facts = &self.scope.facts;
        let at = |parent: &Id, path: &str, blob| Version {
            node: self.graph.find(parent),
            path: path.to_owned(),
            blob,
        };
        let first = Change::find(facts.changes(note)?, &version.path)
            .map_or(Some(version.blob), |change| change.old);
        let mut blobs = vec![first];
        for parent in note
            .parents
            .iter()
            .skip(1)
            .filter(|_| first != Some(version.blob))
        {
            blobs.push(
                self.scope
                    .repo()
                    .file_at(&facts.commit_info(parent)?.tree, &version.path),
            );
        }
        if let Some(same) = blobs.iter().position(|blob| *blob == Some(version.blob)) {
            return Some(vec![at(
                note.parents.get(same)?,
                &version.path,
                version.blob,
            )]);
        }
        let renamed = |parent: &Id| {
            let changes = match note.parents.first() == Some(parent) {
                true => facts.paired(note)?,
                false => facts
                    .paired_between(Some(facts.commit_info(parent)?.tree), note.tree)?
                    .into(),
            };
            let change = Change::find(&changes, &version.path)?;
            Some(at(parent, change.old_path(), change.old?))
        };
        let version_in = |(parent, blob): (&Id, Option<Id>)| {
            blob.map(|blob| at(parent, &version.path, blob))
                .or_else(|| renamed(parent))
        };
        Some(
            note.parents
                .iter()
                .zip(blobs)
                .filter_map(version_in)
                .collect(),
        )
    }

    /// Deals with the lines that reached one commit. `None` when objects are missing.
    fn step(&mut self, note: &CommitInfo, version: &Version, mut lines: Vec<Line>) -> Option<()> {
        let parents = self.before(note, version)?;
        if let Some(same) = parents.iter().find(|parent| parent.blob == version.blob) {
            self.pass(same.clone(), lines);
            return Some(());
        }
        let text = self.text(version.blob)?;
        let texts: Vec<Vec<u8>> = parents
            .iter()
            .map(|parent| self.text(parent.blob))
            .collect::<Option<_>>()?;
        let (new, mut diffs) = (Lines::new(&text), Vec::new());
        for (parent, old) in parents
            .iter()
            .zip(texts.iter().map(|text| Lines::new(text)))
        {
            let hunks = diff::diff(&old, &new);
            let back: Vec<_> = hunks.iter().map(diff::Hunk::reversed).collect();
            self.pass_some(parent, &mut lines, |line| diff::map_line(&back, line).ok());
            diffs.push((parent, old, hunks));
        }
        let is_here =
            |(fix, part): &(&Fix, &Part)| fix.commit == note.id && part.change.path == version.path;
        if let Some(at) = self.file.parts.iter().position(is_here) {
            self.found
                .extend(lines.iter().map(|line| (line.at_head, at)));
            return Some(());
        }
        for (parent, old, hunks) in &diffs {
            lines.first()?;
            let carried = Carried::of(old, &new, hunks);
            self.pass_some(parent, &mut lines, |line| carried.source(line));
        }
        let has_guests = self
            .file
            .parts
            .iter()
            .any(|(_, part)| part.change.path != version.path);
        if has_guests && !lines.is_empty() && !note.is_merge() {
            self.follow_moves(note, version, &new, lines)?;
        }
        Some(())
    }

    /// Hands the lines of functions that came from other files back to those.
    fn follow_moves(
        &mut self,
        note: &CommitInfo,
        version: &Version,
        new: &Lines<'_>,
        mut lines: Vec<Line>,
    ) -> Option<()> {
        let facts = &self.scope.facts;
        let changes = facts.paired(note).filter(|changes| changes.len() > 1)?;
        let span = |symbol: &crate::model::Symbol| -> Range<u32> {
            symbol.start_line..symbol.end_line + 1
        };
        for moved in facts
            .moves_into(note, Change::find(&changes, &version.path)?)
            .iter()
        {
            let blob = changes
                .iter()
                .find(|change| change.old_path() == moved.from)?
                .old?;
            let (text, hunk) = (
                self.text(blob)?,
                diff::Hunk {
                    old: span(&moved.old),
                    new: span(&moved.new),
                },
            );
            let carried = Carried::of(&Lines::new(&text), new, &[hunk]);
            let from = Version {
                node: self.graph.find(note.parents.first()?),
                path: moved.from.clone(),
                blob,
            };
            self.pass_some(&from, &mut lines, |line| carried.source(line));
        }
        Some(())
    }
}
