//! Rewrites fix-history pages with a repository's latest counts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::page_record::PageRecord;
use super::page_store;
use crate::history::resolve_links;
use crate::lsp::protocol::uri;
use crate::lsp::state::snapshot::{IndexedRepository, WorkspaceSnapshot, editor_uri};
use crate::threads::catch_panic;

/// A page on disk.
#[derive(Clone, PartialEq, Eq)]
pub struct PageFile {
    pub path: PathBuf,
    /// The repository that it is about.
    pub root: PathBuf,
}

pub struct PageRefreshJob {
    pub pages: Vec<PageFile>,
    pub workspace: WorkspaceSnapshot,
}

impl PageRefreshJob {
    pub fn run(self) {
        for repository in &self.workspace.repositories {
            for page in &self.pages {
                if page.root == repository.root
                    && let Some(Err(error)) = catch_panic(|| self.refresh(&page.path, repository))
                {
                    tracing::warn!("{} stays as it was: {error:#}", page.path.display());
                }
            }
        }
    }

    fn refresh(&self, page: &Path, repository: &IndexedRepository) -> Result<()> {
        let Some(mut record) = PageRecord::of_page(page) else {
            return Ok(());
        };
        let view = &repository.view;
        record.follow(view);
        let file = repository.file_on_disk(&record.path);
        let recorded = uri::to_path(&record.file_uri);
        if recorded.is_none_or(|recorded| resolve_links(&recorded) != file) {
            record.file_uri =
                editor_uri(&self.workspace.folders, &file).context("its file has no URI")?;
        }
        page_store::rewrite(page, view, &record)?;
        view.scope.facts.save_and_free_memory();
        Ok(())
    }
}
