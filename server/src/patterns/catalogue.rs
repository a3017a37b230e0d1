//! The static checks that fixlens knows. Each language family lists its own in a `checks.toml`.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Deserialize;

use super::cause::CauseClass;
use super::linter::Linter;
use crate::syntax::causes::{LanguageFamily, StructuralRule};

static CHECKS: LazyLock<Vec<StaticCheck>> = LazyLock::new(load_checks);

/// One `[[check]]` of a `checks.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StaticCheck {
    /// The name of the family that lists it.
    #[serde(skip)]
    pub family: &'static str,
    /// The class of fix that it prevents, if it has one.
    pub(super) class: Option<CauseClass>,
    /// A check without a linter can only be proposed as a rule for ast-grep.
    pub(super) linter: Option<Linter>,
    /// The linter's own name for the check.
    pub rule: String,
    /// The linter's presets that hold it, the narrowest first.
    #[serde(default)]
    pub(super) sets: Vec<String>,
    /// What it flags, in words.
    pub(super) flags: String,
    /// A syntax rule that stands in for the linter, which is never run. Only a check that has such
    /// a rule can be tried, and so proposed.
    pub structure: Option<StructuralRule>,
    /// Text that every match holds. Files without it are not parsed.
    #[serde(default)]
    pub needle: String,
    /// A regular expression that stands in for types. Whatever its group matches anywhere in the
    /// repository is what `{known}` means in the structure: a function that is awaited somewhere
    /// returns a promise everywhere.
    known: Option<String>,
    /// Code that the structure flags, and the same code repaired. A test runs both.
    pub bad: Option<String>,
    pub good: Option<String>,
}

/// Tells one check from all others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CheckId<'a> {
    family: &'a str,
    rule: &'a str,
}

impl StaticCheck {
    pub fn all() -> &'static [StaticCheck] {
        &CHECKS
    }

    pub(super) fn of_family(family: &LanguageFamily) -> impl Iterator<Item = &'static StaticCheck> {
        CHECKS.iter().filter(|check| check.family == family.name())
    }

    pub(super) fn id(&self) -> CheckId<'_> {
        CheckId {
            family: self.family,
            rule: &self.rule,
        }
    }

    /// The name that is shown, such as "ruff E722".
    pub(super) fn title(&self) -> String {
        match self.linter {
            Some(linter) => linter.title_of(&self.rule),
            None => self.rule.clone(),
        }
    }

    pub(super) fn is_in_set(&self, set: &str) -> bool {
        self.sets.iter().any(|own| own == set)
    }

    /// The names by which a setting can switch it on: its own, and then those of its presets.
    pub(super) fn rule_and_sets(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.rule).chain(&self.sets)
    }

    pub(super) fn needs_known_names(&self) -> bool {
        self.known.is_some()
    }

    /// Compiles the expression that finds the check's known names, if it has one.
    pub fn known_regex(&self) -> Option<Regex> {
        let regex = Regex::new(self.known.as_ref()?);
        Some(regex.unwrap_or_else(|error| panic!("`known` of the check {}: {error}", self.rule)))
    }
}

fn load_checks() -> Vec<StaticCheck> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct CheckTable {
        check: Vec<StaticCheck>,
    }

    let mut checks = Vec::new();
    for family in LanguageFamily::all() {
        let Some(text) = family.checks_toml() else {
            continue;
        };
        let table: CheckTable = toml::from_str(text)
            .unwrap_or_else(|error| panic!("the checks.toml of {}: {error}", family.name()));
        for mut check in table.check {
            check.family = family.name();
            checks.push(check);
        }
    }
    checks
}
