//! A review in words: for a terminal, and as Markdown for a pull request's comment.

use std::fmt::Write;

use crate::analysis::change::{ChangedFile, Review};
use crate::analysis::risk::MissingPartner;
use crate::cli::output::{blocks, footer};
use crate::model::text::{self, count, plain};

/// Further tests of a file are only counted.
const NAMED_TESTS: usize = 8;
const NAMED_PARTNERS: usize = 10;
/// GitHub refuses a comment over 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

/// What there is to say under a fixed file's line, a sentence each.
fn details(file: &ChangedFile) -> Vec<String> {
    let mut details: Vec<String> = file
        .overlaps
        .iter()
        .map(|at| format!("Line {}: {}", at.line, at.message))
        .collect();
    let symbols = file.symbols.iter().map(|symbol| {
        format!(
            "{} ({}, last {})",
            symbol.qualified_name,
            count(symbol.fix_count, "fix"),
            symbol.last_fix_days_ago
        )
    });
    details.extend(
        symbols
            .reduce(|all, next| format!("{all}, {next}"))
            .map(|all| format!("Touches {all}.")),
    );
    let (named, others) = file.tests.split_at(file.tests.len().min(NAMED_TESTS));
    let more = others
        .first()
        .map(|_| format!(" and {} more", others.len()))
        .unwrap_or_default();
    details.extend(named.first().map(|_| {
        format!(
            "Tests that came with its fixes: {}{more}.",
            named.join(", ")
        )
    }));
    details.extend(
        file.renamed_from
            .as_ref()
            .map(|_| format!("The change renames it to {}.", file.path)),
    );
    details.extend(file.note.clone());
    details
}

/// Each fixed file's line, and last the partners that are left out, with the sentences under each.
fn sections(review: &Review) -> impl Iterator<Item = (&str, Vec<String>)> {
    let (named, others) = review
        .missing_partners
        .split_at(review.missing_partners.len().min(NAMED_PARTNERS));
    let more = others
        .first()
        .map(|_| format!("And {} more.", others.len()));
    let partners = named
        .iter()
        .map(MissingPartner::sentence)
        .chain(more)
        .collect();
    let left_out = named
        .first()
        .map(|_| ("Usual partners that the change leaves out:", partners));
    review
        .files
        .iter()
        .filter_map(|file| Some((file.line.as_deref()?, details(file))))
        .chain(left_out)
}

pub fn text(review: &Review) -> String {
    let file = |(line, details): (&str, Vec<String>)| {
        details.iter().fold(format!("{line}\n"), |block, detail| {
            format!("{block}  {}\n", plain(detail))
        })
    };
    let summary = review
        .files
        .first()
        .map(|_| format!("{}\n", review.summary))
        .unwrap_or_default();
    blocks(
        sections(review)
            .map(file)
            .chain([summary + &footer(&review.frame, review.truncated)]),
    )
}

pub fn markdown(review: &Review) -> String {
    let mut page = format!("### fixlens\n\n{}\n\n", review.summary);
    let file = |(line, details): (&str, Vec<String>)| {
        let heading = format!("- **{}**\n", text::markdown(line.trim_start()));
        [heading].into_iter().chain(
            details
                .into_iter()
                .map(|detail| format!("  - {}\n", text::markdown(&detail))),
        )
    };
    let mut is_cut = review.truncated;
    for line in sections(review).flat_map(file) {
        if page.len() + line.len() > COMMENT_BYTES {
            is_cut = true;
            break;
        }
        page.push_str(&line);
    }
    let cut = is_cut.then_some("There are more; `fixlens change` lists all.".to_owned());
    for remark in cut
        .into_iter()
        .chain(review.frame.note.as_deref().map(text::markdown))
    {
        let _ = write!(
            page,
            "{}{remark}\n\n",
            if page.ends_with("\n\n") { "" } else { "\n" }
        );
    }
    format!("{}\n", page.trim_end())
}
