//! Where each repository's index lives, and the removal of those long unused.

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHasher;

pub const INDEX_FILE: &str = "index.sqlite";
/// Its modification time is the last day of use, and it marks a folder as ours to remove.
const USED_FILE: &str = "fixlens-last-used";
const DAY: Duration = Duration::from_secs(86_400);
const UNUSED_DAYS: u32 = 90;

pub fn default_cache_dir() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("fixlens"))
}

/// Creates the repository's folder in the cache, or says why it cannot.
pub fn prepare(cache_dir: Option<&Path>, common_dir: &Path) -> Result<PathBuf, String> {
    let cache_dir = (cache_dir.map(Path::to_owned).or_else(default_cache_dir))
        .ok_or("this user has no cache folder")?;
    let folder = cache_dir.join(folder_name(common_dir));
    if unused_for(&folder).is_none_or(|time| time > DAY) {
        create_private(&folder)
            .and_then(|()| {
                fs::write(
                    folder.join(USED_FILE),
                    common_dir.as_os_str().as_encoded_bytes(),
                )
            })
            .map_err(|error| format!("cannot write to {}: {error}", cache_dir.display()))?;
        remove_unused(&cache_dir);
    }
    Ok(folder)
}

/// The index holds names and subjects from the repository, so other users may not read it.
pub fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn folder_name(common_dir: &Path) -> String {
    let mut hasher = FxHasher::default();
    hasher.write(common_dir.as_os_str().as_encoded_bytes());
    let project = if common_dir.ends_with(".git") {
        common_dir.parent()
    } else {
        Some(common_dir)
    };
    let name = project
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    let name: String = name
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(40)
        .collect();
    format!("{name}-{:016x}", hasher.finish())
}

fn unused_for(folder: &Path) -> Option<Duration> {
    fs::metadata(folder.join(USED_FILE))
        .ok()?
        .modified()
        .ok()?
        .elapsed()
        .ok()
}

fn remove_unused(cache_dir: &Path) {
    for entry in fs::read_dir(cache_dir).into_iter().flatten().flatten() {
        if unused_for(&entry.path()).is_some_and(|time| time > DAY * UNUSED_DAYS) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
