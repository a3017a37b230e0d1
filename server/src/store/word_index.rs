//! SQLite's full-text index over documents that never change.
//!
//! The file holds the documents of every head that was ever searched, so SQLite's own ranking
//! would depend on what was searched before. It is asked only which documents have a word, and how
//! often. To make that one row for each document, a token is a word's hash followed by its count.

use std::path::Path;

use rusqlite::{Connection, Result, TransactionBehavior};
use rustc_hash::FxHashMap;

use super::database::{connect_with_schema, is_damage, remove_with_journals};

const WORDS_FILE: &str = "search.sqlite";
/// The hexadecimal digits of a word's hash, with which each token starts.
const HASH_DIGITS: usize = 16;

const SCHEMA: &str = "
    DROP TABLE IF EXISTS occurrences;
    DROP TABLE IF EXISTS words;
    DROP TABLE IF EXISTS documents;
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY,
        key INTEGER NOT NULL UNIQUE,
        length INTEGER NOT NULL
    );
    CREATE VIRTUAL TABLE words USING fts5 (
        tokens, content = '', detail = none, columnsize = 0, tokenize = ascii
    );
    CREATE VIRTUAL TABLE occurrences USING fts5vocab (words, instance);";

pub struct WordIndex {
    connection: Connection,
}

/// How often a document has each word, by the word's hash.
pub type WordCounts = FxHashMap<u64, u32>;

#[derive(Clone, Copy)]
pub struct IndexedDocument {
    pub row: i64,
    /// In words.
    pub length: u32,
}

/// A document that has a word.
pub struct WordOccurrence {
    pub row: i64,
    pub count: u32,
}

impl WordIndex {
    /// Runs `work` on the index in `folder`. A damaged file is replaced. If no file can be used,
    /// `work` gets an index in memory, so only a lack of memory is an error.
    pub fn with<T>(
        folder: Option<&Path>,
        work: impl Fn(&mut WordIndex) -> Result<T>,
    ) -> anyhow::Result<T> {
        if let Some(folder) = folder {
            let file = folder.join(WORDS_FILE);
            let mut outcome = WordIndex::run_on(&file, &work);
            if let Err(error) = &outcome
                && is_damage(error)
            {
                tracing::warn!("{} is damaged, and is rebuilt: {error}", file.display());
                remove_with_journals(&file);
                outcome = WordIndex::run_on(&file, &work);
            }
            match outcome {
                Ok(value) => return Ok(value),
                Err(error) => tracing::warn!("searching without {}: {error}", file.display()),
            }
        }
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(SCHEMA)?;
        Ok(work(&mut WordIndex { connection })?)
    }

    fn run_on<T>(file: &Path, work: &impl Fn(&mut WordIndex) -> Result<T>) -> Result<T> {
        let connection = connect_with_schema(file, SCHEMA)?;
        work(&mut WordIndex { connection })
    }

    /// Every document, by its key.
    pub fn documents(&self) -> Result<FxHashMap<i64, IndexedDocument>> {
        let mut select = self
            .connection
            .prepare("SELECT key, id, length FROM documents")?;
        let mut rows = select.query([])?;
        let mut documents = FxHashMap::default();
        while let Some(found) = rows.next()? {
            let document = IndexedDocument {
                row: found.get(1)?,
                length: found.get(2)?,
            };
            documents.insert(found.get(0)?, document);
        }
        Ok(documents)
    }

    /// Adds documents under their keys, but for those that another process has added meanwhile.
    pub fn add(&mut self, documents: &[(i64, WordCounts)]) -> Result<()> {
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut added = Vec::new();
        let mut insert =
            transaction.prepare("INSERT OR IGNORE INTO documents (key, length) VALUES (?1, ?2)")?;
        for (key, counts) in documents {
            let length: u32 = counts.values().sum();
            if insert.execute((key, length))? > 0 {
                added.push((transaction.last_insert_rowid(), counts));
            }
        }
        insert = transaction.prepare("INSERT INTO words (rowid, tokens) VALUES (?1, ?2)")?;
        for (row, counts) in added {
            insert.execute((row, tokens(counts)))?;
        }
        drop(insert);
        transaction.commit()
    }

    pub fn occurrences(&self, word: u64) -> Result<Vec<WordOccurrence>> {
        let mut select = self.connection.prepare_cached(
            "SELECT doc, CAST(substr(term, ?3) AS INTEGER) FROM occurrences
             WHERE term >= ?1 AND term <= ?2",
        )?;
        let first = format!("{word:0HASH_DIGITS$x}");
        // A letter sorts after the digits of any count.
        let last = format!("{first}z");
        let mut rows = select.query((first, last, HASH_DIGITS as u32 + 1))?;
        let mut occurrences = Vec::new();
        while let Some(found) = rows.next()? {
            occurrences.push(WordOccurrence {
                row: found.get(0)?,
                count: found.get(1)?,
            });
        }
        Ok(occurrences)
    }
}

fn tokens(counts: &WordCounts) -> String {
    let mut text = String::new();
    for (word, count) in counts {
        text += &format!("{word:0HASH_DIGITS$x}{count} ");
    }
    text
}
