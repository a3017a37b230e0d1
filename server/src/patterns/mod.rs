//! Which static check would have prevented these fixes: their causes, the classes that recur, and checks to add.

pub mod catalogue;
mod cause;
mod coverage;
mod proposals;
mod rule_file;
mod settings;
mod study;
mod today;
mod version;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::frame::{Frame, truncate};
use crate::model::{Id, date, text};
use crate::store::{Keep, Key};
use crate::threads::guarded;
use crate::view::{Scope, View};
pub use cause::{Basis, Cause, Class, check as check_rules};
pub use coverage::Guard;
use coverage::{Coverage, coverage};
pub use proposals::{Dropped, Proposal};
pub use settings::State;
use study::{Fix, Study};
use today::Today;

/// This many fixes of one kind are a strong signal.
const STRONG: usize = 3;
pub const COMMITS: usize = 100;
pub const MAX_HITS: usize = 50;

pub struct Request {
    /// How many of the newest fixes are read; 0 for all in the window.
    pub commits: usize,
    /// A check that flags more places today is dropped.
    pub max_hits: usize,
    /// How much evidence is listed; 0 for all.
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Patterns {
    #[serde(flatten)]
    pub frame: Frame,
    /// Fixes in the window, those read, and those given a class.
    pub fixes: usize,
    pub analyzed: usize,
    pub classified: usize,
    pub patterns: Vec<Pattern>,
    pub proposals: Vec<Proposal>,
    /// Checks that were tried and are not proposed.
    pub dropped: Vec<Dropped>,
    pub evidence: Vec<Evidence>,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub cause: Cause,
    /// A check that is on flags the code before the fix; null when only running the project's tools would tell.
    pub already_caught: Option<bool>,
    /// The checks that are on for its class.
    pub checked_by: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A message tells of a crash, a vulnerability or lost data.
    High,
    /// The class tends to crash or leak.
    Medium,
    Low,
}

#[derive(Serialize, JsonSchema)]
pub struct Pattern {
    pub class: Class,
    pub count: usize,
    /// Three or more fixes. Fewer are listed only when one was severe and a cheap check flags it.
    pub strong: bool,
    pub severity: Severity,
    /// The words that make it severe.
    pub severe_words: Vec<String>,
    pub commits: Vec<Id>,
    /// Whether today's settings check for the class.
    pub checked: State,
    pub checks: Vec<Guard>,
    /// A check for the class was on, and such a bug shipped anyway.
    pub shipped_despite_check: bool,
}

/// The likely cause of one commit; `None` when it cannot be read.
pub fn cause_of(scope: &Scope, commit: &Id) -> Option<Cause> {
    let fix = Fix::of(scope, commit)?;
    let (store, key) = (&scope.facts.store, Key::new("cause", &(commit, &fix.files)));
    store.get(&key).or_else(|| {
        let cause = guarded(|| fix.cause(scope.repo()))?;
        if scope.repo().missing().is_empty() {
            store.put(&key, Keep::Always, &cause);
        }
        Some(cause)
    })
}

fn pattern(class: Class, fixes: &[(&Study<'_>, &Coverage)]) -> Option<Pattern> {
    let severe_words: BTreeSet<&String> = fixes
        .iter()
        .filter_map(|(study, _)| study.severe.as_ref())
        .collect();
    let is_cheap = |study: &Study<'_>| study.checks.iter().any(|tried| tried.trial.is_repair());
    let strong = fixes.len() >= STRONG;
    (strong
        || fixes
            .iter()
            .any(|(study, _)| study.severe.is_some() && is_cheap(study)))
    .then_some(())?;
    let mut checks: Vec<Guard> = fixes
        .iter()
        .flat_map(|(_, coverage)| coverage.today.clone())
        .collect();
    checks.sort();
    checks.dedup_by(|a, b| a.rule == b.rule);
    let is_read = fixes
        .iter()
        .any(|(_, coverage)| coverage.is_caught.is_some());
    Some(Pattern {
        class,
        count: fixes.len(),
        strong,
        severity: match class {
            _ if !severe_words.is_empty() => Severity::High,
            Class::WrongCondition | Class::WrongName | Class::MissingCase => Severity::Low,
            _ => Severity::Medium,
        },
        severe_words: severe_words.into_iter().cloned().collect(),
        commits: fixes.iter().map(|(study, _)| study.fix.commit.id).collect(),
        checked: checks
            .first()
            .map_or(if is_read { State::Off } else { State::Unknown }, |guard| {
                guard.state
            }),
        shipped_despite_check: fixes.iter().any(|(_, coverage)| coverage.was_checked),
        checks,
    })
}

fn evidence((study, coverage): (&Study<'_>, &Coverage)) -> Evidence {
    let Fix { commit, files } = study.fix;
    let on = coverage
        .today
        .iter()
        .filter(|guard| guard.state == State::On);
    Evidence {
        commit: commit.id,
        date: date(commit.time),
        subject: commit.subject(),
        paths: files.iter().map(|file| file.path.clone()).collect(),
        cause: study.cause.clone(),
        already_caught: coverage.is_caught,
        checked_by: on.map(|guard| guard.rule.clone()).collect(),
    }
}

/// The commits of each fix, newest first.
fn groups(view: &View) -> Vec<Vec<Id>> {
    let (mut groups, mut places) = (Vec::<Vec<Id>>::new(), FxHashMap::default());
    for fix in view.fixes() {
        let place = *places.entry(fix.group).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(fix.commit),
            None => groups.push(vec![fix.commit]),
        }
    }
    groups
}

fn why_nothing(view: &View, answer: &Patterns) -> Option<String> {
    let read = text::count(answer.analyzed, "fix");
    Some(match () {
        () if answer.analyzed == 0 => view.why_empty("this repository"),
        () if !answer.proposals.is_empty() => return None,
        () if !answer.dropped.is_empty() => {
            "No check is proposed: each that was tried is on already, or too noisy.".to_owned()
        }
        () if answer.classified == 0 => {
            format!("No check is proposed: no cause can be read from the {read}.")
        }
        () if answer.patterns.is_empty() => {
            format!("No check is proposed: no cause recurs three times in the {read}.")
        }
        () => "No check is proposed: none that fixlens can try flags several of these fixes."
            .to_owned(),
    })
}

pub fn patterns(view: &View, request: &Request) -> Patterns {
    let (scope, mut groups) = (&view.scope, groups(view));
    let (total, is_cut) = (groups.len(), truncate(&mut groups, request.commits));
    let (today, progress) = (Today::new(scope), &scope.facts.progress);
    progress.expect(groups.len());
    let read = |ids: &Vec<Id>| ids.iter().filter_map(|id| Fix::of(scope, id)).collect();
    let fixes: Vec<Vec<Fix>> = groups.par_iter().map(read).collect();
    let studied = fixes.par_iter().filter_map(|commits| {
        // A pull request is told by the newest of its commits that shows a cause.
        let studies = commits
            .iter()
            .filter_map(|fix| guarded(|| fix.study(scope.repo(), &today)));
        let study = studies.min_by_key(|study| !study.is_classified());
        progress.advance();
        study.map(|study| (coverage(scope, &study), study))
    });
    let (coverages, studies): (Vec<Coverage>, Vec<Study<'_>>) = studied.unzip();
    let mut classes: BTreeMap<Class, Vec<_>> = BTreeMap::new();
    for fix in studies
        .iter()
        .zip(&coverages)
        .filter(|(study, _)| study.is_classified())
    {
        classes.entry(fix.0.cause.class).or_default().push(fix);
    }
    let mut patterns: Vec<Pattern> = classes
        .iter()
        .filter_map(|(class, fixes)| pattern(*class, fixes))
        .collect();
    patterns.sort_by_key(|pattern| Reverse(pattern.count));
    let (proposals, dropped) = proposals::propose(&studies, &today, request.max_hits);
    let mut evidence: Vec<Evidence> = studies.iter().zip(&coverages).map(evidence).collect();
    let mut answer = Patterns {
        frame: Frame::of(view),
        fixes: total,
        analyzed: studies.len(),
        classified: classes.values().map(Vec::len).sum(),
        truncated: truncate(&mut evidence, request.limit) || is_cut,
        patterns,
        proposals,
        dropped,
        evidence,
    };
    answer.frame = answer.frame.clone().noting(why_nothing(view, &answer));
    answer
}
