//! The sentence of a fix's message that says why the fix was made.

use super::explanation::best_explanation;
use super::section::Section;
use crate::facts::Facts;
use crate::ledger::Fix;
use crate::message::UnwrappedMessage;
use crate::model::{Id, text};

/// A message without full stops is one sentence, however long it is.
const MAX_EXPLANATION_CHARS: usize = 400;

/// From the fix's own message, else from its merge's. `None` if neither adds to its title.
pub fn why_fixed(facts: &Facts, fix: &Fix) -> Option<String> {
    explanation_in(facts, fix.commit).or_else(|| explanation_in(facts, fix.merge?))
}

fn explanation_in(facts: &Facts, commit: Id) -> Option<String> {
    let whole_message = facts.message(&commit);
    let message = UnwrappedMessage::parse(&whole_message);
    // As for a revert, what went wrong is the very thing to tell, so it must not score less.
    let best = best_explanation(message.title(), message.body, Section::AntiPatterns)?;
    Some(text::clip(&best.text, MAX_EXPLANATION_CHARS).into_owned())
}
