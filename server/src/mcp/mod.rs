//! The MCP server, over standard input and output.
//!
//! `server` names and describes every tool and prompt, and the files beside it do their work.
//! Every call opens the repository afresh, so new commits and settings need no restart.

mod fix_tools;
mod learning_tools;
mod limits;
mod pages;
mod prompts;
mod ranking_tools;
mod runner;
mod schemas;
mod server;
mod transport;

pub use transport::serve;
