//! Cuts a diff that git wrote into the parts of its files, and keeps their text.

use super::file_patch::NameStyle;
use super::read_files::read_git_header;
use super::saved_text::split_lines;
use crate::model::text;

/// One file's part of a diff, as it was written.
pub struct FileDiffText {
    /// The path after the change, or the last path of a deleted file.
    pub path: String,
    pub text: String,
}

/// The parts of a diff, in order. Text above the first file is a part with an empty path.
pub fn split_by_file(diff: &str) -> Vec<FileDiffText> {
    let mut parts: Vec<String> = Vec::new();
    for line in diff.split_inclusive('\n') {
        match parts.last_mut() {
            Some(part) if !line.starts_with("diff --git ") => part.push_str(line),
            _ => parts.push(line.to_owned()),
        }
    }
    parts
        .into_iter()
        .map(|text| FileDiffText {
            path: path_in_header(&text).unwrap_or_default(),
            text,
        })
        .collect()
}

/// The path of the file that a part is about, if the part starts with a git header.
fn path_in_header(part: &str) -> Option<String> {
    let lines = split_lines(part.as_bytes());
    let (first_line, mut rest) = lines.split_first()?;
    let file = read_git_header(first_line.strip_prefix(b"diff --git ")?, &mut rest);
    let name = file.new_name.or(file.old_name)?;
    let name = text::decode(&name);
    if file.name_style == NameStyle::Prefixed
        && let Some((_prefix, path)) = name.split_once('/')
    {
        return Some(path.to_owned());
    }
    Some(name.into_owned())
}
