//! Searches today's product code for what the rules flag.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::diff::Lines;
use crate::history::Scope;
use crate::languages;
use crate::model::{SyntaxLimit, text};
use crate::patterns::current_code::{FlaggedLine, QUOTED_CHARS};
use crate::patterns::snapshot::FileSnapshot;
use crate::store::{Keep, Key};
use crate::syntax::is_generated;
use crate::syntax::rules::{RuleSet, scan};
use crate::threads::catch_panic_in;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TodaysHits {
    /// How many product files were searched.
    pub files: usize,
    pub hits: Vec<FlaggedLine>,
    /// The files that a rule applies to, and that could not be searched.
    pub unread: Vec<UnsearchedFile>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct UnsearchedFile {
    pub path: String,
    pub why: SyntaxLimit,
}

impl TodaysHits {
    pub fn search(scope: &Scope, rules: &RuleSet) -> TodaysHits {
        let mut paths = Vec::new();
        for (path, _blob) in scope.product_files() {
            if rules.may_apply_to(&path) {
                paths.push(path);
            }
        }
        paths.sort();
        let snapshot = FileSnapshot::today(scope);
        let texts: Vec<u64> = paths
            .par_iter()
            .map(|path| FxBuildHasher.hash_one(snapshot.read(path)))
            .collect();
        let key = Key::new("rules on files", &(rules.digest, &paths, texts));
        scope.facts.memo(&key, Keep::ManyRecent, || {
            TodaysHits::search_files(snapshot, rules, paths)
        })
    }

    fn search_files(snapshot: FileSnapshot<'_>, rules: &RuleSet, paths: Vec<String>) -> TodaysHits {
        let outcomes: Vec<_> = paths
            .par_iter()
            .map(|path| catch_panic_in(path, || search_file(snapshot, rules, path)))
            .collect();

        let mut found = TodaysHits::default();
        for (path, outcome) in paths.into_iter().zip(outcomes) {
            match outcome.unwrap_or(Err(SyntaxLimit::Failed)) {
                Ok(Some(hits)) => {
                    found.files += 1;
                    found.hits.extend(hits);
                }
                Ok(None) => {}
                Err(why) => found.unread.push(UnsearchedFile { path, why }),
            }
        }
        found
    }
}

/// `None` if the file is generated, or no rule applies to it.
fn search_file(
    snapshot: FileSnapshot<'_>,
    rules: &RuleSet,
    path: &str,
) -> Result<Option<Vec<FlaggedLine>>, SyntaxLimit> {
    let source = snapshot.read(path).ok_or(SyntaxLimit::Missing)?;
    if is_generated(path, &source) {
        return Ok(None);
    }
    let language = languages::for_text(path, &source).ok_or(SyntaxLimit::NoGrammar)?;
    let Some(mut matches) = scan(rules, path, language, &source)? else {
        return Ok(None);
    };
    matches.dedup_by_key(|found| found.row);

    let lines = Lines::new(&source);
    let mut hits = Vec::new();
    for found in matches {
        let line = text::decode(lines.get(found.row));
        hits.push(FlaggedLine {
            path: path.to_owned(),
            line: found.row + 1,
            text: text::clip(line.trim(), QUOTED_CHARS).into_owned(),
        });
    }
    Ok(Some(hits))
}
