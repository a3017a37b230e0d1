//! What a fix did to the syntax tree, and where code has a given structure.
//!
//! This part only observes. Which edit means which cause, and which structure is a fault, is data that
//! `analysis::patterns` applies.

mod comparison;
mod decisions;
mod edits;
mod export;
mod family;
mod source;
mod structure;
mod swaps;

pub use comparison::{Comparison, Trial};
pub use edits::{Edit, EditKind, Edits};
pub use family::Family;
pub use source::Source;
pub use structure::{Names, Structure};
