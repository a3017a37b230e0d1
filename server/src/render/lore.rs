//! The findings of `lore` as Markdown tables that stay whole, whatever the messages hold.

use crate::analysis::lore::{Finding, Lore, Section};
use crate::model::text;

const SECTION_TITLES: [(Section, &str); 5] = [
    (Section::Pitfalls, "Pitfalls"),
    (Section::AntiPatterns, "Anti-patterns"),
    (Section::Decisions, "Decisions"),
    (Section::EntryPoints, "Entry points"),
    (Section::Contracts, "Contracts"),
];
const TABLE_HEAD: &str = "| Finding | Where | Commit | Confidence |\n|---|---|---|---|\n";

/// The punctuation that can stand between backticks in any table, however simple its reader.
const SAFE_IN_CODE: &str = " _-.,:/()=*+!?'\"$#@%~{}[]";
/// GitHub gives this subject to every fix from a private security fork, so it tells nothing.
const SECURITY_FORK_SUBJECT: &str = "Merge commit from fork";

/// A page with one table for each section that has findings. It is empty if there are none.
pub fn markdown(lore: &Lore) -> String {
    if lore.findings.is_empty() {
        return String::new();
    }
    let mut page = heading(lore);
    for (section, title) in SECTION_TITLES {
        let rows: String = lore
            .findings
            .iter()
            .filter(|finding| finding.section == section)
            .map(|finding| row(finding, &lore.dir))
            .collect();
        if !rows.is_empty() {
            page += &format!("\n## {title}\n\n{TABLE_HEAD}{rows}");
        }
    }
    page
}

fn heading(lore: &Lore) -> String {
    let folder = if lore.dir.is_empty() {
        "this repository".to_owned()
    } else {
        code(&lore.dir)
    };
    let commits = text::count(lore.commits, "commit");
    let since = text::markdown(&lore.span);
    let as_of = match &lore.frame.as_of {
        Some(day) => format!(", as of {day}"),
        None => String::new(),
    };
    format!("# Lessons from the history of {folder}\n\nFrom {commits} {since}{as_of}.\n")
}

fn row(finding: &Finding, folder: &str) -> String {
    let label = match finding.section {
        _ if !finding.fixed => "",
        Section::Pitfalls | Section::Contracts => "Fixed: ",
        Section::AntiPatterns => "Before the revert: ",
        Section::Decisions | Section::EntryPoints => "Before this commit: ",
    };
    format!(
        "| {label}{} | {} | {} | {} |\n",
        prose(&finding.finding),
        location_cell(finding, folder),
        commits_cell(finding),
        finding.confidence
    )
}

/// The function and its file, whose path is given from `folder`.
fn location_cell(finding: &Finding, folder: &str) -> String {
    let below_folder = finding.path.strip_prefix(&format!("{folder}/"));
    let file = code(below_folder.unwrap_or(&finding.path));
    match &finding.display_name {
        Some(function) => format!("{} in {file}", code(function)),
        None => file,
    }
}

/// The hashes, and the commit's headline if that adds to the finding.
fn commits_cell(finding: &Finding) -> String {
    let mut cell = finding.commit.short();
    for other in &finding.also {
        cell += &format!(", {}", other.short());
    }
    if !finding.finding.contains(&finding.headline) && finding.headline != SECURITY_FORK_SUBJECT {
        cell += &format!(": {}", prose(&finding.headline));
    }
    cell
}

/// A sentence as inert text, but with its code spans kept where that is safe.
fn prose(sentence: &str) -> String {
    let has_unclosed_span = sentence.matches('`').count() % 2 == 1;
    if has_unclosed_span || sentence.contains("``") {
        return text::markdown(sentence);
    }
    let mut rendered = String::new();
    for (index, part) in sentence.split('`').enumerate() {
        let is_between_backticks = index % 2 == 1;
        if is_between_backticks {
            rendered += &code(part);
        } else {
            rendered += &text::markdown(part);
        }
    }
    rendered
}

/// A code span, or escaped text if a character such as `|` could break out of the span.
fn code(name: &str) -> String {
    let is_safe = name
        .chars()
        .all(|c| c.is_alphanumeric() || SAFE_IN_CODE.contains(c));
    if is_safe && !name.trim().is_empty() {
        format!("`{name}`")
    } else {
        text::markdown(name)
    }
}
