//! Findings as Markdown tables that stay whole, whatever the messages hold.

use std::fmt::Write;

use super::{Finding, Lore, Section};
use crate::model::text;

const TITLES: [(Section, &str); 5] = [
    (Section::Pitfalls, "Pitfalls"),
    (Section::AntiPatterns, "Anti-patterns"),
    (Section::Decisions, "Decisions"),
    (Section::EntryPoints, "Entry points"),
    (Section::Contracts, "Contracts"),
];

/// Code that can stand between backticks in any table, however simple its reader.
fn is_tame(code: &str) -> bool {
    !code.trim().is_empty()
        && code
            .chars()
            .all(|c| c.is_alphanumeric() || " _-.,:/()=*+!?'\"$#@%~{}[]".contains(c))
}

fn code(name: &str) -> String {
    if is_tame(name) {
        format!("`{name}`")
    } else {
        text::markdown(name)
    }
}

/// Prose as inert text, but with its tame code spans kept.
fn prose(sentence: &str) -> String {
    let parts: Vec<&str> = sentence.split('`').collect();
    if parts.len().is_multiple_of(2) || sentence.contains("``") {
        return text::markdown(sentence);
    }
    parts
        .iter()
        .enumerate()
        .map(|(at, part)| {
            if at % 2 == 1 {
                code(part)
            } else {
                text::markdown(part)
            }
        })
        .collect()
}

fn row(finding: &Finding, folder: &str) -> String {
    let below = finding
        .path
        .strip_prefix(folder)
        .and_then(|rest| rest.strip_prefix('/'));
    let file = code(below.unwrap_or(&finding.path));
    let place = finding
        .function
        .as_ref()
        .map_or(file.clone(), |name| format!("{} in {file}", code(name)));
    let commits: Vec<String> = [&finding.commit]
        .into_iter()
        .chain(&finding.also)
        .map(|id| id.short())
        .collect();
    // GitHub gives this subject to every fix from a private security fork.
    let change = if finding.finding.contains(&finding.headline)
        || finding.headline == "Merge commit from fork"
    {
        String::new()
    } else {
        format!(": {}", prose(&finding.headline))
    };
    let lead = if finding.fixed { "Fixed: " } else { "" };
    format!(
        "| {lead}{} | {place} | {}{change} | {} |\n",
        prose(&finding.finding),
        commits.join(", "),
        finding.confidence
    )
}

impl Lore {
    /// Empty when there are no findings.
    pub fn markdown(&self) -> String {
        let mut page = String::new();
        for (section, title) in TITLES {
            let of_section = self
                .findings
                .iter()
                .filter(|finding| finding.section == section);
            let rows: String = of_section.map(|finding| row(finding, &self.dir)).collect();
            if !rows.is_empty() {
                let _ = write!(
                    page,
                    "\n## {title}\n\n| Finding | Where | Commit | Confidence |\n|---|---|---|---|\n{rows}"
                );
            }
        }
        if page.is_empty() {
            return page;
        }
        let name = if self.dir.is_empty() {
            "this repository".to_owned()
        } else {
            code(&self.dir)
        };
        let as_of = self
            .frame
            .as_of
            .as_ref()
            .map(|day| format!(", as of {day}"))
            .unwrap_or_default();
        format!(
            "# Lessons from the history of {name}\n\nFrom {} {}{as_of}.\n{page}",
            text::count(self.commits, "commit"),
            text::markdown(&self.span)
        )
    }
}
