//! The answer of `fixlens history`: the commits of one file or symbol, newest first.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Serialize;

use super::details::{DetailsWanted, FixDetails};
use super::target::HistoryTarget;
use crate::analysis::frame::{Frame, truncate};
use crate::analysis::show::{paths_with_fixes, why_silent, why_unknown};
use crate::facts::Facts;
use crate::history::{Options, under_folder};
use crate::ledger::{Fix, FixPart, InlineTests, View};
use crate::model::{Completeness, DAY, Id, Symbol, text, timestamp};
use crate::tracking::{Traced, TracedCommit, trace};

pub struct HistoryQuery {
    pub target: HistoryTarget,
    pub span: HistorySpan,
    pub details: DetailsWanted,
    /// How many commits to list, or 0 for all.
    pub limit: usize,
}

/// Which commits are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HistorySpan {
    /// The fixes in the window.
    Window,
    /// The fixes of any age.
    All,
    /// Every change, back to the one that added the file or the symbol.
    Changes,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Listing")]
pub struct HistoryListing {
    pub path: String,
    /// The qualified name of the function, when the history is one function's.
    pub symbol: Option<String>,
    /// The qualified name as the language writes it.
    pub display_name: Option<String>,
    /// The sentence that every surface shows; null without a fix in the window.
    pub line: Option<String>,
    #[serde(flatten)]
    pub frame: Frame,
    /// Newest first.
    pub commits: Vec<HistoryEntry>,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Entry")]
pub struct HistoryEntry {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// The file's path in that commit.
    pub path: String,
    pub fix: bool,
    /// The test files that came with a fix.
    pub tests: Vec<String>,
    #[serde(flatten)]
    pub details: Option<FixDetails>,
}

/// Lists the commits of the file at `path`, or of one symbol in it.
pub fn history(view: &View, path: &str, query: &HistoryQuery) -> Result<HistoryListing> {
    let Some(blob) = view.scope.blob(path) else {
        return Ok(HistoryListing {
            path: path.to_owned(),
            symbol: None,
            display_name: None,
            line: None,
            frame: Frame::of(view).noting(Some(why_unknown(view, path)?)),
            commits: Vec::new(),
            truncated: false,
        });
    };
    let symbol = query.target.find(&view.scope, path, blob)?;
    let symbol = symbol.as_ref();
    let in_window = TargetFixes::of(view, path, symbol);
    let mut found = match query.span {
        HistorySpan::Window => FoundCommits {
            commits: in_window.fix_entries(&view.scope.facts, path, query),
            completeness: view.completeness(),
        },
        HistorySpan::All | HistorySpan::Changes => commits_of_any_age(view, path, symbol, query)?,
    };

    if let DetailsWanted::OfCommit(hash) = &query.details
        && found.commits.is_empty()
    {
        let name = symbol.map_or(path, Symbol::display_name);
        bail!(
            "no counted fix of {} has the hash {}; leave out commit to list its fixes",
            text::printable(name),
            text::printable(hash)
        );
    }

    let mut note = None;
    if let HistoryTarget::Line(line) = query.target
        && symbol.is_none()
    {
        note = Some(format!(
            "Line {line} is in no committed function, so this is the file's history."
        ));
    } else if found.commits.is_empty() {
        note = Some(why_no_commits(view, path, symbol, query.span)?);
    }
    let truncated = truncate(&mut found.commits, query.limit);
    Ok(HistoryListing {
        path: view.scope.current_path(path).to_owned(),
        symbol: symbol.map(|symbol| symbol.qualified_name.clone()),
        display_name: symbol.map(|symbol| symbol.display_name().to_owned()),
        line: in_window.sentence,
        frame: Frame::new(&view.scope.clock, found.completeness).noting(note),
        commits: found.commits,
        truncated,
    })
}

struct FoundCommits {
    commits: Vec<HistoryEntry>,
    /// How much of the history that was searched this clone holds.
    completeness: Completeness,
}

/// Traces the file or the symbol back to where it was added, and counts fixes from there on.
fn commits_of_any_age(
    view: &View,
    path: &str,
    symbol: Option<&Symbol>,
    query: &HistoryQuery,
) -> Result<FoundCommits> {
    let traced = match symbol {
        Some(symbol) => Traced::Symbol(symbol.clone()),
        None if query.span == HistorySpan::Changes => Traced::FileCode,
        // The steps then only tell the file's names and its age.
        None => Traced::FileContents,
    };
    let steps = trace(&view.scope, path, traced);
    let all_time = view_back_to_oldest(view, path, &steps)?;
    let fixes = TargetFixes::of(&all_time, path, symbol);
    let commits = if query.span == HistorySpan::Changes {
        steps.iter().map(|step| fixes.change_entry(step)).collect()
    } else {
        fixes.fix_entries(&view.scope.facts, path, query)
    };

    let is_shallow_clone = !view.scope.repo().shallow_boundary().is_empty();
    let reached_addition = steps.iter().any(|step| step.is_addition);
    let completeness = if is_shallow_clone && !reached_addition {
        Completeness::Shallow
    } else {
        all_time.completeness()
    };
    Ok(FoundCommits {
        commits,
        completeness,
    })
}

/// A view whose window holds all of `steps`. That may be years, so it counts only the paths that
/// the steps and the known fixes had.
fn view_back_to_oldest(view: &View, path: &str, steps: &[TracedCommit]) -> Result<View> {
    let mut paths = paths_with_fixes(view, path);
    for step in steps {
        paths.push(under_folder(&step.imported_under, &step.path));
    }
    paths.sort_unstable();
    paths.dedup();

    let clock = &view.scope.clock;
    let oldest = steps
        .iter()
        .map(|step| step.time)
        .min()
        .unwrap_or(clock.moment);
    let days_to_oldest = (clock.moment - oldest) / DAY + 1;
    let window = days_to_oldest.max(i64::from(clock.window_days)) as u32;
    let scope = view.scope.with_options(&Options {
        window: Some(window),
        ..view.scope.options.clone()
    })?;
    Ok(View::focused(scope, &paths, InlineTests::Anywhere))
}

fn why_no_commits(
    view: &View,
    path: &str,
    symbol: Option<&Symbol>,
    span: HistorySpan,
) -> Result<String> {
    if span != HistorySpan::Window && view.scope.is_product(path) {
        return Ok("It has no counted fix at any age.".to_owned());
    }
    match symbol {
        Some(symbol) => Ok(view.why_empty(&symbol.name)),
        None => why_silent(view, path),
    }
}

/// The fixes that a view has for a file, or for one of its symbols.
#[derive(Default)]
struct TargetFixes<'a> {
    /// The sentence about their number, if there are any.
    sentence: Option<String>,
    /// Each fix once: a pull request's commits appear as the newest of them.
    fixes: Vec<&'a Fix>,
    /// Every commit behind those fixes, with what it changed.
    parts: Vec<(&'a Fix, &'a FixPart)>,
}

