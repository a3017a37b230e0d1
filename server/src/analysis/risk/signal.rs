//! The five signals: when each fires, how it orders a list by itself, and how it is worded.
//!
//! A *unit* is the file or function that is ranked. A signal *fires* when its value is high enough
//! to count as a reason. *Churn* is how often a unit changed, and its *partners* usually change
//! with it. *Fix mass* is the number of fixes with each fading by age: 1 today, 0.5 after one
//! half-life.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::code_unit::CodeUnit;
use super::coupling::Partner;
use super::ownership::Ownership;
use crate::config::RiskConfig;
use crate::model::Complexity;
use crate::model::text::{count, percent, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Signal {
    Fixes,
    Churn,
    Complexity,
    Coupling,
    Ownership,
}

/// What decides whether a signal fires in one repository.
#[derive(Clone, Copy)]
pub(super) struct SignalThresholds {
    pub min_changes: usize,
    pub min_cyclomatic: u32,
    /// Where one person wrote everything, a single owner marks no code out.
    pub has_several_authors: bool,
}

impl Signal {
    pub const ALL: [Signal; 5] = [
        Signal::Fixes,
        Signal::Churn,
        Signal::Complexity,
        Signal::Coupling,
        Signal::Ownership,
    ];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// When it fires, for a reader who has not met the word.
    pub fn meaning(self, config: &RiskConfig) -> String {
        match self {
            Signal::Fixes => "A bug fix changed it.".to_owned(),
            Signal::Churn => format!(
                "It had at least {}, of any kind.",
                count(config.churn_changes.get() as usize, "change")
            ),
            Signal::Complexity => format!(
                "Its cyclomatic complexity, about the number of its branches, is {} or more.",
                config.cyclomatic.get()
            ),
            Signal::Coupling => format!(
                "Other code changed with it in at least {} and {} of its changes.",
                count(config.coupling_support.get() as usize, "commit"),
                percent(config.coupling_confidence.get())
            ),
            Signal::Ownership => "One of the repository's several authors made two thirds of its \
                commits: a bus factor of 1."
                .to_owned(),
        }
    }

    pub(super) fn fired_by(
        unit: &CodeUnit<'_>,
        thresholds: SignalThresholds,
    ) -> impl Iterator<Item = Signal> {
        Signal::ALL
            .into_iter()
            .filter(move |signal| signal.fires(unit, thresholds))
    }

    pub(super) fn fires(self, unit: &CodeUnit<'_>, thresholds: SignalThresholds) -> bool {
        match self {
            Signal::Fixes => unit.fixes.is_some(),
            Signal::Churn => unit.churn.change_count >= thresholds.min_changes,
            Signal::Complexity => unit.peak_cyclomatic >= thresholds.min_cyclomatic,
            Signal::Coupling => !unit.partners.is_empty(),
            Signal::Ownership => match &unit.ownership {
                Some(ownership) => thresholds.has_several_authors && ownership.bus_factor == 1,
                None => false,
            },
        }
    }

    /// What orders the signal's own listing; 0 keeps a unit out of it.
    pub fn strength(self, unit: &CodeUnit<'_>) -> f64 {
        match self {
            Signal::Fixes => unit.fixes.map_or(0.0, |tally| tally.mass()),
            Signal::Churn => unit.churn.weighted,
            Signal::Complexity => match unit.complexity {
                Ok(complexity) => f64::from(complexity.cyclomatic),
                Err(_not_parsed) => 0.0,
            },
            Signal::Coupling => coupling_strength(&unit.partners),
            Signal::Ownership => unit.ownership.as_ref().map_or(0.0, ownership_strength),
        }
    }

    /// The signal's values in a few words; `None` when the unit has none.
    pub(super) fn describe(self, unit: &CodeUnit<'_>) -> Option<String> {
        match self {
            Signal::Fixes => {
                let tally = unit.fixes?;
                let fixes = count(tally.count(), "fix");
                Some(format!("{fixes}, {}", tally.last_fix().as_latest()))
            }
            Signal::Churn => match unit.churn.change_count {
                0 => None,
                changes => Some(count(changes, "change")),
            },
            Signal::Complexity => match unit.complexity {
                Ok(complexity) => Some(describe_complexity(complexity)),
                Err(_not_parsed) => None,
            },
            Signal::Coupling => describe_coupling(&unit.partners),
            Signal::Ownership => unit.ownership.as_ref().map(describe_ownership),
        }
    }
}

impl FromStr for Signal {
    type Err = String;

    fn from_str(name: &str) -> Result<Signal, String> {
        for signal in Signal::ALL {
            if signal.name() == name {
                return Ok(signal);
            }
        }
        let names = Signal::ALL.map(Signal::name).join(", ");
        Err(format!("the signals are {names}"))
    }
}

fn coupling_strength(partners: &[Partner]) -> f64 {
    partners
        .iter()
        .map(|partner| partner.support as f64 * partner.confidence)
        .sum()
}

/// Code whose only expert has left scores from 2 to 3, other code with one expert from 1 to 2, and
/// the rest below 1. Within each band, the more one-sided and the more worked on comes first.
fn ownership_strength(ownership: &Ownership) -> f64 {
    let band = if ownership.bus_factor != 1 {
        0.0
    } else if ownership.main_author_active {
        1.0
    } else {
        2.0
    };
    // All of one commit says less than all of nine: they count 1/2 and 9/10.
    let certainty = ownership.commits as f64 / (ownership.commits + 1) as f64;
    ownership.main_author_share * certainty + band
}

fn describe_complexity(complexity: Complexity) -> String {
    format!(
        "estimated complexity {} ({}, nesting {})",
        complexity.cyclomatic,
        count(complexity.statements as usize, "statement"),
        complexity.nesting
    )
}

/// Names the most usual partner, and counts the others.
fn describe_coupling(partners: &[Partner]) -> Option<String> {
    let (first, others) = partners.split_first()?;
    let name = first
        .member
        .display_name
        .as_ref()
        .unwrap_or(&first.member.path);
    let mut words = format!(
        "changes with {} ({}, {})",
        printable(name),
        count(first.support, "commit"),
        percent(first.confidence)
    );
    if !others.is_empty() {
        words += &format!(" and {} more", others.len());
    }
    Some(words)
}

fn describe_ownership(ownership: &Ownership) -> String {
    let author = match &ownership.main_author {
        Some(name) => printable(name),
        None => "the main author".into(),
    };
    let mut words = format!(
        "bus factor {}: {author} made {} of {}",
        ownership.bus_factor,
        percent(ownership.main_author_share),
        count(ownership.commits, "commit")
    );
    if !ownership.main_author_active {
        words += " and is no longer active";
    }
    words
}
