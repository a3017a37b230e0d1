//! Words what keeps a repository's counts empty or incomplete.

use crate::lsp::jobs::indexing::CompleteView;
use crate::lsp::protocol::extensions::{Notice, NoticeKind};
use crate::model::{Completeness, date};

/// What bends these counts, the weightiest first.
pub fn of_counts(complete: &CompleteView) -> Vec<Notice> {
    let view = &complete.view;
    let clock = &view.scope.clock;
    let Some(head) = &view.scope.head else {
        return vec![Notice::new(
            NoticeKind::NoCommits,
            "There is no commit yet.",
        )];
    };

    let mut notices = Vec::new();
    if complete.totals.is_stale {
        notices.push(silence(NoticeKind::Dormant, head.time));
    } else if let Some(newest) = clock.quiet_since() {
        notices.push(silence(NoticeKind::Quiet, newest));
    }
    match view.completeness() {
        Completeness::Complete => {}
        Completeness::Shallow => notices.push(Notice::new(
            NoticeKind::Shallow,
            "The clone is shallow; run git fetch --unshallow.",
        )),
        Completeness::Partial => notices.push(Notice::new(
            NoticeKind::Partial,
            "The clone is partial; run git fetch --refetch --no-filter.",
        )),
    }
    if notices.is_empty() && complete.totals.files == 0 {
        let message = format!(
            "No fix counts in the last {}{}; try a longer window.",
            clock.window(),
            clock.as_of_suffix()
        );
        notices.push(Notice::new(NoticeKind::NoFixes, &message));
    }
    notices
}

fn silence(kind: NoticeKind, newest: i64) -> Notice {
    let message = format!("No commit since {}; set asOf to \"tip\".", date(newest));
    Notice::new(kind, &message)
}
