//! The linear model that scores a message, and tips an unclear one by its diff.
//!
//! A score is the log odds that the commit is a fix: the sum of each input's value times the weight
//! of its parameter. It is built in up to three stages, each dearer to compute than the last: the
//! message, the changed files, and the changed lines. `cues/weights.txt` holds the weights.
//!
//! A *cue* is a phrase or a property of a message that speaks for or against a fix. Cues that mean
//! the same form a *family*, and share a weight. A *prior* is a weight's value before training.

use std::ops::Range;
use std::sync::LazyLock;

use strum::VariantArray;

use super::diff_size::{DiffSize, LineCounts};
use super::evidence::{Cue, MessageEvidence, MessagePart};
use crate::message::words::CueFamily;

/// A message whose score is in this range is unclear, so the changed files are weighed in.
pub const FILES_MAY_TIP: Range<f32> = -1.1..2.0;
/// If the score with the files is still in this range, the changed lines are read and weighed in.
pub const LINES_MAY_TIP: Range<f32> = -1.0..1.2;

/// The weight of the bias before training. It is negative because most commits are no fixes.
const BIAS_PRIOR: f32 = -1.9;
/// A longer body has more cues by chance, so they count for less; in a shorter one, for more.
const USUAL_BODY_WORDS: f32 = 40.0;
/// No body counts as more than this many times shorter than usual.
const MAX_BODY_SHORTNESS: f32 = 2.0;
/// A feature's body tells of the faults that motivated it, so its cues count only this much.
const FEATURE_BODY_SHARE: f32 = 0.5;
/// A change of this many lines is neither small nor large.
const USUAL_CHANGED_LINES: f32 = 12.0;

// The parameters are numbered in the order of `cues/weights.txt`.
const BIAS: usize = 0;
const FIRST_FILE_PARAMETER: usize = BIAS + 1;
const FIRST_LINE_PARAMETER: usize = FIRST_FILE_PARAMETER + FILE_PROPERTIES.len();
/// From here on, each family has two parameters: one for the subject and one for the body.
const FIRST_CUE_PARAMETER: usize = FIRST_LINE_PARAMETER + LINE_PROPERTIES.len();

/// Something that is measured on a diff's files or on its lines.
struct DiffProperty<Counts> {
    name: &'static str,
    prior: f32,
    /// How it is told as a reason. A stage's bias is not told.
    description: Option<&'static str>,
    /// A value of zero or less means that the diff lacks the property.
    value: fn(&Counts) -> f32,
}

const FILE_PROPERTIES: &[DiffProperty<DiffSize>] = &[
    DiffProperty {
        name: "files.bias",
        prior: 0.0,
        description: None,
        value: |_| 1.0,
    },
    DiffProperty {
        name: "files.spread",
        prior: -0.5,
        description: Some("the change spans several product files"),
        value: |diff| (diff.product_files.max(1) as f32).ln(),
    },
    DiffProperty {
        name: "files.new",
        prior: -0.7,
        description: Some("the change adds product files"),
        value: |diff| f32::from(diff.new_product_files > 0),
    },
    DiffProperty {
        name: "files.headers",
        prior: -0.8,
        description: Some("the change is only in headers"),
        value: |diff| f32::from(diff.product_files > 0 && diff.header_files == diff.product_files),
    },
    DiffProperty {
        name: "files.tested",
        prior: 0.5,
        description: Some("a narrow change comes with tests"),
        value: |diff| f32::from(diff.test_files > 0 && matches!(diff.product_files, 1 | 2)),
    },
    DiffProperty {
        name: "files.configured",
        prior: -0.6,
        description: Some("the change comes with build or other settings"),
        value: |diff| f32::from(diff.config_files > 0),
    },
    DiffProperty {
        name: "files.documented",
        prior: -0.5,
        description: Some("the change comes with documentation"),
        value: |diff| f32::from(diff.doc_files > 0),
    },
    DiffProperty {
        name: "files.fix_note",
        prior: 2.0,
        description: Some("the change comes with a changelog entry that is filed as a fix"),
        value: |diff| f32::from(diff.fix_notes > 0),
    },
];

const LINE_PROPERTIES: &[DiffProperty<LineCounts>] = &[
    DiffProperty {
        name: "lines.bias",
        prior: 0.0,
        description: None,
        value: |_| 1.0,
    },
    DiffProperty {
        name: "lines.few",
        prior: 0.4,
        description: Some("the change is small"),
        value: |lines| -relative_size(lines),
    },
    DiffProperty {
        name: "lines.many",
        prior: -0.5,
        description: Some("the change is large"),
        value: relative_size,
    },
    DiffProperty {
        name: "lines.fewer",
        prior: -0.4,
        description: Some("the change leaves less code"),
        value: |lines| f32::from(lines.added < lines.removed),
    },
    DiffProperty {
        name: "lines.replaced",
        prior: -0.3,
        description: Some("the change only replaces lines"),
        value: |lines| f32::from(lines.added == lines.removed),
    },
    DiffProperty {
        name: "lines.condition",
        prior: 0.5,
        description: Some("the change adds a condition"),
        value: |lines| f32::from(lines.conditions > 0),
    },
    DiffProperty {
        name: "lines.directives",
        prior: -0.8,
        description: Some("the change edits preprocessor lines"),
        value: |lines| f32::from(lines.directives > 0),
    },
];

