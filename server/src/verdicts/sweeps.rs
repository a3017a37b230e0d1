//! Recognises sweeps: commits that are too wide to say anything about one file.

use crate::facts::{CommitInfo, MAX_COMMIT_FILES};
use crate::history::Scope;
use crate::model::Change;

/// Files that only a header shows to be generated come in batches, so a sample of this size tells
/// whether the headers of all are worth reading.
const HEADER_SAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// `.git-blame-ignore-revs` lists it.
    Listed,
    /// It changes more product files than `[thresholds] sweep_files` allows.
    Wide { product_files: usize },
}

/// Why a commit with these `changes` is a sweep. `None` when it is not one.
pub fn sweep_reason(scope: &Scope, commit: &CommitInfo, changes: &[Change]) -> Option<Sweep> {
    if scope.is_blame_ignored(&commit.id) {
        return Some(Sweep::Listed);
    }
    let max_files = scope.config.thresholds.sweep_files.get() as usize;
    if changes.len() <= max_files {
        return None;
    }
    let product: Vec<&Change> = changes
        .iter()
        .filter(|change| scope.is_product_change(change))
        .collect();
    if product.len() <= max_files || is_small_without_generated(scope, &product, max_files) {
        return None;
    }
    Some(Sweep::Wide {
        product_files: product.len(),
    })
}

/// A small fix to a code generator rewrites all that it generates, and is no sweep for that.
fn is_small_without_generated(scope: &Scope, product: &[&Change], max_files: usize) -> bool {
    if product.len() > MAX_COMMIT_FILES {
        return false;
    }
    let mut sample = product
        .iter()
        .step_by(product.len().div_ceil(HEADER_SAMPLES));
    if !sample.any(|change| scope.has_generated_header(change)) {
        return false;
    }
    let hand_written = product
        .iter()
        .filter(|change| !scope.has_generated_header(change));
    hand_written.take(max_files + 1).count() <= max_files
}
