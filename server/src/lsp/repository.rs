//! What the session holds for one repository: its latest view, and the way to its indexer.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::indexer::Wake;
use crate::git::Repo;
use crate::model::text::count;
use crate::view::View;

/// The folders that make up a repository, with links resolved.
#[derive(Clone, PartialEq, Eq)]
pub struct Site {
    /// The working tree, or the git folder of a bare repository.
    pub root: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
}

impl Site {
    /// The innermost repository that holds `folder`, or a sentence on why there is none.
    pub fn around(folder: &Path) -> Result<Site, String> {
        match Repo::discover(folder) {
            Ok(repo) => Ok(Site {
                root: repo.root().unwrap_or(repo.git_dir()).to_owned(),
                git_dir: repo.git_dir().to_owned(),
                common_dir: repo.common_dir().to_owned(),
            }),
            Err(error)
                if folder
                    .ancestors()
                    .any(|folder| folder.join(".git").exists()) =>
            {
                Err(format!("{error:#}"))
            }
            Err(_) => Err(format!(
                "{} is not in a git repository, so it has no fix history.",
                folder.display()
            )),
        }
    }
}

pub enum Standing {
    /// With the views that open files got ahead of the rest, by path.
    Indexing(FxHashMap<String, View>),
    Ready(Box<View>, Summary),
    Unavailable(String),
}

#[derive(Clone, Default)]
pub struct Summary {
    /// Also why nothing shows.
    pub message: String,
    pub fixes: usize,
    pub files: usize,
    pub magnets: usize,
    pub is_stale: bool,
}

impl Summary {
    pub fn of(view: &View) -> Summary {
        let (files, fixes, clock) = (view.files(), view.totals().fixes, &view.scope.clock);
        let magnets = files
            .iter()
            .filter(|file| file.tally.magnet().is_some())
            .count();
        let counts = match files.len() {
            0 if view.is_stale() => format!(
                "{} In the editor, set asOf to tip.",
                view.why_empty("this repository")
            ),
            0 => view.why_empty("this repository"),
            _ => format!(
                "{} in {} in the last {}; {}{}.",
                count(fixes, "fix"),
                count(files.len(), "file"),
                clock.window(),
                count(magnets, "bug magnet"),
                clock.as_of_suffix()
            ),
        };
        let message = view
            .completeness()
            .warning()
            .map_or(counts.clone(), |warning| format!("{counts} {warning}"));
        Summary {
            message,
            fixes,
            files: files.len(),
            magnets,
            is_stale: view.is_stale(),
        }
    }
}

pub struct Repository {
    pub site: Site,
    pub standing: Standing,
    /// Also tells this repository's indexer from an earlier one for the same folder.
    pub indexer: Arc<Sender<Wake>>,
    pub last_used: Instant,
}

impl Repository {
    pub fn wake(&self, wake: Wake) {
        let _ = self.indexer.send(wake);
    }

    /// A view that knows `path`, if there is one yet.
    pub fn view_of(&self, path: &str) -> Option<&View> {
        match &self.standing {
            Standing::Indexing(early) => early.get(path),
            Standing::Ready(view, _) => Some(view),
            Standing::Unavailable(_) => None,
        }
    }

    pub fn message(&self) -> &str {
        match &self.standing {
            Standing::Indexing(_) => "Reading git history.",
            Standing::Ready(_, summary) => &summary.message,
            Standing::Unavailable(why) => why,
        }
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        self.wake(Wake::Stop);
    }
}
