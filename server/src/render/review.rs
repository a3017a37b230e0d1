//! The review of a change in words, for a terminal.

use super::layout::{list_footer, paragraphs, printable_line};
use super::{missing_partner, undone};
use crate::analysis::change::{ChangeReview, ChangedFile, UndoneEntry};
use crate::analysis::forms::StandingForm;
use crate::analysis::risk::MissingPartner;
use crate::model::text::count;

/// Further tests and partners (files that usually change along with a changed one) are only
/// counted, so that the overlaps (changed lines that a fix wrote) stay in sight.
const MAX_NAMED_TESTS: usize = 8;
const MAX_NAMED_PARTNERS: usize = 10;

/// A heading with the sentences under it.
struct ReviewSection<'a> {
    heading: &'a str,
    sentences: Vec<String>,
}

pub fn text(review: &ChangeReview) -> String {
    let mut parts: Vec<String> = review.undone.iter().map(undone_paragraph).collect();
    parts.extend(review.also_stands.iter().map(same_form_paragraph));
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

fn undone_paragraph(entry: &UndoneEntry) -> String {
    let mut place = format!("{}:{}", entry.path, entry.line);
    if let Some(function) = &entry.function {
        place += &format!(", in {function}");
    }
    let mut paragraph = printable_line(&format!("{place}: {}", entry.message));
    if let Some(explanation) = &entry.explanation {
        paragraph += &printable_line(&format!("  Why it was there: {explanation}"));
    }
    for line in undone::diff_lines(entry) {
        paragraph += &format!("  {line}\n");
    }
    for remark in undone::remarks(entry) {
        paragraph += &printable_line(&format!("  {remark}"));
    }
    paragraph
}

fn same_form_paragraph(form: &StandingForm) -> String {
    let mut places = Vec::new();
    for place in &form.places {
        places.push(format!("{}:{}", place.path, place.line));
    }
    printable_line(&format!("{}: {}", form.path, form.before))
        + &printable_line(&format!(
            "  This form also stands at {}.",
            places.join(", ")
        ))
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

pub(super) fn touched_functions(file: &ChangedFile) -> String {
    let mut functions = Vec::new();
    for symbol in &file.symbols {
        functions.push(format!(
            "{} ({}, {})",
            symbol.display_name,
            count(symbol.fix_count, "fix"),
            symbol.last_fix_days_ago.as_latest()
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

pub(super) fn partner_sentences(partners: &[MissingPartner]) -> Vec<String> {
    let named = partners.iter().take(MAX_NAMED_PARTNERS);
    let mut sentences: Vec<String> = named.map(missing_partner::sentence).collect();
    if partners.len() > MAX_NAMED_PARTNERS {
        sentences.push(format!("And {} more.", partners.len() - MAX_NAMED_PARTNERS));
    }
    sentences
}
