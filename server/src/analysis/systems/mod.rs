//! Which parts of a repository are fragile, and which only busy.
//!
//! A *system* is a folder, or a set of files that the config names. Each [`Landing`] on the base
//! branch is one change to the systems that it touches, and may be a fix. A system's counts of
//! changes and fixes over the *lookback* decide its [`SystemVerdict`].

mod answer;
mod counts;
mod focus;
mod judge;
mod landing;
mod membership;
mod request;
mod search;
mod system;
mod verdict;

pub use answer::SystemsAnswer;
pub use counts::SystemCounts;
pub use focus::FocusItem;
pub use judge::systems;
pub use landing::{CitedChange, Landing};
pub use request::SystemsRequest;
pub use system::System;
pub use verdict::SystemVerdict;
