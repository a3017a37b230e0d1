//! Decodes a message, and mends the slips of real clients that the protocol's strict types would refuse.
//!
//! A refused edit is dropped without a word, and leaves the server's copy of the buffer wrong for good.

use regex::{Captures, Regex};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::uri;

pub enum Message {
    /// A request or a notification.
    Call(Request),
    Reply(Response),
    /// Neither; this is the answer that it gets.
    Unreadable(Response),
}

/// Half of an emoji is valid in an editor's buffer but not in Rust. U+FFFD takes its place, at the same UTF-16 width.
fn parse_leniently(body: &[u8]) -> Option<Value> {
    let escapes = Regex::new(r"(?i-u)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)").ok()?;
    let whole = |found: &Captures<'_>| {
        if found.get(1).is_some() {
            "\u{fffd}".to_owned()
        } else {
            found[0].to_owned()
        }
    };
    serde_json::from_str(&escapes.replace_all(&String::from_utf8_lossy(body), whole)).ok()
}

/// Escapes what a URI may not hold, such as the brackets of `[id].tsx`, and brings positions into range.
fn mend_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mend_fields),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("uri" | "rootUri", Value::String(text)) => *text = uri::escaped(text),
                    ("line" | "character", Value::Number(number)) => {
                        *number = (number.as_f64().unwrap_or_default() as u32).into();
                    }
                    (_, field) => mend_fields(field),
                }
            }
        }
        _ => {}
    }
}

fn mend_params(method: &str, params: &mut Value) {
    match method {
        "shutdown" => *params = Value::Null,
        "initialized" => *params = json!({}),
        "initialize" => {
            if let Some(fields) = params.as_object_mut()
                && fields
                    .get("capabilities")
                    .is_none_or(|capabilities| !capabilities.is_object())
            {
                fields.insert("capabilities".to_owned(), json!({}));
            }
        }
        _ => {}
    }
    mend_fields(params);
}

pub fn decode(body: &[u8]) -> Message {
    let refuse = |id, error| Message::Unreadable(Response::from_error(id, error));
    let mut fields = match serde_json::from_slice(body)
        .ok()
        .or_else(|| parse_leniently(body))
    {
        Some(Value::Object(fields)) => fields,
        Some(_) => return refuse(Id::Null, Error::invalid_request()),
        None => return refuse(Id::Null, Error::parse_error()),
    };
    let id: Option<Id> = fields
        .remove("id")
        .and_then(|id| serde_json::from_value(id).ok());
    match (fields.remove("method"), id) {
        (Some(Value::String(method)), id) => {
            let mut params = fields.remove("params").unwrap_or_default();
            mend_params(&method, &mut params);
            let call = Request::build(method).params(params);
            Message::Call(id.into_iter().fold(call, |call, id| call.id(id)).finish())
        }
        (None, Some(id)) => Message::Reply(match fields.get("error") {
            None | Some(Value::Null) => {
                Response::from_ok(id, fields.remove("result").unwrap_or_default())
            }
            Some(_) => Response::from_error(id, Error::internal_error()),
        }),
        (_, id) => refuse(id.unwrap_or_default(), Error::invalid_request()),
    }
}
