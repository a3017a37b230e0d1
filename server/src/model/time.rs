//! The as-of moment, the window that ends there, and ages. Times are seconds since 1970, in UTC.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, NaiveDate, NaiveDateTime, SecondsFormat, Utc};
use serde::Serialize;

use super::text::count;

/// The length of a day, in seconds.
pub const DAY: i64 = 86_400;

const WEEK_DAYS: u32 = 7;
const MONTH_DAYS: u32 = 30;
const YEAR_DAYS: u32 = 365;
/// Months and years are used from two on, since "1 month" would be too rough for 59 days.
const TWO_MONTHS: u32 = 2 * MONTH_DAYS;
const TWO_YEARS: u32 = 2 * YEAR_DAYS;
/// A silence bends an answer once it fills this share of the window, or has taken so many
/// half-lives off every mass. By default both are 45 days.
const QUIET_SHARE_OF_WINDOW: f64 = 0.25;
const QUIET_HALF_LIVES: f64 = 0.5;
/// A week without a commit is no silence, however short the window is.
const MIN_QUIET_DAYS: f64 = 7.0;

/// Everything that turns commit times into numbers, fixed for one answer.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// What the user asked for.
    pub as_of: AsOf,
    /// The time that `as_of` stands for. The window ends here, and ages are counted to here.
    pub moment: i64,
    pub window_days: u32,
    pub half_life_days: f64,
    /// The mass (the sum of its fixes' weights) at which a file is flagged as a bug magnet.
    pub magnet_mass: f64,
    /// The time of the head, if there is one.
    pub newest_commit: Option<i64>,
}

impl Clock {
    pub fn window_start(&self) -> i64 {
        self.moment - i64::from(self.window_days) * DAY
    }

    /// The last commit time that exists for this answer. Only an explicit date leaves commits out.
    pub fn until(&self) -> i64 {
        match self.as_of {
            AsOf::Date(time) => time,
            AsOf::Now | AsOf::Tip => i64::MAX,
        }
    }

    pub fn in_window(&self, time: i64) -> bool {
        (self.window_start()..=self.until()).contains(&time)
    }

    /// An event that is dated in the future counts as today's.
    pub fn age(&self, time: i64) -> Age {
        let days = self.moment.saturating_sub(time) / DAY;
        Age {
            days: days.clamp(0, i64::from(u32::MAX)) as u32,
            is_counted_from_now: self.as_of == AsOf::Now,
            time: time.min(self.moment),
        }
    }

    /// What an event at `time` adds to a mass: 1 today, and half as much with each half-life.
    pub fn weight(&self, time: i64) -> f64 {
        let days = self.age(time).days();
        0.5_f64.powf(f64::from(days) / self.half_life_days)
    }

    /// The time of the newest commit, if it is old enough to bend an answer. A clone that was not
    /// pulled, or a project at rest, has fewer recent fixes without getting any better.
    pub fn quiet_since(&self) -> Option<i64> {
        let newest = self.newest_commit?;
        let quiet_days = (f64::from(self.window_days) * QUIET_SHARE_OF_WINDOW)
            .min(self.half_life_days * QUIET_HALF_LIVES)
            .max(MIN_QUIET_DAYS);
        if f64::from(self.age(newest).days()) < quiet_days {
            return None;
        }
        Some(newest)
    }

    /// The sentence that every surface gives on a quiet history.
    pub fn quiet_note(&self) -> Option<String> {
        Some(self.describe_silence(self.quiet_since()?))
    }

    /// The same for an answer that looks fixes up and counts none, so that `--as-of tip` would not
    /// mend it.
    pub fn unknown_fixes_note(&self) -> Option<String> {
        let day = date(self.quiet_since()?);
        Some(format!(
            "The newest commit is from {day}, so no later fix is known here."
        ))
    }

    /// Says that there is no commit after the time `newest`, and how to count back from then.
    pub fn describe_silence(&self, newest: i64) -> String {
        let age = if newest < self.window_start() {
            format!("is older than the window of {}", self.window())
        } else {
            format!("was made {}, so recent counts are low", self.age(newest))
        };
        format!(
            "The newest commit ({}) {age}; use --as-of tip to count back from it.",
            date(newest)
        )
    }

