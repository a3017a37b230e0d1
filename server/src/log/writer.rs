//! Writes the log so that paths and messages from a repository cannot act on the terminal.

use std::io::{self, Write};

use crate::model::text;

/// Standard error, where each event becomes one line without control characters.
pub(super) struct InertStderr;

impl Write for InertStderr {
    /// The subscriber hands over a whole event in one call.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let decoded = String::from_utf8_lossy(event);
        let line = format!("{}\n", text::printable(decoded.trim_end()));
        io::stderr().write_all(line.as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
