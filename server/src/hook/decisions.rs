//! Finds the accepted decision record that names a file or its folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::text;
use crate::paths;

const PARENTS: [&str; 7] = [
    "docs",
    "doc",
    "docs/architecture",
    "doc/architecture",
    "architecture",
    ".github",
    "",
];
const FOLDERS: [&str; 8] = [
    "adr",
    "adrs",
    "ADR",
    "ADRs",
    ".adr",
    "decisions",
    "decision-records",
    "architecture-decisions",
];
const MAX_RECORDS: usize = 1_000;
const MAX_RECORD_BYTES: u64 = 256 << 10;
const MAX_TITLE: usize = 120;
const ENDED: [&str; 5] = [
    "superseded",
    "superceded",
    "deprecated",
    "rejected",
    "withdrawn",
];

/// The records in a folder and `depth` levels below it. Links are not followed.
fn list(folder: &Path, depth: usize, records: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .take(MAX_RECORDS)
    {
        let (file, Ok(kind)) = (entry.path(), entry.metadata()) else {
            continue;
        };
        let is_text = file.extension().is_some_and(|end| {
            ["md", "mdx", "markdown", "rst", "adoc"]
                .iter()
                .any(|own| end == *own)
        });
        if kind.is_dir() && depth > 0 {
            list(&file, depth - 1, records);
        } else if kind.is_file()
            && is_text
            && kind.len() <= MAX_RECORD_BYTES
            && records.len() < MAX_RECORDS
        {
            records.push(file);
        }
    }
}

fn words(line: &str) -> Vec<String> {
    line.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether the status, in a field, a table row or a section of that name, is "accepted" and has not ended since.
fn is_accepted(record: &str) -> bool {
    let is_status = |line: &&str| match &words(line)[..] {
        [only] => only == "status",
        [first, ..] => first == "status" && line.contains([':', '|']),
        [] => false,
    };
    let mut lines = record.lines().skip_while(|line| !is_status(line));
    let mut status: Vec<String> = lines
        .next()
        .map(words)
        .unwrap_or_default()
        .into_iter()
        .skip(1)
        .collect();
    if status.is_empty() {
        status = lines
            .take_while(|line| !line.starts_with('#'))
            .map(words)
            .filter(|words| !words.is_empty())
            .take(3)
            .flatten()
            .collect();
    }
    let first = status
        .iter()
        .find(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    first.is_some_and(|word| word == "accepted")
        && !status.iter().any(|word| ENDED.contains(&&word[..]))
}

fn title(record: &str) -> Option<&str> {
    let (front, body) = record
        .strip_prefix("---")
        .and_then(|rest| rest.split_once("\n---"))
        .unwrap_or(("", record));
    let field = front
        .lines()
        .find_map(|line| line.strip_prefix("title:"))
        .map(|title| title.trim().trim_matches(['"', '\'']));
    let first = || {
        body.lines()
            .find(|line| line.contains(char::is_alphanumeric) && !line.starts_with("<!--"))
    };
    field.or_else(|| Some(first()?.trim_matches(['#', '=', ' '])))
}

/// How closely a record names the file: the length of its path or of a folder above it.
fn closeness(record: &str, file: &str) -> Option<usize> {
    let own_folder = file.rsplit_once('/').map(|(folder, _)| folder);
    let names = record
        .split(|c: char| c.is_whitespace() || "`\"'()[]<>,;|:#".contains(c))
        .filter_map(|word| {
            let name = word
                .trim_start_matches(['*', '/'])
                .trim_start_matches("../")
                .trim_start_matches("./");
            let name = name.trim_end_matches(['.', '!', '?', '*', '/']);
            // A bare word such as "server" is prose, and a top folder says too little of what lies deep in it.
            let is_folder = || match name.contains('/') {
                true => true,
                false => {
                    own_folder == Some(name)
                        && (word.contains('/') || record.contains(&format!("`{name}`")))
                }
            };
            (!name.is_empty() && paths::is_within(file, name) && (name == file || is_folder()))
                .then_some(name.len())
        });
    names
        .chain((file.contains(' ') && record.contains(file)).then_some(file.len()))
        .max()
}

/// One line on the record that names `file` most closely; of several, the last in order.
pub fn about(root: &Path, file: &str) -> Option<String> {
    let mut records = Vec::new();
    for (parent, folder) in PARENTS
        .iter()
        .flat_map(|parent| FOLDERS.iter().map(move |folder| (parent, folder)))
    {
        let folder = root.join(parent).join(folder);
        if crate::git::real_path(&folder).is_ok_and(|real| real.starts_with(root)) {
            list(&folder, 1, &mut records);
        }
    }
    let weigh = |place: &PathBuf| {
        let bytes = fs::read(place).ok()?;
        let record = String::from_utf8_lossy(&bytes);
        let record = record.trim_start_matches('\u{feff}');
        let closeness = closeness(record, file).filter(|_| is_accepted(record))?;
        Some((
            closeness,
            paths::from_relative(place.strip_prefix(root).ok()?),
            title(record)?.to_owned(),
        ))
    };
    let (_, place, title) = records.iter().filter_map(weigh).max()?;
    Some(
        text::plain(&format!(
            "An accepted decision covers it: \"{}\" ({place}).",
            text::clip(&title, MAX_TITLE)
        ))
        .into_owned(),
    )
}
