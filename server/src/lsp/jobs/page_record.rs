//! What a fix-history page is about. This lies in a file beside the page, so that any server can
//! bring the page up to date, also one that did not write it.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::Uri;

use crate::ledger::{Fix, FixPart, View};
use crate::model::Id;
use crate::render::history_page::{FILE_SUFFIX, PageTopic};

/// Each page lies in a folder of its own below this one.
pub const PAGES_FOLDER: &str = "pages";
/// A record holds a few names, so a larger file is none.
const MAX_RECORD_BYTES: u64 = 64 * 1024;

#[derive(Serialize, Deserialize)]
pub struct PageRecord {
    /// The file, as the editor knows it.
    pub file_uri: Uri,
    /// Its path at the head.
    pub path: String,
    pub topic: PageTopic,
    newest_fix: Option<FixedPlace>,
}

/// Where a fix changed a file or a function, at the time. The ledger follows each fix through
/// renames and moves, so whatever holds this fix today is the same file or function.
#[derive(PartialEq, Serialize, Deserialize)]
struct FixedPlace {
    commit: Id,
    path: String,
    /// `None` for a whole file.
    lines: Option<Range<u32>>,
}

impl PageRecord {
    pub fn new(view: &View, file_uri: Uri, path: String, topic: PageTopic) -> PageRecord {
        PageRecord {
            newest_fix: newest_fix(view, &path, &topic),
            file_uri,
            path,
            topic,
        }
    }

    /// `None` unless `page` is a page with a record. A `.fixlens` file of the user's is not.
    pub fn of_page(page: &Path) -> Option<PageRecord> {
        let is_page = page.to_string_lossy().ends_with(FILE_SUFFIX)
            && page.parent()?.parent()?.ends_with(PAGES_FOLDER);
        if !is_page {
            return None;
        }
        match read(&PageRecord::file_beside(page)) {
            Ok(record) => Some(record),
            Err(error) => {
                tracing::info!("{} cannot be kept up to date: {error}", page.display());
                None
            }
        }
    }

    pub fn file_beside(page: &Path) -> PathBuf {
        let mut name = page.as_os_str().to_owned();
        name.push(".json");
        name.into()
    }

    /// Moves the record to where its file or function is in `view`. If that has no fix there, the
    /// record stays as it is, since another window or config can bring the fixes back.
    pub fn follow(&mut self, view: &View) {
        if matches!(self.topic, PageTopic::Symbol(_)) {
            self.follow_symbol(view);
        } else if view.scope.blob(&self.path).is_none() {
            self.follow_file(view);
        }
        if let Some(newest) = newest_fix(view, &self.path, &self.topic) {
            self.newest_fix = Some(newest);
        }
    }

    fn follow_symbol(&mut self, view: &View) {
        let PageTopic::Symbol(before) = &self.topic else {
            return;
        };
        let mut holders = Vec::new();
        for file in view.files() {
            for fixed in &file.symbols {
                if self.is_fix_among(&fixed.parts) {
                    holders.push((file.path, fixed.symbol));
                }
            }
        }
        // Two functions on one line have the same lines too.
        let same_name = holders.iter().find(|(_, symbol)| symbol.same_name(before));
        let only = holders.first().filter(|_| holders.len() == 1);
        if let Some(&(path, symbol)) = same_name.or(only) {
            self.path = path.to_owned();
            self.topic = PageTopic::Symbol(symbol.clone());
        }
    }

    fn follow_file(&mut self, view: &View) {
        let files = view.files();
        if let Some(file) = files.iter().find(|file| self.is_fix_among(&file.parts)) {
            self.path = file.path.to_owned();
        }
    }

    fn is_fix_among(&self, parts: &[(&Fix, &FixPart)]) -> bool {
        let Some(place) = &self.newest_fix else {
            return false;
        };
        parts
            .iter()
            .any(|(fix, part)| fix.commit == place.commit && FixedPlace::of(fix, part) == *place)
    }
}

impl FixedPlace {
    fn of(fix: &Fix, part: &FixPart) -> FixedPlace {
        FixedPlace {
            commit: fix.commit,
            path: part.change.path.clone(),
            lines: part.lines.as_ref().map(|(_before, after)| after.clone()),
        }
    }
}

fn newest_fix(view: &View, path: &str, topic: &PageTopic) -> Option<FixedPlace> {
    let file = view.file(path)?;
    let (fix, part) = if matches!(topic, PageTopic::Symbol(_)) {
        *topic.symbol_in(&file)?.parts.first()?
    } else {
        // A part with lines came with a function from another file, and may leave with it.
        *file.parts.iter().find(|(_, part)| part.lines.is_none())?
    };
    Some(FixedPlace::of(fix, part))
}

fn read(file: &Path) -> io::Result<PageRecord> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() || metadata.len() > MAX_RECORD_BYTES {
        return Err(io::Error::other("its record is too large, or no file"));
    }
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}
