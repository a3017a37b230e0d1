//! Counts, mass and the magnet, and the one wording that states them.
//!
//! The recency contract lives here: a `Tally` exists only with a fix in the window, and a `Magnet`
//! only as part of one, so neither can be built, serialised or shown without its last fix's age.

use schemars::JsonSchema;
use serde::Serialize;

use super::text::{count, plain};
use super::{Age, Clock, timestamp};

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    count: usize,
    mass: f64,
    last_fix_at: i64,
    clock: Clock,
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
        (tally.count > 0).then_some(tally)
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
        // Six fixes of one half-life each must reach 3.0, whatever the rounding.
        (self.mass + 1e-9 >= self.clock.magnet_mass).then(|| Magnet {
            last_fix: self.last_fix(),
        })
    }

    fn sentence(&self, subject: &str, remarks: &str) -> String {
        format!(
            "{} has been bug-fixed {}x in the last {}, last {}{remarks}{}.",
            plain(subject),
            self.count,
            self.clock.window(),
            self.last_fix(),
            self.clock.as_of_suffix(),
        )
    }

    pub fn file_line(&self, path: &str, mostly_in: Option<&str>) -> String {
        let magnet = self.magnet().map_or("", |_| " (bug magnet)");
        let mostly = mostly_in.map(|name| format!("; mostly in {}", plain(name)));
        self.sentence(path, &format!("{magnet}{}", mostly.unwrap_or_default()))
    }

    pub fn symbol_line(&self, name: &str) -> String {
        self.sentence(name, "")
    }

    fn label(&self, remarks: &str) -> String {
        let as_of = self
            .clock
            .as_of_date()
            .map(|date| format!(" · as of {date}"));
        let fixes = count(self.count, "fix");
        format!(
            "{fixes} · last {}{remarks}{}",
            self.last_fix(),
            as_of.unwrap_or_default()
        )
    }

    /// "4 fixes · last 2 weeks ago"
    pub fn symbol_label(&self) -> String {
        self.label("")
    }

    /// "File: 5 fixes · last 2 weeks ago · bug magnet"
    pub fn file_label(&self) -> String {
        format!(
            "File: {}",
            self.label(self.magnet().map_or("", |_| " · bug magnet"))
        )
    }
}

/// A file's JSON fields, to be flattened into an object; zeros and nulls without a fix.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Numbers {
    fix_count: usize,
    fix_mass: f64,
    last_fix_days_ago: Option<Age>,
    last_fix_at: Option<String>,
    bug_magnet: bool,
}

impl Numbers {
    pub fn of(tally: Option<Tally>) -> Numbers {
        let tally = tally.as_ref();
        Numbers {
            fix_count: tally.map_or(0, Tally::count),
            fix_mass: (tally.map_or(0.0, Tally::mass) * 1e6).round() / 1e6,
            last_fix_days_ago: tally.map(Tally::last_fix),
            last_fix_at: tally.map(|tally| timestamp(tally.last_fix_at)),
            bug_magnet: tally.and_then(Tally::magnet).is_some(),
        }
    }
}
