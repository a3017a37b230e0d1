//! All that a search can find at one head: the fixes, today's files and their fixed functions.
//!
//! It is stored whole, so a warm search reads neither the ledger nor a tree.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::lore::why_fixed;
use crate::facts::{DocumentSource, Facts, SearchDocument};
use crate::history::Scope;
use crate::ledger::{Fix, View};
use crate::model::{Change, Completeness, Id, Symbol};
use crate::paths;
use crate::store::{Keep, Key};

#[derive(Serialize, Deserialize)]
pub(super) struct SearchCorpus {
    /// Newest first.
    pub fixes: Vec<SearchedFix>,
    /// Every product file of the head, by path.
    pub files: Vec<SearchedFile>,
    pub functions: Vec<SearchedFunction>,
    pub completeness: Completeness,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SearchedFix {
    /// The newest commit of its pull request, with the tests of them all.
    pub fix: Fix,
    /// It is found ahead, since compiling the patterns that find it costs more than a search.
    pub explanation: Option<String>,
    /// Positions in the corpus's files.
    pub files: Vec<usize>,
    /// Positions in the corpus's functions.
    pub functions: Vec<usize>,
    /// Its subjects, its bodies, today's names of what it fixed, and its diff.
    pub documents: [SearchDocument; 4],
}

#[derive(Serialize, Deserialize)]
pub(super) struct SearchedFile {
    pub path: String,
    pub blob: Id,
    /// Its name, its folder and its text.
    pub documents: [SearchDocument; 3],
}

impl SearchedFile {
    pub fn text(&self) -> &SearchDocument {
        let [_name, _folder, text] = &self.documents;
        text
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SearchedFunction {
    /// A position in the corpus's files.
    pub file: usize,
    pub symbol: Symbol,
}

/// What the ledger has on the commits of one pull request.
#[derive(Default)]
struct FixContents<'a> {
    /// Newest first.
    commits: Vec<&'a Fix>,
    files: Vec<usize>,
    functions: Vec<usize>,
    changes: Vec<Change>,
}

impl SearchCorpus {
    pub fn of(scope: &Scope) -> SearchCorpus {
        let key = scope.key("search corpus", &());
        scope.facts.memo(&key, Keep::FewRecent, || {
            SearchCorpus::build(&View::of(scope.clone()))
        })
    }

    fn build(view: &View) -> SearchCorpus {
        let scope = &view.scope;
        let mut corpus = SearchCorpus {
            fixes: Vec::new(),
            files: read_files(scope),
            functions: Vec::new(),
            completeness: view.completeness(),
        };
        let mut groups: FxHashMap<Id, FixContents<'_>> = FxHashMap::default();
        for fix in view.fixes() {
            groups.entry(fix.group).or_default().commits.push(fix);
        }
        for file in 0..corpus.files.len() {
            corpus.enter_file(view, file, &mut groups);
        }
        for fix in view.fixes() {
            if let Some(contents) = groups.remove(&fix.group) {
                corpus.fixes.push(corpus.describe_fix(scope, contents));
            }
        }
        let facts: &Facts = &scope.facts;
        corpus.fixes.par_iter_mut().for_each(|searched| {
            searched.explanation = stored_explanation(facts, &searched.fix);
        });
        corpus
    }

    /// Enters a file and its functions under each of their fixes.
    fn enter_file(&mut self, view: &View, file: usize, groups: &mut FxHashMap<Id, FixContents>) {
        let Some(fixed) = view.file(&self.files[file].path) else {
            return;
        };
        for fix in &fixed.fixes {
            groups.entry(fix.group).or_default().files.push(file);
        }
        for (fix, part) in &fixed.parts {
            let changes = &mut groups.entry(fix.group).or_default().changes;
            if !changes.contains(&part.change) && has_both_sides(&view.scope, &part.change) {
                changes.push(part.change.clone());
            }
        }
        for function in &fixed.symbols {
            for fix in &function.fixes {
                let contents = groups.entry(fix.group).or_default();
                contents.functions.push(self.functions.len());
            }
            self.functions.push(SearchedFunction {
                file,
                symbol: function.symbol.clone(),
            });
        }
    }

    fn describe_fix(&self, scope: &Scope, contents: FixContents<'_>) -> SearchedFix {
        let mut fix = contents.commits[0].clone();
        let mut subjects = Vec::new();
        let mut messages = Vec::new();
        for commit in &contents.commits {
            for subject in [&commit.subject, &commit.commit_subject] {
                if !subjects.contains(&subject.as_str()) {
                    subjects.push(subject.as_str());
                }
            }
            messages.push(commit.commit);
            for test in &commit.tests {
                if !fix.tests.contains(test) {
                    fix.tests.push(test.clone());
                }
            }
        }
        let merge = fix.merge.and_then(|merge| scope.facts.commit_info(&merge));
        if let Some(merge) = &merge {
            messages.push(merge.id);
        }

        let mut names = Vec::new();
        for file in &contents.files {
            names.push(self.files[*file].path.as_str());
        }
        for function in &contents.functions {
            names.push(&self.functions[*function].symbol.qualified_name);
        }
        let sources = [
            DocumentSource::Text(subjects.join("\n")),
            DocumentSource::Messages(messages),
            DocumentSource::Text(names.join("\n")),
            DocumentSource::Diffs(contents.changes),
        ];
        SearchedFix {
            fix,
            explanation: None,
            files: contents.files,
            functions: contents.functions,
            documents: sources.map(|source| scope.facts.documents().document(source)),
        }
    }
}

fn stored_explanation(facts: &Facts, fix: &Fix) -> Option<String> {
    let key = Key::new("explanation", &(fix.commit, fix.merge));
    facts.memo(&key, Keep::Always, || why_fixed(facts, fix))
}

fn read_files(scope: &Scope) -> Vec<SearchedFile> {
    let mut product_files = scope.product_files();
    product_files.sort();
    let mut files = Vec::new();
    for (path, blob) in product_files {
        let name = paths::file_name(&path);
        let folder = &path[..path.len() - name.len()];
        let text = if is_in_clone(scope, blob) {
            let path = path.clone();
            DocumentSource::File { path, blob }
        } else {
            DocumentSource::Text(String::new())
        };
        let sources = [
            DocumentSource::Text(without_extension(name).to_owned()),
            DocumentSource::Text(folder.to_owned()),
            text,
        ];
        files.push(SearchedFile {
            documents: sources.map(|source| scope.facts.documents().document(source)),
            path,
            blob,
        });
    }
    files
}

pub(super) fn without_extension(file_name: &str) -> &str {
    match file_name.rsplit_once('.') {
        Some((stem, _extension)) if !stem.is_empty() => stem,
        _ => file_name,
    }
}

fn has_both_sides(scope: &Scope, change: &Change) -> bool {
    change.old.is_none_or(|blob| is_in_clone(scope, blob))
        && change.new.is_none_or(|blob| is_in_clone(scope, blob))
}

/// A blob that a partial clone lacks is in no document, or each search would look for it again.
/// It is noted as missing, so the corpus is built anew once it has been fetched.
fn is_in_clone(scope: &Scope, blob: Id) -> bool {
    let is_present = scope.repo().has_object(&blob);
    if !is_present {
        scope.repo().mark_missing(blob);
    }
    is_present
}
