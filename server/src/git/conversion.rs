//! Tells how git converts a file between the working tree and its blob. Nothing is run.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use gix::attrs::StateRef;
use gix::worktree::stack::state::attributes::Source as AttributeSource;

use crate::paths;

/// The settings that name a filter's programs.
const FILTER_PROGRAMS: [&str; 3] = ["clean", "smudge", "process"];

#[derive(Default)]
pub struct FileConversion {
    /// The name of the file's filter, such as `lfs`. As for git, one without programs is none.
    pub filter: Option<String>,
    /// The file's `working-tree-encoding`.
    pub encoding: Option<String>,
}

pub(super) struct ConversionRules {
    common_dir: PathBuf,
    root: PathBuf,
    /// The repository with the user's and the system's settings, where filters are often defined.
    configured: OnceLock<Option<gix::ThreadSafeRepository>>,
}

impl ConversionRules {
    pub fn new(common_dir: &Path, root: &Path) -> ConversionRules {
        ConversionRules {
            common_dir: common_dir.to_owned(),
            root: root.to_owned(),
            configured: OnceLock::new(),
        }
    }

    /// Reads the attributes of `path` as they are on disk now.
    pub fn of(&self, path: &str) -> FileConversion {
        let Some(repository) = self.configured.get_or_init(|| self.open_configured()) else {
            return FileConversion::default();
        };
        look_up(&repository.to_thread_local(), path).unwrap_or_else(|error| {
            tracing::warn!("cannot read the attributes of {path}: {error:#}");
            FileConversion::default()
        })
    }

    fn open_configured(&self) -> Option<gix::ThreadSafeRepository> {
        // A damaged file of the user's must not hide the repository's own filters.
        for options in [
            gix::open::Options::default(),
            gix::open::Options::isolated(),
        ] {
            let options = options.open_path_as_is(true);
            match gix::ThreadSafeRepository::open_opts(&self.common_dir, options) {
                Ok(mut repository) => {
                    repository.work_tree = Some(self.root.clone());
                    return Some(repository);
                }
                Err(error) => tracing::warn!("cannot read git's settings: {error:#}"),
            }
        }
        None
    }
}

fn look_up(repository: &gix::Repository, path: &str) -> Result<FileConversion> {
    let no_index = gix::index::State::new(repository.object_hash());
    let mut stack =
        repository.attributes_only(&no_index, AttributeSource::WorktreeThenIdMapping)?;
    let mut found = stack.selected_attribute_matches(["filter", "working-tree-encoding"]);
    stack
        .at_path(paths::on_disk(Path::new(""), path), None)?
        .matching_attributes(&mut found);

    let mut conversion = FileConversion::default();
    for attribute in found.iter_selected() {
        let StateRef::Value(value) = attribute.assignment.state else {
            continue;
        };
        let value = value.as_bstr().to_string();
        if attribute.assignment.name.as_str() != "filter" {
            conversion.encoding = Some(value);
        } else if has_program(repository, &value) {
            conversion.filter = Some(value);
        }
    }
    Ok(conversion)
}

fn has_program(repository: &gix::Repository, filter: &str) -> bool {
    let settings = repository.config_snapshot();
    FILTER_PROGRAMS.iter().any(|program| {
        let command = settings.string(format!("filter.{filter}.{program}").as_str());
        command.is_some_and(|command| !command.is_empty())
    })
}
