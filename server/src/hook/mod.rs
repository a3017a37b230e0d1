//! The hook that tells a coding agent, once, that the file it is about to edit keeps breaking.
//!
//! It never blocks or approves an edit: whatever goes wrong, it tells the agent nothing and writes
//! the cause to the log.

mod agent;
mod decisions;
mod event;
mod indexer;
mod json_edit;
mod records;
mod response;
pub mod settings;
mod settings_json;
pub mod stats;
mod transcript;
mod views;
pub mod wording;

pub use agent::Agent;
pub use event::HookTrigger;
pub use indexer::{INDEX_FLAG, build_index};
pub use response::respond;
