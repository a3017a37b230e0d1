//! The command line: flags in, text or JSON out, and the exit code.
//!
//! Each command has a file with its flags and its `run`. The answers come from `analysis` and
//! `patterns`, and their wording from `render`.

mod backports;
mod backtest;
mod change;
mod command;
mod completions;
mod doctor;
mod explain;
mod global;
mod help;
mod history;
mod hook;
mod index;
mod lore;
mod lsp;
mod mcp;
mod output;
mod patterns;
mod pr;
mod progress;
mod record;
mod report;
mod risk;
mod search;
mod show;
mod start;
mod systems;
mod top;

pub use start::main;
