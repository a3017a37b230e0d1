//! Today's product code, on which checks are tried.

use std::sync::OnceLock;

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::catalogue::{Catalogue, Check};
use super::version::Version;
use crate::diff::Lines;
use crate::model::text;
use crate::syntax::causes::{Family, Names, Source, Structure};
use crate::syntax::is_generated;
use crate::view::Scope;

/// Files searched side by side before the hits are counted again.
const BATCH: usize = 32;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hit {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub text: String,
}

struct Known {
    pattern: Regex,
    names: FxHashSet<String>,
}

pub struct Today<'a> {
    pub files: Version<'a>,
    product: Vec<String>,
    /// For each check of the catalogue.
    known: Vec<OnceLock<Option<Known>>>,
}

fn groups<'a>(pattern: &'a Regex, text: &'a [u8]) -> impl Iterator<Item = String> + 'a {
    pattern
        .captures_iter(text)
        .filter_map(|found| String::from_utf8(found.get(1)?.as_bytes().to_vec()).ok())
}

impl<'a> Today<'a> {
    pub fn new(scope: &'a Scope) -> Today<'a> {
        let (files, product) = (
            Version::today(scope),
            scope
                .product_files()
                .into_iter()
                .map(|file| file.0)
                .collect(),
        );
        Today {
            files,
            product,
            known: Catalogue::get()
                .checks
                .iter()
                .map(|_| OnceLock::new())
                .collect(),
        }
    }

    fn paths(&self, family: &str) -> Vec<&String> {
        self.product
            .iter()
            .filter(|path| Family::of(path).is_some_and(|own| own.name == family))
            .collect()
    }

    /// What the check's `{known}` stands for, by today's code and one more text.
    pub fn known(&self, check: &Check, more: &[u8]) -> FxHashSet<String> {
        // Not in parallel: a worker that waits for this cell could be handed work that needs it.
        let gather = || {
            let pattern = Regex::new(check.known.as_ref()?).ok()?;
            let texts = self
                .paths(check.family)
                .into_iter()
                .filter_map(|path| self.files.read(path));
            let names = texts
                .flat_map(|text| groups(&pattern, &text).collect::<Vec<_>>())
                .collect();
            Some(Known { pattern, names })
        };
        let mut cells = Catalogue::get().checks.iter().zip(&self.known);
        let known = cells
            .find(|(own, _)| std::ptr::eq(*own, check))
            .and_then(|(_, cell)| cell.get_or_init(gather).as_ref());
        known
            .map(|known| {
                known
                    .names
                    .iter()
                    .cloned()
                    .chain(groups(&known.pattern, more))
                    .collect()
            })
            .unwrap_or_default()
    }

    pub fn mentions(&self, family: &str, needle: &str) -> bool {
        self.paths(family)
            .into_iter()
            .any(|path| self.holding(path, needle).is_some())
    }

    fn holding(&self, path: &str, needle: &str) -> Option<Vec<u8>> {
        self.files
            .read(path)
            .filter(|text| memchr::memmem::find(text, needle.as_bytes()).is_some())
    }

    /// Where the structure occurs. The search stops soon after it has more than `most`.
    pub fn hits(
        &self,
        family: &str,
        structure: &Structure,
        names: &Names<'_>,
        needle: &str,
        most: usize,
    ) -> Vec<Hit> {
        let in_file = |path: &&String| {
            let text = self
                .holding(path, needle)
                .filter(|text| !is_generated(path, text))?;
            let lines = Lines::new(&text);
            let shown =
                |row| text::clip(String::from_utf8_lossy(lines.get(row)).trim(), 120).into_owned();
            let rows = Source::new(path, &lines)?.find(structure, names, needle);
            Some(
                rows.into_iter()
                    .map(|row| Hit {
                        path: (*path).clone(),
                        line: row + 1,
                        text: shown(row),
                    })
                    .collect::<Vec<_>>(),
            )
        };
        let mut hits = Vec::new();
        for batch in self.paths(family).chunks(BATCH) {
            hits.par_extend(batch.par_iter().filter_map(in_file).flatten());
            if hits.len() > most {
                break;
            }
        }
        hits
    }
}
