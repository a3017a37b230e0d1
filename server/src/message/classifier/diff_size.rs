//! What the classifier knows of a diff: counts of its files and lines.

use serde::{Deserialize, Serialize};

/// The endings of files that only declare.
const HEADER_ENDINGS: &[&str] = &[".h", ".hh", ".hpp", ".d.ts", ".pyi"];
/// A document is a changelog if its path holds one of these.
const CHANGELOG_NAMES: &[&str] = &["change", "news", "history", "relnotes", "release"];
const COMMENT_OPENERS: &[&str] = &["//", "/*", "* ", "# "];
const PREPROCESSOR_DIRECTIVES: &[&str] = &["#if", "#include", "#define", "#pragma"];
const CONDITION_WORDS: &[&[u8]] = &[b"if", b"elif", b"unless", b"and", b"or", b"&&", b"||"];

/// How many files of each kind a commit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffSize {
    pub product_files: u32,
    pub new_product_files: u32,
    /// The product files that only declare: headers and type stubs.
    pub header_files: u32,
    pub test_files: u32,
    pub config_files: u32,
    /// Documents other than changelogs.
    pub doc_files: u32,
    /// Changelog entries that are filed as a fix, such as `changelog/12.bugfix.rst`.
    pub fix_notes: u32,
    /// This is `None` while the product files' contents are unread.
    pub lines: Option<LineCounts>,
}

impl DiffSize {
    pub fn add_product(&mut self, path: &str, is_new: bool) {
        self.product_files += 1;
        if is_new {
            self.new_product_files += 1;
        }
        if HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
            self.header_files += 1;
        }
    }

    pub fn add_document(&mut self, path: &str) {
        let path = path.to_ascii_lowercase();
        let is_changelog = CHANGELOG_NAMES.iter().any(|name| path.contains(name));
        if !is_changelog {
            self.doc_files += 1;
            return;
        }
        let mut path_words = path.split(['/', '.', '_', '-']);
        if path_words.any(|word| matches!(word, "fix" | "fixed" | "bugfix" | "bug")) {
            self.fix_notes += 1;
        }
    }
}

/// What a change does to lines of code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
    /// The conditions added, less those removed.
    pub conditions: i32,
    /// The preprocessor lines that were added or removed.
    pub directives: u32,
}

impl LineCounts {
    /// Counts a line that was added or removed, unless it is a comment or only punctuation.
    pub fn count(&mut self, line: &[u8], is_added: bool) {
        let line = line.trim_ascii();
        if starts_with_any(line, COMMENT_OPENERS) || !line.iter().any(u8::is_ascii_alphanumeric) {
            return;
        }
        if is_added {
            self.added += 1;
            self.conditions += count_conditions(line);
        } else {
            self.removed += 1;
            self.conditions -= count_conditions(line);
        }
        if starts_with_any(line, PREPROCESSOR_DIRECTIVES) {
            self.directives += 1;
        }
    }

    pub fn plus(self, other: LineCounts) -> LineCounts {
        LineCounts {
            added: self.added + other.added,
            removed: self.removed + other.removed,
            conditions: self.conditions + other.conditions,
            directives: self.directives + other.directives,
        }
    }
}

fn starts_with_any(line: &[u8], openings: &[&str]) -> bool {
    openings
        .iter()
        .any(|opening| line.starts_with(opening.as_bytes()))
}

/// A `#` is part of its word, so that `#if` is no condition.
fn count_conditions(line: &[u8]) -> i32 {
    let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !b"_&|#".contains(byte));
    words.filter(|word| CONDITION_WORDS.contains(word)).count() as i32
}
