//! The review of a change as Markdown, for a pull request's comment: the undone fixes and the
//! tests to run, with the rest folded away.

use super::layout::paragraphs;
use super::review::{partner_sentences, touched_functions};
use super::undone;
use crate::analysis::change::{ChangeReview, ChangedFile, Overlap, UndoneEntry};
use crate::analysis::forms::StandingForm;
use crate::model::text::{clip, count, markdown, printable};

/// A comment should be read whole, so it names this many of each and counts the rest.
const MAX_UNDONE_ENTRIES: usize = 10;
const MAX_TESTS: usize = 12;
const MAX_FOLDED_LINES: usize = 30;
const MAX_OVERLAPPED_FIXES: usize = 3;
const MAX_SUBJECT_CHARS: usize = 120;
/// GitHub refuses a comment of over 65,536 characters. These shares leave room for the rest.
const MAX_UNDONE_BYTES: usize = 30_000;
const MAX_FOLDED_BYTES: usize = 15_000;
const MAX_SENTENCE_CHARS: usize = 500;

pub fn comment(review: &ChangeReview) -> String {
    let mut parts = vec!["### fixlens\n".to_owned(), verdict(review)];
    parts.extend(undone_sections(review));
    parts.push(how_to_acknowledge(review));
    parts.extend(review.also_stands.iter().map(same_form_line));
    parts.push(tests_to_run(review));
    parts.push(folded_part(review));
    if let Some(note) = &review.frame.note {
        parts.push(format!("{}\n", markdown(note)));
    }
    paragraphs(&parts)
}

fn verdict(review: &ChangeReview) -> String {
    if review.undone_count == 0 {
        return "No undone fix was found.\n".to_owned();
    }
    let fixes = count(review.undone_count, "earlier fix");
    match review.undone_count - review.unacknowledged_count {
        0 => format!("**This change undoes {fixes}.**\n"),
        acknowledged => format!("**This change undoes {fixes}** ({acknowledged} on purpose).\n"),
    }
}

fn undone_sections(review: &ChangeReview) -> Vec<String> {
    let mut sections = Vec::new();
    let mut bytes = 0;
    for entry in review.undone.iter().take(MAX_UNDONE_ENTRIES) {
        let section = undone_section(entry);
        bytes += section.len();
        if bytes > MAX_UNDONE_BYTES && !sections.is_empty() {
            break;
        }
        sections.push(section);
    }
    let left_out = review.undone.len() - sections.len();
    if left_out > 0 {
        let places = count(left_out, "more place");
        sections.push(format!("And {places}; `fixlens change` lists all.\n"));
    }
    sections
}

fn undone_section(entry: &UndoneEntry) -> String {
    let mut heading = format!(
        "#### {}",
        code_span(&format!("{}:{}", entry.path, entry.line))
    );
    if let Some(function) = &entry.function {
        heading += &format!(", in {}", code_span(function));
    }
    let mut statement = format!(
        "Undoes {} ({}, {}).",
        code_span(&clip(&entry.subject, MAX_SUBJECT_CHARS)),
        entry.commit.short(),
        entry.days_ago
    );
    if entry.fix.tests.is_empty() {
        statement += " It came without a test.";
    }
    for remark in undone::remarks(entry) {
        statement += &format!(" {}", sentence(&remark));
    }

    let mut parts = vec![heading + "\n", statement + "\n"];
    if let Some(explanation) = &entry.explanation {
        parts.push(format!("> Why it was there: {}\n", sentence(explanation)));
    }
    let code = undone::diff_lines(entry).join("\n");
    if !code.is_empty() {
        let fence = "`".repeat(longest_backtick_run(&code).max(2) + 1);
        parts.push(format!("{fence}diff\n{code}\n{fence}\n"));
    }
    paragraphs(&parts)
}

fn how_to_acknowledge(review: &ChangeReview) -> String {
    let hashes = review.unacknowledged_hashes();
    if hashes.is_empty() {
        return String::new();
    }
    format!(
        "If this is meant, add the line `Undoes: {}` to a commit's message.\n",
        hashes.join(", ")
    )
}

fn same_form_line(form: &StandingForm) -> String {
    let mut places = Vec::new();
    for place in &form.places {
        places.push(code_span(&format!("{}:{}", place.path, place.line)));
    }
    format!(
        "The change guards or replaces {}. This form also stands at {}.\n",
        code_span(&form.before),
        places.join(", ")
    )
}

