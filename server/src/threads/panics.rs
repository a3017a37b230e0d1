//! Keeps a panic to the item that caused it.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::cancellation::is_cancellation;
use super::failures::{self, PassingFailure};
use super::faults;
use crate::log::WorkingOn;

/// The result of `work`, or `None` if it panicked.
///
/// The panic hook has logged the panic by then, and nothing derived from the `None` is stored.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(payload) if is_cancellation(&*payload) => resume_unwind(payload),
        Err(_) => {
            failures::report(PassingFailure::Panic);
            None
        }
    }
}

/// Like [`catch_panic`], and the log of a panic names `subject`: a file's path or a commit.
pub fn catch_panic_in<T>(subject: impl Display, work: impl FnOnce() -> T) -> Option<T> {
    let _named = WorkingOn::new(subject.to_string());
    catch_panic(|| {
        faults::panic_if_asked(&subject);
        work()
    })
}

/// Takes a lock, also after a caught panic under it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
