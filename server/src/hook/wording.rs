//! The answers of `fixlens hook install`, `uninstall` and `stats`, as text for people.

use super::agent::Agent;
use super::settings::SettingsEdit;
use super::stats::HookStats;
use crate::model::text::{count, printable};
use crate::render::layout::{optional_line, paragraphs};
use crate::render::table::{Heading, Table};

pub fn installed(edit: &SettingsEdit, agent: Agent) -> String {
    let file = file_name(edit);
    if !edit.changed {
        return format!("The hook is already in {file}.\n");
    }
    match agent {
        Agent::Claude => format!("Added the hook to {file}.\n"),
        Agent::Codex => format!("Added the hook to {file}. Trust it under /hooks in Codex.\n"),
    }
}

pub fn uninstalled_for_user(edit: &SettingsEdit) -> String {
    let file = file_name(edit);
    if edit.changed {
        return format!("Took the hook out of {file}.\n");
    }
    format!("The hook is not in {file}.\n")
}

pub fn uninstalled_for_project(edit: &SettingsEdit) -> String {
    let file = file_name(edit);
    if edit.changed {
        return format!("Took the hook out of {file}.\n");
    }
    format!("The hook is not in {file}. --user looks in your own settings.\n")
}

fn file_name(edit: &SettingsEdit) -> String {
    printable(&edit.settings.to_string_lossy()).into_owned()
}

pub fn stats(stats: &HookStats) -> String {
    let mut table = Table::new([
        Heading::Left("agent"),
        Heading::Right("fired"),
        Heading::Right("conversations"),
        Heading::Right("then read history"),
        Heading::Right("then ran tests"),
    ]);
    for (agent, counts) in &stats.agents {
        table.add_row([
            agent.to_string(),
            counts.fired.to_string(),
            counts.conversations.to_string(),
            format!("{} of {}", counts.read_history, counts.with_transcript),
            format!("{} of {}", counts.ran_tests, counts.with_transcript),
        ]);
    }
    let mut parts = vec![table.text()];
    if stats.undone_fixes > 0 {
        let fixes = count(stats.undone_fixes, "undone fix");
        parts.push(format!("It named {fixes}.\n"));
    }
    if !stats.agents.is_empty() {
        let caveat = "The shares leave out conversations whose transcript is gone. \
                      They say what followed, not why.\n";
        parts.push(caveat.to_owned());
    }
    parts.push(optional_line(stats.note.as_deref()));
    paragraphs(&parts)
}
