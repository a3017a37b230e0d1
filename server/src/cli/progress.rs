//! A progress bar, on a terminal, for work that takes long enough to wonder about.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::view::Scope;

const TICK: Duration = Duration::from_millis(120);

pub fn during<T>(scope: &Scope, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let style = ProgressStyle::with_template("Reading history {bar:30} {elapsed}");
            let bar = ProgressBar::new(1)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = scope.facts.progress.read();
                bar.set_length(total.max(1) as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
