//! Looks up one fix of a file by its hash, also where it is too old for the ledger.

use rustc_hash::FxHashSet;

use super::any_age::fix_of_any_age;
use super::records::{Fix, FixPart};
use super::view::View;
use crate::history::Scope;
use crate::model::Id;
use crate::tracking::{LoggedChange, file_logs};

/// Stands for the index of a fix that no ledger holds.
const NOT_IN_LEDGER: u32 = u32::MAX;

/// A fix of any age, with what it changed in one file.
pub struct LoggedFix {
    pub fix: Fix,
    pub part: FixPart,
}

impl LoggedFix {
    /// The fix of the head's file at `path` whose hash starts with `hash`.
    pub fn in_view_or_older(view: &View, path: &str, hash: &str) -> Option<LoggedFix> {
        if let Some(file) = view.file(path) {
            for (fix, part) in file.parts {
                if fix.commit.starts_with(hash) {
                    return Some(LoggedFix {
                        fix: fix.clone(),
                        part: part.clone(),
                    });
                }
            }
        }
        LoggedFix::in_file_log(&view.scope, path, hash)
            .or_else(|| LoggedFix::before_move(&view.scope, path, hash))
    }

    /// This reads the file's whole history, unless that is in the index.
    fn in_file_log(scope: &Scope, path: &str, hash: &str) -> Option<LoggedFix> {
        let head = scope.head.as_ref()?;
        let log = file_logs(&scope.facts, head.id, &[path.to_owned()]).pop()?;
        let mut changes = log.into_iter();
        let logged = changes.find(|logged| logged.commit.starts_with(hash))?;
        LoggedFix::of(scope, logged)
    }

    /// A fix that was made in another file, from which a function has moved to `path`. Of the
    /// commit's files, it takes the one that had the most functions which `path` has now.
    fn before_move(scope: &Scope, path: &str, hash: &str) -> Option<LoggedFix> {
        let id = match scope.repo().resolve(hash) {
            Ok(commit) => commit.id,
            Err(error) => {
                tracing::debug!("the fix is not found: {error:#}");
                return None;
            }
        };
        let landing = landing_commit(scope, id)?;
        let commit = scope.facts.commit_info(&id)?;
        let names_now = function_names(scope, path, scope.blob(path));
        let mut best = None;
        let mut most_shared = 0;
        for change in scope.facts.changes(&commit)?.iter() {
            let mut shared = function_names(scope, &change.path, change.new);
            shared.retain(|name| names_now.contains(name));
            let logged = LoggedChange {
                commit: id,
                time: commit.time,
                merged_by: if landing == id { None } else { Some(landing) },
                change: change.clone(),
            };
            if shared.len() > most_shared
                && let Some(found) = LoggedFix::of(scope, logged)
            {
                most_shared = shared.len();
                best = Some(found);
            }
        }
        best
    }

    fn of(scope: &Scope, logged: LoggedChange) -> Option<LoggedFix> {
        Some(LoggedFix {
            fix: fix_of_any_age(scope, &logged)?,
            part: FixPart {
                fix: NOT_IN_LEDGER,
                change: logged.change,
                lines: None,
            },
        })
    }
}

/// The oldest commit of the head's first-parent line that reaches `commit`.
fn landing_commit(scope: &Scope, commit: Id) -> Option<Id> {
    let mut line = Vec::new();
    let mut seen = FxHashSet::default();
    let mut next = Some(scope.head.as_ref()?.id);
    // `git replace` can make a commit its own ancestor.
    while let Some(id) = next
        && seen.insert(id)
    {
        if id == commit {
            return Some(id);
        }
        line.push(id);
        let info = scope.facts.commit_info(&id);
        next = info.and_then(|info| info.parents.first().copied());
    }
    let reaching = line.partition_point(|id| {
        let is_reached = scope.repo().is_reached_from(&[*id], &commit);
        is_reached.unwrap_or_else(|error| {
            tracing::debug!("cannot tell whether {id} reaches {commit}: {error:#}");
            false
        })
    });
    line[..reaching].last().copied()
}

fn function_names(scope: &Scope, path: &str, blob: Option<Id>) -> Vec<String> {
    let Some(blob) = blob else {
        return Vec::new();
    };
    match scope.facts.outline(path, blob) {
        Ok(symbols) => {
            let functions = symbols.iter().filter(|symbol| symbol.kind.is_callable());
            functions.map(|symbol| symbol.name.clone()).collect()
        }
        Err(limit) => {
            tracing::debug!("the functions of {path} are unknown, as {limit}");
            Vec::new()
        }
    }
}
