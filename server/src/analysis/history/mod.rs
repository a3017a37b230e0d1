//! The fixes of a file or a function, or every commit that changed it.

mod listing;
mod target;

pub use listing::{HistoryEntry, HistoryListing, HistorySpan, history};
pub use target::HistoryTarget;

#[deprecated(note = "use HistoryEntry")]
pub type Entry = HistoryEntry;
#[deprecated(note = "use HistoryListing")]
pub type Listing = HistoryListing;
#[deprecated(note = "use HistorySpan")]
pub type Span = HistorySpan;
#[deprecated(note = "use HistoryTarget")]
pub type Target = HistoryTarget;
