//! Tells the user of a failure that changes answers, without repeating it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Logs `message` as an error, which is shown by default, the first time that this process meets
/// that `kind` of failure in `repository`. Repeats are logged for `--verbose` only.
pub fn error_once(repository: &Path, kind: &'static str, message: &str) {
    static TOLD: Mutex<BTreeSet<(PathBuf, &str)>> = Mutex::new(BTreeSet::new());
    let is_first = TOLD
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert((repository.to_owned(), kind));
    if is_first {
        tracing::error!("{message}");
    } else {
        tracing::debug!("{message}");
    }
}
