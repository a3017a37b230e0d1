//! The list of commands, and which file runs each.

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::backports::BackportsArgs;
use super::backtest::BacktestArgs;
use super::change::ChangeArgs;
use super::completions::CompletionsArgs;
use super::doctor::DoctorArgs;
use super::explain::ExplainArgs;
use super::global::GlobalArgs;
use super::history::HistoryArgs;
use super::hook::HookArgs;
use super::index::IndexArgs;
use super::lore::LoreArgs;
use super::lsp::LspArgs;
use super::mcp::McpArgs;
use super::output::Exit;
use super::patterns::PatternsArgs;
use super::pr::PrArgs;
use super::record::RecordArgs;
use super::report::ReportArgs;
use super::risk::RiskArgs;
use super::search::SearchArgs;
use super::show::ShowArgs;
use super::systems::SystemsArgs;
use super::top::TopArgs;
use crate::log::{self, Verbosity};
use crate::store;

/// Shows which files and functions keep breaking, from git history.
#[derive(Parser)]
#[command(name = "fixlens", version, max_term_width = 110)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// For the default command, `top`.
    #[arg(long, hide = true)]
    limit: Option<usize>,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    Top(TopArgs),
    Show(ShowArgs),
    History(HistoryArgs),
    Search(SearchArgs),
    Explain(ExplainArgs),
    Lsp(LspArgs),
    Change(ChangeArgs),
    Record(RecordArgs),
    Backports(BackportsArgs),
    Mcp(McpArgs),
    Hook(HookArgs),
    Risk(RiskArgs),
    Backtest(BacktestArgs),
    Systems(SystemsArgs),
    Pr(PrArgs),
    Report(ReportArgs),
    Patterns(PatternsArgs),
    Lore(LoreArgs),
    Index(IndexArgs),
    Doctor(DoctorArgs),
    Completions(CompletionsArgs),
}

impl CommandLine {
    pub fn start_log(&self) {
        let verbosity = if self.global.verbose {
            Verbosity::Debug
        } else if matches!(self.command, Some(CliCommand::Lsp(_))) {
            Verbosity::Warnings
        } else {
            Verbosity::Errors
        };
        // A server leaves the current folder. If that is gone already, the command says so.
        let options = self.global.lasting_options();
        let cache_dir = options.unwrap_or_else(|_| self.global.options()).cache_dir;
        log::init(verbosity, cache_dir.or_else(store::default_cache_dir));
    }

    pub fn run(self) -> Result<Exit> {
        let global = &self.global;
        tracing::debug!(
            "fixlens {} runs in {}",
            env!("CARGO_PKG_VERSION"),
            global.folder().display()
        );
        let Some(command) = self.command else {
            return TopArgs::of_default_command(self.limit).run(global);
        };
        match command {
            CliCommand::Top(args) => args.run(global),
            CliCommand::Show(args) => args.run(global),
            CliCommand::History(args) => args.run(global),
            CliCommand::Search(args) => args.run(global),
            CliCommand::Explain(args) => args.run(global),
            CliCommand::Lsp(args) => args.run(global),
            CliCommand::Change(args) => args.run(global),
            CliCommand::Record(args) => args.run(global),
            CliCommand::Backports(args) => args.run(global),
            CliCommand::Mcp(args) => args.run(global),
            CliCommand::Hook(args) => args.run(global),
            CliCommand::Risk(args) => args.run(global),
            CliCommand::Backtest(args) => args.run(global),
            CliCommand::Systems(args) => args.run(global),
            CliCommand::Pr(args) => args.run(global),
            CliCommand::Report(args) => args.run(global),
            CliCommand::Patterns(args) => args.run(global),
            CliCommand::Lore(args) => args.run(global),
            CliCommand::Index(args) => args.run(global),
            CliCommand::Doctor(args) => args.run(global),
            CliCommand::Completions(args) => args.run(CommandLine::command()),
        }
    }
}

pub fn is_command_name(word: &str) -> bool {
    CliCommand::has_subcommand(word)
}
