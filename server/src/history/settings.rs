//! Reads what the user has set up for a repository: its config and the tracker's export.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::working_tree::{path_below, read_regular_file, read_root_file};
use crate::config::{self, Config};
use crate::evidence::TrackerExport;
use crate::git::Repo;
use crate::model::text::printable;

/// An export with every field of every ticket is far larger than source files are. It is read
/// into memory whole, which this bounds.
const MAX_EXPORT_MIB: usize = 256;

#[derive(Clone, Default)]
pub struct RepositorySettings {
    pub config: Arc<Config>,
    pub tracker: Option<Arc<TrackerExport>>,
}

impl RepositorySettings {
    /// `tracker_flag` is the file of `--tracker`, which replaces the config's export.
    pub fn read(repo: &Repo, tracker_flag: Option<&Path>) -> Result<RepositorySettings> {
        let config = RepositorySettings::read_config(repo)?;
        Ok(RepositorySettings {
            tracker: RepositorySettings::read_tracker(repo, &config, tracker_flag)?,
            config: Arc::new(config),
        })
    }

    /// The default config, for a folder that is in no repository.
    pub fn without_repository(tracker_flag: Option<&Path>) -> Result<RepositorySettings> {
        let mut settings = RepositorySettings::default();
        if let Some(file) = tracker_flag {
            settings.tracker = Some(read_flagged_export(file, &settings.config)?);
        }
        Ok(settings)
    }

    pub fn read_config(repo: &Repo) -> Result<Config> {
        match read_root_file(repo, config::FILE_NAME)? {
            Some(bytes) => Config::parse(&bytes),
            None => Ok(Config::default()),
        }
    }

    /// `None` when neither the flag nor the config names an export.
    pub fn read_tracker(
        repo: &Repo,
        config: &Config,
        tracker_flag: Option<&Path>,
    ) -> Result<Option<Arc<TrackerExport>>> {
        if let Some(file) = tracker_flag {
            return read_flagged_export(file, config).map(Some);
        }
        let Some(name) = &config.tracker.export else {
            return Ok(None);
        };
        let export = read_configured_file(repo, name)
            .and_then(|bytes| parse_export(&bytes, config))
            .with_context(|| unreadable(name))?;
        Ok(Some(export))
    }

    /// Where the config's export lies on disk, or would. `None` if the config names none.
    pub fn configured_export_file(repo: &Repo) -> Result<Option<PathBuf>> {
        let config = RepositorySettings::read_config(repo)?;
        match (repo.root(), &config.tracker.export) {
            (Some(root), Some(name)) => Ok(Some(root.join(path_inside(repo, name)?))),
            _ => Ok(None),
        }
    }
}

fn read_flagged_export(file: &Path, config: &Config) -> Result<Arc<TrackerExport>> {
    let bytes = match read_export_file(file) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => Err(anyhow!(
            "it does not exist; give --tracker a CSV file with a key and a type column"
        )),
        Err(error) => Err(error),
    };
    bytes
        .and_then(|bytes| parse_export(&bytes, config))
        .with_context(|| unreadable(&file.to_string_lossy()))
}

fn read_configured_file(repo: &Repo, name: &str) -> Result<Vec<u8>> {
    let path = path_inside(repo, name)?;
    if let Some(root) = repo.root()
        && let Some(bytes) = read_export_file(&root.join(&path))?
    {
        return Ok(bytes);
    }
    // A bare repository or a sparse checkout has the file in HEAD alone.
    if let Some(bytes) = read_root_file(repo, &path)? {
        return Ok(bytes);
    }
    let cause = match repo.root() {
        Some(_) => "it does not exist",
        None => "HEAD lacks it, or it is too large to read from there",
    };
    bail!(
        "{cause}; save a CSV file with a key and a type column there, or correct \
         [tracker] export in {}",
        config::FILE_NAME
    )
}

/// The repository path of the config's export. A cloned config must not make fixlens read and
/// quote other files of the machine, whether by `..`, an absolute path or a link.
fn path_inside(repo: &Repo, name: &str) -> Result<String> {
    let name = name.replace('\\', "/");
    let Some(root) = repo.root() else {
        return Ok(name.trim_start_matches("./").to_owned());
    };
    match path_below(root, &root.join(name)) {
        Some(path)
            if !path
                .split('/')
                .any(|part| part.eq_ignore_ascii_case(".git")) =>
        {
            Ok(path)
        }
        _ => bail!(
            "[tracker] export in {} leads outside the repository's files; move the export into \
             the repository, or name it with --tracker",
            config::FILE_NAME
        ),
    }
}

/// `None` when the file does not exist.
fn read_export_file(file: &Path) -> Result<Option<Vec<u8>>> {
    match read_regular_file(file, MAX_EXPORT_MIB << 20) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            bail!("it is larger than {MAX_EXPORT_MIB} MiB; export only the key and type columns")
        }
        Err(error) => bail!("{error}; save the export as a file that you can read"),
    }
}

fn parse_export(bytes: &[u8], config: &Config) -> Result<Arc<TrackerExport>> {
    let export = TrackerExport::parse(bytes, &config.tracker.bug_types)?;
    tracing::debug!(
        tickets = export.ticket_count(),
        bugs = export.bug_count(),
        "read the tracker's export"
    );
    Ok(Arc::new(export))
}

fn unreadable(name: &str) -> String {
    format!("cannot read the tracker's export {}", printable(name))
}
