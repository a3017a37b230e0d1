//! `fixlens mcp`

use anyhow::Result;

use super::{Exit, Global};
use crate::{mcp, threads};

/// Serve coding agents over MCP, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add fixlens -- fixlens mcp")]
pub struct Args {}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        threads::start(true);
        mcp::serve(global.folder(), global.options()).map(|()| Exit::Done)
    }
}
