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
const MAX_FILES_WITH_NAMES: usize = 16;
/// A form that stands unrepaired more often is mostly right as it is.
const MAX_PLACES_OF_ONE_EDIT: usize = 3;
const MAX_PLACES_OF_SEVERAL_FIXES: usize = 10;
/// One edit says little about code that merely makes the same call. So a place must be a near
/// twin: this share of the names around the two is common to both.
const MIN_TWIN_PERCENT: usize = 60;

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
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormSupport {
    OneEdit,
    SeveralFixes,
}

#[derive(Serialize, Deserialize)]
struct UnrepairedMatch {
    place: FormPlace,
    /// The share of the names around the repaired form and around this one that both have.
    twin_percent: usize,
    shared: usize,
    total: usize,
}

impl StandingForm {
    pub fn new(form: &RepairedForm, places: Vec<FormPlace>) -> StandingForm {
        StandingForm {
            path: form.path.clone(),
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

/// The places at the head, one for each function. The function that was repaired is left out.
pub fn unrepaired_places(
    scope: &Scope,
    files: &SearchedFiles,
    form: &RepairedForm,
    support: FormSupport,
) -> Vec<FormPlace> {
    let candidates = files.holding(&form.path, &form.names());
    if candidates.len() > MAX_FILES_WITH_NAMES {
        return Vec::new();
    }
    let key = Key::new("unrepaired matches", &(form, &candidates));
    let mut matches = scope.facts.memo(&key, Keep::ManyRecent, || {
        unrepaired_matches(scope, form, &candidates)
    });
    let max_places = match support {
        FormSupport::OneEdit => MAX_PLACES_OF_ONE_EDIT,
        FormSupport::SeveralFixes => MAX_PLACES_OF_SEVERAL_FIXES,
    };
    if std::env::var_os("FORMS").is_some() && matches.len() <= 6 {
        // TEMP
        for m in &mut matches {
            m.place.text = format!(
                "[tw{} sh{} n{} f{} t{}] {}",
                m.twin_percent,
                m.shared,
                form.names().len(),
                candidates.len(),
                m.total,
                m.place.text
            );
        } // TEMP
        return matches.into_iter().map(|found| found.place).collect(); // TEMP
    } // TEMP
    if matches.len() > max_places {
        return Vec::new();
    }
    if support == FormSupport::OneEdit {
        matches.retain(|found| found.twin_percent >= MIN_TWIN_PERCENT);
    }
    matches.into_iter().map(|found| found.place).collect()
}

fn unrepaired_matches(
    scope: &Scope,
    form: &RepairedForm,
    candidates: &[(&str, Id)],
) -> Vec<UnrepairedMatch> {
    let old_symbols = symbols_of(scope, &form.path, form.blob);
    let Some(repaired) = function_around(&old_symbols, form.old_line) else {
        return Vec::new();
    };
    let context = names_in_body(&form.context, repaired);

    let mut matches: Vec<UnrepairedMatch> = Vec::new();
    let mut total = 0;
    for &(path, blob) in candidates {
        // A file that cannot be read has no words, so it is hardly ever a candidate.
        let Ok(text) = scope.facts.blob_text(path, blob) else {
            continue;
        };
        let tokens = form_tokens(path, &text);
        let found_in_file = form.matches(&tokens);
        if found_in_file.is_empty() || is_generated(path, &text) {
            continue;
        }
        total += found_in_file.len();
        let symbols = symbols_of(scope, path, blob);
        let mut listed_functions = BTreeSet::new();
        for found in found_in_file {
            let line = tokens[found.tokens.start].line;
            let Some(function) = function_around(&symbols, line) else {
                continue;
            };
            if path == form.path && function.qualified_name == repaired.qualified_name {
                continue;
            }
            let body = on_lines(&tokens, function.start_line..function.end_line + 1);
            if !form.lacks_repair(&tokens, body, &found) || !listed_functions.insert(function.line)
            {
                continue;
            }
            let around = names_around(&tokens, &found.tokens);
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
                shared,
                total: 0,
            });
        }
    }
    for m in &mut matches {
        m.total = total;
    } // TEMP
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
    let functions = around.filter(|symbol| symbol.kind.is_callable() && symbol.line < line);
    functions.min_by_key(|symbol| symbol.line_count())
}

fn names_in_body<'a>(names: &'a [(u32, Vec<u8>)], function: &Symbol) -> BTreeSet<&'a [u8]> {
    let body = function.line + 1..=function.end_line;
    let inside = names.iter().filter(|(line, _)| body.contains(line));
    inside.map(|(_, name)| name.as_slice()).collect()
}
