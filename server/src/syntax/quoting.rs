//! What a Python or JavaScript string says, however a formatter quotes or splits it.

/// Appends the contents of `literal`, spelled so that only strings that mean the same are equal.
pub fn unquote(literal: &[u8], contents: &mut Vec<u8>) {
    let (prefix, quoted) = literal.split_at(
        literal
            .iter()
            .position(|byte| b"'\"".contains(byte))
            .unwrap_or(0),
    );
    let has = |letter: u8| prefix.iter().any(|own| own.eq_ignore_ascii_case(&letter));
    let width = if quoted.starts_with(b"'''") || quoted.starts_with(b"\"\"\"") {
        3
    } else {
        1
    };
    let mut rest = quoted
        .get(width..quoted.len().saturating_sub(width))
        .unwrap_or(quoted);
    if contents.is_empty() {
        contents.extend(b"bt".iter().filter(|kind| has(**kind)));
        contents.push(b'"');
    }
    while let [first, tail @ ..] = rest {
        rest = tail;
        match (*first, tail) {
            (b'\\', _) if has(b'r') => contents.extend(b"\\\\"),
            (b'\\', [b'\'' | b'"', ..]) => {}
            (b'\\', [b'\\', after @ ..]) => {
                contents.extend(b"\\\\");
                rest = after;
            }
            // As in an f-string, so that a missing `f` shows only where it matters.
            (b'{' | b'}', _) if !has(b'f') && !has(b't') => contents.extend([*first, *first]),
            _ => contents.push(*first),
        }
    }
}
