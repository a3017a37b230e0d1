//! Finds the accepted architecture decision record that names a file or its folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::git::real_path;
use crate::model::text;
use crate::paths;

/// Records are looked for in each of `RECORD_FOLDERS` within each of these.
const PARENT_FOLDERS: [&str; 7] = [
    "docs",
    "doc",
    "docs/architecture",
    "doc/architecture",
    "architecture",
    ".github",
    "",
];
const RECORD_FOLDERS: [&str; 8] = [
    "adr",
    "adrs",
    "ADR",
    "ADRs",
    ".adr",
    "decisions",
    "decision-records",
    "architecture-decisions",
];
const RECORD_EXTENSIONS: [&str; 5] = ["md", "mdx", "markdown", "rst", "adoc"];
/// Some projects give each record, or each topic, a folder of its own.
const SUBFOLDER_DEPTH: usize = 1;
/// An edit waits while the records are read, so their number and size are bounded.
const MAX_RECORDS: usize = 1_000;
const MAX_RECORD_BYTES: u64 = 256 << 10;
/// The title goes into the agent's context, where it should take one line.
const MAX_TITLE_CHARS: usize = 120;
/// A status section may go on after its first line, as in "Accepted" and then "Superseded by 7".
const STATUS_SECTION_LINES: usize = 3;
/// The words of a status which say that a decision no longer holds.
const ENDED: [&str; 5] = [
    "superseded",
    "superceded",
    "deprecated",
    "rejected",
    "withdrawn",
];

/// An accepted record that covers the file. The fields' order makes the greatest one the closest,
/// and of equally close ones the last by path, which is usually the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CoveringDecision {
    closeness: usize,
    path: String,
    title: String,
}

/// One line on the accepted record that names `file`, a path below `root`, most closely.
pub fn sentence_about(root: &Path, file: &str) -> Option<String> {
    let records = find_records(root);
    let decision = records
        .iter()
        .filter_map(|record| covering_decision(root, record, file))
        .max()?;
    let sentence = format!(
        "An accepted decision covers it: \"{}\" ({}).",
        text::clip(&decision.title, MAX_TITLE_CHARS),
        decision.path
    );
    Some(text::printable(&sentence).into_owned())
}

fn find_records(root: &Path) -> Vec<PathBuf> {
    let mut records = Vec::new();
    for parent in PARENT_FOLDERS {
        for name in RECORD_FOLDERS {
            let folder = root.join(parent).join(name);
            // A link could lead to text that is not the repository's.
            let is_inside = real_path(&folder).is_ok_and(|real| real.starts_with(root));
            if is_inside && folder.is_dir() {
                collect_records(&folder, SUBFOLDER_DEPTH, &mut records);
            }
        }
    }
    records
}

/// Adds the records in a folder and `depth` levels below it. Links are not followed.
fn collect_records(folder: &Path, depth: usize, records: &mut Vec<PathBuf>) {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) => {
            tracing::debug!("cannot list {}: {error}", folder.display());
            return;
        }
    };
    for entry in entries.take(MAX_RECORDS) {
        if let Err(error) = collect_entry(entry, depth, records) {
            tracing::debug!("cannot read an entry of {}: {error}", folder.display());
        }
    }
}

fn collect_entry(
    entry: io::Result<fs::DirEntry>,
    depth: usize,
    records: &mut Vec<PathBuf>,
) -> io::Result<()> {
    let entry = entry?;
    let path = entry.path();
    let metadata = entry.metadata()?;
    if metadata.is_dir() && depth > 0 {
        collect_records(&path, depth - 1, records);
    } else if is_record(&path, &metadata) && records.len() < MAX_RECORDS {
        records.push(path);
    }
    Ok(())
}

fn is_record(path: &Path, metadata: &fs::Metadata) -> bool {
    let extension = path.extension().unwrap_or_default();
    metadata.is_file()
        && metadata.len() <= MAX_RECORD_BYTES
        && RECORD_EXTENSIONS.iter().any(|known| extension == *known)
}

