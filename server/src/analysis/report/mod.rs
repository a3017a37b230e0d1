//! Everything that the dashboard shows, as one value: [`Report`].
//!
//! The sentences of its overview are worked out here too, since they are part of the JSON.

mod data;
mod files;
mod finding;
mod fixes;
mod keys;
mod leads;
mod map;
mod summary;
mod timeline;
mod trend;

pub use data::Report;
