//! Which repository each folder and document belongs to, and so which repositories are indexed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::Uri;

use super::document::{Document, Home};
use super::indexer::{self, Wake};
use super::marks::Marks;
use super::repository::{Repository, Site, Standing};
use super::session::{Session, State};
use super::{diagnostics, uri, views};
use crate::paths;
use crate::syntax::Language;
use crate::view::resolve_links;

/// Repositories that nothing needs any more stay ready, up to this many, since files are closed and opened again.
const MAX_SPARE: usize = 4;

/// A workspace folder.
pub struct Folder {
    /// As the editor spells it.
    path: PathBuf,
    real: PathBuf,
    /// Its repository's root, or why it has none; `None` until surveyed.
    pub root: Option<Result<PathBuf, String>>,
}

impl Folder {
    pub fn new(path: PathBuf) -> Folder {
        Folder {
            real: resolve_links(&path),
            path,
            root: None,
        }
    }

    pub fn real(&self) -> &Path {
        &self.real
    }
}

/// Finds repositories, looking at each folder once.
#[derive(Default)]
struct Finder(FxHashMap<PathBuf, Result<Site, String>>);

impl Finder {
    fn site(&mut self, folder: &Path) -> Result<Site, String> {
        self.0
            .entry(folder.to_owned())
            .or_insert_with(|| Site::around(folder))
            .clone()
    }

    /// The repository of a file, which need not exist, and its path there.
    fn place(&mut self, file: &Path) -> Option<(Site, String)> {
        let real = resolve_links(file);
        let site = self
            .site(real.ancestors().find(|folder| folder.is_dir())?)
            .ok()?;
        let path = paths::from_relative(real.strip_prefix(&site.root).ok()?);
        Some((site, path))
    }
}

/// The URI by which the editor knows a file: through the link that its workspace folder was opened by.
pub fn spelled(folders: &[(PathBuf, PathBuf)], real: &Path) -> Option<Uri> {
    let linked = folders.iter().find_map(|(folder, target)| {
        let rest = real.strip_prefix(target).ok()?;
        Some(
            folder
                .components()
                .chain(rest.components())
                .collect::<PathBuf>(),
        )
    });
    uri::of_path(linked.as_deref().unwrap_or(real))
}

impl State {
    /// Each workspace folder as the editor spells it, and with links resolved.
    pub fn spellings(&self) -> Vec<(PathBuf, PathBuf)> {
        self.folders
            .iter()
            .map(|folder| (folder.path.clone(), folder.real.clone()))
            .collect()
    }

    pub fn remove_folder(&mut self, path: &Path) {
        for removed in self
            .folders
            .extract_if(.., |folder| folder.path == path)
            .collect::<Vec<_>>()
        {
            if let Some(root) = removed
                .root
                .and_then(Result::ok)
                .filter(|root| !self.needs(root))
            {
                self.repositories.remove(&root);
            }
        }
    }

    fn needs(&self, root: &Path) -> bool {
        let homes = self
            .documents
            .values()
            .filter_map(|document| Some(&document.home.as_ref()?.root));
        let roots = self
            .folders
            .iter()
            .filter_map(|folder| folder.root.as_ref()?.as_ref().ok());
        homes.chain(roots).any(|own| own == root)
    }

    fn drop_spare_repositories(&mut self) {
        let spare = self
            .repositories
            .iter()
            .filter(|(root, _)| !self.needs(root));
        let mut spare: Vec<_> = spare
            .map(|(root, repository)| (repository.last_used, root.clone()))
            .collect();
        spare.sort_by(|a, b| b.cmp(a));
        for (rank, (_, root)) in spare.into_iter().enumerate() {
            if rank >= MAX_SPARE || !root.join(".git").exists() {
                self.repositories.remove(&root);
            }
        }
    }

