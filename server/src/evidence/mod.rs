//! What is known of a commit beyond its message: the type of its ticket in a tracker's export, and
//! the section of the release notes that lists it.
//!
//! This module finds such evidence. `verdicts` weighs it against the message.

mod finding;
mod notes;
mod tracker;

pub use finding::Evidence;
pub use notes::{ReleaseNotes, remote_repository_names};
pub use tracker::TrackerExport;
