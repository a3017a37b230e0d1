//! Opens the repository that git's variables describe, such as those that it exports to a hook.
//!
//! They describe one repository: that of the folder in which fixlens was started. A hook that asks
//! about a submodule or another clone must not have that one read with its own index or objects.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::object_folders;
use super::opening::{OpenedRepository, open_upwards, real_path_if_possible};
use super::real_path::real_path;

/// Opens the repository that holds `folder`, under git's variables if they are about it.
pub(super) fn open(folder: &Path) -> Result<OpenedRepository> {
    let variables = GitVariables::read();
    if variables == GitVariables::default() {
        return Ok(open_upwards(folder)?.into());
    }
    let start = real_path_if_possible(Path::new("."));
    if start == folder {
        return variables.open(folder, folder);
    }
    let described = match variables.open(&start, folder) {
        Ok(described) => described,
        Err(error) => {
            tracing::debug!("git's variables are read as after `git -C`: {error:#}");
            return variables.open(folder, folder);
        }
    };
    let root = root_of(&described.repository);
    let is_outside_root = root.is_some_and(|root| !folder.starts_with(root));
    match open_upwards(folder) {
        Ok(found) if is_another_repository(&found, &described.repository, folder) => {
            Ok(variables.with_own_index(found))
        }
        Err(_) if is_outside_root => variables.open(folder, folder),
        Ok(_) | Err(_) => Ok(described),
    }
}

/// Each is `None` when it is unset or empty.
#[derive(Default, PartialEq, Eq)]
struct GitVariables {
    git_dir: Option<PathBuf>,
    work_tree: Option<PathBuf>,
    common_dir: Option<PathBuf>,
    index_file: Option<PathBuf>,
    object_directory: Option<PathBuf>,
    /// A list of folders, not yet split.
    alternates: Option<PathBuf>,
}

impl GitVariables {
    fn read() -> GitVariables {
        GitVariables {
            git_dir: variable("GIT_DIR"),
            work_tree: variable("GIT_WORK_TREE"),
            common_dir: variable("GIT_COMMON_DIR"),
            index_file: variable("GIT_INDEX_FILE"),
            object_directory: variable("GIT_OBJECT_DIRECTORY"),
            alternates: variable("GIT_ALTERNATE_OBJECT_DIRECTORIES"),
        }
    }

    /// The repository of a git that is started in `start`. `folder` is the one that is asked about.
    fn open(&self, start: &Path, folder: &Path) -> Result<OpenedRepository> {
        let mut repository = self.open_git_dir(start)?;
        let root = match (&self.work_tree, &self.git_dir) {
            (Some(work_tree), _) => Some(existing("GIT_WORK_TREE", &start.join(work_tree))?),
            (None, Some(_)) => implied_root(&repository, start, folder),
            (None, None) => root_of(&repository),
        };
        repository
            .set_workdir(root.clone())
            .map_err(|error| anyhow!("cannot read the working tree: {error:#}"))?;

        // Git moves up to the root before it reads the other paths.
        let base = match &root {
            Some(root) if start.starts_with(root) => root,
            _ => start,
        };
        let mut opened = OpenedRepository::from(repository);
        opened.index_file = self.index_file.as_ref().map(|file| base.join(file));
        if self.object_directory.is_none() && self.alternates.is_none() {
            return Ok(opened);
        }
        let mut folders = vec![match &self.object_directory {
            Some(objects) => existing("GIT_OBJECT_DIRECTORY", &base.join(objects))?,
            None => opened.repository.common_dir().join("objects"),
        }];
        if let Some(alternates) = &self.alternates {
            let listed = object_folders::split_list(alternates)?;
            folders.extend(listed.iter().map(|objects| base.join(objects)));
        }
        object_folders::read_from(opened, &folders)
    }

    fn open_git_dir(&self, start: &Path) -> Result<gix::Repository> {
        let git_dir = match &self.git_dir {
            Some(git_dir) => Some(existing("GIT_DIR", &start.join(git_dir))?),
            None => None,
        };
        let Some(common_dir) = &self.common_dir else {
            return match git_dir {
                Some(git_dir) => open_exactly("GIT_DIR", &git_dir),
                None => open_upwards(start),
            };
        };
        // gix learns of a common folder only from a file, so the two halves are joined here.
        let common_dir = existing("GIT_COMMON_DIR", &start.join(common_dir))?;
        let common = open_exactly("GIT_COMMON_DIR", &common_dir)?;
        let hash = common.object_hash();
        let mut joined = common.into_sync();
        let git_dir = match git_dir {
            Some(git_dir) => git_dir,
            None => {
                let found = open_upwards(start)?;
                joined.work_tree = root_of(&found);
                found.git_dir().to_owned()
            }
        };
        joined.refs = gix::RefStore::for_linked_worktree(git_dir, common_dir.clone(), hash);
        joined.common_dir = Some(common_dir);
        Ok(joined.to_thread_local())
    }

    /// Of a repository that the variables are not about, only an index in its own git folder can
    /// be meant.
    fn with_own_index(&self, repository: gix::Repository) -> OpenedRepository {
        let mut opened = OpenedRepository::from(repository);
        if let Some(file) = &self.index_file
            && let Some(root) = root_of(&opened.repository)
            && let Ok(file) = real_path(&root.join(file))
            && file.parent() == Some(&git_dir_of(&opened.repository))
        {
            opened.index_file = Some(file);
        }
        opened
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(PathBuf::from(value))
}

fn existing(variable: &str, path: &Path) -> Result<PathBuf> {
    real_path(path).with_context(|| format!("cannot open {}, the {variable}", path.display()))
}

fn open_exactly(variable: &str, git_dir: &Path) -> Result<gix::Repository> {
    let options = gix::open::Options::isolated().open_path_as_is(true);
    options
        .open(git_dir)
        .map_err(|error| anyhow!("cannot read the repository that {variable} names: {error}"))
}

/// The working tree under `GIT_DIR` without `GIT_WORK_TREE`, which is how git runs the hooks of a
/// linked worktree or a submodule.
///
/// Git takes the current folder for the root. That is wrong once a hook has changed to a
/// subfolder, so a checkout of this very repository that lies around the folder comes first.
fn implied_root(repository: &gix::Repository, start: &Path, folder: &Path) -> Option<PathBuf> {
    for inside in [folder, start] {
        if let Ok(found) = open_upwards(inside)
            && git_dir_of(&found) == git_dir_of(repository)
        {
            return root_of(&found);
        }
    }
    if repository.is_bare()
        || repository
            .config_snapshot()
            .string("core.worktree")
            .is_some()
    {
        return root_of(repository);
    }
    Some(start.to_owned())
}

/// Whether `folder` belongs to the repository that was `found` from it, and not to the `described`
/// one. A working tree without a `.git` of its own can lie within some other repository.
fn is_another_repository(
    found: &gix::Repository,
    described: &gix::Repository,
    folder: &Path,
) -> bool {
    if git_dir_of(found) == git_dir_of(described) {
        return false;
    }
    match (root_of(found), root_of(described)) {
        (Some(outer), Some(root)) => !(folder.starts_with(&root) && root.starts_with(outer)),
        _ => true,
    }
}

fn root_of(repository: &gix::Repository) -> Option<PathBuf> {
    repository.workdir().map(real_path_if_possible)
}

fn git_dir_of(repository: &gix::Repository) -> PathBuf {
    real_path_if_possible(repository.git_dir())
}
