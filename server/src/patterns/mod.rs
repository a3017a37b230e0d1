//! Which static check would have prevented these fixes.
//!
//! [`patterns`] works in four steps:
//!
//! 1. `study` gives each fix a likely `cause`, and tries rules on its code before and after. The
//!    rules are the checks of the `catalogue` and the repeated edits of `habit`.
//! 2. `coverage` reads the project's linter `settings` to tell what was checked already.
//! 3. `recurring` lists the classes of cause that come up again and again.
//! 4. `selection` picks the few rules that would have caught several fixes and that `vetting`
//!    finds quiet enough on today's code.
//!
//! Apart from rules, `standing` lists the places that still have a form which a fix repaired.

mod answer;
mod candidate;
mod catalogue;
mod cause;
mod coverage;
mod current_code;
mod fix;
mod habit;
mod habit_search;
mod linter;
mod recurring;
mod rule_file;
mod selection;
mod settings;
mod snapshot;
mod standing;
mod study;
mod tried;
mod vetting;

pub use answer::{
    DEFAULT_COMMITS, DEFAULT_MAX_HITS, FixEvidence, PatternsAnswer, PatternsRequest, patterns,
};
pub use catalogue::StaticCheck;
pub use cause::{Cause, CauseBasis, CauseClass, compile_cause_rules};
pub use coverage::ActiveCheck;
pub use fix::cause_of;
pub use habit::Habit;
pub use recurring::{RecurringClass, Severity};
pub use settings::CheckState;
pub use standing::{FormFix, StillStanding};
pub use tried::{CaughtFix, TriedAnswer, TriedRule, try_rules};
pub use vetting::{DroppedCheck, Proposal};
