//! Reads one hunk of a unified diff.

use super::file_patch::{FilePatch, LineKind, PatchHunk, PatchLine};

/// A hunk of more lines is data, and too large a file to be read anyway. It is skipped.
const MAX_HUNK_LINES: usize = 1_000_000;

/// One side of a hunk's header: the `-12,7` of `@@ -12,7 +12,8 @@`.
#[derive(Clone, Copy)]
struct HeaderRange {
    start: usize,
    length: usize,
}

/// Reads the hunk under `header` from the start of `rest` into `file`, and moves `rest` past it.
///
/// The lengths in a hand-written header are often wrong, so a hunk goes on for as long as its
/// lines look like a hunk's. The lengths only decide about lines that could be either.
pub(super) fn read_hunk(header: &[u8], rest: &mut &[&[u8]], file: &mut FilePatch) {
    let old_range = header_range(header, '-');
    let new_range = header_range(header, '+');
    let mut old_lines_left = usize::MAX;
    let mut new_lines_left = usize::MAX;
    if let (Some(old), Some(new)) = (old_range, new_range) {
        old_lines_left = old.length;
        new_lines_left = new.length;
    }

    let mut lines = Vec::new();
    while let [line, later @ ..] = *rest {
        let is_complete = old_lines_left == 0 && new_lines_left == 0;
        if opens_file(rest) || (is_complete && is_separator(line)) {
            break;
        }
        if line.starts_with(b"\\") {
            // This is "\ No newline at end of file", which is no line of the file.
            *rest = later;
            continue;
        }
        let Some(line) = read_line(line) else {
            break;
        };
        if line.kind.is_in_old() {
            old_lines_left = old_lines_left.saturating_sub(1);
        }
        if line.kind.is_in_new() {
            new_lines_left = new_lines_left.saturating_sub(1);
        }
        if lines.len() < MAX_HUNK_LINES {
            lines.push(line);
        } else {
            file.is_too_large = true;
        }
        *rest = later;
    }
    if !file.is_too_large {
        let old_start = old_range.map_or(0, first_line);
        file.hunks.push(PatchHunk { old_start, lines });
    }
}

/// Whether `lines` start with `--- old`, `+++ new` and a hunk's header. The first two could be a
/// removed and an added line, but that would be a great coincidence.
pub(super) fn opens_file(lines: &[&[u8]]) -> bool {
    let [old, new, header, ..] = lines else {
        return false;
    };
    old.starts_with(b"--- ") && new.starts_with(b"+++ ") && header.starts_with(b"@@")
}

/// The range that follows `sign` in a header, if it has one. A length that is left out is 1.
fn header_range(header: &[u8], sign: char) -> Option<HeaderRange> {
    let header = String::from_utf8_lossy(header);
    let mut ranges = header.split(' ').skip(1).take(2);
    let numbers = ranges.find_map(|range| range.strip_prefix(sign))?;
    let (start, length) = numbers.split_once(',').unwrap_or((numbers, "1"));
    Some(HeaderRange {
        start: start.parse::<u32>().ok()? as usize,
        length: length.parse::<u32>().ok()? as usize,
    })
}

/// Whether a line may be the gap before the next commit, or the dashes above a mail's signature.
fn is_separator(line: &[u8]) -> bool {
    matches!(line, b"" | b"--" | b"-- " | b"---")
}

/// The line of a hunk, or `None` for any other line.
fn read_line(line: &[u8]) -> Option<PatchLine> {
    let Some((sign, text)) = line.split_first() else {
        // Mailers and editors strip the space from an empty line of context.
        return Some(PatchLine {
            kind: LineKind::Context,
            text: Vec::new(),
        });
    };
    let kind = match sign {
        b' ' => LineKind::Context,
        b'-' => LineKind::Removed,
        b'+' => LineKind::Added,
        _ => return None,
    };
    Some(PatchLine {
        kind,
        text: text.to_vec(),
    })
}

/// Where a range starts, from 0. A header counts from 1, but an empty range names the line above.
fn first_line(range: HeaderRange) -> usize {
    if range.length == 0 {
        return range.start;
    }
    range.start.saturating_sub(1)
}
