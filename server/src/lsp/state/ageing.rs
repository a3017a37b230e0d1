//! When the numbers in the editor change although nothing was committed: fixes get older, so
//! "last 6 days ago" turns into a week, and the oldest fixes leave the window.

use std::time::{Duration, Instant};

use super::document::Document;
use crate::model::{self, AsOf, Clock, DAY};

/// The longest time that the fix counts of files which are not open go without an update.
const MAX_SECONDS_WITHOUT_AGEING: i64 = 300;

/// The next moment at which a repository's fix counts must be read anew.
pub struct NextAgeing {
    unix_seconds: i64,
}

impl NextAgeing {
    /// A fix of 14:30 gets a day older at each 14:30. The wait starts at the moment of `clock`
    /// and not now, so that a change which fell while the fixes were being counted is not missed.
    /// `None` if the window ends at a fixed date.
    pub fn of<'a>(
        clock: &Clock,
        documents: impl Iterator<Item = &'a Document>,
    ) -> Option<NextAgeing> {
        if clock.as_of != AsOf::Now {
            return None;
        }
        let mut seconds = MAX_SECONDS_WITHOUT_AGEING;
        for layout in documents.filter_map(Document::layout) {
            for time in &layout.counts.fix_times {
                seconds = seconds.min((time - clock.moment).rem_euclid(DAY) + 1);
            }
        }
        Some(NextAgeing {
            unix_seconds: clock.moment + seconds,
        })
    }

    pub fn has_come(&self) -> bool {
        self.unix_seconds <= model::now()
    }

    pub fn deadline(&self) -> Instant {
        // The system's clock may have been set back.
        let seconds = (self.unix_seconds - model::now()).clamp(0, MAX_SECONDS_WITHOUT_AGEING);
        Instant::now() + Duration::from_secs(seconds as u64)
    }
}
