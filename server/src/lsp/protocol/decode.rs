//! Decodes a message, and repairs the slips of real clients that the protocol's types would refuse.
//!
//! A refused edit gets no answer, and would leave the server's copy of the text wrong for good.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::uri;

/// The JSON escapes that matter for surrogates: an escaped backslash, a whole pair, and (captured)
/// half of a pair.
static SURROGATE_ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)")
        .expect("SURROGATE_ESCAPES is a valid pattern")
});

pub enum IncomingMessage {
    /// A request or a notification.
    Call(Request),
    /// The answer to a request of the server.
    Reply(Response),
    /// Neither; this is the answer that it gets.
    Unreadable(Response),
}

pub fn decode(body: &[u8]) -> IncomingMessage {
    let mut fields = match parse_json(body) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return refuse(Id::Null, Error::invalid_request()),
        Err(error) => {
            tracing::debug!("invalid JSON: {error}");
            return refuse(Id::Null, Error::parse_error());
        }
    };
    let id = take_id(&mut fields);
    match (fields.remove("method"), id) {
        (Some(Value::String(method)), id) => {
            let params = fields.remove("params").unwrap_or_default();
            IncomingMessage::Call(call(method, id, params))
        }
        (None, Some(id)) => IncomingMessage::Reply(reply(id, fields)),
        (_, id) => refuse(id.unwrap_or_default(), Error::invalid_request()),
    }
}

/// Half of an emoji is valid in an editor's text but not in a Rust string. U+FFFD takes its place,
/// and has the same width in UTF-16.
fn parse_json(body: &[u8]) -> serde_json::Result<Value> {
    if let Ok(value) = serde_json::from_slice(body) {
        return Ok(value);
    }
    let text = String::from_utf8_lossy(body);
    serde_json::from_str(&SURROGATE_ESCAPES.replace_all(&text, replace_half_pair))
}

fn replace_half_pair(escape: &Captures<'_>) -> String {
    match escape.get(1) {
        Some(_) => char::REPLACEMENT_CHARACTER.to_string(),
        None => escape[0].to_owned(),
    }
}

fn refuse(id: Id, error: Error) -> IncomingMessage {
    tracing::warn!("the editor sent a message that cannot be read: {error}");
    IncomingMessage::Unreadable(Response::from_error(id, error))
}

/// An id that is neither a whole number, a string nor null counts as absent.
fn take_id(fields: &mut Map<String, Value>) -> Option<Id> {
    serde_json::from_value(fields.remove("id")?)
        .inspect_err(|error| tracing::debug!("a message has an invalid id: {error}"))
        .ok()
}

fn call(method: String, id: Option<Id>, mut params: Value) -> Request {
    repair_lifecycle_params(&method, &mut params);
    repair_uris_and_positions(&mut params);
    let call = Request::build(method).params(params);
    match id {
        Some(id) => call.id(id).finish(),
        None => call.finish(),
    }
}

/// Clients disagree on whether "no parameters" is `null`, `{}` or nothing.
fn repair_lifecycle_params(method: &str, params: &mut Value) {
    match method {
        "shutdown" => *params = Value::Null,
        "initialized" => *params = json!({}),
        "initialize" if params.is_object() && !params["capabilities"].is_object() => {
            params["capabilities"] = json!({});
        }
        _ => {}
    }
}

/// Escapes what a URI may not hold, such as the brackets of `[id].tsx`, and brings positions such
/// as -1 or 1e12 into range.
fn repair_uris_and_positions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair_uris_and_positions),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("uri" | "rootUri", Value::String(text)) => *text = uri::escaped(text),
                    ("line" | "character", Value::Number(number)) => {
                        // The cast saturates.
                        *number = (number.as_f64().unwrap_or_default() as u32).into();
                    }
                    (_, field) => repair_uris_and_positions(field),
                }
            }
        }
        _ => {}
    }
}

/// The server never acts on the kind of an error, so one of any shape is accepted.
fn reply(id: Id, mut fields: Map<String, Value>) -> Response {
    match fields.get("error") {
        None | Some(Value::Null) => {
            Response::from_ok(id, fields.remove("result").unwrap_or_default())
        }
        Some(error) => {
            tracing::debug!("the editor refused request {id}: {error}");
            Response::from_error(id, Error::internal_error())
        }
    }
}
