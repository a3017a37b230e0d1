//! Worker threads, and what keeps a failure in one piece of work from harming the rest.

pub mod failures;
pub mod faults;
mod panics;
mod pool;

pub use panics::{catch_panic, catch_panic_in, lock};
pub use pool::{Priority, apart, count, lower_priority, return_memory, spawn, start_workers};
