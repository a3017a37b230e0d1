//! One piece of evidence about a commit, and its wording.

use std::fmt;

use crate::model::text::printable;

#[derive(Clone, Debug)]
pub enum Evidence {
    /// The commit is about a ticket of the tracker's export.
    Ticket {
        key: String,
        /// The ticket's type or label, as the export spells it.
        type_name: String,
        is_bug: bool,
    },
    /// An entry of the release notes names the commit.
    ReleaseNote {
        path: String,
        line: u32,
        /// What the entry names: `#12`, `!12` or a hash.
        reference: String,
        is_fix: bool,
    },
}

impl Evidence {
    /// Whether it says that the commit is a fix. Otherwise it says that it is none.
    pub fn speaks_for_fix(&self) -> bool {
        match self {
            Evidence::Ticket { is_bug, .. } => *is_bug,
            Evidence::ReleaseNote { is_fix, .. } => *is_fix,
        }
    }

    pub fn is_ticket(&self) -> bool {
        matches!(self, Evidence::Ticket { .. })
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Evidence::Ticket {
                key,
                type_name,
                is_bug,
            } => {
                let verdict = if *is_bug { "a bug" } else { "not a bug" };
                write!(
                    f,
                    "the tracker's export lists {key} as {type_name:?}, which is {verdict}"
                )
            }
            Evidence::ReleaseNote {
                path,
                line,
                reference,
                is_fix,
            } => {
                let kind = if *is_fix { "a fix" } else { "an addition" };
                let path = printable(path);
                write!(
                    f,
                    "the release notes list {reference} as {kind} ({path}:{line})"
                )
            }
        }
    }
}
