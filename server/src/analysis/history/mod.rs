//! The fixes of a file or a function, or every commit that changed it.

mod details;
mod listing;
mod target;

pub use details::{DetailsWanted, body_sentences, hunks_of};
pub use listing::{HistoryEntry, HistoryListing, HistoryQuery, HistorySpan, history};
pub use target::HistoryTarget;
