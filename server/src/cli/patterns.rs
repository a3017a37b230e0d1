//! `fixlens patterns`

use std::fmt::Write;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::model::{Id, text};
use crate::patterns::{
    COMMITS, Class, Evidence, MAX_HITS, Pattern, Patterns, Proposal, Request, Severity, State,
    patterns,
};

/// Which static check would have prevented these fixes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens patterns --commits 300 --window 730")]
pub struct Args {
    /// How many of the window's newest fixes to read; 0 for all
    #[arg(long, value_name = "N", default_value_t = COMMITS)]
    commits: usize,
    /// Drop a check that flags more places than this in today's code
    #[arg(long, value_name = "N", default_value_t = MAX_HITS)]
    max_hits: usize,
    /// How many fixes to list as evidence; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

fn evidence_row(fix: &Evidence) -> [String; 4] {
    let caught = if fix.already_caught == Some(true) {
        " (already caught)"
    } else {
        ""
    };
    let subject = text::clip(&fix.subject, 56).into_owned();
    [
        fix.commit.short(),
        format!("{}{caught}", fix.cause.class),
        subject,
        fix.cause.reason.clone(),
    ]
}

fn pattern_row(pattern: &Pattern) -> [String; 4] {
    let severity = match pattern.severity {
        Severity::High => format!(
            "high ({})",
            text::clip(&pattern.severe_words.join(", "), 30)
        ),
        Severity::Medium => "medium".to_owned(),
        Severity::Low => "low".to_owned(),
    };
    let same = pattern
        .checks
        .iter()
        .filter(|check| check.state == pattern.checked);
    let rules = same
        .map(|check| &check.rule[..])
        .collect::<Vec<_>>()
        .join(", ");
    let checked = match pattern.checked {
        State::On if pattern.shipped_despite_check => format!("yes, and still shipped: {rules}"),
        State::On => format!("yes, since these fixes: {rules}"),
        State::Unknown if rules.is_empty() => "unknown".to_owned(),
        State::Unknown => format!("unknown: {rules}"),
        State::Off => "no".to_owned(),
    };
    [
        pattern.count.to_string(),
        pattern.class.to_string(),
        severity,
        checked,
    ]
}

fn hashes(commits: &[Id]) -> String {
    commits.iter().map(Id::short).collect::<Vec<_>>().join(" ")
}

fn proposal(proposal: &Proposal) -> String {
    let Proposal {
        rule,
        description,
        fixes,
        tried,
        flagged_after,
        hits,
        sample,
        file,
        add,
        note,
        ..
    } = proposal;
    let mut lines = vec![
        format!("Proposal: {rule}, which flags {description}"),
        format!(
            "  Would have caught {}: {}",
            text::count(fixes.len(), "fix"),
            hashes(fixes)
        ),
        format!(
            "  Still flags {flagged_after} of {}",
            text::count(*tried, "repaired version")
        ),
        format!("  Flags {} today", text::count(*hits, "place")),
    ];
    lines.extend(
        sample
            .iter()
            .map(|hit| format!("    {}:{}  {}", hit.path, hit.line, hit.text)),
    );
    lines.push(format!("  Add to {file}:"));
    lines.extend(add.lines().map(|line| format!("    {line}")));
    lines.push(format!("  {note}"));
    lines
        .iter()
        .map(|line| format!("{}\n", text::plain(line)))
        .collect()
}

fn for_people(answer: &Patterns, window: &str) -> String {
    let mut title = String::new();
    if answer.analyzed > 0 {
        let of = if answer.analyzed < answer.fixes {
            format!("the newest {} of ", answer.analyzed)
        } else {
            String::new()
        };
        let fixes = text::count(answer.fixes, "fix");
        let _ = writeln!(
            title,
            "Read {of}{fixes} of the last {window}; a likely cause shows in {}.",
            answer.classified
        );
    }
    let classified = answer
        .evidence
        .iter()
        .filter(|fix| fix.cause.class != Class::Unclassified);
    let evidence = table(
        ["commit", "class", "subject", "why"],
        classified.map(evidence_row),
    );
    let classes = table(
        [">fixes", "pattern", "severity", "already checked"],
        answer.patterns.iter().map(pattern_row),
    );
    let dropped = answer
        .dropped
        .iter()
        .map(|it| [it.rule.clone(), it.fixes.len().to_string(), it.why.clone()]);
    let dropped = table(["not proposed", ">fixes", "why"], dropped);
    let end = footer(&answer.frame, answer.evidence.len() < answer.analyzed);
    blocks(
        [title, evidence, classes]
            .into_iter()
            .chain(answer.proposals.iter().map(proposal))
            .chain([dropped, end]),
    )
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (view, request) = (
            global.view()?,
            Request {
                commits: self.commits,
                max_hits: self.max_hits,
                limit: self.limit,
            },
        );
        let (answer, clock) = (
            progress::during(&view.scope, || patterns(&view, &request)),
            &view.scope.clock,
        );
        output::answer(global, &answer, |answer| {
            for_people(answer, &(clock.window() + &clock.as_of_suffix()))
        })
    }
}
