//! Today's product code, which is searched to see how noisy a rule would be.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hasher};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::{CheckId, StaticCheck};
use super::snapshot::FileSnapshot;
use crate::diff::Lines;
use crate::history::Scope;
use crate::model::{Change, text};
use crate::syntax::causes::{LanguageFamily, RuleNames, SourceTree, StructuralRule};
use crate::syntax::is_generated;

/// This many files are searched in parallel before the hits are counted again, so that the search
/// for a noisy rule stops early.
const FILES_PER_BATCH: usize = 32;
/// How much of a flagged line is quoted.
pub(super) const QUOTED_CHARS: usize = 120;

pub(super) struct CurrentCode<'a> {
    files: FileSnapshot<'a>,
    product_paths: Vec<String>,
    /// The names for each check that needs some. They are gathered when first needed.
    known: FxHashMap<CheckId<'static>, OnceLock<KnownNames>>,
}

/// A structural rule with all that it takes to search for it.
pub(super) struct CodeQuery<'a> {
    /// The name of the language family whose files are searched.
    pub family: &'a str,
    pub rule: &'a StructuralRule,
    pub names: RuleNames,
    /// Text that every match holds.
    pub needle: &'a str,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Hit")]
pub struct FlaggedLine {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub text: String,
}

/// The names that stand in for a check's knowledge of types, and the expression that finds them.
/// For example, a function that is awaited somewhere is taken to return a promise everywhere.
struct KnownNames {
    regex: Regex,
    names: Arc<FxHashSet<String>>,
    /// A hash of `names`.
    digest: u64,
}

impl<'a> CurrentCode<'a> {
    pub fn new(scope: &'a Scope) -> CurrentCode<'a> {
        let mut known = FxHashMap::default();
        for check in StaticCheck::all() {
            if check.needs_known_names() {
                known.insert(check.id(), OnceLock::new());
            }
        }
        let product_files = scope.product_files();
        CurrentCode {
            files: FileSnapshot::today(scope),
            product_paths: product_files.into_iter().map(|(path, _)| path).collect(),
            known,
        }
    }

    pub fn files(&self) -> FileSnapshot<'a> {
        self.files
    }

    /// What `{known}` stands for in the check's rule, or `None` if it has no such names. They are
    /// found in today's code and in `extra_text`, which lets an old fix use names that are gone.
    pub fn known_names(
        &self,
        check: &'static StaticCheck,
        extra_text: &[u8],
    ) -> Option<Arc<FxHashSet<String>>> {
        let cell = self.known.get(&check.id())?;
        let known = cell.get_or_init(|| self.gather_known_names(check));
        let mut names = Arc::clone(&known.names);
        for name in captured_names(&known.regex, extra_text) {
            if !names.contains(&name) {
                Arc::make_mut(&mut names).insert(name);
            }
        }
        Some(names)
    }

    /// A hash of all that today's code tells the checks for the languages of these files.
    pub fn digest_of_known_names(&self, files: &[Change]) -> u64 {
        let mut hasher = FxHasher::default();
        for family in files
            .iter()
            .filter_map(|file| LanguageFamily::of(&file.path))
        {
            for check in StaticCheck::of_family(family) {
                if let Some(cell) = self.known.get(&check.id()) {
                    hasher.write_u64(cell.get_or_init(|| self.gather_known_names(check)).digest);
                }
            }
        }
        hasher.finish()
    }

    /// Reads the files one after another. If it waited for parallel work, its thread could be
    /// handed another fix that needs the cell which it is filling, and would wait for itself.
    fn gather_known_names(&self, check: &StaticCheck) -> KnownNames {
        let regex = check
            .known_regex()
            .expect("only a check with `known` has a cell");
        let mut names = FxHashSet::default();
        for path in self.paths_in_family(check.family) {
            if let Some(text) = self.files.read(path) {
                names.extend(captured_names(&regex, &text));
            }
        }
        let sorted: BTreeSet<&String> = names.iter().collect();
        KnownNames {
            regex,
            digest: FxBuildHasher.hash_one(sorted),
            names: Arc::new(names),
        }
    }

    /// The lines that the query flags. The search stops soon after it has more than `enough`.
    pub fn search(&self, query: &CodeQuery<'_>, enough: usize) -> Vec<FlaggedLine> {
        let mut hits = Vec::new();
        for batch in self.paths_in_family(query.family).chunks(FILES_PER_BATCH) {
            hits.par_extend(
                batch
                    .par_iter()
                    .flat_map_iter(|path| self.search_file(path, query)),
            );
            if hits.len() > enough {
                break;
            }
        }
        hits
    }

    fn search_file(&self, path: &str, query: &CodeQuery<'_>) -> Vec<FlaggedLine> {
        let Some(text) = self.read_if_it_holds(path, query.needle) else {
            return Vec::new();
        };
        if is_generated(path, &text) {
            return Vec::new();
        }
        let lines = Lines::new(&text);
        let Some(source) = SourceTree::parse(path, &lines) else {
            return Vec::new();
        };
        let mut hits = Vec::new();
        for row in query
            .rule
            .matching_rows(&source, &query.names, query.needle)
        {
            let line = text::decode(lines.get(row));
            hits.push(FlaggedLine {
                path: path.to_owned(),
                line: row + 1,
                text: text::clip(line.trim(), QUOTED_CHARS).into_owned(),
            });
        }
        hits
    }

    /// Whether any file in the query's languages holds the text that every match must hold.
    pub fn holds_needle(&self, query: &CodeQuery<'_>) -> bool {
        self.paths_in_family(query.family)
            .iter()
            .any(|path| self.read_if_it_holds(path, query.needle).is_some())
    }

    fn read_if_it_holds(&self, path: &str, needle: &str) -> Option<Vec<u8>> {
        let text = self.files.read(path);
        text.filter(|text| memchr::memmem::find(text, needle.as_bytes()).is_some())
    }

    fn paths_in_family(&self, family: &str) -> Vec<&str> {
        self.product_paths
            .iter()
            .map(String::as_str)
            .filter(|path| LanguageFamily::of(path).is_some_and(|own| own.name() == family))
            .collect()
    }
}

/// What the first group of `regex` matches, each time that it does.
fn captured_names(regex: &Regex, source: &[u8]) -> Vec<String> {
    regex
        .captures_iter(source)
        .filter_map(|captures| captures.get(1))
        .map(|name| text::decode(name.as_bytes()).into_owned())
        .collect()
}
