//! One thing that a change did: a guard added, a call removed, `<=` turned into `<`.

use std::ops::Range;

use serde::Deserialize;

#[derive(Clone, Debug)]
pub struct SyntaxEdit {
    pub kind: EditKind,
    /// The code that was added or removed, on one line, unless [`EditKind`] says otherwise.
    pub text: String,
    /// The code around the edit, which tells what it is for.
    ///
    /// - For a new test, it is the old code from there on, with `§` for each name that is tested.
    /// - For a call, it is the whole call.
    /// - For a swap, it is the new line.
    pub usage: String,
    /// The lines of the old version that the edit accounts for.
    pub old_rows: Range<u32>,
    /// The lines of the new version that the edit accounts for.
    pub new_rows: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    /// A new branch that leaves the function or loop; the text is its condition.
    GuardAdded,
    /// A new branch with new code.
    BranchAdded,
    /// A new condition around code that was there.
    WrapAdded,
    /// A new branch on the result of a call that was there.
    ResultChecked,
    /// One more operand in a condition.
    TestAdded,
    ConditionChanged,
    ConditionRemoved,
    /// A `case`, a `match` arm or an `else`.
    ArmAdded,
    /// A `catch` or `except`, new or changed.
    HandlerAdded,
    HandlerRemoved,
    /// A `finally`, `defer`, `with` or `delete`.
    CleanupAdded,
    AwaitAdded,
    /// Rust's `?`.
    PropagateAdded,
    /// JavaScript's `?.`.
    OptionalAdded,
    CastAdded,
    CastRemoved,
    IndexRemoved,
    /// A new call; the text is the last name of what is called, such as `.close`.
    CallAdded,
    /// A call that went away; the text is as for `CallAdded`.
    CallRemoved,
    /// One name for another, not as a rename; the text is `old → new`.
    NameSwapped,
    /// A few tokens for others, separated by spaces; the text is `old → new`.
    TokensSwapped,
}
