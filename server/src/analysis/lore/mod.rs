//! What a folder's history teaches, in the words of those who wrote it.

mod lead;
mod leads;
mod markdown;
mod prose;
mod reading;

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use crate::history::{History, Scope};
use crate::model::{DAY, Id, date, text};
use lead::{Lead, Lesson, Place};
use leads::Span;
pub use reading::Section;

pub const LIMIT: usize = 25;
/// How many of the most telling commits are followed to today's code, for each finding asked for.
const FOLLOWED: usize = 10;
/// The share of their words that two findings have in common when they are one.
const ALIKE: f32 = 0.6;
/// What each further finding of a section loses, so that one section does not crowd out the others.
const CROWDING: f32 = 0.08;
/// Under a limit, findings of low confidence only fill the list up to this many.
const FEW: usize = 10;
const MOST_CHARS: usize = 500;

pub struct Request<'a> {
    /// Empty for the whole repository.
    pub folder: &'a str,
    pub since: Option<&'a str>,
    pub grep: Option<&'a str>,
    pub prs: bool,
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Lore {
    #[serde(flatten)]
    pub frame: Frame,
    pub dir: String,
    /// "since 2026-03-01"
    pub span: String,
    /// The commits that changed the folder's product code.
    pub commits: usize,
    /// Commits left out because AGENTS.md cites them.
    pub already_cited: usize,
    /// The most telling first.
    pub findings: Vec<Finding>,
    pub truncated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Message,
    PullRequest,
    Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// It gives a reason or a rule, and the code that it speaks of is still there.
    High,
    Medium,
    /// Only a subject, or the code has been rewritten since.
    Low,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    pub section: Section,
    pub commit: Id,
    /// Quoted from the message or pull request.
    pub finding: String,
    /// It describes the fault that the commit repaired, not today's code.
    pub fixed: bool,
    pub confidence: Confidence,
    /// What it concerns, as that is called today.
    pub function: Option<String>,
    pub path: String,
    /// The commit's subject, without type, scope and number.
    pub headline: String,
    pub date: String,
    pub source: Source,
    pub pull_request: Option<u32>,
    /// Other commits that say the same.
    pub also: Vec<Id>,
}

/// The AGENTS.md files of the folder and of those above it, in lower case and without escapes.
fn agents_text(scope: &Scope, folder: &str) -> String {
    let folders = folder
        .match_indices('/')
        .map(|(at, _)| &folder[..at])
        .chain([folder, ""]);
    let paths = folders.map(|folder| {
        format!("{folder}/AGENTS.md")
            .trim_start_matches('/')
            .to_owned()
    });
    let texts = paths.filter_map(|path| {
        scope
            .working_copy(&path)
            .or_else(|| scope.facts.text(scope.blob(&path)).ok())
    });
    flattened(
        &texts
            .map(|text| String::from_utf8_lossy(&text).into_owned())
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn flattened(text: &str) -> String {
    text.to_lowercase()
        .replace(['\\', '`'], "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_cited(agents: &str, lead: &Lead, lesson: &Lesson) -> bool {
    let is_request = |word: &str| {
        let number = word
            .strip_prefix('#')
            .or_else(|| Some(word.rsplit_once("/pull/")?.1));
        lead.request.is_some() && number.and_then(|number| number.parse().ok()) == lead.request
    };
    let mut hashes = agents
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.len() >= 7);
    hashes.any(|word| lead.commit.id.starts_with(word))
        || agents
            .split(|c: char| !c.is_ascii_alphanumeric() && !"#/".contains(c))
            .any(is_request)
        || lesson.meaning.len() >= 4
            && agents.contains(flattened(&lesson.text).trim_end_matches('.'))
}

struct Ranked<'l> {
    lead: &'l Lead,
    lesson: &'l Lesson,
    place: Place,
    rank: f32,
    also: Vec<&'l Lead>,
}

impl Ranked<'_> {
    fn repeats(&self, other: &Ranked<'_>, history: &History<'_>) -> bool {
        let (ours, theirs) = (&self.lesson.meaning, &other.lesson.meaning);
        let shared =
            ours.intersection(theirs).count() as f32 / ours.union(theirs).count().max(1) as f32;
        let branch = |ranked: &Ranked<'_>| {
            history
                .branch(ranked.lead.node)
                .and_then(|branch| branch.merge)
        };
        let is_same_place =
            (&self.place.path, &self.place.function) == (&other.place.path, &other.place.function);
        let is_same_work = is_same_place && branch(self).is_some() && branch(self) == branch(other);
        self.lesson.section == other.lesson.section
            && (ours == theirs
                || is_same_work
                || is_same_place && shared >= ALIKE
                || shared >= 0.85)
    }

    fn finding(self) -> Finding {
        let Ranked {
            lead,
            lesson,
            place,
            also,
            ..
        } = self;
        Finding {
            section: lesson.section,
            commit: lead.commit.id,
            finding: text::clip(&lesson.text, MOST_CHARS).into_owned(),
            fixed: lesson.source != Source::Subject
                && lesson.section != Section::AntiPatterns
                && lead.is_fix
                && reading::tells_fault(&lesson.text),
            confidence: match lesson.score {
                _ if lesson.source == Source::Subject => Confidence::Low,
                score if score >= reading::TELLING && place.is_intact => Confidence::High,
                score
                    if score >= reading::TELLING
                        || score >= reading::EXPLAINS && place.is_intact =>
                {
                    Confidence::Medium
                }
                _ => Confidence::Low,
            },
            function: place.function,
            path: place.path,
            headline: text::clip(&reading::headline(&lead.commit.subject()), 100).into_owned(),
            date: date(lead.commit.time),
            source: lesson.source,
            pull_request: lead.request,
            also: also.iter().map(|lead| lead.commit.id).collect(),
        }
    }
}

