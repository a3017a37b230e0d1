//! The static checks that fixlens knows, and the edits that it can learn a check from.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Class;
use super::settings::Linter;
use crate::syntax::causes::{EditKind, Structure};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    #[serde(skip)]
    pub family: &'static str,
    pub class: Option<Class>,
    pub linter: Option<Linter>,
    /// The linter's own name for the check.
    pub rule: String,
    /// The linter's presets that hold it.
    #[serde(default)]
    pub sets: Vec<String>,
    pub flags: String,
    /// Stands in for the linter, which is never run. Only a check that has one can be tried, and so proposed.
    pub structure: Option<Structure>,
    /// Text that every match holds.
    #[serde(default)]
    pub needle: String,
    /// Its group, wherever the repository's code matches, is what the structure's `{known}` stands for.
    pub known: Option<String>,
    /// Code that the check flags, and the same code repaired.
    pub bad: Option<String>,
    pub good: Option<String>,
}

impl Check {
    /// "ruff E722"
    pub fn title(&self) -> String {
        self.linter
            .map_or(self.rule.clone(), |linter| linter.title(&self.rule))
    }
}

/// Where a habit's `{other}` comes from.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Other {
    Added,
    Removed,
    Word,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Habit<S = Structure> {
    pub name: String,
    pub says: String,
    pub other: Option<Other>,
    pub class: Option<Class>,
    /// It is learned only from fixes of its class.
    #[serde(default)]
    pub only_for_class: bool,
    #[serde(default)]
    pub needs: Vec<EditKind>,
    /// The call itself goes away.
    #[serde(default)]
    pub replaces: bool,
    pub structure: S,
}

#[derive(Default)]
pub struct Catalogue {
    pub checks: Vec<Check>,
    pub habits: Vec<Habit>,
}

macro_rules! files {
    ($($family:literal),+) => {
        [$(($family, include_str!(concat!("../../queries/causes/checks/", $family, ".toml")))),+]
    };
}

impl Catalogue {
    pub fn get() -> &'static Catalogue {
        static CATALOGUE: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::load().unwrap_or_default());
        &CATALOGUE
    }

    pub fn load() -> Result<Catalogue, toml::de::Error> {
        #[derive(Deserialize)]
        struct Checks {
            check: Vec<Check>,
        }
        #[derive(Deserialize)]
        struct Habits {
            habit: Vec<Habit<String>>,
            shared: BTreeMap<String, String>,
        }
        let mut catalogue = Catalogue::default();
        for (family, text) in files!("c", "go", "java", "javascript", "python", "rust") {
            let checks = toml::from_str::<Checks>(text)?.check;
            catalogue
                .checks
                .extend(checks.into_iter().map(|check| Check { family, ..check }));
        }
        let Habits { habit, shared } =
            toml::from_str(include_str!("../../queries/causes/habits.toml"))?;
        for Habit {
            name,
            says,
            other,
            class,
            only_for_class,
            needs,
            replaces,
            structure,
        } in habit
        {
            let whole = shared.iter().fold(structure, |text, (name, part)| {
                text.replace(&format!("<{name}>"), part)
            });
            let structure = toml::from_str(&whole)?;
            catalogue.habits.push(Habit {
                name,
                says,
                other,
                class,
                only_for_class,
                needs,
                replaces,
                structure,
            });
        }
        Ok(catalogue)
    }
}
