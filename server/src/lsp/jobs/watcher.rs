//! Notices changes to HEAD, branches, the index, the config and the tracker's export by the
//! system's file events, so that an idle server does nothing.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashMap;

use super::discovery::RepositoryFolders;
use crate::config;
use crate::git::Repo;
use crate::history::{RepositorySettings, resolve_links};
use crate::threads::{catch_panic, lock};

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
    /// Where `git init` would give a workspace folder or a document its first repository.
    pub folders_without_git: Vec<PathBuf>,
}

/// The trackers' exports, which can have any name. The system's callback shares the list.
type WatchedExports = Arc<Mutex<Vec<PathBuf>>>;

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
            let exports = WatchedExports::default();
            let mut thread = WatcherThread {
                system: system_watcher(file_events, exports.clone()),
                tracker_flag,
                exports,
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
    exports: WatchedExports,
) -> notify::Result<RecommendedWatcher> {
    // Reading a file is an event too, and the server's own reads would wake it for ever.
    let config = notify::Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_follow_symlinks(false);
    RecommendedWatcher::new(
        move |event| forward(&signals, &lock(&exports), event),
        config,
    )
}

fn forward(
    signals: &Sender<WatchSignal>,
    exports: &[PathBuf],
    event: notify::Result<notify::Event>,
) {
    match event {
        Ok(event)
            if event.need_rescan() || event.paths.iter().any(|path| is_relevant(path, exports)) =>
        {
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

fn is_relevant(path: &Path, exports: &[PathBuf]) -> bool {
    // The export's folder may come and go with it.
    if exports.iter().any(|export| export.starts_with(path)) {
        return true;
    }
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
    exports: WatchedExports,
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
        let exports = self.exports_of(list);
        let folders = folders_to_watch(list, &exports);
        let has_new_exports = *lock(&self.exports) != exports;
        *lock(&self.exports) = exports;
        let outcome = match &mut self.system {
            Ok(system) => watch_exactly(system, folders),
            Err(error) => Err(error.to_string()),
        };
        if let Err(reason) = &outcome
            && !self.must_poll
        {
            tracing::info!("looking for changes every {POLL_INTERVAL:?}, because: {reason}");
        }
        self.must_poll = outcome.is_err();
        match outcome {
            Ok(added) if added > 0 || has_new_exports => WatchedFolders::SomeNew,
            _ => WatchedFolders::NoneNew,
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

fn folders_to_watch(list: &WatchList, exports: &[PathBuf]) -> FxHashMap<PathBuf, RecursiveMode> {
    let mut non_recursive = Vec::new();
    for repository in &list.repositories {
        non_recursive.push(repository.root.clone());
        non_recursive.push(repository.common_dir.join("objects/pack"));
        for git_folder in [&repository.git_dir, &repository.common_dir] {
            non_recursive.push(git_folder.clone());
            non_recursive.push(git_folder.join("reftable"));
        }
    }
    for folder in &list.folders_without_git {
        let folder = resolve_links(folder);
        non_recursive.push(folder.join(".git"));
        non_recursive.push(folder);
    }
    for export in exports {
        if let Some(folder) = export.ancestors().skip(1).find(|folder| folder.is_dir()) {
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
) -> Result<usize, String> {
    for watched in system.watched_paths().map_err(|error| error.to_string())? {
        if wanted.remove(&watched.path).is_none()
            && let Err(error) = system.unwatch(&watched.path)
        {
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
    use super::{WatchSignal, channel, forward};

    #[test]
    fn a_lost_event_counts_as_a_change() {
        let (signals, inbox) = channel();
        forward(&signals, &[], Err(notify::Error::generic("lost")));
        assert!(matches!(inbox.try_recv(), Ok(WatchSignal::FileChanged)));
    }
}
