//! The inputs of one answer: the repository, its head, the moment and the config.
//!
//! A scope is a snapshot and is cheap to open. To follow HEAD or the config, open another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::branch_rules::BranchRules;
use super::head::Head;
use super::head_branch::HeadBranch;
use super::head_tree::HeadTree;
use super::path_rules::{PathRole, judge_path};
use super::settings::RepositorySettings;
use super::staged_renames::StagedRenames;
use super::working_tree::{is_on_disk, path_below, read_root_file, read_tracked_file};
use crate::config::Config;
use crate::evidence::{Evidence, ReleaseNotes, TrackerExport, remote_repository_names};
use crate::facts::{CommitInfo, Facts, GeneratedHeader, MemoryCache};
use crate::git::{Repo, Revision};
use crate::log;
use crate::model::{AsOf, Change, Clock, DAY, Delta, Id, Shape, now, text};
use crate::store::{Keep, Key};
use crate::syntax;
use crate::threads::Cancellation;

/// The file in which projects list their reformatting commits, for `git blame` to skip.
const BLAME_IGNORE_FILE: &str = ".git-blame-ignore-revs";

/// What the user asked for by flags or editor settings. It overrules the config.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rev: Option<String>,
    pub as_of: AsOf,
    /// In days.
    pub window: Option<u32>,
    pub base: Option<String>,
    pub cache_dir: Option<PathBuf>,
    /// A tracker's export, in place of the config's.
    pub tracker: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Scope {
    pub facts: Arc<Facts>,
    pub config: Arc<Config>,
    pub options: Options,
    /// `None` before the first commit.
    pub head: Option<Head>,
    /// The branch that work is merged into.
    pub base: Option<Revision>,
    pub clock: Clock,
    /// The commits in [`BLAME_IGNORE_FILE`], sorted.
    blame_ignored: Arc<[Id]>,
    head_branch: HeadBranch,
    tracker: Option<Arc<TrackerExport>>,
    release_notes: Arc<ReleaseNotes>,
    tree: Arc<HeadTree>,
    path_roles: Arc<MemoryCache<String, PathRole>>,
    /// `None` if the answer is not about a working tree.
    staged_renames: Option<Arc<StagedRenames>>,
}

impl Scope {
    /// Opens the repository that holds `folder`, with its own config.
    pub fn open(folder: &Path, options: &Options) -> Result<Scope> {
        Scope::of_repo(Repo::discover(folder)?, options)
    }

    /// Like [`Scope::open`], for a repository that is open already.
    pub fn of_repo(repo: Repo, options: &Options) -> Result<Scope> {
        let settings = RepositorySettings::read(&repo, options.tracker.as_deref())?;
        let facts = Facts::open(repo, options.cache_dir.as_deref());
        Scope::new(Arc::new(facts), settings, options)
    }

    pub fn new(
        facts: Arc<Facts>,
        settings: RepositorySettings,
        options: &Options,
    ) -> Result<Scope> {
        let RepositorySettings { config, tracker } = settings;
        let repo = &facts.repo;
        let head = Head::read(repo, options.rev.as_deref())?;
        let base = match head {
            Some(_) => find_base(repo, &config, options)?,
            None => None,
        };
        let newest_commit = head.as_ref().map(|head| head.tip_time(repo));
        let moment = match (options.as_of, newest_commit) {
            (AsOf::Date(time), _) | (AsOf::Tip, Some(time)) => time,
            (AsOf::Tip, None) | (AsOf::Now, _) => now(),
        };
        let clock = Clock {
            as_of: options.as_of,
            moment,
            window_days: options
                .window
                .unwrap_or(config.thresholds.window_days.get()),
            half_life_days: config.thresholds.half_life_days.get(),
            magnet_mass: config.thresholds.magnet_mass.get(),
            newest_commit,
        };
        tracing::debug!(
            head = ?head.as_ref().map(|head| head.id),
            base = ?base.as_ref().map(|base| base.id),
            moment,
            clock.window_days,
            "opened a scope"
        );
        let staged_renames = match &head {
            Some(head) if options.rev.is_none() && repo.root().is_some() => {
                Some(Arc::new(StagedRenames::since(head.tree)))
            }
            _ => None,
        };
        let mut scope = Scope {
            staged_renames,
            head_branch: HeadBranch::default(),
            blame_ignored: read_blame_ignored(repo).into(),
            tree: Arc::new(HeadTree::new(head.as_ref().map(|head| head.tree))),
            release_notes: Arc::new(ReleaseNotes::of_tree(head.as_ref().map(|head| head.tree))),
            tracker,
            path_roles: Arc::new(MemoryCache::new()),
            options: options.clone(),
            facts,
            config,
            head,
            base,
            clock,
        };
        if let Some(head) = &scope.head {
            let rules = scope.branch_rules();
            scope.head_branch =
                HeadBranch::find(&scope.facts, head, |name| rules.is_long_lived(name));
        }
        Ok(scope)
    }

