//! The likely causes of fixes and the checks proposed against them, for a terminal.

use super::layout::{last_window, list_footer, paragraphs, printable_line, short_hashes};
use super::table::{Heading, Table};
use crate::model::Clock;
use crate::model::text::{clip, count};
use crate::patterns::{
    CauseClass, CheckState, FixEvidence, PatternsAnswer, Proposal, RecurringClass, Severity,
    StillStanding,
};

/// These two texts stand in middle columns, which must leave room for the last.
const MAX_SUBJECT_CHARS: usize = 56;
const MAX_SEVERE_WORDS_CHARS: usize = 30;

pub fn text(answer: &PatternsAnswer, clock: &Clock) -> String {
    let mut parts = vec![introduction(answer, clock)];
    parts.extend(answer.still_stands.iter().map(standing_text));
    parts.push(evidence_table(&answer.evidence));
    parts.push(classes_table(&answer.patterns));
    parts.extend(answer.proposals.iter().map(proposal_text));
    parts.push(dropped_table(answer));
    let truncated = answer.evidence.len() < answer.analyzed;
    parts.push(list_footer(&answer.frame, truncated));
    paragraphs(&parts)
}

fn introduction(answer: &PatternsAnswer, clock: &Clock) -> String {
    if answer.analyzed == 0 {
        return String::new();
    }
    let mut fixes = count(answer.fixes, "fix");
    if answer.analyzed < answer.fixes {
        fixes = format!("the newest {} of {fixes}", answer.analyzed);
    }
    format!(
        "Read {fixes} of {}; a likely cause shows in {}.\n",
        last_window(clock),
        answer.classified
    )
}

fn standing_text(standing: &StillStanding) -> String {
    let form = &standing.form;
    let mut lines = vec![format!("A form that was repaired in {}:", form.path)];
    lines.push(format!("  Form:   {}", form.before));
    lines.push(format!("  Repair: {}", form.after));
    for fix in &standing.fixes {
        lines.push(format!("  Fixed by {} {}", fix.commit.short(), fix.subject));
    }
    lines.push("  It still stands at:".to_owned());
    for place in &form.places {
        lines.push(format!(
            "    {}:{}, in {}  {}",
            place.path, place.line, place.function, place.text
        ));
    }
    lines.iter().map(|text| printable_line(text)).collect()
}

fn evidence_table(fixes: &[FixEvidence]) -> String {
    let mut table = Table::new([
        Heading::Left("commit"),
        Heading::Left("class"),
        Heading::Left("subject"),
        Heading::Left("why"),
    ]);
    for fix in fixes {
        if fix.cause.class == CauseClass::Unclassified {
            continue;
        }
        let mut class = fix.cause.class.to_string();
        if fix.already_caught == Some(true) {
            class += " (already caught)";
        }
        table.add_row([
            fix.commit.short(),
            class,
            clip(&fix.subject, MAX_SUBJECT_CHARS).into_owned(),
            fix.cause.reason.clone(),
        ]);
    }
    table.text()
}

fn classes_table(patterns: &[RecurringClass]) -> String {
    let mut table = Table::new([
        Heading::Right("fixes"),
        Heading::Left("pattern"),
        Heading::Left("severity"),
        Heading::Left("already checked"),
    ]);
    for pattern in patterns {
        table.add_row([
            pattern.count.to_string(),
            pattern.class.to_string(),
            severity_cell(pattern),
            checked_cell(pattern),
        ]);
    }
    table.text()
}

fn severity_cell(pattern: &RecurringClass) -> String {
    match pattern.severity {
        Severity::High => {
            let words = pattern.severe_words.join(", ");
            format!("high ({})", clip(&words, MAX_SEVERE_WORDS_CHARS))
        }
        Severity::Medium => "medium".to_owned(),
        Severity::Low => "low".to_owned(),
    }
}

/// Whether the project's linters check for the class, and the rules that this answer rests on.
fn checked_cell(pattern: &RecurringClass) -> String {
    let mut rules = Vec::new();
    for check in &pattern.checks {
        if check.state == pattern.checked {
            rules.push(check.rule.as_str());
        }
    }
    let rules = rules.join(", ");
    match pattern.checked {
        CheckState::On if pattern.shipped_despite_check => {
            format!("yes, and still shipped: {rules}")
        }
        CheckState::On => format!("yes, since these fixes: {rules}"),
        CheckState::Unknown if rules.is_empty() => "unknown".to_owned(),
        CheckState::Unknown => format!("unknown: {rules}"),
        CheckState::Off => "no".to_owned(),
    }
}

fn proposal_text(proposal: &Proposal) -> String {
    let caught = count(proposal.fixes.len(), "fix");
    let repaired = count(proposal.tried, "repaired version");
    let mut lines = vec![
        format!(
            "Proposal: {}, which flags {}",
            proposal.rule, proposal.description
        ),
        format!(
            "  Would have caught {caught}: {}",
            short_hashes(&proposal.fixes)
        ),
        format!("  Still flags {} of {repaired}", proposal.flagged_after),
        format!("  Flags {} today", count(proposal.hits, "place")),
    ];
    for hit in &proposal.sample {
        lines.push(format!("    {}:{}  {}", hit.path, hit.line, hit.text));
    }
    lines.push(format!("  Add to {}:", proposal.file));
    for setting in proposal.add.lines() {
        lines.push(format!("    {setting}"));
    }
    lines.push(format!("  {}", proposal.note));
    lines.iter().map(|text| printable_line(text)).collect()
}

fn dropped_table(answer: &PatternsAnswer) -> String {
    let mut table = Table::new([
        Heading::Left("not proposed"),
        Heading::Right("fixes"),
        Heading::Left("why"),
    ]);
    for check in &answer.dropped {
        table.add_row([
            check.rule.clone(),
            check.fixes.len().to_string(),
            check.why.clone(),
        ]);
    }
    table.text()
}
