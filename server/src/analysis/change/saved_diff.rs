//! Reads a change from a saved diff, by applying the diff in memory to the commit it was made from.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::diff_paths::{PatchPaths, PathResolver};
use super::pending::{NewContents, PendingChange, PendingFile, UnknownText, scope_at};
use crate::diff::patch::{self, FilePatch, NameStyle};
use crate::facts::size_limit;
use crate::git::Repo;
use crate::history::Scope;
use crate::model::{Id, SyntaxLimit};

/// How many commits back the base of a diff is looked for. Without a bound, a diff from another
/// repository would cost a walk of all history.
const MAX_BASE_DISTANCE: usize = 1_000;

/// The base is the head if the diff applies there. If it does not, because the diff has been
/// committed or overtaken since, the base is the commit that git made it from.
pub fn read(scope: &Scope, folder: &str, diff: &[u8]) -> Result<PendingChange> {
    let patches = patch::parse(diff)?;
    let at_head = apply_all(scope.clone(), folder, &patches);
    if at_head.files.iter().all(|file| file.rejected_hunks == 0) {
        return Ok(at_head);
    }
    let Some(base) = find_base(scope, &patches) else {
        tracing::debug!("the diff does not apply to the head, and its own base was not found");
        return Ok(at_head);
    };
    tracing::debug!("the diff does not apply to the head; it was made from {base}");
    Ok(apply_all(scope_at(scope, Some(base))?, folder, &patches))
}

/// Applies the patches in order, so that each sees what the earlier ones left.
fn apply_all(base: Scope, folder: &str, patches: &[FilePatch]) -> PendingChange {
    let mut patched = BTreeMap::new();
    for patch in patches {
        let resolver = PathResolver {
            base: &base,
            folder,
            patched: &patched,
        };
        let paths = resolver.resolve(patch);
        let Some(path) = paths.old.as_ref().or(paths.new.as_ref()) else {
            continue;
        };
        let mut file = match patched.remove(path) {
            Some(file) => file,
            None => untouched_file(&base, path),
        };
        apply_patch(&base, &mut file, patch, paths);
        patched.insert(file.path.clone(), file);
    }
    let files = patched
        .into_values()
        .filter(|file| !file.is_unchanged(&base))
        .collect();
    PendingChange {
        base,
        files,
        note: None,
    }
}

/// A file as the base has it. One that the base lacks counts as deleted, and so as empty.
fn untouched_file(base: &Scope, path: &str) -> PendingFile {
    let blob = base.blob(path);
    PendingFile {
        path: path.to_owned(),
        old_path: blob.map(|_| path.to_owned()),
        contents: blob.map_or(NewContents::Deleted, NewContents::Blob),
        rejected_hunks: 0,
    }
}

fn apply_patch(base: &Scope, file: &mut PendingFile, patch: &FilePatch, paths: PatchPaths) {
    let Some(new_path) = paths.new else {
        file.contents = NewContents::Deleted;
        return;
    };
    file.path = new_path;
    let adds_file = paths.old.is_none();
    if adds_file && !file.is_deleted() {
        // The file to add is there already.
        file.rejected_hunks += 1;
        return;
    }
    if patch.is_binary {
        file.contents = NewContents::Unknown(UnknownText::BinaryInDiff);
        return;
    }
    let too_large = NewContents::Unknown(UnknownText::Limit(SyntaxLimit::Size));
    if patch.is_too_large {
        file.contents = too_large;
        return;
    }
    // A copy's hunks are against its source. They do not matter, since a new file has no fixes.
    let is_copy = adds_file && patch.name_style == NameStyle::RenameOrCopy;
    let hunks = if is_copy { &[] } else { patch.hunks.as_slice() };
    match file.bytes(base) {
        Ok(old) => {
            let patched = patch::apply(&old, hunks);
            file.rejected_hunks += patched.rejected_hunks;
            file.contents = if patched.text.len() > size_limit(&file.path) {
                too_large
            } else {
                NewContents::Text(patched.text)
            };
        }
        Err(cause) => file.contents = NewContents::Unknown(cause),
    }
}

/// A file that a diff starts from, as its `index 3f2a9c1..8b0e4d2` line names it.
struct BaseFile<'a> {
    path: String,
    abbreviated_blob: &'a str,
}

/// The newest commit on the head's line of first parents that has every file the diff starts from.
fn find_base(scope: &Scope, patches: &[FilePatch]) -> Option<Id> {
    let wanted = base_files(patches);
    if wanted.is_empty() {
        return None;
    }
    let repo = scope.repo();
    let mut id = scope.head.as_ref()?.id;
    for _ in 0..MAX_BASE_DISTANCE {
        let commit = repo.commit(&id)?;
        if wanted.iter().all(|file| has_file(repo, &commit.tree, file)) {
            return Some(commit.id);
        }
        id = *commit.parents.first()?;
    }
    None
}

/// In a series of patches, only the first to touch a file starts from the base's version of it.
fn base_files(patches: &[FilePatch]) -> Vec<BaseFile<'_>> {
    let mut files = Vec::new();
    let mut already_patched = FxHashSet::default();
    for patch in patches {
        let paths = PatchPaths::by_header(patch);
        if let Some(path) = paths.old
            && let Some(abbreviated_blob) = &patch.old_blob
            && !already_patched.contains(&path)
        {
            files.push(BaseFile {
                path,
                abbreviated_blob,
            });
        }
        if let Some(path) = paths.new {
            already_patched.insert(path);
        }
    }
    files
}

fn has_file(repo: &Repo, tree: &Id, file: &BaseFile<'_>) -> bool {
    repo.file_at(tree, &file.path)
        .is_some_and(|blob| blob.starts_with(file.abbreviated_blob))
}
