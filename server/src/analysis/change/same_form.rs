//! Where the form that a change guards or replaces also stands.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::pending::PendingFile;
use crate::analysis::forms::{
    EditedText, FormPlace, FormSupport, MAX_EDITED_FILES, RepairedForm, SearchedFiles,
    StandingForm, UnrepairedMatches, files_in_languages_of, forms_of_commit, path_with_repair,
    repaired_forms,
};
use crate::history::Scope;
use crate::languages;
use crate::ledger::View;
use crate::model::Id;
use crate::store::Keep;
use crate::threads::catch_panic_in;

/// The author of a change reads a short hint, and skips a list.
const MAX_PLACES: usize = 3;
/// Bounds the first search in a very large repository. The files nearest to the change are read.
const MAX_SEARCHED_FILES: usize = 2_000;
/// As many of the newest fixes are read as `patterns` reads by default.
const MAX_EARLIER_FIXES: usize = 100;

/// The places are looked for at the base, and given by their lines after the change.
pub(super) fn also_standing(view: &View, files: &[PendingFile]) -> Vec<StandingForm> {
    // A hint must not cost the verdict of a gate.
    catch_panic_in("the forms of the change", || search(view, files)).unwrap_or_default()
}

fn search(view: &View, files: &[PendingFile]) -> Vec<StandingForm> {
    let base = &view.scope;
    let edited = edited_texts(base, files);
    let forms = repaired_forms(&edited);
    let Some(first) = forms.first() else {
        return Vec::new();
    };
    let paths: Vec<&str> = forms.iter().map(|form| form.path.as_str()).collect();
    let mut nearby = files_in_languages_of(base, &paths);
    if nearby.len() > MAX_SEARCHED_FILES {
        nearby.sort_by_key(|(path, _)| Reverse(count_common_folders(path, &first.path)));
        nearby.truncate(MAX_SEARCHED_FILES);
    }
    let searched = SearchedFiles::load(base, &nearby);

    let mut listed: Vec<StandingForm> = Vec::new();
    let mut room = MAX_PLACES;
    for form in &forms {
        let matches = UnrepairedMatches::find(base, &searched, form, &form.path);
        if matches.is_empty() {
            continue;
        }
        let mut places = matches.worth_a_look(form, support_of(view, form));
        places.retain(|place| !listed.iter().any(|other| other.has_place(place)));
        let places: Vec<FormPlace> = places
            .into_iter()
            .filter_map(|place| after_change(base, place, files, &edited))
            .take(room)
            .collect();
        room -= places.len();
        if !places.is_empty() {
            listed.push(StandingForm::new(form, &form.path, places));
        }
    }
    listed
}

/// Whether an earlier fix made the same repair.
fn support_of(view: &View, form: &RepairedForm) -> FormSupport {
    let scope = &view.scope;
    let fixes = view.fixes().take(MAX_EARLIER_FIXES);
    let commits: Vec<Id> = fixes.map(|fix| fix.commit).collect();
    let signature = form.signature();
    let key = scope.key("has an earlier repair", &(&signature, &commits));
    let has_earlier = scope.facts.memo(&key, Keep::ManyRecent, || {
        commits.par_iter().any(|commit| {
            forms_of_commit(scope, commit).iter().any(|earlier| {
                earlier.signature() == signature
                    && path_with_repair(view, commit, earlier).is_some()
            })
        })
    });
    if has_earlier {
        FormSupport::SeveralFixes
    } else {
        FormSupport::PendingEdit
    }
}

/// The product code that the change edits in place; nothing if that is more than a few files.
fn edited_texts(base: &Scope, files: &[PendingFile]) -> Vec<EditedText> {
    let mut code = Vec::new();
    for file in files {
        if languages::for_path(&file.path).is_some() && base.is_product(&file.path) {
            code.push(file);
        }
    }
    if code.len() > MAX_EDITED_FILES {
        return Vec::new();
    }
    let mut edited = Vec::new();
    for file in code {
        if file.old_path.as_ref() == Some(&file.path)
            && let Some(old_blob) = base.blob(&file.path)
            && let Ok(old) = base.facts.blob_text(&file.path, old_blob)
            && let Ok(new) = file.text(base)
        {
            edited.push(EditedText {
                path: file.path.clone(),
                old_blob,
                old,
                new,
            });
        }
    }
    edited
}

fn count_common_folders(one: &str, other: &str) -> usize {
    let pairs = one.split('/').zip(other.split('/'));
    pairs.take_while(|(a, b)| a == b).count()
}

/// `None` if the change moves the place's file or edits its function, which the author has then
/// seen already.
fn after_change(
    base: &Scope,
    place: FormPlace,
    files: &[PendingFile],
    edited: &[EditedText],
) -> Option<FormPlace> {
    let Some(file) = edited.iter().find(|file| file.path == place.path) else {
        let mut old_paths = files.iter().filter_map(|file| file.old_path.as_ref());
        if old_paths.any(|path| *path == place.path) {
            return None;
        }
        return Some(place);
    };
    let Ok(symbols) = base.facts.outline(&file.path, file.old_blob) else {
        return None;
    };
    let function = symbols.iter().find(|symbol| {
        symbol.display_name() == place.function && symbol.contains_line(place.line - 1)
    })?;
    for hunk in file.hunks() {
        if hunk.old.start <= function.end_line && function.start_line < hunk.old.end {
            return None;
        }
    }
    place.followed(&file.old, &file.new)
}
