//! The log of what happened and what went wrong. It goes to standard error, apart from answers.

mod filter;
mod once;
mod panics;
mod subject;
mod writer;

use std::path::PathBuf;

use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

pub use filter::Verbosity;
pub use once::error_once;
pub use panics::{RecordedPanic, is_panic_record, recorded_panics};
pub use subject::WorkingOn;
use writer::InertStderr;

/// Starts the log. From now on each panic is logged, and recorded in `cache_dir` for `doctor`.
pub fn init(verbosity: Verbosity, cache_dir: Option<PathBuf>) {
    let requested = filter::from_environment();
    let targets = match &requested {
        Ok(Some(targets)) if verbosity != Verbosity::Debug => targets.clone(),
        _ => verbosity.targets(),
    };
    let lines = tracing_subscriber::fmt::layer().with_writer(|| InertStderr);
    let subscriber = tracing_subscriber::registry().with(lines).with(targets);
    if let Err(error) = subscriber.try_init() {
        tracing::debug!("the log was started before: {error}");
        return;
    }
    panics::install_hook(cache_dir);
    if let Err(error) = requested {
        tracing::error!("{error:#}");
    }
}
