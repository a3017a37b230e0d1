//! The cues found in one message, and the questions that the rules ask about them.
//!
//! A *cue* is a phrase or a property of a message that speaks for or against a fix. Cues that mean
//! the same form a *family*, and share a weight.

use super::fix_object::FixObject;
use crate::message::title::TitlePrefixes;
use crate::message::words::{CODE, CueFamily, CueRole, PhraseMatch, Word};

/// A longer word is a link or pasted data, and is left out of a quote.
const MAX_QUOTED_WORD_BYTES: usize = 40;

#[derive(Debug, Default)]
pub struct MessageEvidence {
    cues: Vec<Cue>,
    pub prefixes: TitlePrefixes,
    /// What the subject says that it fixes.
    pub fix_object: FixObject,
    pub body_word_count: usize,
    /// A forge's wrapper makes the commit a fix, so its words were not read.
    pub is_fix_by_wrapper: bool,
}

/// The first appearance of a family in one part of the message.
#[derive(Clone, Debug)]
pub struct Cue {
    pub family: CueFamily,
    pub part: MessagePart,
    /// The message's own words. It is empty for a family that has no phrases.
    pub quote: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessagePart {
    Subject,
    Body,
}

impl MessageEvidence {
    /// Records a phrase that was found among `words`, unless its family is already in that part.
    pub fn add_phrase(&mut self, part: MessagePart, phrase: &PhraseMatch, words: &[Word]) {
        let family = phrase.family;
        if family.role() == CueRole::Neutral || self.find(part, family).is_some() {
            return;
        }
        self.cues.push(Cue {
            family,
            part,
            quote: quote(&words[phrase.words.clone()]),
        });
    }

    /// Records a property that is no phrase, such as that the subject is terse.
    pub fn mark(&mut self, part: MessagePart, family: CueFamily) {
        self.cues.push(Cue {
            family,
            part,
            quote: String::new(),
        });
    }

    /// All cues in the order in which they were found, the subject's first.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    pub fn find(&self, part: MessagePart, family: CueFamily) -> Option<&Cue> {
        self.cues_in(part).find(|cue| cue.family == family)
    }

    pub fn find_by_role(&self, part: MessagePart, role: CueRole) -> Option<&Cue> {
        self.cues_in(part).find(|cue| cue.family.role() == role)
    }

    /// Whether the subject has a cue of any of these families.
    pub fn subject_has(&self, families: &[CueFamily]) -> bool {
        self.cues_in(MessagePart::Subject)
            .any(|cue| families.contains(&cue.family))
    }

    /// Whether the body has a cue of any of these families.
    pub fn body_has(&self, families: &[CueFamily]) -> bool {
        self.cues_in(MessagePart::Body)
            .any(|cue| families.contains(&cue.family))
    }

    /// The first cue in the subject that names wrong behaviour beyond doubt, such as "crash".
    pub fn defect_in_subject(&self) -> Option<&Cue> {
        self.find_by_role(MessagePart::Subject, CueRole::Defect)
    }

    fn cues_in(&self, part: MessagePart) -> impl Iterator<Item = &Cue> {
        self.cues.iter().filter(move |cue| cue.part == part)
    }
}

impl Cue {
    /// For example: the subject names a crash ("segfault")
    pub fn describe(&self) -> String {
        let part = match self.part {
            MessagePart::Subject => "subject",
            MessagePart::Body => "body",
        };
        let description = self.family.description();
        if self.quote.is_empty() {
            format!("the {part} {description}")
        } else {
            format!("the {part} {description} (\"{}\")", self.quote)
        }
    }
}

/// The words as written, with an ellipsis for code and for whatever is unfit to show.
fn quote(words: &[Word]) -> String {
    let mut quote = String::new();
    for word in words {
        if word.text.is_empty() {
            continue;
        }
        if !quote.is_empty() {
            quote.push(' ');
        }
        let is_fit_to_show = word.stem != CODE
            && word.text.len() <= MAX_QUOTED_WORD_BYTES
            && !word.text.contains(char::is_control);
        quote.push_str(if is_fit_to_show { word.text } else { "…" });
    }
    quote
}
