//! What the key of a stored fact must say about a path for its text to be read in the same way.

use crate::languages;

/// The name of the path's language, empty if it has none, and its extension.
pub fn dialect(path: &str) -> (&'static str, &str) {
    let name = languages::for_path(path).map_or("", |language| language.name);
    (name, languages::extension(path))
}
