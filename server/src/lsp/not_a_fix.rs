//! Adds commits to `[fixes] never` in `.fixlens.toml`, and leaves the rest of the file as it is.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use toml_edit::{Array, DocumentMut, Item, RawString, Value};

use crate::config::{Config, FILE_NAME};
use crate::git;
use crate::model::text::{clip, plain};
use crate::view::Fix;

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str)
        .unwrap_or_default()
        .to_owned()
}

/// Appends a line with the hash and its subject. A comment before the closing bracket stays on its line.
fn append(list: &mut Array, fix: &Fix) {
    let mut before = String::new();
    if let Some(last) = list.iter_mut().last() {
        before = text_of(last.decor().suffix());
        last.decor_mut().set_suffix("");
    }
    before += &text_of(Some(list.trailing()));
    list.push_formatted(
        Value::from(fix.commit.to_string()).decorated(format!("{}\n    ", before.trim_end()), ""),
    );
    list.set_trailing_comma(true);
    list.set_trailing(format!(" # {}\n", plain(&clip(&fix.subject, 72))));
}

/// `text`, a valid config, with `fixes` listed under `never` and no longer under `always`.
fn edited(text: &str, fixes: &[&Fix]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    if !document.contains_key("fixes") {
        // As text, since a new table would go above the comments that end the file.
        document = format!("{}\n\n[fixes]\n", text.trim_end())
            .trim_start()
            .parse()
            .ok()?;
    }
    let table = document.get_mut("fixes")?.as_table_like_mut()?;
    for fix in fixes {
        let names = |value: &Value| {
            value
                .as_str()
                .is_some_and(|prefix| fix.commit.starts_with(prefix))
        };
        if let Some(always) = table.get_mut("always").and_then(Item::as_array_mut) {
            always.retain(|value| !names(value));
        }
        let never = table
            .entry("never")
            .or_insert(toml_edit::value(Array::new()))
            .as_array_mut()?;
        if !never.iter().any(names) {
            append(never, fix);
        }
    }
    Some(document.to_string())
}

/// Replaces a file in one step, so that a full disk loses nothing.
fn replace(file: &Path, text: &str) -> std::io::Result<()> {
    let mut draft = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    draft.write_all(text.as_bytes())?;
    draft
        .as_file()
        .set_permissions(fs::metadata(file)?.permissions())?;
    Ok(draft.persist(file).map(drop)?)
}

pub fn mark(root: &Path, fixes: &[&Fix]) -> Result<()> {
    let file = root.join(FILE_NAME);
    if fs::symlink_metadata(&file).is_err() {
        return fs::write(&file, edited("", fixes).unwrap_or_default())
            .context(format!("cannot write {FILE_NAME}"));
    }
    let real = git::real_path(&file)
        .ok()
        .filter(|real| real.starts_with(root) && real.is_file());
    let real = real.with_context(|| {
        format!("{FILE_NAME} is not a file of this repository; edit it by hand")
    })?;
    let bytes = fs::read(&real).context(format!("cannot read {FILE_NAME}"))?;
    let old = Config::parse(&bytes)?.source;
    let new = edited(&old.replace("\r\n", "\n"), fixes).unwrap_or_default();
    ensure!(
        !new.is_empty() && Config::parse(new.as_bytes()).is_ok(),
        "cannot add to {FILE_NAME}; edit it by hand"
    );
    let mark = if bytes.len() > old.len() {
        "\u{feff}"
    } else {
        ""
    };
    let new = if old.contains("\r\n") {
        new.replace('\n', "\r\n")
    } else {
        new
    };
    replace(&real, &format!("{mark}{new}")).context(format!("cannot write {FILE_NAME}"))
}
