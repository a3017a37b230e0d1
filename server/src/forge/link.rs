//! A link to a page of a forge, as answers carry it.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Link {
    pub kind: LinkKind,
    /// A short hash, or a number such as `#12`.
    pub label: String,
    /// Always `http` or `https`, and free of credentials, quotes and spaces.
    pub url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Commit,
    PullRequest,
    Issue,
}
