//! What workers do. A job takes its inputs with it, may parse and read git, and returns a value.
//! None sees the main loop's state or talks to the editor.

pub mod correction_log;
pub mod discovery;
pub mod file_counts;
pub mod fix_guard;
pub mod fix_lists;
pub mod indexing;
pub mod layout;
pub mod page_record;
pub mod page_refresh;
pub mod page_store;
pub mod placement;
pub mod undo;
pub mod unopened_file;
pub mod view_change;
pub mod watcher;
