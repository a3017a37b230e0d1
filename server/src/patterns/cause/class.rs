//! The cause of a fix as a value. `docs/learning.md` describes each class.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub class: CauseClass,
    pub basis: CauseBasis,
    /// The edit or wording behind the class, or why there is none.
    pub reason: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schemars(rename = "Class")]
pub enum CauseClass {
    NullCheck,
    Bounds,
    ErrorHandling,
    ResourceLeak,
    Concurrency,
    MissingAwait,
    WrongCondition,
    WrongName,
    Numeric,
    Escaping,
    MissingCase,
    Unclassified,
}

/// What a class rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Basis")]
pub enum CauseBasis {
    Syntax,
    SyntaxAndMessage,
    Message,
    None,
}
