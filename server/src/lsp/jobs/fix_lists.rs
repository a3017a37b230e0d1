//! Edits `[fixes] always` and `[fixes] never` in the text of a config, and leaves the rest of it
//! as it is.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, RawString, TableLike, Value};

use crate::config::{Config, FILE_NAME};
use crate::model::Id;
use crate::model::text::{clip, printable};

/// The subject in the comment beside a hash is cut at git's customary width.
const MAX_SUBJECT_CHARS: usize = 72;
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FixList {
    Always,
    Never,
}

impl FixList {
    fn key(self) -> &'static str {
        match self {
            FixList::Always => "always",
            FixList::Never => "never",
        }
    }

    fn opposite(self) -> FixList {
        match self {
            FixList::Always => FixList::Never,
            FixList::Never => FixList::Always,
        }
    }
}

/// Commits that the user puts into one list, and thereby takes out of the other.
#[derive(Clone)]
pub struct Correction {
    pub list: FixList,
    pub commits: Vec<CorrectedCommit>,
}

#[derive(Clone)]
pub struct CorrectedCommit {
    pub id: Id,
    pub subject: String,
}

/// One hash of a list, with the comment at the end of its line.
struct ListEntry {
    hash: String,
    /// Such as " # fix: wrong total", or empty.
    comment: String,
}

pub fn with_correction(config: &[u8], correction: &Correction) -> Result<Vec<u8>> {
    edit_text(config, |text| {
        let mut document = parse_with_fixes_table(text)?;
        let table = fixes_table(&mut document)?;
        for commit in &correction.commits {
            let other_list = correction.list.opposite();
            remove_entries(table, other_list, |hash| commit.id.starts_with(hash));
            let listed = entries(table, correction.list);
            if !listed.iter().any(|old| commit.id.starts_with(&old.hash)) {
                let subject = clip(&commit.subject, MAX_SUBJECT_CHARS);
                let entry = ListEntry {
                    hash: commit.id.to_string(),
                    comment: format!(" # {}", printable(&subject)),
                };
                append(table, correction.list, &entry)?;
            }
        }
        Ok(document.to_string())
    })
}

/// Takes back what `correction` made of the config `before`, and keeps every other edit since.
pub fn without_correction(
    config: &[u8],
    correction: &Correction,
    before: &[u8],
) -> Result<Vec<u8>> {
    let before = Config::parse(before)?.source;
    let had_table = before.parse::<DocumentMut>()?.contains_key("fixes");
    let mut before = parse_with_fixes_table(&before.replace("\r\n", "\n"))?;
    let old_table = fixes_table(&mut before)?;
    let list = correction.list;
    let old_entries = entries(old_table, list);
    let mut displaced = entries(old_table, list.opposite());
    displaced.retain(|entry| is_corrected(correction, &entry.hash));

    edit_text(config, |text| {
        let mut document = parse_with_fixes_table(text)?;
        let table = fixes_table(&mut document)?;
        remove_entries(table, list, |hash| {
            is_corrected(correction, hash) && old_entries.iter().all(|old| old.hash != hash)
        });
        for entry in &displaced {
            let listed = entries(table, list.opposite());
            if listed.iter().all(|other| other.hash != entry.hash) {
                append(table, list.opposite(), entry)?;
            }
        }
        if !old_table.contains_key(list.key()) && is_bare_and_empty(table, list) {
            table.remove(list.key());
        }
        if !had_table && table.is_empty() {
            return Ok(without_fixes_header(&document.to_string()));
        }
        Ok(document.to_string())
    })
}

/// The config without `commits` in `list`, whoever put them there.
pub fn without_commits(config: &[u8], list: FixList, commits: &[Id]) -> Result<Vec<u8>> {
    edit_text(config, |text| {
        let mut document: DocumentMut = text.parse()?;
        if document.contains_key("fixes") {
            remove_entries(fixes_table(&mut document)?, list, |hash| {
                commits.iter().any(|commit| commit.starts_with(hash))
            });
        }
        Ok(document.to_string())
    })
}

fn is_corrected(correction: &Correction, hash: &str) -> bool {
    let mut commits = correction.commits.iter();
    commits.any(|commit| commit.id.starts_with(hash))
}

/// Runs `edit` on the text with plain line endings. The result has the line endings and the byte
/// order mark of `config`, and is a valid config.
fn edit_text(config: &[u8], edit: impl FnOnce(&str) -> Result<String>) -> Result<Vec<u8>> {
    let source = Config::parse(config)?.source;
    let old = source.replace("\r\n", "\n");
    let cannot_change = || format!("cannot change {FILE_NAME}; edit it by hand");
    let mut new = edit(&old).with_context(cannot_change)?;
    if new == old {
        return Ok(config.to_vec());
    }
    Config::parse(new.as_bytes()).with_context(cannot_change)?;
    if source.contains("\r\n") {
        new = new.replace('\n', "\r\n");
    }
    if config.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        new.insert_str(0, BYTE_ORDER_MARK);
    }
    Ok(new.into_bytes())
}

