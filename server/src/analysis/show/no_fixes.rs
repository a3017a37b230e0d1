//! Says why a path has no fixes to show.

use anyhow::{Result, bail};

use crate::ledger::View;
use crate::model::{Completeness, Shape, text};
use crate::paths;

/// Why a file shows no fix, in one sentence. It is an error if the path names no file.
pub fn why_silent(view: &View, path: &str) -> Result<String> {
    let scope = &view.scope;
    if scope.blob(path).is_none() {
        return why_unknown(view, path);
    }
    let name = text::printable(path);
    if scope.is_ignored(path) {
        return Ok(format!("{name} is ignored in .fixlens.toml."));
    }
    let shape = scope.path_shape(path);
    if shape != Shape::CodeFix {
        return Ok(format!(
            "{name} is among the {}, and only fixes to product code count.",
            shape.description()
        ));
    }
    Ok(view.why_empty(path))
}

/// Why a path that the head lacks has no history. It is an error if the path names no file.
pub fn why_unknown(view: &View, path: &str) -> Result<String> {
    let scope = &view.scope;
    let name = text::printable(path);
    let on_disk = scope.repo().root().map(|root| paths::on_disk(root, path));
    if scope.is_folder(path) || on_disk.as_ref().is_some_and(|file| file.is_dir()) {
        let folder = if path.is_empty() { "." } else { &name };
        bail!("{folder} is a folder; `fixlens top` lists a folder's files");
    }
    // A partial clone may lack the tree that would list the file.
    if view.completeness() == Completeness::Partial && scope.is_behind_missing_tree(path) {
        return Ok(format!("{name} cannot be looked up."));
    }
    if let Some(rev) = &scope.options.rev {
        bail!(
            "there is no file {name} at {}; check the path",
            text::printable(rev)
        );
    }
    if !on_disk.is_some_and(|file| file.exists()) {
        bail!("there is no file {name} in this repository; check the path");
    }
    Ok(format!("{name} is not committed, so it has no history."))
}
