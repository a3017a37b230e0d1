//! The linear models that weigh a message, and tip an unclear one by its diff.

use std::ops::Range;
use std::sync::LazyLock;

use super::DiffSize;
use super::evidence::{Cue, Evidence, Place};
use super::lexicon;

/// Message scores, in log odds, that the diff may tip.
pub const UNCLEAR: Range<f32> = -1.9..1.5;

/// Cues in a longer body count for less, since it has more by chance; those in a shorter one, for more.
const USUAL_BODY: f32 = 40.0;

/// One input of a model.
pub struct Parameter {
    pub name: String,
    /// Its weight before training, towards which training pulls it.
    pub prior: f32,
}

/// Name, prior and wording of each property of a diff, in the order of [`diff_inputs`].
const DIFF_CUES: [(&str, f32, &str); 5] = [
    ("diff.spread", -0.6, "the change spans several product files"),
    ("diff.new_file", -1.0, "the change adds product files"),
    ("diff.tested", 0.5, "a narrow change comes with tests"),
    ("diff.documented", -0.5, "the change comes with documentation"),
    ("diff.fix_note", 2.0, "the change comes with a changelog entry that is filed as a fix"),
];

static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let weight = |line: &str| line.rsplit(' ').next()?.parse().ok();
    include_str!("cues/weights.txt").lines().filter(|line| !line.starts_with('#')).filter_map(weight).collect()
});

/// Every parameter, in the order of `cues/weights.txt`: two biases, the diff, then each family in each place.
pub fn parameters() -> Vec<Parameter> {
    let fixed = [("bias", -1.9), ("diff.bias", 0.0)].into_iter().chain(DIFF_CUES.map(|(name, prior, _)| (name, prior)));
    let cues = lexicon::families().iter().flat_map(|family| {
        [("subject", family.priors[0]), ("body", family.priors[1])]
            .map(|(place, prior)| Parameter { name: format!("{place}.{}", family.name), prior })
    });
    fixed.map(|(name, prior)| Parameter { name: name.to_owned(), prior }).chain(cues).collect()
}

/// A parameter's index and the value that multiplies its weight.
pub type Input = (usize, f32);

pub(super) fn cue_input(cue: &Cue, evidence: &Evidence) -> Input {
    let index = 2 + DIFF_CUES.len() + 2 * cue.family;
    match cue.place {
        Place::Subject => (index, 1.0),
        Place::Body => {
            // A feature's body tells of the faults that motivated it, or that it must not have.
            let trust = if evidence.subject_has(&["feature_verb"]) { 0.5 } else { 1.0 };
            (index + 1, trust * (USUAL_BODY / evidence.body_words as f32).min(2.0).sqrt())
        }
    }
}

pub(super) fn message_inputs(evidence: &Evidence) -> impl Iterator<Item = Input> {
    std::iter::once((0, 1.0)).chain(evidence.cues.iter().map(|cue| cue_input(cue, evidence)))
}

/// What the diff adds to an unclear message's score.
pub fn diff_inputs(diff: &DiffSize) -> impl Iterator<Item = Input> {
    let holds = [
        diff.product_files > 3,
        diff.new_product_files > 0,
        diff.test_files > 0 && (1..=2).contains(&diff.product_files),
        diff.doc_files > 0,
        diff.fix_notes > 0,
    ];
    let cues = holds.into_iter().enumerate().filter(|(_, holds)| *holds).map(|(at, _)| (2 + at, 1.0));
    std::iter::once((1, 1.0)).chain(cues)
}

pub(super) fn describe_diff(index: usize) -> Option<&'static str> {
    DIFF_CUES.get(index.checked_sub(2)?).map(|(_, _, says)| *says)
}

pub(super) fn weigh((index, value): Input) -> f32 {
    WEIGHTS.get(index).map_or(0.0, |weight| weight * value)
}
