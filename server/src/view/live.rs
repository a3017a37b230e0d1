//! Places the head's symbols in a working copy or an unsaved buffer.

use super::follow_symbol::in_renamed;
use crate::diff::{self, Hunk, Lines};
use crate::model::{Delta, Symbol};
use crate::syntax::{self, ParseExtent};
use crate::threads::guarded;

/// Where a line is after `hunks`; a replaced line keeps its offset in its hunk, or goes to the `last` line of it.
fn shifted(hunks: &[Hunk], line: u32, last: bool) -> u32 {
    diff::map_line(hunks, line).unwrap_or_else(|hunk| match last {
        true => hunk.new.end.saturating_sub(1),
        false => (hunk.new.start + line - hunk.old.start)
            .min(hunk.new.end.saturating_sub(1).max(hunk.new.start)),
    })
}

fn shift(symbol: &Symbol, hunks: &[Hunk], new: &Lines<'_>) -> Symbol {
    let line = shifted(hunks, symbol.line, false).min(new.count().saturating_sub(1));
    let (start_line, end_line) = (
        shifted(hunks, symbol.start_line, false).min(line),
        shifted(hunks, symbol.end_line, true).max(line),
    );
    let column = match diff::map_line(hunks, symbol.line) {
        Ok(_) => symbol.column,
        Err(_) => memchr::memmem::find(new.get(line), symbol.name.as_bytes())
            .map_or(symbol.column, |at| at as u32),
    };
    let bytes = new.start(start_line) as u32..new.start(end_line + 1) as u32;
    Symbol {
        start_line,
        line,
        column,
        end_line,
        bytes,
        ..symbol.clone()
    }
}

/// Where each of `symbols`, read from the text `old`, is in the text `new`; `None` for one that was deleted.
///
/// With [`ParseExtent::ChangesOnly`] nothing is parsed unless a name's line changed, so ends may be a little off.
/// Broken syntax deletes nothing whose line is still there.
pub fn place(
    path: &str,
    symbols: &[&Symbol],
    old: &[u8],
    new: &[u8],
    care: ParseExtent,
) -> Vec<Option<Symbol>> {
    let (before, after) = (Lines::new(old), Lines::new(new));
    let hunks = if symbols.is_empty() {
        Vec::new()
    } else {
        diff::diff(&before, &after)
    };
    let is_disturbed = |symbol: &Symbol| diff::map_line(&hunks, symbol.line).is_err();
    let must_parse = !hunks.is_empty()
        && (care != ParseExtent::ChangesOnly || symbols.iter().any(|symbol| is_disturbed(symbol)));
    let delta: Option<Delta> = must_parse
        .then(|| guarded(|| syntax::delta(path, old, new, care)))
        .flatten();
    let find = |symbol: &&Symbol| {
        let held = shift(symbol, &hunks, &after);
        let is_removed = diff::map_line(&hunks, symbol.line).is_err_and(|hunk| hunk.new.is_empty());
        let Some(delta) = delta.as_ref().filter(|delta| delta.limit.is_none()) else {
            return (!is_removed).then_some(held);
        };
        let is_it = |old: &Symbol| (old.line, old.column) == (symbol.line, symbol.column);
        match delta
            .edits
            .iter()
            .find(|edit| edit.old.as_ref().is_some_and(is_it))
            .map(|edit| &edit.new)
        {
            Some(_) if delta.broken && !is_disturbed(symbol) => Some(held),
            Some(Some(now)) => Some(now.clone()),
            Some(None) => (delta.broken && !is_removed).then_some(held),
            None if care != ParseExtent::ChangesOnly => Some(held),
            None => in_renamed(
                &held,
                delta
                    .edits
                    .iter()
                    .filter_map(|edit| edit.old.as_ref().zip(edit.new.as_ref())),
            )
            .or(Some(held)),
        }
    };
    symbols.iter().map(find).collect()
}
