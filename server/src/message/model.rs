//! The linear models that weigh a message, and tip an unclear one by its diff.

use std::ops::Range;
use std::sync::LazyLock;

use super::evidence::{Cue, Evidence, Place};
use super::lexicon;
use super::{DiffSize, LineCounts};

/// Message scores, in log odds, that the diff may tip.
pub const UNCLEAR: Range<f32> = -1.1..2.0;
/// Scores, with the changed files weighed in, that the changed lines may still tip.
pub const CLOSE: Range<f32> = -1.0..1.2;

/// Cues in a longer body count for less, since it has more by chance; those in a shorter one, for more.
const USUAL_BODY: f32 = 40.0;
/// A change of this many lines is neither small nor large.
const USUAL_LINES: f32 = 12.0;

/// One input of a model.
pub struct Parameter {
    pub name: String,
    /// Its weight before training, towards which training pulls it.
    pub prior: f32,
}

/// Name, prior and wording of each property of a diff, in the order of [`file_inputs`] and [`line_inputs`].
const DIFF_CUES: [(&str, f32, &str); 15] = [
    ("files.bias", 0.0, ""),
    (
        "files.spread",
        -0.5,
        "the change spans several product files",
    ),
    ("files.new", -0.7, "the change adds product files"),
    ("files.headers", -0.8, "the change is only in headers"),
    ("files.tested", 0.5, "a narrow change comes with tests"),
    (
        "files.configured",
        -0.6,
        "the change comes with build or other settings",
    ),
    (
        "files.documented",
        -0.5,
        "the change comes with documentation",
    ),
    (
        "files.fix_note",
        2.0,
        "the change comes with a changelog entry that is filed as a fix",
    ),
    ("lines.bias", 0.0, ""),
    ("lines.few", 0.4, "the change is small"),
    ("lines.many", -0.5, "the change is large"),
    ("lines.fewer", -0.4, "the change leaves less code"),
    ("lines.replaced", -0.3, "the change only replaces lines"),
    ("lines.condition", 0.5, "the change adds a condition"),
    (
        "lines.directives",
        -0.8,
        "the change edits preprocessor lines",
    ),
];
const FIRST_FILE_CUE: usize = 1;
const FIRST_LINE_CUE: usize = FIRST_FILE_CUE + 8;

static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let weight = |line: &str| line.rsplit(' ').next()?.parse().ok();
    include_str!("cues/weights.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(weight)
        .collect()
});

/// Every parameter, in the order of `cues/weights.txt`: the bias, the diff, then each family in each place.
pub fn parameters() -> Vec<Parameter> {
    let fixed = [("bias", -1.9)]
        .into_iter()
        .chain(DIFF_CUES.map(|(name, prior, _)| (name, prior)));
    let cues = lexicon::families().iter().flat_map(|family| {
        [("subject", family.priors[0]), ("body", family.priors[1])].map(|(place, prior)| {
            Parameter {
                name: format!("{place}.{}", family.name),
                prior,
            }
        })
    });
    fixed
        .map(|(name, prior)| Parameter {
            name: name.to_owned(),
            prior,
        })
        .chain(cues)
        .collect()
}

/// A parameter's index and the value that multiplies its weight.
pub type Input = (usize, f32);

pub(super) fn cue_input(cue: &Cue, evidence: &Evidence) -> Input {
    let index = FIRST_FILE_CUE + DIFF_CUES.len() + 2 * cue.family;
    match cue.place {
        Place::Subject => (index, 1.0),
        Place::Body => {
            // A feature's body tells of the faults that motivated it, or that it must not have.
            let trust = if evidence.subject_has(&["feature_verb"]) {
                0.5
            } else {
                1.0
            };
            (
                index + 1,
                trust * (USUAL_BODY / evidence.body_words as f32).min(2.0).sqrt(),
            )
        }
    }
}

pub(super) fn message_inputs(evidence: &Evidence) -> impl Iterator<Item = Input> {
    std::iter::once((0, 1.0)).chain(evidence.cues.iter().map(|cue| cue_input(cue, evidence)))
}

fn inputs<const N: usize>(first: usize, values: [f32; N]) -> impl Iterator<Item = Input> {
    (first..).zip(values).filter(|(_, value)| *value > 0.0)
}

/// What the changed files add to an unclear message's score.
pub fn file_inputs(diff: &DiffSize) -> impl Iterator<Item = Input> + use<> {
    let values = [
        1.0,
        (diff.product_files.max(1) as f32).ln(),
        f32::from(diff.new_product_files > 0),
        f32::from(diff.product_files > 0 && diff.header_files == diff.product_files),
        f32::from(diff.test_files > 0 && (1..=2).contains(&diff.product_files)),
        f32::from(diff.config_files > 0),
        f32::from(diff.doc_files > 0),
        f32::from(diff.fix_notes > 0),
    ];
    inputs(FIRST_FILE_CUE, values)
}

/// What the changed lines add to a score that is still close.
pub fn line_inputs(lines: LineCounts) -> impl Iterator<Item = Input> {
    let size = ((lines.added + lines.removed) as f32).ln_1p() - USUAL_LINES.ln_1p();
    let values = [
        1.0,
        -size,
        size,
        f32::from(lines.added < lines.removed),
        f32::from(lines.added == lines.removed),
        f32::from(lines.conditions > 0),
        f32::from(lines.directives > 0),
    ];
    inputs(FIRST_LINE_CUE, values)
}

/// Whether the changed lines could tip a message of this score, and so are worth reading.
pub(super) fn is_close(score: f32, diff: &DiffSize) -> bool {
    diff.product_files > 0 && CLOSE.contains(&(score + file_inputs(diff).map(weigh).sum::<f32>()))
}

/// What a diff adds to an unclear message of this score.
pub(super) fn diff_inputs(score: f32, diff: &DiffSize) -> impl Iterator<Item = Input> + use<> {
    file_inputs(diff).chain(
        diff.lines
            .filter(|_| is_close(score, diff))
            .into_iter()
            .flat_map(line_inputs),
    )
}

pub(super) fn describe_diff(index: usize) -> Option<&'static str> {
    DIFF_CUES
        .get(index.checked_sub(FIRST_FILE_CUE)?)
        .map(|(_, _, says)| *says)
        .filter(|says| !says.is_empty())
}

pub(super) fn weigh((index, value): Input) -> f32 {
    WEIGHTS.get(index).map_or(0.0, |weight| weight * value)
}
