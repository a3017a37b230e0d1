//! Facts about git objects, which can never change: each is computed once and kept in the index.
//!
//! [`Facts`] is the way in. `cache` holds the one rule for what may be stored, and each of the
//! other files computes one kind of fact.

mod cache;
mod commit_info;
mod commits;
mod contents;
mod documents;
mod line_changes;
mod memory_cache;
mod metrics;
mod moves;
mod progress;
mod rename_detection;
mod renames;
mod source_text;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::git::{DeclaredEncodings, Repo};
use crate::message::{LineCounts, MessageFacts};
use crate::model::{Change, Delta, Id, Symbol, SyntaxLimit};
use crate::store::{Keep, Key, Store};
use crate::syntax::{self, ParseExtent, Wanted};
use cache::Cache;
pub use commit_info::CommitInfo;
use commits::CommitFacts;
use contents::ContentFacts;
pub use contents::GeneratedHeader;
pub use documents::{DocumentFacts, DocumentSource, FoundWords, SearchDocument};
pub use line_changes::{LineChanges, SMALL_FILE_LINES};
pub(crate) use memory_cache::MemoryCache;
pub use metrics::FileMetrics;
pub use moves::{MAX_COMMIT_FILES, SymbolMove};
use moves::{MoveDirection, MoveFacts};
pub use progress::{Progress, StepCount};
use renames::RenameFacts;
pub use source_text::{size_limit, source_text};

/// All that is known of one repository's objects. Any thread may ask.
pub struct Facts {
    pub repo: Arc<Repo>,
    pub progress: Arc<Progress>,
    cache: Arc<Cache>,
    commits: Arc<CommitFacts>,
    contents: Arc<ContentFacts>,
    renames: Arc<RenameFacts>,
    moves: MoveFacts,
}

/// The index.
impl Facts {
    pub fn open(repo: Repo, cache_dir: Option<&Path>) -> Facts {
        let repo = Arc::new(repo);
        let store = Store::open(cache_dir, repo.common_dir());
        let encodings = DeclaredEncodings::read(&repo);
        let cache = Arc::new(Cache::new(repo.clone(), store, &encodings));
        let commits = Arc::new(CommitFacts::new(repo.clone(), cache.clone()));
        let contents = Arc::new(ContentFacts::new(repo.clone(), cache.clone(), encodings));
        let renames = Arc::new(RenameFacts::new(
            repo.clone(),
            cache.clone(),
            commits.clone(),
        ));
        let moves = MoveFacts::new(cache.clone(), contents.clone(), renames.clone());
        Facts {
            repo,
            progress: Arc::default(),
            cache,
            commits,
            contents,
            renames,
            moves,
        }
    }

    /// The stored value under `key`, else what `compute` gives.
    ///
    /// A computed value is stored, unless a missing object, a shallow edge or a panic may have
    /// spoiled it. These are noticed only inside `compute`, so let it do its own reading.
    pub fn memo<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        keep: Keep,
        compute: impl FnOnce() -> T,
    ) -> T {
        self.cache.memo(key, keep, compute)
    }

    /// What [`Facts::memo`] would give without computing anything.
    pub fn stored<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.cache.stored(key)
    }

    /// Writes what has been learned to the index. Dropping does so too.
    pub fn save(&self) {
        self.commits.save();
        self.cache.flush();
    }

    /// Saves, and empties the caches in memory, for a process that stays alive after its work.
    pub fn save_and_free_memory(&self) {
        self.save();
        self.commits.free_memory();
        self.contents.free_memory();
        self.renames.free_memory();
        self.moves.free_memory();
        self.repo.release_memory();
    }

    /// The full-text index.
    pub fn documents(&self) -> DocumentFacts<'_> {
        DocumentFacts {
            cache: &self.cache,
            commits: &self.commits,
            contents: &self.contents,
            progress: &self.progress,
        }
    }

    /// The folder of this repository's index, when there is one.
    pub fn index_folder(&self) -> Option<&Path> {
        self.cache.folder()
    }

    /// Why nothing is being stored, if so.
    pub fn index_failure(&self) -> Option<String> {
        self.cache.failure()
    }
}

/// Commits.
impl Facts {
    /// `None` when the commit is missing.
    pub fn commit_info(&self, id: &Id) -> Option<Arc<CommitInfo>> {
        self.commits.info(id)
    }

    /// The whole message; empty when the commit is missing.
    pub fn message(&self, id: &Id) -> String {
        self.commits.message(id)
    }

    /// What the commit's message says.
    pub fn message_facts<'a>(&self, commit: &'a CommitInfo) -> &'a MessageFacts {
        self.commits.message_facts(commit)
    }

    /// Like [`Facts::message_facts`], but `None` where a quick look rules out a revert, which saves
    /// classifying the message.
    pub fn message_if_may_revert<'a>(&self, commit: &'a CommitInfo) -> Option<&'a MessageFacts> {
        self.commits.message_if_may_revert(commit)
    }

    /// The files that differ from the first parent, in path order. A rename is a deletion and an
    /// addition. `None` at a shallow edge, or when a tree is missing.
    pub fn changes<'a>(&self, commit: &'a CommitInfo) -> Option<&'a Arc<[Change]>> {
        self.commits.changes(commit)
    }

    /// Whether the commit changed one of `paths`, reading no more trees than that takes.
    pub fn touches(&self, commit: &CommitInfo, paths: &[String]) -> bool {
        self.commits.touches(commit, paths)
    }
}

