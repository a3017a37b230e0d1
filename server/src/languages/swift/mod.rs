//! Swift.

use crate::languages::style::{Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Swift",
    extensions: &["swift"],
    interpreters: &[],
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        long_quotes: &["\"\"\""],
        has_char_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Lines,
    nodes: NodeKinds {
        comments: &["comment", "multiline_comment"],
        literals: &[
            "line_string_literal",
            "multi_line_string_literal",
            "raw_string_literal",
        ],
        required_semicolons: &["for_statement"],
        tuples: &["tuple_expression", "tuple_type", "tuple_type_item"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        test_classes: &["*.swift"],
        generated: &["*.pb.swift"],
        build_scripts: &["package.swift"],
        ..FileNames::USUAL
    },
    quirks: Quirks::NONE,
};