impl<'a> TargetFixes<'a> {
    fn of(view: &'a View, path: &str, symbol: Option<&Symbol>) -> TargetFixes<'a> {
        let Some(file) = view.file(path) else {
            return TargetFixes::default();
        };
        let Some(symbol) = symbol else {
            let sentence = Some(file.line());
            return TargetFixes {
                sentence,
                fixes: file.fixes,
                parts: file.parts,
            };
        };
        for fixed in file.symbols {
            if fixed.symbol.line == symbol.line && fixed.symbol.column == symbol.column {
                let sentence = Some(fixed.line());
                return TargetFixes {
                    sentence,
                    fixes: fixed.fixes,
                    parts: fixed.parts,
                };
            }
        }
        TargetFixes::default()
    }

    /// An entry for each fix. `path` is the file's path at the head.
    fn fix_entries(&self, facts: &Facts, path: &str, query: &HistoryQuery) -> Vec<HistoryEntry> {
        let mut entries = Vec::new();
        for fix in &self.fixes {
            let parts = self.parts_of(fix);
            if let DetailsWanted::OfCommit(hash) = &query.details
                && !parts
                    .iter()
                    .any(|(fix, _part)| fix.commit.starts_with(hash))
            {
                continue;
            }
            let mut details = None;
            if query.limit == 0 || entries.len() < query.limit {
                details = FixDetails::read(facts, fix, &parts, &query.details);
            }
            let path_then = match self.find_commit(fix.commit) {
                Some((_fix, part)) => &part.change.path,
                None => path,
            };
            entries.push(HistoryEntry {
                commit: fix.commit,
                date: timestamp(fix.time),
                subject: fix.subject.clone(),
                path: path_then.to_owned(),
                fix: true,
                tests: fix.tests.clone(),
                details,
            });
        }
        entries
    }

    /// The commits that make up a fix, oldest first.
    fn parts_of(&self, fix: &Fix) -> Vec<(&'a Fix, &'a FixPart)> {
        let mut parts = self.parts.clone();
        parts.retain(|(other, _part)| other.group == fix.group);
        parts.reverse();
        parts
    }

    /// The entry for any change, which is marked as a fix if it is one of these.
    fn change_entry(&self, step: &TracedCommit) -> HistoryEntry {
        let mut entry = HistoryEntry {
            commit: step.commit,
            date: timestamp(step.time),
            subject: step.subject.clone(),
            path: step.path.clone(),
            fix: false,
            tests: Vec::new(),
            details: None,
        };
        if let Some((fix, _part)) = self.find_commit(step.commit) {
            entry.fix = true;
            entry.subject = fix.subject.clone();
            entry.tests = fix.tests.clone();
        }
        entry
    }

    fn find_commit(&self, commit: Id) -> Option<&(&'a Fix, &'a FixPart)> {
        self.parts.iter().find(|(fix, _part)| fix.commit == commit)
    }
}
