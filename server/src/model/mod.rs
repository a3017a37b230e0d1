//! The values that every layer shares. Nothing here does I/O, apart from reading the clock.

mod change;
mod complexity;
mod id;
mod symbol;
mod tally;
pub mod text;
mod time;

pub use change::{Change, Commit, Completeness, Delta, Limit, Shape, SymbolEdit};
pub use complexity::{Complexity, Measured, Measures};
pub use id::Id;
pub use symbol::{Kind, Sketch, Symbol};
pub use tally::{Magnet, Numbers, Tally};
pub use time::{Age, AsOf, Clock, DAY, date, now, timestamp};
