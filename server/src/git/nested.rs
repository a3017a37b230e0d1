//! Finds the repositories below a folder, such as the clones in `~/work`.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use super::real_path::real_path;

/// Enough for `github.com/owner/project`.
const MAX_DEPTH: usize = 3;
/// The search ends after this many files and folders, since it may be started in `/`.
const MAX_ENTRIES: usize = 10_000;

/// These hold dependencies, build output or programs' data, and any clone in them is not the user's.
#[rustfmt::skip]
const SKIPPED_FOLDERS: &[&str] = &[
    "node_modules", "bower_components", "site-packages", "venv", "vendor", "third_party", "deps",
    "_deps", "Pods", "target", "build", "dist", "Library", "AppData",
];

/// Both lists have the shallowest folders first, and then go by name.
#[derive(Default)]
pub struct FolderContents {
    /// The folders that have a `.git`. One may be a link.
    pub repositories: Vec<PathBuf>,
    /// The other folders that were looked at.
    pub plain_folders: Vec<PathBuf>,
}

/// Searches a folder that is in no repository. A link counts if it leads straight to a repository,
/// but is never searched, so there is no circle to run in.
pub fn search_below(folder: &Path) -> FolderContents {
    let mut contents = FolderContents::default();
    let mut entries_left = MAX_ENTRIES;
    let mut queue = VecDeque::from([(folder.to_owned(), 1)]);
    while let Some((parent, depth)) = queue.pop_front()
        && entries_left > 0
    {
        for child in visible_subfolders(&parent, &mut entries_left) {
            if child.join(".git").exists() {
                contents.repositories.push(child);
            } else if !child.is_symlink() && !is_skipped(&child) {
                if depth < MAX_DEPTH {
                    queue.push_back((child.clone(), depth + 1));
                }
                contents.plain_folders.push(child);
            }
        }
    }
    remove_second_names(&mut contents.repositories);
    contents
}

/// The clones that lie directly in a folder of another repository. Its submodules and worktrees,
/// whose `.git` is a file, are left out: they are mostly other people's code, or the same again.
pub fn clones_directly_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries_left = MAX_ENTRIES;
    let mut clones = visible_subfolders(folder, &mut entries_left);
    clones.retain(|child| !child.is_symlink() && !is_skipped(child) && child.join(".git").is_dir());
    clones
}

/// Sorted, and with the links to folders.
fn visible_subfolders(folder: &Path, entries_left: &mut usize) -> Vec<PathBuf> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) => {
            tracing::debug!("{} is not searched: {error}", folder.display());
            return Vec::new();
        }
    };
    let mut subfolders = Vec::new();
    for entry in entries.flatten().take(*entries_left) {
        *entries_left -= 1;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if !is_hidden && !is_file && entry.path().is_dir() {
            subfolders.push(entry.path());
        }
    }
    subfolders.sort();
    subfolders
}

fn is_skipped(folder: &Path) -> bool {
    SKIPPED_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Removes each link to a repository that is listed under another name too.
fn remove_second_names(repositories: &mut Vec<PathBuf>) {
    let direct = repositories.iter().filter(|root| !root.is_symlink());
    let mut listed: Vec<PathBuf> = direct.flat_map(|root| real_path(root)).collect();
    repositories.retain(|root| {
        if !root.is_symlink() {
            return true;
        }
        match real_path(root) {
            Ok(target) if !listed.contains(&target) => {
                listed.push(target);
                true
            }
            _ => false,
        }
    });
}
