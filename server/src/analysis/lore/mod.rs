//! What a folder's history teaches, in the words of those who wrote it.
//!
//! 1. `commits` finds the commits of a `period` that changed the folder, and what was written about
//!    each. `descriptions` adds to that from `gh`.
//! 2. `lesson` takes one lesson from each: its `section`, and the best `explanation` in its texts.
//!    `tense` says whether that is about today's code, and `confidence` if it is worth pasting.
//! 3. `cited` drops the lessons that AGENTS.md has already.
//! 4. `location` finds what each lesson is about in today's code, and `findings` ranks them.

mod answer;
mod cited;
mod commits;
mod confidence;
mod descriptions;
mod explanation;
mod findings;
mod lesson;
mod location;
mod period;
mod section;
mod tense;
mod why_fixed;
mod wording;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use answer::{Confidence, Finding, LessonSource, Lore};
use cited::AgentNotes;
use commits::FolderCommit;
use lesson::Lesson;
use period::LorePeriod;
pub use section::Section;
pub use why_fixed::why_fixed;

use super::frame::{Frame, truncate};
use crate::history::{History, Scope};
use crate::model::{Completeness, DAY, date, text};
use crate::store::Keep;

/// How many findings are listed unless the caller says otherwise.
pub const DEFAULT_LIMIT: usize = 15;
/// Following a lesson to today's code is costly, and many turn out to be gone or to be repeats. So
/// only this many of the most telling are followed for each finding that is asked for.
const FOLLOWED_PER_FINDING: usize = 10;

#[derive(Serialize)]
pub struct LoreOptions<'a> {
    /// The folder is empty for the whole repository.
    pub folder: &'a str,
    /// A date or a revision.
    pub since: Option<&'a str>,
    /// Keeps only the commits whose message or pull request holds this text, in any case.
    pub grep: Option<&'a str>,
    /// Reads the descriptions of pull requests too, through `gh`.
    pub prs: bool,
    /// How many findings to list, or 0 for all.
    pub limit: usize,
    /// Lists the findings of low confidence too.
    pub with_low_confidence: bool,
}

/// The part of the answer that takes reading history.
#[derive(Serialize, Deserialize)]
struct FoundLessons {
    commits: usize,
    already_cited: usize,
    findings: Vec<Finding>,
    truncated: bool,
    has_only_weak_findings: bool,
    completeness: Completeness,
    note_from_gh: Option<String>,
}

pub fn lore(scope: &Scope, options: &LoreOptions<'_>) -> Result<Lore> {
    let folder = options.folder;
    ensure!(
        scope.is_folder(folder) || scope.blob(folder).is_some(),
        "no committed file is in {}; check the path",
        text::printable(folder)
    );
    let period = LorePeriod::new(scope, options.since)?;
    let notes = AgentNotes::read(scope, folder);
    let moment = scope.clock.moment;
    let found = if options.prs {
        // A description can be edited at any time, so nothing is stored.
        find_lessons(scope, options, &period, &notes)
    } else {
        let key = scope.key("lore", &(options, &period, &notes, moment / DAY));
        scope.facts.memo(&key, Keep::ManyRecent, || {
            find_lessons(scope, options, &period, &notes)
        })
    };

    let mut frame = Frame::new(&scope.clock, found.completeness).noting(found.note_from_gh);
    frame.window_days = ((moment - period.start).max(0) / DAY) as u32;
    let mut lore = Lore {
        frame,
        dir: folder.to_owned(),
        span: period.description.clone(),
        commits: found.commits,
        already_cited: found.already_cited,
        findings: found.findings,
        truncated: found.truncated,
    };
    if found.has_only_weak_findings {
        let reason = why_only_weak(&lore, options);
        lore.frame = lore.frame.noting(Some(reason));
    } else if lore.findings.is_empty() {
        let reason = why_empty(scope, &lore, options, &period);
        lore.frame = lore.frame.noting(Some(reason));
    }
    Ok(lore)
}

fn find_lessons(
    scope: &Scope,
    options: &LoreOptions<'_>,
    period: &LorePeriod,
    notes: &AgentNotes,
) -> FoundLessons {
    let folder = options.folder;
    let history = History::since(scope, period.start);

    let mut commits = commits::in_folder(&history, period, folder);
    let mut note_from_gh = None;
    if options.prs {
        note_from_gh = descriptions::add_from_gh(scope.repo(), &mut commits);
    }

    let mut lessons = lessons_of(&commits, options.grep);
    let already_cited = notes.remove_cited(&mut lessons);
    let moment = scope.clock.moment;
    lessons.sort_by(|a, b| {
        let by_confidence = b.confidence.cmp(&a.confidence);
        by_confidence.then(b.merit(moment).total_cmp(&a.merit(moment)))
    });

    let mut truncated = false;
    if options.limit > 0 {
        let wanted = options.limit.max(DEFAULT_LIMIT);
        truncated |= truncate(&mut lessons, wanted.saturating_mul(FOLLOWED_PER_FINDING));
    }
    let mut findings = findings::rank(&history, &lessons, folder);
    let located = findings.len();
    if !options.with_low_confidence {
        findings.retain(|finding| finding.confidence != Confidence::Low);
    }
    let has_only_weak_findings = findings.is_empty() && located > 0;
    truncated |= findings.len() < located;
    truncated |= truncate(&mut findings, options.limit);

    FoundLessons {
        commits: commits.len(),
        already_cited,
        findings,
        truncated,
        has_only_weak_findings,
        // What the clone lacks is known only now that everything has been read.
        completeness: history.completeness(),
        note_from_gh,
    }
}

/// The lesson of each commit that has one and, if `grep` is given, mentions that text.
fn lessons_of<'a>(commits: &'a [FolderCommit], grep: Option<&str>) -> Vec<Lesson<'a>> {
    commits
        .par_iter()
        .filter(|commit| grep.is_none_or(|wanted| commit.mentions(wanted)))
        .filter_map(Lesson::of)
        .collect()
}

fn why_only_weak(lore: &Lore, options: &LoreOptions<'_>) -> String {
    let mut reason = format!(
        "No findings worth pasting in {} {}: there are only bare subjects, sentences that explain \
         little alone, or lessons about code that has changed. --limit 0 lists those",
        text::count(lore.commits, "commit"),
        lore.span
    );
    if !options.prs {
        reason += ", and --prs also reads the pull requests";
    }
    reason + "."
}

fn why_empty(scope: &Scope, lore: &Lore, options: &LoreOptions<'_>, period: &LorePeriod) -> String {
    let Some(head) = &scope.head else {
        return "This repository has no commits yet.".to_owned();
    };
    if head.time < period.start && options.since.is_none() {
        return format!(
            "No findings: the newest commit ({}) is too old; use --as-of tip or --since.",
            date(head.time)
        );
    }

    let folder = if lore.dir.is_empty() {
        "this repository".into()
    } else {
        text::printable(&lore.dir)
    };
    let since = &lore.span;
    if lore.commits == 0 {
        return format!("No findings: nobody changed the product code of {folder} {since}.");
    }

    let commit_count = text::count(lore.commits, "commit");
    let commits = format!("{commit_count} to {folder} {since}");
    if lore.already_cited > 0 {
        return format!("No new findings: AGENTS.md already cites what the {commits} teach.");
    }
    if let Some(wanted) = options.grep {
        let wanted = text::printable(wanted);
        return format!("No findings: none from the {commits} mentions \"{wanted}\".");
    }
    let hint = if options.prs {
        ""
    } else {
        "; their pull requests may, with --prs"
    };
    format!("No findings: the messages of the {commits} explain nothing about today's code{hint}.")
}
