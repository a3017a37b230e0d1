//! Tidies up after a repository's view (its fixes and their counts) has been replaced: rewrites the
//! fix-history pages, saves the index and frees memory.

use std::sync::Arc;

use super::page_store::{HistoryPage, PageStore};
use crate::evidence::TrackerExport;
use crate::history::Scope;
use crate::ledger::View;
use crate::threads;

pub struct ViewChangeJob {
    pub old: Option<View>,
    pub new: Option<View>,
    pub has_new_numbers: bool,
    pub pages: Arc<PageStore>,
    /// The repository's pages that the editor may still show.
    pub recent_pages: Vec<HistoryPage>,
}

impl ViewChangeJob {
    pub fn run(mut self) {
        if let Some(new) = &self.new {
            // An entry that was marked as not a fix must leave its page.
            if let Some(old) = &self.old
                && have_other_settings(&old.scope, &new.scope)
            {
                self.rewrite_pages(new);
            }
            new.scope.facts.save_and_free_memory();
        }
        self.old = None; // Its memory must be free before it can be returned to the system.
        if self.has_new_numbers {
            threads::return_memory();
        }
    }

    fn rewrite_pages(&self, view: &View) {
        for page in &self.recent_pages {
            if let Err(error) = self.pages.write(view, page) {
                tracing::warn!("a page of {} stays as it was: {error:#}", page.file.path);
            }
        }
    }
}

fn have_other_settings(old: &Scope, new: &Scope) -> bool {
    old.config.source != new.config.source
        || old.tracker().map(TrackerExport::digest) != new.tracker().map(TrackerExport::digest)
}