/// Renamed files and moved symbols.
impl Facts {
    /// Like [`Facts::changes`], with each rename as one change.
    pub fn changes_with_renames(&self, commit: &CommitInfo) -> Option<Arc<[Change]>> {
        self.renames.changes_of(commit)
    }

    /// The files that differ between two trees, with each rename as one change. `None` when a tree
    /// is missing.
    pub fn changes_between(&self, old_tree: Option<Id>, new_tree: Id) -> Option<Vec<Change>> {
        let changes = self.repo.diff_trees(old_tree, new_tree, None)?;
        Some(self.detect_renames(&changes))
    }

    /// `changes`, with each rename as one change.
    pub fn detect_renames(&self, changes: &[Change]) -> Vec<Change> {
        self.renames.detect(changes)
    }

    /// The path in `new_tree` of the file at `path` in `old_tree`, judged by likeness alone.
    pub fn renamed_between(&self, old_tree: Id, new_tree: Id, path: &str) -> Option<String> {
        self.renames.new_path(old_tree, new_tree, path)
    }

    /// Whether two blobs share enough text to be versions of one file.
    pub fn are_similar(&self, one: Id, other: Id) -> bool {
        self.renames.are_similar(one, other)
    }

    /// The symbols that left the file of `change`, one of [`Facts::changes_with_renames`].
    pub fn moves_from(&self, commit: &CommitInfo, change: &Change) -> Arc<Vec<SymbolMove>> {
        self.moves.of(commit, change, MoveDirection::OutOfFile)
    }

    /// The symbols that came into the file of `change`, one of [`Facts::changes_with_renames`].
    pub fn moves_into(&self, commit: &CommitInfo, change: &Change) -> Arc<Vec<SymbolMove>> {
        self.moves.of(commit, change, MoveDirection::IntoFile)
    }
}

/// The contents of files.
impl Facts {
    /// A blob's text as [`Facts::decode`] gives it, unless it is too large or missing.
    pub fn blob_text(&self, path: &str, blob: Id) -> Result<Vec<u8>, SyntaxLimit> {
        self.contents.blob_text(path, blob)
    }

    /// A blob as git holds it, which is what a diff applies to.
    pub fn blob_bytes(&self, path: &str, blob: Id) -> Result<Vec<u8>, SyntaxLimit> {
        self.contents.blob_bytes(path, blob)
    }

    /// The [`source_text()`] of any version of the file at `path`, by its declared encoding.
    pub fn decode(&self, path: &str, bytes: Vec<u8>) -> Vec<u8> {
        self.contents.decode(path, bytes)
    }

    /// Whether the file has a declared encoding that [`Facts::decode`] can read.
    pub fn has_known_encoding(&self, path: &str) -> bool {
        self.contents.has_known_encoding(path)
    }

    /// A sentence with the cause and the remedy, if a blob of source code cannot be decoded.
    pub fn encoding_note(&self, path: &str, blob: Id) -> Option<String> {
        self.contents.encoding_note(path, blob)
    }

    /// The text of one side of a change. A file that does not exist there is empty.
    pub fn text_or_empty(&self, path: &str, blob: Option<Id>) -> Result<Vec<u8>, SyntaxLimit> {
        self.contents.text_or_empty(path, blob)
    }

    /// The old and the new side of a change.
    pub fn texts(&self, change: &Change) -> Result<(Vec<u8>, Vec<u8>), SyntaxLimit> {
        self.contents.texts(change)
    }

    /// What a change did to a file's symbols, comments and layout.
    pub fn file_delta(&self, change: &Change, header: GeneratedHeader) -> Arc<Delta> {
        self.contents.delta(change, header)
    }

    /// Like [`Facts::file_delta`], for texts that need not be committed. An editor, a hook and CI
    /// ask again and again about one edit, so the latest results are stored.
    pub fn delta_of_edit(&self, path: &str, old: &[u8], new: &[u8]) -> Delta {
        let inputs = (self.repo.blob_id(old), self.repo.blob_id(new), path);
        let key = Key::new("delta of an edit", &inputs);
        self.memo(&key, Keep::ManyRecent, || {
            syntax::delta(path, old, new, ParseExtent::WholeOnError)
        })
    }

    /// The lines that a change removed and added. `None` when a side is missing or too large.
    pub fn changed_lines(&self, change: &Change) -> Option<Arc<LineChanges>> {
        self.contents.changed_lines(change)
    }

    /// How many lines of code a change removed and added. `None` as for [`Facts::changed_lines`].
    pub fn line_counts(&self, change: &Change) -> Option<LineCounts> {
        Some(self.changed_lines(change)?.counts)
    }

    /// Every function, method and type of a blob, in order.
    pub fn outline(&self, path: &str, blob: Id) -> Result<Vec<Symbol>, SyntaxLimit> {
        self.contents.outline(path, blob)
    }

    /// The symbols of a blob that have one of the wanted names, which is cheaper than its outline.
    pub fn locate(
        &self,
        path: &str,
        blob: Id,
        wanted: &[Wanted],
    ) -> Result<Vec<Symbol>, SyntaxLimit> {
        self.contents.locate(path, blob, wanted)
    }

    /// The length and complexity of each file, given by its path and blob, in order.
    pub fn file_metrics(&self, files: &[(String, Id)]) -> Vec<FileMetrics> {
        metrics::of_files(&self.cache, &self.contents, &self.progress, files)
    }
}

impl Drop for Facts {
    fn drop(&mut self) {
        self.save();
    }
}
