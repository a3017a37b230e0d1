//! The index: an SQLite cache of values under keys that fix them for good.
//!
//! It never fails its caller. A damaged file is replaced, an unwritable one is done without, and
//! a value that is not exactly what this build wrote is a miss.

mod database;
mod folder;

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::threads::lock;
use database::Database;
pub use folder::{create_private, default_cache_dir};

const BUILD: &str = env!("FIXLENS_BUILD");
/// Pending values are written once they are this many, which bounds their memory.
const BATCH: usize = 20_000;

/// How long a value is worth keeping.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// A fact about git objects.
    Always = 0,
    /// A large value derived from one head; the newest few stay.
    FewRecent = 1,
    /// A small derived value; the newest thousands stay.
    ManyRecent = 2,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(Vec<u8>);

impl Key {
    /// `kind` names the value's type; `inputs` is everything that the value depends on.
    pub fn new(kind: &str, inputs: &impl Serialize) -> Key {
        Key(postcard::to_stdvec(&(kind, inputs)).unwrap_or_default())
    }

    /// The row that holds this key. A collision costs a miss, since the checksum covers the whole key.
    fn row(&self) -> i64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(&self.0);
        hasher.finish() as i64
    }

    fn checksum(&self, value: &[u8]) -> [u8; 8] {
        let mut hasher = FxHasher::default();
        for part in [BUILD.as_bytes(), &self.0, value] {
            hasher.write(part);
        }
        hasher.finish().to_le_bytes()
    }

    fn decode<T: DeserializeOwned>(&self, stored: &[u8]) -> Option<T> {
        let (value, checksum) = stored.split_last_chunk::<8>()?;
        (*checksum == self.checksum(value)).then(|| postcard::from_bytes(value).ok())?
    }
}

struct Row {
    id: i64,
    keep: Keep,
    value: Vec<u8>,
}

pub struct Store {
    folder: Option<PathBuf>,
    database: Mutex<Database>,
    pending: Mutex<Vec<Row>>,
}

impl Store {
    /// Opens the index of the repository whose shared git folder is `common_dir`.
    pub fn open(cache_dir: Option<&Path>, common_dir: &Path) -> Store {
        let folder = folder::prepare(cache_dir, common_dir);
        let database = match &folder {
            Ok(folder) => Database::open(folder.join(folder::INDEX_FILE)),
            Err(cause) => Database::unavailable(cause.clone()),
        };
        Store {
            folder: folder.ok(),
            database: Mutex::new(database),
            pending: Mutex::default(),
        }
    }

    /// This repository's folder in the cache, when there is one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Why nothing is being stored, if so.
    pub fn trouble(&self) -> Option<String> {
        lock(&self.database).trouble().map(str::to_owned)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let stored = lock(&self.database).read(&[key.row()]).pop()??;
        key.decode(&stored)
    }

    /// Like [`Store::get`] for each key, in one transaction.
    pub fn get_all<T: DeserializeOwned>(&self, keys: &[Key]) -> Vec<Option<T>> {
        let rows: Vec<i64> = keys.iter().map(Key::row).collect();
        let stored = lock(&self.database).read(&rows);
        keys.iter()
            .zip(stored)
            .map(|(key, stored)| key.decode(&stored?))
            .collect()
    }

    /// Queues a value for the next [`Store::flush`].
    pub fn put<T: Serialize + ?Sized>(&self, key: &Key, keep: Keep, value: &T) {
        let Ok(mut value) = postcard::to_stdvec(value) else {
            return;
        };
        value.extend(key.checksum(&value));
        let mut pending = lock(&self.pending);
        pending.push(Row {
            id: key.row(),
            keep,
            value,
        });
        if pending.len() >= BATCH {
            drop(pending);
            self.write_pending();
        }
    }

    pub fn flush(&self) {
        self.write_pending();
        lock(&self.database).settle();
    }

    fn write_pending(&self) {
        let mut rows = std::mem::take(&mut *lock(&self.pending));
        if !rows.is_empty() {
            rows.sort_by_key(|row| row.id);
            lock(&self.database).write(&rows);
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.flush();
    }
}
