//! Follows code from one version to another.
//!
//! There is one way to take a single step for each kind of thing, in either direction:
//!
//! | What | One step | Walks built on it |
//! |---|---|---|
//! | a file | `file_step` | [`follow_path`] forward; [`trace`], [`blame`] and [`file_logs`] back |
//! | a symbol | `symbol_step` | [`follow`] forward; [`trace`] back |
//! | a line | the line diff, then `moved_lines` | [`blame`] back |
//!
//! [`follow_through`] follows files through a past period instead of to the head.
//! [`place`] takes the last step, from the head to a working copy, which is no git object.

mod blame;
mod file_log;
mod file_step;
mod follow;
mod follow_path;
mod follow_symbol;
mod follow_through;
mod moved_lines;
mod read_ahead;
mod resemblance;
mod symbol_step;
mod trace;
mod working_copy;

pub use blame::{BlameQuery, BlamedLine, Suspect, blame};
pub use file_log::{LoggedChange, file_logs};
pub use follow::{Placement, follow};
pub use follow_path::follow_path;
pub use follow_symbol::SymbolAtHead;
pub use follow_through::{FollowedFiles, follow_through};
pub use trace::{Traced, TracedCommit, trace, trace_since};
pub use working_copy::{place, shift};
