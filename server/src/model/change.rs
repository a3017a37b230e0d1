//! One file that differs between two trees.

use serde::{Deserialize, Serialize};

use super::id::Id;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    /// The earlier path, once renames have been detected.
    pub renamed_from: Option<String>,
    /// The blob before; an added file has none.
    pub old: Option<Id>,
    /// The blob after; a deleted file has none.
    pub new: Option<Id>,
    /// A symbolic link or a submodule.
    pub is_link: bool,
}

impl Change {
    /// The change to `path` among `changes`, which are sorted by path.
    pub fn find<'a>(changes: &'a [Change], path: &str) -> Option<&'a Change> {
        match changes.binary_search_by(|change| change.path.as_str().cmp(path)) {
            Ok(index) => Some(&changes[index]),
            Err(_) => None,
        }
    }

    pub fn old_path(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    /// The same change, with `convert` applied to its new path and to its old one.
    pub fn with_paths(&self, convert: impl Fn(&str) -> String) -> Change {
        Change {
            path: convert(&self.path),
            renamed_from: self.renamed_from.as_deref().map(&convert),
            ..*self
        }
    }

    pub fn is_addition(&self) -> bool {
        self.old.is_none()
    }

    pub fn is_deletion(&self) -> bool {
        self.new.is_none()
    }

    /// The old and the new blob, when the file existed before and after and its contents differ.
    pub fn edited(&self) -> Option<(Id, Id)> {
        match (self.old, self.new) {
            (Some(old), Some(new)) if old != new => Some((old, new)),
            _ => None,
        }
    }
}
