//! The fixes of a file or a function, or every commit that changed it.

use anyhow::{Result, anyhow, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use super::show::{in_working_copy, sources, why_silent, why_unknown};
use crate::diff::Lines;
use crate::history::{Options, Scope};
use crate::ledger::{Fix, FixedFile, Part, View};
use crate::model::{DAY, Id, Symbol, text, timestamp};
use crate::tracking::{TracedCommit, trace};

pub enum Target {
    File,
    /// From 1, in the working copy.
    Line(u32),
    Name(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// Fixes in the window.
    Window,
    /// Fixes of any age.
    All,
    /// Every change, back to the one that added it.
    Changes,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    pub path: String,
    /// The qualified name of the function, when the history is one function's.
    pub symbol: Option<String>,
    /// The sentence that every surface shows; null without a fix in the window.
    pub line: Option<String>,
    #[serde(flatten)]
    pub frame: Frame,
    /// Newest first.
    pub commits: Vec<Entry>,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Entry {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// The file's path in that commit.
    pub path: String,
    pub fix: bool,
    /// The test files that came with a fix.
    pub tests: Vec<String>,
}

/// The head's symbol that the user means; `None` for the file, or a line outside every symbol.
fn find(scope: &Scope, path: &str, blob: Id, target: &Target) -> Result<Option<Symbol>> {
    let name = text::plain(path);
    let outline = match (target, || scope.facts.outline(path, blob)) {
        (Target::File, _) => return Ok(None),
        (Target::Line(_), read) => read().unwrap_or_default(),
        (Target::Name(_), read) => {
            read().map_err(|limit| anyhow!("{name} has file-level history only: {limit}"))?
        }
    };
    let placed = in_working_copy(scope, path, &outline.iter().collect::<Vec<_>>());
    let mut both: Vec<(&Symbol, Symbol)> = outline
        .iter()
        .zip(placed)
        .filter_map(|(then, now)| Some((then, now?)))
        .collect();
    match target {
        Target::Name(wanted) => {
            let is_exact = both.iter().any(|(_, now)| now.qualified_name == *wanted);
            both.retain(|(_, now)| {
                if is_exact {
                    now.qualified_name == *wanted
                } else {
                    now.is_called(wanted)
                }
            });
            let wanted = text::plain(wanted);
            ensure!(
                !both.is_empty(),
                "{name} has no committed function or type named {wanted}; `fixlens show` lists the fixed ones"
            );
            if both.len() > 1 {
                let places: Vec<String> = both
                    .iter()
                    .take(8)
                    .map(|(_, now)| {
                        format!(
                            "{} (line {})",
                            text::plain(&now.qualified_name),
                            now.line + 1
                        )
                    })
                    .collect();
                bail!(
                    "{wanted} could be {}; give its qualified name or its line",
                    places.join(" or ")
                );
            }
        }
        Target::Line(line) => {
            let text = scope
                .working_copy(path)
                .or_else(|| scope.facts.text(Some(blob)).ok());
            let count = text.map_or(u32::MAX, |text| Lines::new(&text).count());
            ensure!(
                (1..=count).contains(line),
                "{name} has no line {line}; its lines are 1 to {count}"
            );
            both.retain(|(_, now)| now.contains_line(line - 1));
        }
        Target::File => {}
    }
    Ok(both
        .into_iter()
        .min_by_key(|(then, _)| then.bytes.len())
        .map(|(then, _)| then.clone()))
}

/// The line, the shown fixes and all their parts, for the file or for one of its symbols.
type Selection<'a> = (Option<String>, &'a [&'a Fix], &'a [(&'a Fix, &'a Part)]);

fn select<'a>(file: Option<&'a FixedFile<'a>>, symbol: Option<&Symbol>) -> Selection<'a> {
    let selected = file.and_then(|file| match symbol {
        None => Some((Some(file.line()), &file.fixes[..], &file.parts[..])),
        Some(symbol) => {
            let fixed = file.symbols.iter().find(|fixed| {
                (fixed.symbol.line, fixed.symbol.column) == (symbol.line, symbol.column)
            })?;
            Some((Some(fixed.line()), &fixed.fixes[..], &fixed.parts[..]))
        }
    });
    selected.unwrap_or_default()
}

/// A view that reaches back to the oldest of `steps`, over the paths that they and the window's fixes had.
fn all_time(view: &View, path: &str, steps: &[TracedCommit]) -> Result<View> {
    let (scope, mut paths) = (&view.scope, sources(path, view.file(path).as_ref()));
    paths.extend(steps.iter().map(|step| step.path.clone()));
    paths.sort_unstable();
    paths.dedup();
    let oldest = steps
        .iter()
        .map(|step| step.time)
        .min()
        .unwrap_or(scope.clock.moment);
    let days = ((scope.clock.moment - oldest) / DAY + 1).max(i64::from(scope.clock.window_days));
    Ok(View::focused(
        scope.with_options(&Options {
            window: Some(days as u32),
            ..scope.options.clone()
        })?,
        &paths,
    ))
}

pub fn history(
    view: &View,
    path: &str,
    target: &Target,
    span: Span,
    limit: usize,
) -> Result<Listing> {
    let mut listing = Listing {
        path: path.to_owned(),
        symbol: None,
        line: None,
        frame: Frame::of(view),
        commits: Vec::new(),
        truncated: false,
    };
    let Some(blob) = view.scope.blob(path) else {
        return Ok(Listing {
            frame: Frame::of(view).noting(Some(why_unknown(view, path)?)),
            ..listing
        });
    };
    let symbol = find(&view.scope, path, blob, target)?;
    let steps = if span == Span::Window {
        Vec::new()
    } else {
        trace(&view.scope, path, symbol.as_ref())
    };
    let wide = if span == Span::Window {
        view.clone()
    } else {
        all_time(view, path, &steps)?
    };
    let file = wide.file(path);
    let (_, fixes, parts) = select(file.as_ref(), symbol.as_ref());
    let entry = |commit: Id, time: i64, subject: &str, then: Option<&str>| {
        let fixed = parts.iter().find(|(fix, _)| fix.commit == commit);
        let path = then
            .or(fixed.map(|(_, part)| &part.change.path[..]))
            .unwrap_or(path)
            .to_owned();
        let tests = fixed.map(|(fix, _)| fix.tests.clone()).unwrap_or_default();
        Entry {
            commit,
            date: timestamp(time),
            subject: subject.to_owned(),
            path,
            fix: fixed.is_some(),
            tests,
        }
    };
    listing.commits = match span {
        Span::Changes => steps
            .iter()
            .map(|step| entry(step.commit, step.time, &step.subject, Some(&step.path)))
            .collect(),
        _ => fixes
            .iter()
            .map(|fix| entry(fix.commit, fix.time, &fix.subject, None))
            .collect(),
    };
    let why = match (&symbol, target) {
        (None, Target::Line(line)) => Some(format!(
            "Line {line} is in no committed function, so this is the file's history."
        )),
        _ if !listing.commits.is_empty() => None,
        _ if span != Span::Window && view.scope.is_product(path) => {
            Some("It has no counted fix at any age.".to_owned())
        }
        (Some(symbol), _) => Some(view.why_empty(&symbol.name)),
        (None, _) => Some(why_silent(view, path)?),
    };
    let is_cut = span != Span::Window
        && !view.scope.repo().shallow_boundary().is_empty()
        && !steps.iter().any(|step| step.is_addition);
    let completeness = if is_cut {
        crate::model::Completeness::Shallow
    } else {
        wide.completeness()
    };
    listing.frame = Frame::new(&view.scope.clock, completeness).noting(why);
    listing.line = select(view.file(path).as_ref(), symbol.as_ref()).0;
    listing.truncated = truncate(&mut listing.commits, limit);
    Ok(Listing {
        symbol: symbol.map(|symbol| symbol.qualified_name),
        ..listing
    })
}
