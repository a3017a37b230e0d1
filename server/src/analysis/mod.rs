//! Answers that build on the view. Each returns a value; none prints.

pub mod gh;
