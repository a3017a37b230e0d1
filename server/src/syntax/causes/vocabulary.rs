//! The keywords and operators that all languages share. `vocabulary.toml` explains each list.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

pub(super) static VOCABULARY: LazyLock<SharedVocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("vocabulary.toml")).expect("vocabulary.toml should parse")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SharedVocabulary {
    pub exits: Vec<String>,
    pub logical_operators: FxHashSet<String>,
    pub block_openers: FxHashSet<String>,
    pub not_subjects: FxHashSet<String>,
}
