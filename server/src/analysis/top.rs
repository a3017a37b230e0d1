//! The most-fixed files.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use crate::ledger::{FixedFile, View};
use crate::model::{FixNumbers, Tally, text};
use crate::paths;

#[derive(Serialize, JsonSchema)]
pub struct MostFixedFiles {
    #[serde(flatten)]
    pub frame: Frame,
    pub files: Vec<TopFile>,
    /// How many files have a fix, before the limit.
    pub total: usize,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct TopFile {
    pub path: String,
    #[serde(flatten)]
    pub numbers: FixNumbers,
    /// The function that holds most of the fixes, if one does.
    pub mostly_in: Option<String>,
    /// The sentence that every surface shows.
    pub line: String,
    #[serde(skip)]
    pub tally: Tally,
}

/// The fixed files in `folder`, which is empty for the whole repository.
pub fn top(view: &View, folder: &str, limit: usize) -> Result<MostFixedFiles> {
    let mut files = view.files();
    let current_folder = view.scope.current_path(folder);
    files.retain(|file| paths::is_within(file.current_path, current_folder));
    if files.is_empty() && !view.scope.is_folder(folder) && view.scope.blob(folder).is_none() {
        bail!(
            "no committed file is in {}; check the path",
            text::printable(folder)
        );
    }
    let total = files.len();
    let truncated = truncate(&mut files, limit);

    let mut frame = Frame::of(view);
    if files.is_empty() {
        let place = if folder.is_empty() {
            "this repository"
        } else {
            folder
        };
        frame = frame.noting(Some(view.why_empty(place)));
    }
    Ok(MostFixedFiles {
        frame,
        files: files.iter().map(TopFile::of).collect(),
        total,
        truncated,
    })
}

impl TopFile {
    fn of(file: &FixedFile<'_>) -> TopFile {
        TopFile {
            path: file.current_path.to_owned(),
            numbers: FixNumbers::of(Some(file.tally)),
            mostly_in: file.mostly_in().map(|fixed| fixed.symbol.name.clone()),
            line: file.line(),
            tally: file.tally,
        }
    }
}
