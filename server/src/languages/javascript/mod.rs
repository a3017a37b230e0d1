//! JavaScript, with JSX.

mod bindings;
mod callbacks;
mod calls;
mod values;

use crate::languages::style::{Statements, Style};
use crate::languages::{CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "JavaScript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node"],
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    symbols_query: &[
        include_str!("symbols.scm"),
        include_str!("class_fields.scm"),
    ],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        directive_comments: &["/// <reference"],
        long_quotes: &["`"],
        has_regex_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Lines,
    nodes: NodeKinds {
        comments: &["comment", "html_comment"],
        literals: &["string", "template_string", "regex"],
        literal_parts: &["string_fragment"],
        requoted_strings: &["string"],
        markup_text: &["jsx_text"],
        optional_parentheses: &["parenthesized_expression", "formal_parameters"],
        required_semicolons: &["empty_statement", "for_statement", "for_in_statement"],
        chained_ifs: &["if_statement"],
        wrappers: &[
            "export_statement",
            "lexical_declaration",
            "variable_declaration",
            "expression_statement",
        ],
        ..NodeKinds::NONE
    },
    naming: Naming {
        implicit_owners: &["prototype", "this", "module", "exports"],
        ..Naming::DOTS
    },
    files: FileNames {
        tests: &["test.js"],
        calls_tests_specs: true,
        generated: &["*.min.js", "*.bundle.js", "*_pb.js"],
        build_scripts: &[
            "gulpfile.js",
            "gruntfile.js",
            "karma.conf.js",
            "jest.setup.js",
        ],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        inline_test_marker: Some("import.meta.vitest"),
        find_symbols: Some(callbacks::find),
        causes: Some(CauseFiles {
            causes_toml: include_str!("causes.toml"),
            checks_toml: Some(include_str!("checks.toml")),
        }),
        ..Quirks::NONE
    },
};
