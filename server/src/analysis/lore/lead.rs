//! A commit that may teach something, from its words to its place in today's code.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Source;
use super::reading::{self, EXPLAINS, Section};
use crate::diff::{self, Lines};
use crate::history::{FileEdit, History, Node};
use crate::message;
use crate::model::{Change, Commit, Shape, Symbol};
use crate::paths;

/// Further files of a commit are not read.
const MOST_FILES: usize = 12;
/// Among more changed functions than this, one is named only if the words point to it.
const MOST_GUESSES: usize = 4;

pub struct Lead {
    pub node: Node,
    pub commit: Commit,
    pub is_fix: bool,
    pub request: Option<u32>,
    /// What else was written about it: by whom, its title and its body.
    pub texts: Vec<(Source, String, String)>,
    /// Its changes to product files that are, or may have moved, in the folder.
    pub changes: Vec<Change>,
    /// The share of its product files that those are.
    pub focus: f32,
}

pub struct Lesson {
    pub section: Section,
    pub source: Source,
    pub text: String,
    pub score: f32,
    pub meaning: BTreeSet<String>,
}

/// What a lesson is about, today.
pub struct Place {
    pub path: String,
    pub function: Option<String>,
    /// Most of the lines that the commit wrote, and the names that the lesson mentions, are still there.
    pub is_intact: bool,
}

impl Lead {
    pub fn lesson(&self) -> Option<Lesson> {
        let section = self
            .texts
            .iter()
            .find_map(|(_, title, body)| reading::section(title, body, self.is_fix))?;
        let explained = self.texts.iter().filter_map(|(source, title, body)| {
            Some((reading::explanation(title, body, section)?, *source))
        });
        let ((score, text), source) = match explained.rev().max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
            // Whatever a revert says of itself is its reason.
            Some(((score, text), source)) if section == Section::AntiPatterns => {
                (((score + 1.5).max(EXPLAINS), text), source)
            }
            // Any sentence tells more than a subject does.
            Some(((score, text), source)) => ((score.max(0.45), text), source),
            None => (
                self.texts
                    .iter()
                    .find_map(|(_, title, _)| by_title(title))?,
                Source::Subject,
            ),
        };
        Some(Lesson {
            section,
            source,
            meaning: reading::meaning(&text),
            text,
            score,
        })
    }

    /// `None` when everything that it changed in the folder is gone.
    pub fn place(&self, history: &History<'_>, folder: &str, lesson: &Lesson) -> Option<Place> {
        let touch =
            |change: &Change| FileEdit::new(self.node, change.clone(), history.scope.delta(change));
        let mut touches: Vec<FileEdit> = self.changes.iter().take(MOST_FILES).map(touch).collect();
        touches.retain(|touch| touch.delta.shape == Shape::CodeFix);
        for touch in &mut touches {
            let added = touch
                .delta
                .edits
                .iter()
                .filter(|edit| edit.old.is_none())
                .filter_map(|edit| edit.new.clone());
            let added = added
                .filter(|symbol| symbol.kind.holds_fixes() && !symbol.is_test)
                .map(|it| crate::history::ChangedSymbol {
                    old: it.clone(),
                    new: it,
                });
            // A feature is about what it adds; anything else, first about what it changes.
            let at = if lesson.section == Section::EntryPoints {
                0
            } else {
                touch.symbols.len()
            };
            touch.symbols.splice(at..at, added);
        }
        let words = [&lesson.text[..], &self.commit.subject()].join(" ");
        let is_named = |symbol: &Symbol| {
            words
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == symbol.name)
        };
        let mut places = Vec::new();
        for (touch, placement) in touches.iter().zip(crate::tracking::follow(
            history,
            &touches.iter().collect::<Vec<_>>(),
        )) {
            let is_code_name = |symbol: &Symbol| is_named(symbol) && symbol.name.len() > 3;
            let mut fates = touch.symbols.iter().zip(&placement.symbols);
            if placement.limit.is_none()
                && fates.any(|(then, now)| now.is_none() && is_code_name(&then.new))
            {
                return None;
            }
            let alive = placement
                .symbols
                .into_iter()
                .flatten()
                .map(|now| (now.path, Some(now.symbol)));
            let by_file = placement
                .path
                .filter(|_| touch.symbols.is_empty() || placement.limit.is_some());
            places.extend(
                alive
                    .chain(by_file.map(|path| (path, None)))
                    .map(|(path, symbol)| (touch, path, symbol)),
            );
        }
        places.retain(|(_, path, _)| paths::is_within(path, folder));
        let (spoken, count) = (words.to_lowercase(), places.len());
        let echoes = |symbol: &Symbol| {
            name_parts(&symbol.name)
                .filter(|part| spoken.contains(part))
                .count()
        };
        let rank = |symbol: &Option<Symbol>| {
            symbol.as_ref().map(|it| {
                (
                    is_named(it) && it.name.len() > 4,
                    it.kind.is_callable(),
                    echoes(it),
                    it.line_count(),
                )
            })
        };
        let Some((touch, path, symbol)) =
            places.into_iter().rev().max_by_key(|place| rank(&place.2))
        else {
            return self
                .removal(history, folder, &touches)
                .filter(|_| lesson.section == Section::AntiPatterns);
        };
        let symbol =
            symbol.filter(|symbol| count <= MOST_GUESSES || is_named(symbol) || echoes(symbol) > 0);
        let is_intact = is_intact(history, &touch.change, &path, &lesson.text).unwrap_or(true);
        Some(Place {
            path,
            function: symbol.map(|symbol| symbol.qualified_name),
            is_intact,
        })
    }

    /// The place of a file that a revert itself deleted, if its folder is still there.
    fn removal(&self, history: &History<'_>, folder: &str, touches: &[FileEdit]) -> Option<Place> {
        let deleted = touches.iter().filter(|touch| touch.change.new.is_none());
        let parents = deleted.map(|touch| {
            touch
                .change
                .path
                .rsplit_once('/')
                .map_or("", |(parent, _)| parent)
        });
        let parent = parents
            .into_iter()
            .find(|parent| paths::is_within(parent, folder) && history.scope.is_folder(parent))?;
        Some(Place {
            path: if parent.is_empty() { "." } else { parent }.to_owned(),
            function: None,
            is_intact: true,
        })
    }
}

