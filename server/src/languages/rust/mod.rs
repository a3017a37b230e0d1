//! Rust.

mod bodies;
mod macro_calls;

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    interpreters: &[],
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        block_comments: &[Delimiters::NESTED_COMMENT],
        long_quotes: &["\""],
        raw_strings: &[raw_string("r#\""), raw_string("br#\""), raw_string("cr#\"")],
        has_char_literals: true,
        has_bare_urls: false,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &[
            "line_comment",
            "block_comment",
            "doc_comment",
            "inner_doc_comment_marker",
            "outer_doc_comment_marker",
        ],
        literals: &["string_literal", "raw_string_literal", "char_literal"],
        literal_parts: &["string_content"],
        tuples: &[
            "tuple_expression",
            "tuple_pattern",
            "tuple_struct_pattern",
            "tuple_type",
        ],
        chained_ifs: &["if_expression"],
        attributes: &["attribute_item"],
        ..NodeKinds::NONE
    },
    naming: Naming::COLONS,
    files: FileNames {
        tests: &["tests.rs"],
        generated: &["*.pb.rs"],
        build_scripts: &["build.rs"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        inline_test_marker: Some("test"),
        prepare: Some(macro_calls::prepare),
        find_bodies: Some(bodies::find),
        declaration_keywords: &[
            "fn",
            "macro_rules",
            "struct",
            "union",
            "enum",
            "trait",
            "type",
            "impl",
            "mod",
            "#",
        ],
        causes: Some(CauseFiles {
            causes_toml: include_str!("causes.toml"),
            checks_toml: Some(include_str!("checks.toml")),
        }),
        ..Quirks::NONE
    },
};

/// A raw string has any number of `#`, the same at both ends: `r"a"`, `r##"a"##`.
const fn raw_string(open: &'static str) -> Delimiters {
    Delimiters::Counted {
        open,
        close: "\"#",
        mark: '#',
    }
}
