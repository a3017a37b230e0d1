//! What the main loop knows. These types say which job is due and take its result, but run none.

mod ageing;
pub mod configuration;
pub mod document;
pub mod document_set;
mod index_build;
pub mod introductions;
mod last_good_config;
mod notices;
pub mod page_set;
pub mod repository;
pub mod snapshot;
pub mod undo_check;
pub mod workspace;
