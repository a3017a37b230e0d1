//! The form in which the overview answers each of its two questions.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct ReportFinding {
    pub headline: String,
    /// The counts behind the headline.
    pub detail: String,
}
