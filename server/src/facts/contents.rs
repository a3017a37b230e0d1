//! Facts about blobs: their symbols, and what two of them differ in.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Facts;
use crate::diff::{self, Lines};
use crate::git::Blob;
use crate::message::LineCounts;
use crate::model::{Change, Delta, Id, Limit, Shape, Symbol};
use crate::store::{Keep, Key};
use crate::syntax::{self, ParseExtent, Wanted};
use crate::threads::guarded;

/// In a small file, lines say little about which function is which, and parsing costs little.
pub const SMALL_FILE_LINES: u32 = 120;

/// Another clone or a quieter moment may do better, so such an outcome is not stored.
pub(super) fn is_passing(limit: Limit) -> bool {
    matches!(limit, Limit::Missing | Limit::ParseTime)
}

/// The lines that a change removed and added, as sorted hashes: enough to tell what is not worth parsing.
#[derive(Serialize, Deserialize)]
pub struct Churn {
    pub removed: Vec<u32>,
    pub added: Vec<u32>,
    old_lines: u32,
}

impl Churn {
    pub fn is_in_small_file(&self) -> bool {
        self.old_lines.max(self.added.len() as u32) <= SMALL_FILE_LINES
    }

    fn of(old: &Lines<'_>, new: &Lines<'_>) -> Churn {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for hunk in diff::diff(old, new) {
            removed.extend(old.range(hunk.old).map(|line| diff::hash(line) as u32));
            added.extend(new.range(hunk.new).map(|line| diff::hash(line) as u32));
        }
        removed.sort_unstable();
        added.sort_unstable();
        Churn {
            removed,
            added,
            old_lines: old.count(),
        }
    }
}

impl Facts {
    /// A blob's bytes; a side of a change that does not exist is empty.
    pub fn text(&self, blob: Option<Id>) -> Result<Vec<u8>, Limit> {
        match blob.map_or(Blob::Content(Vec::new()), |id| self.repo.blob(&id)) {
            Blob::Content(text) => Ok(text),
            Blob::TooLarge => Err(Limit::Size),
            Blob::Missing => Err(Limit::Missing),
        }
    }

    /// Both sides of a change. The newer is read first: packs store the older as a delta against it.
    pub fn texts(&self, change: &Change) -> Result<(Vec<u8>, Vec<u8>), Limit> {
        let new = self.text(change.new)?;
        Ok((self.text(change.old)?, new))
    }

    /// What a change did to a file's contents. With `heed_header`, a "do not edit" header makes it generated.
    pub fn delta(&self, change: &Change, heed_header: bool) -> Arc<Delta> {
        if change.old == change.new || change.is_link {
            let shape = if change.old == change.new {
                Shape::Empty
            } else {
                Shape::ConfigOther
            };
            return Arc::new(Delta::bare(shape, None));
        }
        let key = Key::new(
            "delta",
            &(
                change.old,
                change.new,
                syntax::dialect(&change.path),
                heed_header,
            ),
        );
        if let Some(delta) = self.deltas.get(&key) {
            return delta.clone();
        }
        let delta = Arc::new(self.store.get(&key).unwrap_or_else(|| {
            let delta = self
                .compare(change, heed_header)
                .unwrap_or_else(|limit| Delta::bare(Shape::CodeFix, Some(limit)));
            if !delta.limit.is_some_and(is_passing) {
                self.store.put(&key, Keep::Always, &delta);
            }
            delta
        }));
        self.deltas.insert(key, delta.clone());
        delta
    }

    fn compare(&self, change: &Change, heed_header: bool) -> Result<Delta, Limit> {
        let (old, new) = self.texts(change)?;
        let compare = || match if change.new.is_some() { &new } else { &old } {
            _ if old.is_empty() && new.is_empty() => Delta::bare(Shape::Empty, None),
            text if heed_header && syntax::is_generated(&change.path, text) => {
                Delta::bare(Shape::Generated, None)
            }
            _ => syntax::delta(&change.path, &old, &new, ParseExtent::WholeOnError),
        };
        guarded(compare).ok_or(Limit::Failed)
    }

    /// `None` when the contents cannot be read.
    pub fn churn(&self, change: &Change) -> Option<Arc<Churn>> {
        let key = Key::new("churn", &(change.old, change.new));
        if let Some(churn) = self.churn.get(&key) {
            return churn.clone();
        }
        let churn = self.remember(&key, Keep::Always, || {
            let (old, new) = self.texts(change).ok()?;
            Some(Arc::new(Churn::of(&Lines::new(&old), &Lines::new(&new))))
        });
        self.churn.insert(key, churn.clone());
        churn
    }

    /// `None` when the contents cannot be read.
    pub fn line_counts(&self, change: &Change) -> Option<LineCounts> {
        self.remember(
            &Key::new("line counts", &(change.old, change.new)),
            Keep::Always,
            || {
                let (old, new) = self.texts(change).ok()?;
                let (old, new, mut counts) =
                    (Lines::new(&old), Lines::new(&new), LineCounts::default());
                for hunk in diff::diff(&old, &new) {
                    old.range(hunk.old)
                        .for_each(|line| counts.count(line, false));
                    new.range(hunk.new)
                        .for_each(|line| counts.count(line, true));
                }
                Some(counts)
            },
        )
    }

    /// Every function, method and type of a blob, in order.
    pub fn outline(&self, path: &str, blob: Id) -> Result<Vec<Symbol>, Limit> {
        let key = Key::new("outline", &(blob, syntax::dialect(path)));
        self.symbols(&key, path, blob, |text| syntax::outline(path, text))
    }

    /// The symbols of a blob that have one of the wanted names, which is cheaper than its outline.
    pub fn locate(&self, path: &str, blob: Id, wanted: &[Wanted]) -> Result<Vec<Symbol>, Limit> {
        let key = |wanted: &[Wanted]| Key::new("locate", &(blob, syntax::dialect(path), wanted));
        let asked = key(wanted);
        if let Some(found) = self.located.get(&asked) {
            return Ok(found.clone());
        }
        let found = self.symbols(&asked, path, blob, |text| {
            syntax::locate(path, text, wanted)
        })?;
        // A symbol that is declared as it was is the answer for that one alone, too.
        for one in wanted.chunks(1) {
            let is_it = |symbol: &&Symbol| {
                symbol.name == one[0].name && symbol.declaration == one[0].declaration
            };
            let declared: Vec<Symbol> = found.iter().filter(is_it).cloned().collect();
            if !declared.is_empty() {
                self.located.insert(key(one), declared);
            }
        }
        Ok(self.located.entry(asked).or_insert(found).clone())
    }

    fn symbols(
        &self,
        key: &Key,
        path: &str,
        blob: Id,
        read: impl FnOnce(&[u8]) -> Result<Vec<Symbol>, Limit>,
    ) -> Result<Vec<Symbol>, Limit> {
        syntax::Language::of(path).ok_or(Limit::NoGrammar)?;
        self.store.get(key).unwrap_or_else(|| {
            let found = self
                .text(Some(blob))
                .and_then(|text| guarded(|| read(&text)).unwrap_or(Err(Limit::Failed)));
            if !found.as_ref().is_err_and(|limit| is_passing(*limit)) {
                self.store.put(key, Keep::Always, &found);
            }
            found
        })
    }
}