fn covering_decision(root: &Path, record_file: &Path, file: &str) -> Option<CoveringDecision> {
    let bytes = match fs::read(record_file) {
        Ok(bytes) => bytes,
        Err(error) => {
            tracing::debug!("cannot read {}: {error}", record_file.display());
            return None;
        }
    };
    let record = text::decode(&bytes);
    let closeness = closeness(&record, file)?;
    if !is_accepted(&record) {
        return None;
    }
    Some(CoveringDecision {
        closeness,
        path: paths::from_relative(record_file.strip_prefix(root).unwrap_or(record_file)),
        title: title(&record)?.to_owned(),
    })
}

/// How closely a record names the file: the length of the longest path in it that is the file's
/// or that of a folder above the file.
fn closeness(record: &str, file: &str) -> Option<usize> {
    // A path with a space would not survive the split into words.
    if file.contains(' ') && record.contains(file) {
        return Some(file.len());
    }
    record
        .split(|c: char| c.is_whitespace() || "`\"'()[]<>,;|:#".contains(c))
        .filter(|word| covers(word, file, record))
        .map(|word| path_in(word).len())
        .max()
}

/// Whether a word of `record` names the file, or a folder in a way that says something of it.
fn covers(word: &str, file: &str, record: &str) -> bool {
    let path = path_in(word);
    if path.is_empty() || !paths::is_within(file, path) {
        return false;
    }
    if path == file || path.contains('/') {
        return true;
    }
    // A top folder says too little of what lies deep in it, so it covers only its own files. And
    // a bare word such as "server" is prose, so it must be written as server/ or `server`.
    let is_own_folder = file.rsplit_once('/').is_some_and(|(own, _)| own == path);
    is_own_folder && (word.contains('/') || record.contains(&format!("`{path}`")))
}

/// The path within a link, a glob or the end of a sentence: `../../billing/**.` gives `billing`.
fn path_in(word: &str) -> &str {
    word.trim_start_matches(['*', '/'])
        .trim_start_matches("../")
        .trim_start_matches("./")
        .trim_end_matches(['.', '!', '?', '*', '/'])
}

/// Whether the status begins with "accepted", after any date, and has not ended since.
fn is_accepted(record: &str) -> bool {
    let status = status_words(record);
    if status.iter().any(|word| ENDED.contains(&word.as_str())) {
        return false;
    }
    let first = status.iter().find(|word| !starts_with_digit(word));
    first.is_some_and(|word| word == "accepted")
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The words of the status: a field (`Status: Accepted`), a table row, or a section of that name.
fn status_words(record: &str) -> Vec<String> {
    let mut lines = record.lines();
    while let Some(line) = lines.next() {
        let words = lowercase_words(line);
        if words.first().is_none_or(|first| first != "status") {
            continue;
        }
        if words.len() == 1 {
            return first_words_of_section(lines);
        }
        if line.contains([':', '|']) {
            return words[1..].to_vec();
        }
    }
    Vec::new()
}

fn first_words_of_section<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    lines
        .take_while(|line| !line.starts_with('#'))
        .filter(|line| line.contains(char::is_alphanumeric))
        .take(STATUS_SECTION_LINES)
        .flat_map(lowercase_words)
        .collect()
}

fn lowercase_words(line: &str) -> Vec<String> {
    line.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The `title` of the front matter, else the first line of text.
fn title(record: &str) -> Option<&str> {
    let mut body = record;
    if let Some(rest) = record.strip_prefix("---")
        && let Some((front_matter, after)) = rest.split_once("\n---")
    {
        for line in front_matter.lines() {
            if let Some(title) = line.strip_prefix("title:") {
                return Some(title.trim().trim_matches(['"', '\'']));
            }
        }
        body = after;
    }
    let first_line = body
        .lines()
        .find(|line| line.contains(char::is_alphanumeric) && !line.starts_with("<!--"))?;
    Some(first_line.trim_matches(['#', '=', ' ']))
}