/// The longer words of `snake_case` or `camelCase`, in lower case.
fn name_parts(name: &str) -> impl Iterator<Item = String> {
    let spaced: String = name
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]))
        .collect();
    spaced
        .split('_')
        .filter(|part| part.len() > 3)
        .map(str::to_lowercase)
        .collect::<Vec<_>>()
        .into_iter()
}

/// A subject as the lesson, if it says anything.
fn by_title(title: &str) -> Option<(f32, String)> {
    let reverted = message::reverted_subject(title);
    let headline = reading::headline(reverted.unwrap_or(title));
    let words = reading::meaning(&headline).len();
    let text = if reverted.is_some() {
        format!("Reverted without a stated reason: {headline}")
    } else {
        headline
    };
    (words >= 2).then_some((0.05 * words.min(8) as f32, text))
}

fn is_intact(history: &History<'_>, change: &Change, path: &str, lesson: &str) -> Option<bool> {
    let (old, new) = history.facts().texts(change).ok()?;
    let today = history.facts().text(history.scope.blob(path)).ok()?;
    let holds = |text: &[u8], name: &str| memchr::memmem::find(text, name.as_bytes()).is_some();
    let is_gone = |name: &str| !holds(&today, name) && (holds(&new, name) || holds(&old, name));
    let has_names = !reading::names(lesson).into_iter().any(is_gone);
    let kept: FxHashSet<u64> = today.split(|byte| *byte == b'\n').map(diff::hash).collect();
    let new = Lines::new(&new);
    let hunks = diff::diff(&Lines::new(&old), &new);
    let written = hunks
        .into_iter()
        .flat_map(|hunk| new.range(hunk.new))
        .filter(|line| line.trim_ascii().len() > 3);
    let balance: isize = written
        .map(|line| {
            if kept.contains(&diff::hash(line)) {
                1
            } else {
                -1
            }
        })
        .sum();
    Some(has_names && balance >= 0)
}
