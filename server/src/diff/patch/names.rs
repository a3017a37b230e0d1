//! Reads file names as the headers of a diff spell them.

/// The two names of a `diff --git` line. A side without a file has no name.
pub(super) struct HeaderNames {
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

/// A name that git has put in quotes, as in `"a/caf\303\251.rs"`.
struct QuotedName<'a> {
    name: Vec<u8>,
    /// What follows the closing quote.
    rest: &'a [u8],
}

/// The name in a `---`, `+++` or `rename` line, without the time that `diff -u` puts after a tab.
/// `/dev/null` is no name.
pub(super) fn read_name(text: &[u8]) -> Option<Vec<u8>> {
    let name = match read_quoted(text) {
        Some(quoted) => quoted.name,
        None => before_tab(text).trim_ascii_end().to_vec(),
    };
    if name.is_empty() || name == b"/dev/null" {
        return None;
    }
    Some(name)
}

/// The names in what follows `diff --git `.
pub(super) fn read_both_names(text: &[u8]) -> HeaderNames {
    if let Some(quoted) = read_quoted(text) {
        return HeaderNames {
            old: Some(quoted.name),
            new: read_name(quoted.rest.trim_ascii_start()),
        };
    }
    let text = text.trim_ascii_end();
    let (old, new) = text.split_at(separator_of_names(text));
    HeaderNames {
        old: read_name(old),
        new: read_name(new.trim_ascii_start()),
    }
}

/// The offset of the space between the two names of a `diff --git` line.
///
/// Git does not quote spaces, so `a/my file b/my file` has three. Both names are equally long,
/// which puts the separator in the middle. They differ only in a rename, and then later lines of
/// the header correct whatever is read here.
fn separator_of_names(text: &[u8]) -> usize {
    let middle = text.len() / 2;
    if text.get(middle) == Some(&b' ') {
        return middle;
    }
    memchr::memchr(b' ', text).unwrap_or(0)
}

fn read_quoted(text: &[u8]) -> Option<QuotedName<'_>> {
    if !text.starts_with(b"\"") {
        return None;
    }
    match gix_quote::ansi_c::undo(text.into()) {
        Ok((name, length)) => Some(QuotedName {
            name: name.to_vec(),
            rest: &text[length..],
        }),
        Err(error) => {
            tracing::debug!("a badly quoted name in a diff is taken as it is written: {error}");
            None
        }
    }
}

fn before_tab(text: &[u8]) -> &[u8] {
    match memchr::memchr(b'\t', text) {
        Some(tab) => &text[..tab],
        None => text,
    }
}
