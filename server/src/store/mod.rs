//! The index: an SQLite cache of values under keys that fix them for good.
//!
//! It never fails its caller. A damaged file is replaced, an unwritable one is done without, and
//! a value that is not exactly what this build wrote is a miss. Only `facts` reads and writes it,
//! because `facts` knows which values may be kept.

mod database;
mod folder;
mod index;
mod key;
mod stamp;
mod word_index;

pub use folder::{create_private, default_cache_dir, prepare_shared};
pub use index::Store;
pub use key::{Keep, Key};
pub use word_index::{IndexedDocument, WordCounts, WordIndex};
