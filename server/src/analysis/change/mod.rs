//! A change against the fixes before it: the fixes that it undoes, and the files, functions and
//! lines of fixes that it touches.
//!
//! `source` brings each way to name a change to one form, a `PendingChange`. `file` compares each
//! of its files with that file's fixes, `undone_list` finds the fixes that are undone, and `review`
//! adds them up. `merge` tells what a merge did itself, and `dropped` which fixes that loses.

mod acknowledgement;
mod diff_paths;
mod dropped;
mod file;
mod fix_tests;
mod merge;
mod open_merge;
mod pending;
mod review;
mod same_form;
mod saved_diff;
mod source;
mod uncommitted;
mod undone;
mod undone_list;

pub use acknowledgement::Acknowledgements;
pub use file::{ChangedFile, FileStatus, Overlap, TouchedSymbol};
pub use fix_tests::update_test_paths;
pub use review::{ChangeReview, review, review_acknowledging};
pub use source::ChangeSource;
pub use undone::UndoneEntry;
