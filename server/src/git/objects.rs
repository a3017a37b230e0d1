//! Commits and blobs. An object that cannot be read is noted as missing, never fetched.

use gix::objs::{Exists, Find, FindHeader, Kind};

use super::{Repo, id, oid};
use crate::model::{Commit, Id};

/// Larger files are not read: they count by path, at file level.
pub const MAX_FILE_BYTES: usize = 2 << 20;
/// The rest of a longer message is ignored.
const MAX_MESSAGE_BYTES: usize = 64 << 10;

pub enum Blob {
    Content(Vec<u8>),
    TooLarge,
    Missing,
}

impl Blob {
    pub fn content(self) -> Option<Vec<u8>> {
        if let Blob::Content(bytes) = self {
            Some(bytes)
        } else {
            None
        }
    }
}

impl Repo {
    /// Reads an object of the given kind into a buffer of its own.
    pub(super) fn object(&self, wanted: &Id, kind: Kind) -> Option<Vec<u8>> {
        let mut buffer = Vec::new();
        let length = self.with(|repo| {
            let found = repo.objects.try_find(oid(wanted), &mut buffer).ok()??;
            (found.kind == kind).then_some(found.data.len())
        });
        // Git knows the empty tree without storing it.
        if length.is_none() && *wanted != id(&self.hash.empty_tree()) {
            self.missing.insert(*wanted);
            return None;
        }
        buffer.truncate(length.unwrap_or(0));
        Some(buffer)
    }

    pub fn has(&self, id: &Id) -> bool {
        self.with(|repo| repo.objects.exists(oid(id)))
    }

    /// An object's size in bytes, without reading it.
    pub fn size(&self, id: &Id) -> Option<u64> {
        self.with(|repo| Some(repo.objects.try_header(oid(id)).ok()??.size))
    }

    pub fn blob(&self, id: &Id) -> Blob {
        if self
            .size(id)
            .is_some_and(|size| size > MAX_FILE_BYTES as u64)
        {
            return Blob::TooLarge;
        }
        self.object(id, Kind::Blob)
            .map_or(Blob::Missing, Blob::Content)
    }

    /// The id that `content` would have as a blob.
    pub fn blob_id(&self, content: &[u8]) -> Option<Id> {
        gix::objs::compute_hash(self.hash, Kind::Blob, content)
            .ok()
            .map(|oid| id(&oid))
    }

    /// Reads a commit. Parsed here because old histories hold commits that a strict parser rejects.
    pub fn commit(&self, id: &Id) -> Option<Commit> {
        let data = self.object(id, Kind::Commit)?;
        let split = memchr::memmem::find(&data, b"\n\n").unwrap_or(data.len());
        let message = data.get(split + 2..).unwrap_or_default();
        let (mut tree, mut parents, mut author, mut time) = (None, Vec::new(), (&b""[..], 0), 0);
        let mut encoding = None;
        for line in data[..split].split(|byte| *byte == b'\n') {
            let space = memchr::memchr(b' ', line).unwrap_or(0);
            let value = line.get(space + 1..).unwrap_or_default();
            match &line[..space] {
                b"tree" => tree = Id::from_hex(value),
                b"parent" => parents.extend(Id::from_hex(value)),
                b"author" => author = person_and_time(value),
                b"committer" => time = person_and_time(value).1,
                b"encoding" => encoding = encoding_rs::Encoding::for_label(value),
                _ => {}
            }
        }
        let decode = |bytes: &[u8]| {
            encoding
                .unwrap_or(encoding_rs::UTF_8)
                .decode_with_bom_removal(bytes)
                .0
                .into_owned()
        };
        let is_boundary = self.shallow.contains(id);
        Some(Commit {
            id: *id,
            tree: tree?,
            parents: if is_boundary { Vec::new() } else { parents },
            time,
            author: decode(author.0),
            author_time: author.1,
            message: decode(&message[..message.len().min(MAX_MESSAGE_BYTES)]),
            is_boundary,
        })
    }
}

/// Splits `Name <email> 1700000000 +0100`. An unreadable time is 1970.
fn person_and_time(value: &[u8]) -> (&[u8], i64) {
    let (person, rest) = value.split_at(memchr::memrchr(b'>', value).map_or(0, |at| at + 1));
    let seconds = std::str::from_utf8(rest)
        .ok()
        .and_then(|rest| rest.split_whitespace().next());
    (
        person,
        seconds
            .and_then(|text| text.parse::<i64>().ok())
            .unwrap_or(0)
            .clamp(0, 1 << 37),
    )
}
