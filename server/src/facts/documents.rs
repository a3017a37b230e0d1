//! The texts that a search reads, and where its words occur in them.
//!
//! A document is named by what it is made of, so it holds for every head. It enters the full-text
//! index when a search first needs it.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::commits::CommitFacts;
use super::contents::ContentFacts;
use super::progress::Progress;
use crate::diff::{self, Lines};
use crate::message::{UnwrappedMessage, search_words};
use crate::model::{Change, Id};
use crate::store::{IndexedDocument, Key, WordCounts, WordIndex};
use crate::threads::catch_panic;
use crate::threads::failures::{FailureWatch, WatchedThreads};

/// Documents are written this many at a time, so that another process never waits long.
const BATCH_DOCUMENTS: usize = 1_000;
/// Longer lines are minified code or data.
const MAX_LINE_BYTES: usize = 1_000;
/// The lines around an edit often hold the message of the error that it is about.
const CONTEXT_LINES: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct SearchDocument {
    key: i64,
    source: DocumentSource,
}

#[derive(Serialize, Deserialize)]
pub enum DocumentSource {
    Text(String),
    /// The bodies of these commits' messages.
    Messages(Vec<Id>),
    /// The lines that these changes removed and added, and those next to them.
    Diffs(Vec<Change>),
    File {
        path: String,
        blob: Id,
    },
}

/// Where some words occur in a list of documents.
pub struct FoundWords {
    /// For each document, how many words it has.
    pub lengths: Vec<u32>,
    /// For each word, the documents that have it.
    pub hits: Vec<Vec<WordHit>>,
}

pub struct WordHit {
    /// A position in the list of documents.
    pub document: usize,
    pub count: u32,
}

pub struct DocumentFacts<'a> {
    pub(super) cache: &'a Cache,
    pub(super) commits: &'a CommitFacts,
    pub(super) contents: &'a ContentFacts,
    pub(super) progress: &'a Progress,
}

impl DocumentFacts<'_> {
    /// Names a document, without reading it.
    pub fn document(&self, source: DocumentSource) -> SearchDocument {
        let key = Key::new("document", &source);
        SearchDocument {
            key: self.cache.full_key(&key).row_id(),
            source,
        }
    }

    /// Finds words, given by their stems. Documents that the index lacks are added first.
    pub fn find(&self, documents: &[&SearchDocument], words: &[u64]) -> Result<FoundWords> {
        WordIndex::with(self.cache.folder(), |index| {
            let mut indexed = index.documents()?;
            let new = not_yet_indexed(documents, &indexed);
            if !new.is_empty() {
                tracing::debug!("adding {} documents to the search index", new.len());
                self.progress.add_steps(new.len());
                for batch in new.chunks(BATCH_DOCUMENTS) {
                    index.add(&self.read_all(batch))?;
                }
                indexed = index.documents()?;
            }

            let rows = DocumentRows::new(documents, &indexed);
            let mut hits = Vec::new();
            for word in words {
                let mut of_word = Vec::new();
                for occurrence in index.occurrences(*word)? {
                    for document in rows.positions_of(occurrence.row) {
                        of_word.push(WordHit {
                            document: *document,
                            count: occurrence.count,
                        });
                    }
                }
                // The order of rows depends on what was searched before, and no sum may.
                of_word.sort_unstable_by_key(|hit| hit.document);
                hits.push(of_word);
            }
            Ok(FoundWords {
                lengths: rows.lengths,
                hits,
            })
        })
    }

    fn read_all(&self, documents: &[&SearchDocument]) -> Vec<(i64, WordCounts)> {
        documents
            .par_iter()
            .filter_map(|document| Some((document.key, self.read(&document.source)?)))
            .collect()
    }

    /// `None` after a passing failure, so that the next search reads the document again.
    fn read(&self, source: &DocumentSource) -> Option<WordCounts> {
        let watch = FailureWatch::start(WatchedThreads::Current);
        let counts = catch_panic(|| self.count_words(source));
        self.progress.advance();
        if !watch.seen().is_empty() {
            return None;
        }
        counts
    }

    fn count_words(&self, source: &DocumentSource) -> WordCounts {
        let mut counts = WordCounts::default();
        match source {
            DocumentSource::Text(text) => add_text(&mut counts, text),
            DocumentSource::Messages(commits) => {
                for commit in commits {
                    add_body(&mut counts, &self.commits.message(commit));
                }
            }
            DocumentSource::Diffs(changes) => {
                for change in changes {
                    match self.contents.texts(change) {
                        Ok((old, new)) => add_diff(&mut counts, &old, &new),
                        Err(limit) => tracing::debug!("{} is not searched: {limit}", change.path),
                    }
                }
            }
            DocumentSource::File { path, blob } => match self.contents.blob_text(path, *blob) {
                Ok(text) if text.contains(&0) => tracing::debug!("{path} is binary"),
                Ok(text) => add_code(&mut counts, text.split(|byte| *byte == b'\n')),
                Err(limit) => tracing::debug!("{path} is not searched: {limit}"),
            },
        }
        counts
    }
}

/// Which of the documents that are searched each row of the index stands for.
struct DocumentRows {
    /// Two fixes with one subject share a row.
    positions: FxHashMap<i64, Vec<usize>>,
    lengths: Vec<u32>,
}

impl DocumentRows {
    fn new(documents: &[&SearchDocument], indexed: &FxHashMap<i64, IndexedDocument>) -> Self {
        let mut positions: FxHashMap<i64, Vec<usize>> = FxHashMap::default();
        let mut lengths = vec![0; documents.len()];
        for (position, document) in documents.iter().enumerate() {
            if let Some(found) = indexed.get(&document.key) {
                positions.entry(found.row).or_default().push(position);
                lengths[position] = found.length;
            }
        }
        DocumentRows { positions, lengths }
    }

    fn positions_of(&self, row: i64) -> &[usize] {
        self.positions.get(&row).map_or(&[], Vec::as_slice)
    }
}

fn not_yet_indexed<'a>(
    documents: &[&'a SearchDocument],
    indexed: &FxHashMap<i64, IndexedDocument>,
) -> Vec<&'a SearchDocument> {
    let mut seen = FxHashSet::default();
    let mut new = documents.to_vec();
    new.retain(|document| !indexed.contains_key(&document.key) && seen.insert(document.key));
    new
}

fn add_text(counts: &mut WordCounts, text: &str) {
    for word in search_words(text) {
        *counts.entry(word.stem).or_default() += 1;
    }
}

/// A body often quotes the error, so all of it is read but for the lines that credit people.
fn add_body(counts: &mut WordCounts, whole_message: &str) {
    for line in UnwrappedMessage::parse(whole_message).body.lines() {
        if !line.contains("-by: ") && !line.contains("-By: ") {
            add_text(counts, line);
        }
    }
}

fn add_diff(counts: &mut WordCounts, old: &[u8], new: &[u8]) {
    if old.contains(&0) || new.contains(&0) {
        return;
    }
    let old = Lines::new(old);
    let new = Lines::new(new);
    for hunk in diff::diff(&old, &new) {
        let start = hunk.new.start.saturating_sub(CONTEXT_LINES);
        let end = new.count().min(hunk.new.end + CONTEXT_LINES);
        add_code(counts, old.range(hunk.old));
        add_code(counts, new.range(start..end));
    }
}

fn add_code<'a>(counts: &mut WordCounts, lines: impl Iterator<Item = &'a [u8]>) {
    for line in lines.filter(|line| line.len() <= MAX_LINE_BYTES) {
        add_text(counts, &String::from_utf8_lossy(line));
    }
}
