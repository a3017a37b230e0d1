//! Git object ids, SHA-1 or SHA-256.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The length of a SHA-256 hash. A SHA-1 hash has 20 bytes.
const MAX_BYTES: usize = 32;
const SHA1_DIGITS: usize = 40;
const SHA256_DIGITS: usize = 2 * MAX_BYTES;
/// Enough hex digits to tell apart the commits of a large repository.
const SHORT_DIGITS: usize = 10;
/// An id is a hash already, so a table needs only its start.
const HASHED_BYTES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    bytes: [u8; MAX_BYTES],
    len: u8,
}

impl Id {
    /// Takes at most 32 bytes.
    pub fn from_bytes(raw: &[u8]) -> Id {
        let len = raw.len().min(MAX_BYTES);
        let mut bytes = [0; MAX_BYTES];
        bytes[..len].copy_from_slice(&raw[..len]);
        Id {
            bytes,
            len: len as u8,
        }
    }

    /// `None` unless `hex` is a full hash, of 40 or 64 digits.
    pub fn from_hex(hex: &[u8]) -> Option<Id> {
        if hex.len() != SHA1_DIGITS && hex.len() != SHA256_DIGITS {
            return None;
        }
        let mut bytes = [0; MAX_BYTES];
        for (byte, pair) in bytes.iter_mut().zip(hex.chunks_exact(2)) {
            *byte = hex_value(pair[0])? << 4 | hex_value(pair[1])?;
        }
        Some(Id {
            bytes,
            len: (hex.len() / 2) as u8,
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    /// The abbreviation shown to people.
    pub fn short(&self) -> String {
        let mut hex = self.to_string();
        hex.truncate(SHORT_DIGITS);
        hex
    }

    /// Whether the hex `prefix`, in either case, abbreviates this id.
    pub fn starts_with(&self, prefix: &str) -> bool {
        if prefix.is_empty() || prefix.len() > 2 * usize::from(self.len) {
            return false;
        }
        prefix
            .bytes()
            .enumerate()
            .all(|(index, digit)| hex_value(digit) == Some(self.digit_at(index)))
    }

    /// The value of one hex digit; each byte holds two.
    fn digit_at(&self, index: usize) -> u8 {
        let byte = self.bytes[index / 2];
        if index.is_multiple_of(2) {
            byte >> 4
        } else {
            byte & 0xf
        }
    }
}

fn hex_value(digit: u8) -> Option<u8> {
    char::from(digit).to_digit(16).map(|value| value as u8)
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.bytes[..HASHED_BYTES]);
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for byte in self.as_bytes() {
            write!(f, "{byte:02x}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Hex in JSON, raw bytes in the index.
impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_bytes(self.as_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Id, D::Error> {
        if deserializer.is_human_readable() {
            let hex = String::deserialize(deserializer)?;
            Id::from_hex(hex.as_bytes()).ok_or_else(|| de::Error::custom("not a full commit hash"))
        } else {
            <&[u8]>::deserialize(deserializer).map(Id::from_bytes)
        }
    }
}

impl schemars::JsonSchema for Id {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Id".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
