//! One repository's index: reads values by key, and writes them in batches.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::database::{Database, IndexRow};
use super::folder;
use super::key::{Keep, Key};
use crate::threads::lock;

const INDEX_FILE: &str = "index.sqlite";
/// Queued values are written once they are this many, which bounds their memory.
const BATCH_ROWS: usize = 20_000;

pub struct Store {
    folder: Option<PathBuf>,
    database: Mutex<Database>,
    queued: Mutex<Vec<IndexRow>>,
}

impl Store {
    /// Opens the index of the repository whose shared git folder is `common_dir`.
    pub fn open(cache_dir: Option<&Path>, common_dir: &Path) -> Store {
        match folder::prepare(cache_dir, common_dir) {
            Ok(folder) => {
                let database = Database::open(folder.join(INDEX_FILE));
                Store::new(Some(folder), database)
            }
            Err(error) => Store::new(None, Database::unavailable(format!("{error:#}"))),
        }
    }

    fn new(folder: Option<PathBuf>, database: Database) -> Store {
        Store {
            folder,
            database: Mutex::new(database),
            queued: Mutex::default(),
        }
    }

    /// This repository's folder in the cache, when there is one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Why nothing is being stored, if so.
    pub fn failure(&self) -> Option<String> {
        lock(&self.database).failure().map(str::to_owned)
    }

    pub fn read<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.read_all(std::slice::from_ref(key)).pop().flatten()
    }

    /// Like [`Store::read`] for each key, in one transaction.
    pub fn read_all<T: DeserializeOwned>(&self, keys: &[Key]) -> Vec<Option<T>> {
        let row_ids: Vec<i64> = keys.iter().map(Key::row_id).collect();
        let rows = lock(&self.database).read(&row_ids);
        keys.iter()
            .zip(rows)
            .map(|(key, row)| key.decode(&row?))
            .collect()
    }

    /// Queues a value. It can be read after the next [`Store::flush`].
    pub fn queue<T: Serialize + ?Sized>(&self, key: &Key, keep: Keep, value: &T) {
        let value = match key.encode(value) {
            Ok(bytes) => bytes,
            Err(error) => {
                tracing::warn!("cannot store a {}: {error}", std::any::type_name::<T>());
                return;
            }
        };
        let id = key.row_id();
        let mut queued = lock(&self.queued);
        queued.push(IndexRow { id, keep, value });
        if queued.len() >= BATCH_ROWS {
            drop(queued);
            self.write_queued();
        }
    }

    /// Writes all that is queued.
    pub fn flush(&self) {
        self.write_queued();
        lock(&self.database).allow_reading_own_writes();
    }

    fn write_queued(&self) {
        let mut rows = std::mem::take(&mut *lock(&self.queued));
        if rows.is_empty() {
            return;
        }
        // In the order of the table, each of its pages is visited once.
        rows.sort_by_key(|row| row.id);
        lock(&self.database).write(&rows);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.flush();
    }
}
