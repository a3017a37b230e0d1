//! Every Rust test, a file for each feature.

#[path = "support/mcp.rs"]
mod mcp_client;
#[path = "support/repo.rs"]
mod support;

mod classify;
mod complexity;
mod counts;
mod guard;
mod languages;
mod mcp;
