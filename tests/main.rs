//! Every Rust test, a file for each feature.

#[path = "support/repo.rs"]
mod support;

mod classify;
mod complexity;
mod counts;
mod languages;
