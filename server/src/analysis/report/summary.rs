//! Answers "where does it keep breaking?" in two sentences.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::ledger::{FixedFile, View};
use crate::model::Id;
use crate::model::text::{count, plain};

/// How many files the headline names.
const NAMED: usize = 3;

#[derive(Serialize)]
pub struct Answer {
    pub headline: String,
    /// The counts behind the headline.
    pub detail: String,
}

/// The shortest end of `path` that no other file has.
fn short_name<'a>(path: &'a str, product: &[(String, Id)]) -> &'a str {
    let is_unique = |at: &usize| {
        !product
            .iter()
            .any(|(other, _)| other != path && other.ends_with(&path[*at..]))
    };
    path.rmatch_indices('/')
        .map(|(at, _)| at)
        .find(is_unique)
        .map_or(path, |at| &path[at + 1..])
}

fn headline(files: &[FixedFile<'_>], product: &[(String, Id)]) -> String {
    let repeated = files
        .iter()
        .filter(|file| file.tally.count() > 1)
        .take(NAMED);
    let names: Vec<_> = repeated
        .map(|file| plain(short_name(file.path, product)))
        .collect();
    match &names[..] {
        [] => "No file was fixed twice".to_owned(),
        [only] => format!("Only {only} was fixed more than once"),
        [first @ .., last] => format!("Above all in {} and {last}", first.join(", ")),
    }
}

/// How few of the top files, together, were touched by half of all fixes.
fn concentration(view: &View, files: &[FixedFile<'_>], product: usize) -> String {
    let (total, mut seen) = (view.totals().fixes, FxHashSet::default());
    let last = files.iter().position(|file| {
        seen.extend(file.fixes.iter().map(|fix| fix.group));
        2 * seen.len() >= total
    });
    let spread = format!(
        "{} in {} of {}",
        count(total, "fix"),
        files.len(),
        count(product.max(files.len()), "file")
    );
    match last
        .map(|at| at + 1)
        .filter(|top| 2 * top <= files.len() && seen.len() > *top)
    {
        Some(1) => format!(
            "{spread}. The top file alone took {} of the fixes.",
            seen.len()
        ),
        Some(top) => format!(
            "{spread}. The top {top} files took {} of the fixes.",
            seen.len()
        ),
        None => format!("{spread}."),
    }
}

/// `files` are by mass.
pub fn of(view: &View, files: &[FixedFile<'_>], product: &[(String, Id)]) -> Option<Answer> {
    files.first()?;
    Some(Answer {
        headline: headline(files, product),
        detail: concentration(view, files, product.len()),
    })
}
