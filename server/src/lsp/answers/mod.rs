//! What the editor gets, as functions of a snapshot. `commands`, `search` and `views` read git,
//! and so run on workers; the rest only looks at the snapshot.

pub mod code_actions;
pub mod commands;
pub mod counts;
pub mod diagnostics;
pub mod hover;
mod restore;
pub mod search;
pub mod target;
pub mod views;
