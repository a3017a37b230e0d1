//! The answers that the command line, the editor, agents and the dashboard share, as values ready
//! to serialise.

pub mod backports;
pub mod backtest;
pub mod change;
pub mod doctor;
pub mod explain;
mod first_parents;
pub mod forms;
pub mod frame;
pub mod gate;
pub mod guard;
pub mod history;
pub mod index;
pub mod links;
pub mod lore;
mod new_branch;
pub mod overlap;
pub mod pr;
pub mod profile;
mod range;
pub mod record;
pub mod report;
pub mod risk;
mod rounding;
pub mod search;
pub mod show;
pub mod systems;
pub mod top;
pub mod undo;
