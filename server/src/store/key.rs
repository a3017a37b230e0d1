//! What a value is stored under, for how long, and the checksum that ties it to its key.

use std::hash::{DefaultHasher, Hasher};

use rustc_hash::FxHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stamp::build_stamp;

const CHECKSUM_BYTES: usize = 8;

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

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Key(Vec<u8>);

impl Key {
    /// `kind` names the value's type; `inputs` is everything that the value depends on.
    pub fn new(kind: &str, inputs: &impl Serialize) -> Key {
        match postcard::to_stdvec(&(kind, inputs)) {
            Ok(bytes) => Key(bytes),
            Err(error) => panic!("the inputs of the key {kind:?} cannot be serialised: {error}"),
        }
    }

    /// The row that holds this key. A collision costs only a miss: the checksum covers the key.
    pub fn row_id(&self) -> i64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(&self.0);
        hasher.finish() as i64
    }

    /// The bytes to store: the value, then its checksum.
    pub(super) fn encode<T: Serialize + ?Sized>(&self, value: &T) -> postcard::Result<Vec<u8>> {
        let mut bytes = postcard::to_stdvec(value)?;
        bytes.extend(self.checksum(&bytes));
        Ok(bytes)
    }

    /// The value in `stored`, if this build wrote exactly these bytes under this key.
    pub(super) fn decode<T: DeserializeOwned>(&self, stored: &[u8]) -> Option<T> {
        let (value, checksum) = stored.split_last_chunk::<CHECKSUM_BYTES>()?;
        if *checksum != self.checksum(value) {
            tracing::debug!("a value in the index fails its checksum, and is computed again");
            return None;
        }
        match postcard::from_bytes(value) {
            Ok(value) => Some(value),
            Err(error) => {
                let expected = std::any::type_name::<T>();
                tracing::warn!("a value in the index is not a {expected}: {error}");
                None
            }
        }
    }

    fn checksum(&self, value: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let mut hasher = FxHasher::default();
        hasher.write(build_stamp().as_bytes());
        hasher.write(&self.0);
        hasher.write(value);
        hasher.finish().to_le_bytes()
    }
}
