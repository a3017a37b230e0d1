//! The forms that fixes repaired, and the places in today's code that still have them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::fix::FixCommit;
use crate::analysis::forms::{
    FormPlace, FormSupport, RepairedForm, SearchedFiles, StandingForm, UnrepairedMatches,
    files_in_languages_of, forms_of_commit, path_with_repair,
};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, date};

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
    /// The repaired file's path at the head.
    path: String,
}

/// `fixes` are the newest first. The forms that most of them repaired come first in the answer.
pub(super) fn still_standing(view: &View, fixes: &[&FixCommit]) -> Vec<StillStanding> {
    let scope = &view.scope;
    let forms: Vec<FixedForm<'_>> = fixes
        .par_iter()
        .flat_map_iter(|fix| forms_of_fix(view, fix))
        .collect();
    if forms.is_empty() {
        return Vec::new();
    }
    let paths: Vec<&str> = forms.iter().map(|it| it.path.as_str()).collect();
    let files = SearchedFiles::load(scope, &files_in_languages_of(scope, &paths));

    let found: Vec<StillStanding> = group_alike(&forms)
        .par_iter()
        .map(|alike| search(view, &files, alike))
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

fn forms_of_fix<'a>(view: &View, fix: &'a FixCommit) -> Vec<FixedForm<'a>> {
    let mut forms = Vec::new();
    for form in forms_of_commit(&view.scope, &fix.commit.id) {
        if let Some(path) = path_with_repair(view, &fix.commit.id, &form) {
            forms.push(FixedForm { fix, form, path });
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

fn search(view: &View, files: &SearchedFiles, alike: &[&FixedForm<'_>]) -> StillStanding {
    let scope = &view.scope;
    let FixedForm { form, path, .. } = alike[0];
    let support = match alike.len() {
        1 => FormSupport::OneFix,
        _ => FormSupport::SeveralFixes,
    };
    let places = UnrepairedMatches::find(scope, files, form, path)
        .worth_a_look(form, support)
        .into_iter()
        .filter_map(|place| in_working_copy(scope, place))
        .collect();
    let mut fixes = Vec::new();
    for fixed in alike {
        let commit = &fixed.fix.commit;
        fixes.push(FormFix {
            commit: commit.id,
            date: date(commit.time),
            subject: view.title_of(commit),
        });
    }
    StillStanding {
        form: StandingForm::new(form, path, places),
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
