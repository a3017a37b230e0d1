//! What a unified diff says about one file.

/// One file's part of a diff.
#[derive(Debug, Default)]
pub struct FilePatch {
    /// The name as the diff writes it, or `None` for a file that is added or copied.
    pub old_name: Option<Vec<u8>>,
    /// The name as the diff writes it, or `None` for a file that is deleted.
    pub new_name: Option<Vec<u8>>,
    pub name_style: NameStyle,
    /// The abbreviated id of the old version, when a git header gives it.
    pub old_blob: Option<String>,
    pub is_binary: bool,
    /// A hunk was too long to keep, so `hunks` is incomplete.
    pub is_too_large: bool,
    pub hunks: Vec<PatchHunk>,
}

/// Whether a patch's names start with a folder such as `a/` that is no part of the path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameStyle {
    /// There is no git header to tell, as in the output of `diff -u`.
    #[default]
    Unknown,
    /// As in `diff --git a/src/x.rs b/src/x.rs`.
    Prefixed,
    /// As in `diff --git src/x.rs src/x.rs`, which `git diff --no-prefix` writes.
    Unprefixed,
    /// The names come from `rename` or `copy` lines, where git writes the exact paths.
    RenameOrCopy,
}

/// The lines under one `@@` header.
#[derive(Debug)]
pub struct PatchHunk {
    /// The old line at which the header says that the hunk starts, from 0.
    pub old_start: usize,
    pub lines: Vec<PatchLine>,
}

#[derive(Debug)]
pub struct PatchLine {
    pub kind: LineKind,
    /// The line without its sign and its ending.
    pub text: Vec<u8>,
}

/// What a line of a unified diff stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Context,
    Removed,
    Added,
}

impl LineKind {
    /// The character with which such a line starts.
    pub fn sign(self) -> char {
        match self {
            LineKind::Context => ' ',
            LineKind::Removed => '-',
            LineKind::Added => '+',
        }
    }

    pub fn is_in_old(self) -> bool {
        self != LineKind::Added
    }

    pub fn is_in_new(self) -> bool {
        self != LineKind::Removed
    }
}
