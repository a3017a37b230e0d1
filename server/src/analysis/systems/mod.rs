//! Which parts of a repository are fragile, and which only busy.

mod changes;
mod search;
mod verdict;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::frame::{Frame, truncate};
use super::risk::rounded;
use crate::config::Count;
use crate::history::{History, Options, Scope};
use crate::model::text::{count, plain};
use crate::model::{AsOf, DAY, date};
use changes::ROOT;
pub use changes::{Cited, Landed};
pub use verdict::{Counts, Verdict};

const HOUR: i64 = 3_600;
const WINDOW_HOURS: u32 = 7 * 24;
const FIXES_TO_READ: usize = 5;

/// What is left out comes from `[systems]` in the config.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    /// How many folders deep a system's name goes; 2 by default.
    pub depth: Option<Count>,
    /// How many days of history are judged; 180 by default.
    pub lookback_days: Option<Count>,
    /// List the systems that changed in this many hours; a week by default.
    pub window_hours: Option<Count>,
    /// Instead, list the systems of these files with all their fixes, and the commits that lately touched the files.
    pub focus: Vec<String>,
    /// How many days back those commits go; 14 by default.
    pub regression_days: Option<Count>,
    /// What the focus is about, such as a ticket's title.
    pub label: Option<String>,
    pub label_url: Option<String>,
    /// Also list the fixes anywhere whose messages hold one of these.
    pub keywords: Vec<String>,
    /// How many systems and keyword matches to list.
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Systems {
    #[serde(flatten)]
    pub frame: Frame,
    /// The branch or commit whose first parents were read.
    pub base: Option<String>,
    pub depth: u32,
    pub lookback_days: u32,
    pub window_hours: u32,
    /// The systems with a change in the lookback.
    pub active_systems: usize,
    /// The share of all changes to product code that are fixes, to compare a system's with.
    pub fix_share: f64,
    pub systems: Vec<System>,
    #[serde(flatten)]
    pub focus: Option<Focus>,
    /// Fixes anywhere whose messages hold a keyword, newest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword_matches: Option<Vec<Cited>>,
    pub truncated: bool,
    /// Every change of the lookback, newest first.
    #[serde(skip)]
    pub changes: Vec<Landed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Focus {
    pub focus: Vec<String>,
    pub label: Option<String>,
    pub label_url: Option<String>,
    pub regression_days: u32,
    /// Every change that touched the files in those days, newest first: a place to look, not a ranking.
    pub regression_candidates: Vec<Cited>,
}

#[derive(Serialize, JsonSchema)]
pub struct System {
    pub name: String,
    /// The percentage of active systems that have fewer fixes; those with as many count half.
    pub percentile: u32,
    pub verdict: Verdict,
    pub why: String,
    #[serde(flatten)]
    pub counts: Counts,
    pub window_change_count: usize,
    /// The fixes to read before believing the verdict; with a focus, all of them. Newest first.
    pub fixes: Vec<Cited>,
}

/// The scope of the base branch, or of `--rev` when only that is given, with the lookback as its window.
fn on_base(head: &Scope, lookback_days: u32) -> Result<Scope> {
    let is_pinned = head.options.rev.is_some() && head.options.base.is_none();
    let rev = head
        .base
        .as_ref()
        .filter(|_| !is_pinned)
        .map(|base| base.id.to_string())
        .or(head.options.rev.clone());
    head.with(&Options {
        rev,
        window: Some(lookback_days),
        ..head.options.clone()
    })
}

/// The fixes that bear on the verdict most: those within the system, or for a coupled one those that span.
fn to_read(fixes: &[&Landed], verdict: Verdict, most: usize) -> Vec<Cited> {
    let mut chosen = fixes.to_vec();
    chosen.sort_by_key(|fix| (fix.fixed_systems.len() > 1) != (verdict == Verdict::Coupled));
    chosen.truncate(most);
    chosen.sort_by_key(|fix| Reverse(fix.time));
    chosen.into_iter().map(|fix| fix.cited.clone()).collect()
}

/// Every system that has changed and still exists, and the `focused` ones even if not.
fn judge(
    scope: &Scope,
    changes: &[Landed],
    focused: &BTreeSet<String>,
    window_hours: u32,
) -> (Vec<System>, usize) {
    let mut by_name: BTreeMap<&String, Vec<&Landed>> =
        focused.iter().map(|name| (name, Vec::new())).collect();
    for change in changes.iter().filter(|change| !change.sweep) {
        change
            .cited
            .systems
            .iter()
            .for_each(|name| by_name.entry(name).or_default().push(change));
    }
    let exists = |name: &str| {
        name == ROOT || scope.is_folder(name) || scope.config.systems.named.contains_key(name)
    };
    by_name.retain(|name, _| exists(name) || focused.contains(*name));
    let system = |(name, changes): (&String, Vec<&Landed>)| {
        let fixes: Vec<&Landed> = changes
            .iter()
            .copied()
            .filter(|change| change.fixed_systems.contains(name))
            .collect();
        let counts = Counts::of(&changes, &fixes, &scope.clock);
        let (verdict, why) = counts.verdict(&scope.config.systems);
        let start = scope.clock.moment - i64::from(window_hours) * HOUR;
        let window_change_count = changes.iter().filter(|change| change.time >= start).count();
        let fixes = to_read(
            &fixes,
            verdict,
            if focused.is_empty() {
                FIXES_TO_READ
            } else {
                usize::MAX
            },
        );
        System {
            name: name.clone(),
            percentile: 0,
            verdict,
            why,
            counts,
            window_change_count,
            fixes,
        }
    };
    let mut systems: Vec<System> = by_name.into_iter().map(system).collect();
    let active = systems
        .iter()
        .filter(|system| system.counts.change_count > 0);
    let mut counts: Vec<usize> = active.map(|system| system.counts.fix_count).collect();
    counts.sort_unstable();
    for System {
        percentile,
        counts: own,
        ..
    } in &mut systems
    {
        let (below, up_to) = (
            counts.partition_point(|n| *n < own.fix_count),
            counts.partition_point(|n| *n <= own.fix_count),
        );
        *percentile = (50 * (below + up_to) / counts.len().max(1)) as u32;
    }
    systems.sort_by_key(|system| Reverse((system.window_change_count, system.counts.change_count)));
    (systems, counts.len())
}

fn why_quiet(scope: &Scope, base: &str) -> String {
    let (clock, base) = (&scope.clock, plain(base));
    match &scope.head {
        None => "This repository has no commits yet.".to_owned(),
        Some(head) if head.time < clock.window_start() && clock.as_of != AsOf::Tip => format!(
            "The newest commit of {base} ({}) is older than the lookback; use --as-of tip to count back from it.",
            date(head.time)
        ),
        Some(_) => format!(
            "No product code changed on {base} in the last {}{}, sweeps aside.",
            clock.window(),
            clock.as_of_suffix()
        ),
    }
}

impl Systems {
    /// Keeps the systems that the window touched, and says so if there are none. Unasked, a quiet window widens.
    fn keep_touched(&mut self, is_asked: bool) -> Option<String> {
        let is_touched = |system: &System| system.window_change_count > 0;
        let quiet = format!(
            "No system changed in the last {}",
            count(self.window_hours as usize, "hour")
        );
        if !is_asked && !self.systems.iter().any(is_touched) {
            return Some(format!(
                "{quiet}, so these are the busiest of the whole lookback."
            ));
        }
        self.systems.retain(is_touched);
        self.systems
            .is_empty()
            .then(|| format!("{quiet}; try a larger --window-hours."))
    }

    fn remarks(&self) -> Option<String> {
        let untouched = self
            .focus
            .as_ref()
            .filter(|focus| focus.regression_candidates.is_empty());
        let untouched = untouched.map(|focus| {
            format!(
                "No commit touched the files in the last {}; try a larger --regression-days.",
                count(focus.regression_days as usize, "day")
            )
        });
        let unmatched = self
            .keyword_matches
            .as_ref()
            .filter(|matches| matches.is_empty());
        let unmatched = unmatched.map(|_| "No fix of the lookback mentions a keyword.".to_owned());
        untouched
            .into_iter()
            .chain(unmatched)
            .reduce(|first, second| format!("{first} {second}"))
    }
}

pub fn systems(head: &Scope, request: &Request) -> Result<Systems> {
    let config = &head.config.systems;
    let depth = request.depth.unwrap_or(config.depth).0;
    let lookback = request
        .lookback_days
        .or(head.options.window.map(Count))
        .or(config.lookback_days)
        .map(|days| days.0);
    let asked_hours = request
        .window_hours
        .or(config.window_hours)
        .map(|hours| hours.0);
    let regression_days = request.regression_days.unwrap_or(config.regression_days).0;
    let scope = on_base(head, lookback.unwrap_or(head.clock.window_days))?;
    let (clock, has_focus) = (&scope.clock, !request.focus.is_empty());
    let regression_start = clock.moment - i64::from(regression_days) * DAY;
    let history = History::since(
        &scope,
        if has_focus {
            scope.since().min(regression_start)
        } else {
            scope.since()
        },
    );
    let mut changes = changes::read(&history, depth);
    let focused = search::focused_systems(head, depth, &request.focus, &changes)?;
    let focus = has_focus.then(|| Focus {
        focus: request.focus.clone(),
        label: request.label.clone(),
        label_url: request.label_url.clone(),
        regression_days,
        regression_candidates: search::regression_candidates(
            &changes,
            &request.focus,
            regression_start,
        ),
    });
    changes.retain(|change| clock.in_window(change.time));

    let window_hours = asked_hours.unwrap_or(WINDOW_HOURS);
    let (systems, active_systems) = judge(&scope, &changes, &focused, window_hours);
    let of_product = changes
        .iter()
        .filter(|change| !change.sweep && !change.cited.systems.is_empty())
        .count();
    let named = head
        .base
        .as_ref()
        .filter(|base| scope.head.as_ref().is_some_and(|tip| tip.id == base.id));
    let mut answer = Systems {
        frame: Frame::new(clock, history.completeness()),
        base: named
            .and_then(|base| base.branch.clone())
            .or_else(|| scope.head.as_ref().map(|tip| tip.id.short())),
        depth,
        lookback_days: clock.window_days,
        window_hours,
        active_systems,
        fix_share: rounded(
            changes.iter().filter(|change| change.cited.fix).count() as f64
                / of_product.max(1) as f64,
        ),
        systems,
        focus,
        keyword_matches: request
            .keywords
            .first()
            .map(|_| search::keyword_matches(&scope, &changes, &request.keywords)),
        truncated: false,
        changes,
    };
    answer
        .systems
        .retain(|system| !has_focus || focused.contains(&system.name));
    let why = match () {
        () if active_systems == 0 => {
            Some(why_quiet(&scope, answer.base.as_deref().unwrap_or("HEAD")))
        }
        () if has_focus => answer
            .systems
            .is_empty()
            .then(|| "The focus holds no product code.".to_owned()),
        () => answer.keep_touched(asked_hours.is_some()),
    };
    answer.frame = answer.frame.clone().noting(answer.remarks()).noting(why);
    answer.truncated = truncate(&mut answer.systems, request.limit)
        | answer
            .keyword_matches
            .as_mut()
            .is_some_and(|matches| truncate(matches, request.limit));
    Ok(answer)
}