/// Each test once: those of undone fixes, and then those of the changed files' other fixes.
fn tests_to_run(review: &ChangeReview) -> String {
    let of_undone = review.undone.iter().flat_map(|entry| &entry.tests_to_run);
    let of_files = review.files.iter().flat_map(|file| &file.tests);
    let mut tests = Vec::new();
    for test in of_undone.chain(of_files) {
        if !tests.contains(&test) && !review.files.iter().any(|file| file.takes_away(test)) {
            tests.push(test);
        }
    }
    if tests.is_empty() {
        return String::new();
    }
    let named = tests.iter().take(MAX_TESTS);
    let named: Vec<String> = named.map(|test| code_span(test)).collect();
    match tests.len() - named.len() {
        0 => format!("**Tests to run:** {}\n", named.join(", ")),
        more => format!("**Tests to run:** {} and {more} more\n", named.join(", ")),
    }
}

fn folded_part(review: &ChangeReview) -> String {
    let mut items: Vec<String> = review.files.iter().filter_map(file_item).collect();
    if !review.missing_partners.is_empty() {
        let partners = partner_sentences(&review.missing_partners).join(" ");
        items.push(format!(
            "- Usual partners that the change leaves out: {}\n",
            sentence(&partners)
        ));
    }
    if items.is_empty() {
        return format!("{}\n", review.summary);
    }

    let mut list = String::new();
    let mut is_cut = review.truncated;
    for item in items {
        let lines = list.lines().count() + item.lines().count();
        if lines > MAX_FOLDED_LINES || list.len() + item.len() > MAX_FOLDED_BYTES {
            is_cut = true;
            break;
        }
        list += &item;
    }
    if is_cut {
        list += "\nThere are more; `fixlens change` lists all.\n";
    }
    format!(
        "<details>\n<summary>{}</summary>\n\n{list}\n</details>\n",
        review.summary
    )
}

/// `None` for a file without a fix in the window.
fn file_item(file: &ChangedFile) -> Option<String> {
    let mut item = format!("- {}", sentence(file.line.as_ref()?.trim_start()));
    if !file.symbols.is_empty() {
        item += &format!(" {}", sentence(&touched_functions(file)));
    }
    if file.renamed_from.is_some() {
        item += &format!(" The change renames it to {}.", code_span(&file.path));
    }
    if let Some(note) = &file.note {
        item += &format!(" {}", sentence(note));
    }
    item.push('\n');

    let mut first_of_each_fix: Vec<&Overlap> = Vec::new();
    for overlap in &file.overlaps {
        if !first_of_each_fix
            .iter()
            .any(|it| it.commit == overlap.commit)
        {
            first_of_each_fix.push(overlap);
        }
    }
    for first in first_of_each_fix.iter().take(MAX_OVERLAPPED_FIXES) {
        item += &overlap_item(file, first);
    }
    if first_of_each_fix.len() > MAX_OVERLAPPED_FIXES {
        let more = first_of_each_fix.len() - MAX_OVERLAPPED_FIXES;
        item += &format!("  - And lines of {}.\n", count(more, "more fix"));
    }
    Some(item)
}

/// All the file's overlaps with one fix, of which `first` is the first.
fn overlap_item(file: &ChangedFile, first: &Overlap) -> String {
    let of_fix = file.overlaps.iter().filter(|it| it.commit == first.commit);
    let lines: usize = of_fix.map(|overlap| overlap.overlap_lines).sum();
    format!(
        "  - From line {}, it changes {} of {} ({}, {}).\n",
        first.line,
        count(lines, "line"),
        code_span(&clip(&first.subject, MAX_SUBJECT_CHARS)),
        first.commit.short(),
        first.days_ago
    )
}

fn sentence(text: &str) -> String {
    markdown(&clip(text, MAX_SENTENCE_CHARS))
}

/// A span ends at a run of as many backticks as opened it, so the text may hold shorter runs.
fn code_span(text: &str) -> String {
    let text = printable(text);
    match longest_backtick_run(&text) {
        0 => format!("`{text}`"),
        longest => {
            let delimiter = "`".repeat(longest + 1);
            format!("{delimiter} {text} {delimiter}")
        }
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
