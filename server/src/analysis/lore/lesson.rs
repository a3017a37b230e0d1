//! The one thing that a commit teaches: its best sentence, or else its subject.

use std::collections::BTreeSet;

use super::answer::LessonSource;
use super::commits::FolderCommit;
use super::explanation::{PLAIN_SENTENCE, ScoredText, best_explanation};
use super::section::Section;
use super::wording::key_words;
use crate::message;
use crate::model::DAY;

/// Whatever a revert says of itself is its reason, so it scores this much more.
const REVERT_BONUS: f32 = 1.5;
/// A subject scores a little for each of its first few key words, and needs at least two.
const SCORE_PER_SUBJECT_WORD: f32 = 0.05;
const MAX_SCORED_SUBJECT_WORDS: usize = 8;
const MIN_SUBJECT_WORDS: usize = 2;
/// Any sentence tells more than a subject does, so this is above the best score of a subject.
const MIN_SENTENCE_SCORE: f32 = 0.45;

/// What a lesson would lose if its commit changed only files outside the folder.
const OUTSIDE_FOLDER_PENALTY: f32 = 1.5;
/// What a lesson loses for each of its first few years.
const PENALTY_PER_YEAR: f32 = 0.3;
const MAX_PENALISED_YEARS: f32 = 3.0;

pub struct Lesson<'a> {
    /// The commit that teaches it.
    pub origin: &'a FolderCommit,
    pub section: Section,
    pub source: LessonSource,
    pub text: String,
    /// How much the text explains, by its words alone.
    pub score: f32,
    pub key_words: BTreeSet<String>,
}

impl<'a> Lesson<'a> {
    /// Returns `None` for a commit that teaches nothing.
    pub fn of(origin: &'a FolderCommit) -> Option<Lesson<'a>> {
        let section = origin
            .texts
            .iter()
            .find_map(|text| Section::of(&text.title, &text.body, origin.is_fix))?;
        Lesson::from_bodies(origin, section).or_else(|| Lesson::from_titles(origin, section))
    }

    /// The best sentence of the commit's message and of its pull request.
    fn from_bodies(origin: &'a FolderCommit, section: Section) -> Option<Lesson<'a>> {
        let mut best: Option<Lesson<'a>> = None;
        for text in &origin.texts {
            if let Some(sentence) = best_explanation(&text.title, &text.body, section)
                && best.as_ref().is_none_or(|best| sentence.score > best.score)
            {
                best = Some(Lesson::new(origin, section, text.source, sentence));
            }
        }
        let mut lesson = best?;
        lesson.score = match section {
            Section::AntiPatterns => (lesson.score + REVERT_BONUS).max(PLAIN_SENTENCE),
            _ => lesson.score.max(MIN_SENTENCE_SCORE),
        };
        Some(lesson)
    }

    /// The first title that says anything.
    fn from_titles(origin: &'a FolderCommit, section: Section) -> Option<Lesson<'a>> {
        let mut titles = origin.texts.iter().map(|text| text.title.as_str());
        let title = titles.find_map(score_title)?;
        Some(Lesson::new(origin, section, LessonSource::Subject, title))
    }

    fn new(
        origin: &'a FolderCommit,
        section: Section,
        source: LessonSource,
        scored: ScoredText,
    ) -> Lesson<'a> {
        Lesson {
            origin,
            section,
            source,
            key_words: key_words(&scored.text),
            text: scored.text,
            score: scored.score,
        }
    }

    /// How telling the lesson is before its code is looked at: by its words, by how much of its
    /// commit lies in the folder, and by its age at `moment`.
    pub fn merit(&self, moment: i64) -> f32 {
        let days = (moment - self.origin.commit.time).max(0) / DAY;
        let years = days as f32 / 365.0;
        let share_outside = 1.0 - self.origin.share_in_folder;
        self.score
            - OUTSIDE_FOLDER_PENALTY * share_outside
            - PENALTY_PER_YEAR * years.min(MAX_PENALISED_YEARS)
    }
}

/// Returns `None` for a title that says nothing, such as "Fix bug".
fn score_title(title: &str) -> Option<ScoredText> {
    let reverted_title = message::reverted_subject(title);
    let headline = message::headline(reverted_title.unwrap_or(title));
    let word_count = key_words(&headline).len();
    if word_count < MIN_SUBJECT_WORDS {
        return None;
    }
    let text = match reverted_title {
        Some(_) => format!("Reverted without a stated reason: {headline}"),
        None => headline,
    };
    Some(ScoredText {
        text,
        score: SCORE_PER_SUBJECT_WORD * word_count.min(MAX_SCORED_SUBJECT_WORDS) as f32,
    })
}
