//! The pieces that most answers for a terminal are put together from.

use crate::analysis::frame::Frame;
use crate::model::text::printable;
use crate::model::{Clock, Id};

pub const MORE_TO_LIST: &str = "There are more; --limit 0 lists all.";

/// Joins runs of whole lines with an empty line between them, and leaves out those that are empty.
pub fn paragraphs(parts: &[String]) -> String {
    let mut parts: Vec<&str> = parts.iter().map(String::as_str).collect();
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// One line that is safe to print, whatever repository text it holds.
pub fn printable_line(text: &str) -> String {
    format!("{}\n", printable(text))
}

/// Like [`printable_line()`], and nothing for no text.
pub fn optional_line(text: Option<&str>) -> String {
    text.map(printable_line).unwrap_or_default()
}

/// The line that ends an answer which is empty or incomplete, and says why.
pub fn footer(frame: &Frame) -> String {
    optional_line(frame.note.as_deref())
}

/// Like [`footer`], for an answer with a list that `--limit` may have cut.
pub fn list_footer(frame: &Frame, truncated: bool) -> String {
    if truncated {
        return printable_line(MORE_TO_LIST) + &footer(frame);
    }
    footer(frame)
}

/// "the last 6 months", followed by the window's end unless that is now.
pub fn last_window(clock: &Clock) -> String {
    format!("the last {}{}", clock.window(), clock.as_of_suffix())
}

/// "2026-03-01" for "2026-03-01T12:00:00Z".
pub fn day_of(timestamp: &str) -> String {
    timestamp.chars().take("YYYY-MM-DD".len()).collect()
}

/// Abbreviated hashes with spaces between them.
pub fn short_hashes(commits: &[Id]) -> String {
    let hashes: Vec<String> = commits.iter().map(Id::short).collect();
    hashes.join(" ")
}
