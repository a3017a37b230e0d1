//! How often a few given files changed in the window, for any reason.

use crate::history::{Scope, under_folder};
use crate::ledger::{Activity, FixedFile, View};

/// The changes to those of `paths` that are product files at the head. No other file is parsed.
pub fn activity_of(view: &View, paths: &[String]) -> Activity {
    let scope = &view.scope;
    let mut paths_to_read = Vec::new();
    for path in paths {
        if scope.blob(path).is_some() && scope.is_product(path) {
            paths_to_read.extend(paths_with_fixes(view, path));
        }
    }
    if paths_to_read.is_empty() {
        return Activity::default();
    }
    paths_to_read.sort_unstable();
    paths_to_read.dedup();
    Activity::of_files(scope, &paths_to_read)
}

/// `path`, and the paths at which its fixes were made: its earlier names, and the files that its
/// fixed functions came from. A path may come several times.
pub fn paths_with_fixes(view: &View, path: &str) -> Vec<String> {
    let mut paths = vec![path.to_owned()];
    if let Some(file) = view.file(path) {
        for (fix, part) in &file.parts {
            paths.push(under_folder(&fix.imported_under, &part.change.path));
        }
    }
    paths
}

/// How often a file's code changed in the window. A fix is a change too, so this is never less
/// than the number of fixes.
pub fn change_count(
    view: &View,
    path: &str,
    file: Option<&FixedFile<'_>>,
    activity: &Activity,
) -> usize {
    let fix_count = file.map_or(0, |file| file.fixes.len());
    changes_in_window(&view.scope, path, activity).max(fix_count)
}

/// How many of the commits that `activity` holds for a file are in the window.
pub fn changes_in_window(scope: &Scope, path: &str, activity: &Activity) -> usize {
    match activity.files.get(path) {
        Some(file) => activity.within(scope, &file.commits).count(),
        None => 0,
    }
}
