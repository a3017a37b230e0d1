//! Every Rust test, a file for each feature.

mod classify;
mod complexity;
mod languages;
