//! The hook that tells a coding agent, once, that its edit undoes a fix, or that the file it is
//! about to edit keeps breaking.
//!
//! It never blocks or approves an edit: whatever goes wrong, it tells the agent nothing and writes
//! the cause to the log.

mod agent;
mod codex_patch;
mod deadline;
mod decisions;
mod edited_texts;
mod event;
mod indexer;
mod json_edit;
mod patch_chunk;
mod planned_edit;
mod records;
mod response;
mod scopes;
pub mod settings;
mod settings_json;
pub mod stats;
mod transcript;
mod undoing;
mod undone_line;
mod views;
pub mod wording;

pub use agent::Agent;
pub use event::HookTrigger;
pub use indexer::{INDEX_FLAG, READ_AHEAD_FLAG, build_index};
pub use response::respond;
