//! The one judgement "this change undoes that fix", behind every surface.
//!
//! It compares four versions of some code: *before* the fix and *after* it, the *base* of the
//! change, and the *edited* text.
//!
//! 1. `suspects` finds the past changes of a file that the edit seems to reverse, by `trigrams`.
//!    `judge` keeps those that were fixes, and `reversal` takes each through the next steps.
//! 2. `functions` pairs each function that the fix edited with the same function today.
//! 3. `regions` aligns the four versions token by token, and `fate` says what became of each edit.
//! 4. `moved` excuses code that only went elsewhere, `replaced` code that has a successor, and
//!    `significance` a trifle of a large fix.
//! 5. `restore` says how to bring the fix back.

mod bag;
mod fate;
mod functions;
mod imports;
mod judge;
mod moved;
mod presence;
mod regions;
mod replaced;
mod restore;
mod reversal;
mod significance;
mod suspects;
mod tokens;
mod trigrams;
mod undone_fix;

pub use judge::{EditedFile, find_undone, read_ahead};
pub use presence::{FixPresence, presence};
pub use undone_fix::{LineEdit, UndoneFix, UndonePlace};
