//! What the editor gets, as functions of a snapshot. `commands`, `corrections`, `search` and
//! `views` read git, and so run on workers; the rest only looks at the snapshot.

pub mod code_actions;
pub mod commands;
pub mod corrections;
pub mod counts;
pub mod diagnostics;
pub mod hover;
pub mod locate;
pub mod page_actions;
mod restore;
pub mod search;
pub mod target;
pub mod views;
