//! Tests whether the ranking finds the bugs of this repository.
//!
//! A [`Trial`] goes back to a moment in the past, the *cut*, and ranks the code from the history
//! known then. A good ranking has the fixes that came after the cut near its top.

mod answer;
mod later_fixes;
mod rankings;
mod summary;
mod top_share;
mod trial;

pub use answer::{Backtest, backtest};
pub use rankings::RankingResult;
pub use trial::Trial;
