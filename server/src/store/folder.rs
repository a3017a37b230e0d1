//! Where each index lives in the cache folder, and the removal of those no longer used.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use rustc_hash::FxHasher;

use super::stamp::build_stamp;
use crate::log;

/// Its modification time is the last day of use, and it marks a folder as ours to remove.
const LAST_USED_FILE: &str = "fixlens-last-used";
/// The day of use is noted, and the cache is tidied, at most this often.
const ONE_DAY: Duration = Duration::from_secs(86_400);
/// An index that is removed costs only the time to build it again.
const UNUSED_DAYS: u32 = 90;
/// How many builds keep their index of one repository: an editor's, a command line's and a spare.
const KEPT_BUILDS: usize = 3;
/// An index whose use was noted this recently may have been used within the last day.
const MAYBE_IN_USE: Duration = ONE_DAY.saturating_mul(2);
/// The project's name is in the folder's name only for people who look into the cache.
const MAX_NAME_CHARACTERS: usize = 40;

pub fn default_cache_dir() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("fixlens"))
}

/// Creates this build's folder for the repository, and notes that it is in use.
pub(super) fn prepare(cache_dir: Option<&Path>, common_dir: &Path) -> Result<PathBuf> {
    let cache_dir = chosen_or_default(cache_dir)?;
    let repository = repository_name(common_dir);
    // With the build in the name, the editor's fixlens and a command line of another version never
    // replace each other's index.
    let folder = cache_dir.join(format!("{repository}-{}", build_stamp()));
    let is_noted_today = age_of(&folder.join(LAST_USED_FILE)).is_some_and(|age| age <= ONE_DAY);
    if !is_noted_today {
        note_use(&folder, common_dir)
            .with_context(|| format!("cannot write to {}", cache_dir.display()))?;
        let tidied =
            remove_unused(&cache_dir).and_then(|()| remove_surplus_builds(&cache_dir, &repository));
        if let Err(error) = tidied {
            tracing::warn!("cannot tidy {}: {error}", cache_dir.display());
        }
    }
    Ok(folder)
}

/// Creates the repository's folder that all builds share, for files whose path must outlast an
/// upgrade, and notes that it is in use.
pub fn prepare_shared(cache_dir: Option<&Path>, common_dir: &Path) -> Result<PathBuf> {
    let folder = chosen_or_default(cache_dir)?.join(repository_name(common_dir));
    note_use(&folder, common_dir)
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(folder)
}

fn chosen_or_default(cache_dir: Option<&Path>) -> Result<PathBuf> {
    match cache_dir {
        Some(cache_dir) => Ok(cache_dir.to_owned()),
        None => default_cache_dir().context("this user has no cache folder"),
    }
}

/// Creates a folder that other users cannot read, since it will hold names from the repository.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// `PROJECT-REPOSITORY`: the project's name, and a hash of the path of its git folder.
fn repository_name(common_dir: &Path) -> String {
    let mut hasher = FxHasher::default();
    hasher.write(common_dir.as_os_str().as_encoded_bytes());
    let project = project_name(common_dir);
    format!("{project}-{:016x}", hasher.finish())
}

/// `shop` for `/home/ann/shop/.git`, in characters that every file system takes.
fn project_name(common_dir: &Path) -> String {
    let project = match common_dir.parent() {
        Some(parent) if common_dir.ends_with(".git") => parent,
        _ => common_dir,
    };
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    name.chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(MAX_NAME_CHARACTERS)
        .collect()
}

/// How long ago a file was written; `None` when it does not exist or is dated in the future.
fn age_of(file: &Path) -> Option<Duration> {
    let written = fs::metadata(file).and_then(|file| file.modified()).ok()?;
    written.elapsed().ok()
}

fn note_use(folder: &Path, common_dir: &Path) -> io::Result<()> {
    create_private(folder)?;
    let repository = common_dir.as_os_str().as_encoded_bytes();
    fs::write(folder.join(LAST_USED_FILE), repository)
}

/// Removes the old indexes and panic records of every build, and nothing that is not ours.
fn remove_unused(cache_dir: &Path) -> io::Result<()> {
    for entry in fs::read_dir(cache_dir)? {
        let path = entry?.path();
        let outcome = if is_old(&path.join(LAST_USED_FILE)) {
            fs::remove_dir_all(&path)
        } else if log::is_panic_record(&path) && is_old(&path) {
            fs::remove_file(&path)
        } else {
            continue;
        };
        match outcome {
            Ok(()) => tracing::debug!("removed {}, which was long unused", path.display()),
            Err(error) => tracing::warn!("cannot remove {}: {error}", path.display()),
        }
    }
    Ok(())
}

/// Removes a repository's indexes but for those of the builds that were used last. The folder
/// without a build in its name is left alone.
fn remove_surplus_builds(cache_dir: &Path, repository: &str) -> io::Result<()> {
    let prefix = format!("{repository}-");
    let mut indexes = Vec::new();
    for entry in fs::read_dir(cache_dir)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(&prefix)
            && let Some(unused_for) = age_of(&entry.path().join(LAST_USED_FILE))
        {
            indexes.push((unused_for, entry.path()));
        }
    }
    indexes.sort();
    for (unused_for, folder) in indexes.into_iter().skip(KEPT_BUILDS) {
        if unused_for > MAYBE_IN_USE {
            tracing::debug!("removing {}, an older build's index", folder.display());
            fs::remove_dir_all(folder)?;
        }
    }
    Ok(())
}

fn is_old(file: &Path) -> bool {
    age_of(file).is_some_and(|age| age > ONE_DAY * UNUSED_DAYS)
}
