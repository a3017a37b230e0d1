//! The most-fixed files.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use crate::ledger::{FixedFile, View};
use crate::model::{Numbers, Tally, text};
use crate::paths;

#[derive(Serialize, JsonSchema)]
pub struct Top {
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
    pub numbers: Numbers,
    pub mostly_in: Option<String>,
    pub line: String,
    #[serde(skip)]
    pub tally: Tally,
}

impl TopFile {
    pub fn of(file: &FixedFile<'_>) -> TopFile {
        TopFile {
            path: file.path.to_owned(),
            numbers: Numbers::of(Some(file.tally)),
            mostly_in: file.mostly_in().map(|fixed| fixed.symbol.name.clone()),
            line: file.line(),
            tally: file.tally,
        }
    }
}

/// The fixed files in `folder`, which is empty for the whole repository.
pub fn top(view: &View, folder: &str, limit: usize) -> Result<Top> {
    let is_known = view.scope.is_folder(folder) || view.scope.blob(folder).is_some();
    ensure!(
        is_known,
        "no committed file is in {}; check the path",
        text::plain(folder)
    );
    let mut files = view.files();
    files.retain(|file| paths::is_within(file.path, folder));
    let (total, truncated) = (files.len(), truncate(&mut files, limit));
    let why = files.is_empty().then(|| {
        view.why_empty(if folder.is_empty() {
            "this repository"
        } else {
            folder
        })
    });
    Ok(Top {
        frame: Frame::of(view).noting(why),
        files: files.iter().map(TopFile::of).collect(),
        total,
        truncated,
    })
}
