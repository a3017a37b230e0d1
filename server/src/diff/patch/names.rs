//! File names as diff headers spell them.

/// A C-style quoted name, from after its opening quote, and what follows it.
fn unquote(mut rest: &[u8]) -> (Vec<u8>, &[u8]) {
    let mut name = Vec::new();
    loop {
        let (byte, later) = match rest {
            [] => return (name, rest),
            [b'"', later @ ..] => return (name, later),
            [
                b'\\',
                a @ b'0'..=b'3',
                b @ b'0'..=b'7',
                c @ b'0'..=b'7',
                later @ ..,
            ] => ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), later),
            [b'\\', letter, later @ ..] => (
                b"abtnvfr"
                    .iter()
                    .position(|own| own == letter)
                    .map_or(*letter, |at| 7 + at as u8),
                later,
            ),
            [byte, later @ ..] => (*byte, later),
        };
        name.push(byte);
        rest = later;
    }
}

/// The name in a `---`, `+++` or `rename` line, without the time after it; `None` for `/dev/null`.
pub fn one(text: &[u8]) -> Option<Vec<u8>> {
    let name = match text {
        [b'"', rest @ ..] => unquote(rest).0,
        _ => text
            .split(|byte| *byte == b'\t')
            .next()?
            .trim_ascii_end()
            .to_vec(),
    };
    (!name.is_empty() && name != b"/dev/null").then_some(name)
}

/// Both names of a `diff --git` line. They are equally long unless later lines name a rename.
pub fn two(text: &[u8]) -> (Option<Vec<u8>>, Option<Vec<u8>>) {
    if let [b'"', rest @ ..] = text {
        let (old, rest) = unquote(rest);
        return (Some(old), one(rest.trim_ascii_start()));
    }
    let text = text.trim_ascii_end();
    let middle = Some(text.len() / 2).filter(|at| text.get(*at) == Some(&b' '));
    let (old, new) = text.split_at(
        middle
            .or_else(|| text.iter().position(|byte| *byte == b' '))
            .unwrap_or(0),
    );
    (one(old), one(new.trim_ascii_start()))
}
