//! `.mailmap`: the one name behind an author's several names and addresses.

use gix::actor::SignatureRef;

pub struct Mailmap(gix::mailmap::Snapshot);

impl Mailmap {
    pub fn parse(text: &[u8]) -> Mailmap {
        Mailmap(gix::mailmap::Snapshot::from_bytes(
            text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text),
        ))
    }

    /// The proper name and address of `Name <email>`.
    pub fn resolve(&self, author: &str) -> (String, String) {
        let (name, email) = author.rsplit_once('<').unwrap_or((author, ""));
        let signature = SignatureRef {
            name: name.trim().into(),
            email: email.trim_end_matches('>').into(),
            time: "",
        };
        let proper = self.0.resolve_cow(signature);
        (proper.name.to_string(), proper.email.to_string())
    }
}
