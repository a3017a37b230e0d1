//! Limits the reading of a commit to some of its files, when a question is about those alone.

#[derive(Clone, Copy)]
pub enum FilesToRead<'a> {
    All,
    /// Only the files that have one of these paths in the commit.
    Only(&'a [String]),
}

impl<'a> FilesToRead<'a> {
    /// The paths that reading is limited to, if it is limited.
    pub fn only_paths(self) -> Option<&'a [String]> {
        match self {
            FilesToRead::All => None,
            FilesToRead::Only(paths) => Some(paths),
        }
    }

    pub fn is_all(self) -> bool {
        matches!(self, FilesToRead::All)
    }

    pub fn includes(self, path: &str) -> bool {
        match self {
            FilesToRead::All => true,
            FilesToRead::Only(paths) => paths.iter().any(|wanted| wanted == path),
        }
    }
}