/// How telling a lesson is before its code is looked at: by its words, its focus on the folder and its age.
fn promise(lead: &Lead, lesson: &Lesson, moment: i64) -> f32 {
    let years = ((moment - lead.commit.time).max(0) / DAY) as f32 / 365.0;
    lesson.score - 1.5 * (1.0 - lead.focus) - 0.3 * years.min(3.0)
}

/// Follows the lessons to today's code, merges repeats, and puts the most telling first.
fn findings(history: &History<'_>, lessons: &[(&Lead, Lesson)], folder: &str) -> Vec<Finding> {
    let placed = lessons.par_iter().filter_map(|(lead, lesson)| {
        let place = lead.place(history, folder, lesson)?;
        let rank = promise(lead, lesson, history.scope.clock.moment)
            - if place.is_intact { 0.0 } else { 2.0 };
        Some(Ranked {
            lead,
            lesson,
            place,
            rank,
            also: Vec::new(),
        })
    });
    let by_rank = |a: &Ranked<'_>, b: &Ranked<'_>| b.rank.total_cmp(&a.rank);
    let (mut placed, mut kept): (Vec<Ranked<'_>>, Vec<Ranked<'_>>) = (placed.collect(), Vec::new());
    placed.sort_by(by_rank);
    for ranked in placed {
        match kept
            .iter_mut()
            .find(|earlier| earlier.repeats(&ranked, history))
        {
            Some(earlier) => earlier.also.push(ranked.lead),
            None => kept.push(ranked),
        }
    }
    let mut crowds: BTreeMap<Section, f32> = BTreeMap::new();
    for ranked in &mut kept {
        let crowd = crowds.entry(ranked.lesson.section).or_default();
        ranked.rank += 0.2 * ranked.also.len().min(3) as f32 - *crowd;
        *crowd += CROWDING;
    }
    kept.sort_by(by_rank);
    kept.into_iter().map(Ranked::finding).collect()
}

/// Takes out the findings of low confidence that better ones make needless. Says whether there were any.
fn thin(findings: &mut Vec<Finding>) -> bool {
    let is_low = |finding: &Finding| finding.confidence == Confidence::Low;
    let (before, mut shown) = (
        findings.len(),
        findings.iter().filter(|finding| !is_low(finding)).count(),
    );
    findings.retain(|finding| {
        shown += usize::from(is_low(finding));
        !is_low(finding) || shown <= FEW
    });
    findings.len() < before
}

