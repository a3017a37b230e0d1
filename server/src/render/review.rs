//! The review of a change in words: for a terminal, and as Markdown for a pull request's comment.

use super::layout::{list_footer, paragraphs, printable_line};
use super::missing_partner;
use crate::analysis::change::{ChangeReview, ChangedFile};
use crate::analysis::risk::MissingPartner;
use crate::model::text::{self, count};

/// Further tests and partners (files that usually change along with a changed one) are only
/// counted, so that the overlaps (changed lines that a fix wrote) stay in sight.
const MAX_NAMED_TESTS: usize = 8;
const MAX_NAMED_PARTNERS: usize = 10;
/// GitHub refuses a comment of over 65,536 characters. This leaves room for the closing remarks.
const MAX_COMMENT_BYTES: usize = 60_000;

/// A heading with the sentences under it.
struct ReviewSection<'a> {
    heading: &'a str,
    sentences: Vec<String>,
}

pub fn text(review: &ChangeReview) -> String {
    let mut parts = Vec::new();
    for section in sections(review) {
        let mut part = printable_line(section.heading);
        for sentence in &section.sentences {
            part += &printable_line(&format!("  {sentence}"));
        }
        parts.push(part);
    }
    let mut ending = String::new();
    if !review.files.is_empty() {
        ending += &printable_line(&review.summary);
    }
    ending += &list_footer(&review.frame, review.truncated);
    parts.push(ending);
    paragraphs(&parts)
}

pub fn markdown(review: &ChangeReview) -> String {
    let mut page = format!("### fixlens\n\n{}\n\n", review.summary);
    let mut is_cut = review.truncated;
    for item in markdown_list(review) {
        if page.len() + item.len() > MAX_COMMENT_BYTES {
            is_cut = true;
            break;
        }
        page += &item;
    }

    let mut parts = vec![format!("{}\n", page.trim_end())];
    if is_cut {
        parts.push("There are more; `fixlens change` lists all.\n".to_owned());
    }
    if let Some(note) = &review.frame.note {
        parts.push(format!("{}\n", text::markdown(note)));
    }
    paragraphs(&parts)
}

/// The lines of a list with an item for each section, and its sentences nested in that.
fn markdown_list(review: &ChangeReview) -> Vec<String> {
    let mut lines = Vec::new();
    for section in sections(review) {
        let heading = text::markdown(section.heading.trim_start());
        lines.push(format!("- **{heading}**\n"));
        for sentence in &section.sentences {
            lines.push(format!("  - {}\n", text::markdown(sentence)));
        }
    }
    lines
}

/// A section for each changed file that has fixes, and a last one for the partners left out.
fn sections(review: &ChangeReview) -> Vec<ReviewSection<'_>> {
    let mut sections = Vec::new();
    for file in &review.files {
        if let Some(heading) = &file.line {
            let sentences = file_sentences(file);
            sections.push(ReviewSection { heading, sentences });
        }
    }
    if !review.missing_partners.is_empty() {
        sections.push(ReviewSection {
            heading: "Usual partners that the change leaves out:",
            sentences: partner_sentences(&review.missing_partners),
        });
    }
    sections
}

fn file_sentences(file: &ChangedFile) -> Vec<String> {
    let mut sentences = Vec::new();
    for overlap in &file.overlaps {
        sentences.push(format!("Line {}: {}", overlap.line, overlap.message));
    }
    if !file.symbols.is_empty() {
        sentences.push(touched_functions(file));
    }
    if !file.tests.is_empty() {
        sentences.push(tests_of_fixes(&file.tests));
    }
    if file.renamed_from.is_some() {
        sentences.push(format!("The change renames it to {}.", file.path));
    }
    if let Some(note) = &file.note {
        sentences.push(note.clone());
    }
    sentences
}

fn touched_functions(file: &ChangedFile) -> String {
    let mut functions = Vec::new();
    for symbol in &file.symbols {
        functions.push(format!(
            "{} ({}, last {})",
            symbol.display_name,
            count(symbol.fix_count, "fix"),
            symbol.last_fix_days_ago
        ));
    }
    format!("Touches {}.", functions.join(", "))
}

fn tests_of_fixes(tests: &[String]) -> String {
    let named = tests.len().min(MAX_NAMED_TESTS);
    let mut list = tests[..named].join(", ");
    if tests.len() > named {
        list += &format!(" and {} more", tests.len() - named);
    }
    format!("Tests that came with its fixes: {list}.")
}

fn partner_sentences(partners: &[MissingPartner]) -> Vec<String> {
    let named = partners.iter().take(MAX_NAMED_PARTNERS);
    let mut sentences: Vec<String> = named.map(missing_partner::sentence).collect();
    if partners.len() > MAX_NAMED_PARTNERS {
        sentences.push(format!("And {} more.", partners.len() - MAX_NAMED_PARTNERS));
    }
    sentences
}
