//! The words around a `systems` answer, shared by the terminal and the Markdown report.

use super::{Cited, Systems};
use crate::model::text::{count, percent};

impl Cited {
    /// The subject, with the pull request's number if it does not say so itself.
    pub fn title(&self) -> String {
        let number = self
            .pull_request
            .map(|number| format!(" (#{number})"))
            .filter(|mark| !self.subject.ends_with(mark));
        format!("{}{}", self.subject, number.unwrap_or_default())
    }
}

impl Systems {
    pub fn heading(&self) -> String {
        let label = self
            .focus
            .iter()
            .flat_map(|focus| [&focus.label, &focus.label_url])
            .flatten();
        let label = label
            .cloned()
            .reduce(|label, url| format!("{label} ({url})"))
            .map(|label| format!("{label}: "));
        format!(
            "{}{} on {} in the last {}{}; {} of all changes are fixes. Verdicts are leads: read the fixes first.",
            label.unwrap_or_default(),
            count(self.active_systems, "active system"),
            self.base.as_deref().unwrap_or("HEAD"),
            count(self.lookback_days as usize, "day"),
            self.frame
                .as_of
                .as_ref()
                .map(|date| format!(", as of {date}"))
                .unwrap_or_default(),
            percent(self.fix_share),
        )
    }

    /// Each list of commits that is not empty, with its title.
    pub fn listings(&self) -> Vec<(String, &[Cited])> {
        let fixes = self
            .systems
            .iter()
            .map(|system| (format!("Fixes in {}", system.name), &system.fixes[..]));
        let candidates = self.focus.iter().map(|focus| {
            let days = count(focus.regression_days as usize, "day");
            (
                format!("Regression candidates, unranked: every commit to the files in {days}"),
                &focus.regression_candidates[..],
            )
        });
        let matches = self
            .keyword_matches
            .iter()
            .map(|found| ("Fixes that mention a keyword".to_owned(), &found[..]));
        fixes
            .chain(candidates)
            .chain(matches)
            .filter(|(_, commits)| !commits.is_empty())
            .collect()
    }
}
