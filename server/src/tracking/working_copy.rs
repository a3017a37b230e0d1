//! Places the head's symbols in a working copy or an unsaved buffer.

use super::resemblance::with_renamed_container;
use crate::diff::{self, Hunk, Lines, MappedLine};
use crate::model::{Delta, Symbol};
use crate::syntax::{self, ParseExtent};
use crate::threads::catch_panic_in;

/// Where each of `symbols`, which were read from the text `old`, is in the text `new`. `None` for
/// one that was deleted.
///
/// With [`ParseExtent::ChangesOnly`], nothing is parsed unless the line of a name changed, so the
/// ends of symbols may be a little off. Broken syntax deletes no symbol whose line is still there.
pub fn place(
    path: &str,
    symbols: &[&Symbol],
    old: &[u8],
    new: &[u8],
    extent: ParseExtent,
) -> Vec<Option<Symbol>> {
    if symbols.is_empty() {
        return Vec::new();
    }
    let shift = LineShift::between(old, new);
    let needs_parse = match extent {
        ParseExtent::ChangesOnly => symbols.iter().any(|symbol| shift.changes_name_line(symbol)),
        _ => !shift.hunks.is_empty(),
    };
    let mut delta = None;
    if needs_parse {
        delta = catch_panic_in(path, || syntax::delta(path, old, new, extent));
    }
    match delta {
        Some(delta) if delta.limit.is_none() => symbols
            .iter()
            .map(|symbol| place_by_syntax(symbol, &shift, &delta, extent))
            .collect(),
        _ => symbols.iter().map(|symbol| shift.place(symbol)).collect(),
    }
}

/// Like [`place`], by a line diff alone. It parses nothing, so it sees no rename, and takes a
/// symbol for deleted only when the line of its name is.
pub fn shift(symbols: &[&Symbol], old: &[u8], new: &[u8]) -> Vec<Option<Symbol>> {
    let shift = LineShift::between(old, new);
    symbols.iter().map(|symbol| shift.place(symbol)).collect()
}

fn place_by_syntax(
    symbol: &Symbol,
    shift: &LineShift<'_>,
    delta: &Delta,
    extent: ParseExtent,
) -> Option<Symbol> {
    let edit = delta.edits.iter().find(|edit| match &edit.old {
        Some(old) => old.name_position() == symbol.name_position(),
        None => false,
    });
    let Some(edit) = edit else {
        let shifted = shift.apply(symbol);
        if extent == ParseExtent::ChangesOnly
            && let Some(renamed) = with_renamed_container(&shifted, &delta.edits)
        {
            return Some(renamed);
        }
        return Some(shifted);
    };
    // In half-typed code the parser loses functions or swallows them, and lines are more reliable.
    if delta.has_syntax_errors && (edit.new.is_none() || !shift.changes_name_line(symbol)) {
        return shift.place(symbol);
    }
    edit.new.clone()
}

/// Moves symbols by a line diff alone.
struct LineShift<'a> {
    new: Lines<'a>,
    hunks: Vec<Hunk>,
}

impl<'a> LineShift<'a> {
    fn between(old: &[u8], new: &'a [u8]) -> LineShift<'a> {
        let new = Lines::new(new);
        let hunks = diff::diff(&Lines::new(old), &new);
        LineShift { new, hunks }
    }

    fn changes_name_line(&self, symbol: &Symbol) -> bool {
        diff::map_line(&self.hunks, symbol.line).is_changed()
    }

    /// `None` when the line of the symbol's name was removed with nothing in its place.
    fn place(&self, symbol: &Symbol) -> Option<Symbol> {
        match diff::map_line(&self.hunks, symbol.line) {
            MappedLine::ChangedBy(hunk) if hunk.new.is_empty() => None,
            _ => Some(self.apply(symbol)),
        }
    }

    fn apply(&self, symbol: &Symbol) -> Symbol {
        let last_line = self.new.count().saturating_sub(1);
        let line = self.shift_start(symbol.line).min(last_line);
        let start_line = self.shift_start(symbol.start_line).min(line);
        let end_line = self.shift_end(symbol.end_line).max(line);
        let mut column = symbol.column;
        if self.changes_name_line(symbol)
            && let Some(found) = memchr::memmem::find(self.new.get(line), symbol.name.as_bytes())
        {
            column = found as u32;
        }
        let bytes = self.new.start(start_line) as u32..self.new.start(end_line + 1) as u32;
        Symbol {
            start_line,
            line,
            column,
            end_line,
            bytes,
            ..symbol.clone()
        }
    }

    /// A line that was replaced keeps its offset in its hunk, as far as the new lines go.
    fn shift_start(&self, line: u32) -> u32 {
        match diff::map_line(&self.hunks, line) {
            MappedLine::KeptAt(unchanged) => unchanged,
            MappedLine::ChangedBy(hunk) => {
                let last_of_hunk = hunk.new.end.saturating_sub(1).max(hunk.new.start);
                (hunk.new.start + line - hunk.old.start).min(last_of_hunk)
            }
        }
    }

    /// A last line that was replaced goes to the end of its hunk.
    fn shift_end(&self, line: u32) -> u32 {
        match diff::map_line(&self.hunks, line) {
            MappedLine::KeptAt(unchanged) => unchanged,
            MappedLine::ChangedBy(hunk) => hunk.new.end.saturating_sub(1),
        }
    }
}
