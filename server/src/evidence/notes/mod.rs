//! The release notes of the head, and the commits that they list as fixes or additions.
//!
//! `files` finds the notes, `document` splits one into entries under their `headings`, `entry`
//! reads what an entry names, and `lookup` answers for a commit.

mod document;
mod entry;
mod files;
mod headings;
mod lookup;

pub use lookup::{ReleaseNotes, remote_repository_names};
