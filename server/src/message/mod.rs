//! Decides whether a commit's message says that it corrects wrong behaviour.
//!
//! Firm rules settle the plain cases. The rest are weighed cue by cue, and the diff may tip a close call.

mod body;
mod diff;
mod evidence;
mod foreign;
mod lexicon;
mod merge;
pub mod model;
mod references;
mod rules;
mod said;
mod subject;
mod words;

pub use diff::{DiffSize, LineCounts};
use evidence::Evidence;
pub use merge::MergeMessage;
use model::Input;
pub use references::{
    fixed_commits, picked_from, request_in_subject, reverted, reverted_subject, squashed_request,
    without_request_number,
};
use rules::Ruling;
pub use said::{MessageFacts, MessageVerdict};

/// Bytes of a message that are read.
const MESSAGE_LIMIT: usize = 64 * 1024;
/// Bytes of a first line that count as the subject; the rest is body.
const SUBJECT_LIMIT: usize = 400;
/// Cues that weigh less are not worth telling.
const NOTABLE: f32 = 0.3;
/// A message without any cue scores above this.
const AGAINST: f32 = -2.6;
const MOST_REASONS: usize = 4;

/// What a message says about its commit.
#[derive(Debug)]
pub struct Classification {
    evidence: Evidence,
    ruling: Option<Ruling>,
    score: f32,
}

/// Reads a whole commit message, or a pull request's title.
pub fn classify(message: &str) -> Classification {
    let (subject, body) = title_and_body(bounded(message));
    let (declared, sentence) = subject::peel(subject);
    // "fix: revert the cache" gives its reason in its type.
    let may_revert = !declared.fix || reverted_subject(subject).is_some();
    let (evidence, ruling) = if ["fixup!", "squash!", "amend!"]
        .iter()
        .any(|mark| subject.starts_with(mark))
    {
        (
            Evidence::default(),
            Some(Ruling::against("the commit is to be squashed into another")),
        )
    } else if let Some(own_words) = revert_reason(subject, sentence).filter(|_| may_revert) {
        let evidence = Evidence::gather(own_words, subject::peel(own_words), body);
        let ruling = rules::rule_on_revert(&evidence);
        (evidence, Some(ruling))
    } else {
        let evidence = Evidence::gather(subject, (declared, sentence), body);
        let ruling = rules::rule(&evidence);
        (evidence, ruling)
    };
    let score = model::message_inputs(&evidence).map(model::weigh).sum();
    Classification {
        evidence,
        ruling,
        score,
    }
}

#[deprecated(note = "use message::classify")]
pub fn read(message: &str) -> Classification {
    classify(message)
}

#[deprecated(note = "use MessageVerdict")]
pub type Lean = MessageVerdict;
#[deprecated(note = "use MergeMessage")]
pub type Merge = MergeMessage;

impl Classification {
    #[deprecated(note = "use names_other_work")]
    pub fn rules_out(&self) -> bool {
        self.names_other_work()
    }

    /// Whether no diff could change the verdict.
    pub fn is_clear(&self) -> bool {
        matches!(self.lean(), MessageVerdict::Clear(_))
    }

    /// The verdict; without a diff, on the message alone.
    pub fn is_candidate(&self, diff: Option<&DiffSize>) -> bool {
        self.lean().is_candidate(diff)
    }

    pub fn lean(&self) -> MessageVerdict {
        match &self.ruling {
            Some(ruling) => MessageVerdict::Clear(ruling.candidate),
            None if self.score < 0.0 && rules::mends_build(&self.evidence) => MessageVerdict::Build,
            None if model::UNCLEAR.contains(&self.score) => MessageVerdict::Unclear(self.score),
            None => MessageVerdict::Clear(self.score >= 0.0),
        }
    }

