//! Worker threads, and what keeps a failure in one piece of work from harming the rest.

pub mod failures;
pub mod faults;
mod guard;
mod pool;

pub use guard::{guarded, guarded_on, lock};
pub use pool::{Priority, apart, count, lower_priority, return_memory, spawn, start_workers};