fn why_empty(scope: &Scope, lore: &Lore, request: &Request<'_>, span: &Span) -> String {
    let subject = if lore.dir.is_empty() {
        "this repository".into()
    } else {
        text::plain(&lore.dir)
    };
    let commits = format!(
        "{} to {subject} {}",
        text::count(lore.commits, "commit"),
        lore.span
    );
    match (&scope.head, request.grep) {
        (None, _) => "This repository has no commits yet.".to_owned(),
        (Some(head), _) if head.time < span.start && request.since.is_none() => {
            format!(
                "No findings: the newest commit ({}) is too old; use --as-of tip or --since.",
                date(head.time)
            )
        }
        _ if lore.commits == 0 => format!(
            "No findings: nobody changed the product code of {subject} {}.",
            lore.span
        ),
        _ if lore.already_cited > 0 => {
            format!("No new findings: AGENTS.md already cites what the {commits} teach.")
        }
        (_, Some(wanted)) => format!(
            "No findings: none from the {commits} mentions \"{}\".",
            text::plain(wanted)
        ),
        _ => {
            let hint = if request.prs {
                ""
            } else {
                "; their pull requests may, with --prs"
            };
            format!(
                "No findings: the messages of the {commits} explain nothing about today's code{hint}."
            )
        }
    }
}

pub fn lore(scope: &Scope, request: &Request<'_>) -> Result<Lore> {
    let folder = request.folder;
    let is_known = scope.is_folder(folder) || scope.blob(folder).is_some();
    ensure!(
        is_known,
        "no committed file is in {}; check the path",
        text::plain(folder)
    );
    let span = Span::new(scope, request.since)?;
    let history = History::since(scope, span.start);
    let mut leads = leads::leads(&history, &span, folder);
    let lack = if request.prs {
        leads::ask_gh(scope, &mut leads)
    } else {
        None
    };
    let (wanted, agents) = (request.grep.map(flattened), agents_text(scope, folder));
    let mentions = |lead: &&Lead| {
        let holds = |wanted: &String| {
            lead.texts
                .iter()
                .any(|(_, title, body)| flattened(&format!("{title} {body}")).contains(wanted))
        };
        wanted.as_ref().is_none_or(holds)
    };
    let lessons = leads
        .par_iter()
        .filter(mentions)
        .filter_map(|lead| Some((lead, lead.lesson()?)));
    let (cited, mut lessons): (Vec<_>, Vec<_>) =
        lessons.partition(|(lead, lesson)| is_cited(&agents, lead, lesson));
    // A repeat of what is cited is nothing new either.
    lessons.retain(|(_, lesson)| {
        cited
            .iter()
            .all(|(_, known)| known.meaning != lesson.meaning)
    });
    lessons.sort_by(|a, b| {
        promise(b.0, &b.1, scope.clock.moment).total_cmp(&promise(a.0, &a.1, scope.clock.moment))
    });
    let is_cut = truncate(
        &mut lessons,
        if request.limit == 0 {
            0
        } else {
            request.limit.max(LIMIT).saturating_mul(FOLLOWED)
        },
    );
    let mut findings = findings(&history, &lessons, folder);
    let is_thinned = request.limit > 0 && thin(&mut findings);
    let mut lore = Lore {
        frame: Frame::new(&scope.clock, history.completeness()).noting(lack),
        dir: folder.to_owned(),
        span: span.words.clone(),
        commits: leads.len(),
        already_cited: cited.len(),
        truncated: truncate(&mut findings, request.limit) || is_cut || is_thinned,
        findings,
    };
    lore.frame.window_days = ((scope.clock.moment - span.start).max(0) / DAY) as u32;
    lore.frame = lore.frame.clone().noting(
        lore.findings
            .is_empty()
            .then(|| why_empty(scope, &lore, request, &span)),
    );
    Ok(lore)
}
