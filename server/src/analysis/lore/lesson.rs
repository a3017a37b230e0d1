//! The one thing that a commit teaches: its best sentence, or else its subject.

use std::collections::BTreeSet;

use super::answer::{Confidence, LessonSource};
use super::commits::{CommitText, FolderCommit};
use super::confidence::confidence_in_wording;
use super::explanation::{PLAIN_SENTENCE, explanations};
use super::section::{Section, purpose_of};
use super::tense::{Tense, is_imperative, tenses};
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
    /// The text describes the code before the commit.
    pub is_fixed: bool,
    /// By its words alone. It is lower in the end if the code has changed since.
    pub confidence: Confidence,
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
            for lesson in Lesson::all_in(origin, text, section) {
                if best.as_ref().is_none_or(|best| lesson.beats(best)) {
                    best = Some(lesson);
                }
            }
        }
        let mut lesson = best?;
        lesson.score = match section {
            Section::AntiPatterns => (lesson.score + REVERT_BONUS).max(PLAIN_SENTENCE),
            _ => lesson.score.max(MIN_SENTENCE_SCORE),
        };
        Some(lesson)
    }

    /// A lesson for each sentence that explains something, and whose tense is known.
    fn all_in(origin: &'a FolderCommit, text: &CommitText, section: Section) -> Vec<Lesson<'a>> {
        let purpose = purpose_of(&text.title, section, origin.is_fix);
        let paragraphs = message::sentences_by_paragraph(&text.body);
        let tenses = tenses(&paragraphs, purpose);

        let mut lessons = Vec::new();
        for explanation in explanations(&text.title, &paragraphs.concat(), section) {
            let quoted = &tenses[explanation.positions];
            // A revert's reason is quoted in any case, as it is about the change that is gone.
            if quoted.contains(&Tense::Unknown) && section != Section::AntiPatterns {
                continue;
            }
            let tense = if quoted.iter().all(|tense| *tense == Tense::Today) {
                Tense::Today
            } else {
                Tense::Before
            };
            lessons.push(Lesson {
                origin,
                section,
                source: text.source,
                is_fixed: tense == Tense::Before,
                confidence: confidence_in_wording(&explanation.text, tense, section),
                key_words: key_words(&explanation.text),
                text: explanation.text,
                score: explanation.score,
            });
        }
        lessons
    }

    fn beats(&self, other: &Lesson<'_>) -> bool {
        if self.confidence != other.confidence {
            return self.confidence > other.confidence;
        }
        self.score > other.score
    }

    /// The first title that says anything. One such as "Fix bug" does not.
    fn from_titles(origin: &'a FolderCommit, section: Section) -> Option<Lesson<'a>> {
        for CommitText { title, .. } in &origin.texts {
            let reverted_title = message::reverted_subject(title);
            let headline = message::headline(reverted_title.unwrap_or(title));
            let word_count = key_words(&headline).len();
            if word_count < MIN_SUBJECT_WORDS {
                continue;
            }
            // Without its "fix:", the subject "fix: refunds are paid twice" is a claim about today.
            let is_fixed = origin.is_fix && reverted_title.is_none() && !is_imperative(&headline);
            let text = match reverted_title {
                Some(_) => format!("Reverted without a stated reason: {headline}"),
                None => headline,
            };
            return Some(Lesson {
                origin,
                section,
                source: LessonSource::Subject,
                is_fixed,
                confidence: Confidence::Low,
                key_words: key_words(&text),
                text,
                score: SCORE_PER_SUBJECT_WORD * word_count.min(MAX_SCORED_SUBJECT_WORDS) as f32,
            });
        }
        None
    }

    /// How telling the lesson is before its code is looked at: by its words, by how much of its
    /// commit lies in the folder, and by its age at `moment`.
    pub fn merit(&self, moment: i64) -> f32 {
        let days = (moment / DAY - self.origin.commit.time / DAY).max(0);
        let years = days as f32 / 365.0;
        let share_outside = 1.0 - self.origin.share_in_folder;
        self.score
            - OUTSIDE_FOLDER_PENALTY * share_outside
            - PENALTY_PER_YEAR * years.min(MAX_PENALISED_YEARS)
    }
}
