//! Stops work whose answer nobody waits for any more.
//!
//! All long work reads git objects or working copies, so that is where it is stopped. The reader
//! unwinds the stack, as a panic would but without a report. No function in between has to know,
//! and nothing that was half computed is stored.

use std::any::Any;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Its clones are cancelled together.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Cancels when it is dropped, as it is with the future of a cancelled request.
pub struct CancelOnDrop(Cancellation);

/// What the stack is unwound with.
struct Cancelled;

impl Cancellation {
    pub fn on_drop(&self) -> CancelOnDrop {
        CancelOnDrop(self.clone())
    }

    /// Does not return if the work has been cancelled.
    pub fn stop_if_cancelled(&self) {
        if self.0.load(Relaxed) {
            tracing::debug!("cancelled work stops");
            resume_unwind(Box::new(Cancelled));
        }
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        let CancelOnDrop(Cancellation(is_cancelled)) = self;
        is_cancelled.store(true, Relaxed);
    }
}

/// Whether a caught unwinding is a cancellation, and no panic.
pub(super) fn is_cancellation(payload: &(dyn Any + Send)) -> bool {
    payload.is::<Cancelled>()
}
