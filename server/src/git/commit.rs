//! Parses a commit object. This is lenient, since old histories hold commits that gix rejects.

use encoding_rs::{Encoding, UTF_8};

use crate::model::{Commit, Id};

/// The rest of a longer message is ignored.
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// A later time, after the year 6000, is cut to this, so that sums of times cannot overflow.
const MAX_TIME: i64 = 1 << 37;

/// `None` when the commit names no tree.
pub(super) fn parse(id: Id, data: &[u8]) -> Option<Commit> {
    let blank_line = memchr::memmem::find(data, b"\n\n").unwrap_or(data.len());
    let headers = CommitHeaders::parse(&data[..blank_line]);
    let message = data.get(blank_line + 2..).unwrap_or_default();
    let message = &message[..message.len().min(MAX_MESSAGE_BYTES)];
    let encoding = headers.encoding.unwrap_or(UTF_8);
    Some(Commit {
        id,
        tree: headers.tree?,
        parents: headers.parents,
        time: headers.committer.time,
        author: decode(headers.author.person, encoding),
        author_time: headers.author.time,
        message: decode(message, encoding),
        is_boundary: false,
    })
}

#[derive(Default)]
struct CommitHeaders<'a> {
    tree: Option<Id>,
    parents: Vec<Id>,
    author: PersonAndTime<'a>,
    committer: PersonAndTime<'a>,
    encoding: Option<&'static Encoding>,
}

impl<'a> CommitHeaders<'a> {
    /// Each line is a name, a space and a value. Unknown and malformed lines are skipped.
    fn parse(lines: &'a [u8]) -> CommitHeaders<'a> {
        let mut headers = CommitHeaders::default();
        for line in lines.split(|byte| *byte == b'\n') {
            let Some(space) = memchr::memchr(b' ', line) else {
                continue;
            };
            let value = &line[space + 1..];
            match &line[..space] {
                b"tree" => headers.tree = Id::from_hex(value),
                b"parent" => {
                    if let Some(parent) = Id::from_hex(value) {
                        headers.parents.push(parent);
                    }
                }
                b"author" => headers.author = PersonAndTime::parse(value),
                b"committer" => headers.committer = PersonAndTime::parse(value),
                b"encoding" => headers.encoding = Encoding::for_label(value),
                _ => {}
            }
        }
        headers
    }
}

#[derive(Default)]
struct PersonAndTime<'a> {
    /// `Name <email>`
    person: &'a [u8],
    time: i64,
}

impl<'a> PersonAndTime<'a> {
    /// Splits `Name <email> 1700000000 +0100`. An unreadable time is 1970.
    fn parse(value: &'a [u8]) -> PersonAndTime<'a> {
        let person_end = memchr::memrchr(b'>', value).map_or(0, |bracket| bracket + 1);
        let seconds = first_number(&value[person_end..]).unwrap_or(0);
        PersonAndTime {
            person: &value[..person_end],
            time: seconds.clamp(0, MAX_TIME),
        }
    }
}

fn first_number(words: &[u8]) -> Option<i64> {
    let words = std::str::from_utf8(words).ok()?;
    words.split_whitespace().next()?.parse().ok()
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, _had_errors) = encoding.decode_with_bom_removal(bytes);
    text.into_owned()
}
