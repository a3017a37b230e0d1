//! How often one file and its functions were fixed. These numbers are copied out of the
//! repository's `View`, so that requests need nothing else.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::facts::{size_limit, source_text};
use crate::ledger::View;
use crate::model::{Symbol, SymbolKey, Tally};

pub struct FileCounts {
    /// At the head.
    pub path: String,
    pub tally: Tally,
    /// "pay.py has been bug-fixed 5x in the last 6 months, …"
    pub sentence: String,
    pub symbols: Vec<CountedSymbol>,
    pub fix_times: Vec<i64>,
    /// `None` if the file is too large or not text.
    head_text: Option<Vec<u8>>,
}

/// A fixed function, method or type.
#[derive(Clone)]
pub struct CountedSymbol {
    pub key: SymbolKey,
    pub at_head: Symbol,
    pub tally: Tally,
    pub is_most_fixed_function: bool,
}

/// The two versions of a file, in the same encoding.
pub struct ComparableTexts<'a> {
    pub head: &'a [u8],
    pub edited: Cow<'a, [u8]>,
}

impl FileCounts {
    /// Reads one blob. `None` for a file without a fix in the window.
    pub fn read(view: &View, path: &str) -> Option<FileCounts> {
        let path = &view.scope.path_at_head(path);
        let file = view.file(path)?;
        let most_fixed = file.most_fixed_function().map(|fixed| fixed.symbol);
        let symbols = file.symbols.iter().map(|fixed| CountedSymbol {
            key: file.key_of(fixed.symbol),
            at_head: fixed.symbol.clone(),
            tally: fixed.tally,
            is_most_fixed_function: most_fixed == Some(fixed.symbol),
        });
        let head_text = view.scope.facts.text_or_empty(path, view.scope.blob(path));
        if let Err(limit) = &head_text {
            tracing::debug!("{path} shows no counts on functions: {limit}");
        }
        Some(FileCounts {
            path: path.to_owned(),
            tally: file.tally,
            sentence: file.line(),
            symbols: symbols.collect(),
            fix_times: file.fixes.iter().map(|fix| fix.time).collect(),
            head_text: head_text.ok(),
        })
    }

    /// The head's text beside the editor's. `None` if either is past the limits.
    pub fn texts<'a>(&'a self, edited: &'a str) -> Option<ComparableTexts<'a>> {
        let head = self.head_text.as_deref()?;
        let edited = comparable_text(&self.path, head, edited)?;
        Some(ComparableTexts { head, edited })
    }
}

/// The editor's text in the encoding of the head's. `None` if it is too large.
pub fn comparable_text<'a>(path: &str, head: &[u8], edited: &'a str) -> Option<Cow<'a, [u8]>> {
    if edited.len() > size_limit(path) {
        return None;
    }
    // The editor has decoded its text already.
    let declared_encoding = None;
    let edited = source_text(path, edited.as_bytes().into(), declared_encoding);
    if std::str::from_utf8(head).is_err() {
        return Some(restore_legacy_lines(&edited, head).into());
    }
    Some(edited)
}

/// An editor decodes a file whose encoding is not declared too, and that is no edit. So lines are
/// paired by their ASCII characters: `café` in UTF-8 and in Latin-1 are both `caf`. A line with
/// such a partner is replaced by it.
fn restore_legacy_lines(edited: &[u8], head: &[u8]) -> Vec<u8> {
    let mut head_lines = FxHashMap::default();
    for line in head.split(|byte| *byte == b'\n') {
        if !line.is_ascii() {
            head_lines.insert(ascii_only(line), line);
        }
    }
    let mut restored = Vec::new();
    for line in edited.split(|byte| *byte == b'\n') {
        if !line.is_ascii()
            && let Some(partner) = head_lines.get(&ascii_only(line))
        {
            restored.push(*partner);
        } else {
            restored.push(line);
        }
    }
    restored.join(&b'\n')
}

fn ascii_only(line: &[u8]) -> Vec<u8> {
    line.iter()
        .copied()
        .filter(|byte| byte.is_ascii() && *byte != b'\r')
        .collect()
}
