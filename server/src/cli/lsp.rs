//! The flags of `fixlens lsp`, and how it is run.

use anyhow::Result;

use super::global::{GlobalArgs, leave_current_folder};
use super::output::Exit;
use crate::lsp::{self, SessionEnd};

/// Run the language server on standard input and output
#[derive(clap::Args)]
pub struct LspArgs {
    /// Accepted because some editors add it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

impl LspArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let options = global.lasting_options()?;
        leave_current_folder();
        // The protocol asks for exit code 1 if the editor leaves without a shutdown request.
        match lsp::serve(options)? {
            SessionEnd::AfterShutdown => Ok(Exit::Done),
            SessionEnd::WithoutShutdown => Ok(Exit::Failed),
        }
    }
}
