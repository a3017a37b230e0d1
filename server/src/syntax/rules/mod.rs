//! A rule file for ast-grep that a person or an agent wrote, and what it flags in a source file.
//!
//! ast-grep's library reads the rules and matches them. A file is parsed as ast-grep parses it,
//! without the repairs that fixlens otherwise makes, so that the real tool flags the same places.

mod language;
mod mistake;
mod rule_set;
mod scan;

pub(super) use language::RuleLanguage;
pub use rule_set::{MAX_RULE_FILE_BYTES, RuleSet};
pub use scan::{RuleMatch, scan};
