//! The implementation of the `fixlens` binary.
//!
//! This library is internal: it exists for the binary, its tests and its benchmarks, and any
//! release may change it. The stable interfaces are the command line, its JSON, LSP and MCP.
#![doc(hidden)]

pub mod analysis;
pub mod cli;
pub mod config;
pub mod diff;
pub mod evidence;
pub mod facts;
pub mod forge;
pub mod git;
pub mod history;
pub mod hook;
pub mod languages;
pub mod ledger;
pub mod log;
pub mod lsp;
pub mod mcp;
pub mod message;
pub mod model;
pub mod paths;
pub mod patterns;
pub mod render;
pub mod store;
pub mod syntax;
pub mod threads;
pub mod tracking;
pub mod user_file;
pub mod verdicts;
