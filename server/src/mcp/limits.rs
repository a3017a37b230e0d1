//! How many items a list may hold. `pages` bounds the bytes of the whole answer.

/// The longest list that a tool returns.
pub const MAX_LIST_LENGTH: usize = 200;

/// The length of a list: what the agent asked for, else `default`.
pub fn list_length(asked: Option<usize>, default: usize) -> usize {
    at_most(asked.unwrap_or(default), MAX_LIST_LENGTH)
}

/// On the command line a limit of 0 means all. Here it means as much as is allowed.
pub fn at_most(limit: usize, max: usize) -> usize {
    if limit == 0 { max } else { limit.min(max) }
}
