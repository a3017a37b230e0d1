//! Finds the committed function or type that a user means by a line or by a name.
//!
//! The user looks at the working copy, where lines have moved and names may have changed, but
//! history starts from the head.

use anyhow::{Result, anyhow, bail};

use crate::analysis::show::in_working_copy;
use crate::diff::Lines;
use crate::history::Scope;
use crate::model::{Id, Symbol, text};

/// How many symbols the error about an ambiguous name lists, so that it stays one line.
const MAX_LISTED_NAMESAKES: usize = 8;

/// Whose history is wanted, within one file.
pub enum HistoryTarget {
    File,
    /// The symbol around this line of the working copy, from 1.
    Line(u32),
    /// The symbol with this name, which may be bare or qualified.
    Name(String),
}

/// A symbol of the head that the working copy still has.
struct SurvivingSymbol<'a> {
    at_head: &'a Symbol,
    in_working_copy: Symbol,
}

impl HistoryTarget {
    /// The symbol as it is in `blob`, the head's version of the file. There is none for the file
    /// itself, or for a line outside every symbol.
    pub fn find(&self, scope: &Scope, path: &str, blob: Id) -> Result<Option<Symbol>> {
        match self {
            HistoryTarget::File => Ok(None),
            HistoryTarget::Line(line) => find_by_line(scope, path, blob, *line),
            HistoryTarget::Name(name) => find_by_name(scope, path, blob, name).map(Some),
        }
    }
}

/// The innermost symbol around a line.
fn find_by_line(scope: &Scope, path: &str, blob: Id, line: u32) -> Result<Option<Symbol>> {
    // If the file cannot be read, any line may be in it.
    let last_line = line_count(scope, path, blob).unwrap_or(u32::MAX);
    if line == 0 || line > last_line {
        bail!(
            "{} has no line {line}; its lines are 1 to {last_line}",
            text::printable(path)
        );
    }
    let outline = match scope.facts.outline(path, blob) {
        Ok(outline) => outline,
        Err(limit) => {
            tracing::debug!(path, "the line cannot be placed in a function: {limit}");
            return Ok(None);
        }
    };
    let innermost = surviving_symbols(scope, path, &outline)
        .into_iter()
        .filter(|symbol| symbol.in_working_copy.contains_line(line - 1))
        .min_by_key(|symbol| symbol.at_head.bytes.len());
    Ok(innermost.map(|symbol| symbol.at_head.clone()))
}

/// The one symbol that has a name. A whole qualified name wins over the end of a longer one, so
/// that `save` can be told from `Order.save`.
fn find_by_name(scope: &Scope, path: &str, blob: Id, name: &str) -> Result<Symbol> {
    let outline = scope.facts.outline(path, blob).map_err(|limit| {
        anyhow!(
            "{} has file-level history only: {limit}",
            text::printable(path)
        )
    })?;
    let mut found = surviving_symbols(scope, path, &outline);
    found.retain(|symbol| symbol.in_working_copy.is_called(name));
    prefer(&mut found, |symbol| {
        symbol.qualified_name == name || symbol.display_name() == name
    });
    prefer(&mut found, |symbol| symbol.name == name);
    // In Ruby, `Order.save` and `Order#save` are two methods with one qualified name.
    prefer(&mut found, |symbol| symbol.display_name().ends_with(name));
    match found.as_slice() {
        [only] => Ok(only.at_head.clone()),
        [] => bail!(
            "{} has no committed function or type named {}; `fixlens show` lists the fixed ones",
            text::printable(path),
            text::printable(name)
        ),
        namesakes => bail!(
            "{} could be {}; give its qualified name or its line",
            text::printable(name),
            list_namesakes(namesakes)
        ),
    }
}

/// Keeps only the symbols that fit, unless none does.
fn prefer(found: &mut Vec<SurvivingSymbol<'_>>, fits: impl Fn(&Symbol) -> bool) {
    if found.iter().any(|symbol| fits(&symbol.in_working_copy)) {
        found.retain(|symbol| fits(&symbol.in_working_copy));
    }
}

/// How many lines the file has as the user sees it, if it can be read.
fn line_count(scope: &Scope, path: &str, blob: Id) -> Option<u32> {
    if let Some(text) = scope.working_copy(path) {
        return Some(Lines::new(&text).count());
    }
    match scope.facts.blob_text(path, blob) {
        Ok(text) => Some(Lines::new(&text).count()),
        Err(limit) => {
            tracing::debug!(path, "the lines cannot be counted: {limit}");
            None
        }
    }
}

fn surviving_symbols<'a>(
    scope: &Scope,
    path: &str,
    outline: &'a [Symbol],
) -> Vec<SurvivingSymbol<'a>> {
    let symbols: Vec<&Symbol> = outline.iter().collect();
    let placed = in_working_copy(scope, path, &symbols);
    let mut surviving = Vec::new();
    for (at_head, placed) in symbols.into_iter().zip(placed) {
        if let Some(in_working_copy) = placed {
            surviving.push(SurvivingSymbol {
                at_head,
                in_working_copy,
            });
        }
    }
    surviving
}

/// For example "Cart.save (line 4) or Order.save (line 20)".
fn list_namesakes(namesakes: &[SurvivingSymbol<'_>]) -> String {
    let mut places = Vec::new();
    for namesake in namesakes.iter().take(MAX_LISTED_NAMESAKES) {
        let symbol = &namesake.in_working_copy;
        let name = text::printable(symbol.display_name());
        places.push(format!("{name} (line {})", symbol.line + 1));
    }
    places.join(" or ")
}
