//! Dart.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{AstGrepDialect, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Dart",
    extensions: &["dart"],
    interpreters: &["dart"],
    grammar: || tree_sitter_dart::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        block_comments: &[Delimiters::NESTED_COMMENT],
        directive_comments: &["// @dart"],
        raw_strings: &[
            string("'''"),
            string("\"\"\""),
            string("'"),
            string("\""),
            Delimiters::fixed("r'''", "'''"),
            Delimiters::fixed("r\"\"\"", "\"\"\""),
            Delimiters::fixed("r'", "'"),
            Delimiters::fixed("r\"", "\""),
        ],
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &[
            "comment",
            "block_comment",
            "documentation_comment",
            "documentation_block_comment",
        ],
        literal_parts: &[
            "template_chars_single",
            "template_chars_single_single",
            "template_chars_double",
            "template_chars_double_single",
        ],
        literals: &[
            "raw_string_literal_single_quotes",
            "raw_string_literal_single_quotes_multiple",
            "raw_string_literal_double_quotes",
            "raw_string_literal_double_quotes_multiple",
        ],
        requoted_strings: &[
            "string_literal_single_quotes",
            "string_literal_single_quotes_multiple",
            "string_literal_double_quotes",
            "string_literal_double_quotes_multiple",
        ],
        tuples: &["record_literal"],
        chained_ifs: &["if_statement"],
        wrappers: &[
            "function_declaration",
            "getter_declaration",
            "setter_declaration",
            "external_function_declaration",
            "external_getter_declaration",
            "external_setter_declaration",
            "local_function_declaration",
            "method_signature",
            "method_declaration",
            "declaration",
            "member_declaration",
            "initialized_identifier_list",
            "static_final_declaration_list",
            "top_level_variable_declaration",
            "local_variable_declaration",
        ],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        has_test_prefix: false,
        ships_source_folder: true,
        generated: &[
            "*.g.dart",
            "*.freezed.dart",
            "*.gr.dart",
            "*.gen.dart",
            "*.mocks.dart",
            "*.chopper.dart",
            "*.mapper.dart",
            "*.pb.dart",
            "*.pbenum.dart",
            "*.pbjson.dart",
            "*.pbgrpc.dart",
            "*.pbserver.dart",
            "generated_plugin_registrant.dart",
        ],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        ast_grep: AstGrepDialect {
            metavariable_letter: '$',
            ..AstGrepDialect::USUAL
        },
        ..Quirks::NONE
    },
};

const fn string(quote: &'static str) -> Delimiters {
    Delimiters::Interpolated { quote, code: "${" }
}
