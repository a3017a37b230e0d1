//! The fixes of a file or a function, or every commit that changed it.

mod listing;
mod target;

pub use listing::{HistoryEntry, HistoryListing, HistorySpan, history};
pub use target::HistoryTarget;
