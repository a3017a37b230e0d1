//! Weighs a unit's signals into one score from 0 to 100.
//!
//! The scale has four bands, so that what a unit is known for decides its rank before any weight
//! does. In the upper two, a unit's fixes and signals give its place. In the lower two, weights
//! from a Poisson regression on later fixes do. They are rounded, and no signal may count against a
//! unit. `benches/ranking.rs` tests the order, and prints the data to fit the weights on.
//!
//! A *unit* is the file or function that is ranked. Its *churn* is how often it changed lately. A
//! signal *fires* when its value reaches a threshold. A file's *newness* is 1 on the day it is
//! added, and fades with age.

use super::code_unit::CodeUnit;
use super::request::RankBy;
use super::signal::{Signal, SignalThresholds};

/// A file's newness fades to this in two half-lives. Until then, the file counts as new.
const MIN_NEWNESS_OF_NEW_FILE: f64 = 0.25;
/// The scale from 0 to 100 is split evenly among the bands.
const BAND_WIDTH: f64 = 25.0;

/// Fixes and churn often fire from the same commits, so it takes a third signal to lead.
const MIN_SIGNALS_TO_LEAD: usize = 3;
/// Two signals are the fewest that can agree.
const MIN_AGREEING_SIGNALS: usize = 2;
/// A function keeps breaking from its second fix.
const MIN_REPEATED_FUNCTION_FIXES: usize = 2;
/// A file holds many functions, so it takes one more.
const MIN_REPEATED_FILE_FIXES: usize = 3;
/// A shorter file leads only if it keeps breaking. In backtests, short files with a fix or two
/// pushed out long ones that went on to have more.
const MIN_LINES_OF_LONG_FILE: u32 = 800;

/// Nearly all rarely changed code has one owner, so that is worth half of another signal's point.
const OWNERSHIP_POINTS: f64 = 0.5;
/// This many points reach the middle of a band. Five signals and one fix come close to it.
const POINTS_AT_MIDDLE: f64 = 5.0;
/// What each agreeing signal adds to the weighted sum in the lower bands.
const AGREEMENT_WEIGHT: f64 = 0.15;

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

/// A quarter of the scale, numbered from the bottom.
#[derive(Clone, Copy)]
enum ScoreBand {
    Rest = 0,
    /// A function on which two signals other than ownership agree.
    Agreeing = 1,
    KeepsBreaking = 2,
    /// It was fixed, and at least two more signals agree.
    Leading = 3,
}

/// The score is over 50 only for fixed code, and 0 where no signal fires in a quiet file.
pub(super) fn score(unit: &CodeUnit<'_>, by: RankBy, thresholds: SignalThresholds) -> f64 {
    let is_file_quiet =
        unit.file.weighted_changes == 0.0 && unit.file.newness < MIN_NEWNESS_OF_NEW_FILE;
    if is_file_quiet && Signal::fired_by(unit, thresholds).count() == 0 {
        return 0.0;
    }

    let weights = match by {
        RankBy::File => &FILE_WEIGHTS,
        RankBy::Symbol => &FUNCTION_WEIGHTS,
    };
    let estimate = weighted_sum(unit, weights, thresholds);
    let band = band_of(unit, by, thresholds);
    let place_in_band = match band {
        ScoreBand::Leading | ScoreBand::KeepsBreaking => {
            // The estimate adds less than any signal, so with the same fixes more signals lead.
            let points = points(unit, thresholds) + OWNERSHIP_POINTS * logistic(estimate);
            points / (points + POINTS_AT_MIDDLE)
        }
        ScoreBand::Agreeing | ScoreBand::Rest => {
            logistic(estimate + AGREEMENT_WEIGHT * agreeing_signals(unit, thresholds) as f64)
        }
    };
    BAND_WIDTH * (f64::from(band as u8) + place_in_band)
}

fn band_of(unit: &CodeUnit<'_>, by: RankBy, thresholds: SignalThresholds) -> ScoreBand {
    let fixes = unit.fixes.map_or(0, |tally| tally.count());
    let keeps_breaking = match by {
        RankBy::File => fixes >= MIN_REPEATED_FILE_FIXES,
        RankBy::Symbol => fixes >= MIN_REPEATED_FUNCTION_FIXES,
    };
    let is_short_file = by == RankBy::File && unit.lines < MIN_LINES_OF_LONG_FILE;
    let has_enough_fixes = if is_short_file {
        keeps_breaking
    } else {
        fixes > 0
    };

    if has_enough_fixes && Signal::fired_by(unit, thresholds).count() >= MIN_SIGNALS_TO_LEAD {
        ScoreBand::Leading
    } else if keeps_breaking {
        ScoreBand::KeepsBreaking
    } else if by == RankBy::Symbol && agreeing_signals(unit, thresholds) >= MIN_AGREEING_SIGNALS {
        ScoreBand::Agreeing
    } else {
        ScoreBand::Rest
    }
}

/// A point for each signal and for each doubling of the fixes: 4 fixes with churn and complexity
/// make 3 + 2 points.
fn points(unit: &CodeUnit<'_>, thresholds: SignalThresholds) -> f64 {
    let mut points = agreeing_signals(unit, thresholds) as f64;
    if Signal::Ownership.fires(unit, thresholds) {
        points += OWNERSHIP_POINTS;
    }
    if let Some(tally) = unit.fixes {
        points += (tally.count() as f64).log2();
    }
    points
}

/// How many signals other than ownership fire.
fn agreeing_signals(unit: &CodeUnit<'_>, thresholds: SignalThresholds) -> usize {
    Signal::fired_by(unit, thresholds)
        .filter(|signal| *signal != Signal::Ownership)
        .count()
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
