//! Notices changes to HEAD, branches and the config by the system's file events, so that an idle
//! server does nothing.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashMap;

use super::discovery::RepositoryFolders;
use crate::config;
use crate::history::resolve_links;
use crate::threads::catch_panic;

/// One git command writes several files; it counts as over after this much quiet.
const QUIET: Duration = Duration::from_millis(25);
/// A rebase is reported this often, even if it is never quiet.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// How often a change is assumed when the system gives no file events.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The files and folders, beside refs and packs, that can change the counts.
const RELEVANT_NAMES: [&str; 12] = [
    ".git",
    "HEAD",
    "config",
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

enum WatchSignal {
    NewList(WatchList),
    FileChanged,
}

impl DiskWatcher {
    /// `on_change` is called whenever something on the list may have changed.
    pub fn start(on_change: impl Fn() + Send + 'static) -> DiskWatcher {
        let (signals, inbox) = channel();
        let file_events = signals.clone();
        std::thread::spawn(move || {
            let mut thread = WatcherThread {
                system: system_watcher(file_events),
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

fn system_watcher(signals: Sender<WatchSignal>) -> notify::Result<RecommendedWatcher> {
    // Reading a file is an event too, and the server's own reads would wake it for ever.
    let config = notify::Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_follow_symlinks(false);
    RecommendedWatcher::new(move |event| forward(&signals, event), config)
}

fn forward(signals: &Sender<WatchSignal>, event: notify::Result<notify::Event>) {
    match event {
        Ok(event) if event.need_rescan() || event.paths.iter().any(|path| is_relevant(path)) => {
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

fn is_relevant(path: &Path) -> bool {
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
        let outcome = match &mut self.system {
            Ok(system) => watch_exactly(system, folders_to_watch(list)),
            Err(error) => Err(error.to_string()),
        };
        if let Err(reason) = &outcome
            && !self.must_poll
        {
            tracing::info!("looking for changes every {POLL_INTERVAL:?}, because: {reason}");
        }
        self.must_poll = outcome.is_err();
        match outcome {
            Ok(added) if added > 0 => WatchedFolders::SomeNew,
            _ => WatchedFolders::NoneNew,
        }
    }
}

fn folders_to_watch(list: &WatchList) -> FxHashMap<PathBuf, RecursiveMode> {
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
        forward(&signals, Err(notify::Error::generic("lost")));
        assert!(matches!(inbox.try_recv(), Ok(WatchSignal::FileChanged)));
    }
}
