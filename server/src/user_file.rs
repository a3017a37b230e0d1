//! The one way to write a file that belongs to the user: the config, an agent's settings, a report.
//!
//! The content goes into a draft beside the file, which then takes the file's place in one step.
//! So a full disk or a crash loses nothing, and no reader sees half of it. A link stays a link, and
//! the file keeps its mode and its owner.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

/// Linux follows no more links than this either.
const MAX_LINKS: usize = 40;
/// An update starts over when another program has written the file meanwhile.
const MAX_ATTEMPTS: usize = 5;

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    Draft::new(path, content)?.put_in_place()
}

/// Changes none of the files unless there is room for all of them.
pub fn write_together(files: &[(PathBuf, String)]) -> io::Result<()> {
    let mut drafts = Vec::new();
    for (path, content) in files {
        drafts.push(Draft::new(path, content.as_bytes())?);
    }
    for draft in drafts {
        draft.put_in_place()?;
    }
    Ok(())
}

/// Replaces the file's content with what `edit` makes of it. A missing file is `None` to `edit`,
/// and is created with its folder. Updates of one file take turns, also between processes.
pub fn update(path: &Path, mut edit: impl FnMut(Option<&[u8]>) -> Result<Vec<u8>>) -> Result<()> {
    update_or_remove(path, |old| edit(old).map(Some))
}

/// Like [`update`], but the file is removed if `edit` returns `None`.
pub fn update_or_remove(
    path: &Path,
    mut edit: impl FnMut(Option<&[u8]>) -> Result<Option<Vec<u8>>>,
) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let target = follow_links(path).with_context(cannot_write)?;
    fs::create_dir_all(folder_of(&target)).with_context(cannot_write)?;
    let _turn = wait_for_turn(&target);
    for _ in 0..MAX_ATTEMPTS {
        let old = read(path)?;
        let new = edit(old.as_deref())?;
        if old == new {
            return Ok(());
        }
        let Some(new) = new else {
            return fs::remove_file(&target).with_context(cannot_write);
        };
        let draft = Draft::new(path, &new).with_context(cannot_write)?;
        if read(path)? == old {
            return draft.put_in_place().with_context(cannot_write);
        }
    }
    bail!(
        "another program keeps changing {}; try again",
        path.display()
    )
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(content) => Ok(Some(content)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// A file's next content, which is not in its place yet.
struct Draft<'a> {
    target: PathBuf,
    content: &'a [u8],
    /// `None` where nothing can take the target's place: it is a device or a pipe, or its folder
    /// cannot be written.
    file: Option<NamedTempFile>,
}

impl<'a> Draft<'a> {
    fn new(path: &Path, content: &'a [u8]) -> io::Result<Draft<'a>> {
        let mut draft = Draft {
            target: path.to_owned(),
            content,
            file: None,
        };
        if path.exists() && !path.is_file() {
            return Ok(draft);
        }
        // Replacing a file asks only its folder's permission, but a read-only file is to stay.
        if path.exists() {
            File::options().write(true).open(path)?;
        }
        draft.target = follow_links(path)?;
        // Unlike a usual temporary file, this one gets the mode of any new file of the user.
        let created = tempfile::Builder::new()
            .prefix(".fixlens-")
            .make_in(folder_of(&draft.target), |path| File::create_new(path));
        let file = match created {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(draft),
            Err(error) => return Err(error),
        };
        if path.exists() {
            copy_owner_and_mode(&fs::metadata(path)?, file.as_file())?;
        }
        file.as_file().write_all(content)?;
        file.as_file().sync_all()?;
        draft.file = Some(file);
        Ok(draft)
    }

    fn put_in_place(self) -> io::Result<()> {
        if let Some(file) = self.file {
            match file.persist(&self.target) {
                Ok(_) => return Ok(()),
                // A file that is mounted into a container cannot be replaced.
                Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => {}
                Err(failure) => return Err(failure.error),
            }
        }
        fs::write(&self.target, self.content)
    }
}

/// Where a chain of links ends, even if no file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(fs::read_link(&target)?);
    }
    Err(io::Error::other("its links go in a circle"))
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn copy_owner_and_mode(old: &fs::Metadata, draft: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if let Err(error) = fchown(draft, Some(old.uid()), Some(old.gid())) {
            tracing::debug!("a rewritten file does not keep its owner: {error}");
        }
    }
    draft.set_permissions(old.permissions())
}

/// The lock lasts until the returned file is closed. Some network drives have no locks.
fn wait_for_turn(target: &Path) -> Option<File> {
    let locked = open_lock(target).and_then(|file| file.lock().map(|()| file));
    locked
        .inspect_err(|error| tracing::warn!("cannot lock {}: {error}", target.display()))
        .ok()
}

/// The file itself is replaced, and a lock file would lie in the repository. So its folder serves.
#[cfg(unix)]
fn open_lock(target: &Path) -> io::Result<File> {
    File::open(folder_of(target))
}

/// Windows locks no folder, so all updates by one user share a file in their temporary folder.
#[cfg(not(unix))]
fn open_lock(_target: &Path) -> io::Result<File> {
    File::create(std::env::temp_dir().join("fixlens-update.lock"))
}
