//! Prints the JSON schemas from which `npm run generate` writes the TypeScript types.

use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    let schemas = json!({
        "protocol": fixlens::lsp::extensions_schema(),
        "report": generator.into_root_schema_for::<fixlens::analysis::report::Report>(),
    });
    println!("{schemas}");
}