    /// The same repository and config at another revision or moment.
    pub fn with_options(&self, options: &Options) -> Result<Scope> {
        Scope::new(self.facts.clone(), self.settings(), options)
    }

    /// This scope with a repository of its own, so that cancelling its work stops no other.
    pub fn until_cancelled(&self, cancellation: Cancellation) -> Result<Scope> {
        let folder = self.repo().root().unwrap_or(self.repo().git_dir());
        let repo = Repo::discover(folder)?.until_cancelled(cancellation);
        Ok(Scope {
            facts: Arc::new(Facts::open(repo, self.options.cache_dir.as_deref())),
            ..self.clone()
        })
    }

    /// This scope with an earlier commit as its head, to judge commits that lie far before the
    /// window. The config, the release notes and the roles of paths stay those of the real head.
    pub fn rewound_to(&self, commit: &CommitInfo) -> Scope {
        Scope {
            head: Some(Head {
                id: commit.id,
                tree: commit.tree,
                time: commit.time,
                branch: None,
            }),
            head_branch: HeadBranch::NoBranch,
            ..self.clone()
        }
    }

    pub fn settings(&self) -> RepositorySettings {
        RepositorySettings {
            config: self.config.clone(),
            tracker: self.tracker.clone(),
        }
    }

    pub fn tracker(&self) -> Option<&TrackerExport> {
        self.tracker.as_deref()
    }

    pub fn read_release_notes_ahead(&self) {
        self.release_notes.read_ahead(&self.facts);
    }

    /// What the head's release notes say of a commit.
    pub fn release_note(&self, commit: &CommitInfo) -> Option<Evidence> {
        self.release_notes.evidence(&self.facts, commit)
    }

    pub fn repo(&self) -> &Repo {
        &self.facts.repo
    }

    /// The midnight before the window starts. History is read from there, so that what is derived
    /// from it holds for a whole day.
    pub fn since(&self) -> i64 {
        self.clock.window_start().div_euclid(DAY) * DAY
    }

    /// The index key of a value that depends on this scope and on `inputs`. Such a value can hold
    /// times from just before the window, which its reader must filter by the clock.
    pub fn key(&self, kind: &str, inputs: &impl Serialize) -> Key {
        let repo = self.repo();
        let head = self.head.as_ref().map(|head| (head.id, &self.head_branch));
        let base = self.base.as_ref().map(|base| &base.branch);
        let topic_bases = self.branch_rules().topic_bases(repo);
        let clone = (repo.shallow_boundary(), repo.replacements());
        let tracker = self.tracker().map(TrackerExport::digest);
        let evidence = (tracker, remote_repository_names(repo));
        let settings = (&self.config.source, &self.blame_ignored, evidence);
        let span = (self.since(), self.clock.until());
        Key::new(
            kind,
            &(head, base, topic_bases, clone, settings, span, inputs),
        )
    }

