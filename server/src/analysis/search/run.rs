//! Runs a search, and describes what it finds.

use anyhow::{Context, Result, bail};

use super::answer::{LikelyFile, RepairedFunction, SearchAnswer, SearchRequest, SimilarFix};
use super::corpus::{SearchCorpus, SearchedFix};
use super::likely_files::{CorpusRelevance, FILE_DOCUMENTS, RankedFile, rank_files};
use super::query::SearchQuery;
use super::relevance::SearchedItems;
use super::similar_fixes::{FIX_DOCUMENTS, RankedFix, rank_fixes};
use crate::analysis::change::update_test_paths;
use crate::analysis::frame::{Frame, truncate};
use crate::analysis::links::{forge_of, links_of_fix};
use crate::forge::{Forge, LinkKind};
use crate::history::{Options, Scope};
use crate::ledger::View;
use crate::model::{text, timestamp};
use crate::paths;

/// An old fix teaches as much as a new one, so a search looks further back than the counts do.
const DEFAULT_WINDOW_DAYS: u32 = 3 * 365;
/// Longer than any history.
const ALL_WINDOW_DAYS: u32 = 100 * 365;
/// A file with this share of the best file's score is as worth a look as that one.
const MIN_SHARE_OF_BEST_FILE: f64 = 0.5;

const NO_INDEX: &str = "cannot build the search index";
const NO_WORDS: &str = "The text has no word to search for.";
const ONLY_FILES: &str = "These fixes changed a file of the stack trace, but none has the words \
    of the text or changed one of its functions.";

/// The window is three years, or the config's if that is longer, unless the scope's options or
/// the request give another.
pub fn search(scope: &Scope, request: &SearchRequest) -> Result<SearchAnswer> {
    if let Some(path) = &request.path
        && !scope.is_folder(path)
        && scope.blob(path).is_none()
    {
        bail!(
            "no committed file is in {}; check the path",
            text::printable(path)
        );
    }
    let scope = &with_search_window(scope, request)?;
    let corpus = SearchCorpus::of(scope);
    let query = SearchQuery::read(scope, &corpus, &request.text).context(NO_INDEX)?;
    let relevance = match_words(scope, &corpus, &query).context(NO_INDEX)?;
    scope.facts.save();

    let narrowing = Narrowing::new(&corpus, request);
    let mut similar = rank_fixes(&corpus, &query, &relevance.fixes, |fix| {
        narrowing.allows_fix(scope, fix)
    });
    let mut ranked_files = rank_files(&corpus, &query, &relevance);
    ranked_files.retain(|ranked| narrowing.files[ranked.file]);
    let mut files = files_to_list(&corpus, &ranked_files, &relevance, &similar);

    let mut frame = Frame::new(&scope.clock, corpus.completeness);
    for note in &query.notes {
        frame = frame.noting(Some(note.clone()));
    }
    if query.words.is_empty() && query.places.is_empty() {
        frame = frame.noting(Some(NO_WORDS.to_owned()));
    } else if similar.is_empty() {
        frame = frame.noting(Some(why_none(scope, &corpus, &narrowing, request)));
    } else if similar.iter().all(|fix| fix.shares_only_a_file) {
        frame = frame.noting(Some(ONLY_FILES.to_owned()));
    }
    let has_more_fixes = truncate(&mut similar, request.limit);
    let has_more_files = truncate(&mut files, request.limit);
    let forge = forge_of(scope);
    let mut fixes = Vec::new();
    for ranked in &similar {
        let fix = &corpus.fixes[ranked.fix];
        fixes.push(describe(scope, &corpus, forge.as_ref(), fix));
    }
    Ok(SearchAnswer {
        frame,
        fixes,
        files,
        truncated: has_more_fixes || has_more_files,
    })
}

fn with_search_window(scope: &Scope, request: &SearchRequest) -> Result<Scope> {
    let window = if request.all {
        ALL_WINDOW_DAYS
    } else if let Some(days) = scope.options.window {
        days
    } else {
        DEFAULT_WINDOW_DAYS.max(scope.clock.window_days)
    };
    scope.with_options(&Options {
        window: Some(window),
        ..scope.options.clone()
    })
}

fn match_words(
    scope: &Scope,
    corpus: &SearchCorpus,
    query: &SearchQuery,
) -> Result<CorpusRelevance> {
    let mut documents = Vec::new();
    documents.extend(corpus.fixes.iter().flat_map(|fix| &fix.documents));
    let fixes = SearchedItems {
        first_document: 0,
        count: corpus.fixes.len(),
        weights: &FIX_DOCUMENTS,
    };
    let files = SearchedItems {
        first_document: documents.len(),
        count: corpus.files.len(),
        weights: &FILE_DOCUMENTS,
    };
    documents.extend(corpus.files.iter().flat_map(|file| &file.documents));

    let stems: Vec<u64> = query.words.iter().map(|word| word.stem).collect();
    let found = scope.facts.documents().find(&documents, &stems)?;
    Ok(CorpusRelevance {
        fixes: fixes.relevance(&query.words, &found),
        files: files.relevance(&query.words, &found),
    })
}

