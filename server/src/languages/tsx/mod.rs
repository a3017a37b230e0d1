//! TypeScript with JSX, which has a grammar of its own.

use crate::languages::{Language, NodeKinds, Quirks, typescript};

pub const LANGUAGE: Language = Language {
    name: "TSX",
    extensions: &["tsx"],
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    nodes: NodeKinds {
        markup_text: &["jsx_text"],
        ..typescript::LANGUAGE.nodes
    },
    quirks: Quirks {
        claims: Some(has_flow_types),
        causes: None,
        ..typescript::LANGUAGE.quirks
    },
    ..typescript::LANGUAGE
};

/// How far into a file its `@flow` comment is looked for.
const HEADER_BYTES: usize = 1024;

/// JavaScript's grammar cannot read Flow's types, which are close to TypeScript's.
fn has_flow_types(extension: &str, text: &[u8]) -> bool {
    let header = &text[..text.len().min(HEADER_BYTES)];
    matches!(extension, "js" | "jsx") && memchr::memmem::find(header, b"@flow").is_some()
}
