//! `fixlens lsp`

use anyhow::Result;

use super::{Exit, Global};

/// Run the language server on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Accepted because some editors add it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        Ok(if crate::lsp::serve(global.options())? {
            Exit::Done
        } else {
            Exit::Failed
        })
    }
}