/// What the request's path and symbol leave of the corpus.
struct Narrowing {
    /// For each file, whether it may be listed.
    files: Vec<bool>,
    /// The functions with the symbol's name, if there is a symbol.
    functions: Option<Vec<usize>>,
    has_path: bool,
}

impl Narrowing {
    fn new(corpus: &SearchCorpus, request: &SearchRequest) -> Narrowing {
        let folder = request.path.as_deref().unwrap_or("");
        let mut narrowing = Narrowing {
            files: Vec::new(),
            functions: None,
            has_path: !folder.is_empty(),
        };
        for file in &corpus.files {
            narrowing.files.push(paths::is_within(&file.path, folder));
        }
        let Some(name) = &request.symbol else {
            return narrowing;
        };
        let mut functions = Vec::new();
        let mut files = vec![false; corpus.files.len()];
        for (position, function) in corpus.functions.iter().enumerate() {
            if narrowing.files[function.file] && function.symbol.is_called(name) {
                functions.push(position);
                files[function.file] = true;
            }
        }
        narrowing.functions = Some(functions);
        narrowing.files = files;
        narrowing
    }

    fn allows_fix(&self, scope: &Scope, fix: &SearchedFix) -> bool {
        if !scope.clock.in_window(fix.fix.time) {
            return false;
        }
        match &self.functions {
            Some(functions) => fix.functions.iter().any(|at| functions.contains(at)),
            None => !self.has_path || fix.files.iter().any(|file| self.files[*file]),
        }
    }
}

/// The files that are in the trace or similar, or that a similar fix changed. If there are any,
/// those that come close to the best are listed too.
fn files_to_list(
    corpus: &SearchCorpus,
    ranked_files: &[RankedFile],
    relevance: &CorpusRelevance,
    similar: &[RankedFix],
) -> Vec<LikelyFile> {
    let fix_counts = fixes_by_file(corpus, similar);
    let best_score = ranked_files.first().map_or(0.0, |best| best.score);
    let mut files = Vec::new();
    let mut any_has_reason = false;
    for ranked in ranked_files {
        let by_words = &relevance.files[ranked.file];
        let similar_fixes = fix_counts[ranked.file];
        let has_reason = ranked.is_in_trace || similar_fixes > 0 || by_words.is_similar();
        let is_close =
            by_words.specific_words > 0 && ranked.score >= MIN_SHARE_OF_BEST_FILE * best_score;
        any_has_reason |= has_reason;
        if has_reason || is_close {
            files.push(LikelyFile {
                path: corpus.files[ranked.file].path.clone(),
                in_trace: ranked.is_in_trace,
                similar_fixes,
            });
        }
    }
    if !any_has_reason {
        files.clear();
    }
    files
}

/// For each file of the corpus, how many of `fixes` changed it.
fn fixes_by_file(corpus: &SearchCorpus, fixes: &[RankedFix]) -> Vec<usize> {
    let mut counts = vec![0; corpus.files.len()];
    for ranked in fixes {
        for file in &corpus.fixes[ranked.fix].files {
            counts[*file] += 1;
        }
    }
    counts
}

fn why_none(
    scope: &Scope,
    corpus: &SearchCorpus,
    narrowing: &Narrowing,
    request: &SearchRequest,
) -> String {
    if corpus.fixes.is_empty() && !request.all {
        return View::of(scope.clone()).why_empty("this repository");
    }
    let searched = corpus
        .fixes
        .iter()
        .filter(|fix| narrowing.allows_fix(scope, fix));
    let mut sentence = format!(
        "Nothing similar among {}",
        text::count(searched.count(), "fix")
    );
    if let Some(name) = &request.symbol {
        sentence += &format!(" to {}", text::printable(name));
    }
    if let Some(path) = &request.path
        && narrowing.has_path
    {
        sentence += &format!(" in {}", text::printable(path));
    }
    let as_of = scope.clock.as_of_suffix();
    if request.all {
        return format!("{sentence} of any age{as_of}.");
    }
    let window = scope.clock.window();
    format!("{sentence} of the last {window}{as_of}; --all searches older ones too.")
}

fn describe(
    scope: &Scope,
    corpus: &SearchCorpus,
    forge: Option<&Forge>,
    searched: &SearchedFix,
) -> SimilarFix {
    let mut fix = searched.fix.clone();
    update_test_paths(scope, &mut fix);
    let mut functions = Vec::new();
    for position in &searched.functions {
        let function = &corpus.functions[*position];
        functions.push(RepairedFunction {
            path: corpus.files[function.file].path.clone(),
            name: function.symbol.display_name().to_owned(),
            line: function.symbol.line + 1,
        });
    }
    let files = searched.files.iter().map(|file| &corpus.files[*file]);
    let links = links_of_fix(forge, scope, &fix);
    let commit_link = links.into_iter().find(|link| link.kind == LinkKind::Commit);
    SimilarFix {
        commit: fix.commit,
        date: timestamp(fix.time),
        days_ago: scope.clock.age(fix.time),
        explanation: searched.explanation.clone(),
        paths: files.map(|file| file.path.clone()).collect(),
        functions,
        url: commit_link.map(|link| link.url),
        subject: fix.subject,
        tests: fix.tests,
    }
}
