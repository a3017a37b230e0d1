//! Finds the past fixes that are most like a text, and the files to look at first.
//!
//! `corpus` lists what can be found at a head. `query` reads the text, and `frames` places its
//! stack trace in today's files, with the help of `declarations`. `relevance` scores words against
//! documents, `similar_fixes` and `likely_files` rank by those scores, and `run` puts the answer
//! together.

mod answer;
mod corpus;
mod declarations;
mod frames;
mod likely_files;
mod query;
mod relevance;
mod run;
mod similar_fixes;

pub use answer::{LikelyFile, RepairedFunction, SearchAnswer, SearchRequest, SimilarFix};
pub use query::MAX_QUERY_BYTES;
pub use run::search;
