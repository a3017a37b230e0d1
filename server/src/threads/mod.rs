//! Worker threads, their memory, and what keeps a failure in one piece of work from harming the
//! rest.

mod cancellation;
pub mod failures;
pub mod faults;
mod memory;
mod panics;
mod pool;

pub use cancellation::Cancellation;
pub use memory::{ReturnMemoryOnDrop, return_memory};
pub use panics::{catch_panic, catch_panic_in, lock};
pub use pool::{Priority, apart, count, lower_priority, spawn, start_workers};
