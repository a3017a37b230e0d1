//! Finds the places that have a form without its repair, and keeps those worth a look.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::edit::quoted_line;
use super::form::{RepairedForm, names_around};
use super::tokens::{form_tokens, on_lines};
use super::word_filter::SearchedFiles;
use crate::diff::{self, Lines};
use crate::history::Scope;
use crate::model::{Id, Symbol};
use crate::store::{Keep, Key};
use crate::syntax::is_generated;

/// A form whose names stand together in more files is ordinary code, and is not looked for.
const MAX_FILES_WITH_NAMES: usize = 32;
/// A form that stands unrepaired more often is mostly right as it is.
const MAX_PLACES_OF_SEVERAL_FIXES: usize = 10;
const MAX_PLACES_OF_PENDING_EDIT: usize = 3;
/// One fix says little about code that merely makes the same call. So a place must be a near twin:
/// this share of the names around the two is common to both. The rarer the form, the less will do.
const MIN_TWIN_PERCENT_OF_ONLY_PLACE: usize = 50;
const MIN_TWIN_PERCENT_OF_TWO_PLACES: usize = 60;

/// A form that was repaired in one place and stands unrepaired in others.
#[derive(Serialize, JsonSchema)]
pub struct StandingForm {
    /// The file in which it was repaired.
    pub path: String,
    /// The form's first line there, before the repair.
    pub before: String,
    /// The first line of the repair.
    pub after: String,
    pub places: Vec<FormPlace>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FormPlace {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub function: String,
    pub text: String,
}

/// How often a form was repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormSupport {
    /// Only by the change under review. Its author can judge a hint at a glance.
    PendingEdit,
    OneFix,
    SeveralFixes,
}

/// The functions at the head that have a form without its repair, other than the repaired one.
#[derive(Default, Serialize, Deserialize)]
pub struct UnrepairedMatches(Vec<UnrepairedMatch>);

#[derive(Serialize, Deserialize)]
struct UnrepairedMatch {
    place: FormPlace,
    /// The share of the names around the repaired form and around this one that both have.
    twin_percent: usize,
}

impl StandingForm {
    pub fn new(form: &RepairedForm, path: &str, places: Vec<FormPlace>) -> StandingForm {
        StandingForm {
            path: path.to_owned(),
            before: form.before.clone(),
            after: form.after.clone(),
            places,
        }
    }

    pub fn has_place(&self, place: &FormPlace) -> bool {
        let mut places = self.places.iter();
        places.any(|own| own.path == place.path && own.function == place.function)
    }
}

impl FormPlace {
    /// The place after its file's text changes from `old` to `new`; `None` if its line is edited.
    pub fn followed(mut self, old: &[u8], new: &[u8]) -> Option<FormPlace> {
        let hunks = diff::diff(&Lines::new(old), &Lines::new(new));
        self.line = diff::map_line(&hunks, self.line - 1).kept_at()? + 1;
        Some(self)
    }
}

