//! Habits are edits that a project makes again and again around one call, such as awaiting it.
//! `habits.toml` lists them, each with a rule that finds the calls which still lack the edit.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::cause::CauseClass;
use crate::syntax::causes::{EditKind, EditSummary, RuleNames, StructuralRule};

const HABITS_TOML: &str = include_str!("habits.toml");

static HABITS: LazyLock<Vec<Habit>> = LazyLock::new(load_habits);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Habit {
    /// The start of a learned rule's name.
    pub name: String,
    /// The edit in words. `{call}` stands for the function that the habit is about, such as `open`,
    /// and `{other}` for a second name, such as the `close` that must follow it.
    says: String,
    /// Where the second name comes from, if the habit has one.
    pub(super) other: Option<OtherNameSource>,
    pub(super) class: Option<CauseClass>,
    /// Whether the habit is learned only from fixes of its class.
    #[serde(default)]
    only_for_class: bool,
    /// A fix must have made one of these edits, unless the list is empty.
    #[serde(default)]
    needs: Vec<EditKind>,
    /// Whether the call itself goes away. The rule of such a habit matches every call of `{call}`.
    #[serde(default)]
    pub(super) replaces: bool,
    /// Matches the calls that still lack the edit.
    pub structure: StructuralRule,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum OtherNameSource {
    #[serde(rename = "added")]
    AddedCalls,
    #[serde(rename = "removed")]
    RemovedCalls,
    #[serde(rename = "word")]
    AddedConstants,
}

/// A habit, filled in with the names of one repository.
#[derive(Clone)]
pub(super) struct LearnedRule {
    pub family: &'static str,
    /// The habit's place in [`Habit::all`].
    pub habit_index: usize,
    /// The other name is empty for a habit that has none.
    pub names: RuleNames,
}

impl Habit {
    /// In the order of the table, which is the order of preference.
    pub fn all() -> &'static [Habit] {
        &HABITS
    }

    /// Whether a fix of this class, which made these edits, may have followed the habit.
    pub(super) fn may_apply(&self, class: CauseClass, summary: &EditSummary) -> bool {
        if self.only_for_class && self.class != Some(class) {
            return false;
        }
        let edits = summary.edits();
        self.needs.is_empty() || edits.iter().any(|edit| self.needs.contains(&edit.kind))
    }
}

impl LearnedRule {
    pub fn habit(&self) -> &'static Habit {
        &HABITS[self.habit_index]
    }

    /// The edit in words: "`db.save` is awaited".
    pub fn describe_edit(&self) -> String {
        let says = self.habit().says.replace("{call}", &self.names.call);
        says.replace("{other}", &self.names.other)
    }
}

/// In the file, each `structure` is a string of TOML in which `<name>` stands for a shared part.
/// It is completed and parsed before the habit is.
fn load_habits() -> Vec<Habit> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct HabitTable {
        habit: Vec<toml::Table>,
        shared: BTreeMap<String, String>,
    }

    let table: HabitTable = toml::from_str(HABITS_TOML).expect("habits.toml should parse");
    let mut habits = Vec::new();
    for mut habit in table.habit {
        let structure = habit.get("structure").and_then(toml::Value::as_str);
        let mut structure = structure
            .expect("each habit of habits.toml should have a structure")
            .to_owned();
        for (name, part) in &table.shared {
            structure = structure.replace(&format!("<{name}>"), part);
        }
        let structure: toml::Table =
            toml::from_str(&structure).expect("each structure of habits.toml should parse");
        habit.insert("structure".to_owned(), structure.into());
        habits.push(
            habit
                .try_into()
                .expect("each habit of habits.toml should be valid"),
        );
    }
    habits
}
