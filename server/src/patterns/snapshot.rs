//! A repository's files at one time: in a commit, or today.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::history::Scope;
use crate::model::Id;
use crate::paths;

#[derive(Clone, Copy)]
pub(super) struct FileSnapshot<'a> {
    scope: &'a Scope,
    /// `None` in a repository without commits, or when the clone lacks the commit.
    tree: Option<Id>,
    /// Whether a file in the working tree takes precedence over the one in `tree`.
    includes_working_tree: bool,
}

impl<'a> FileSnapshot<'a> {
    /// The head with the working tree on top, or only the revision if one was asked for.
    pub fn today(scope: &'a Scope) -> FileSnapshot<'a> {
        FileSnapshot {
            scope,
            tree: scope.head.as_ref().map(|head| head.tree),
            includes_working_tree: scope.options.rev.is_none(),
        }
    }

    pub fn at(scope: &'a Scope, commit: &Id) -> FileSnapshot<'a> {
        FileSnapshot {
            scope,
            tree: scope.facts.commit_info(commit).map(|info| info.tree),
            includes_working_tree: false,
        }
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        if self.includes_working_tree
            && let Some(text) = self.scope.working_copy(path)
        {
            return Some(text);
        }
        let repo = self.scope.repo();
        let blob = repo.file_at(&self.tree?, path)?;
        let bytes = repo.blob(&blob).content()?;
        Some(self.scope.facts.decode(path, bytes))
    }

    /// The names of the files directly in a folder, which need not exist.
    pub fn file_names_in(&self, folder: &str) -> BTreeSet<String> {
        let repo = self.scope.repo();
        let mut names = BTreeSet::new();
        if let Some(tree) = self.tree
            && let Some(subtree) = repo.folder_at(&tree, folder)
            && let Some(children) = repo.list_folder(&subtree)
        {
            for child in children {
                if !child.is_folder {
                    names.insert(child.name);
                }
            }
        }
        if self.includes_working_tree
            && let Some(root) = repo.root()
        {
            match names_on_disk(&paths::on_disk(root, folder)) {
                Ok(on_disk) => names.extend(on_disk),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => tracing::debug!("cannot list the folder {folder}: {error}"),
            }
        }
        names
    }
}

fn names_on_disk(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}
