//! The command line: flags in, tables or JSON out, and the exit code.

mod backtest;
mod change;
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
mod show;
mod systems;
mod systems_files;
mod table;
mod top;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::text;
use crate::threads;
use global::Global;

/// Shows which files and functions keep breaking, from git history.
#[derive(Parser)]
#[command(name = "fixlens", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// For the default command, `top`.
    #[arg(long, hide = true)]
    limit: Option<usize>,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Top(top::Args),
    Show(show::Args),
    History(history::Args),
    Explain(explain::Args),
    Lsp(lsp::Args),
    Change(change::Args),
    Record(record::Args),
    Mcp(mcp::Args),
    Hook(hook::Args),
    Risk(risk::Args),
    Backtest(backtest::Args),
    Systems(systems::Args),
    Pr(pr::Args),
    Report(report::Args),
    Patterns(patterns::Args),
    Lore(lore::Args),
    Index(index::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// How a command that could run has ended. One that could not returns an error, and exits 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// A check failed or a gate tripped.
    Failed = 1,
}

fn run(cli: Cli) -> Result<Exit> {
    let global = &cli.global;
    match cli
        .command
        .unwrap_or_else(|| Command::Top(top::Args::by_default(cli.limit)))
    {
        Command::Top(args) => args.run(global),
        Command::Show(args) => args.run(global),
        Command::History(args) => args.run(global),
        Command::Explain(args) => args.run(global),
        Command::Lsp(args) => args.run(global),
        Command::Change(args) => args.run(global),
        Command::Record(args) => args.run(global),
        Command::Mcp(args) => args.run(global),
        Command::Risk(args) => args.run(global),
        Command::Backtest(args) => args.run(global),
        Command::Systems(args) => args.run(global),
        Command::Pr(args) => args.run(global),
        Command::Report(args) => args.run(global),
        Command::Patterns(args) => args.run(global),
        Command::Lore(args) => args.run(global),
        Command::Hook(args) => args.run(global),
        Command::Index(args) => args.run(global),
        Command::Doctor(args) => args.run(global),
        Command::Completions(args) => args.run(),
    }
}

fn parse() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&help::grouped(Cli::command()).try_get_matches()?)
}

pub fn main() -> ExitCode {
    // A panic is caught where it costs least, and reported in one line if it gets this far.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let failure = match parse() {
        Err(shown) if !shown.use_stderr() => {
            let _ = shown.print();
            return ExitCode::SUCCESS;
        }
        Err(_) if hook::is_called_by_agent(Command::has_subcommand) => return ExitCode::SUCCESS,
        Err(error) => help::one_line(&error),
        Ok(cli) => match threads::guarded(|| run(cli)) {
            Some(Ok(exit)) => return ExitCode::from(exit as u8),
            Some(Err(error)) if output::is_closed_pipe(&error) => return ExitCode::SUCCESS,
            Some(Err(error)) => format!("{error:#}"),
            None => {
                "fixlens hit a bug of its own; run it again with RUST_BACKTRACE=1 and report what it prints".to_owned()
            }
        },
    };
    output::warn(&format!("error: {}", text::plain(&failure)));
    ExitCode::from(2)
}
