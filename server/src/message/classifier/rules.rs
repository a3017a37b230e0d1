//! The firm rules, which settle the cases that need no weighing.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.
//! A *cue* is a phrase or a property of a message that speaks for or against a fix.

use super::evidence::MessagePart::{Body, Subject};
use super::evidence::{Cue, MessageEvidence};
use super::fix_object::FixObject;
use crate::message::words::CueFamily::{self, *};
use crate::message::words::CueRole;
use crate::message::work_kind::WorkKind;

/// Wording in a subject that announces work other than a fix.
const OTHER_WORK: &[CueFamily] = &[
    AddVerb,
    FeatureVerb,
    RefactorVerb,
    SpeedVerb,
    DescribeVerb,
    BumpVerb,
    Upkeep,
];
/// Topics of a subject that are not what the product does.
const NOT_BEHAVIOUR: &[CueFamily] = &[Compile, Docs, Types, Warning, Review, Needless];

/// A verdict that neither weights nor the diff can change.
#[derive(Clone, Debug)]
pub struct FirmVerdict {
    pub is_candidate: bool,
    pub reason: String,
}

impl FirmVerdict {
    pub fn candidate(reason: impl Into<String>) -> FirmVerdict {
        FirmVerdict {
            is_candidate: true,
            reason: reason.into(),
        }
    }

    pub fn no_candidate(reason: impl Into<String>) -> FirmVerdict {
        FirmVerdict {
            is_candidate: false,
            reason: reason.into(),
        }
    }
}

/// The verdict of the first rule that applies. Other work comes first: "Fix typo" is no fix.
pub fn apply(evidence: &MessageEvidence) -> Option<FirmVerdict> {
    if let Some(reason) = why_other_work(evidence) {
        return Some(FirmVerdict::no_candidate(reason));
    }
    let cue = cue_of_plain_fix(evidence)?;
    Some(FirmVerdict::candidate(cue.describe()))
}

/// Whether the subject names other work, by a firm rule or by a verb such as "document".
pub fn names_other_work(evidence: &MessageEvidence) -> bool {
    why_other_work(evidence).is_some() || evidence.subject_has(&[DescribeVerb])
}

/// Whether the subject says that it fixes the build or the tests.
pub fn fixes_build_or_tests(evidence: &MessageEvidence) -> bool {
    let is_about_build =
        evidence.fix_object == FixObject::Build || evidence.subject_has(&[Compile, Tests]);
    is_about_build
        && evidence.subject_has(&[FixVerb, Fix, CorrectVerb])
        && !evidence.subject_has(&[Warning, Docs])
}

/// The reason why the commit is plainly something other than a fix, if it is.
fn why_other_work(evidence: &MessageEvidence) -> Option<String> {
    let prefixes = evidence.prefixes;
    let names_defect = evidence.defect_in_subject().is_some() && !names_compiler_warning(evidence);
    let corrects = prefixes.marks_fix || evidence.subject_has(&[FixVerb, Fix, GuardedDefect]);
    // "docs: fix a crash" is a fix, whatever else it says.
    if names_defect && corrects {
        return None;
    }

    if let Some(kind) = prefixes.other_type {
        // Some projects call anything a chore: "chore: fix the totals".
        let is_overruled = prefixes.marks_fix || (kind == WorkKind::Chore && corrects);
        if !is_overruled {
            return Some(format!("the subject is marked as {}", kind.describe()));
        }
    }
    if let Some(kind @ (WorkKind::Docs | WorkKind::Style | WorkKind::Dependencies)) = prefixes.scope
    {
        return Some(format!("the subject's scope is {}", kind.describe()));
    }

    if let Some(chore) = evidence.find_by_role(Subject, CueRole::Chore) {
        // "Fix typo that broke login" is more than a chore.
        let body_names_defect = evidence.find_by_role(Body, CueRole::Defect).is_some();
        let has_effect = names_defect
            || (corrects && body_names_defect)
            || evidence.subject_has(&[Consequence, Harmed]);
        if !has_effect {
            return Some(chore.describe());
        }
    }
    if let Some(bump) = evidence.find(Subject, BumpVerb) {
        // In "fix: bump the counter after a retry" no version changes.
        let is_behaviour = names_defect
            || (prefixes.marks_fix && evidence.subject_has(&[Condition, Missing, Misbehaves]));
        if !is_behaviour {
            return Some(bump.describe());
        }
    }
    if evidence.fix_object == FixObject::Chore {
        return Some("the subject corrects style or documentation, not behaviour".to_owned());
    }
    None
}

/// In "Avoid a -Wshadow false positive" the defect is the compiler's, not the product's.
fn names_compiler_warning(evidence: &MessageEvidence) -> bool {
    evidence
        .find(Subject, Lint)
        .is_some_and(|cue| cue.quote.starts_with("-W"))
}

/// The cue that makes the commit plainly a fix. The weaker a cue, the less may speak against it.
fn cue_of_plain_fix(evidence: &MessageEvidence) -> Option<&Cue> {
    // "fix: totals"
    if let Some(cue) = evidence.find(Subject, TypedFix) {
        return Some(cue);
    }

    let defect = evidence.defect_in_subject();
    let may_be_behaviour =
        evidence.fix_object == FixObject::Anything && evidence.prefixes.other_type.is_none();
    let is_about_behaviour = may_be_behaviour && !evidence.subject_has(NOT_BEHAVIOUR);
    // "Fix the totals"
    if let Some(cue) = evidence.find(Subject, FixVerb)
        && (is_about_behaviour || defect.is_some())
    {
        return Some(cue);
    }

    let announces_other_work = evidence.subject_has(OTHER_WORK);
    if may_be_behaviour && !announces_other_work {
        // "Avoid a crash"
        if defect.is_some() && evidence.subject_has(&[GuardedDefect]) {
            return defect;
        }
        let has_verb = evidence.find_by_role(Subject, CueRole::Verb).is_some();
        let only_names_behaviour = is_about_behaviour && !has_verb;
        // "Totals fix"
        if let Some(cue) = evidence.find(Subject, Fix)
            && (only_names_behaviour || defect.is_some())
        {
            return Some(cue);
        }
        // "[Fix #12] Totals of refunds"
        if let Some(cue) = evidence.find(Subject, IssuePrefix)
            && only_names_behaviour
        {
            return Some(cue);
        }
    }

    // Trailers also stand under a speed-up, or under a repair of the build.
    let casts_doubt_on_trailers =
        evidence.subject_has(&[Speed]) || evidence.body_has(&[Compile, Lint, Unchanged]);
    if !is_about_behaviour || casts_doubt_on_trailers {
        return None;
    }
    // "Fixes: 1a2b3c4d"
    if let Some(cue) = evidence.find(Body, Blames) {
        return Some(cue);
    }
    if announces_other_work {
        return None;
    }
    // "Reported-by: Ann"
    evidence.find(Body, Reporter)
}
