//! A symbol that a language's own code finds, where a query would need a pattern for every shape.

use std::ops::Range;

use tree_sitter::Node;

use crate::model::SymbolKind;

/// Finds symbols in a tree, given its root and its text.
pub type FindSymbols = for<'t> fn(Node<'t>, &[u8]) -> Vec<FoundSymbol<'t>>;

/// What a pattern of the query for symbols would have marked. The query wins on the same node.
pub struct FoundSymbol<'t> {
    pub kind: SymbolKind,
    pub node: Node<'t>,
    /// Where the symbol starts, if it is only the end of its node, as one call of a chain is.
    pub start: Option<usize>,
    pub name: FoundName,
    /// The nested nodes that are this same symbol, as `@value` marks them.
    pub values: Vec<Node<'t>>,
}

pub enum FoundName {
    /// As `@name` marks it.
    Bare(Range<usize>),
    /// As `@qualified_name` marks it.
    Qualified(Range<usize>),
    /// A bare name, with what the language writes before it: the `#` of `Cart#add`.
    Member {
        name: Range<usize>,
        separator: &'static str,
    },
    /// A name such as `app.get("/orders")`, and where it is said to stand.
    Composed { name: String, place: Range<usize> },
}

/// The argument that tells a call from its like, as a name holds it: on one line, and if it is a
/// string, in double quotes. So a formatter renames nothing.
pub fn label(argument: &[u8]) -> String {
    let text = String::from_utf8_lossy(argument);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for quote in ['\'', '`'] {
        if let Some(rest) = text.strip_prefix(quote)
            && let Some(contents) = rest.strip_suffix(quote)
        {
            return format!("\"{contents}\"");
        }
    }
    text
}
