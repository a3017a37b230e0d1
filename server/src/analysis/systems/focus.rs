//! Reads the *focus*: the files, folders and functions in which a bug is suspected.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::landing::Landing;
use super::membership::SystemMap;
use crate::analysis::history::HistoryTarget;
use crate::history::Scope;
use crate::model::text::printable;
use crate::model::{Id, Symbol};
use crate::paths;
use crate::tracking::{Traced, trace_since};

/// One item of a focus as it is typed: `FILE`, `FOLDER` or `FILE:LINE`.
pub struct FocusItem {
    pub path: String,
    /// A line of the working copy, from 1.
    pub line: Option<u32>,
}

/// An item of the focus, looked up in the repository.
pub struct FocusedCode {
    pub path: String,
    /// `None` for a whole file or folder.
    pub function: Option<TracedFunction>,
    /// Why a whole file stands in for the line that was asked for.
    pub note: Option<String>,
}

pub struct TracedFunction {
    /// As the base branch has it.
    pub symbol: Symbol,
    /// The commits that changed its code, name or place.
    commits: FxHashSet<Id>,
}

impl FocusItem {
    /// A column after the line, as compilers print it, is ignored. A file whose own name ends in a
    /// colon and a number is taken whole.
    pub fn parse(checkout: &Scope, typed: &str) -> FocusItem {
        let mut item = FocusItem {
            path: typed.to_owned(),
            line: None,
        };
        while checkout.blob(&item.path).is_none()
            && let Some((path, number)) = item.path.rsplit_once(':')
            && let Ok(number) = number.parse()
        {
            item = FocusItem {
                path: path.to_owned(),
                line: Some(number),
            };
        }
        item
    }
}

impl fmt::Display for FocusItem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.path),
            None => formatter.write_str(&self.path),
        }
    }
}

impl FocusedCode {
    /// Looks `typed` up in the caller's `checkout`, which may have files that the `base` lacks.
    pub fn find(
        checkout: &Scope,
        base: &Scope,
        landings: &[Landing],
        typed: &str,
    ) -> Result<FocusedCode> {
        let FocusItem { path, line } = FocusItem::parse(checkout, typed);
        let is_known = checkout.is_folder(&path)
            || checkout.blob(&path).is_some()
            || checkout.working_copy(&path).is_some()
            || landings.iter().any(|landing| landing.files.contains(&path));
        ensure!(
            is_known,
            "there is no file {} in this repository; check the path after --focus",
            printable(&path)
        );
        let mut code = FocusedCode {
            path,
            function: None,
            note: None,
        };
        let Some(line) = line else {
            return Ok(code);
        };
        let Some(symbol) = function_at(checkout, base, &code.path, line)? else {
            code.note = Some(format!(
                "No function of the base branch was found at {}, so the focus is the whole file.",
                printable(typed)
            ));
            return Ok(code);
        };
        let function = TracedFunction::of(base, &code.path, symbol);
        // A blobless clone has today's function, but not the versions that tell what changed it.
        if base.repo().missing().is_empty() {
            code.function = Some(function);
        } else {
            code.note = Some(format!(
                "This clone cannot follow the function at {}, so the focus is the whole file.",
                printable(typed)
            ));
        }
        Ok(code)
    }

    /// The systems of its files.
    pub fn systems(&self, checkout: &Scope, map: &SystemMap<'_>) -> BTreeSet<String> {
        if !checkout.is_folder(&self.path) {
            return BTreeSet::from([map.system_of(&self.path).to_owned()]);
        }
        let mut names = BTreeSet::new();
        for (file, _blob) in checkout.product_files() {
            if paths::is_within(&file, &self.path) {
                names.insert(map.system_of(&file).to_owned());
            }
        }
        names
    }

    /// Whether the landing changed this code, under its present name or an earlier one.
    pub fn is_changed_by(&self, landing: &Landing) -> bool {
        if let Some(function) = &self.function {
            return function.commits.contains(&landing.cited.commit)
                || landing
                    .commits
                    .iter()
                    .any(|id| function.commits.contains(id));
        }
        // A file that has been deleted has no path at the head.
        let mut paths = landing.paths_at_head.iter().chain(&landing.files);
        paths.any(|path| paths::is_within(path, &self.path))
    }
}

impl TracedFunction {
    fn of(base: &Scope, path: &str, symbol: Symbol) -> TracedFunction {
        let traced = trace_since(base, path, Traced::Symbol(symbol.clone()), base.since());
        TracedFunction {
            commits: traced.iter().map(|step| step.commit).collect(),
            symbol,
        }
    }
}

/// The function around a line of the working copy, as the `base` has it. `None` when the line is in
/// none, the base lacks it, or the file cannot be parsed.
fn function_at(checkout: &Scope, base: &Scope, path: &str, line: u32) -> Result<Option<Symbol>> {
    if checkout.is_folder(path) {
        bail!("{} is a folder, so it has no line {line}", printable(path));
    }
    let Some(blob) = checkout.blob(path) else {
        return Ok(None);
    };
    let Some(symbol) = HistoryTarget::Line(line).find(checkout, path, blob)? else {
        return Ok(None);
    };
    let Some(base_blob) = base.blob(path) else {
        return Ok(None);
    };
    if base_blob == blob {
        return Ok(Some(symbol));
    }
    let mut namesakes = match base.facts.outline(path, base_blob) {
        Ok(outline) => outline,
        Err(limit) => {
            tracing::debug!(path, "the base's version has no functions: {limit}");
            return Ok(None);
        }
    };
    namesakes.retain(|other| other.qualified_name == symbol.qualified_name);
    // Among overloads, the one with the same parameters comes first.
    namesakes.sort_by_key(|other| other.signature != symbol.signature);
    Ok(namesakes.into_iter().next())
}
