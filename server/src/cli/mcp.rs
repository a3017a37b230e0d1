//! The flags of `fixlens mcp`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use crate::mcp;
use crate::threads::{self, Priority};

/// Serve coding agents over MCP, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add fixlens -- fixlens mcp")]
pub struct McpArgs {}

impl McpArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        threads::start_workers(Priority::Background);
        mcp::serve(global.folder(), global.options())?;
        Ok(Exit::Done)
    }
}
