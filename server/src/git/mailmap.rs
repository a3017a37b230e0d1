//! `.mailmap`: the one name behind an author's several names and addresses.

use gix::actor::SignatureRef;
use gix::mailmap::Snapshot;

use crate::model::text;

pub struct Mailmap(Snapshot);

pub struct AuthorIdentity {
    pub name: String,
    pub email: String,
}

impl Mailmap {
    /// Malformed lines are skipped, as git skips them.
    pub fn parse(bytes: &[u8]) -> Mailmap {
        Mailmap(Snapshot::from_bytes(text::decode(bytes).as_bytes()))
    }

    /// The proper name and address of `Name <email>`.
    pub fn identity_of(&self, author: &str) -> AuthorIdentity {
        let (name, email) = author.rsplit_once('<').unwrap_or((author, ""));
        let signature = SignatureRef {
            name: name.trim().into(),
            email: email.trim_end_matches('>').into(),
            time: "",
        };
        let proper = self.0.resolve_cow(signature);
        AuthorIdentity {
            name: proper.name.to_string(),
            email: proper.email.to_string(),
        }
    }
}
