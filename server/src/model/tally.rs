//! Counts, mass and the magnet, and the one wording that states them.
//!
//! The *mass* of some fixes is the sum of their weights: a fix weighs 1 today, and half as much
//! with each half-life. A file whose mass reaches a threshold is a bug *magnet*.
//!
//! No count is shown without its recency. A `Tally` exists only with a fix in the window, and a
//! `Magnet` only as part of one, so neither can be built or shown without its last fix's age.

use schemars::JsonSchema;
use serde::Serialize;

use super::text::{count, printable};
use super::time::{Age, Clock, timestamp};

/// Six fixes of one half-life each must reach a mass of 3.0, whatever the rounding.
const MASS_TOLERANCE: f64 = 1e-9;
/// JSON gives a mass to six decimal places.
const MASS_ROUNDING: f64 = 1e6;

/// The fixes of one file or symbol within the window: at least one.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    count: usize,
    /// The sum of the fixes' weights, which halve with each half-life.
    mass: f64,
    last_fix_at: i64,
    clock: Clock,
}

impl Tally {
    /// Sums the fixes at `times` that fall in the window; `None` when none does.
    pub fn of(times: impl IntoIterator<Item = i64>, clock: &Clock) -> Option<Tally> {
        let mut tally = Tally {
            count: 0,
            mass: 0.0,
            last_fix_at: i64::MIN,
            clock: *clock,
        };
        for time in times.into_iter().filter(|time| clock.in_window(*time)) {
            tally.count += 1;
            tally.mass += clock.weight(time);
            tally.last_fix_at = tally.last_fix_at.max(time);
        }
        if tally.count == 0 { None } else { Some(tally) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn mass(&self) -> f64 {
        self.mass
    }

    pub fn last_fix_at(&self) -> i64 {
        self.last_fix_at
    }

    pub fn last_fix(&self) -> Age {
        self.clock.age(self.last_fix_at)
    }

    pub fn magnet(&self) -> Option<Magnet> {
        if self.mass + MASS_TOLERANCE < self.clock.magnet_mass {
            return None;
        }
        Some(Magnet {
            last_fix: self.last_fix(),
        })
    }

    /// "pay.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago (bug magnet); mostly in
    /// tax."
    pub fn file_line(&self, path: &str, mostly_in: Option<&str>) -> String {
        let mut remarks = String::new();
        if self.magnet().is_some() {
            remarks.push_str(" (bug magnet)");
        }
        if let Some(name) = mostly_in {
            remarks.push_str("; mostly in ");
            remarks.push_str(&printable(name));
        }
        self.sentence(path, &remarks)
    }

    /// "tax has been bug-fixed 4x in the last 6 months, last 2 weeks ago."
    pub fn symbol_line(&self, name: &str) -> String {
        self.sentence(name, "")
    }

    /// "File: 5 fixes · last 2 weeks ago · bug magnet"
    pub fn file_label(&self) -> String {
        let remarks = if self.magnet().is_some() {
            " · bug magnet"
        } else {
            ""
        };
        format!("File: {}", self.label(remarks))
    }

    /// "4 fixes · last 2 weeks ago"
    pub fn symbol_label(&self) -> String {
        self.label("")
    }

    fn sentence(&self, subject: &str, remarks: &str) -> String {
        format!(
            "{} has been bug-fixed {}x in the last {}, {}{remarks}{}.",
            printable(subject),
            self.count,
            self.clock.window(),
            self.last_fix().as_latest(),
            self.clock.as_of_suffix(),
        )
    }

    fn label(&self, remarks: &str) -> String {
        let fixes = count(self.count, "fix");
        let label = format!("{fixes} · {}{remarks}", self.last_fix().as_latest());
        match self.clock.as_of_date() {
            Some(date) => format!("{label} · as of {date}"),
            None => label,
        }
    }
}

/// Proof that a file's mass has reached the threshold.
#[derive(Clone, Copy, Debug)]
pub struct Magnet {
    last_fix: Age,
}

impl Magnet {
    pub fn last_fix(self) -> Age {
        self.last_fix
    }
}

/// A file's JSON fields, to be flattened into an object; zeros and nulls without a fix.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "Numbers")]
pub struct FixNumbers {
    fix_count: usize,
    fix_mass: f64,
    last_fix_days_ago: Option<Age>,
    last_fix_at: Option<String>,
    bug_magnet: bool,
}

impl FixNumbers {
    pub fn of(tally: Option<Tally>) -> FixNumbers {
        let Some(tally) = tally else {
            return FixNumbers::default();
        };
        FixNumbers {
            fix_count: tally.count,
            fix_mass: (tally.mass * MASS_ROUNDING).round() / MASS_ROUNDING,
            last_fix_days_ago: Some(tally.last_fix()),
            last_fix_at: Some(timestamp(tally.last_fix_at)),
            bug_magnet: tally.magnet().is_some(),
        }
    }
}
