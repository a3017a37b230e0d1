//! The fixes of the head that a release branch lacks, while it holds the code that they repaired.
//!
//! `fork` finds the commits since the two parted. Each of the head's fixes among them is then
//! looked for in the branch's files (`branch_files`, `content`) and in its messages (`mentions`).
//! `follow_ups` relates the fixes to each other, and `cherry_pick` tries each on the branch.

mod answer;
mod branch_files;
mod cherry_pick;
mod content;
mod follow_ups;
mod fork;
mod listing;
mod mentions;
mod search;

pub use answer::{BackportsAnswer, EarlierCommit, MissingFix};
pub use listing::backports;
