//! The head's files and their attributes, read one folder at a time.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::subtree::under_folder;
use crate::facts::MemoryCache;
use crate::git::{Attributes, Repo, TreeChild};
use crate::model::{Id, Shape};
use crate::paths::FolderSigns;

/// Few threads ask for folders at once, and fewer shards make a scope cheaper to open.
const MAP_SHARDS: usize = 8;

pub(super) struct HeadTree {
    /// `None` before the first commit.
    root: Option<Id>,
    /// The paths asked for so far. `None` for one that is no folder, or whose tree is missing.
    folders: MemoryCache<String, Option<Arc<TreeFolder>>>,
}

struct TreeFolder {
    objects: FxHashMap<String, TreeObject>,
    /// The rules of its own `.gitattributes`.
    attributes: Attributes,
    signs: FolderSigns,
}

#[derive(Clone, Copy)]
enum TreeObject {
    File(Id),
    Folder(Id),
}

/// What the `linguist-*` attributes say of a file. `None` means that they say nothing.
#[derive(Default)]
pub(super) struct LinguistMarks {
    pub is_generated: Option<bool>,
    pub is_documentation: Option<bool>,
}

impl HeadTree {
    pub fn new(root: Option<Id>) -> HeadTree {
        HeadTree {
            root,
            folders: MemoryCache::with_shards(MAP_SHARDS),
        }
    }

    pub fn blob(&self, repo: &Repo, path: &str) -> Option<Id> {
        match self.object(repo, path)? {
            TreeObject::File(blob) => Some(blob),
            TreeObject::Folder(_) => None,
        }
    }

    /// The empty path is the root, which is always a folder.
    pub fn is_folder(&self, repo: &Repo, path: &str) -> bool {
        path.is_empty() || matches!(self.object(repo, path), Some(TreeObject::Folder(_)))
    }

    /// The one path of the head that is another spelling of `path`.
    ///
    /// On macOS and Windows, the folder that git calls `Src` can be `src` on disk. And macOS may
    /// give the `é` of a name as an `e` and an accent, where git has one character.
    pub fn respelled(&self, repo: &Repo, path: &str) -> Option<String> {
        let ignores_case = repo.ignores_case();
        if !ignores_case && path.is_ascii() {
            return None;
        }
        // Git can have both `Src` and `src`, each with files of its own.
        let mut found = vec![String::new()];
        for name in path.split('/') {
            let wanted = loose_name(name, ignores_case);
            for parent in std::mem::take(&mut found) {
                let Some(folder) = self.folder(repo, &parent) else {
                    continue;
                };
                for own_name in folder.objects.keys() {
                    if loose_name(own_name, ignores_case) == wanted {
                        found.push(under_folder(&parent, own_name));
                    }
                }
            }
        }
        if found.len() == 1 { found.pop() } else { None }
    }

    /// Whether the clone lacks a tree on the way to `path`.
    pub fn is_behind_missing_tree(&self, repo: &Repo, path: &str) -> bool {
        if self.root.is_none() {
            return false;
        }
        folders_above(path)
            .any(|(folder, _)| self.is_folder(repo, folder) && self.folder(repo, folder).is_none())
    }

    /// As in git, the `.gitattributes` nearest to the file has the last word.
    pub fn linguist_marks(&self, repo: &Repo, path: &str) -> LinguistMarks {
        let mut marks = LinguistMarks::default();
        for (folder, path_from_there) in folders_above(path) {
            let Some(folder) = self.folder(repo, folder) else {
                break;
            };
            if let Some(is_set) = folder.attributes.is_set(path_from_there, Shape::Generated) {
                marks.is_generated = Some(is_set);
            }
            if let Some(is_set) = folder.attributes.is_set(path_from_there, Shape::DocOnly) {
                marks.is_documentation = Some(is_set);
            }
        }
        marks
    }

    /// A folder that the head lacks has no signs.
    pub fn signs(&self, repo: &Repo, folder: &str) -> FolderSigns {
        match self.folder(repo, folder) {
            Some(folder) => folder.signs,
            None => FolderSigns::default(),
        }
    }

    fn object(&self, repo: &Repo, path: &str) -> Option<TreeObject> {
        if path.is_empty() {
            return self.root.map(TreeObject::Folder);
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.folder(repo, folder)?.objects.get(name).copied()
    }

    fn folder(&self, repo: &Repo, path: &str) -> Option<Arc<TreeFolder>> {
        self.folders
            .get_or_load(path, || match self.object(repo, path)? {
                TreeObject::Folder(tree) => read_folder(repo, tree).map(Arc::new),
                TreeObject::File(_) => None,
            })
    }
}

fn loose_name(name: &str, ignores_case: bool) -> String {
    let composed: String = name.nfc().collect();
    if ignores_case {
        composed.to_lowercase()
    } else {
        composed
    }
}

/// `None` when the clone lacks the tree.
fn read_folder(repo: &Repo, tree: Id) -> Option<TreeFolder> {
    let mut objects = FxHashMap::default();
    for TreeChild {
        name,
        id,
        is_folder,
    } in repo.list_folder(&tree)?
    {
        let object = if is_folder {
            TreeObject::Folder(id)
        } else {
            TreeObject::File(id)
        };
        objects.insert(name, object);
    }
    let mut attributes = Attributes::default();
    if let Some(TreeObject::File(blob)) = objects.get(".gitattributes")
        && let Some(text) = repo.blob(blob).content()
    {
        attributes = Attributes::parse(&text);
    }
    Some(TreeFolder {
        signs: signs_of(&objects),
        objects,
        attributes,
    })
}

fn signs_of(objects: &FxHashMap<String, TreeObject>) -> FolderSigns {
    let mut files = Vec::new();
    let mut subfolders = Vec::new();
    for (name, object) in objects {
        match object {
            TreeObject::File(_) => files.push(name.as_str()),
            TreeObject::Folder(_) => subfolders.push(name.as_str()),
        }
    }
    FolderSigns::new(&files, &subfolders)
}

/// Each folder that holds `path`, from the root down, with the rest of the path. For `a/b.c` these
/// are `("", "a/b.c")` and `("a", "b.c")`.
fn folders_above(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let below_root = path
        .match_indices('/')
        .map(|(slash, _)| (&path[..slash], &path[slash + 1..]));
    std::iter::once(("", path)).chain(below_root)
}
