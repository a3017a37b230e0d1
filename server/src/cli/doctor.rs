//! `fixlens doctor`

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::global::view_of;
use super::table::table;
use super::{Exit, Global, output};
use crate::analysis::gh;
use crate::config::FILE_NAME;
use crate::facts::Facts;
use crate::git::Repo;
use crate::model::text::count;
use crate::view::{Options, Scope, View};

/// Check that everything is in place, and say what to do if not
#[derive(clap::Args)]
pub struct Args {}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// fixlens works, but gives less than it could.
    Warning,
    Error,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Status,
    detail: String,
}

#[derive(Serialize)]
struct Diagnosis {
    ok: bool,
    checks: Vec<Check>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn add(&mut self, name: &'static str, status: Status, detail: impl Into<String>) {
        self.0.push(Check {
            name,
            status,
            detail: detail.into(),
        });
    }

    /// Notes how a step went, and passes on its value.
    fn step<T>(
        &mut self,
        name: &'static str,
        result: Result<T>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        match &result {
            Ok(value) => self.add(name, Status::Ok, describe(value)),
            Err(error) => self.add(name, Status::Error, format!("{error:#}")),
        }
        result.ok()
    }

    fn repository(&mut self, global: &Global) -> Option<()> {
        let repo = self.step("repository", Repo::discover(&global.folder()), |repo| {
            repo.root().unwrap_or(repo.git_dir()).display().to_string()
        })?;
        let config = self.step("config", Scope::read_config(&repo), |config| {
            match config.source.is_empty() {
                true => format!("the defaults; {FILE_NAME} can change them"),
                false => FILE_NAME.to_owned(),
            }
        });
        let (config, options) = (config.unwrap_or_default(), global.options());
        let base = self.step(
            "base branch",
            repo.base(options.base.as_deref().or(config.base.as_deref())),
            |base| match base {
                Some(base) => format!(
                    "{} at {}",
                    base.branch.as_deref().unwrap_or("HEAD"),
                    base.id.short()
                ),
                None => "none before the first commit".to_owned(),
            },
        );
        let options = if base.is_some() {
            options
        } else {
            Options {
                base: Some("HEAD".to_owned()),
                ..options
            }
        };
        let facts = Arc::new(Facts::open(repo, options.cache_dir.as_deref()));
        match Scope::new(facts, Arc::new(config), &options) {
            Ok(scope) => self.index(&view_of(scope)),
            Err(error) => self.add("history", Status::Error, format!("{error:#}")),
        }
        Some(())
    }

    fn gh(&mut self, global: &Global) {
        let folder = Some(global.folder())
            .filter(|folder| folder.is_dir())
            .unwrap_or_else(std::env::temp_dir);
        match gh::login(&folder) {
            Ok(()) => self.add("gh", Status::Ok, "logged in"),
            Err(failure) => self.add(
                "gh",
                Status::Warning,
                format!("{failure} (only `pr` and `lore --prs` use it)"),
            ),
        }
    }

    fn index(&mut self, view: &View) {
        let (totals, clock, store) = (view.totals(), &view.scope.clock, &view.scope.facts.store);
        let found = format!(
            "{} and {} in the last {}{}",
            count(totals.commits, "commit"),
            count(totals.fixes, "fix"),
            clock.window(),
            clock.as_of_suffix()
        );
        match totals.commits {
            0 => self.add(
                "history",
                Status::Warning,
                view.why_empty("this repository"),
            ),
            _ => self.add("history", Status::Ok, found),
        }
        match view.completeness().warning() {
            Some(warning) => self.add("clone depth", Status::Warning, warning),
            None if view.scope.repo().shallow_boundary().is_empty() => {
                self.add("clone depth", Status::Ok, "complete")
            }
            None => self.add(
                "clone depth",
                Status::Ok,
                "shallow, but deep enough for the window",
            ),
        }
        match (store.trouble(), store.folder()) {
            (None, Some(folder)) => self.add("cache", Status::Ok, folder.display().to_string()),
            (cause, _) => self.add(
                "cache",
                Status::Warning,
                format!(
                    "{}; choose another folder with --cache-dir",
                    cause.unwrap_or_default()
                ),
            ),
        }
    }
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        crate::threads::start(false);
        let mut checks = Checks::default();
        checks.repository(global);
        checks.gh(global);
        let diagnosis = Diagnosis {
            ok: checks.0.iter().all(|check| check.status != Status::Error),
            checks: checks.0,
        };
        let row = |check: &Check| {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Error => "error",
            };
            [
                check.name.to_owned(),
                status.to_owned(),
                check.detail.clone(),
            ]
        };
        output::answer(global, &diagnosis, |diagnosis| {
            table(
                ["check", "status", "detail"],
                diagnosis.checks.iter().map(row),
            )
        })?;
        Ok(if diagnosis.ok {
            Exit::Done
        } else {
            Exit::Failed
        })
    }
}
