//! A diff, then after a NUL the text to apply it to.
#![no_main]

#[path = "../../server/src/diff/patch/mod.rs"]
mod patch;
#[path = "../../server/src/model/text.rs"]
pub mod text;

/// The reader finds its decoder under this path.
mod model {
    pub use crate::text;
}

use patch::{FilePatch, LineKind};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (diff, old) = match input.iter().rposition(|&byte| byte == 0) {
        Some(nul) => (&input[..nul], &input[nul + 1..]),
        None => (input, &[][..]),
    };
    check_split(&String::from_utf8_lossy(diff));
    if let Ok(files) = patch::parse(diff) {
        for file in &files {
            check_apply(file, old);
        }
    }
});

/// Cutting a diff into its files loses nothing.
fn check_split(diff: &str) {
    let parts = patch::split_by_file(diff);
    let joined: String = parts.into_iter().map(|part| part.text).collect();
    assert_eq!(joined, diff);
}

/// A patch that fits changes the number of lines by as much as it says.
fn check_apply(file: &FilePatch, old: &[u8]) {
    let patched = patch::apply(old, &file.hunks);
    if patched.rejected_hunks == 0 {
        assert_eq!(
            count_lines(&patched.text) + count_kind(file, LineKind::Removed),
            count_lines(old) + count_kind(file, LineKind::Added)
        );
    }
}

fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

fn count_kind(file: &FilePatch, kind: LineKind) -> usize {
    let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
    lines.filter(|line| line.kind == kind).count()
}
