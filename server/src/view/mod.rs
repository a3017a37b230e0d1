//! Everything that is derived from a head, an as-of moment and a config: verdicts, identity, counts, decay.
//!
//! A [`Scope`] fixes those inputs. A [`History`] is the commits of its window, judged on demand. A
//! [`View`] is the result, with every fix placed on today's files and functions.

mod activity;
mod branches;
mod candidates;
mod carried;
mod counting;
mod follow;
mod follow_symbol;
mod graph;
mod history;
mod ledger;
mod live;
mod numbers;
mod paths;
mod repairs;
mod reverts;
mod scope;
mod trace;
mod tree;
mod written;

pub use activity::{Activity, FileActivity, Modification};
pub use branches::Branch;
pub use candidates::Origin;
pub use counting::{Dropped, Ruling};
pub use follow::{Placement, Touch};
pub use graph::{Graph, Node};
pub use history::History;
pub use ledger::{Fix, Part};
pub use live::place;
pub use numbers::{FixedFile, FixedSymbol, Totals, View};
pub use scope::{Head, Options, Scope, resolve_links};
pub use trace::{Step, trace};
pub use written::{Written, written};