    pub(super) fn branch_rules(&self) -> BranchRules<'_> {
        BranchRules {
            config: &self.config,
            checked_out: &self.head_branch,
            base_name: self.base.as_ref().and_then(|base| base.branch.as_deref()),
            base_commit: self.base.as_ref().map(|base| base.id),
        }
    }

    /// Whether `.git-blame-ignore-revs` lists the commit.
    pub fn is_blame_ignored(&self, commit: &Id) -> bool {
        self.blame_ignored.binary_search(commit).is_ok()
    }

    /// The blob of a file of the head.
    pub fn blob(&self, path: &str) -> Option<Id> {
        self.tree.blob(self.repo(), path)
    }

    /// Whether the head has this folder. The empty path is the root.
    pub fn is_folder(&self, path: &str) -> bool {
        self.tree.is_folder(self.repo(), path)
    }

    /// Whether this clone lacks a tree on the way to `path`.
    pub fn is_behind_missing_tree(&self, path: &str) -> bool {
        self.tree.is_behind_missing_tree(self.repo(), path)
    }

    /// Every product file of the head, with its blob. It is empty when trees are missing.
    pub fn product_files(&self) -> Vec<(String, Id)> {
        let Some(head) = &self.head else {
            return Vec::new();
        };
        let mut files = self.repo().files(head.tree).unwrap_or_default();
        files.retain(|(path, _)| self.is_product(path));
        files
    }

    /// The head's path of the file that the user sees at `path`. They differ after a `git mv` that
    /// is not committed, and where the file system spells a name in another way.
    pub fn path_at_head(&self, path: &str) -> String {
        if self.is_in_head(path) {
            return path.to_owned();
        }
        if let Some(renames) = &self.staged_renames
            && is_on_disk(self.repo(), path)
            && let Some(old_path) = renames.old_path(&self.facts, path)
        {
            return old_path.to_owned();
        }
        let respelled = self.tree.respelled(self.repo(), path);
        respelled.unwrap_or_else(|| path.to_owned())
    }

    /// Where the user sees a file of the head: the opposite of [`Scope::path_at_head`].
    pub fn current_path<'a>(&'a self, path: &'a str) -> &'a str {
        let Some(renames) = &self.staged_renames else {
            return path;
        };
        if !renames.is_read() && (is_on_disk(self.repo(), path) || self.blob(path).is_none()) {
            return path;
        }
        renames.new_path(&self.facts, path).unwrap_or(path)
    }

    /// The text as the user sees it. `None` with `--rev`, which asks about a commit instead, and
    /// for a file that [cannot be compared](Scope::why_not_comparable) with its blob.
    pub fn working_copy(&self, path: &str) -> Option<Vec<u8>> {
        if self.options.rev.is_some() {
            return None;
        }
        let bytes = self.on_disk(self.current_path(path))?;
        if let Some(cause) = self.why_not_comparable(path) {
            tracing::debug!("{cause}");
            return None;
        }
        Some(self.facts.decode(path, bytes))
    }

    /// A sentence with the cause, if the text of this file on disk or in an editor says nothing
    /// about its blob. Under git-crypt, for one, every line of a clean file differs from what is
    /// committed. Ask this before comparing the two. It reads the attribute files above `path`.
    pub fn why_not_comparable(&self, path: &str) -> Option<String> {
        let conversion = self.repo().conversion_of(path);
        let cause = if let Some(filter) = conversion.filter {
            format!("git passes it through the filter \"{filter}\", which fixlens does not run")
        } else if let Some(encoding) = conversion.encoding
            && !self.facts.has_known_encoding(path)
        {
            format!("fixlens cannot decode its working-tree-encoding, \"{encoding}\"")
        } else {
            return None;
        };
        let sentence = format!("The working copy of {path} is not compared: {cause}.");
        Some(text::printable(&sentence).into_owned())
    }

    /// The bytes of a regular file of the working tree, whatever the revision.
    pub fn on_disk(&self, path: &str) -> Option<Vec<u8>> {
        self.repo().stop_if_cancelled();
        read_tracked_file(self.repo(), path)
    }

    /// The repository path of what a user typed in `folder`. That can be absolute, relative to the
    /// folder or relative to the root, and need not exist.
    pub fn resolve_path(&self, folder: &Path, typed: &Path) -> Result<String> {
        let root = self.repo().root().unwrap_or(self.repo().git_dir());
        let from_folder = path_below(root, &folder.join(typed));
        if let Some(path) = &from_folder
            && (self.is_in_head(path) || folder.join(typed).exists())
        {
            return Ok(path.clone());
        }
        if let Some(path) = path_below(root, &root.join(typed))
            && self.is_in_head(&path)
        {
            return Ok(path);
        }
        from_folder.with_context(|| {
            format!(
                "{} is outside the repository at {}",
                text::printable(&typed.to_string_lossy()),
                root.display()
            )
        })
    }

    fn is_in_head(&self, path: &str) -> bool {
        self.blob(path).is_some() || self.is_folder(path)
    }

    /// Whether `[paths] ignore` matches the path.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.config.paths.ignore.matches(path)
    }

    /// Whether fixes to this file can count.
    pub fn is_product(&self, path: &str) -> bool {
        self.path_shape(path) == Shape::CodeFix && !self.is_ignored(path)
    }

    /// Whether a change adds, edits or deletes the contents of a product file.
    pub fn is_product_change(&self, change: &Change) -> bool {
        change.old != change.new && !change.is_link && self.is_product(&change.path)
    }

    /// Whether a change is to a product file that exists both before and after it.
    pub fn is_product_edit(&self, change: &Change) -> bool {
        change.edited().is_some() && self.is_product_change(change)
    }

    /// What any change to this file is, at most: `CodeFix` for product code.
    pub fn path_shape(&self, path: &str) -> Shape {
        self.path_role(path).shape
    }

    /// Whether a "do not edit" header would make this file generated. The config and the attributes
    /// can say otherwise.
    pub fn trusts_generated_header(&self, path: &str) -> bool {
        self.path_role(path).header == GeneratedHeader::Respect
    }

    /// Whether a file is generated by its "do not edit" header. Unlike [`Scope::delta`], this
    /// parses nothing.
    pub fn has_generated_header(&self, change: &Change) -> bool {
        if !self.trusts_generated_header(&change.path) {
            return false;
        }
        let blob = change.new.or(change.old);
        let key = Key::new("generated", &(blob, &change.path));
        self.facts.memo(&key, Keep::Always, || {
            let text = self.facts.text_or_empty(&change.path, blob);
            text.is_ok_and(|text| syntax::is_generated(&change.path, &text))
        })
    }

    /// The shape of a change, and the symbols that it touched. Only product files are read.
    pub fn delta(&self, change: &Change) -> Arc<Delta> {
        let role = self.path_role(&change.path);
        if role.shape == Shape::CodeFix {
            return self.facts.file_delta(change, role.header);
        }
        let shape = if change.old == change.new {
            Shape::Empty
        } else {
            role.shape
        };
        Arc::new(Delta::without_edits(shape, None))
    }

    fn path_role(&self, path: &str) -> PathRole {
        self.path_roles.get_or_load(path, || {
            judge_path(self.repo(), &self.config, &self.tree, path)
        })
    }
}

/// The base branch that the flag names, else the config's, else the repository's default.
fn find_base(repo: &Repo, config: &Config, options: &Options) -> Result<Option<Revision>> {
    if options.base.is_none()
        && let Some(name) = &config.base
    {
        return repo
            .base(Some(name))
            .map_err(|error| config.wrong_base(&error));
    }
    repo.base(options.base.as_deref())
}

/// The full hashes in [`BLAME_IGNORE_FILE`], sorted. A `#` starts a comment there.
fn read_blame_ignored(repo: &Repo) -> Vec<Id> {
    let bytes = match read_root_file(repo, BLAME_IGNORE_FILE) {
        Ok(bytes) => bytes.unwrap_or_default(),
        Err(error) => {
            let message = format!("{error:#}; the commits that it lists can count as fixes");
            log::error_once(repo.git_dir(), BLAME_IGNORE_FILE, &message);
            Vec::new()
        }
    };
    let mut commits = Vec::new();
    for line in text::decode(&bytes).lines() {
        let hash = line.split_once('#').map_or(line, |(hash, _comment)| hash);
        if let Some(commit) = Id::from_hex(hash.trim().as_bytes()) {
            commits.push(commit);
        }
    }
    commits.sort_unstable();
    commits
}
