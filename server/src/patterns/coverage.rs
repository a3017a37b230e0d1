//! Whether the project's settings already checked for a fix's fault.

use schemars::JsonSchema;
use serde::Serialize;

use super::catalogue::{Catalogue, Check};
use super::settings::{Settings, State};
use super::study::Study;
use super::version::Version;
use crate::syntax::causes::Family;
use crate::view::Scope;

/// A check that is on, or may be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Guard {
    pub state: State,
    pub rule: String,
    pub flags: String,
    /// The settings that say so.
    pub file: String,
}

#[derive(Default)]
pub struct Coverage {
    /// The checks for the fix's class or fault, by today's settings.
    pub today: Vec<Guard>,
    /// Whether one of them was on before the fix.
    pub was_checked: bool,
    /// Whether one that is on flags the code before the fix; `None` when only running it would tell.
    pub is_caught: Option<bool>,
}

pub fn coverage(scope: &Scope, study: &Study<'_>) -> Coverage {
    let mut files = study.fix.files.iter();
    let Some((file, family)) = files.find_map(|file| Some((file, Family::of(&file.path)?))) else {
        // The linters of other languages are not read.
        return Coverage::default();
    };
    let flags_it = |check: &Check| {
        study
            .checks
            .iter()
            .any(|it| std::ptr::eq(it.check, check) && it.trial.is_repair())
    };
    let bears = |check: &&Check| {
        check.family == family.name && (check.class == Some(study.cause.class) || flags_it(check))
    };
    let checks: Vec<&Check> = Catalogue::get().checks.iter().filter(bears).collect();
    if checks.is_empty() {
        return Coverage {
            is_caught: Some(false),
            ..Coverage::default()
        };
    }
    let settings = Settings::of(&file.path, Version::today(scope));
    let states = checks
        .iter()
        .filter_map(|check| Some((*check, settings.get(check)?)));
    let live: Vec<_> = states
        .filter(|(_, setting)| setting.state != State::Off)
        .collect();
    let is_on = |check: &Check, settings: &Settings| {
        settings.get(check).is_some_and(|it| it.state == State::On)
    };
    let parent = study
        .fix
        .commit
        .parents
        .first()
        .filter(|_| !live.is_empty());
    let then = parent.map(|parent| Settings::of(file.old_path(), Version::at(scope, parent)));
    let is_caught = if live
        .iter()
        .any(|(check, setting)| setting.state == State::On && flags_it(check))
    {
        Some(true)
    } else {
        live.iter()
            .all(|(check, _)| check.structure.is_some() && !flags_it(check))
            .then_some(false)
    };
    let was_checked = then.is_some_and(|then| live.iter().any(|(check, _)| is_on(check, &then)));
    let guard = |(check, setting): (&Check, super::settings::Setting)| Guard {
        state: setting.state,
        rule: check.title(),
        flags: check.flags.clone(),
        file: setting.file,
    };
    Coverage {
        today: live.into_iter().map(guard).collect(),
        was_checked,
        is_caught,
    }
}
