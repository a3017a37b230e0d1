//! Notices changes to HEAD, branches, the index, the config and the tracker's export, and folders
//! that come and go, by the system's file events, so that an idle server does nothing.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashMap;

use super::discovery::RepositoryFolders;
use crate::config;
use crate::git::Repo;
use crate::history::{RepositorySettings, resolve_links};
use crate::threads::{self, catch_panic, lock};

/// One git command writes several files; it counts as over after this much quiet.
const QUIET: Duration = Duration::from_millis(25);
/// A rebase is reported this often, even if it is never quiet.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// How often a change is assumed when the system gives no file events.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The files and folders, beside refs and packs, that can change the counts.
const RELEVANT_NAMES: [&str; 13] = [
    ".git",
    "HEAD",
    "config",
    "index",
    "objects",
    "packed-refs",
    "shallow",
    "reftable",
    "tables.list",
    "rebase-merge",
    "rebase-apply",
    ".git-blame-ignore-revs",
    config::FILE_NAME,
];

/// A handle to the thread that watches the disk.
pub struct DiskWatcher {
    signals: Sender<WatchSignal>,
}

pub struct WatchList {
    pub repositories: Vec<RepositoryFolders>,
    /// Where `git init` or `git clone` would give a workspace folder or a document a repository.
    /// They need not exist.
    pub possible_roots: Vec<PathBuf>,
    /// Those of them in which any new folder may be a clone.
    pub searched_folders: Vec<PathBuf>,
}

/// The paths that matter whatever their names are. The system's callback shares them.
#[derive(Default, PartialEq, Eq)]
struct WatchedPaths {
    exports: Vec<PathBuf>,
    /// Of present and possible repositories.
    roots: Vec<PathBuf>,
    searched_folders: Vec<PathBuf>,
}

impl WatchedPaths {
    fn exports_and_roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.exports.iter().chain(&self.roots)
    }

    /// Whether an export or a repository may come or go with `path`.
    fn depend_on(&self, path: &Path) -> bool {
        if self
            .exports_and_roots()
            .any(|inner| inner.starts_with(path))
        {
            return true;
        }
        let mut searched = self.searched_folders.iter();
        searched.any(|folder| path.parent() == Some(folder.as_path())) && path.is_dir()
    }
}

/// Tells a folder from another that has taken its path. A watch stays with a folder that is moved.
#[derive(PartialEq, Eq)]
struct FolderIdentity {
    #[cfg(unix)]
    inode: u64,
    created: Option<SystemTime>,
}

impl FolderIdentity {
    /// `None` if there is no such folder.
    fn of(folder: &Path) -> Option<FolderIdentity> {
        let metadata = folder.metadata().ok()?;
        Some(FolderIdentity {
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
            created: metadata.created().ok(),
        })
    }
}

type FolderIdentities = FxHashMap<PathBuf, Option<FolderIdentity>>;

enum WatchSignal {
    NewList(WatchList),
    FileChanged,
}

impl DiskWatcher {
    /// `on_change` is called whenever something on the list, or the file of `--tracker`, may have
    /// changed.
    pub fn start(
        tracker_flag: Option<PathBuf>,
        on_change: impl Fn() + Send + 'static,
    ) -> DiskWatcher {
        let (signals, inbox) = channel();
        let file_events = signals.clone();
        std::thread::spawn(move || {
            threads::lower_priority();
            let paths = Arc::new(Mutex::new(WatchedPaths::default()));
            let mut thread = WatcherThread {
                system: system_watcher(file_events, paths.clone()),
                tracker_flag,
                paths,
                identities: FolderIdentities::default(),
                inbox,
                must_poll: false,
            };
            loop {
                catch_panic(|| thread.wait_for_change());
                on_change();
            }
        });
        DiskWatcher { signals }
    }

    /// Replaces the list.
    pub fn watch(&self, list: WatchList) {
        send(&self.signals, WatchSignal::NewList(list));
    }
}

