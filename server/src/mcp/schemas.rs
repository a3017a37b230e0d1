//! Prepares the descriptions of the tools for clients.
//!
//! A client may put all of them into an agent's context, so they are kept short.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool};
use serde_json::{Value, json};

use super::pages::PAGING_FIELD;

/// The starts of the formats that schemars gives to Rust's numbers, such as `uint32`.
const NUMBER_FORMATS: [&str; 4] = ["uint", "int", "float", "double"];

pub fn prepare(tool: &mut Tool) {
    mark_as_read_only(tool);
    let input_schema = Arc::make_mut(&mut tool.input_schema);
    // The dialect that it names is the default of MCP.
    input_schema.shift_remove("$schema");
    drop_number_formats(input_schema);
    if let Some(schema) = &mut tool.output_schema {
        let whole = Value::Object(JsonObject::clone(schema));
        let mut short = outline(&whole, &whole);
        short["properties"][PAGING_FIELD] = json!({"type": "object"});
        *schema = Arc::new(rmcp::model::object(short));
    }
}

/// Every tool only reads. One that reaches beyond the repository says so in its own annotations.
fn mark_as_read_only(tool: &mut Tool) {
    let own = tool.annotations.take().unwrap_or_default();
    let reaches_outside = own.open_world_hint == Some(true);
    let annotations = own
        .read_only(true)
        .destructive(false)
        .idempotent(true)
        .open_world(reaches_outside);
    tool.annotations = Some(annotations);
}

/// These formats are not JSON Schema's, so validators warn about them.
fn drop_number_formats(schema: &mut JsonObject) {
    if schema.get("format").is_some_and(is_number_format) {
        schema.shift_remove("format");
    }
    for value in schema.values_mut() {
        drop_number_formats_within(value);
    }
}

fn drop_number_formats_within(value: &mut Value) {
    match value {
        Value::Object(schema) => drop_number_formats(schema),
        Value::Array(items) => items.iter_mut().for_each(drop_number_formats_within),
        _ => {}
    }
}

fn is_number_format(format: &Value) -> bool {
    let Some(format) = format.as_str() else {
        return false;
    };
    NUMBER_FORMATS.iter().any(|start| format.starts_with(start))
}

/// The names and types of the fields in `schema`, down to its lists and without their items.
/// Whatever is valid by `schema` is valid by its outline. `root` holds the definitions.
fn outline(schema: &Value, root: &Value) -> Value {
    if let Some(reference) = schema["$ref"].as_str()
        && let Some(definition) = root.pointer(reference.trim_start_matches('#'))
    {
        return outline(definition, root);
    }
    let mut short = json!({});
    if let Some(kind) = schema.get("type") {
        short["type"] = kind.clone();
    }
    if let Some(fields) = schema["properties"].as_object() {
        for (name, field) in fields {
            short["properties"][name] = outline(field, root);
        }
    }
    short
}