impl UnrepairedMatches {
    /// `path` is the repaired file's at the head. A form that is too common has no matches.
    pub fn find(
        scope: &Scope,
        files: &SearchedFiles,
        form: &RepairedForm,
        path: &str,
    ) -> UnrepairedMatches {
        let mut candidates = files.holding(path, &form.names());
        if form.is_local_to_file() {
            candidates.retain(|(candidate, _)| *candidate == path);
        }
        if candidates.is_empty() || candidates.len() > MAX_FILES_WITH_NAMES {
            return UnrepairedMatches::default();
        }
        let key = Key::new("unrepaired matches", &(form, path, &candidates));
        scope.facts.memo(&key, Keep::ManyRecent, || {
            UnrepairedMatches(search_files(scope, form, path, &candidates))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The places for which the evidence is strong enough.
    pub fn worth_a_look(&self, form: &RepairedForm, support: FormSupport) -> Vec<FormPlace> {
        let mut places = Vec::new();
        for found in &self.0 {
            let is_listed = match support {
                FormSupport::SeveralFixes => true,
                FormSupport::PendingEdit if form.is_guard_or_clean_up() => {
                    self.0.len() <= MAX_PLACES_OF_PENDING_EDIT
                }
                FormSupport::PendingEdit | FormSupport::OneFix => self.is_rare_twin(found),
            };
            tracing::debug!(
                is_listed,
                kind = form.kind(),
                ?support,
                places = self.0.len(),
                twin_percent = found.twin_percent,
                "the form of {}:{} also stands at {}:{}",
                form.path,
                form.old_line + 1,
                found.place.path,
                found.place.line
            );
            if is_listed {
                places.push(found.place.clone());
            }
        }
        places
    }

    fn is_rare_twin(&self, found: &UnrepairedMatch) -> bool {
        match self.0.len() {
            1 => found.twin_percent >= MIN_TWIN_PERCENT_OF_ONLY_PLACE,
            2 => found.twin_percent >= MIN_TWIN_PERCENT_OF_TWO_PLACES,
            _ => false,
        }
    }
}

/// Gives up as soon as the form proves too common.
fn search_files(
    scope: &Scope,
    form: &RepairedForm,
    repaired_path: &str,
    candidates: &[(&str, Id)],
) -> Vec<UnrepairedMatch> {
    let old_symbols = symbols_of(scope, &form.path, form.blob);
    let Some(repaired) = function_around(&old_symbols, form.old_line) else {
        return Vec::new();
    };
    if !(repaired.start_line..=repaired.end_line + 1).contains(&form.hunk_line) {
        return Vec::new();
    }
    let context = names_in_body(&form.context, repaired);
    let mut matches = Vec::new();
    for &(path, blob) in candidates {
        let skipped = (path == repaired_path).then_some(repaired);
        matches.extend(search_file(scope, form, &context, (path, blob), skipped));
        if matches.len() > MAX_PLACES_OF_SEVERAL_FIXES {
            return Vec::new();
        }
    }
    matches
}

/// At most one match for each function, and none in the one that is named like `skipped`.
fn search_file(
    scope: &Scope,
    form: &RepairedForm,
    context: &BTreeSet<&[u8]>,
    (path, blob): (&str, Id),
    skipped: Option<&Symbol>,
) -> Vec<UnrepairedMatch> {
    // `word_filter` has logged a file that cannot be read.
    let Ok(text) = scope.facts.blob_text(path, blob) else {
        return Vec::new();
    };
    let tokens = form_tokens(path, &text);
    let found_in_file = form.matches(&tokens);
    if found_in_file.is_empty() || is_generated(path, &text) {
        return Vec::new();
    }
    let symbols = symbols_of(scope, path, blob);
    let mut listed_functions = BTreeSet::new();
    let mut matches = Vec::new();
    for found in found_in_file {
        let line = tokens[found.start].line;
        let Some(function) = function_around(&symbols, line) else {
            continue;
        };
        let body = on_lines(&tokens, function.start_line..function.end_line + 1);
        let is_skipped = skipped.is_some_and(|it| it.qualified_name == function.qualified_name);
        if is_skipped || found.end > body.end {
            continue;
        }
        let found_in_body = found.start - body.start..found.end - body.start;
        if !form.lacks_repair(&tokens[body], &found_in_body)
            || !listed_functions.insert(function.line)
        {
            continue;
        }
        let around = names_around(&tokens, &found);
        let around = names_in_body(&around, function);
        let shared = context.intersection(&around).count();
        matches.push(UnrepairedMatch {
            place: FormPlace {
                path: path.to_owned(),
                line: line + 1,
                function: function.display_name().to_owned(),
                text: quoted_line(&text, line),
            },
            twin_percent: 200 * shared / (context.len() + around.len()).max(1),
        });
    }
    matches
}

fn symbols_of(scope: &Scope, path: &str, blob: Id) -> Vec<Symbol> {
    scope.facts.outline(path, blob).unwrap_or_else(|limit| {
        tracing::debug!("forms in {path} are left out, as {limit}");
        Vec::new()
    })
}

/// The innermost function whose body holds the line, unless that is test code.
fn function_around(symbols: &[Symbol], line: u32) -> Option<&Symbol> {
    let around = symbols.iter().filter(|symbol| symbol.contains_line(line));
    if around.clone().any(|symbol| symbol.is_test) {
        return None;
    }
    let functions = around.filter(|symbol| symbol.kind.is_callable());
    let innermost = functions.min_by_key(|symbol| symbol.line_count());
    innermost.filter(|function| is_in_body(function, line))
}

/// The line of the name holds the parameters, and the body only if there is no other line.
fn is_in_body(function: &Symbol, line: u32) -> bool {
    function.line < line || function.line == function.end_line
}

fn names_in_body<'a>(names: &'a [(u32, Vec<u8>)], function: &Symbol) -> BTreeSet<&'a [u8]> {
    let inside = names
        .iter()
        .filter(|(line, _)| function.contains_line(*line) && is_in_body(function, *line));
    inside.map(|(_, name)| name.as_slice()).collect()
}
