//! Adds commits to `[fixes] never` in `.fixlens.toml`, and leaves the rest of the file as it is.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::{Array, DocumentMut, Item, RawString, Value};

use crate::config::{Config, FILE_NAME};
use crate::git::{self, Repo};
use crate::history::RepositorySettings;
use crate::ledger::Fix;
use crate::model::text::{clip, printable};
use crate::user_file;

/// The subject in the comment beside a hash is cut at git's customary width.
const MAX_SUBJECT_CHARS: usize = 72;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn add_to_config(repo: &Repo, root: &Path, fixes: &[&Fix]) -> Result<()> {
    let mut file = root.join(FILE_NAME);
    if fs::symlink_metadata(&file).is_ok() {
        file = resolve_inside(root, &file)?;
    }
    user_file::update(&file, |old| {
        let Some(old) = old else {
            // A sparse checkout may have left the config out, and its settings must not be lost.
            let committed = RepositorySettings::read_config(repo)?.source;
            return Ok(edited_text(&committed, fixes)?.into_bytes());
        };
        let mut new = edited_text(&Config::parse(old)?.source, fixes)?;
        if old.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            new.insert_str(0, BYTE_ORDER_MARK);
        }
        Ok(new.into_bytes())
    })
}

/// The config `old` with `fixes` listed, and with the line endings that it had.
fn edited_text(old: &str, fixes: &[&Fix]) -> Result<String> {
    let new = with_fixes_listed(&old.replace("\r\n", "\n"), fixes)
        .with_context(|| format!("cannot add to {FILE_NAME}; edit it by hand"))?;
    if old.contains("\r\n") {
        return Ok(new.replace('\n', "\r\n"));
    }
    Ok(new)
}

/// A repository's config may be a link, and must not make the server write elsewhere.
fn resolve_inside(root: &Path, file: &Path) -> Result<PathBuf> {
    match git::real_path(file) {
        Ok(real) if real.starts_with(root) && real.is_file() => Ok(real),
        _ => bail!("{FILE_NAME} is not a file of this repository; edit it by hand"),
    }
}

/// `text`, a valid config, with `fixes` listed under `never` and no longer under `always`.
fn with_fixes_listed(text: &str, fixes: &[&Fix]) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    if !document.contains_key("fixes") {
        // It is added as text, since a new table would go above the comments that end the file.
        let extended = format!("{}\n\n[fixes]\n", text.trim_end());
        document = extended.trim_start().parse()?;
    }
    let table = document["fixes"]
        .as_table_like_mut()
        .context("fixes is not a table")?;
    for fix in fixes {
        if let Some(always) = table.get_mut("always").and_then(Item::as_array_mut) {
            always.retain(|hash| !abbreviates(hash, fix));
        }
        let never = table
            .entry("never")
            .or_insert(toml_edit::value(Array::new()))
            .as_array_mut()
            .context("never is not a list")?;
        if !never.iter().any(|hash| abbreviates(hash, fix)) {
            append(never, fix);
        }
    }
    let edited = document.to_string();
    Config::parse(edited.as_bytes())?;
    Ok(edited)
}

fn abbreviates(hash: &Value, fix: &Fix) -> bool {
    hash.as_str()
        .is_some_and(|prefix| fix.commit.starts_with(prefix))
}

/// Appends a line with the hash and, as a comment, the subject.
///
/// A comment before the closing bracket must stay on its line, as in `'abc', # old`. The parser
/// keeps it as the last item's suffix or the list's trailing text; it becomes the prefix of the
/// new item.
fn append(list: &mut Array, fix: &Fix) {
    let mut comment = String::new();
    if let Some(last) = list.iter_mut().last() {
        comment += last.decor().suffix().map_or("", raw_text);
        last.decor_mut().set_suffix("");
    }
    comment += raw_text(list.trailing());

    let prefix = format!("{}\n    ", comment.trim_end());
    list.push_formatted(Value::from(fix.commit.to_string()).decorated(prefix, ""));
    list.set_trailing_comma(true);
    let subject = clip(&fix.subject, MAX_SUBJECT_CHARS);
    list.set_trailing(format!(" # {}\n", printable(&subject)));
}

fn raw_text(raw: &RawString) -> &str {
    raw.as_str().unwrap_or("")
}