    /// The evidence for the verdict in plain words, strongest first; never empty.
    pub fn reasons(&self, diff: Option<&DiffSize>) -> Vec<String> {
        let candidate = self.is_candidate(diff);
        if self.lean() == MessageVerdict::Build {
            let but = if candidate {
                ""
            } else {
                ", so its change to product code corrects no behaviour"
            };
            return vec![format!(
                "the subject says that it fixes the build or the tests{but}"
            )];
        }
        let side = if candidate { 1.0 } else { -1.0 };
        let cues = self
            .evidence
            .cues
            .iter()
            .map(|cue| (model::cue_input(cue, &self.evidence), cue.describe()));
        let sizes = self
            .diff_inputs(diff)
            .filter_map(|input| Some((input, model::describe_diff(input.0)?.to_owned())));
        let mut weighed: Vec<(f32, String)> = cues
            .chain(sizes)
            .map(|(input, says)| (side * model::weigh(input), says))
            .collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let first = match (&self.ruling, weighed.last()) {
            (Some(ruling), _) => Some(ruling.reason.clone()),
            (None, _) if candidate => None,
            (None, Some((weight, says))) if *weight <= -1.0 => {
                Some(format!("too little evidence of a fix, though {says}"))
            }
            (None, _) => {
                Some("the message does not say that it corrects wrong behaviour".to_owned())
            }
        };
        let is_told = |says: &String| first.as_ref().is_some_and(|first| first.ends_with(says));
        weighed.retain(|(weight, says)| *weight > 0.0 && !is_told(says));
        let notable = weighed
            .iter()
            .filter(|(weight, _)| *weight >= NOTABLE)
            .count()
            .max(usize::from(first.is_none()));
        first
            .into_iter()
            .chain(weighed.into_iter().take(notable).map(|(_, says)| says))
            .take(MOST_REASONS)
            .collect()
    }

    fn says_fix(&self) -> bool {
        self.lean() == MessageVerdict::Clear(true)
            && self
                .evidence
                .subject_has(&["typed_fix", "fix_verb", "fix", "issue_prefix"])
    }

    /// Whether the message plainly says it is other work.
    pub fn names_other_work(&self) -> bool {
        self.lean() == MessageVerdict::Build
            || !self.is_candidate(None) && rules::names_other_work(&self.evidence)
    }

    /// Whether the message's wording is that of other work, and not merely silent.
    fn leans_against(&self) -> bool {
        self.names_other_work() || self.ruling.is_none() && self.score < AGAINST
    }

    /// The verdict of a firm rule, if one applies. For training.
    pub fn ruling(&self) -> Option<bool> {
        self.ruling.as_ref().map(|ruling| ruling.candidate)
    }

    /// What the message feeds the model. For training.
    pub fn inputs(&self) -> Vec<Input> {
        model::message_inputs(&self.evidence).collect()
    }

    fn diff_inputs(&self, diff: Option<&DiffSize>) -> impl Iterator<Item = Input> {
        diff.filter(|_| !self.is_clear())
            .into_iter()
            .flat_map(|diff| model::diff_inputs(self.score, diff))
    }
}

fn bounded(message: &str) -> &str {
    &message[..message.floor_char_boundary(MESSAGE_LIMIT)]
}

/// A forge's merge message carries the pull request's title on a later line.
fn title_and_body(message: &str) -> (&str, &str) {
    let (subject, body) = first_line(message);
    let is_forge_merge = ["Merge pull request ", "Backport pull request "]
        .iter()
        .any(|form| subject.starts_with(form))
        || subject.starts_with("Merge branch ") && body.contains("See merge request ");
    if is_forge_merge && !body.trim().is_empty() {
        first_line(body)
    } else {
        (subject, body)
    }
}

fn first_line(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find('\n').unwrap_or(text.len());
    text.split_at(text.floor_char_boundary(end.min(SUBJECT_LIMIT)))
}

/// For a revert, the part of its subject that does not repeat the reverted commit's.
fn revert_reason<'a>(subject: &'a str, sentence: &'a str) -> Option<&'a str> {
    if let Some(quoted) = reverted_subject(subject).or_else(|| reverted_subject(sentence)) {
        return subject
            .rsplit_once(quoted)
            .map(|(_, after)| after.trim_start_matches('"'));
    }
    let (verb, rest) = sentence.split_once(' ')?;
    // "Undo" and "roll back" are also things that a product does.
    let is_revert = ["revert", "reverts", "reverted", "reverting", "reapply"]
        .iter()
        .any(|v| verb.eq_ignore_ascii_case(v))
        || references::is_revert(sentence) && (rest.contains('"') || subject::says_fix(rest));
    let unquoted = is_revert.then(|| rest.rsplit_once('"').map_or(rest, |(_, after)| after))?;
    // In "Revert the fix for the crash", the crash belongs to the reverted commit.
    let links = [
        " because ",
        " due to ",
        " since ",
        " as ",
        " which ",
        " to fix ",
        " to avoid ",
        ", ",
        ": ",
    ];
    let reason = links
        .iter()
        .filter_map(|link| unquoted.find(link))
        .min()
        .map_or("", |at| &unquoted[at..]);
    Some(if subject::says_fix(unquoted) {
        reason
    } else {
        unquoted
    })
}
