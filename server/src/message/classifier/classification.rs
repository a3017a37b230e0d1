//! The classifier's entry point, and its answer with the reasons in plain words.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.
//! A *cue* is a phrase or a property of a message that speaks for or against a fix.

use super::diff_size::DiffSize;
use super::evidence::MessageEvidence;
use super::rules::{self, FirmVerdict};
use super::scoring::{self, ModelInput};
use super::verdict::MessageVerdict;
use super::{body_cues, revert, subject_cues};
use crate::message::description::Description;
use crate::message::parsed::ParsedMessage;
use crate::message::title::Title;
use crate::message::words::CueFamily;

/// How `git commit --fixup` and `--squash` mark a commit.
const AUTOSQUASH_MARKS: &[&str] = &["fixup!", "squash!", "amend!"];
/// A message without any cue scores above this, so a lower score takes cues of other work.
const OTHER_WORK_SCORE: f32 = -2.6;
/// A cue that weighs less is not worth telling as a reason.
const NOTABLE_WEIGHT: f32 = 0.3;
/// A cue that weighs this much is told even when the verdict goes against it.
const STRONG_WEIGHT: f32 = 1.0;
/// More reasons than this would bury the strongest.
const MAX_REASONS: usize = 4;

/// Classifies a whole commit message, or a pull request's title.
pub fn classify(text: &str) -> Classification {
    Classification::of(&ParsedMessage::parse(text))
}

/// Classifies a message whose type or scope, such as `task:`, names a module of the project.
pub fn classify_in_module(text: &str) -> Classification {
    Classification::in_module(&ParsedMessage::parse(text))
}

/// Whether a name such as `hotfix/login` plainly says "fix".
pub fn branch_name_says_fix(name: &str) -> bool {
    let words = name.replace(['/', '-', '_'], " ");
    words.to_ascii_lowercase().contains("fix") && classify(&words).verdict().is_clear_candidate()
}

/// What a message says about its commit.
#[derive(Debug)]
pub struct Classification {
    evidence: MessageEvidence,
    firm_verdict: Option<FirmVerdict>,
    /// The log odds that the commit is a fix, by its message alone.
    score: f32,
}

struct WeighedReason {
    /// How far the reason speaks for the verdict. The number is negative if it speaks against.
    support: f32,
    text: String,
}

impl Classification {
    pub fn of(message: &ParsedMessage<'_>) -> Classification {
        Classification::with_title(message, &message.title)
    }

    pub(crate) fn in_module(message: &ParsedMessage<'_>) -> Classification {
        Classification::with_title(message, &message.title.in_module())
    }

    fn with_title(message: &ParsedMessage<'_>, title: &Title<'_>) -> Classification {
        let mut evidence = MessageEvidence::default();
        let firm_verdict;
        if let Some(verdict) = verdict_of_wrapper(message) {
            // Such a wrapper says "fix" as plainly as a type does.
            evidence.is_fix_by_wrapper = verdict.is_candidate;
            firm_verdict = Some(verdict);
        } else if is_autosquash(title) {
            firm_verdict = Some(FirmVerdict::no_candidate(
                "the commit is to be squashed into another",
            ));
        } else if let Some(own_words) = revert::own_words(title) {
            evidence = if copies_description_of_fix(message) {
                gather_evidence(&Title::parse(own_words), &Description::default())
            } else {
                gather_evidence(&Title::parse(own_words), &message.description)
            };
            firm_verdict = Some(revert::judge(&evidence));
        } else {
            evidence = gather_evidence(title, &message.description);
            firm_verdict = rules::apply(&evidence);
        }
        Classification {
            score: scoring::score(scoring::message_inputs(&evidence)),
            evidence,
            firm_verdict,
        }
    }

    pub fn verdict(&self) -> MessageVerdict {
        if let Some(firm) = &self.firm_verdict {
            return MessageVerdict::settled(firm.is_candidate);
        }
        if self.score < 0.0 && rules::fixes_build_or_tests(&self.evidence) {
            return MessageVerdict::FixesBuild;
        }
        if scoring::FILES_MAY_TIP.contains(&self.score) {
            return MessageVerdict::Unclear(self.score);
        }
        MessageVerdict::settled(self.score >= 0.0)
    }

    /// Whether the commit is a candidate. Without a diff, the message alone decides.
    pub fn is_candidate(&self, diff: Option<&DiffSize>) -> bool {
        self.verdict().is_candidate(diff)
    }

    /// Whether the commit is a candidate because it says "fix", and not because it describes a
    /// symptom.
    pub fn says_fix(&self) -> bool {
        use CueFamily::{Fix, FixVerb, IssuePrefix, TypedFix};
        let has_the_word = self
            .evidence
            .subject_has(&[TypedFix, FixVerb, Fix, IssuePrefix]);
        (has_the_word || self.evidence.is_fix_by_wrapper) && self.verdict().is_clear_candidate()
    }

