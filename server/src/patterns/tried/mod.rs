//! `patterns --try`: what a rule for ast-grep would have caught, and what it flags today.

mod answer;
mod past_fixes;
mod todays_hits;

pub use answer::{CaughtFix, TriedAnswer, TriedRule, try_rules};
