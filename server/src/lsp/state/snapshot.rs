//! What a request is answered from: shared values that later events do not change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use tower_lsp_server::ls_types::Uri;

use crate::history::resolve_links;
use crate::ledger::View;
use crate::lsp::jobs::discovery::RepositoryFile;
use crate::lsp::jobs::fix_guard::GuardWarning;
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::jobs::undo::UndoWarning;
use crate::lsp::protocol::buffer::Buffer;
use crate::lsp::protocol::capabilities::EditorSupport;
use crate::lsp::protocol::settings::EditorSettings;
use crate::lsp::protocol::uri;
use crate::paths;

/// One document, with the text and the settings that it had when the request arrived.
pub struct DocumentSnapshot {
    pub uri: Uri,
    pub buffer: Arc<Buffer>,
    /// The editor's version of `buffer`; `None` if it has a later text, or has not opened the file.
    pub version: Option<i32>,
    /// The fix counts at their positions in `buffer`; `None` for a file that shows none.
    pub layout: Option<Arc<FileLayout>>,
    pub guard_warnings: Arc<[GuardWarning]>,
    /// The undone fixes, at their lines in `buffer`.
    pub undo_warnings: Arc<[UndoWarning]>,
    /// For a fix-history page, the file that it is about.
    pub page_subject: Option<Uri>,
    pub settings: EditorSettings,
    pub support: EditorSupport,
    pub history: Result<FileInView, NoHistory>,
}

/// The fixes of a document cannot be read, as outside a repository or before its first index.
pub struct NoHistory {
    /// A sentence for the user.
    pub reason: String,
}

impl NoHistory {
    pub fn because(reason: &str) -> NoHistory {
        NoHistory {
            reason: reason.to_owned(),
        }
    }
}

/// A file, and the view (its repository's fixes and their counts) in which to look it up.
#[derive(Clone)]
pub struct FileInView {
    pub view: View,
    pub file: RepositoryFile,
}

/// Every repository whose index is complete.
pub struct WorkspaceSnapshot {
    pub repositories: Vec<IndexedRepository>,
    pub folders: Vec<FolderPaths>,
}

impl WorkspaceSnapshot {
    /// The repository that the editor names by its root.
    pub fn repository_at(&self, root: &Uri) -> anyhow::Result<&IndexedRepository> {
        let root = uri::to_path(root).map(|root| resolve_links(&root));
        self.repositories
            .iter()
            .find(|repository| Some(&repository.root) == root.as_ref())
            .context("This repository's history has not been read yet.")
    }
}

pub struct IndexedRepository {
    pub root: PathBuf,
    pub view: View,
}

impl IndexedRepository {
    /// Where the head's file at `path` is on disk, also after a `git mv` that is not committed.
    pub fn file_on_disk(&self, path: &str) -> PathBuf {
        paths::on_disk(&self.root, self.view.scope.current_path(path))
    }
}

/// A workspace folder, which the editor may have opened through a link.
#[derive(Clone)]
pub struct FolderPaths {
    pub as_opened: PathBuf,
    pub real: PathBuf,
}

/// The URI by which the editor knows the file at `real`. If it opened `/shop`, a link to
/// `/mnt/shop`, then it knows `/mnt/shop/pay.py` as `file:///shop/pay.py`.
pub fn editor_uri(folders: &[FolderPaths], real: &Path) -> Option<Uri> {
    for folder in folders {
        if let Ok(rest) = real.strip_prefix(&folder.real) {
            // Unlike `join`, this adds no slash when the rest is empty.
            let parts = folder.as_opened.components().chain(rest.components());
            return uri::from_path(&parts.collect::<PathBuf>());
        }
    }
    uri::from_path(real)
}
