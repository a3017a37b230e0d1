//! What each thread is working on, so that a panic can name the file or commit that caused it.

use std::cell::RefCell;

thread_local! {
    static SUBJECT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Names this thread's subject until it is dropped.
pub struct WorkingOn {
    outer_subject: Option<String>,
}

impl WorkingOn {
    pub fn new(subject: String) -> WorkingOn {
        WorkingOn {
            outer_subject: SUBJECT.replace(Some(subject)),
        }
    }
}

impl Drop for WorkingOn {
    fn drop(&mut self) {
        SUBJECT.set(self.outer_subject.take());
    }
}

/// This thread's subject. A thread that is shutting down has none.
pub(super) fn current() -> Option<String> {
    SUBJECT
        .try_with(|subject| subject.borrow().clone())
        .unwrap_or(None)
}
