//! FORWARDER: import these from `history`, `tracking` and `ledger`.

pub use crate::history::{History, Node, Options, Scope, resolve_links};
pub use crate::ledger::{Activity, Fix, FixedFile, FixedSymbol, Part, Totals, View};
pub use crate::tracking::place;
