//! Decides whether a parsed message says that it corrects wrong behaviour, and gives the reasons.
//!
//! 1. `subject_cues` and `body_cues` collect the `evidence`: the phrases and forms that it has.
//! 2. Firm `rules` settle the plain cases, and `revert` settles reverts.
//! 3. For the rest, `scoring` adds up the weights of the cues.
//! 4. A score near zero is left open in the `verdict`, for the size of the diff to tip.

mod body_cues;
mod classification;
mod diff_size;
mod evidence;
mod fix_object;
mod passing_mention;
mod revert;
mod rules;
pub mod scoring;
mod subject_cues;
mod verb;
mod verdict;

pub use classification::{Classification, branch_name_says_fix, classify, classify_in_module};
pub use diff_size::{DiffSize, LineCounts};
pub use verdict::MessageVerdict;
