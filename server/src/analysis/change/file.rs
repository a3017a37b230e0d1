//! What a change does to one file's fixes.

use schemars::JsonSchema;
use serde::Serialize;

use super::source::{After, Edited};
use crate::analysis::guard::{Undone, undone};
use crate::diff::{self, Hunk, Lines};
use crate::history::Scope;
use crate::ledger::{FixedFile, FixedLine, FixedSymbol};
use crate::model::{Age, Id, Limit, Numbers, Symbol, Tally, text};
use crate::syntax::{self, ParseExtent};
use crate::threads::guarded;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Added,
    Modified,
    Renamed,
    Deleted,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangedFile {
    pub path: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    #[serde(flatten)]
    pub numbers: Numbers,
    /// The sentence that every surface shows; null without a fix in the window.
    pub line: Option<String>,
    pub overlap_lines: usize,
    pub overlaps: Vec<Overlap>,
    /// The fixed functions and types whose code the change touches, most fixes first.
    pub symbols: Vec<TouchedSymbol>,
    /// The test files that came with this file's fixes and still exist, the most pertinent first.
    pub tests: Vec<String>,
    /// Why the overlap is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip)]
    pub tally: Option<Tally>,
    /// The first changed line of the new version, from 1.
    #[serde(skip)]
    pub first_line: u32,
}

/// One place where the change replaces or deletes lines of one fix.
#[derive(Serialize, JsonSchema)]
pub struct Overlap {
    pub commit: Id,
    pub subject: String,
    pub days_ago: Age,
    pub overlap_lines: usize,
    /// The first of those lines at the base, from 1.
    pub base_line: u32,
    /// Where that is after the change.
    pub line: u32,
    pub end_line: u32,
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct TouchedSymbol {
    pub name: String,
    pub qualified_name: String,
    pub fix_count: usize,
    pub last_fix_days_ago: Age,
}

fn overlap(base: &Scope, place: &Undone<'_>, new: &Lines<'_>) -> Overlap {
    let lines = place.lines(new);
    Overlap {
        commit: place.fix.commit,
        subject: place.fix.subject.clone(),
        days_ago: base.clock.age(place.fix.time),
        overlap_lines: place.old.len(),
        base_line: place.old.first().map_or(0, |line| line + 1),
        line: lines.start + 1,
        end_line: lines.end,
        message: place.sentence(new, &base.clock),
    }
}

/// The fixed symbols whose own code changes; by lines alone when a version cannot be parsed.
fn touched<'a>(
    fixed: &'a FixedFile<'a>,
    old: &[u8],
    new: &[u8],
    hunks: &[Hunk],
) -> Vec<&'a FixedSymbol<'a>> {
    let is_near = |symbol: &Symbol, hunk: &Hunk| {
        hunk.old.start <= symbol.end_line + 1 && symbol.start_line <= hunk.old.end
    };
    let mut symbols = fixed.ranked_symbols();
    symbols.retain(|fixed| hunks.iter().any(|hunk| is_near(fixed.symbol, hunk)));
    let delta = symbols
        .first()
        .and_then(|_| guarded(|| syntax::delta(fixed.path, old, new, ParseExtent::WholeOnError)));
    if let Some(delta) = delta.filter(|delta| delta.limit.is_none()) {
        let changed = || {
            delta
                .edits
                .iter()
                .filter(|edit| edit.code_changed)
                .filter_map(|edit| edit.old.as_ref())
        };
        symbols.retain(|fixed| {
            changed().any(|old| old.line == fixed.symbol.line && old.name == fixed.symbol.name)
        });
    }
    symbols
}

impl ChangedFile {
    pub(super) fn of(
        base: &Scope,
        edited: &Edited,
        fixed: Option<&FixedFile<'_>>,
        written: &[FixedLine<'_>],
    ) -> ChangedFile {
        let renamed_from = edited.old_path.clone().filter(|old| *old != edited.path);
        let tally = fixed.map(|fixed| fixed.tally);
        let mut file = ChangedFile {
            path: edited.path.clone(),
            status: match (&edited.old_path, &edited.after) {
                (None, _) => Status::Added,
                (_, After::Deleted) => Status::Deleted,
                _ if renamed_from.is_some() => Status::Renamed,
                _ => Status::Modified,
            },
            renamed_from,
            numbers: Numbers::of(tally),
            line: fixed.map(FixedFile::line),
            overlap_lines: 0,
            overlaps: Vec::new(),
            symbols: Vec::new(),
            tests: Vec::new(),
            note: None,
            tally,
            first_line: 1,
        };
        if let Some(Err(limit)) = fixed.map(|fixed| file.compare(base, edited, fixed, written)) {
            let cause = if limit == Limit::NoGrammar {
                "the diff holds it as binary".to_owned()
            } else {
                limit.to_string()
            };
            file.note = Some(format!(
                "The overlap in {} is unknown: {cause}.",
                text::plain(&file.path)
            ));
        }
        file
    }

    fn compare(
        &mut self,
        base: &Scope,
        edited: &Edited,
        fixed: &FixedFile<'_>,
        written: &[FixedLine<'_>],
    ) -> Result<(), Limit> {
        let (old, new) = (base.facts.text(base.blob(fixed.path))?, edited.text(base)?);
        let after = Lines::new(&new);
        let hunks = diff::diff(&Lines::new(&old), &after);
        let places = undone(&hunks, written.iter().copied());
        let symbols = touched(fixed, &old, &new, &hunks);
        let fixes = (places.iter().map(|place| place.fix))
            .chain(
                symbols
                    .iter()
                    .flat_map(|symbol| symbol.fixes.iter().copied()),
            )
            .chain(fixed.fixes.iter().copied());
        for test in fixes
            .flat_map(|fix| &fix.tests)
            .filter(|test| base.blob(test).is_some())
        {
            self.tests
                .extend((!self.tests.contains(test)).then(|| test.clone()));
        }
        self.first_line = hunks
            .first()
            .map_or(1, |hunk| (hunk.new.start + 1).min(after.count().max(1)));
        self.overlaps = places
            .iter()
            .map(|place| overlap(base, place, &after))
            .collect();
        self.overlap_lines = places.iter().map(|place| place.old.len()).sum();
        let shown = |fixed: &FixedSymbol<'_>| TouchedSymbol {
            name: fixed.symbol.name.clone(),
            qualified_name: fixed.symbol.qualified_name.clone(),
            fix_count: fixed.tally.count(),
            last_fix_days_ago: fixed.tally.last_fix(),
        };
        self.symbols = symbols.into_iter().map(shown).collect();
        Ok(())
    }
}
