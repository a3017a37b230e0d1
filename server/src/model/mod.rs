//! The values that every layer shares. Nothing here does I/O, apart from reading the clock.

mod change;
mod commit;
mod completeness;
mod complexity;
mod delta;
mod forge_software;
mod id;
mod symbol;
mod symbol_key;
mod tally;
pub mod text;
mod time;

pub use change::Change;
pub use commit::{Commit, MAX_SUBJECT_CHARACTERS};
pub use completeness::Completeness;
pub use complexity::{Complexity, FileMeasures, MeasuredSymbol};
pub use delta::{Delta, Shape, SymbolEdit, SyntaxLimit};
pub use forge_software::ForgeSoftware;
pub use id::Id;
pub use symbol::{NamePosition, Sketch, Symbol, SymbolKind};
pub use symbol_key::SymbolKey;
pub use tally::{FixNumbers, Magnet, Tally};
pub use time::{Age, AsOf, Clock, DAY, date, now, timestamp};
