//! What a string says, however a formatter quotes or splits it.
//!
//! `'it\'s'`, `"it's"` and `"it" "'s"` all give the same bytes. The letters that may stand before
//! the quote are Python's.

/// Appends what `literal` says, spelled so that only strings that mean the same are equal.
pub fn append_contents(literal: &[u8], contents: &mut Vec<u8>) {
    let prefix_length = literal
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let (prefix, quoted) = literal.split_at(prefix_length);
    if !matches!(quoted.first(), Some(b'"' | b'\'')) {
        // It has delimiters of another kind, which no formatter exchanges.
        contents.extend(literal);
        return;
    }
    if contents.is_empty() {
        // Bytes and templates are other types than text.
        contents.extend(b"bt".iter().filter(|letter| has_letter(prefix, **letter)));
        contents.push(b'"');
    }
    let is_raw = has_letter(prefix, b'r');
    let has_fields = has_letter(prefix, b'f') || has_letter(prefix, b't');

    let mut bytes = between_quotes(quoted).iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', _) if is_raw => contents.extend(b"\\\\"),
            // Whether a quote needs an escape depends on the quotes around it.
            (b'\\', Some(b'\'' | b'"')) => {}
            (b'\\', Some(b'\\')) => {
                contents.extend(b"\\\\");
                bytes.next();
            }
            // Braces are doubled as in an f-string, so a missing `f` shows only where it matters.
            (b'{' | b'}', _) if !has_fields => contents.extend([byte, byte]),
            _ => contents.push(byte),
        }
    }
}

fn has_letter(prefix: &[u8], letter: u8) -> bool {
    prefix.iter().any(|own| own.eq_ignore_ascii_case(&letter))
}

fn between_quotes(quoted: &[u8]) -> &[u8] {
    let is_triple = quoted.starts_with(b"'''") || quoted.starts_with(b"\"\"\"");
    let width = if is_triple { 3 } else { 1 };
    let end = quoted.len().saturating_sub(width);
    quoted.get(width..end).unwrap_or(quoted)
}
