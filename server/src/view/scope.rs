//! The inputs of one answer: the repository, its head, the moment and the config.
//!
//! A scope is a snapshot and is cheap to open. To follow HEAD or the config, open another.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use super::tree::Tree;
use crate::config::{self, Config};
use crate::facts::Facts;
use crate::git::{self, MAX_FILE_BYTES, Repo, Revision};
use crate::model::{AsOf, Clock, DAY, Id, now, text};
use crate::paths;
use crate::store::Key;

const IGNORED_REVISIONS: &str = ".git-blame-ignore-revs";
/// How many first parents are asked for a later date, in case HEAD is mis-dated.
const TIP_DEPTH: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rev: Option<String>,
    pub as_of: AsOf,
    pub window: Option<u32>,
    pub base: Option<String>,
    pub cache_dir: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Head {
    pub id: Id,
    pub tree: Id,
    pub time: i64,
    pub branch: Option<String>,
}

#[derive(Clone)]
pub struct Scope {
    pub facts: Arc<Facts>,
    pub config: Arc<Config>,
    pub options: Options,
    /// `None` before the first commit.
    pub head: Option<Head>,
    pub base: Option<Revision>,
    pub clock: Clock,
    /// The commits listed in `.git-blame-ignore-revs`, sorted.
    pub(super) listed_sweeps: Arc<[Id]>,
    pub(super) tree: Arc<Tree>,
}

/// A regular file's bytes; a device or a pipe behind a link could stall or flood the reader.
fn read_file(file: &Path) -> std::io::Result<Vec<u8>> {
    if !std::fs::metadata(file)?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(file)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        Err(std::io::ErrorKind::FileTooLarge.into())
    } else {
        Ok(bytes)
    }
}

/// A file at the root: the working copy's, or HEAD's in a bare repository.
fn root_file(repo: &Repo, name: &str) -> Result<Option<Vec<u8>>> {
    let Some(root) = repo.root() else {
        let tree = repo
            .head()?
            .and_then(|head| repo.commit(&head.id))
            .map(|commit| commit.tree);
        return Ok(tree.and_then(|tree| repo.blob(&repo.file_at(&tree, name)?).content()));
    };
    match read_file(&root.join(name)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read
            .map(Some)
            .map_err(|error| anyhow!("cannot read {name}: {error}")),
    }
}

fn listed_sweeps(repo: &Repo) -> Arc<[Id]> {
    let text = root_file(repo, IGNORED_REVISIONS)
        .ok()
        .flatten()
        .unwrap_or_default();
    let lines = text
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(&text)
        .split(|byte| *byte == b'\n');
    let hashes = lines.filter_map(|line| line.split(|byte| *byte == b'#').next());
    let mut ids: Vec<Id> = hashes
        .filter_map(|hash| Id::from_hex(hash.trim_ascii()))
        .collect();
    ids.sort_unstable();
    ids.into()
}

/// The newest commit's time. A date more than a year ahead is a mistake, if there is another.
fn tip_time(repo: &Repo, head: &Head) -> i64 {
    let line = std::iter::successors(repo.commit(&head.id), |commit| {
        repo.commit(commit.parents.first()?)
    });
    let times = line.take(TIP_DEPTH).map(|commit| {
        (
            commit.time,
            if commit.id == head.id { 365 * DAY } else { 0 },
        )
    });
    times
        .filter(|(time, ahead)| *time <= now() + ahead)
        .map(|(time, _)| time)
        .max()
        .unwrap_or(head.time)
}

impl Scope {
    /// Opens the repository that holds `folder`, with its own config.
    pub fn open(folder: &Path, options: &Options) -> Result<Scope> {
        let repo = Repo::discover(folder)?;
        let config = Scope::read_config(&repo)?;
        Scope::new(
            Arc::new(Facts::open(repo, options.cache_dir.as_deref())),
            Arc::new(config),
            options,
        )
    }

    pub fn read_config(repo: &Repo) -> Result<Config> {
        root_file(repo, config::FILE_NAME)?
            .map_or_else(|| Ok(Config::default()), |bytes| Config::parse(&bytes))
    }

    /// The same repository and config at another revision or moment.
    pub fn with(&self, options: &Options) -> Result<Scope> {
        Scope::new(self.facts.clone(), self.config.clone(), options)
    }

