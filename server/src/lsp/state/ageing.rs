//! When the numbers of a view change although nothing was committed.

use std::time::{Duration, Instant};

use super::document::Document;
use crate::model::{self, AsOf, Clock, DAY};

/// The longest time that the counts of files which are not open go without ageing.
const MAX_SECONDS_WITHOUT_AGEING: i64 = 300;

/// The next moment, in seconds since 1970, at which a view must be read anew.
pub struct NextAgeing(i64);

impl NextAgeing {
    /// A fix of 14:30 gets a day older at each 14:30. This counts from the view's own moment and
    /// not from now, so that a change which fell while the view was being built is not missed.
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
        Some(NextAgeing(clock.moment + seconds))
    }

    pub fn has_come(&self) -> bool {
        self.0 <= model::now()
    }

    pub fn deadline(&self) -> Instant {
        // The system's clock may have been set back.
        let seconds = (self.0 - model::now()).clamp(0, MAX_SECONDS_WITHOUT_AGEING);
        Instant::now() + Duration::from_secs(seconds as u64)
    }
}
