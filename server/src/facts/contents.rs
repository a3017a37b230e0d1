//! Facts about blobs: their symbols, and what two of them differ in.

use std::sync::Arc;

use serde::Serialize;

use super::cache::Cache;
use super::line_changes::LineChanges;
use super::memory_cache::MemoryCache;
use super::source_text::{encoding_note, size_limit, source_text, unify_variants};
use crate::git::{Blob, DeclaredEncodings, Repo};
use crate::languages;
use crate::model::{Change, Delta, Id, Shape, Symbol, SyntaxLimit};
use crate::store::Key;
use crate::syntax::{self, ParseExtent, Wanted};
use crate::threads::catch_panic_in;

/// Whether a "do not edit" header makes a file generated. Settings can say that it does not.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum GeneratedHeader {
    Respect,
    Ignore,
}

type FoundSymbols = Result<Vec<Symbol>, SyntaxLimit>;

pub(super) struct ContentFacts {
    repo: Arc<Repo>,
    cache: Arc<Cache>,
    encodings: DeclaredEncodings,
    deltas: MemoryCache<Key, Arc<Delta>>,
    changed_lines: MemoryCache<Key, Option<Arc<LineChanges>>>,
    located: MemoryCache<Key, FoundSymbols>,
}

impl ContentFacts {
    pub fn new(repo: Arc<Repo>, cache: Arc<Cache>, encodings: DeclaredEncodings) -> ContentFacts {
        ContentFacts {
            repo,
            cache,
            encodings,
            deltas: MemoryCache::new(),
            changed_lines: MemoryCache::new(),
            located: MemoryCache::new(),
        }
    }

    /// The text of one side of a change. A file that does not exist there is empty.
    pub fn text_or_empty(&self, path: &str, blob: Option<Id>) -> Result<Vec<u8>, SyntaxLimit> {
        match blob {
            Some(blob) => self.blob_text(path, blob),
            None => Ok(Vec::new()),
        }
    }

    pub fn blob_text(&self, path: &str, blob: Id) -> Result<Vec<u8>, SyntaxLimit> {
        Ok(self.decode(path, self.blob_bytes(path, blob)?))
    }

    pub fn blob_bytes(&self, path: &str, blob: Id) -> Result<Vec<u8>, SyntaxLimit> {
        match self.repo.blob_up_to(&blob, size_limit(path)) {
            Blob::Content(bytes) => Ok(bytes),
            Blob::TooLarge => Err(SyntaxLimit::Size),
            Blob::Missing => Err(SyntaxLimit::Missing),
        }
    }

    pub fn decode(&self, path: &str, bytes: Vec<u8>) -> Vec<u8> {
        let declared = self.encodings.for_path(path);
        let text = source_text(path, bytes.into(), declared);
        match declared {
            Some(encoding) if self.encodings.is_converted_by_git(path) => {
                unify_variants(text, encoding).into_owned()
            }
            _ => text.into_owned(),
        }
    }

    pub fn has_known_encoding(&self, path: &str) -> bool {
        self.encodings.for_path(path).is_some()
    }

    /// Only a file with a grammar gets a note, since any other may well be binary.
    pub fn encoding_note(&self, path: &str, blob: Id) -> Option<String> {
        if languages::for_path(path).is_none() || !self.repo.has_object(&blob) {
            return None;
        }
        match self.blob_text(path, blob) {
            Ok(text) => encoding_note(path, &text, &self.encodings),
            Err(limit) => {
                tracing::debug!("the encoding of {path} is not checked, as {limit}");
                None
            }
        }
    }

    /// What the key of a fact must say about a path for its blobs to be read in the same way.
    pub fn dialect<'a>(&'a self, path: &'a str) -> impl Serialize + 'a {
        (syntax::dialect(path), self.encodings.name_for(path))
    }

