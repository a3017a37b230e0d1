//! Weighs a unit's signals into one score from 0 to 100.
//!
//! The weights come from a Poisson regression on later fixes. They are rounded, and no signal may
//! count against a unit. `benches/ranking.rs` tests them, and prints the data to fit them on.
//!
//! A *unit* is the file or function that is ranked. Its *churn* is how often it changed lately. A
//! signal *fires* when its value reaches a threshold. A file's *newness* is 1 on the day it is
//! added, and fades with age.

use super::code_unit::CodeUnit;
use super::request::RankBy;
use super::signal::{Signal, SignalThresholds};

/// A file's newness fades to this in two half-lives. Until then, the file counts as new.
const MIN_NEWNESS_OF_NEW_FILE: f64 = 0.25;
/// Units on which this many signals fire take the upper half of the scale.
const MIN_AGREEING_SIGNALS: usize = 2;
const HALF_OF_SCALE: f64 = 50.0;

/// These estimate a file's fixes, so its length counts for it.
const FILE_WEIGHTS: ScoreWeights = ScoreWeights {
    intercept: -6.0,
    fixes: 0.1,
    churn: 0.2,
    complexity: 0.2,
    coupling: 0.1,
    single_owner: 0.05,
    lines: 0.65,
    file_fixes: 0.0,
    file_churn: 0.0,
    file_lines: 0.0,
    file_earlier_changes: 0.15,
    file_newness: 0.7,
};

/// These estimate a function's fixes per line, so its length counts a little against it.
const FUNCTION_WEIGHTS: ScoreWeights = ScoreWeights {
    intercept: 0.0,
    fixes: 0.15,
    churn: 0.4,
    complexity: 0.1,
    coupling: 0.05,
    single_owner: 0.05,
    lines: -0.15,
    file_fixes: 0.1,
    file_churn: 0.15,
    file_lines: -0.15,
    file_earlier_changes: 0.2,
    file_newness: 1.2,
};

struct ScoreWeights {
    intercept: f64,
    fixes: f64,
    churn: f64,
    complexity: f64,
    coupling: f64,
    single_owner: f64,
    lines: f64,
    file_fixes: f64,
    file_churn: f64,
    file_lines: f64,
    file_earlier_changes: f64,
    file_newness: f64,
}

/// The score is over 50 where several signals agree, and 0 where none fires in a quiet file.
pub(super) fn score(unit: &CodeUnit<'_>, by: RankBy, thresholds: SignalThresholds) -> f64 {
    let fired = Signal::fired_by(unit, thresholds).count();
    let is_file_quiet =
        unit.file.weighted_changes == 0.0 && unit.file.newness < MIN_NEWNESS_OF_NEW_FILE;
    if fired == 0 && is_file_quiet {
        return 0.0;
    }

    let weights = match by {
        RankBy::File => &FILE_WEIGHTS,
        RankBy::Symbol => &FUNCTION_WEIGHTS,
    };
    let place_in_half = logistic(weighted_sum(unit, weights, thresholds));

    // Nearly all rarely changed code has one owner, so that is no second opinion.
    let agreeing = fired - usize::from(Signal::Ownership.fires(unit, thresholds));
    if agreeing >= MIN_AGREEING_SIGNALS {
        HALF_OF_SCALE * (1.0 + place_in_half)
    } else {
        HALF_OF_SCALE * place_in_half
    }
}

/// Quantities without an upper bound enter as `ln(1 + x)`, so that no single one outweighs the
/// rest.
fn weighted_sum(unit: &CodeUnit<'_>, weights: &ScoreWeights, thresholds: SignalThresholds) -> f64 {
    let has_single_owner = Signal::Ownership.fires(unit, thresholds);
    let file = &unit.file;
    weights.intercept
        + weights.fixes * Signal::Fixes.strength(unit).ln_1p()
        + weights.churn * unit.churn.weighted.ln_1p()
        + weights.complexity * f64::from(unit.peak_cyclomatic).ln_1p()
        + weights.coupling * Signal::Coupling.strength(unit).ln_1p()
        + weights.single_owner * f64::from(has_single_owner)
        + weights.lines * f64::from(unit.lines).ln_1p()
        + weights.file_fixes * file.fix_mass.ln_1p()
        + weights.file_churn * file.weighted_changes.ln_1p()
        + weights.file_lines * f64::from(file.lines).ln_1p()
        + weights.file_earlier_changes * (file.earlier_changes as f64).ln_1p()
        + weights.file_newness * file.newness
}

/// Maps any number to one between 0 and 1, and keeps the order.
fn logistic(value: f64) -> f64 {
    1.0 / (1.0 + (-value).exp())
}