    /// The folders in which `git init` would give a folder or a document its first repository.
    pub fn unclaimed_folders(&self) -> Vec<PathBuf> {
        let folders = self
            .folders
            .iter()
            .filter(|folder| matches!(folder.root, Some(Err(_))));
        let files = self
            .documents
            .values()
            .filter(|document| document.home.is_none());
        let parents = files
            .filter_map(|document| document.file.as_deref()?.parent())
            .flat_map(|parent| {
                let is_inside = |above: &&Path| {
                    self.folders
                        .iter()
                        .any(|folder| above.starts_with(&folder.path))
                };
                [parent]
                    .into_iter()
                    .chain(parent.ancestors().skip(1).take_while(is_inside))
            });
        folders
            .map(Folder::real)
            .chain(parents)
            .map(resolve_links)
            .collect()
    }
}

impl Session {
    /// The repository at `site`, whose indexing starts if it is new.
    fn repository<'a>(self: &Arc<Self>, state: &'a mut State, site: Site) -> &'a Repository {
        let repository = state
            .repositories
            .entry(site.root.clone())
            .or_insert_with(|| {
                self.survey_soon();
                let (indexer, standing) = (
                    indexer::start(self.clone(), site.root.clone()),
                    Standing::Indexing(FxHashMap::default()),
                );
                Repository {
                    site: site.clone(),
                    standing,
                    indexer,
                    last_used: Instant::now(),
                }
            });
        (repository.site, repository.last_used) = (site, Instant::now());
        repository
    }

    /// Gives a document its place and, if the index is there, its counts, so that the first request finds them.
    fn settle(self: &Arc<Self>, state: &mut State, uri: &Uri, place: Option<(Site, String)>) {
        let home = place.as_ref().map(|(site, path)| Home {
            root: site.root.clone(),
            path: path.clone(),
        });
        if state
            .documents
            .get(uri)
            .is_none_or(|document| document.home == home)
        {
            return;
        }
        let marks = place.and_then(|(site, path)| {
            let repository = self.repository(state, site);
            repository.wake(Wake::Opened);
            let marks = repository.view_of(&path).map(|view| Marks::of(view, &path));
            // Compiling a query takes longer than any request may, so it starts before it is needed.
            if let Some(language) = Language::of(&path).filter(|_| !matches!(marks, Some(None))) {
                std::thread::spawn(|| language.warm_up());
            }
            marks?
        });
        let Some(document) = state.documents.get_mut(uri) else {
            return;
        };
        if document.marks().is_some() {
            diagnostics::clear(document, &state.editor);
            state.editor.refresh_counts();
        }
        document.home = home;
        document.set_marks(marks);
    }

    pub fn open(self: &Arc<Self>, document: Document) {
        let (uri, place) = (
            document.uri.clone(),
            document
                .file
                .as_ref()
                .and_then(|file| Finder::default().place(file)),
        );
        if place.is_none() && document.file.is_some() {
            self.survey_soon();
        }
        let mut state = self.state();
        state.close(&uri);
        state.documents.insert(uri.clone(), document);
        self.settle(&mut state, &uri, place);
    }

    /// Finds the repository of every folder and document anew.
    pub fn survey(self: &Arc<Self>) {
        let state = self.state();
        let folders: Vec<PathBuf> = state
            .folders
            .iter()
            .map(|folder| folder.real.clone())
            .collect();
        let files = state
            .documents
            .values()
            .filter_map(|document| Some((document.uri.clone(), document.file.clone()?)));
        let files: Vec<(Uri, PathBuf)> = files.collect();
        drop(state);

        let mut finder = Finder::default();
        let sites: Vec<_> = folders
            .into_iter()
            .map(|folder| (finder.site(&folder), folder))
            .collect();
        let places: Vec<_> = files
            .into_iter()
            .map(|(uri, file)| (uri, finder.place(&file)))
            .collect();

        let mut state = self.state();
        let before = views::statuses(&state);
        for (site, real) in sites {
            let root = site.map(|site| self.repository(&mut state, site).site.root.clone());
            let folders = state
                .folders
                .iter_mut()
                .filter(|folder| folder.real == real);
            folders.for_each(|folder| folder.root = Some(root.clone()));
        }
        for (uri, place) in places {
            self.settle(&mut state, &uri, place);
        }
        state.drop_spare_repositories();
        if views::statuses(&state) != before {
            views::announce(&state);
        }
    }
}
