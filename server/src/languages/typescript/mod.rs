//! TypeScript, as an extension of JavaScript. Types add nothing to the query for complexity.

use crate::languages::{FileNames, Language, NodeKinds, javascript};

pub const LANGUAGE: Language = Language {
    name: "TypeScript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &[],
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    symbols_query: &[
        include_str!("../javascript/symbols.scm"),
        include_str!("symbols.scm"),
    ],
    nodes: NodeKinds {
        markup_text: &[],
        tuples: &["tuple_type"],
        attributes: &["decorator"],
        ..javascript::LANGUAGE.nodes
    },
    files: FileNames {
        tests: &["test.ts"],
        calls_tests_specs: true,
        generated: &["*.gen.ts", "*_pb.ts", "*_pb.d.ts"],
        ..FileNames::USUAL
    },
    ..javascript::LANGUAGE
};
