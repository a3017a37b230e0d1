//! The numbers: every counted fix, entered under today's files and functions.
//!
//! The ledger holds times and never ages, so it can be stored. A [`View`] reads it at the scope's
//! moment, which is why numbers age without a new commit. Every surface counts through a view.

mod activity;
mod any_age;
mod build;
mod describe;
mod fixed_file;
mod fixed_lines;
mod logged_fix;
mod records;
mod view;

pub use activity::{Activity, FileActivity, Modification, SymbolActivity};
pub use any_age::fix_of_any_age;
pub use describe::InlineTests;
pub use fixed_file::{FixedFile, FixedSymbol};
pub use fixed_lines::{FixedLine, fixed_lines};
pub use logged_fix::LoggedFix;
pub use records::{Fix, FixPart};
pub use view::{Totals, View};
