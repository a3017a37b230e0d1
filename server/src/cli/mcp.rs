//! The flags of `fixlens mcp`, and how it is run.

use anyhow::Result;

use super::global::{GlobalArgs, leave_current_folder};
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
        let folder = global.lasting_folder()?;
        let options = global.lasting_options()?;
        leave_current_folder();
        mcp::serve(folder, options)?;
        Ok(Exit::Done)
    }
}
