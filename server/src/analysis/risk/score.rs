//! Folds a unit's signals into one score from 0 to 100.
//!
//! The weights are a Poisson regression on later fixes, rounded, with no signal allowed to count against a unit.
//! A file's score estimates its fixes, a function's its fixes per line. `benches/ranking.rs` tests both.

use super::By;
use super::signals::{Signal, Triggers};
use super::survey::Unit;

/// A file that was added within two half-lives is still new.
const NEW: f64 = 0.25;

/// What each quantity adds, with its weight for a file and for a function.
fn terms(unit: &Unit<'_>, has_one_owner: bool) -> [(f64, [f64; 2]); 12] {
    let (file, log) = (&unit.file, f64::ln_1p);
    [
        (1.0, [-6.0, 0.0]),
        (log(Signal::Fixes.strength(unit)), [0.1, 0.15]),
        (log(unit.churn.weighted), [0.2, 0.4]),
        (log(unit.peak.into()), [0.2, 0.1]),
        (log(Signal::Coupling.strength(unit)), [0.1, 0.05]),
        (f64::from(has_one_owner), [0.05, 0.05]),
        (log(unit.lines.into()), [0.65, -0.15]),
        (log(file.fix_mass), [0.0, 0.1]),
        (log(file.churn), [0.0, 0.15]),
        (log(file.lines.into()), [0.0, -0.15]),
        (log(file.earlier_changes as f64), [0.15, 0.2]),
        (file.novelty, [0.7, 1.2]),
    ]
}

/// Over 50 where several signals agree; 0 where none fires and the file is quiet.
pub fn score(unit: &Unit<'_>, by: By, triggers: Triggers<'_>) -> f64 {
    let fired = Signal::ALL
        .into_iter()
        .filter(|signal| signal.fires(unit, triggers))
        .count();
    if fired == 0 && unit.file.churn == 0.0 && unit.file.novelty < NEW {
        return 0.0;
    }
    let has_one_owner = Signal::Ownership.fires(unit, triggers);
    let column = usize::from(by == By::Symbol);
    let sum: f64 = terms(unit, has_one_owner)
        .iter()
        .map(|(value, weights)| value * weights[column])
        .sum();
    // Nearly all rarely changed code has one owner, so that is no second opinion.
    let agree = fired - usize::from(has_one_owner) >= 2;
    50.0 * (f64::from(agree) + 1.0 / (1.0 + (-sum).exp()))
}
