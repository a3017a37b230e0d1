//! The flags of `fixlens completions`, and how it is run.

use anyhow::Result;
use clap_complete::Shell;

use super::output::{self, Exit};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        fixlens completions bash > ~/.local/share/bash-completion/completions/fixlens")]
pub struct CompletionsArgs {
    shell: Shell,
}

impl CompletionsArgs {
    /// `program` describes all commands and their flags.
    pub fn run(self, mut program: clap::Command) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "fixlens", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
