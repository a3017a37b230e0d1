//! Everything about diffs. Texts are bytes, because source files come in any encoding.
//!
//! - [`diff`] compares two texts line by line. A line's ending is not part of it, so the CRLF and
//!   the LF version of a file are equal.
//! - [`unified`] writes the result in the unified format.
//! - [`patch`] reads that format, and applies what it has read.
//! - [`LineFingerprint`] says how alike two texts are, without a diff.

mod hunks;
mod lines;
pub mod patch;
mod similarity;
pub mod unified;

pub use hunks::{Hunk, MappedLine, cut_to, diff, diff_tokens, map_line, without_common_ends};
pub use lines::Lines;
pub use similarity::{LineFingerprint, common, hash};
