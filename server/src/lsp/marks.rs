//! One fixed file's counts, taken out of a view so that requests need nothing else.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::analysis::guard::Guard;
use crate::diff::{self, Lines};
use crate::git::MAX_FILE_BYTES;
use crate::model::{Id, Symbol, Tally};
use crate::syntax::ParseExtent;
use crate::threads::guarded;
use crate::view::{View, place};

const BOM: &[u8] = b"\xef\xbb\xbf";

pub struct Marks {
    path: String,
    pub tally: Tally,
    pub line: String,
    /// As at the head, in order.
    pub symbols: Vec<(Symbol, Tally)>,
    /// The index of the most-fixed function.
    pub top: Option<usize>,
    pub fix_times: Vec<i64>,
    head: Option<Vec<u8>>,
    guard: OnceLock<Option<Guard>>,
}

/// Where a buffer undoes lines of a fix.
pub struct Breach {
    pub lines: Range<u32>,
    pub commit: Id,
    pub sentence: String,
}

impl Marks {
    /// `None` for a silent file. Reads one blob.
    pub fn of(view: &View, path: &str) -> Option<Arc<Marks>> {
        let file = view.file(path)?;
        let top = file.most_fixed_function();
        Some(Arc::new(Marks {
            path: path.to_owned(),
            tally: file.tally,
            line: file.line(),
            symbols: file
                .symbols
                .iter()
                .map(|fixed| (fixed.symbol.clone(), fixed.tally))
                .collect(),
            top: top.and_then(|top| {
                file.symbols
                    .iter()
                    .position(|fixed| fixed.symbol == top.symbol)
            }),
            fix_times: file.fixes.iter().map(|fix| fix.time).collect(),
            head: view.scope.facts.text(view.scope.blob(path)).ok(),
            guard: OnceLock::new(),
        }))
    }

    /// The head's text, unless it or the buffer is past comparing.
    fn comparable(&self, buffer: &str) -> Option<&[u8]> {
        self.head
            .as_deref()
            .filter(|_| buffer.len() <= MAX_FILE_BYTES)
    }

    /// Each of the symbols that the buffer still holds, with its index.
    pub fn place(&self, buffer: &str) -> Vec<(usize, Symbol)> {
        let symbols: Vec<&Symbol> = self.symbols.iter().map(|(symbol, _)| symbol).collect();
        let placed = self.comparable(buffer).and_then(|head| {
            guarded(|| {
                place(
                    &self.path,
                    &symbols,
                    head,
                    &as_stored(buffer, head),
                    ParseExtent::ChangesOnly,
                )
            })
        });
        placed
            .into_iter()
            .flatten()
            .enumerate()
            .filter_map(|(index, now)| Some((index, now?)))
            .collect()
    }

    /// Reads history the first time that the buffer differs from the head.
    pub fn breaches(&self, view: &View, buffer: &str) -> Vec<Breach> {
        let Some(head) = self.comparable(buffer) else {
            return Vec::new();
        };
        let buffer = as_stored(buffer, head);
        if diff::diff(&Lines::new(head), &Lines::new(&buffer)).is_empty() {
            return Vec::new();
        }
        let guard = self.guard.get_or_init(|| {
            let guard = guarded(|| Guard::of(view, &self.path)).flatten();
            view.scope.facts.rest();
            guard
        });
        let found = guard
            .as_ref()
            .and_then(|guard| guarded(|| guard.check(&buffer, &view.scope.clock)));
        let found = found.into_iter().flatten();
        found
            .map(|found| Breach {
                lines: found.lines,
                commit: found.fix.commit,
                sentence: found.sentence,
            })
            .collect()
    }
}

/// The buffer with the editor's decoding undone: dropping a byte-order mark or reading Latin-1 is no edit.
fn as_stored<'a>(buffer: &'a str, head: &[u8]) -> Cow<'a, [u8]> {
    let buffer = buffer.as_bytes();
    if std::str::from_utf8(head).is_ok() {
        let lacks_mark = head.starts_with(BOM) && !buffer.starts_with(BOM);
        return if lacks_mark {
            [BOM, buffer].concat().into()
        } else {
            buffer.into()
        };
    }
    let outline = |line: &[u8]| {
        line.iter()
            .copied()
            .filter(|byte| byte.is_ascii() && *byte != b'\r')
            .collect()
    };
    let is_break = |byte: &u8| *byte == b'\n';
    let encoded: FxHashMap<Vec<u8>, &[u8]> = head
        .split(is_break)
        .filter(|line| !line.is_ascii())
        .map(|line| (outline(line), line))
        .collect();
    let restore = |line| {
        if <[u8]>::is_ascii(line) {
            line
        } else {
            encoded.get(&outline(line)).map_or(line, |own| own)
        }
    };
    buffer
        .split(is_break)
        .map(restore)
        .collect::<Vec<_>>()
        .join(&b'\n')
        .into()
}
