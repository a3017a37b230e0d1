//! Follows HEAD, branches and the config by the system's file events, so that an idle server does nothing.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashMap;

use super::indexer::Wake;
use super::session::Session;
use crate::{config, threads};

/// One git command writes several files; it counts as over after this much quiet.
const QUIET: Duration = Duration::from_millis(25);
/// A rebase is looked at this often, even if it is never quiet.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// How often repositories are looked at when the system gives no file events.
const POLL: Duration = Duration::from_secs(2);

const NAMES: [&str; 12] = [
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

pub enum Signal {
    /// Folders or documents have come or gone.
    Workspace,
    Disk,
}

fn matters(path: &Path) -> bool {
    let is_named = path
        .file_name()
        .and_then(OsStr::to_str)
        .is_some_and(|name| NAMES.contains(&name));
    match path.extension().and_then(OsStr::to_str) {
        Some("lock") => false,
        // A new pack may bring what a partial clone lacked.
        Some("idx") => true,
        _ => is_named || path.iter().any(|part| part == "refs"),
    }
}

fn wanted(session: &Session) -> FxHashMap<PathBuf, RecursiveMode> {
    let state = session.state();
    let unclaimed = state
        .unclaimed_folders()
        .into_iter()
        .flat_map(|folder| [folder.join(".git"), folder]);
    let sites: Vec<_> = state
        .repositories
        .values()
        .map(|repository| repository.site.clone())
        .collect();
    drop(state);
    let flat = sites.iter().flat_map(|site| {
        let homes = [&site.git_dir, &site.common_dir].into_iter();
        let homes = homes.flat_map(|home| [home.clone(), home.join("reftable")]);
        homes.chain([site.root.clone(), site.common_dir.join("objects/pack")])
    });
    let flat = flat
        .chain(unclaimed)
        .map(|folder| (folder, RecursiveMode::NonRecursive));
    let refs = sites
        .iter()
        .map(|site| (site.common_dir.join("refs"), RecursiveMode::Recursive));
    flat.chain(refs)
        .filter(|(folder, _)| folder.is_dir())
        .collect()
}

/// Watches exactly the `wanted` folders; false if one of them cannot be watched.
fn adjust(watcher: &mut RecommendedWatcher, mut wanted: FxHashMap<PathBuf, RecursiveMode>) -> bool {
    for watched in watcher.watched_paths().unwrap_or_default() {
        if wanted.remove(&watched.path).is_none() {
            let _ = watcher.unwatch(&watched.path);
        }
    }
    wanted
        .into_iter()
        .filter(|(folder, mode)| watcher.watch(folder, *mode).is_err())
        .count()
        == 0
}

fn await_change(signals: &Receiver<Signal>, has_events: bool) {
    let first = if has_events {
        signals.recv().ok()
    } else {
        signals.recv_timeout(POLL).ok()
    };
    let since = Instant::now();
    while matches!(first, Some(Signal::Disk))
        && since.elapsed() < LONGEST_WAIT
        && signals.recv_timeout(QUIET).is_ok()
    {}
    signals.try_iter().for_each(drop);
}

pub fn start(session: Arc<Session>, sender: Sender<Signal>, signals: Receiver<Signal>) {
    let on_event = move |event: notify::Result<Event>| {
        if event
            .is_ok_and(|event| event.need_rescan() || event.paths.iter().any(|path| matters(path)))
        {
            let _ = sender.send(Signal::Disk);
        }
    };
    std::thread::spawn(move || {
        // Reading a file is an event too, and the indexer's own reads would wake it for ever.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let (mut watcher, mut has_events) = (RecommendedWatcher::new(on_event, config).ok(), true);
        loop {
            await_change(&signals, has_events);
            threads::guarded(|| session.survey());
            let (wanted, known) = (
                wanted(&session),
                watcher.as_ref().and_then(|own| own.watched_paths().ok()),
            );
            // What happened in a folder before it was watched has raised no event.
            let is_new = |folder: &PathBuf| {
                known
                    .iter()
                    .flatten()
                    .all(|watched| watched.path != *folder)
            };
            let has_new = wanted.keys().any(is_new);
            has_events = watcher
                .as_mut()
                .is_some_and(|watcher| adjust(watcher, wanted));
            if has_new && has_events {
                threads::guarded(|| session.survey());
            }
            session
                .state()
                .repositories
                .values()
                .for_each(|repository| repository.wake(Wake::Refresh));
        }
    });
}
