//! One file and its functions. The other answers about single files share its parts.

mod change_counts;
mod no_fixes;
mod report;
mod symbol_rows;
mod working_copy;

pub(super) use change_counts::{activity_of, change_count, changes_in_window, paths_with_fixes};
pub use no_fixes::{why_silent, why_unknown};
pub use report::{FileReport, Granularity, ShownFix, granularity_note, show};
pub use symbol_rows::{ShownSymbol, symbols};
pub use working_copy::in_working_copy;
