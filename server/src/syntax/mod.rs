//! Reads source text: its symbols, its complexity, and what two versions of it differ in.
//!
//! Every answer depends on the given path and text alone. What is particular to one language comes
//! from [`crate::languages`].
//!
//! [`delta()`] is the main path: `fold` leaves out what a change did not touch, `parse` makes a
//! tree of the rest, `outline` finds the symbols in it, `tree_tokens` hashes the code of each, and
//! `matching` says which old symbol became which new one.

mod allocator;
mod bodies;
mod budget;
mod captures;
pub mod causes;
mod code;
mod code_hasher;
mod complexity;
mod component;
mod delta;
mod dialect;
mod edits;
mod extent;
mod fold;
mod generated;
mod located;
mod matching;
mod names;
mod outline;
mod parse;
mod queries;
mod quoting;
mod repair;
pub mod rules;
mod similarity;
mod spelling;
mod symbols;
mod token_hashes;
mod tree_tokens;

pub use allocator::set_parser_allocator;
pub use code::{CodeToken, code_tokens};
pub use complexity::measure;
pub use delta::{ParseExtent, delta};
pub use dialect::dialect;
pub use generated::is_generated;
pub use located::Located;
pub use matching::moves;
pub use queries::{complexity_query, symbols_query, warm_up};
pub use symbols::{Wanted, locate, outline};