fn send(signals: &Sender<WatchSignal>, signal: WatchSignal) {
    if signals.send(signal).is_err() {
        tracing::warn!("the thread that watches the disk has ended");
    }
}

fn system_watcher(
    signals: Sender<WatchSignal>,
    paths: Arc<Mutex<WatchedPaths>>,
) -> notify::Result<RecommendedWatcher> {
    // Reading a file is an event too, and the server's own reads would wake it for ever.
    let config = notify::Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_follow_symlinks(false);
    RecommendedWatcher::new(move |event| forward(&signals, &lock(&paths), event), config)
}

fn forward(
    signals: &Sender<WatchSignal>,
    paths: &WatchedPaths,
    event: notify::Result<notify::Event>,
) {
    match event {
        Ok(event) if is_relevant_event(&event, paths) => {
            tracing::trace!("changed on disk: {:?}", event.paths);
            send(signals, WatchSignal::FileChanged);
        }
        Ok(_) => {}
        Err(error) => {
            tracing::warn!("a file event was lost, so all is checked again: {error}");
            send(signals, WatchSignal::FileChanged);
        }
    }
}

fn is_relevant_event(event: &notify::Event, watched: &WatchedPaths) -> bool {
    let comes_or_goes = matches!(
        event.kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    );
    for path in &event.paths {
        if has_relevant_name(path) || watched.exports.contains(path) {
            return true;
        }
        if comes_or_goes && watched.depend_on(path) {
            return true;
        }
    }
    event.need_rescan()
}

fn has_relevant_name(path: &Path) -> bool {
    match path.extension().and_then(OsStr::to_str) {
        Some("lock") => false,
        // A new pack may bring what a partial clone lacked.
        Some("idx") => true,
        _ => {
            RELEVANT_NAMES.iter().any(|name| path.ends_with(name))
                || path.iter().any(|part| part == "refs")
        }
    }
}

struct WatcherThread {
    system: notify::Result<RecommendedWatcher>,
    inbox: Receiver<WatchSignal>,
    tracker_flag: Option<PathBuf>,
    paths: Arc<Mutex<WatchedPaths>>,
    /// Of the folders of the last list.
    identities: FolderIdentities,
    /// Some folder on the list raises no events.
    must_poll: bool,
}

/// Whether a new list made the system watch a folder that it did not watch before.
#[derive(PartialEq, Eq)]
enum WatchedFolders {
    SomeNew,
    NoneNew,
}

impl WatcherThread {
    fn wait_for_change(&mut self) {
        loop {
            let timeout = if self.must_poll {
                POLL_INTERVAL
            } else {
                Duration::MAX
            };
            match self.inbox.recv_timeout(timeout) {
                Ok(WatchSignal::NewList(list)) => {
                    // What happened in a folder before it was watched has raised no event.
                    if self.watch_list(&list) == WatchedFolders::SomeNew {
                        return;
                    }
                }
                Ok(WatchSignal::FileChanged) => return self.wait_for_quiet(),
                Err(_) => return,
            }
        }
    }

    fn wait_for_quiet(&mut self) {
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT
            && let Ok(signal) = self.inbox.recv_timeout(QUIET)
        {
            if let WatchSignal::NewList(list) = signal {
                self.watch_list(&list);
            }
        }
    }

    /// Watches the folders of `list` and no others, or falls back to polling.
    fn watch_list(&mut self, list: &WatchList) -> WatchedFolders {
        let paths = self.paths_of(list);
        let folders = folders_to_watch(list, &paths);
        let has_new_paths = *lock(&self.paths) != paths;
        *lock(&self.paths) = paths;
        let replaced = self.note_identities(folders.keys());
        let outcome = match &mut self.system {
            Ok(system) => watch_exactly(system, folders, &replaced),
            Err(error) => Err(error.to_string()),
        };
        if let Err(reason) = &outcome
            && !self.must_poll
        {
            tracing::info!("looking for changes every {POLL_INTERVAL:?}, because: {reason}");
        }
        self.must_poll = outcome.is_err();
        match outcome {
            Ok(added) if added > 0 || has_new_paths => WatchedFolders::SomeNew,
            _ => WatchedFolders::NoneNew,
        }
    }

