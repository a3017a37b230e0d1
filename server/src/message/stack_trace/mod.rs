//! Takes pasted text apart into the frames of its stack traces and the words around them.
//!
//! `query` reads the text line by line and orders the frames, `forms` knows how each language
//! prints a frame, and `frame` reduces a printed path and name to those in the source code.

mod forms;
mod frame;
mod query;
#[cfg(test)]
mod tests;

pub use frame::StackFrame;
pub use query::{ParsedQuery, parse_query};
