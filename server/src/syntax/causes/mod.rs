//! What a fix did to the syntax tree, and where code matches a structural rule.
//!
//! This module only observes. Which edit points to which cause, and which rule finds a fault, is
//! data that `patterns` applies.
//!
//! A [`FileComparison`] parses both versions of a file. Three things can be read from it: an
//! [`EditSummary`] names the edits, [`ChangedNames`] lists the calls and constants involved, and
//! [`TouchedFunctions`] counts the matches of a [`StructuralRule`] before and after.

mod ast_grep;
mod changed_code;
mod changed_names;
mod comparison;
mod condition;
mod condition_edits;
mod construct_edits;
mod edit;
mod family;
mod multiset;
mod nodes;
mod rule;
mod source;
mod summary;
mod swap_edits;
mod template;
mod trial;
mod usage;
mod vocabulary;
mod words;

pub use ast_grep::RuleNames;
pub use changed_names::ChangedNames;
pub use comparison::FileComparison;
pub use edit::{EditKind, SyntaxEdit};
pub use family::LanguageFamily;
pub use rule::StructuralRule;
pub use source::SourceTree;
pub use summary::EditSummary;
pub use trial::{RuleTrial, TouchedFunctions};
