//! The cases that need no weighing.

use super::evidence::{Evidence, Object, Place};
use super::lexicon::Role;
use super::subject::Kind;

/// A verdict that neither weights nor the diff can change.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub candidate: bool,
    pub reason: String,
}

impl Ruling {
    pub fn against(reason: impl Into<String>) -> Ruling {
        Ruling {
            candidate: false,
            reason: reason.into(),
        }
    }

    fn in_favour(reason: String) -> Ruling {
        Ruling {
            candidate: true,
            reason,
        }
    }
}

/// Verbs that announce other work.
const OTHER_WORK: &[&str] = &[
    "feature_verb",
    "refactor_verb",
    "speed_verb",
    "describe_verb",
    "bump_verb",
];

pub fn rule(evidence: &Evidence) -> Option<Ruling> {
    other_work(evidence)
        .map(Ruling::against)
        .or_else(|| plain_fix(evidence).map(Ruling::in_favour))
}

/// A revert counts only for a defect in its own words, which are all that `evidence` holds.
pub fn rule_on_revert(evidence: &Evidence) -> Ruling {
    let faults = [
        "wrong",
        "harmed",
        "failure",
        "blames",
        "reporter",
        "problem",
        "consequence",
        "error",
    ];
    let is_own_build = evidence
        .cues
        .iter()
        .any(|cue| matches!(cue.family().name, "compile" | "lint" | "tests"));
    let defect = evidence
        .cues
        .iter()
        .find(|cue| cue.family().role == Role::Defect && cue.quote != "accidentally");
    match defect.or_else(|| {
        evidence
            .cues
            .iter()
            .find(|cue| !is_own_build && faults.contains(&cue.family().name))
    }) {
        Some(cue) => Ruling::in_favour(format!("a revert for a defect: {}", cue.describe())),
        None => Ruling::against("a revert that gives no defect as its reason"),
    }
}

/// Whether the subject names other work, by a firm rule or by its verb.
pub fn names_other_work(evidence: &Evidence) -> bool {
    other_work(evidence).is_some() || evidence.subject_has(&["describe_verb"])
}

/// Whether the subject says that it fixes the build or the tests.
pub fn mends_build(evidence: &Evidence) -> bool {
    let is_build = evidence.object == Object::Build || evidence.subject_has(&["compile", "tests"]);
    is_build
        && evidence.subject_has(&["fix_verb", "fix", "correct_verb"])
        && !evidence.subject_has(&["warning", "docs"])
}

fn other_work(evidence: &Evidence) -> Option<String> {
    let declared = evidence.declared;
    // A compiler's false alarm is no defect of the product.
    let is_warning = evidence
        .find("lint", Place::Subject)
        .is_some_and(|cue| cue.quote.starts_with("-W"));
    let names_defect = !is_warning && evidence.with_role(Role::Defect, Place::Subject).is_some();
    let corrects = declared.fix || evidence.subject_has(&["fix_verb", "fix", "guarded_defect"]);
    if names_defect && corrects {
        return None;
    }
    if let Some(kind) = declared
        .other
        .filter(|kind| !declared.fix && (*kind != Kind::Chore || !corrects))
    {
        return Some(format!("the subject is marked as {}", kind.describe()));
    }
    if let Some(kind) = declared
        .scope
        .filter(|kind| matches!(kind, Kind::Docs | Kind::Style | Kind::Dependencies))
    {
        return Some(format!("the subject's scope is {}", kind.describe()));
    }
    let is_explained = corrects && evidence.with_role(Role::Defect, Place::Body).is_some();
    let has_effect =
        names_defect || is_explained || evidence.subject_has(&["consequence", "harmed"]);
    if let Some(cue) = evidence
        .with_role(Role::Chore, Place::Subject)
        .filter(|_| !has_effect)
    {
        return Some(cue.describe());
    }
    // In "fix: bump the counter after a retry" no version changes.
    let is_behaviour = names_defect
        || declared.fix && evidence.subject_has(&["condition", "missing", "misbehaves"]);
    if let Some(cue) = evidence
        .find("bump_verb", Place::Subject)
        .filter(|_| !is_behaviour)
    {
        return Some(cue.describe());
    }
    (evidence.object == Object::Chore)
        .then(|| "the subject corrects style or documentation, not behaviour".to_owned())
}

fn plain_fix(evidence: &Evidence) -> Option<String> {
    let in_subject = |name: &str| evidence.find(name, Place::Subject);
    let in_body = |name: &str| evidence.find(name, Place::Body);
    let defect = evidence.with_role(Role::Defect, Place::Subject);
    let is_plain = evidence.object == Object::Anything && evidence.declared.other.is_none();
    let is_neutral = is_plain
        && !evidence.subject_has(&["upkeep"])
        && !evidence.subject_has(OTHER_WORK)
        && !evidence.subject_has(&["add_verb"]);
    let is_about_code =
        !evidence.subject_has(&["compile", "docs", "types", "warning", "review", "needless"]);
    let has_no_verb = evidence.with_role(Role::Verb, Place::Subject).is_none();
    let doubts = ["compile", "lint", "unchanged"];
    let has_doubts =
        evidence.subject_has(&["speed"]) || doubts.iter().any(|name| in_body(name).is_some());
    let cue = in_subject("typed_fix")
        .or(in_subject("fix_verb").filter(|_| is_plain && is_about_code || defect.is_some()))
        .or(defect.filter(|_| is_neutral && in_subject("guarded_defect").is_some()))
        .or(in_subject("fix")
            .filter(|_| is_neutral && (defect.is_some() || is_about_code && has_no_verb)))
        .or(in_subject("issue_prefix").filter(|_| is_neutral && is_about_code && has_no_verb))
        .or(in_body("blames").filter(|_| is_plain && is_about_code && !has_doubts))
        .or(in_body("reporter").filter(|_| is_neutral && is_about_code && !has_doubts))?;
    Some(cue.describe())
}
