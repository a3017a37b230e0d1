//! Reads objects from other folders than the repository's own. During a push, git keeps the new
//! objects in a quarantine folder until the `pre-receive` hook has accepted them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gix::bstr::ByteSlice;
use tempfile::TempDir;

use super::opening::{OpenedRepository, real_path_if_possible};

const LIST_SEPARATOR: u8 = if cfg!(windows) { b';' } else { b':' };

/// The folders in `GIT_ALTERNATE_OBJECT_DIRECTORIES`. Git quotes one that holds the separator.
pub(super) fn split_list(list: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    let mut rest = list.as_os_str().as_encoded_bytes();
    while !rest.is_empty() {
        let (folder, length) = if rest.starts_with(b"\"") {
            gix_quote::ansi_c::undo(rest.as_bstr())
                .map_err(|error| anyhow!("cannot read GIT_ALTERNATE_OBJECT_DIRECTORIES: {error}"))?
        } else {
            let length = rest.find_byte(LIST_SEPARATOR).unwrap_or(rest.len());
            (rest[..length].as_bstr().into(), length)
        };
        if !folder.is_empty() {
            folders.push(folder.to_path_lossy().into_owned());
        }
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    Ok(folders)
}

/// Makes `folders` the only places in which the repository's objects are looked for.
///
/// gix takes one folder, and further ones only from its file `info/alternates`. So it is given an
/// empty temporary folder whose file lists them all.
pub(super) fn read_from(opened: OpenedRepository, folders: &[PathBuf]) -> Result<OpenedRepository> {
    let list = write_list(folders)
        .context("cannot write the list of git's object folders to the temporary folder")?;
    let hash = opened.repository.object_hash();
    let mut repository = opened.repository.into_sync();
    let store = gix::odb::Store::at_opts(
        list.path().to_owned(),
        hash,
        &mut repository.objects.replacements(),
        Default::default(),
    )
    .context("cannot read the object folders that git's variables name")?;
    repository.objects = store.into();
    Ok(OpenedRepository {
        repository: repository.to_thread_local(),
        index_file: opened.index_file,
        object_list: Some(list),
    })
}

fn write_list(folders: &[PathBuf]) -> std::io::Result<TempDir> {
    let mut lines = Vec::new();
    for folder in folders {
        let folder = real_path_if_possible(folder);
        let line = gix_quote::ansi_c::quote(folder.as_os_str().as_encoded_bytes().as_bstr());
        if !lines.contains(&line.to_vec()) {
            lines.push(line.to_vec());
        }
    }
    let list = tempfile::Builder::new()
        .prefix("fixlens-objects")
        .tempdir()?;
    fs::create_dir(list.path().join("info"))?;
    fs::write(list.path().join("info/alternates"), lines.join(&b'\n'))?;
    Ok(list)
}
