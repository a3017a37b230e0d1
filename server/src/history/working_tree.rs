//! Reads the files on disk that bear on an answer.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::facts::size_limit;
use crate::git::{self, Blob, MAX_FILE_BYTES, Repo};
use crate::model::Id;
use crate::paths;

/// A file of the working tree. `None` when it is absent, is no regular file or cannot be read.
pub(super) fn read_tracked_file(repo: &Repo, path: &str) -> Option<Vec<u8>> {
    let file = paths::on_disk(repo.root()?, path);
    let is_regular = fs::symlink_metadata(&file).is_ok_and(|metadata| metadata.is_file());
    if !is_regular {
        return None;
    }
    match read_regular_file(&file, size_limit(path)) {
        Ok(bytes) => Some(bytes),
        Err(error) => {
            tracing::warn!(path, %error, "cannot read the working copy");
            None
        }
    }
}

/// Whether the working tree has anything at `path`.
pub(super) fn is_on_disk(repo: &Repo, path: &str) -> bool {
    repo.root()
        .is_some_and(|root| fs::symlink_metadata(paths::on_disk(root, path)).is_ok())
}

/// A file of settings, by its path from the root. It is the working tree's, or HEAD's in a bare
/// repository and where a sparse checkout leaves it out. A file that was deleted is absent.
pub(super) fn read_root_file(repo: &Repo, name: &str) -> Result<Option<Vec<u8>>> {
    let Some(root) = repo.root() else {
        return Ok(blob_at_head(repo, name)?.and_then(|blob| repo.blob(&blob).content()));
    };
    match read_regular_file(&root.join(name), MAX_FILE_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => read_left_out_file(repo, name),
        Err(error) => Err(error).with_context(|| format!("cannot read {name}")),
    }
}

fn read_left_out_file(repo: &Repo, name: &str) -> Result<Option<Vec<u8>>> {
    // Git's index can be large, so it is read only for a file that is committed.
    let Some(blob) = blob_at_head(repo, name)? else {
        return Ok(None);
    };
    if !repo.index()?.is_left_out(name) {
        return Ok(None);
    }
    match repo.blob(&blob) {
        Blob::Content(bytes) => Ok(Some(bytes)),
        Blob::TooLarge => bail!("cannot read {name}: file too large"),
        Blob::Missing => bail!(
            "cannot read {name}: the sparse checkout leaves it out, and this partial clone lacks \
             it; `git show HEAD:{name}` fetches it"
        ),
    }
}

fn blob_at_head(repo: &Repo, name: &str) -> Result<Option<Id>> {
    // On a server, HEAD often names a `master` that nobody ever pushed.
    let head = match repo.head()? {
        None if repo.root().is_none() => repo.base(None)?,
        head => head,
    };
    let commit = head.and_then(|head| repo.commit(&head.id));
    Ok(commit.and_then(|commit| repo.file_at(&commit.tree, name)))
}

/// Refuses anything but a regular file of bounded size, because a device or a pipe behind a link
/// could stall or flood the reader.
pub(super) fn read_regular_file(file: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    if !fs::metadata(file)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    let one_past_limit = max_bytes as u64 + 1;
    fs::File::open(file)?
        .take(one_past_limit)
        .read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// The path from `root` to `file`, which need not exist. `None` when it lies outside.
pub(super) fn path_below(root: &Path, file: &Path) -> Option<String> {
    let file = resolve_links(file);
    let relative = file.strip_prefix(root).ok()?;
    Some(paths::from_relative(relative))
}

/// `file` with links and `..` resolved as far as it exists.
pub fn resolve_links(file: &Path) -> PathBuf {
    if let Ok(real) = git::real_path(file) {
        return real;
    }
    let Some(parent) = file.parent() else {
        return file.to_owned();
    };
    let parent = resolve_links(parent);
    match file.file_name() {
        Some(name) => parent.join(name),
        // The path ends in `..`.
        None => parent.parent().map(Path::to_owned).unwrap_or_default(),
    }
}
