//! Gives a fix its likely cause, from its edits and its message.
//!
//! The rules are data. `edits.toml` says which edit points to which class and how a class is
//! scored, and `wording.toml` does the same for the words of a message.

mod class;
mod judge;
mod rules;

pub use class::{Cause, CauseBasis, CauseClass};
pub(super) use judge::{judge, judge_by_message, severe_words};
pub use rules::compile_cause_rules;
