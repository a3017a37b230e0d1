//! Turns lessons into findings: located in today's code, free of repeats, the most telling first.
//!
//! A *lesson* is the one sentence that is quoted from a commit's message or pull request. Its
//! *merit* is a score for how much it tells.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::answer::{Confidence, Finding};
use super::lesson::Lesson;
use super::location::{LessonLocation, locate};
use super::section::Section;
use crate::history::{History, Node};
use crate::message;
use crate::model::{Id, date, text};

/// What a lesson loses if its code has been rewritten since, as it may no longer be true.
const REWRITTEN_PENALTY: f32 = 2.0;
/// A commit with less than this share of its files in the folder mostly tells of other code.
const MIN_SHARE_IN_FOLDER: f32 = 0.5;
/// What a lesson loses if it has no function, as a reader must then search the file for its code.
const NO_FUNCTION_PENALTY: f32 = 1.0;
/// What a lesson gains for each of the first few other commits that say the same.
const BONUS_PER_REPEAT: f32 = 0.2;
const MAX_REWARDED_REPEATS: usize = 3;
/// What each further finding of a section loses, so that one section cannot crowd out the others.
const CROWDING_PENALTY: f32 = 0.08;

/// Two lessons about the same code are one if they have this share of their key words in common.
const ALIKE_IN_ONE_PLACE: f32 = 0.6;
/// Two lessons about different code must have more in common to be one.
const ALIKE_ANYWHERE: f32 = 0.85;

/// Longer texts are cut, so that each fits into a cell of a table.
const MAX_FINDING_CHARS: usize = 500;
const MAX_HEADLINE_CHARS: usize = 100;

struct RankedLesson<'a> {
    lesson: &'a Lesson<'a>,
    location: LessonLocation,
    /// The merge that brought its commit in.
    merge: Option<Node>,
    confidence: Confidence,
    merit: f32,
    /// The other commits that say the same.
    repeats: Vec<Id>,
}

pub fn rank(history: &History<'_>, lessons: &[Lesson<'_>], folder: &str) -> Vec<Finding> {
    let mut located: Vec<RankedLesson<'_>> = lessons
        .par_iter()
        .filter_map(|lesson| RankedLesson::locate(history, lesson, folder))
        .collect();
    sort_best_first(&mut located);

    let mut distinct = merge_repeats(located);
    let mut crowding: BTreeMap<Section, f32> = BTreeMap::new();
    for ranked in &mut distinct {
        let bonus = BONUS_PER_REPEAT * ranked.repeats.len().min(MAX_REWARDED_REPEATS) as f32;
        let penalty = crowding.entry(ranked.lesson.section).or_default();
        ranked.merit += bonus - *penalty;
        *penalty += CROWDING_PENALTY;
    }
    sort_best_first(&mut distinct);
    distinct
        .into_iter()
        .map(RankedLesson::into_finding)
        .collect()
}

fn sort_best_first(lessons: &mut [RankedLesson<'_>]) {
    lessons.sort_by(|a, b| {
        let by_confidence = b.confidence.cmp(&a.confidence);
        by_confidence.then(b.merit.total_cmp(&a.merit))
    });
}

/// Keeps the first of each group of lessons that say the same, with the commits of the others.
fn merge_repeats(lessons: Vec<RankedLesson<'_>>) -> Vec<RankedLesson<'_>> {
    let mut distinct: Vec<RankedLesson<'_>> = Vec::new();
    for ranked in lessons {
        match distinct.iter_mut().find(|kept| kept.says_the_same(&ranked)) {
            Some(earlier) => earlier.repeats.push(ranked.lesson.origin.commit.id),
            None => distinct.push(ranked),
        }
    }
    distinct
}

impl<'a> RankedLesson<'a> {
    /// Returns `None` if what the lesson speaks of is gone.
    fn locate(history: &History<'_>, lesson: &'a Lesson<'a>, folder: &str) -> Option<Self> {
        let location = locate(history, lesson, folder)?;
        let mut merit = lesson.merit(history.scope.clock.moment);
        let mut confidence = lesson.confidence;
        if !location.is_intact {
            confidence = Confidence::Low;
            merit -= REWRITTEN_PENALTY;
        }
        if lesson.origin.share_in_folder < MIN_SHARE_IN_FOLDER && !location.is_named {
            confidence = Confidence::Low;
        }
        if location.function.is_none() {
            merit -= NO_FUNCTION_PENALTY;
        }
        let branch = history.branch(lesson.origin.node);
        Some(RankedLesson {
            lesson,
            location,
            merge: branch.and_then(|branch| branch.merge),
            confidence,
            merit,
            repeats: Vec::new(),
        })
    }

    fn says_the_same(&self, other: &RankedLesson<'_>) -> bool {
        let ours = &self.lesson.key_words;
        let theirs = &other.lesson.key_words;
        if ours == theirs {
            return true;
        }
        if self.lesson.section != other.lesson.section {
            return false;
        }
        let in_common =
            ours.intersection(theirs).count() as f32 / ours.union(theirs).count() as f32;

        let is_same_place = self.location.path == other.location.path
            && self.location.function == other.location.function;
        if !is_same_place {
            return in_common >= ALIKE_ANYWHERE;
        }
        let is_same_branch = self.merge.is_some() && self.merge == other.merge;
        is_same_branch || in_common >= ALIKE_IN_ONE_PLACE
    }

    fn into_finding(self) -> Finding {
        let lesson = self.lesson;
        let commit = &lesson.origin.commit;
        let headline = message::headline(&message::shown_subject(commit));
        Finding {
            section: lesson.section,
            commit: commit.id,
            finding: text::clip(&lesson.text, MAX_FINDING_CHARS).into_owned(),
            fixed: lesson.is_fixed,
            confidence: self.confidence,
            function: self.location.function,
            display_name: self.location.display_name,
            path: self.location.path,
            headline: text::clip(&headline, MAX_HEADLINE_CHARS).into_owned(),
            date: date(commit.time),
            source: lesson.source,
            pull_request: lesson.origin.pull_request,
            also: self.repeats,
        }
    }
}