    /// The old and the new side of a change.
    pub fn texts(&self, change: &Change) -> Result<(Vec<u8>, Vec<u8>), SyntaxLimit> {
        // Packs store the older side as a delta against the newer, so that one is read first.
        let new = self.text_or_empty(&change.path, change.new)?;
        let old = self.text_or_empty(&change.path, change.old)?;
        Ok((old, new))
    }

    pub fn delta(&self, change: &Change, header: GeneratedHeader) -> Arc<Delta> {
        if change.old == change.new {
            return Arc::new(Delta::without_edits(Shape::Empty, None));
        }
        if change.is_link {
            return Arc::new(Delta::without_edits(Shape::ConfigOther, None));
        }
        let dialect = self.dialect(&change.path);
        let key = Key::new("delta", &(change.old, change.new, dialect, header));
        self.deltas.get_or_load(&key, || {
            Arc::new(self.cache.fact(&key, || self.compute_delta(change, header)))
        })
    }

    /// `None` when a side is missing or too large.
    pub fn changed_lines(&self, change: &Change) -> Option<Arc<LineChanges>> {
        let dialect = self.dialect(&change.path);
        let key = Key::new("changed lines", &(change.old, change.new, dialect));
        self.changed_lines
            .get_or_load(&key, || self.cache.fact(&key, || self.diff_lines(change)))
    }

    pub fn outline(&self, path: &str, blob: Id) -> FoundSymbols {
        let key = Key::new("outline", &(blob, self.dialect(path)));
        self.symbols(&key, path, blob, |text| syntax::outline(path, text))
    }

    pub fn locate(&self, path: &str, blob: Id, wanted: &[Wanted]) -> FoundSymbols {
        let key = Key::new("locate", &(blob, self.dialect(path), wanted));
        self.located.get_or_load(&key, || {
            self.symbols(&key, path, blob, |text| syntax::locate(path, text, wanted))
        })
    }

    pub fn free_memory(&self) {
        self.deltas.clear();
        self.changed_lines.clear();
        self.located.clear();
    }

    /// A change that cannot be looked into is taken to be one of product code.
    fn compute_delta(&self, change: &Change, header: GeneratedHeader) -> Delta {
        let (old, new) = match self.texts(change) {
            Ok(texts) => texts,
            Err(limit) => return Delta::without_edits(Shape::CodeFix, Some(limit)),
        };
        let delta = catch_panic_in(&change.path, || compare_texts(change, &old, &new, header))
            .unwrap_or_else(|| Delta::without_edits(Shape::CodeFix, Some(SyntaxLimit::Failed)));
        if let Some(limit) = delta.limit {
            tracing::debug!("a change to {} counts at file level: {limit}", change.path);
        }
        delta
    }

    fn diff_lines(&self, change: &Change) -> Option<Arc<LineChanges>> {
        let Ok((old, new)) = self.texts(change) else {
            return None;
        };
        Some(Arc::new(LineChanges::between(&old, &new)))
    }

    /// The symbols stored under `key`, else those that `parse` finds in the blob.
    fn symbols(
        &self,
        key: &Key,
        path: &str,
        blob: Id,
        parse: impl FnOnce(&[u8]) -> FoundSymbols,
    ) -> FoundSymbols {
        if languages::for_path(path).is_none() {
            return Err(SyntaxLimit::NoGrammar);
        }
        self.cache.fact(key, || {
            let text = self.blob_text(path, blob)?;
            catch_panic_in(path, || parse(&text)).unwrap_or(Err(SyntaxLimit::Failed))
        })
    }
}

fn compare_texts(change: &Change, old: &[u8], new: &[u8], header: GeneratedHeader) -> Delta {
    if old.is_empty() && new.is_empty() {
        return Delta::without_edits(Shape::Empty, None);
    }
    let latest = if change.new.is_some() { new } else { old };
    if header == GeneratedHeader::Respect && syntax::is_generated(&change.path, latest) {
        return Delta::without_edits(Shape::Generated, None);
    }
    syntax::delta(&change.path, old, new, ParseExtent::WholeOnError)
}