    pub fn new(facts: Arc<Facts>, config: Arc<Config>, options: &Options) -> Result<Scope> {
        let repo = &facts.repo;
        let revision = match &options.rev {
            Some(spec) => Some(repo.resolve(spec)?),
            None => repo.head()?,
        };
        let head = revision.map(|Revision { id, branch }| match repo.commit(&id) {
            Some(commit) => Ok(Head {
                id,
                tree: commit.tree,
                time: commit.time,
                branch,
            }),
            None => Err(anyhow!(
                "commit {} cannot be read; `git fsck` shows what is damaged",
                id.short()
            )),
        });
        let head = head.transpose()?;
        let base = match (&head, &options.base, &config.base) {
            (None, ..) => None,
            (_, None, Some(name)) => repo
                .base(Some(name))
                .map_err(|error| config.wrong_base(&error))?,
            (_, named, _) => repo.base(named.as_deref())?,
        };
        let clock = Clock {
            as_of: options.as_of,
            moment: match (options.as_of, &head) {
                (AsOf::Date(time), _) => time,
                (AsOf::Tip, Some(head)) => tip_time(repo, head),
                _ => now(),
            },
            window_days: options.window.unwrap_or(config.thresholds.window_days.0),
            half_life_days: config.thresholds.half_life_days.0,
            magnet_mass: config.thresholds.magnet_mass.0,
        };
        let (listed_sweeps, tree) = (
            listed_sweeps(repo),
            Arc::new(Tree::new(head.as_ref().map(|head| head.tree))),
        );
        Ok(Scope {
            facts,
            config,
            options: options.clone(),
            head,
            base,
            clock,
            listed_sweeps,
            tree,
        })
    }

    pub fn repo(&self) -> &Repo {
        &self.facts.repo
    }

    /// The start of the day on which the window starts, so that what is derived holds for a day.
    pub fn since(&self) -> i64 {
        self.clock.window_start().div_euclid(DAY) * DAY
    }

    /// The key of a value derived from this scope and `inputs`. Its times must still be filtered by the clock.
    pub fn key(&self, kind: &str, inputs: &impl Serialize) -> Key {
        let head = self.head.as_ref().map(|head| (head.id, &head.branch));
        let base = self.base.as_ref().map(|base| &base.branch);
        let clone = (self.repo().shallow_boundary(), self.repo().replacements());
        let settings = (
            &self.config.source,
            &self.listed_sweeps,
            self.since(),
            self.clock.until(),
        );
        Key::new(
            kind,
            &(head, base, self.topic_bases(), clone, settings, inputs),
        )
    }

    /// The file as the user sees it, when that is not simply the head's: `None` with `--rev`, or if unreadable.
    pub fn working_copy(&self, path: &str) -> Option<Vec<u8>> {
        self.options.rev.is_none().then(|| self.on_disk(path))?
    }

    /// A regular file of the working tree, whatever the revision.
    pub fn on_disk(&self, path: &str) -> Option<Vec<u8>> {
        let file = paths::on_disk(self.repo().root()?, path);
        std::fs::symlink_metadata(&file)
            .ok()
            .filter(std::fs::Metadata::is_file)?;
        read_file(&file).ok()
    }

    /// The repository path of what a user typed in `folder`: absolute, relative to there, or relative to the root.
    /// It need not exist.
    pub fn resolve_path(&self, folder: &Path, typed: &Path) -> Result<String> {
        let root = self.repo().root().unwrap_or(self.repo().git_dir());
        let inside = |file: PathBuf| {
            Some(paths::from_relative(
                resolve_links(&file).strip_prefix(root).ok()?,
            ))
        };
        let is_known = |path: &String| self.blob(path).is_some() || self.is_folder(path);
        let (near, from_root) = (inside(folder.join(typed)), inside(root.join(typed)));
        let exists_near = near
            .as_ref()
            .is_some_and(|path| is_known(path) || folder.join(typed).exists());
        match if exists_near {
            near
        } else {
            from_root.filter(is_known).or(near)
        } {
            Some(path) => Ok(path),
            None => bail!(
                "{} is outside the repository at {}",
                text::plain(&typed.to_string_lossy()),
                root.display()
            ),
        }
    }
}

/// `file` with links and `..` resolved as far as it exists.
pub fn resolve_links(file: &Path) -> PathBuf {
    git::real_path(file).unwrap_or_else(|_| match (file.parent(), file.file_name()) {
        (Some(parent), Some(name)) => resolve_links(parent).join(name),
        (Some(parent), None) => resolve_links(parent)
            .parent()
            .map(Path::to_owned)
            .unwrap_or_default(),
        _ => file.to_owned(),
    })
}
