//! Reads unified diffs as people save them: from git or `diff -u`, in a mail, with CRLF, a BOM or colours.

mod apply;
mod names;

use std::borrow::Cow;

pub use apply::apply;

/// One file's part of a diff. Names are as written, prefixes included, unless `is_exact`.
#[derive(Debug, Default)]
pub struct FilePatch {
    /// `None` for a file that is added or copied.
    pub old_name: Option<Vec<u8>>,
    /// `None` for a file that is deleted.
    pub new_name: Option<Vec<u8>>,
    /// A rename or a copy, whose names git writes without a prefix.
    pub is_exact: bool,
    /// Whether the names start with a folder such as `a/`, when a git header shows that.
    pub has_prefix: Option<bool>,
    /// The old version's id, abbreviated, when a git header gives it.
    pub old_blob: Option<String>,
    pub is_binary: bool,
    pub edits: Vec<Edit>,
}

pub type Line = (Side, Vec<u8>);

/// A hunk.
#[derive(Debug)]
pub struct Edit {
    /// The old line at which it says it starts, from 0.
    pub start: usize,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    Old,
    New,
}

/// The text behind a byte order mark; PowerShell's `>` writes UTF-16.
fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into_bytes().into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => rest.into(),
        _ => bytes.into(),
    }
}

fn without_colours(text: &[u8]) -> Vec<u8> {
    let mut parts = text.split(|byte| *byte == 0x1b);
    let mut plain = parts.next().unwrap_or_default().to_vec();
    parts.for_each(|part| plain.extend(part.iter().skip_while(|byte| **byte != b'm').skip(1)));
    plain
}

/// The lines of a text, without their endings. A CRLF file's diff that is saved with CRLF has two returns.
fn lines_of(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<&[u8]> = text.split_inclusive(|byte| *byte == b'\n').collect();
    for line in &mut lines {
        while let [rest @ .., b'\r' | b'\n'] = *line {
            *line = rest;
        }
    }
    lines
}

/// Whether `lines` open with `--- old`, `+++ new` and a hunk, which inside a hunk would be a great coincidence.
fn opens_file(lines: &[&[u8]]) -> bool {
    matches!(lines, [old, new, hunk, ..] if old.starts_with(b"--- ") && new.starts_with(b"+++ ") && hunk.starts_with(b"@@"))
}

/// The start and the length that `@@ -1,2 +3,4 @@` gives after `sign`.
fn span(header: &[u8], sign: char) -> Option<(usize, usize)> {
    let header = String::from_utf8_lossy(header);
    let numbers = header
        .split(' ')
        .skip(1)
        .take(2)
        .find_map(|word| word.strip_prefix(sign))?;
    let (start, length) = numbers.split_once(',').unwrap_or((numbers, "1"));
    Some((
        start.parse::<u32>().ok()? as usize,
        length.parse::<u32>().ok()? as usize,
    ))
}

/// Reads a hunk and moves `rest` past it. Hand-written counts are often wrong, so they only settle doubtful lines.
fn read_edit(header: &[u8], rest: &mut &[&[u8]]) -> Edit {
    let (old, new) = (span(header, '-'), span(header, '+'));
    let (mut old_left, mut new_left) = old
        .zip(new)
        .map_or((usize::MAX, usize::MAX), |(old, new)| (old.1, new.1));
    let mut lines = Vec::new();
    while let [line, later @ ..] = *rest {
        let is_over = old_left == 0 && new_left == 0;
        let (side, text) = match line {
            _ if opens_file(rest) => break,
            // A mail's signature, or the gap before the next commit.
            [] | [b'-', b'-'] | [b'-', b'-', b' ' | b'-'] if is_over => break,
            [] => (Some(Side::Both), *line),
            [b' ', text @ ..] => (Some(Side::Both), text),
            [b'-', text @ ..] => (Some(Side::Old), text),
            [b'+', text @ ..] => (Some(Side::New), text),
            [b'\\', text @ ..] => (None, text),
            _ => break,
        };
        if let Some(side) = side {
            old_left = old_left.saturating_sub(usize::from(side != Side::New));
            new_left = new_left.saturating_sub(usize::from(side != Side::Old));
            lines.push((side, text.to_vec()));
        }
        *rest = later;
    }
    // A hunk without old lines names the line after which it inserts.
    Edit {
        start: old.map_or(0, |(start, length)| {
            start.saturating_sub(usize::from(length > 0))
        }),
        lines,
    }
}

impl FilePatch {
    /// Takes in one of git's extended header lines; `false` for any other line.
    fn read_header(&mut self, line: &[u8]) -> bool {
        let starts = |words: &str| line.starts_with(words.as_bytes());
        let after = |words: &str| line.strip_prefix(words.as_bytes()).map(names::one);
        if let Some(name) = after("rename to ").or_else(|| after("copy to ")) {
            (self.new_name, self.is_exact) = (name, true);
        } else if let Some(name) = after("rename from ") {
            self.old_name = name;
        } else if starts("new file mode") || starts("copy from ") {
            self.old_name = None;
        } else if starts("deleted file mode") {
            self.new_name = None;
        } else if let Some(ids) = line.strip_prefix(b"index ") {
            self.old_blob = String::from_utf8_lossy(ids)
                .split_once("..")
                .map(|(old, _)| old.to_owned());
        } else if starts("Binary files ") || starts("GIT binary patch") {
            self.is_binary = true;
        } else {
            return ["old mode", "new mode", "similarity", "dissimilarity"]
                .into_iter()
                .any(starts);
        }
        true
    }
}

/// The files of a diff, in order; in a series of patches one may come several times. An error is one line.
pub fn parse(bytes: &[u8]) -> Result<Vec<FilePatch>, &'static str> {
    let mut text = decoded(bytes);
    if !text.contains(&b'\n') {
        text = text
            .iter()
            .map(|byte| if *byte == b'\r' { b'\n' } else { *byte })
            .collect();
    }
    if lines_of(&text)
        .iter()
        .any(|line| line.starts_with(b"\x1b[") && line.windows(4).any(|part| part == b"@@ -"))
    {
        text = without_colours(&text).into();
    }
    let (lines, mut files, mut in_header) = (lines_of(&text), Vec::<FilePatch>::new(), false);
    let mut rest = &lines[..];
    while let [line, later @ ..] = rest {
        let is_opening = opens_file(rest);
        rest = later;
        if let Some((old_name, new_name)) = line.strip_prefix(b"diff --git ").map(names::two) {
            files.push(FilePatch {
                has_prefix: Some(old_name != new_name),
                old_name,
                new_name,
                ..FilePatch::default()
            });
            in_header = true;
        } else if let (true, [new, later @ ..]) = (is_opening, rest) {
            files.extend((!in_header).then(FilePatch::default));
            if let Some(file) = files.last_mut().filter(|file| !file.is_exact) {
                (file.old_name, file.new_name) = (names::one(&line[4..]), names::one(&new[4..]));
            }
            (rest, in_header) = (later, false);
        } else if line.starts_with(b"@@@ -") {
            return Err("is a merge's combined diff; make it with `git diff MERGE^ MERGE`");
        } else if let Some(file) = files.last_mut() {
            in_header = in_header && file.read_header(line);
            file.edits
                .extend(line.starts_with(b"@@").then(|| read_edit(line, &mut rest)));
        }
    }
    if files.is_empty() && !text.trim_ascii().is_empty() {
        return Err("is not in unified format; make it with `git diff` or `diff -u`");
    }
    Ok(files)
}
