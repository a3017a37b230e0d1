//! A progress bar, on a terminal, for work that takes long enough to wonder about.

use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::history::Scope;
use crate::ledger::View;

/// The bar is first drawn after this long, so a quick command shows none.
const REDRAW_INTERVAL: Duration = Duration::from_millis(120);
const TEMPLATE: &str = "Reading history {bar:30} {elapsed}";

/// A repository's fixes, counted by file and function. Its index is first brought up to date.
pub fn view_of(scope: Scope) -> View {
    if let Some(view) = View::stored(&scope) {
        return view;
    }
    during(&scope, || View::of(scope.clone()))
}

/// Runs `work`, and meanwhile shows how far the reading of `scope`'s history has come.
pub fn during<T>(scope: &Scope, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|threads| {
        // Nothing is sent. The sender is dropped when the work ends or panics, which ends the bar.
        let (_running, ended) = mpsc::channel();
        threads.spawn(move || draw_until(&ended, scope));
        work()
    })
}

fn draw_until(ended: &Receiver<()>, scope: &Scope) {
    let bar = ProgressBar::new(1).with_style(style());
    while ended.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let steps = scope.facts.progress.steps();
        bar.set_length(steps.total.max(1) as u64);
        bar.set_position(steps.done as u64);
    }
    bar.finish_and_clear();
}

fn style() -> ProgressStyle {
    ProgressStyle::with_template(TEMPLATE).expect("the progress bar's template is valid")
}

/// No other test has a terminal, so none would notice a wrong template.
#[test]
fn the_template_is_valid() {
    style();
}
