//! The forms that a committed fix repaired.

use super::edit::{EditedText, MAX_EDITED_FILES, repaired_forms};
use super::form::RepairedForm;
use crate::history::Scope;
use crate::languages;
use crate::ledger::{FixedFile, View};
use crate::model::{Change, Id};
use crate::store::{Keep, Key};
use crate::threads::catch_panic_in;

/// The forms of one commit; none if the clone lacks it.
pub fn forms_of_commit(scope: &Scope, commit: &Id) -> Vec<RepairedForm> {
    let info = scope.facts.commit_info(commit);
    let Some(changes) = info.and_then(|info| scope.facts.changes_with_renames(&info)) else {
        return Vec::new();
    };
    let mut code = Vec::new();
    for change in changes.iter() {
        if scope.is_product_edit(change) && languages::for_path(&change.path).is_some() {
            code.push(change);
        }
    }
    if code.is_empty() || code.len() > MAX_EDITED_FILES {
        return Vec::new();
    }
    let key = Key::new("repaired forms", &code);
    let forms = scope.facts.memo(&key, Keep::Always, || {
        catch_panic_in(commit, || repaired_forms(&read_versions(scope, &code)))
    });
    forms.unwrap_or_default()
}

fn read_versions(scope: &Scope, changes: &[&Change]) -> Vec<EditedText> {
    let mut edited = Vec::new();
    for change in changes {
        let Some(old_blob) = change.old else {
            continue;
        };
        let path = change.path.clone();
        match scope.facts.texts(change) {
            Ok((old, new)) => edited.push(EditedText {
                path,
                old_blob,
                old,
                new,
            }),
            Err(limit) => tracing::debug!("no forms are read from {path}, as {limit}"),
        }
    }
    edited
}

/// The path that the repaired file has at the head, if the repair is still in it. One that was
/// taken out again may have been a mistake.
pub fn path_with_repair(view: &View, commit: &Id, form: &RepairedForm) -> Option<String> {
    let same_path = view.file(&form.path);
    let file = match same_path.filter(|file| was_repaired(file, commit, form)) {
        Some(file) => file,
        None => {
            let mut files = view.files().into_iter();
            files.find(|file| was_repaired(file, commit, form))?
        }
    };
    let blob = view.scope.blob(file.path)?;
    let text = match view.scope.facts.blob_text(file.path, blob) {
        Ok(text) => text,
        Err(limit) => {
            tracing::debug!("a repair is not looked for in {}, as {limit}", file.path);
            return None;
        }
    };
    let repair = form.after.trim_end_matches('…').as_bytes();
    memchr::memmem::find(&text, repair)?;
    Some(file.path.to_owned())
}

fn was_repaired(file: &FixedFile<'_>, commit: &Id, form: &RepairedForm) -> bool {
    let mut parts = file.parts.iter();
    parts.any(|(fix, part)| fix.commit == *commit && part.change.old == Some(form.blob))
}
