//! Tells which files may hold a form's names, without reading them again.
//!
//! Each file has a Bloom filter of its words. Those of one folder are stored together, so that a
//! commit renews only the folders that it changes.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tokens::is_word_byte;
use crate::history::Scope;
use crate::languages;
use crate::model::Id;
use crate::store::{Keep, Key};
use crate::syntax::causes::LanguageFamily;

/// With these, a filter wrongly claims a word about once in four hundred times.
const BITS_PER_WORD: usize = 16;
const PROBES: u64 = 4;

/// The files in which forms are looked for.
pub struct SearchedFiles {
    files: Vec<FilteredFile>,
}

struct FilteredFile {
    path: String,
    blob: Id,
    words: WordFilter,
}

#[derive(Serialize, Deserialize)]
struct WordFilter(Vec<u8>);

/// The head's product files that the clone has, and that are in the language of one of `paths`.
pub fn files_in_languages_of(scope: &Scope, paths: &[&str]) -> Vec<(String, Id)> {
    let wanted: BTreeSet<&str> = paths.iter().map(|path| language_of(path)).collect();
    let mut files = scope.product_files();
    files
        .retain(|(path, blob)| wanted.contains(language_of(path)) && scope.repo().has_object(blob));
    files
}

/// Related languages, such as JavaScript and TypeScript, count as one.
fn language_of(path: &str) -> &str {
    match LanguageFamily::of(path) {
        Some(family) => family.name(),
        None => languages::extension(path),
    }
}

impl SearchedFiles {
    pub fn load(scope: &Scope, files: &[(String, Id)]) -> SearchedFiles {
        let mut folders: BTreeMap<&str, Vec<&(String, Id)>> = BTreeMap::new();
        for file in files {
            let folder = file.0.rsplit_once('/').map_or("", |(folder, _)| folder);
            folders.entry(folder).or_default().push(file);
        }
        let files = folders
            .into_par_iter()
            .flat_map_iter(|(_, files)| load_folder(scope, &files))
            .collect();
        SearchedFiles { files }
    }

    /// The files in the language of `path` that may hold all the names.
    pub(super) fn holding(&self, path: &str, names: &BTreeSet<&[u8]>) -> Vec<(&str, Id)> {
        let language = language_of(path);
        let hashes: Vec<u64> = names.iter().map(|name| hash_word(name)).collect();
        let mut files = Vec::new();
        for file in &self.files {
            let may_hold_all = hashes.iter().all(|hash| file.words.may_hold(*hash));
            if may_hold_all && language_of(&file.path) == language {
                files.push((file.path.as_str(), file.blob));
            }
        }
        files
    }
}

fn load_folder(scope: &Scope, files: &[&(String, Id)]) -> Vec<FilteredFile> {
    let key = Key::new("word filters", &files);
    let filters: Vec<WordFilter> = scope.facts.memo(&key, Keep::ManyRecent, || {
        files
            .par_iter()
            .map(|(path, blob)| WordFilter::of_file(scope, path, *blob))
            .collect()
    });
    let mut filtered = Vec::new();
    for ((path, blob), words) in files.iter().zip(filters) {
        filtered.push(FilteredFile {
            path: path.clone(),
            blob: *blob,
            words,
        });
    }
    filtered
}

impl WordFilter {
    fn of_file(scope: &Scope, path: &str, blob: Id) -> WordFilter {
        let mut hashes = FxHashSet::default();
        match scope.facts.blob_text(path, blob) {
            Ok(text) => {
                let words = text.split(|byte| !is_word_byte(*byte));
                hashes.extend(words.filter(|word| !word.is_empty()).map(hash_word));
            }
            Err(limit) => tracing::debug!("{path} is not searched for forms, as {limit}"),
        }
        let mut filter = WordFilter(vec![0; hashes.len() * BITS_PER_WORD / 8 + 1]);
        for hash in hashes {
            for probe in 0..PROBES {
                let bit = filter.bit_of(hash, probe);
                filter.0[bit / 8] |= 1 << (bit % 8);
            }
        }
        filter
    }

    fn may_hold(&self, hash: u64) -> bool {
        (0..PROBES).all(|probe| {
            let bit = self.bit_of(hash, probe);
            self.0[bit / 8] & (1 << (bit % 8)) != 0
        })
    }

    fn bit_of(&self, hash: u64, probe: u64) -> usize {
        let position = (hash >> 32) + probe * (hash & 0xffff_ffff);
        (position % (self.0.len() as u64 * 8)) as usize
    }
}

fn hash_word(word: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, word)
}
