//! Hands an indexer's results to the session. The lock is held to look and to store, never to read history.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, MutexGuard};

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::MessageType;

use super::Wake;
use crate::lsp::marks::Marks;
use crate::lsp::repository::{Standing, Summary};
use crate::lsp::session::{Session, State};
use crate::lsp::{diagnostics, views};
use crate::threads::{self, guarded};
use crate::view::{Scope, View};

pub struct Handover {
    pub session: Arc<Session>,
    pub root: PathBuf,
    pub sender: Arc<Sender<Wake>>,
}

impl Handover {
    /// `None` once the repository has been dropped.
    fn state(&self) -> Option<MutexGuard<'_, State>> {
        let state = self.session.state();
        Arc::ptr_eq(&state.repositories.get(&self.root)?.indexer, &self.sender).then_some(state)
    }

    fn with_standing<T>(&self, work: impl FnOnce(&mut Standing) -> T) -> Option<T> {
        Some(work(
            &mut self.state()?.repositories.get_mut(&self.root)?.standing,
        ))
    }

    fn open_paths(&self) -> Vec<String> {
        let mut state = self.session.state();
        state
            .documents_in(&self.root)
            .filter_map(|document| Some(document.home.as_ref()?.path.clone()))
            .collect()
    }

    pub fn message(&self) -> String {
        let state = self.session.state();
        state
            .repositories
            .get(&self.root)
            .map(|repository| repository.message().to_owned())
            .unwrap_or_default()
    }

    /// When the fixes of the open files landed.
    pub fn fix_times(&self) -> Vec<i64> {
        let mut state = self.session.state();
        let marks = state
            .documents_in(&self.root)
            .filter_map(|document| document.marks().cloned());
        marks.flat_map(|marks| marks.fix_times.clone()).collect()
    }

    /// Gives each document whose path `is_wanted` its marks from `view`, and has the editor ask for them.
    fn mark(&self, view: Option<&View>, is_wanted: impl Fn(&String) -> bool) {
        let read = |path: String| (guarded(|| Marks::of(view?, &path)).flatten(), path);
        let wanted = self.open_paths().into_iter().filter(is_wanted);
        let marks: FxHashMap<_, _> = wanted
            .map(read)
            .map(|(marks, path)| (path, marks))
            .collect();
        let Some(mut state) = self.state() else {
            return;
        };
        for document in state.documents_in(&self.root) {
            if let Some(marks) = document
                .home
                .as_ref()
                .and_then(|home| marks.get(&home.path))
            {
                document.set_marks(marks.clone());
            }
        }
        if !marks.is_empty() {
            state.editor.refresh_counts();
        }
    }

    /// Counts the open files that have no view yet. Beside a full build, which fills the pool, it uses threads of its own.
    pub fn focus(&self, scope: &Scope, is_beside_build: bool) {
        let mut paths = self.open_paths();
        self.with_standing(|standing| {
            paths.retain(
                |path| matches!(standing, Standing::Indexing(early) if !early.contains_key(path)),
            );
        });
        paths.retain(|path| scope.blob(path).is_some() && scope.is_product(path));
        paths.sort_unstable();
        paths.dedup();
        if paths.is_empty() {
            return;
        }
        let count = || guarded(|| View::focused(scope.clone(), &paths));
        let Some(view) = (if is_beside_build {
            threads::apart(count)
        } else {
            count()
        }) else {
            return;
        };
        self.with_standing(|standing| {
            if let Standing::Indexing(early) = standing {
                early.extend(paths.iter().map(|path| (path.clone(), view.clone())));
            }
        });
        self.mark(Some(&view), |path| paths.contains(path));
    }

    /// Says how the repository stands, if that is news, and gives the documents what follows from it.
    pub fn stand(&self, standing: Standing) {
        let view = if let Standing::Ready(view, _) = &standing {
            Some(View::clone(view))
        } else {
            None
        };
        let (before, is_failure) = (self.message(), matches!(standing, Standing::Unavailable(_)));
        // Dropping the old view closes its index, so that happens outside the lock.
        let Some(_old) = self.with_standing(|own| std::mem::replace(own, standing)) else {
            return;
        };
        let message = self.message();
        if view.is_some() || message != before {
            self.mark(view.as_ref(), |_| true);
        }
        let state = self.session.state();
        views::announce(&state);
        match message != before {
            true if is_failure && !state.editor.can.takes_status => {
                state.editor.tell(MessageType::WARNING, &message)
            }
            true => state
                .editor
                .log(&format!("{}: {message}", self.root.display())),
            false => {}
        }
    }

    pub fn show(&self, view: &View) {
        self.stand(Standing::Ready(Box::new(view.clone()), Summary::of(view)));
    }

    /// Replaces the view by one with the same numbers.
    pub fn swap(&self, view: &View) {
        self.with_standing(|standing| match standing {
            Standing::Ready(own, _) => Some(std::mem::replace(&mut **own, view.clone())),
            _ => None,
        });
    }

    /// Publishes the Hints of each document that has changed; with a view, those of the fix guard too.
    pub fn review(&self, view: Option<&View>) {
        let Some(mut state) = self.state() else {
            return;
        };
        let view = view.filter(|_| state.settings.fix_guard);
        let changed = state
            .documents_in(&self.root)
            .filter(|document| document.breaches.is_none());
        let changed: Vec<_> = changed
            .map(|document| {
                (
                    document.uri.clone(),
                    document.text().clone(),
                    document.marks().cloned(),
                )
            })
            .collect();
        drop(state);
        for (uri, text, marks) in changed {
            let breaches = view
                .zip(marks)
                .map(|(view, marks)| marks.breaches(view, &text))
                .unwrap_or_default();
            let state = &mut *self.session.state();
            if let Some(document) = state
                .documents
                .get_mut(&uri)
                .filter(|now| Arc::ptr_eq(now.text(), &text))
            {
                document.breaches = Some(breaches);
                diagnostics::publish(document, &state.settings, &state.editor);
            }
        }
    }
}