    /// Whether the message plainly says that it is other work.
    pub fn names_other_work(&self) -> bool {
        self.verdict() == MessageVerdict::FixesBuild
            || (!self.is_candidate(None) && rules::names_other_work(&self.evidence))
    }

    /// Whether the message's wording is that of other work, and not merely silent about a fix.
    pub fn sounds_like_other_work(&self) -> bool {
        self.names_other_work() || (self.firm_verdict.is_none() && self.score < OTHER_WORK_SCORE)
    }

    /// The evidence for the verdict in plain words, strongest first. It is never empty.
    pub fn reasons(&self, diff: Option<&DiffSize>) -> Vec<String> {
        let is_candidate = self.is_candidate(diff);
        if self.verdict() == MessageVerdict::FixesBuild {
            let mut reason = "the subject says that it fixes the build or the tests".to_owned();
            if !is_candidate {
                reason.push_str(", so its change to product code corrects no behaviour");
            }
            return vec![reason];
        }

        let weighed = self.weighed_reasons(diff);
        let opening = match &self.firm_verdict {
            Some(firm) => Some(firm.reason.clone()),
            None if is_candidate => None,
            None => Some(why_no_candidate(weighed.last())),
        };

        let mut reasons = Vec::new();
        if let Some(opening) = &opening {
            reasons.push(opening.clone());
        }
        for reason in weighed {
            let is_worth_telling =
                reason.support >= NOTABLE_WEIGHT || (reasons.is_empty() && reason.support > 0.0);
            let repeats_opening = opening
                .as_ref()
                .is_some_and(|opening| opening.ends_with(&reason.text));
            if is_worth_telling && !repeats_opening {
                reasons.push(reason.text);
            }
        }
        reasons.truncate(MAX_REASONS);
        reasons
    }

    /// All that was weighed, from what speaks most for the verdict to what speaks most against it.
    fn weighed_reasons(&self, diff: Option<&DiffSize>) -> Vec<WeighedReason> {
        let sign = if self.is_candidate(diff) { 1.0 } else { -1.0 };
        let mut reasons = Vec::new();
        for cue in self.evidence.cues() {
            reasons.push(WeighedReason {
                support: sign * scoring::cue_input(cue, &self.evidence).weighed(),
                text: cue.describe(),
            });
        }
        if let Some(diff) = diff
            && !self.verdict().is_clear()
        {
            for input in scoring::diff_inputs(self.score, diff) {
                if let Some(description) = input.diff_description() {
                    reasons.push(WeighedReason {
                        support: sign * input.weighed(),
                        text: description.to_owned(),
                    });
                }
            }
        }
        reasons.sort_by(|a, b| b.support.total_cmp(&a.support));
        reasons
    }

    /// For training: whether a firm rule makes the commit a candidate, if one applies.
    pub fn is_candidate_by_rule(&self) -> Option<bool> {
        self.firm_verdict.as_ref().map(|firm| firm.is_candidate)
    }

    /// For training: what the message feeds the model.
    pub fn model_inputs(&self) -> Vec<ModelInput> {
        scoring::message_inputs(&self.evidence).collect()
    }
}

/// The verdict on a security advisory, and on a wrapper that gives no title to judge.
fn verdict_of_wrapper(message: &ParsedMessage<'_>) -> Option<FirmVerdict> {
    let wrapper = message.unwrapped.wrapper?;
    if wrapper.is_advisory {
        return Some(FirmVerdict::candidate(
            "it merges the fix of a security advisory",
        ));
    }
    if !wrapper.title.is_empty() {
        return None;
    }
    if wrapper.source_branch.is_some_and(branch_name_says_fix) {
        return Some(FirmVerdict::candidate(
            "the name of its branch says that it is a fix",
        ));
    }
    Some(FirmVerdict::no_candidate(
        "its pull request has no title, and the name of its branch does not say \"fix\"",
    ))
}

/// Azure DevOps copies the description of a pull request into its revert, above "Reverts !7". The
/// defect in that of a fix is not the reason for reverting it.
fn copies_description_of_fix(message: &ParsedMessage<'_>) -> bool {
    let Some(reverted) = message.references.reverted_subject else {
        return false;
    };
    message.description.own.contains("\nReverts !") && classify(reverted).is_candidate(None)
}

fn is_autosquash(title: &Title<'_>) -> bool {
    AUTOSQUASH_MARKS
        .iter()
        .any(|mark| title.text.starts_with(mark))
}

fn gather_evidence(title: &Title<'_>, description: &Description) -> MessageEvidence {
    let mut evidence = MessageEvidence::default();
    subject_cues::collect(&mut evidence, title);
    body_cues::collect(&mut evidence, description);
    evidence
}

fn why_no_candidate(best_sign_of_fix: Option<&WeighedReason>) -> String {
    match best_sign_of_fix {
        Some(sign) if sign.support <= -STRONG_WEIGHT => {
            format!("too little evidence of a fix, though {}", sign.text)
        }
        _ => "the message does not say that it corrects wrong behaviour".to_owned(),
    }
}
