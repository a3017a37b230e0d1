//! `fixlens hook`

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::output::{self, blocks};
use super::table::table;
use super::{Exit, Global};
use crate::git::Repo;
use crate::hook::stats::{Counts, stats};
use crate::hook::{self, Agent, settings};
use crate::model::text::plain;
use crate::threads;

/// Tell a coding agent when the file it edits keeps breaking
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens hook install claude\n  fixlens hook install codex --user --on-read"
)]
#[command(arg_required_else_help = false)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Answer Claude Code's pre-edit event on stdin; always exits 0
    Claude(Answer),
    /// Answer Codex's pre-edit event on stdin; always exits 0
    Codex(Answer),
    /// Add the hook to the agent's settings
    Install {
        #[command(flatten)]
        place: Place,
        /// Speak when the agent first reads the file, before any edit is written
        #[arg(long)]
        on_read: bool,
    },
    /// Take the hook out of the agent's settings
    Uninstall(Place),
    /// How often it spoke, and how often the agent then read the history or ran tests
    Stats,
}

#[derive(clap::Args)]
struct Answer {
    /// Also answer an event that only reads the file
    #[arg(long)]
    on_read: bool,
    #[arg(long = hook::INDEX_FLAG, hide = true)]
    index: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Place {
    agent: Agent,
    /// Your own settings, for every project, instead of this repository's
    #[arg(long, alias = "global")]
    user: bool,
}

#[derive(Serialize)]
struct Edited {
    settings: PathBuf,
    installed: bool,
    changed: bool,
}

/// Whether arguments that were rejected come from an agent, to which exit status 2 means "block this edit".
pub fn is_called_by_agent(is_command: impl Fn(&str) -> bool) -> bool {
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let mut from_command = words.iter().skip_while(|word| !is_command(word));
    from_command.next().is_some_and(|command| command == "hook")
        && !from_command.any(|word| ["install", "uninstall", "stats"].contains(&&word[..]))
        && (!std::io::stdin().is_terminal()
            || words.iter().any(|word| word == "claude" || word == "codex"))
}

impl Answer {
    fn run(self, agent: Agent, global: &Global) -> Result<Exit> {
        threads::guarded(|| match &self.index {
            Some(root) => hook::build_index(root, &global.options()),
            None if std::io::stdin().is_terminal() => {
                output::warn(
                    "An agent runs this, with an event on stdin; `fixlens hook install` sets that up.",
                );
                None
            }
            None => {
                let said = hook::respond(
                    agent,
                    self.on_read,
                    std::io::stdin(),
                    &global.folder(),
                    &global.options(),
                )?;
                output::print(&said).ok().map(drop)
            }
        });
        Ok(Exit::Done)
    }
}

impl Place {
    /// Installs the hook with this `on_read`, or uninstalls it.
    fn edit(self, global: &Global, on_read: Option<bool>) -> Result<Exit> {
        let here = global.folder();
        ensure!(
            here.is_dir(),
            "{} is not a folder; check -C",
            here.display()
        );
        let root = Repo::discover(&here)
            .ok()
            .and_then(|repo| repo.root().map(PathBuf::from))
            .unwrap_or(here);
        let file = self.agent.settings_file((!self.user).then_some(&root))?;
        let changed = match on_read {
            Some(on_read) => settings::install(&file, self.agent, on_read)?,
            None => settings::uninstall(&file, self.agent)?,
        };
        output::answer(
            global,
            &Edited {
                settings: file,
                installed: on_read.is_some(),
                changed,
            },
            |edited| {
                let (verb, next) = match (edited.installed, changed) {
                    (true, true) if self.agent == Agent::Codex => {
                        ("Added the hook to", " Trust it under /hooks in Codex.")
                    }
                    (true, true) => ("Added the hook to", ""),
                    (true, false) => ("The hook is already in", ""),
                    (false, true) => ("Took the hook out of", ""),
                    (false, false) => (
                        "The hook is not in",
                        if self.user {
                            ""
                        } else {
                            " --user looks in your own settings."
                        },
                    ),
                };
                format!(
                    "{verb} {}.{next}\n",
                    plain(&edited.settings.to_string_lossy())
                )
            },
        )
    }
}

fn print_stats(global: &Global) -> Result<Exit> {
    let row = |(agent, counts): (&Agent, &Counts)| {
        let share = |part: usize| format!("{part} of {}", counts.with_transcript);
        let (fired, conversations) = (counts.fired.to_string(), counts.conversations.to_string());
        [
            agent.name().to_owned(),
            fired,
            conversations,
            share(counts.read_history),
            share(counts.ran_tests),
        ]
    };
    output::answer(global, &stats()?, |stats| {
        let headings = [
            "agent",
            ">fired",
            ">conversations",
            ">then read history",
            ">then ran tests",
        ];
        let caveat = "Shares are of the firings whose transcript is still there. They say what followed, not why.\n";
        blocks([
            table(headings, stats.agents.iter().map(row)),
            if stats.agents.is_empty() {
                String::new()
            } else {
                caveat.to_owned()
            },
            stats
                .note
                .as_ref()
                .map(|note| format!("{note}\n"))
                .unwrap_or_default(),
        ])
    })
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self.action {
            Action::Claude(answer) => answer.run(Agent::Claude, global),
            Action::Codex(answer) => answer.run(Agent::Codex, global),
            Action::Install { place, on_read } => place.edit(global, Some(on_read)),
            Action::Uninstall(place) => place.edit(global, None),
            Action::Stats => print_stats(global),
        }
    }
}