    /// Returns the folders that are no longer those that had their paths at the last list.
    fn note_identities<'a>(&mut self, folders: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
        let before = std::mem::take(&mut self.identities);
        let mut replaced = Vec::new();
        for folder in folders {
            let identity = FolderIdentity::of(folder);
            if before.get(folder).is_some_and(|old| *old != identity) {
                replaced.push(folder.clone());
            }
            self.identities.insert(folder.clone(), identity);
        }
        replaced
    }

    fn paths_of(&self, list: &WatchList) -> WatchedPaths {
        let mut roots = Vec::new();
        for repository in &list.repositories {
            roots.push(repository.root.clone());
        }
        for folder in &list.possible_roots {
            roots.push(resolve_links(folder));
        }
        roots.sort();
        roots.dedup();
        WatchedPaths {
            exports: self.exports_of(list),
            roots,
            searched_folders: list.searched_folders.clone(),
        }
    }

    /// The exports that are in use, sorted. One that does not exist is watched for its arrival.
    fn exports_of(&self, list: &WatchList) -> Vec<PathBuf> {
        if let Some(file) = &self.tracker_flag {
            return vec![resolve_links(file)];
        }
        let mut exports = Vec::new();
        for repository in &list.repositories {
            let found = Repo::discover(&repository.root)
                .and_then(|repo| RepositorySettings::configured_export_file(&repo));
            match found {
                Ok(file) => exports.extend(file),
                // The check of the repository tells the user.
                Err(error) => tracing::debug!("no tracker's export is watched: {error:#}"),
            }
        }
        exports.sort();
        exports
    }
}

fn folders_to_watch(list: &WatchList, paths: &WatchedPaths) -> FxHashMap<PathBuf, RecursiveMode> {
    let mut non_recursive = Vec::new();
    for repository in &list.repositories {
        non_recursive.push(repository.common_dir.join("objects/pack"));
        for git_folder in [&repository.git_dir, &repository.common_dir] {
            non_recursive.push(git_folder.clone());
            non_recursive.push(git_folder.join("reftable"));
        }
    }
    for root in &paths.roots {
        non_recursive.push(root.join(".git"));
    }
    // What does not exist is awaited in the nearest folder that does.
    for path in paths.exports_and_roots() {
        if let Some(folder) = path.ancestors().find(|folder| folder.is_dir()) {
            non_recursive.push(folder.to_owned());
        }
    }

    let mut folders = FxHashMap::default();
    for folder in non_recursive {
        folders.insert(folder, RecursiveMode::NonRecursive);
    }
    for repository in &list.repositories {
        folders.insert(repository.common_dir.join("refs"), RecursiveMode::Recursive);
    }
    folders.retain(|folder, _| folder.is_dir());
    folders
}

/// Returns how many folders were added, or why one of them cannot be watched.
fn watch_exactly(
    system: &mut RecommendedWatcher,
    mut wanted: FxHashMap<PathBuf, RecursiveMode>,
    replaced: &[PathBuf],
) -> Result<usize, String> {
    for watched in system.watched_paths().map_err(|error| error.to_string())? {
        let stays = !replaced.contains(&watched.path) && wanted.remove(&watched.path).is_some();
        if !stays && let Err(error) = system.unwatch(&watched.path) {
            tracing::debug!("cannot stop watching: {error}");
        }
    }
    let mut outcome = Ok(wanted.len());
    for (folder, mode) in wanted {
        if let Err(error) = system.watch(&folder, mode) {
            outcome = Err(error.to_string());
        }
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::{WatchSignal, WatchedPaths, channel, forward};

    #[test]
    fn a_lost_event_counts_as_a_change() {
        let (signals, inbox) = channel();
        forward(
            &signals,
            &WatchedPaths::default(),
            Err(notify::Error::generic("lost")),
        );
        assert!(matches!(inbox.try_recv(), Ok(WatchSignal::FileChanged)));
    }
}
