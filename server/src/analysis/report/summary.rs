//! Answers "where does it keep breaking?" in a headline and a sentence or two.
//!
//! *Fix mass* is the number of fixes with each fading by age: 1 today, 0.5 after one half-life.

use rustc_hash::FxHashSet;

use super::finding::ReportFinding;
use crate::ledger::{FixedFile, View};
use crate::model::Id;
use crate::model::text::{count, printable};

/// A headline has room for this many names.
const MAX_NAMED_FILES: usize = 3;

/// The first few of the most-fixed files, and how many different fixes touched them.
struct Concentration {
    files: usize,
    fixes: usize,
}

/// `fixed_files` has the highest mass first. Without any, there is no summary.
pub fn summary(
    view: &View,
    fixed_files: &[FixedFile<'_>],
    product_files: &[(String, Id)],
) -> Option<ReportFinding> {
    if fixed_files.is_empty() {
        return None;
    }
    Some(ReportFinding {
        headline: headline(fixed_files, product_files),
        detail: detail(view, fixed_files, product_files.len()),
    })
}

fn headline(fixed_files: &[FixedFile<'_>], product_files: &[(String, Id)]) -> String {
    let names: Vec<_> = fixed_files
        .iter()
        .filter(|file| file.tally.count() > 1)
        .take(MAX_NAMED_FILES)
        .map(|file| printable(short_name(file.path, product_files)))
        .collect();
    match &names[..] {
        [] => "No file was fixed twice".to_owned(),
        [only] => format!("Only {only} was fixed more than once"),
        [first @ .., last] => format!("Above all in {} and {last}", first.join(", ")),
    }
}

/// The shortest end of `path` that no other file has. Beside `src/tax/mod.rs`, `src/pay/mod.rs` is
/// called `pay/mod.rs`.
fn short_name<'a>(path: &'a str, product_files: &[(String, Id)]) -> &'a str {
    for (slash, _) in path.rmatch_indices('/') {
        let ending = &path[slash..];
        let is_ambiguous = product_files
            .iter()
            .any(|(other, _blob)| other != path && other.ends_with(ending));
        if !is_ambiguous {
            return &path[slash + 1..];
        }
    }
    path
}

fn detail(view: &View, fixed_files: &[FixedFile<'_>], product_file_count: usize) -> String {
    let total_fixes = view.totals().fixes;
    let spread = format!(
        "{} in {} of {}.",
        count(total_fixes, "fix"),
        fixed_files.len(),
        count(product_file_count.max(fixed_files.len()), "file")
    );
    let Some(top) = files_with_half_of_fixes(fixed_files, total_fixes) else {
        return spread;
    };
    // "The top 4 files took 4 of the fixes" would claim a concentration where there is none.
    let is_remarkable = 2 * top.files <= fixed_files.len() && top.fixes > top.files;
    if !is_remarkable {
        return spread;
    }
    let top_files = match top.files {
        1 => "file alone".to_owned(),
        files => format!("{files} files"),
    };
    format!(
        "{spread} The top {top_files} took {} of the fixes.",
        top.fixes
    )
}

/// The fewest files from the top that, together, half of all fixes touched.
fn files_with_half_of_fixes(
    fixed_files: &[FixedFile<'_>],
    total_fixes: usize,
) -> Option<Concentration> {
    let mut fixes = FxHashSet::default();
    for (index, file) in fixed_files.iter().enumerate() {
        // The commits of one pull request share a `group`, and count as one fix.
        fixes.extend(file.fixes.iter().map(|fix| fix.group));
        if 2 * fixes.len() >= total_fixes {
            return Some(Concentration {
                files: index + 1,
                fixes: fixes.len(),
            });
        }
    }
    None
}
