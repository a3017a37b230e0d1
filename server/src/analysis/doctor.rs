//! Checks each thing that fixlens depends on, and says what to do about those that are amiss.
//!
//! A check that fails is replaced by a default where possible, so that the later ones still run.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::config::{Config, FILE_NAME};
use crate::evidence::TrackerExport;
use crate::facts::Facts;
use crate::forge::gh;
use crate::git::Repo;
use crate::history::{Options, RepositorySettings, Scope};
use crate::ledger::View;
use crate::model::text::count;
use crate::{log, store};

#[derive(Serialize)]
pub struct Diagnosis {
    /// Whether no check found an error.
    pub ok: bool,
    pub checks: Vec<DoctorCheck>,
}

#[derive(Serialize)]
pub struct DoctorCheck {
    pub name: &'static str,
    pub status: DoctorStatus,
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DoctorStatus {
    Ok,
    /// fixlens works, but gives less than it could.
    Warning,
    Error,
}

/// Checks the repository that holds `folder`. `build_view` brings its index up to date, which
/// lets the caller show progress.
pub fn diagnose(folder: &Path, options: &Options, build_view: fn(Scope) -> View) -> Diagnosis {
    let mut checks = Vec::new();
    if let Some(scope) = open_scope(folder, options, &mut checks) {
        let view = build_view(scope);
        checks.push(check_history(&view));
        checks.push(check_clone_depth(&view));
        checks.push(check_cache(&view));
    }
    checks.push(check_gh(folder));
    // This comes last, so that it includes any panic of the indexing above.
    checks.extend(check_panics(options));

    let has_error = checks
        .iter()
        .any(|check| check.status == DoctorStatus::Error);
    Diagnosis {
        ok: !has_error,
        checks,
    }
}

/// Opens the repository step by step, and adds a check for each step.
fn open_scope(folder: &Path, options: &Options, checks: &mut Vec<DoctorCheck>) -> Option<Scope> {
    let repo = match Repo::discover_with_git_variables(folder) {
        Ok(repo) => repo,
        Err(error) => {
            checks.push(failed("repository", &error));
            return None;
        }
    };
    let location = repo.root().unwrap_or(repo.git_dir());
    checks.push(passed("repository", location.display()));

    let config = match RepositorySettings::read_config(&repo) {
        Ok(config) => {
            checks.push(passed("config", config_origin(&config)));
            config
        }
        Err(error) => {
            checks.push(failed("config", &error));
            Config::default()
        }
    };

    let tracker = match RepositorySettings::read_tracker(&repo, &config, options.tracker.as_deref())
    {
        Ok(tracker) => {
            checks.extend(tracker.as_deref().map(check_tracker));
            tracker
        }
        Err(error) => {
            checks.push(failed("tracker", &error));
            None
        }
    };

    let mut options = options.clone();
    let base = check_base(&repo, options.base.as_deref().or(config.base.as_deref()));
    if base.status == DoctorStatus::Error {
        options.base = Some("HEAD".to_owned());
    }
    checks.push(base);

    let facts = Arc::new(Facts::open(repo, options.cache_dir.as_deref()));
    let config = Arc::new(config);
    match Scope::new(facts, RepositorySettings { config, tracker }, &options) {
        Ok(scope) => Some(scope),
        Err(error) => {
            checks.push(failed("history", &error));
            None
        }
    }
}

fn config_origin(config: &Config) -> String {
    if config.source.is_empty() {
        return format!("the defaults; {FILE_NAME} can change them");
    }
    FILE_NAME.to_owned()
}

fn check_tracker(export: &TrackerExport) -> DoctorCheck {
    let tickets = count(export.ticket_count(), "ticket");
    match export.bug_count() {
        0 => warning(
            "tracker",
            format!(
                "no bug among {tickets}; export the bugs too, or name their type in \
                 [tracker] bug_types"
            ),
        ),
        bugs => passed("tracker", format!("{} among {tickets}", count(bugs, "bug"))),
    }
}

fn check_base(repo: &Repo, chosen: Option<&str>) -> DoctorCheck {
    match repo.base(chosen) {
        Ok(Some(base)) => {
            let branch = base.branch.as_deref().unwrap_or("HEAD");
            passed("base branch", format!("{branch} at {}", base.id.short()))
        }
        Ok(None) => passed("base branch", "none before the first commit"),
        Err(error) => failed("base branch", &error),
    }
}

fn check_history(view: &View) -> DoctorCheck {
    let totals = view.totals();
    if totals.commits == 0 {
        return warning("history", view.why_empty("this repository"));
    }
    let clock = &view.scope.clock;
    let found = format!(
        "{} and {} in the last {}{}",
        count(totals.commits, "commit"),
        count(totals.fixes, "fix"),
        clock.window(),
        clock.as_of_suffix()
    );
    match clock.quiet_note() {
        Some(note) => warning("history", format!("{found}. {note}")),
        None => passed("history", found),
    }
}

fn check_clone_depth(view: &View) -> DoctorCheck {
    if let Some(what_is_missing) = view.completeness().warning() {
        return warning("clone depth", what_is_missing);
    }
    if view.scope.repo().shallow_boundary().is_empty() {
        return passed("clone depth", "complete");
    }
    passed("clone depth", "shallow, but deep enough for the window")
}

fn check_cache(view: &View) -> DoctorCheck {
    let failure = view.scope.facts.index_failure();
    if failure.is_none()
        && let Some(folder) = view.scope.facts.index_folder()
    {
        return passed("cache", folder.display());
    }
    let cause = failure.unwrap_or_default();
    warning(
        "cache",
        format!("{cause}; choose another folder with --cache-dir"),
    )
}

fn check_gh(folder: &Path) -> DoctorCheck {
    // `-C` may name a folder that does not exist, in which no program can be run.
    let login = if folder.is_dir() {
        gh::login(folder)
    } else {
        gh::login(&std::env::temp_dir())
    };
    match login {
        Ok(()) => passed("gh", "logged in"),
        Err(cause) => warning("gh", format!("{cause} (only `pr` and `lore --prs` use it)")),
    }
}

/// A warning for each panic that this build has recorded, and one that says what to do.
fn check_panics(options: &Options) -> Vec<DoctorCheck> {
    let Some(cache_dir) = options.cache_dir.clone().or_else(store::default_cache_dir) else {
        return Vec::new();
    };
    let panics = log::recorded_panics(&cache_dir);
    if panics.is_empty() {
        return Vec::new();
    }
    let advice = format!(
        "fixlens hit {} of its own, so some counts may have been missing; please report the \
         places below, then delete fixlens-panics-* in {}",
        count(panics.len(), "bug"),
        cache_dir.display()
    );
    let mut checks = vec![warning("panics", advice)];
    checks.extend(panics.iter().map(|panic| warning("panic", panic)));
    checks
}

fn passed(name: &'static str, detail: impl ToString) -> DoctorCheck {
    DoctorCheck {
        name,
        status: DoctorStatus::Ok,
        detail: detail.to_string(),
    }
}

fn warning(name: &'static str, detail: impl ToString) -> DoctorCheck {
    DoctorCheck {
        name,
        status: DoctorStatus::Warning,
        detail: detail.to_string(),
    }
}

fn failed(name: &'static str, error: &anyhow::Error) -> DoctorCheck {
    DoctorCheck {
        name,
        status: DoctorStatus::Error,
        detail: format!("{error:#}"),
    }
}
