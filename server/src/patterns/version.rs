//! A repository's files at one time: in a commit, or today.

use crate::model::Id;
use crate::paths;
use crate::view::Scope;

#[derive(Clone, Copy)]
pub struct Version<'a> {
    scope: &'a Scope,
    tree: Option<Id>,
    /// The working copy comes before the tree.
    is_live: bool,
}

impl<'a> Version<'a> {
    pub fn today(scope: &'a Scope) -> Version<'a> {
        Version {
            scope,
            tree: scope.head.as_ref().map(|head| head.tree),
            is_live: scope.options.rev.is_none(),
        }
    }

    pub fn at(scope: &'a Scope, commit: &Id) -> Version<'a> {
        Version {
            scope,
            tree: scope.facts.commit_info(commit).map(|note| note.tree),
            is_live: false,
        }
    }

    /// The names of the files directly in a folder; some may come twice.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let repo = self.scope.repo();
        let committed = self
            .tree
            .and_then(|tree| repo.children(&repo.folder_at(&tree, folder)?))
            .into_iter()
            .flatten();
        let root = repo.root().filter(|_| self.is_live);
        let on_disk = root
            .and_then(|root| paths::on_disk(root, folder).read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let names = committed.filter(|child| !child.2).map(|child| child.0);
        names
            .chain(on_disk.filter_map(|entry| entry.file_name().into_string().ok()))
            .collect()
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let repo = self.scope.repo();
        let live = self
            .is_live
            .then(|| self.scope.working_copy(path))
            .flatten();
        live.or_else(|| repo.blob(&repo.file_at(&self.tree?, path)?).content())
    }
}