    /// The date that every surface must state, unless the moment is now.
    pub fn as_of_date(&self) -> Option<String> {
        match self.as_of {
            AsOf::Now => None,
            AsOf::Tip | AsOf::Date(_) => Some(date(self.moment)),
        }
    }

    /// ", as of DATE" or nothing, to end a sentence with.
    pub fn as_of_suffix(&self) -> String {
        match self.as_of_date() {
            Some(date) => format!(", as of {date}"),
            None => String::new(),
        }
    }

    /// The window's length in words: "6 months".
    pub fn window(&self) -> String {
        let days = self.window_days;
        if days >= TWO_MONTHS && days.is_multiple_of(MONTH_DAYS) {
            count((days / MONTH_DAYS) as usize, "month")
        } else if days == YEAR_DAYS {
            "12 months".to_owned()
        } else if days >= TWO_YEARS && days.is_multiple_of(YEAR_DAYS) {
            count((days / YEAR_DAYS) as usize, "year")
        } else {
            count(days as usize, "day")
        }
    }
}

/// The moment at which an answer is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AsOf {
    #[default]
    Now,
    /// The time of the head commit.
    Tip,
    Date(i64),
}

impl FromStr for AsOf {
    type Err = String;

    fn from_str(text: &str) -> Result<AsOf, String> {
        match text {
            "" | "now" => Ok(AsOf::Now),
            "tip" => Ok(AsOf::Tip),
            _ => match parse_time(text) {
                Some(time) => Ok(AsOf::Date(time)),
                None => Err("expected now, tip or a date such as 2026-03-01".to_owned()),
            },
        }
    }
}

/// A time without a zone is in UTC. A bare date means the end of that day, so that the day's own
/// commits count.
fn parse_time(text: &str) -> Option<i64> {
    // The parsers would take `25-12-26` for a day of the year 25.
    let (year, _) = text.trim_start().split_once('-')?;
    if year.len() != 4 || year.starts_with(['0', '+']) {
        return None;
    }
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Some(time.timestamp());
    }
    if let Ok(time) = NaiveDateTime::from_str(text) {
        return Some(time.and_utc().timestamp());
    }
    let end_of_day = NaiveDate::from_str(text).ok()?.and_hms_opt(23, 59, 59)?;
    Some(end_of_day.and_utc().timestamp())
}

/// Whole days between an event and the as-of moment. In JSON it is that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Age {
    days: u32,
    #[serde(skip)]
    is_counted_from_now: bool,
    #[serde(skip)]
    time: i64,
}

impl Age {
    pub fn days(self) -> u32 {
        self.days
    }

    /// Words that hold for every event of this many days, whichever date it fell on.
    pub fn without_date(self) -> String {
        match self.days {
            0 if !self.is_counted_from_now => "under a day ago".to_owned(),
            1 if !self.is_counted_from_now => "1 day ago".to_owned(),
            _ => self.to_string(),
        }
    }

    /// As the age of the latest of some fixes: "last 2 weeks ago" or "most recently today".
    pub fn as_latest(self) -> String {
        if self.days < 2 && self.is_counted_from_now {
            return format!("most recently {self}");
        }
        format!("last {self}")
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = self.days();
        let span = match days {
            // As of last year, "today" would mislead.
            0 | 1 if !self.is_counted_from_now => return write!(f, "on {}", date(self.time)),
            0 => return f.write_str("today"),
            1 => return f.write_str("yesterday"),
            2..WEEK_DAYS => count(days as usize, "day"),
            WEEK_DAYS..TWO_MONTHS => count((days / WEEK_DAYS) as usize, "week"),
            TWO_MONTHS..TWO_YEARS => count((days / MONTH_DAYS) as usize, "month"),
            TWO_YEARS.. => count((days / YEAR_DAYS) as usize, "year"),
        };
        write!(f, "{span} ago")
    }
}

pub fn now() -> i64 {
    Utc::now().timestamp()
}

/// `2026-03-01`
pub fn date(time: i64) -> String {
    utc(time).date_naive().to_string()
}

/// `2026-03-01T12:00:00Z`
pub fn timestamp(time: i64) -> String {
    let writes_zone_as_z = true;
    utc(time).to_rfc3339_opts(SecondsFormat::Secs, writes_zone_as_z)
}

/// A time beyond the calendar's range is 1970.
fn utc(time: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(time, 0).unwrap_or_default()
}
