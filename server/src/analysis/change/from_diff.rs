//! Lays a saved diff over the head: which of its files each name means, and what the hunks make of them.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::source::{After, Edited, at};
use crate::diff::patch::{self, FilePatch, NameStyle};
use crate::history::Scope;
use crate::model::{Commit, Id, Limit};
use crate::paths;

/// How many commits back the base of a diff is looked for.
const MAX_DISTANCE: usize = 1_000;

/// The head's files, with the patches so far laid over them.
struct Overlay<'a> {
    scope: &'a Scope,
    folder: &'a str,
    files: BTreeMap<String, Edited>,
}

fn decoded(name: Option<&Vec<u8>>) -> Option<String> {
    name.map(|name| paths::decode(name).trim_start_matches("./").to_owned())
}

/// The name without its first folder.
fn unprefixed(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, rest)| rest)
}

impl Overlay<'_> {
    fn has(&self, path: &str) -> bool {
        self.files.get(path).map_or_else(
            || self.scope.blob(path).is_some(),
            |file| !matches!(file.after, After::Deleted),
        )
    }

    /// The existing file that a name means, from the root or from where the user stands.
    fn find(&self, name: &str) -> Option<String> {
        let root = self
            .scope
            .repo()
            .root()
            .and_then(|root| std::path::Path::new(name).strip_prefix(root).ok());
        let near = format!("{}/{name}", self.folder);
        [
            root.map_or_else(|| name.to_owned(), paths::from_relative),
            near,
        ]
        .into_iter()
        .find(|path| self.has(path))
    }

    /// The file's path before and after the patch.
    fn paths(&self, patch: &FilePatch) -> (Option<String>, Option<String>) {
        let (old, new) = (
            decoded(patch.old_name.as_ref()),
            decoded(patch.new_name.as_ref()),
        );
        if patch.name_style == NameStyle::RenameOrCopy {
            return (old, new);
        }
        let looks_prefixed = match (&old, &new) {
            (Some(old), Some(new)) => {
                old != new && old.contains('/') && unprefixed(old) == unprefixed(new)
            }
            (Some(name), None) => {
                name.starts_with("a/") && (self.has(unprefixed(name)) || !self.has(name))
            }
            (None, name) => name.as_ref().is_some_and(|name| name.starts_with("b/")),
        };
        let names = || old.iter().chain(&new);
        let mut spellings: Vec<&str> = names()
            .map(String::as_str)
            .chain(names().map(|name| unprefixed(name)))
            .collect();
        let is_prefixed = patch.name_style == NameStyle::Prefixed
            || (patch.name_style == NameStyle::Unknown && looks_prefixed);
        spellings.rotate_left(if is_prefixed { names().count() } else { 0 });
        let found = old
            .as_ref()
            .and_then(|_| spellings.iter().find_map(|name| self.find(name)));
        let path = found.or_else(|| spellings.first().map(|name| (*name).to_owned()));
        (old.as_ref().and(path.clone()), new.as_ref().and(path))
    }

    /// Takes a file out as it stands; one that is nowhere counts as empty.
    fn take(&mut self, path: &str) -> Edited {
        self.files.remove(path).unwrap_or_else(|| {
            let blob = self.scope.blob(path);
            let (old_path, after) = (
                blob.map(|_| path.to_owned()),
                blob.map_or(After::Deleted, After::Blob),
            );
            Edited {
                path: path.to_owned(),
                old_path,
                after,
                misfits: 0,
            }
        })
    }

    fn lay(&mut self, patch: &FilePatch) {
        let (old, new) = self.paths(patch);
        let Some(path) = old.as_ref().or(new.as_ref()) else {
            return;
        };
        let mut file = self.take(path);
        // A copy's hunks are against its source, and it starts clean anyway.
        let (is_added, edits) = (
            old.is_none(),
            if old.is_none() && patch.name_style == NameStyle::RenameOrCopy {
                &[][..]
            } else {
                &patch.hunks
            },
        );
        if is_added && !matches!(file.after, After::Deleted) {
            file.misfits += 1;
        } else {
            file.after = match file.text(self.scope) {
                _ if new.is_none() => After::Deleted,
                _ if patch.is_binary => After::Unread(Limit::NoGrammar),
                Ok(text) => {
                    let patched = patch::apply(&text, edits);
                    file.misfits += patched.rejected_hunks;
                    After::Text(patched.text)
                }
                Err(limit) => After::Unread(limit),
            };
        }
        file.path = new.unwrap_or(file.path);
        self.files.insert(file.path.clone(), file);
    }
}

fn laid_over(scope: &Scope, folder: &str, patches: &[FilePatch]) -> Vec<Edited> {
    let mut overlay = Overlay {
        scope,
        folder,
        files: BTreeMap::new(),
    };
    patches.iter().for_each(|patch| overlay.lay(patch));
    overlay
        .files
        .into_values()
        .filter(|file| !file.is_no_change(scope))
        .collect()
}

/// The newest first parent of the head that has the versions which git made the diff from.
fn origin(scope: &Scope, patches: &[FilePatch]) -> Option<Id> {
    let (mut seen, mut versions) = (FxHashSet::default(), Vec::new());
    for patch in patches {
        let is_prefixed = patch.name_style == NameStyle::Prefixed;
        let path = |name| {
            decoded(name).map(|name| {
                if is_prefixed {
                    unprefixed(&name).to_owned()
                } else {
                    name
                }
            })
        };
        // In a series, later patches start from what earlier ones left.
        versions.extend(
            path(patch.old_name.as_ref())
                .filter(|path| !seen.contains(path))
                .zip(patch.old_blob.as_ref()),
        );
        seen.extend(path(patch.new_name.as_ref()));
    }
    let repo = scope.repo();
    let head = versions.first().and(repo.commit(&scope.head.as_ref()?.id));
    let line = std::iter::successors(head, |commit| repo.commit(commit.parents.first()?));
    let has_all = |commit: &Commit| {
        versions.iter().all(|(path, blob)| {
            repo.file_at(&commit.tree, path)
                .is_some_and(|id| id.starts_with(blob))
        })
    };
    line.take(MAX_DISTANCE)
        .find(has_all)
        .map(|commit| commit.id)
}

/// The diff's base, which is the head unless the diff was committed or overtaken since, and its files.
pub(super) fn read(scope: &Scope, folder: &str, diff: &[u8]) -> Result<(Scope, Vec<Edited>)> {
    let patches = patch::parse(diff)?;
    let files = laid_over(scope, folder, &patches);
    let Some(origin) = files
        .iter()
        .find(|file| file.misfits > 0)
        .and_then(|_| origin(scope, &patches))
    else {
        return Ok((scope.clone(), files));
    };
    let base = at(scope, Some(origin))?;
    let files = laid_over(&base, folder, &patches);
    Ok((base, files))
}
