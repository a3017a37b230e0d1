//! Reads unified diffs as people save them, and applies them in memory.
//!
//! The reader is lenient on purpose. A diff may come from git or from `diff -u`, inside a mail,
//! with CRLF, a byte order mark or colours, or from somebody who miscounted its lines.

mod apply;
mod file_patch;
mod names;
mod read_files;
mod read_hunk;
mod saved_text;
mod split;

pub use apply::{Patched, apply};
pub use file_patch::{FilePatch, LineKind, NameStyle, PatchHunk, PatchLine};
pub use read_files::{PatchError, parse};
pub use split::{FileDiffText, split_by_file};
