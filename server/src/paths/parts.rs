//! The parts of a repository path.

const WORD_SEPARATORS: [char; 3] = ['.', '-', '_'];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `path` is `folder` or lies below it. The empty folder is the root.
pub fn is_within(path: &str, folder: &str) -> bool {
    match path.strip_prefix(folder) {
        Some(rest) => folder.is_empty() || rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

/// The words of `pay_test.spec` are `pay`, `test` and `spec`.
pub(super) fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(WORD_SEPARATORS).filter(|word| !word.is_empty())
}

pub(super) fn first_word(name: &str) -> &str {
    words(name).next().unwrap_or("")
}

pub(super) fn last_word(name: &str) -> &str {
    words(name).next_back().unwrap_or("")
}

pub(super) fn before_first_dot(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}
