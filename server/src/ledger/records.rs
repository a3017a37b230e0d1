//! The ledger, as it is stored in the index.
//!
//! The ledger lists the counted fixes under the files and functions of the head. A *candidate* is a
//! commit that claims to be a fix; a rule may still keep it from counting.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Change, Completeness, Id, NamePosition, Symbol, SyntaxLimit};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The time of every commit that was read, merges included.
    pub commit_times: Vec<i64>,
    pub candidate_times: Vec<i64>,
    /// Newest first.
    pub fixes: Vec<Fix>,
    /// By their paths at the head.
    pub files: BTreeMap<String, FileRecord>,
    /// For each path at the head, the candidates that touched it, whether they count or not, as
    /// ascending indexes in `candidate_times`.
    pub candidates_by_file: BTreeMap<String, Vec<u32>>,
    pub completeness: Completeness,
}

/// A commit that counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fix {
    pub commit: Id,
    pub time: i64,
    /// The title that made it count: its pull request's if it inherits that, else its own subject.
    pub subject: String,
    /// The subject of the commit itself.
    pub commit_subject: String,
    /// The merge of its pull request or topic branch.
    pub merge: Option<Id>,
    /// The commits of one pull request are one fix, and share this: the id of its first commit.
    pub group: Id,
    /// The folder that the commit's repository was merged in under. It is empty for most fixes.
    pub imported_under: String,
    /// The files in which it changed tests, inline ones too, by their paths at the time.
    pub tests: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileRecord {
    /// Newest first.
    pub parts: Vec<FixPart>,
    /// By their positions at the head.
    pub symbols: BTreeMap<NamePosition, SymbolRecord>,
    /// Why some or all of its fixes belong to no symbol.
    pub limit: Option<SyntaxLimit>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SymbolRecord {
    /// As it is at the head.
    pub symbol: Symbol,
    /// Newest first.
    pub parts: Vec<FixPart>,
}

/// The part of a fix that lies in one file or one symbol, as they were then.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FixPart {
    /// An index in the ledger's fixes.
    pub(super) fix: u32,
    /// With the paths that the commit has, so without the folder of an import.
    pub change: Change,
    /// For a symbol, its lines before and after the fix, from 0.
    pub lines: Option<(Range<u32>, Range<u32>)>,
}
