//! Why a commit counts as a fix, or why not. The verdicts are made elsewhere; this puts them
//! into words.

mod candidacy;
mod commit;
mod files;
mod not_counted;

pub use candidacy::{MessageExplanation, explain_message};
pub use commit::{Explanation, explain};
pub use files::ExplainedFile;
