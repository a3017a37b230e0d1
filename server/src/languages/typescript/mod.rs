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
        // The `a` of `(a) => 1` is a `required_parameter`, and that of `a => 1` is not.
        optional_parentheses: &[
            "parenthesized_expression",
            "parenthesized_type",
            "formal_parameters",
            "required_parameter",
        ],
        leading_operators: &["union_type", "intersection_type"],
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
