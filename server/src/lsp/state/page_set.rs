//! The fix-history pages that the editor may show, and which of them must be written again.

use std::path::Path;

use super::document_set::DocumentSet;
use super::workspace::Workspace;
use crate::lsp::jobs::page_refresh::{PageFile, PageRefreshJob};

/// Some editors show a page without telling the server that wrote it. So this many of the latest
/// pages are kept up to date, beside those that are known to be open.
const MAX_RECENT_PAGES: usize = 8;

#[derive(Default)]
pub struct PageSet {
    /// Newest first.
    recent: Vec<PageFile>,
    outdated: Vec<PageFile>,
    /// One job runs at a time, so that older counts never overwrite newer ones.
    is_refreshing: bool,
}

impl PageSet {
    /// The counts may have changed while a command wrote the page, so it is looked at once more.
    pub fn written(&mut self, page: PageFile) {
        self.recent.retain(|other| *other != page);
        self.recent.insert(0, page.clone());
        self.recent.truncate(MAX_RECENT_PAGES);
        self.invalidate(page);
    }

    /// The page is left to the other windows, whose settings may differ.
    pub fn closed(&mut self, page: &PageFile) {
        self.recent.retain(|other| other != page);
    }

    pub fn invalidate(&mut self, page: PageFile) {
        if !self.outdated.contains(&page) {
            self.outdated.push(page);
        }
    }

    pub fn invalidate_all_of(&mut self, root: &Path, documents: &DocumentSet) {
        let mut pages = self.recent.clone();
        for document in documents.iter() {
            pages.extend(document.page_file());
        }
        for page in pages {
            if page.root == root {
                self.invalidate(page);
            }
        }
    }

    /// The job that is due, if any. A page waits until its repository's counts are current.
    pub fn start_refresh(&mut self, workspace: &Workspace) -> Option<PageRefreshJob> {
        if self.is_refreshing {
            return None;
        }
        let pages: Vec<PageFile> = self
            .outdated
            .extract_if(.., |page| !workspace.is_counting(&page.root))
            .collect();
        if pages.is_empty() {
            return None;
        }
        self.is_refreshing = true;
        Some(PageRefreshJob {
            pages,
            workspace: workspace.snapshot(),
        })
    }

    pub fn finish_refresh(&mut self) {
        self.is_refreshing = false;
    }
}