/// The weight of each parameter. A test checks that the file names the right ones in order.
static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut weights = Vec::new();
    for line in include_str!("../cues/weights.txt").lines() {
        if line.starts_with('#') {
            continue;
        }
        let weight = line.split_once(' ').map(|(_, weight)| weight.parse());
        let Some(Ok(weight)) = weight else {
            panic!("this line of weights.txt is not a name and a weight: {line}");
        };
        weights.push(weight);
    }
    weights
});

/// A parameter's number, with the value that multiplies its weight.
#[derive(Clone, Copy, Debug)]
pub struct ModelInput {
    pub parameter: usize,
    pub value: f32,
}

impl ModelInput {
    /// What the input adds to a score.
    pub(super) fn weighed(self) -> f32 {
        // A new family has no weight yet while training runs the classifier to find one.
        match WEIGHTS.get(self.parameter) {
            Some(weight) => weight * self.value,
            None => 0.0,
        }
    }

    /// How the input is told as a reason, if it is a property of the diff.
    pub(super) fn diff_description(self) -> Option<&'static str> {
        if let Some(index) = self.parameter.checked_sub(FIRST_LINE_PARAMETER) {
            return LINE_PROPERTIES.get(index)?.description;
        }
        let index = self.parameter.checked_sub(FIRST_FILE_PARAMETER)?;
        FILE_PROPERTIES[index].description
    }
}

pub(super) fn score(inputs: impl Iterator<Item = ModelInput>) -> f32 {
    inputs.map(ModelInput::weighed).sum()
}

/// The first stage: the bias and each cue of the message.
pub(super) fn message_inputs(evidence: &MessageEvidence) -> impl Iterator<Item = ModelInput> {
    let bias = ModelInput {
        parameter: BIAS,
        value: 1.0,
    };
    let cues = evidence.cues().iter().map(|cue| cue_input(cue, evidence));
    std::iter::once(bias).chain(cues)
}

pub(super) fn cue_input(cue: &Cue, evidence: &MessageEvidence) -> ModelInput {
    let subject_parameter = FIRST_CUE_PARAMETER + 2 * cue.family as usize;
    match cue.part {
        MessagePart::Subject => ModelInput {
            parameter: subject_parameter,
            value: 1.0,
        },
        MessagePart::Body => ModelInput {
            parameter: subject_parameter + 1,
            value: body_cue_value(evidence),
        },
    }
}

fn body_cue_value(evidence: &MessageEvidence) -> f32 {
    let shortness = USUAL_BODY_WORDS / evidence.body_word_count as f32;
    let value = shortness.min(MAX_BODY_SHORTNESS).sqrt();
    if evidence.subject_has(&[CueFamily::FeatureVerb]) {
        FEATURE_BODY_SHARE * value
    } else {
        value
    }
}

/// The later stages that apply to an unclear message with this score.
pub(super) fn diff_inputs(message_score: f32, diff: &DiffSize) -> impl Iterator<Item = ModelInput> {
    let mut inputs = file_inputs(diff);
    if let Some(lines) = &diff.lines
        && may_lines_tip(message_score, diff)
    {
        inputs.extend(line_inputs(lines));
    }
    inputs.into_iter()
}

/// Whether the changed lines could tip a message with this score, and so are worth reading.
pub(super) fn may_lines_tip(message_score: f32, diff: &DiffSize) -> bool {
    let score_with_files = message_score + score(file_inputs(diff).into_iter());
    diff.product_files > 0 && LINES_MAY_TIP.contains(&score_with_files)
}

/// The second stage: the changed files.
pub fn file_inputs(diff: &DiffSize) -> Vec<ModelInput> {
    measure(FILE_PROPERTIES, FIRST_FILE_PARAMETER, diff)
}

/// The third stage: the changed lines.
pub fn line_inputs(lines: &LineCounts) -> Vec<ModelInput> {
    measure(LINE_PROPERTIES, FIRST_LINE_PARAMETER, lines)
}

fn measure<Counts>(
    properties: &[DiffProperty<Counts>],
    first_parameter: usize,
    counts: &Counts,
) -> Vec<ModelInput> {
    let mut inputs = Vec::new();
    for (index, property) in properties.iter().enumerate() {
        let value = (property.value)(counts);
        if value > 0.0 {
            inputs.push(ModelInput {
                parameter: first_parameter + index,
                value,
            });
        }
    }
    inputs
}

/// The size of a change on a logarithmic scale, on which a usual change has zero.
fn relative_size(lines: &LineCounts) -> f32 {
    let changed_lines = (lines.added + lines.removed) as f32;
    changed_lines.ln_1p() - USUAL_CHANGED_LINES.ln_1p()
}

/// One of the weights that training fits.
pub struct ModelParameter {
    pub name: String,
    /// Its weight before training, towards which training pulls it.
    pub prior: f32,
}

/// Every parameter, in the order of their numbers and of `cues/weights.txt`.
pub fn parameters() -> Vec<ModelParameter> {
    let mut parameters = vec![parameter("bias", BIAS_PRIOR)];
    for property in FILE_PROPERTIES {
        parameters.push(parameter(property.name, property.prior));
    }
    for property in LINE_PROPERTIES {
        parameters.push(parameter(property.name, property.prior));
    }
    for family in CueFamily::VARIANTS {
        let name = family.name();
        parameters.push(parameter(format!("subject.{name}"), family.subject_prior()));
        parameters.push(parameter(format!("body.{name}"), family.body_prior()));
    }
    parameters
}

fn parameter(name: impl Into<String>, prior: f32) -> ModelParameter {
    ModelParameter {
        name: name.into(),
        prior,
    }
}
