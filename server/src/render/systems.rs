//! The verdicts on systems and the commits behind them: for a terminal, and as a Markdown page.

use super::commit_lists::{self, CommitList};
use super::layout::{day_of, list_footer, paragraphs, printable_line};
use super::table::{Heading, Table};
use crate::analysis::systems::{System, SystemsAnswer};
use crate::model::text;

pub fn text(answer: &SystemsAnswer) -> String {
    let mut parts = Vec::new();
    for list in commit_lists::before_verdicts(answer) {
        parts.push(commit_lines(&list));
    }
    if !answer.systems.is_empty() {
        parts.push(printable_line(&answer.heading()));
        parts.push(verdicts_table(&answer.systems) + &why_some_are_unlisted(answer));
    }
    for list in commit_lists::after_verdicts(answer) {
        parts.push(commit_lines(&list));
    }
    parts.push(list_footer(&answer.frame, answer.truncated));
    paragraphs(&parts)
}

/// The heading counts all active systems, of which the table may hold only a few.
fn why_some_are_unlisted(answer: &SystemsAnswer) -> String {
    if answer.focus.is_some() || answer.truncated || answer.systems.len() >= answer.active_systems {
        return String::new();
    }
    format!(
        "The others did not change in the last {}; a larger --window-hours lists them.\n",
        text::count(answer.window_hours as usize, "hour")
    )
}

fn verdicts_table(systems: &[System]) -> String {
    let mut table = Table::new([
        Heading::Left("system"),
        Heading::Left("verdict"),
        Heading::Right("percentile"),
        Heading::Left("why"),
    ]);
    for system in systems {
        table.add_row([
            system.name.clone(),
            system.verdict.name().to_owned(),
            system.percentile.to_string(),
            system.why.clone(),
        ]);
    }
    table.text()
}

fn commit_lines(list: &CommitList<'_>) -> String {
    let mut lines = printable_line(&list.title);
    for cited in list.commits {
        let hash = cited.commit.short();
        let day = day_of(&cited.date);
        lines += &printable_line(&format!("  {hash}  {day}  {}", cited.title()));
    }
    lines
}

pub fn markdown(answer: &SystemsAnswer) -> String {
    let mut parts = vec![format!(
        "# Systems\n\n{}\n",
        text::markdown(&answer.heading())
    )];
    for list in commit_lists::before_verdicts(answer) {
        parts.push(markdown_commits(&list));
    }
    if !answer.systems.is_empty() {
        if answer.focus.is_some() {
            parts.push("## Verdicts\n".to_owned());
        }
        parts.push(markdown_verdicts(&answer.systems));
    }
    for list in commit_lists::after_verdicts(answer) {
        parts.push(markdown_commits(&list));
    }
    if let Some(note) = &answer.frame.note {
        parts.push(format!("{}\n", text::markdown(note)));
    }
    paragraphs(&parts)
}

fn markdown_verdicts(systems: &[System]) -> String {
    let mut table = "| system | verdict | percentile | why |\n|---|---|--:|---|\n".to_owned();
    for system in systems {
        table += &format!(
            "| {} | {} | {} | {} |\n",
            text::markdown(&system.name),
            system.verdict.name(),
            system.percentile,
            system.why
        );
    }
    table
}

fn markdown_commits(list: &CommitList<'_>) -> String {
    let mut section = format!("## {}\n\n", text::markdown(&list.title));
    for cited in list.commits {
        let hash = cited.commit.short();
        let day = day_of(&cited.date);
        section += &format!("- `{hash}` {day} {}\n", text::markdown(&cited.title()));
    }
    section
}
