//! Parses the command line, starts the log, runs the command and turns its end into an exit code.

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use super::command::{CommandLine, is_command_name};
use super::{help, hook, output};
use crate::model::text::printable;
use crate::threads;

/// The exit code of a command that could not run.
const COULD_NOT_RUN: u8 = 2;

pub fn main() -> ExitCode {
    let command_line = match parse() {
        Ok(command_line) => command_line,
        Err(error) => return report_parse_error(&error),
    };
    command_line.start_log();
    match threads::catch_panic(|| command_line.run()) {
        Some(Ok(exit)) => ExitCode::from(exit as u8),
        Some(Err(error)) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Some(Err(error)) => fail(&format!("{error:#}")),
        // The command panicked.
        None => fail(
            "fixlens hit a bug of its own; run it again with RUST_BACKTRACE=1 and report what it \
             prints",
        ),
    }
}

fn parse() -> Result<CommandLine, clap::Error> {
    let matches = help::grouped(CommandLine::command()).try_get_matches()?;
    CommandLine::from_arg_matches(&matches)
}

/// clap gives an error not only for a mistake, but also for `--help` and `--version`.
fn report_parse_error(error: &clap::Error) -> ExitCode {
    let is_mistake = error.use_stderr();
    if !is_mistake {
        return match error.print() {
            Ok(()) => ExitCode::SUCCESS,
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Err(cause) => fail(&cause.to_string()),
        };
    }
    // To an agent, exit code 2 from a hook means "block this edit".
    if hook::is_called_by_agent(is_command_name) {
        return ExitCode::SUCCESS;
    }
    fail(&help::one_line(error))
}

fn fail(cause: &str) -> ExitCode {
    output::warn(&format!("error: {}", printable(cause)));
    ExitCode::from(COULD_NOT_RUN)
}
