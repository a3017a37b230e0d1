//! What the keys of stored facts must hold, besides the text, for its reading to be the same.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::languages;

/// All that a path contributes to how its text is read: its language's name and its extension.
pub fn dialect(path: &str) -> (&'static str, &str) {
    let name = languages::for_path(path).map_or("", |language| language.name);
    (name, languages::extension(path))
}

/// A number that changes when a grammar is added, states a new version or has other parse tables.
/// It reads a few fields of each grammar, and compiles nothing.
pub fn grammar_fingerprint() -> u64 {
    let mut hasher = FxHasher::default();
    for language in languages::ALL {
        let grammar = (language.grammar)();
        language.name.hash(&mut hasher);
        grammar.abi_version().hash(&mut hasher);
        grammar.node_kind_count().hash(&mut hasher);
        grammar.field_count().hash(&mut hasher);
        grammar.parse_state_count().hash(&mut hasher);
        if let Some(stated) = grammar.metadata() {
            hasher.write_u8(stated.major_version);
            hasher.write_u8(stated.minor_version);
            hasher.write_u8(stated.patch_version);
        }
    }
    hasher.finish()
}
