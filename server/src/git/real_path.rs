//! One spelling for each path on disk, so that paths from git, editors and users can be compared.

use std::path::{Path, PathBuf};

/// The path with links resolved, and on Windows without the `\\?\` that editors never send.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    // `dunce` leaves the prefix on the path of a network share.
    match real
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\UNC\"))
    {
        Some(on_share) => Ok(format!(r"\\{on_share}").into()),
        None => Ok(real),
    }
}
