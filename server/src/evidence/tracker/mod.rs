//! A tracker's export, which gives the type of each ticket.

mod export;
mod github;
mod table;
mod ticket_types;

pub use export::TrackerExport;
