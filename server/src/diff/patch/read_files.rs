//! Reads the files of a unified diff, and skips whatever prose stands around them.

use std::fmt;

use super::file_patch::{FilePatch, NameStyle};
use super::names::{read_both_names, read_name};
use super::read_hunk::{opens_file, read_hunk};
use super::saved_text::{restore, split_lines};

/// The lines of a git header that say nothing which is needed here.
const IGNORED_HEADERS: [&[u8]; 4] = [b"old mode", b"new mode", b"similarity", b"dissimilarity"];

/// A line takes tens of bytes of memory however short it is, so their number has a bound too.
const MAX_LINES: usize = 10_000_000;

/// Why a text cannot be read as a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchError {
    CombinedDiff,
    NotUnified,
    TooManyLines,
}

impl fmt::Display for PatchError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            PatchError::CombinedDiff => {
                "the diff is a merge's combined diff; make it with `git diff MERGE^ MERGE`"
            }
            PatchError::NotUnified => {
                "the diff is not in unified format; make it with `git diff` or `diff -u`"
            }
            PatchError::TooManyLines => {
                "the diff is over 10 million lines; name its commits instead, or leave out its \
                 data files"
            }
        })
    }
}

impl std::error::Error for PatchError {}

/// The files of a diff, in order. In a series of patches, a file may come several times.
pub fn parse(saved: &[u8]) -> Result<Vec<FilePatch>, PatchError> {
    let newlines = memchr::memchr_iter(b'\n', saved).count();
    let returns = memchr::memchr_iter(b'\r', saved).count();
    if newlines.max(returns) > MAX_LINES {
        return Err(PatchError::TooManyLines);
    }
    let diff = restore(saved);
    let lines = split_lines(&diff);
    let mut files = Vec::new();
    let mut rest = lines.as_slice();
    while let [line, later @ ..] = rest {
        if let Some(names) = line.strip_prefix(b"diff --git ") {
            rest = later;
            files.push(read_git_header(names, &mut rest));
        } else if opens_file(rest) {
            let mut file = FilePatch::default();
            read_name_lines(&mut file, &mut rest);
            files.push(file);
        } else if line.starts_with(b"@@@ -") {
            return Err(PatchError::CombinedDiff);
        } else {
            rest = later;
            if line.starts_with(b"@@")
                && let Some(file) = files.last_mut()
            {
                read_hunk(line, &mut rest, file);
            }
        }
    }
    if files.is_empty() && !diff.trim_ascii().is_empty() {
        return Err(PatchError::NotUnified);
    }
    Ok(files)
}

/// Reads all that stands between a `diff --git` line and the file's first hunk, and moves `rest`
/// past it. `names` is what follows `diff --git `.
pub(super) fn read_git_header(names: &[u8], rest: &mut &[&[u8]]) -> FilePatch {
    let names = read_both_names(names);
    let name_style = if names.old == names.new {
        NameStyle::Unprefixed
    } else {
        NameStyle::Prefixed
    };
    let mut file = FilePatch {
        old_name: names.old,
        new_name: names.new,
        name_style,
        ..FilePatch::default()
    };
    while let [line, later @ ..] = *rest {
        match read_extended_header(&mut file, line) {
            HeaderOutcome::Read => *rest = later,
            HeaderOutcome::NotAHeader => break,
        }
    }
    if opens_file(rest) {
        read_name_lines(&mut file, rest);
    }
    file
}

enum HeaderOutcome {
    Read,
    NotAHeader,
}

/// Records in `file` what one of git's extended header lines says, such as `rename to x.rs`.
fn read_extended_header(file: &mut FilePatch, line: &[u8]) -> HeaderOutcome {
    let destination = line
        .strip_prefix(b"rename to ")
        .or(line.strip_prefix(b"copy to "));
    if let Some(name) = destination {
        file.new_name = read_name(name);
        file.name_style = NameStyle::RenameOrCopy;
    } else if let Some(name) = line.strip_prefix(b"rename from ") {
        file.old_name = read_name(name);
    } else if line.starts_with(b"new file mode") || line.starts_with(b"copy from ") {
        file.old_name = None;
    } else if line.starts_with(b"deleted file mode") {
        file.new_name = None;
    } else if let Some(ids) = line.strip_prefix(b"index ") {
        let ids = String::from_utf8_lossy(ids);
        file.old_blob = ids.split_once("..").map(|(old, _new)| old.to_owned());
    } else if line.starts_with(b"Binary files ") || line.starts_with(b"GIT binary patch") {
        file.is_binary = true;
    } else if !IGNORED_HEADERS.iter().any(|start| line.starts_with(start)) {
        return HeaderOutcome::NotAHeader;
    }
    HeaderOutcome::Read
}

/// Reads the `--- old` and `+++ new` lines with which `rest` must start, and moves past them.
fn read_name_lines(file: &mut FilePatch, rest: &mut &[&[u8]]) {
    if file.name_style != NameStyle::RenameOrCopy {
        file.old_name = read_name(&rest[0]["--- ".len()..]);
        file.new_name = read_name(&rest[1]["+++ ".len()..]);
    }
    *rest = &rest[2..];
}
