//! Folds a unit's signals into one score.

use super::By;
use super::signals::{Signal, Triggers};
use super::survey::Unit;

pub fn score(unit: &Unit<'_>, _by: By, triggers: Triggers<'_>) -> f64 {
    let fired = Signal::ALL.into_iter().filter(|signal| signal.fires(unit, triggers)).count();
    let strengths = [Signal::Fixes, Signal::Churn, Signal::Complexity].map(|signal| signal.strength(unit).ln_1p());
    fired as f64 + strengths.iter().sum::<f64>()
}
