//! Recognises the lessons that a folder's AGENTS.md files have already.
//!
//! A *lesson* is the one sentence that is quoted from a commit's message or pull request. Its *key
//! words* are its words without filler such as "the" or "fix".

use std::collections::BTreeSet;

use serde::Serialize;

use super::lesson::Lesson;
use super::wording::normalised;
use crate::history::Scope;
use crate::model::{Id, text};

/// Git abbreviates a hash to no less than this, and a shorter word could match one by chance.
const MIN_HASH_LENGTH: usize = 7;
/// A text with fewer key words than this could stand in the notes by chance.
const MIN_QUOTED_KEY_WORDS: usize = 4;

/// The AGENTS.md files of a folder and of those above it, as one text.
#[derive(Serialize)]
pub struct AgentNotes {
    /// On one line, in lower case, and without Markdown's escapes and backticks.
    text: String,
}

impl AgentNotes {
    /// Prefers each file's working copy, so that a lesson is gone as soon as it has been pasted.
    pub fn read(scope: &Scope, folder: &str) -> AgentNotes {
        let mut folders = Vec::new();
        for (slash, _) in folder.match_indices('/') {
            folders.push(&folder[..slash]);
        }
        folders.push(folder);
        folders.push(""); // The root of the repository.

        let mut notes = String::new();
        for enclosing in folders {
            let path = format!("{enclosing}/AGENTS.md");
            if let Some(contents) = read_file(scope, path.trim_start_matches('/')) {
                notes.push_str(&text::decode(&contents));
                notes.push('\n');
            }
        }
        AgentNotes {
            text: normalised(&notes),
        }
    }

    /// Removes the lessons that the notes cite and returns their number. Lessons that only repeat
    /// one of those are nothing new either, and are removed without being counted.
    pub fn remove_cited(&self, lessons: &mut Vec<Lesson<'_>>) -> usize {
        let cited: Vec<BTreeSet<String>> = lessons
            .iter()
            .filter(|lesson| self.cites(lesson))
            .map(|lesson| lesson.key_words.clone())
            .collect();
        lessons.retain(|lesson| !cited.contains(&lesson.key_words));
        cited.len()
    }

    fn cites(&self, lesson: &Lesson<'_>) -> bool {
        let origin = lesson.origin;
        self.names_commit(&origin.commit.id)
            || origin
                .pull_request
                .is_some_and(|number| self.names_request(number))
            || self.quotes(lesson)
    }

    fn names_commit(&self, commit: &Id) -> bool {
        let mut words = self.text.split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| word.len() >= MIN_HASH_LENGTH && commit.starts_with(word))
    }

    /// Whether the notes hold `#12` or a link that ends in `/pull/12`.
    fn names_request(&self, number: u32) -> bool {
        for word in self.text.split(ends_reference) {
            let after_link = word.rsplit_once("/pull/").map(|(_, digits)| digits);
            if let Some(digits) = word.strip_prefix('#').or(after_link)
                && digits.parse() == Ok(number)
            {
                return true;
            }
        }
        false
    }

    fn quotes(&self, lesson: &Lesson<'_>) -> bool {
        if lesson.key_words.len() < MIN_QUOTED_KEY_WORDS {
            return false;
        }
        let sentence = normalised(&lesson.text);
        self.text.contains(sentence.trim_end_matches('.'))
    }
}

/// Whether a character cannot be part of `#12` or `/pull/12`.
fn ends_reference(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '#' && character != '/'
}

fn read_file(scope: &Scope, path: &str) -> Option<Vec<u8>> {
    if let Some(contents) = scope.working_copy(path) {
        return Some(contents);
    }
    match scope.facts.blob_text(path, scope.blob(path)?) {
        Ok(contents) => Some(contents),
        Err(limit) => {
            tracing::debug!("{path} is not searched for citations, as {limit}");
            None
        }
    }
}