fn parse_with_fixes_table(text: &str) -> Result<DocumentMut> {
    let document: DocumentMut = text.parse()?;
    if document.contains_key("fixes") {
        return Ok(document);
    }
    // It is added as text, since a new table would go above the comments that end the file.
    let extended = format!("{}\n\n[fixes]\n", text.trim_end());
    Ok(extended.trim_start().parse()?)
}

/// It is removed as text, since the comments above a table would go with it.
fn without_fixes_header(text: &str) -> String {
    match text.strip_prefix("[fixes]\n") {
        Some(rest) => rest.trim_start().to_owned(),
        None => text.replacen("\n\n[fixes]\n", "\n", 1),
    }
}

fn fixes_table(document: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    document["fixes"]
        .as_table_like_mut()
        .context("fixes is not a table")
}

/// Whether a list has neither an entry nor a comment in, above or behind it.
fn is_bare_and_empty(table: &dyn TableLike, list: FixList) -> bool {
    let Some((key, item)) = table.get_key_value(list.key()) else {
        return false;
    };
    let has_comment =
        raw_text(key.leaf_decor().prefix()).contains('#') || item.to_string().contains('#');
    !has_comment && item.as_array().is_some_and(Array::is_empty)
}

fn entries(table: &dyn TableLike, list: FixList) -> Vec<ListEntry> {
    let Some(array) = table.get(list.key()).and_then(Item::as_array) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for (index, value) in array.iter().enumerate() {
        let gap = gap_after(array, index);
        let rest_of_line = gap.lines().next().unwrap_or("");
        entries.push(ListEntry {
            hash: value.as_str().unwrap_or("").to_owned(),
            comment: rest_of_line.trim_end().to_owned(),
        });
    }
    entries
}

/// The spaces and comments between an item and the next one, or the closing bracket.
///
/// So in `'abc', # old`, the comment is not part of its item. The parser keeps it as the next
/// item's prefix or the list's trailing text, and as the item's suffix only if it has no comma.
fn gap_after(array: &Array, index: usize) -> String {
    let suffix = array.get(index).and_then(|item| item.decor().suffix());
    let rest = match array.get(index + 1) {
        Some(next) => next.decor().prefix(),
        None => Some(array.trailing()),
    };
    format!("{}{}", raw_text(suffix), raw_text(rest))
}

/// Appends the entry on a line of its own.
fn append(table: &mut dyn TableLike, list: FixList, entry: &ListEntry) -> Result<()> {
    let array = table
        .entry(list.key())
        .or_insert(toml_edit::value(Array::new()))
        .as_array_mut()
        .with_context(|| format!("{} is not a list", list.key()))?;
    let gap = gap_after(array, array.len().saturating_sub(1));
    if let Some(last) = array.iter_mut().last() {
        last.decor_mut().set_suffix("");
    }
    let prefix = format!("{}\n    ", gap.trim_end());
    array.push_formatted(Value::from(&entry.hash).decorated(prefix, ""));
    array.set_trailing_comma(true);
    array.set_trailing(format!("{}\n", entry.comment));
    Ok(())
}

fn remove_entries(table: &mut dyn TableLike, list: FixList, is_meant: impl Fn(&str) -> bool) {
    let Some(array) = table.get_mut(list.key()).and_then(Item::as_array_mut) else {
        return;
    };
    for index in (0..array.len()).rev() {
        let hash = array.get(index).and_then(Value::as_str);
        if hash.is_some_and(&is_meant) {
            remove_item(array, index);
        }
    }
}

/// An item that has a line to itself takes that line with it. All other comments stay.
fn remove_item(array: &mut Array, index: usize) {
    let after = gap_after(array, index);
    let removed = array.remove(index);
    let before = raw_text(removed.decor().prefix());
    let is_last = index == array.len();
    let gap = match (before.rfind('\n'), after.find('\n')) {
        (Some(start), Some(end)) => format!("{}{}", &before[..start], &after[end..]),
        (None, Some(_)) => after,
        (None, None) if is_last => after,
        (_, None) => before.to_owned(),
    };
    if let Some(next) = array.get_mut(index) {
        next.decor_mut().set_prefix(gap);
    } else if array.is_empty() && gap.trim().is_empty() {
        array.set_trailing("");
    } else {
        array.set_trailing(gap);
    }
}

fn raw_text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or("")
}
