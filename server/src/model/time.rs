//! The as-of moment, the window that ends there, and ages. Times are seconds since 1970, in UTC.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, NaiveDate, NaiveDateTime, SecondsFormat, Utc};
use serde::Serialize;

use super::text::count;

pub const DAY: i64 = 86_400;

pub fn now() -> i64 {
    Utc::now().timestamp()
}

fn utc(time: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(time, 0).unwrap_or_default()
}

/// `2026-03-01`
pub fn date(time: i64) -> String {
    utc(time).date_naive().to_string()
}

/// `2026-03-01T12:00:00Z`
pub fn timestamp(time: i64) -> String {
    utc(time).to_rfc3339_opts(SecondsFormat::Secs, true)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AsOf {
    #[default]
    Now,
    Tip,
    Date(i64),
}

impl FromStr for AsOf {
    type Err = String;

    /// A bare date means the end of that day, so that the day's own commits count.
    fn from_str(text: &str) -> Result<AsOf, String> {
        let day = || NaiveDate::from_str(text).ok()?.and_hms_opt(23, 59, 59);
        let local = || NaiveDateTime::from_str(text).ok().or_else(day);
        match text {
            "" | "now" => Ok(AsOf::Now),
            "tip" => Ok(AsOf::Tip),
            _ => (DateTime::parse_from_rfc3339(text)
                .ok()
                .map(|time| time.timestamp()))
            .or_else(|| Some(local()?.and_utc().timestamp()))
            .map(AsOf::Date)
            .ok_or_else(|| "expected now, tip or a date such as 2026-03-01".to_owned()),
        }
    }
}

/// Whole days between an event and the as-of moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Age(pub u32);

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, unit) = match self.0 {
            0 => return f.write_str("today"),
            1 => return f.write_str("yesterday"),
            days @ 2..7 => (days, "day"),
            days @ 7..60 => (days / 7, "week"),
            days @ 60..730 => (days / 30, "month"),
            days => (days / 365, "year"),
        };
        write!(f, "{} ago", count(number as usize, unit))
    }
}

/// Everything that turns commit times into numbers, fixed for one answer.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub as_of: AsOf,
    pub moment: i64,
    pub window_days: u32,
    pub half_life_days: f64,
    pub magnet_mass: f64,
}

impl Clock {
    pub fn window_start(&self) -> i64 {
        self.moment - i64::from(self.window_days) * DAY
    }

    /// The last commit time that exists for this answer. Only an explicit date leaves commits out.
    pub fn until(&self) -> i64 {
        if let AsOf::Date(time) = self.as_of {
            time
        } else {
            i64::MAX
        }
    }

    pub fn in_window(&self, time: i64) -> bool {
        (self.window_start()..=self.until()).contains(&time)
    }

    pub fn age(&self, time: i64) -> Age {
        Age((self.moment.saturating_sub(time) / DAY).clamp(0, i64::from(u32::MAX)) as u32)
    }

    /// What an event at `time` adds to a mass.
    pub fn weight(&self, time: i64) -> f64 {
        0.5_f64.powf(f64::from(self.age(time).0) / self.half_life_days)
    }

    /// The date that every surface must state, unless the moment is now.
    pub fn as_of_date(&self) -> Option<String> {
        (self.as_of != AsOf::Now).then(|| date(self.moment))
    }

    /// ", as of DATE" or nothing, to end a sentence with.
    pub fn as_of_suffix(&self) -> String {
        self.as_of_date()
            .map(|date| format!(", as of {date}"))
            .unwrap_or_default()
    }

    /// The window's length in words: "6 months".
    pub fn window(&self) -> String {
        match self.window_days as usize {
            days @ 60.. if days % 30 == 0 => count(days / 30, "month"),
            365 => "12 months".to_owned(),
            days @ 730.. if days % 365 == 0 => count(days / 365, "year"),
            days => count(days, "day"),
        }
    }
}
