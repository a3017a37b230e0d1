//! `fixlens completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fixlens completions bash > ~/.local/share/bash-completion/completions/fixlens"
)]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "fixlens", &mut script);
        output::print(&String::from_utf8_lossy(&script))
    }
}
