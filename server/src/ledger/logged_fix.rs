//! Looks up one fix of a file by its hash, also where it is too old for the ledger.

use super::any_age::fix_of_any_age;
use super::records::{Fix, FixPart};
use super::view::View;
use crate::history::Scope;
use crate::tracking::file_logs;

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
    }

    /// This reads the file's whole history, unless that is in the index.
    fn in_file_log(scope: &Scope, path: &str, hash: &str) -> Option<LoggedFix> {
        let head = scope.head.as_ref()?;
        let log = file_logs(&scope.facts, head.id, &[path.to_owned()]).pop()?;
        let mut changes = log.into_iter();
        let logged = changes.find(|logged| logged.commit.starts_with(hash))?;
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
