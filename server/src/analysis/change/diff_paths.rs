//! Works out which file of the repository a name in a saved diff means.
//!
//! The name `a/pay.py` may mean `pay.py` with git's prefix, or a file in a folder named `a`. It may
//! also be absolute, or relative to the folder in which the user ran `diff -u`.

use std::collections::BTreeMap;
use std::path::Path;

use super::pending::PendingFile;
use crate::diff::patch::{FilePatch, NameStyle};
use crate::history::Scope;
use crate::paths;

/// A file before and after a patch. An added file has no `old`, and a deleted one no `new`.
pub struct PatchPaths {
    pub old: Option<String>,
    pub new: Option<String>,
}

impl PatchPaths {
    /// The names as the patch has them, with any prefix but `./`.
    fn as_written(patch: &FilePatch) -> PatchPaths {
        PatchPaths {
            old: patch.old_name.as_deref().map(decode_name),
            new: patch.new_name.as_deref().map(decode_name),
        }
    }

    /// The paths by the patch's git header alone, without a look at which files exist.
    pub fn by_header(patch: &FilePatch) -> PatchPaths {
        let names = PatchPaths::as_written(patch);
        if patch.name_style != NameStyle::Prefixed {
            return names;
        }
        PatchPaths {
            old: names.old.map(|name| without_first_folder(&name).to_owned()),
            new: names.new.map(|name| without_first_folder(&name).to_owned()),
        }
    }
}

/// Resolves names by the files that exist at one point of a diff.
pub struct PathResolver<'a> {
    pub base: &'a Scope,
    /// Where the user stands.
    pub folder: &'a str,
    /// The files that earlier patches of the diff have changed.
    pub patched: &'a BTreeMap<String, PendingFile>,
}

impl PathResolver<'_> {
    pub fn resolve(&self, patch: &FilePatch) -> PatchPaths {
        let names = PatchPaths::as_written(patch);
        let is_prefixed = match patch.name_style {
            NameStyle::RenameOrCopy => return names,
            NameStyle::Prefixed => true,
            NameStyle::Unprefixed => false,
            NameStyle::Unknown => self.looks_prefixed(&names),
        };
        // This is no rename, so both names mean one file, even `pay.py.orig` and `pay.py`.
        let mut written: Vec<&str> = Vec::new();
        if let Some(old) = &names.old {
            written.push(old);
        }
        if let Some(new) = &names.new {
            written.push(new);
        }
        let stripped: Vec<&str> = written
            .iter()
            .map(|name| without_first_folder(name))
            .collect();
        let likeliest_first = if is_prefixed {
            [stripped, written].concat()
        } else {
            [written, stripped].concat()
        };

        let mut path = likeliest_first.first().map(|&name| name.to_owned());
        if names.old.is_some()
            && let Some(existing) = likeliest_first.iter().find_map(|name| self.find_file(name))
        {
            path = Some(existing);
        }
        PatchPaths {
            old: names.old.and(path.clone()),
            new: names.new.and(path),
        }
    }

    /// Guesses whether names without a git header start with a folder such as `a/` or `old/`.
    fn looks_prefixed(&self, names: &PatchPaths) -> bool {
        match (&names.old, &names.new) {
            (Some(old), Some(new)) => {
                let same_below = without_first_folder(old) == without_first_folder(new);
                old != new && old.contains('/') && same_below
            }
            (Some(deleted), None) => match deleted.strip_prefix("a/") {
                Some(stripped) => self.exists(stripped) || !self.exists(deleted),
                None => false,
            },
            (None, Some(added)) => added.starts_with("b/"),
            (None, None) => false,
        }
    }

    /// The existing file that a name means: from the root, or else from where the user stands.
    fn find_file(&self, name: &str) -> Option<String> {
        let from_root = self.relative_to_root(name);
        if self.exists(&from_root) {
            return Some(from_root);
        }
        let from_folder = format!("{}/{name}", self.folder);
        if self.exists(&from_folder) {
            return Some(from_folder);
        }
        None
    }

    /// Takes the working tree's own path off an absolute name.
    fn relative_to_root(&self, name: &str) -> String {
        if let Some(root) = self.base.repo().root()
            && let Ok(relative) = Path::new(name).strip_prefix(root)
        {
            return paths::from_relative(relative);
        }
        name.to_owned()
    }

    fn exists(&self, path: &str) -> bool {
        match self.patched.get(path) {
            Some(file) => !file.is_deleted(),
            None => self.base.blob(path).is_some(),
        }
    }
}

fn decode_name(name: &[u8]) -> String {
    paths::decode(name).trim_start_matches("./").to_owned()
}

fn without_first_folder(name: &str) -> &str {
    match name.split_once('/') {
        Some((_folder, rest)) => rest,
        None => name,
    }
}
