//! Parses a description into the prose that the classifier reads, and what its trailers and
//! checkboxes say.

use super::markup::{BACKTICK_FENCE, BlockSkipper, HTML_COMMENT, LinePlacement};
use super::words::PARAGRAPH_BREAK;

/// A word before a colon that is this long or longer is not the key of a trailer.
const TRAILER_KEY_LIMIT_BYTES: usize = 32;
/// How the trailers start that credit someone with finding a fault.
const REPORTER_KEYS: &[&str] = &["reported-", "noticed-by", "found-by", "bisected-by"];
/// How the lines start that are a heading, a quotation, an empty checkbox or another's subject.
const NOT_PROSE: &[&str] = &["##", ">", "[ ]", "Revert \""];

/// A description without its templates, quoted output and sign-offs.
#[derive(Default)]
pub struct Prose {
    /// One line, with a [`PARAGRAPH_BREAK`] before each paragraph, list item and trailer.
    pub text: String,
    /// A trailer such as `Reported-by:` credits a person.
    pub credits_reporter: bool,
    /// A template's "bug fix" box is ticked.
    pub ticks_bug_fix: bool,
}

impl Prose {
    /// A list that opens the description is left out, as it is often that of the squashed commits:
    /// "- fix crash" under "Add export" repairs code that never shipped.
    pub fn parse(description: &str) -> Prose {
        let keeps_lists = !opens_with_list(description);
        let mut prose = Prose::default();
        let mut blocks = BlockSkipper::new(&[BACKTICK_FENCE, HTML_COMMENT]);
        let mut is_in_list = false;
        for line in description.lines().map(str::trim) {
            if blocks.read_line(line) == LinePlacement::InBlock {
                continue;
            }
            // Git itself wrote all that follows these words.
            if line.starts_with("Squashed commit of") || line.starts_with("Conflicts:") {
                break;
            }
            if let Some(item) = list_item(line) {
                is_in_list = true;
                if is_checkbox(item) {
                    prose.ticks_bug_fix |= is_ticked_bug_fix(item);
                } else if keeps_lists {
                    prose.text.push(PARAGRAPH_BREAK);
                    prose.add_line(item);
                }
            } else if line.is_empty() {
                is_in_list = false;
                prose.text.push(PARAGRAPH_BREAK);
            } else if keeps_lists || !is_in_list {
                prose.add_line(line);
            }
        }
        prose
    }

    fn add_line(&mut self, line: &str) {
        let key = trailer_key(line);
        if let Some(key) = key
            && key.contains('-')
        {
            let key = key.to_ascii_lowercase();
            // Build robots mostly report warnings.
            if starts_with_any(&key, REPORTER_KEYS) && !names_robot(line) {
                self.credits_reporter = true;
            }
            // `Signed-off-by:` and `Change-Id:` hold names, not words about the change.
            if key.ends_with("-by") || key.ends_with("-id") {
                return;
            }
        }
        if starts_with_any(line, NOT_PROSE) {
            return;
        }
        if key.is_some() {
            self.text.push(PARAGRAPH_BREAK);
        }
        self.text.push_str(line);
        self.text.push(' ');
    }
}

/// The description up to its first list.
pub fn before_first_list(description: &str) -> &str {
    let mut end = 0;
    for line in description.split_inclusive('\n') {
        if list_item(line.trim_start()).is_some() {
            break;
        }
        end += line.len();
    }
    &description[..end]
}

fn opens_with_list(description: &str) -> bool {
    list_item(description.trim_start()).is_some()
        && description.lines().filter_map(list_item).count() > 1
}

/// The text after the bullet, if the line starts with one.
fn list_item(line: &str) -> Option<&str> {
    let after_bullet = line.strip_prefix(['*', '-', '+', '•'])?;
    after_bullet.strip_prefix(' ').map(str::trim_start)
}

fn is_checkbox(item: &str) -> bool {
    starts_with_any(item, &["[x]", "[X]", "[ ]", "[]"])
}

fn is_ticked_bug_fix(checkbox: &str) -> bool {
    let checkbox = checkbox.to_lowercase();
    let Some(label) = checkbox.strip_prefix("[x]") else {
        return false;
    };
    let label = label.trim_start_matches(|c: char| !c.is_alphabetic());
    starts_with_any(label, &["bug fix", "bugfix", "bug-fix"])
}

/// `Reported-by` of "Reported-by: Ann".
fn trailer_key(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    if key.len() >= TRAILER_KEY_LIMIT_BYTES || key.contains(' ') {
        return None;
    }
    Some(key)
}

fn names_robot(line: &str) -> bool {
    line.contains(" robot") || line.contains(" Robot")
}

fn starts_with_any(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| text.starts_with(opening))
}
