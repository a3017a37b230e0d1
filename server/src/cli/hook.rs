//! The flags of `fixlens hook`, and how it is run.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::global::GlobalArgs;
use super::output::{self, Exit};
use crate::git::Repo;
use crate::hook::stats::stats;
use crate::hook::{self, Agent, HookTrigger, settings, wording};
use crate::threads;

/// The subcommands that a person runs. An agent runs the others.
const ACTIONS_OF_PEOPLE: [&str; 3] = ["install", "uninstall", "stats"];

/// Tell a coding agent when its edit undoes a fix, or the file keeps breaking
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens hook install claude\n  \
        fixlens hook install codex --user --on-read")]
#[command(arg_required_else_help = false)]
pub struct HookArgs {
    #[command(subcommand)]
    action: HookAction,
}

#[derive(clap::Subcommand)]
enum HookAction {
    /// Answer Claude Code's pre-edit event on stdin; always exits 0
    Claude(EventArgs),
    /// Answer Codex's pre-edit event on stdin; always exits 0
    Codex(EventArgs),
    /// Add the hook to the agent's settings
    Install(InstallArgs),
    /// Take the hook out of the agent's settings
    Uninstall(SettingsArgs),
    /// How often it spoke, and how often the agent then read the history or ran tests
    Stats,
}

#[derive(clap::Args)]
struct EventArgs {
    /// Also answer an event that only reads the file
    #[arg(long)]
    on_read: bool,
    /// Build the index of this repository instead of answering an event
    #[arg(long = hook::INDEX_FLAG, hide = true)]
    index: Option<PathBuf>,
    /// With the index, also read the whole history of this file
    #[arg(long = hook::READ_AHEAD_FLAG, hide = true)]
    read_ahead: Vec<String>,
}

#[derive(clap::Args)]
struct InstallArgs {
    #[command(flatten)]
    settings: SettingsArgs,
    /// Speak when the agent first reads the file, before any edit is written
    #[arg(long)]
    on_read: bool,
}

#[derive(clap::Args)]
struct SettingsArgs {
    agent: Agent,
    /// Your own settings, for every project, instead of this repository's
    #[arg(long, alias = "global")]
    user: bool,
}

impl HookArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        match self.action {
            HookAction::Claude(args) => Ok(serve_agent(Agent::Claude, &args, global)),
            HookAction::Codex(args) => Ok(serve_agent(Agent::Codex, &args, global)),
            HookAction::Install(args) => install(&args, global),
            HookAction::Uninstall(args) => uninstall(&args, global),
            HookAction::Stats => {
                let answer = stats()?;
                global.print(&answer, || wording::stats(&answer))
            }
        }
    }
}

/// This cannot fail, not even by a panic: to an agent, exit code 2 means "block this edit".
fn serve_agent(agent: Agent, args: &EventArgs, global: &GlobalArgs) -> Exit {
    let subject = format!("the {agent} hook");
    let outcome = threads::catch_panic_in(subject, || answer_event(agent, args, global));
    // A panic gives `None`, and has been logged already.
    if let Some(Err(error)) = outcome {
        tracing::warn!("the hook keeps silent: {error:#}");
    }
    Exit::Done
}

fn answer_event(agent: Agent, args: &EventArgs, global: &GlobalArgs) -> Result<()> {
    let options = global.options();
    if let Some(root) = &args.index {
        hook::build_index(root, &args.read_ahead, &options);
        return Ok(());
    }
    if io::stdin().is_terminal() {
        output::warn(
            "An agent runs this, with an event on stdin; `fixlens hook install` sets that up.",
        );
        return Ok(());
    }
    let trigger = trigger(args.on_read);
    if let Some(answer) = hook::respond(agent, trigger, io::stdin(), &global.folder(), &options)? {
        output::print(&answer)?;
    }
    Ok(())
}

fn install(args: &InstallArgs, global: &GlobalArgs) -> Result<Exit> {
    let agent = args.settings.agent;
    let file = settings_file(&args.settings, global)?;
    let edit = settings::install(&file, agent, trigger(args.on_read))?;
    global.print(&edit, || wording::installed(&edit, agent))
}

fn uninstall(args: &SettingsArgs, global: &GlobalArgs) -> Result<Exit> {
    let mut edit = settings::uninstall(&settings_file(args, global)?, args.agent)?;
    // Codex ignores a linked worktree's own file, but an earlier release may have written it.
    if !args.user
        && let Ok(repo) = Repo::discover(&global.folder())
        && let Some(root) = repo.root()
    {
        let in_worktree = settings::uninstall(&args.agent.project_settings(root), args.agent)?;
        if in_worktree.changed && !edit.changed {
            edit = in_worktree;
        }
    }
    if args.user {
        global.print(&edit, || wording::uninstalled_for_user(&edit))
    } else {
        global.print(&edit, || wording::uninstalled_for_project(&edit))
    }
}

fn trigger(on_read: bool) -> HookTrigger {
    if on_read {
        HookTrigger::ReadOrEdit
    } else {
        HookTrigger::Edit
    }
}

fn settings_file(args: &SettingsArgs, global: &GlobalArgs) -> Result<PathBuf> {
    let here = global.folder();
    ensure!(
        here.is_dir(),
        "{} is not a folder; check -C",
        here.display()
    );
    if args.user {
        return args.agent.user_settings();
    }
    match Repo::discover(&here) {
        Ok(repo) => {
            let root = project_root(&repo, args.agent).unwrap_or(&here);
            Ok(args.agent.project_settings(root))
        }
        Err(error) => {
            tracing::debug!("the project is taken to be this folder: {error:#}");
            Ok(args.agent.project_settings(&here))
        }
    }
}

/// In a linked worktree, Codex reads the hooks of the main checkout, and not the worktree's own.
fn project_root(repo: &Repo, agent: Agent) -> Option<&Path> {
    let is_linked = repo.git_dir() != repo.common_dir();
    if agent == Agent::Codex && is_linked && repo.common_dir().ends_with(".git") {
        return repo.common_dir().parent();
    }
    repo.root()
}

/// Whether a command line that did not parse is likely to come from an agent.
///
/// That is so if its command is `hook`, it names no action that people run, and it either has its
/// input piped or names an agent.
pub fn is_called_by_agent(is_command_name: fn(&str) -> bool) -> bool {
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let Some(command_index) = words.iter().position(|word| is_command_name(word)) else {
        return false;
    };
    if words[command_index] != "hook" {
        return false;
    }
    for argument in &words[command_index + 1..] {
        if ACTIONS_OF_PEOPLE.contains(&argument.as_str()) {
            return false;
        }
    }
    !io::stdin().is_terminal() || words.iter().any(|word| word == "claude" || word == "codex")
}
