//! Decides which commits are fixes.
//!
//! It takes two steps. [`Candidates`] finds the commits that claim to correct something, by their
//! message, their pull request's title, the tracker, the release notes or the config. [`rule`] then
//! reads what each of them changed, and drops the sweeps, the repairs of unshipped work, the
//! reverted fixes and the copies.
//!
//! A *sweep* is a commit too wide to say anything about one file, such as a reformatting.

mod beyond_message;
mod branch_lines;
mod candidates;
mod copies;
mod decide;
mod files_to_read;
mod modules;
mod own_claim;
mod releases;
mod repairs;
mod reverts;
mod ruling;
mod superseded;
mod sweeps;

pub use beyond_message::{overruling_evidence, overruling_ticket};
pub use candidates::Candidates;
pub use decide::rule;
pub use files_to_read::FilesToRead;
pub use modules::{message_verdict, names_module};
pub use own_claim::{ClaimSource, diff_size, listed_verdict, own_claim};
pub use releases::is_release;
pub use reverts::reverted_commits;
pub use ruling::{DropReason, Ruling};
pub use superseded::superseded_by;
pub use sweeps::{Sweep, sweep_reason};
