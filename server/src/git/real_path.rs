//! One spelling for each path on disk, so that paths from git, editors and users can be compared.

use std::path::{Path, PathBuf};

/// The path with links resolved, and on Windows without the `\\?\` that editors never send.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    dunce::canonicalize(path)
}
