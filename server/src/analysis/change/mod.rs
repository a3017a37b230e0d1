//! A change against the fixes before it: the files and functions that it touches, and the lines
//! that it undoes.
//!
//! `source` brings each way to name a change to one form, a `PendingChange`. `file` compares each
//! of its files with that file's fixes, and `review` adds them up.

mod diff_paths;
mod file;
mod pending;
mod review;
mod saved_diff;
mod source;
mod uncommitted;

pub use file::{ChangedFile, FileStatus, Overlap, TouchedSymbol};
pub use review::{ChangeReview, review};
pub use source::ChangeSource;
