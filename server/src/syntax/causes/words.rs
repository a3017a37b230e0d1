//! Finds names in source text, and normalises its spacing.

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The last name of a path, with its dot if it has one: `.close` for `self.file.close`, and `read`
/// for `fs::read`.
pub(super) fn last_name(path: &str) -> &str {
    let before = path.trim_end_matches(is_word_char);
    let before_dot = before.strip_suffix('.').unwrap_or(before);
    &path[before_dot.len()..]
}

/// The text with one space for each run of white space.
pub(super) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text without white space and braces, so that code still compares equal after it was
/// indented or put into a block.
pub(super) fn without_layout(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '{' | '}'))
        .collect()
}
