//! Faults that tests ask for in `FIXLENS_FAULT`. A release build ignores the variable.
//!
//! | Value | Fault |
//! |---|---|
//! | `panic:SUBJECT` | Work on that path, or on the commit of that full hash, panics |
//! | `panic:POINT:SUBJECT` | The same, but only at the [`checkpoint`] of that name |
//! | `hold:FOLDER` | A [`checkpoint`] waits for as long as the file `FOLDER/POINT` exists |
//! | `die-in-write` | The process ends in the middle of its first write to the index |
//! | `build:NAME` | The index is used as by another build, which `NAME` tells apart |

use std::fmt::Display;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

/// The exit code of `die-in-write`. No command ends with it otherwise.
pub const DIED_IN_WRITE: i32 = 86;
/// How often a held thread looks whether it may go on.
const HOLD_POLL: Duration = Duration::from_millis(5);

/// A named point in the work on `subject`, at which a test can cause a panic or hold the thread.
pub fn checkpoint(point: &str, subject: impl Display) {
    panic_if_asked(&format_args!("{point}:{subject}"));
    if let Some(folder) = argument_of("hold:") {
        hold_while_exists(&Path::new(folder).join(point));
    }
}

pub(super) fn panic_if_asked(subject: &impl Display) {
    if let Some(asked) = argument_of("panic:")
        && asked == subject.to_string()
    {
        panic!("FIXLENS_FAULT asks for a panic");
    }
}

pub fn should_die_in_write() -> bool {
    requested() == Some("die-in-write")
}

/// The name of the build that this one should pass for.
pub fn pretended_build() -> Option<&'static str> {
    argument_of("build:")
}

/// Waits until `file` is gone. `FILE.reached` tells the test that a thread is waiting.
fn hold_while_exists(file: &Path) {
    if !file.exists() {
        return;
    }
    if let Err(error) = std::fs::write(file.with_added_extension("reached"), "") {
        tracing::error!("cannot write beside {}: {error}", file.display());
    }
    while file.exists() {
        std::thread::sleep(HOLD_POLL);
    }
}

fn argument_of(fault: &str) -> Option<&'static str> {
    requested()?.strip_prefix(fault)
}

fn requested() -> Option<&'static str> {
    static FAULT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FIXLENS_FAULT").ok());
    if cfg!(debug_assertions) {
        FAULT.as_deref()
    } else {
        None
    }
}
