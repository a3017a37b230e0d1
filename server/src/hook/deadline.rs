//! Waits for slow work only as long as an edit can wait.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use crate::threads::{self, Priority};

/// Does `work` on a thread that is left behind if the deadline passes first.
pub fn finish_before<T: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, RecvTimeoutError> {
    let (sender, receiver) = mpsc::channel();
    threads::start_workers(Priority::Normal);
    threads::spawn(move || {
        if sender.send(work()).is_err() {
            tracing::debug!("some work was done after the hook had stopped waiting for it");
        }
    });
    receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()))
}
