//! Hides the EEx tags of a template, which generators keep in files that end in `.ex`.
//!
//! ```text
//! use <%= @app %>, :html<%= if @css do %>    becomes    use xxxxxxxxxxx, :html
//! ```

use memchr::memmem;

use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::prepared::{Prepared, hide};
use crate::languages::style::Style;

const OPEN: &[u8] = b"<%";
const CLOSE: &[u8] = b"%>";
const OPEN_VALUE: &[u8] = b"<%=";

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let mut prepared = Prepared::copy_of(source);
    if !is_template(source, style) {
        return prepared;
    }
    let mut rest = &mut prepared.text[..];
    while let Some(start) = memmem::find(rest, OPEN)
        && let Some(length) = memmem::find(&rest[start..], CLOSE)
    {
        let (tag, after) = rest[start..].split_at_mut(length + CLOSE.len());
        if is_value(tag) {
            tag.fill(b'x');
        } else {
            hide(tag);
        }
        rest = after;
    }
    prepared
}

/// Whether a tag stands in the code itself. Other files have them only in strings and comments.
fn is_template(source: &[u8], style: &Style) -> bool {
    if memmem::find(source, OPEN_VALUE).is_none() {
        return false;
    }
    Lexer::new(source, style).any(|token| {
        token.kind == TokenKind::Punctuation && source[token.start..].starts_with(OPEN_VALUE)
    })
}

/// Whether the tag stands for a name or a value, unlike `<%= if a do %>` and `<% end %>`.
fn is_value(tag: &[u8]) -> bool {
    let code = tag[..tag.len() - CLOSE.len()].trim_ascii_end();
    tag.starts_with(OPEN_VALUE) && !code.ends_with(b" do") && !code.ends_with(b"->")
}
