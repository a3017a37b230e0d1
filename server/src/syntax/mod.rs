//! Reads source text: its symbols, and what two versions differ in. Only this module knows tree-sitter.
//!
//! Everything here is a pure function of the text it is given.

mod annotations;
mod captures;
pub mod causes;
mod code;
mod complexity;
mod declarator;
mod delta;
mod fold;
mod generated;
mod languages;
mod lexer;
mod macros;
mod matching;
mod outline;
mod parse;
mod preprocessor;
mod quoting;
mod repair;
mod similarity;
mod styles;
mod tokens;

pub use code::{CodeToken, code_tokens};
pub use complexity::measure;
pub use delta::{ParseExtent, delta};
pub use generated::is_generated;
pub use languages::{LANGUAGES, Language};
pub use matching::{Located, moves};
pub use outline::{Wanted, locate, outline};
pub use styles::dialect;
