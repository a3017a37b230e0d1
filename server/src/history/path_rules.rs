//! What a path says about a file: whether it is product code, a test, documentation or generated.

use super::head_tree::HeadTree;
use crate::config::Config;
use crate::facts::GeneratedHeader;
use crate::git::Repo;
use crate::model::{Shape, text};
use crate::paths::{self, FolderSigns, HeadFiles};

#[derive(Clone, Copy)]
pub(super) struct PathRole {
    /// What a change to the file is, at most: `CodeFix` for product code.
    pub shape: Shape,
    /// Whether a "do not edit" header may still show the file to be generated.
    pub header: GeneratedHeader,
}

/// Asks the config first, then the `linguist-*` attributes, and last the repository's structure.
pub(super) fn judge_path(repo: &Repo, config: &Config, tree: &HeadTree, path: &str) -> PathRole {
    if let Some(shape) = config.shapes.of(path) {
        return PathRole::settled(shape);
    }
    let marks = tree.linguist_marks(repo, path);
    if marks.is_generated == Some(true) {
        return PathRole::settled(Shape::Generated);
    }
    if marks.is_documentation == Some(true) {
        return PathRole::settled(Shape::DocOnly);
    }
    // An attribute that is unset, as in `vendor/** -linguist-vendored`, overrules the name.
    let denied = paths::DeniedShapes {
        generated: marks.is_generated.is_some(),
        documentation: marks.is_documentation.is_some(),
    };
    PathRole {
        shape: paths::conventional_shape(path, denied, &HeadTreeFiles { repo, tree }),
        header: if denied.generated {
            GeneratedHeader::Ignore
        } else {
            GeneratedHeader::Respect
        },
    }
}

impl PathRole {
    /// The role of a file whose shape the repository states, so that its contents have no say.
    fn settled(shape: Shape) -> PathRole {
        PathRole {
            shape,
            header: GeneratedHeader::Ignore,
        }
    }
}

struct HeadTreeFiles<'a> {
    repo: &'a Repo,
    tree: &'a HeadTree,
}

impl HeadFiles for HeadTreeFiles<'_> {
    fn signs(&self, folder: &str) -> FolderSigns {
        self.tree.signs(self.repo, folder)
    }

    fn has_file(&self, path: &str) -> bool {
        self.tree.blob(self.repo, path).is_some()
    }

    fn text(&self, path: &str) -> Option<String> {
        let blob = self.tree.blob(self.repo, path)?;
        let bytes = self.repo.blob(&blob).content()?;
        Some(text::decode(&bytes).into_owned())
    }
}
