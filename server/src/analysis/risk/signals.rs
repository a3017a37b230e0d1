//! The five signals: when each fires, how it orders a list by itself, and how it is worded.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::coupling::Partner;
use super::ownership::Ownership;
use super::survey::Unit;
use crate::config;
use crate::model::text::{count, percent, plain};
use crate::model::{Complexity, Numbers};

/// Further partners are counted, not named.
const MAX_PARTNERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    Fixes,
    Churn,
    Complexity,
    Coupling,
    Ownership,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Churn {
    /// Commits in the window that changed its code.
    pub change_count: usize,
    /// The same, each fading with age like a fix.
    pub weighted: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Estimate {
    #[serde(flatten)]
    pub complexity: Complexity,
    /// Always true: it is read from syntax, without types or macro expansion.
    pub estimate: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Coupling {
    pub partner_count: usize,
    pub partners: Vec<Partner>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Signals {
    /// Left out of the ownership listing, so that no name stands beside a count of defects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Numbers>,
    pub churn: Churn,
    /// Null without a grammar.
    pub complexity: Option<Estimate>,
    pub coupling: Coupling,
    /// Null when no person has changed it lately.
    pub ownership: Option<Ownership>,
}

impl Signals {
    pub fn of(unit: &Unit<'_>, tells_fixes: bool) -> Signals {
        let partners = unit.partners.iter().take(MAX_PARTNERS).cloned().collect();
        Signals {
            fixes: tells_fixes.then(|| Numbers::of(unit.fixes)),
            churn: unit.churn,
            complexity: unit.complexity.ok().map(|complexity| Estimate {
                complexity,
                estimate: true,
            }),
            coupling: Coupling {
                partner_count: unit.partners.len(),
                partners,
            },
            ownership: unit.ownership.clone(),
        }
    }
}

/// What decides whether a signal fires.
#[derive(Clone, Copy)]
pub struct Triggers<'a> {
    pub config: &'a config::Risk,
    pub has_several_authors: bool,
}

impl FromStr for Signal {
    type Err = String;

    fn from_str(name: &str) -> Result<Signal, String> {
        let known = Signal::ALL.into_iter().find(|signal| signal.name() == name);
        known.ok_or_else(|| {
            format!(
                "the signals are {}",
                Signal::ALL.map(Signal::name).join(", ")
            )
        })
    }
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
        match self {
            Signal::Fixes => "fixes",
            Signal::Churn => "churn",
            Signal::Complexity => "complexity",
            Signal::Coupling => "coupling",
            Signal::Ownership => "ownership",
        }
    }

    pub fn fires(self, unit: &Unit<'_>, triggers: Triggers<'_>) -> bool {
        match self {
            Signal::Fixes => unit.fixes.is_some(),
            Signal::Churn => unit.churn.change_count >= triggers.config.churn_changes.0 as usize,
            Signal::Complexity => unit.peak >= triggers.config.cyclomatic.0,
            Signal::Coupling => !unit.partners.is_empty(),
            Signal::Ownership => {
                triggers.has_several_authors
                    && unit
                        .ownership
                        .as_ref()
                        .is_some_and(|own| own.bus_factor == 1)
            }
        }
    }

    /// What orders the signal's own listing; 0 keeps a unit out of it.
    pub fn strength(self, unit: &Unit<'_>) -> f64 {
        match self {
            Signal::Fixes => unit.fixes.map_or(0.0, |tally| tally.mass()),
            Signal::Churn => unit.churn.weighted,
            Signal::Complexity => unit
                .complexity
                .map_or(0.0, |complexity| complexity.cyclomatic.into()),
            Signal::Coupling => unit
                .partners
                .iter()
                .map(|partner| partner.support as f64 * partner.confidence)
                .sum(),
            // Code whose only expert has left leads; then the more one-sided and the more worked on.
            Signal::Ownership => unit.ownership.as_ref().map_or(0.0, |own| {
                let evidence = own.commits as f64 / (own.commits + 1) as f64;
                let departed = if own.main_author_active { 0.0 } else { 1.0 };
                own.main_author_share * evidence
                    + if own.bus_factor == 1 {
                        1.0 + departed
                    } else {
                        0.0
                    }
            }),
        }
    }

    /// The signal's values in a few words; `None` when it has none.
    pub fn describe(self, unit: &Unit<'_>) -> Option<String> {
        match self {
            Signal::Fixes => unit
                .fixes
                .map(|tally| format!("{}, last {}", count(tally.count(), "fix"), tally.last_fix())),
            Signal::Churn => {
                (unit.churn.change_count > 0).then(|| count(unit.churn.change_count, "change"))
            }
            Signal::Complexity => unit.complexity.ok().map(|own| {
                format!(
                    "estimated complexity {} ({}, nesting {})",
                    own.cyclomatic,
                    count(own.statements as usize, "statement"),
                    own.nesting
                )
            }),
            Signal::Coupling => unit.partners.first().map(|first| {
                let name = plain(first.member.symbol.as_ref().unwrap_or(&first.member.path));
                let more = (unit.partners.len() > 1)
                    .then(|| format!(" and {} more", unit.partners.len() - 1));
                let (shared, share) = (count(first.support, "commit"), percent(first.confidence));
                format!(
                    "changes with {name} ({shared}, {share}){}",
                    more.unwrap_or_default()
                )
            }),
            Signal::Ownership => unit.ownership.as_ref().map(|own| {
                let who = own
                    .main_author
                    .as_deref()
                    .map_or("the main author".into(), plain);
                let left = if own.main_author_active {
                    ""
                } else {
                    " and is no longer active"
                };
                let (share, commits) =
                    (percent(own.main_author_share), count(own.commits, "commit"));
                format!(
                    "bus factor {}: {who} made {share} of {commits}{left}",
                    own.bus_factor
                )
            }),
        }
    }
}
