//! The forms that fixes repaired, and the places in today's code that still have them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::fix::FixCommit;
use crate::analysis::forms::{
    EditedText, FormPlace, FormSupport, MAX_EDITED_FILES, RepairedForm, SearchedFiles,
    StandingForm, files_in_languages_of, repaired_forms, unrepaired_places,
};
use crate::history::Scope;
use crate::message;
use crate::model::{Id, date};
use crate::threads::catch_panic_in;

/// A form that fixes repaired, with the places that lack the repair.
#[derive(Serialize, JsonSchema)]
pub struct StillStanding {
    #[serde(flatten)]
    pub form: StandingForm,
    /// The fixes that repaired it, newest first.
    pub fixes: Vec<FormFix>,
}

#[derive(Serialize, JsonSchema)]
pub struct FormFix {
    pub commit: Id,
    pub date: String,
    pub subject: String,
}

/// One form in one fix.
struct FixedForm<'a> {
    fix: &'a FixCommit,
    form: RepairedForm,
}

/// `fixes` are the newest first. The forms that most of them repaired come first in the answer.
pub(super) fn still_standing(scope: &Scope, fixes: &[&FixCommit]) -> Vec<StillStanding> {
    let forms: Vec<FixedForm<'_>> = fixes
        .par_iter()
        .filter_map(|fix| catch_panic_in(&fix.commit.id, || forms_of_fix(scope, fix)))
        .flatten_iter()
        .collect();
    if forms.is_empty() {
        return Vec::new();
    }
    let paths: Vec<&str> = forms.iter().map(|it| it.form.path.as_str()).collect();
    let files = SearchedFiles::load(scope, &files_in_languages_of(scope, &paths));

    let found: Vec<StillStanding> = group_alike(&forms)
        .par_iter()
        .map(|alike| search(scope, &files, alike))
        .collect();
    let mut listed: Vec<StillStanding> = Vec::new();
    for mut standing in found {
        let places = &mut standing.form.places;
        places.retain(|place| !listed.iter().any(|other| other.form.has_place(place)));
        if !places.is_empty() {
            listed.push(standing);
        }
    }
    listed
}

/// Leaves out a repair that is no longer in its file, since it may have been a mistake.
fn forms_of_fix<'a>(scope: &Scope, fix: &'a FixCommit) -> Vec<FixedForm<'a>> {
    if fix.files.len() > MAX_EDITED_FILES {
        return Vec::new();
    }
    let mut edited = Vec::new();
    for change in &fix.files {
        if let Some(old_blob) = change.old
            && let Ok((old, new)) = scope.facts.texts(change)
        {
            edited.push(EditedText {
                path: change.path.clone(),
                old_blob,
                old,
                new,
            });
        }
    }
    let mut forms = Vec::new();
    for form in repaired_forms(&edited) {
        let today = scope
            .facts
            .text_or_empty(&form.path, scope.blob(&form.path));
        let repair = form.after.trim_end_matches('…').as_bytes();
        if today.is_ok_and(|text| memchr::memmem::find(&text, repair).is_some()) {
            forms.push(FixedForm { fix, form });
        }
    }
    forms
}

/// Groups the forms that got the same repair, with each fix once, and the largest groups first.
fn group_alike<'a>(forms: &'a [FixedForm<'a>]) -> Vec<Vec<&'a FixedForm<'a>>> {
    let mut groups: Vec<Vec<&FixedForm<'_>>> = Vec::new();
    let mut index_of_signature = BTreeMap::new();
    for fixed in forms {
        let signature = fixed.form.signature();
        let index = *index_of_signature.entry(signature).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        let commit = fixed.fix.commit.id;
        if groups[index].iter().all(|it| it.fix.commit.id != commit) {
            groups[index].push(fixed);
        }
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

fn search(scope: &Scope, files: &SearchedFiles, alike: &[&FixedForm<'_>]) -> StillStanding {
    let newest = &alike[0].form;
    let support = match alike.len() {
        1 => FormSupport::OneEdit,
        _ => FormSupport::SeveralFixes,
    };
    let places = unrepaired_places(scope, files, newest, support)
        .into_iter()
        .filter_map(|place| in_working_copy(scope, place))
        .collect();
    let mut fixes = Vec::new();
    for fixed in alike {
        let commit = &fixed.fix.commit;
        fixes.push(FormFix {
            commit: commit.id,
            date: date(commit.time),
            subject: message::shown_subject(commit),
        });
    }
    StillStanding {
        form: StandingForm::new(newest, places),
        fixes,
    }
}

/// `None` if the place's line has been edited since the head.
fn in_working_copy(scope: &Scope, place: FormPlace) -> Option<FormPlace> {
    let committed = scope
        .facts
        .text_or_empty(&place.path, scope.blob(&place.path));
    match (committed, scope.working_copy(&place.path)) {
        (Ok(committed), Some(on_disk)) => place.followed(&committed, &on_disk),
        _ => Some(place),
    }
}
