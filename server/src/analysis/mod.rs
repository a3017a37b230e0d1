//! The answers that the command line, the editor, agents and the dashboard share, as values ready to serialise.

pub mod explain;
pub mod frame;
pub mod gh;
pub mod guard;
pub mod history;
pub mod profile;
pub mod show;
pub mod top;
