//! How long a request may be, and how many items a list may hold. `pages` bounds the bytes of the
//! whole answer.

use rmcp::ErrorData;
use rmcp::model::JsonObject;

const MAX_ARGUMENT_BYTES: usize = 16 << 20;
/// The transport refuses a longer message without saying why. So its bound lies far above the one
/// on arguments, and only keeps a client from filling the memory.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;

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

pub fn refuse_long_arguments(arguments: &JsonObject) -> Result<(), ErrorData> {
    let bytes: usize = arguments
        .values()
        .map(|value| value.to_string().len())
        .sum();
    if bytes <= MAX_ARGUMENT_BYTES {
        return Ok(());
    }
    let message = format!(
        "the arguments are over the limit of {} MiB; send less text, or name a range of commits \
         instead of a diff",
        MAX_ARGUMENT_BYTES >> 20
    );
    Err(ErrorData::invalid_params(message, None))
}
