//! C#.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{AstGrepDialect, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "C#",
    extensions: &["cs"],
    interpreters: &[],
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        long_quotes: &["\"\"\""],
        raw_strings: &[Delimiters::fixed("@\"", "\"")],
        has_char_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &["comment", "documentation_comment"],
        literals: &[
            "string_literal",
            "verbatim_string_literal",
            "raw_string_literal",
            "interpolated_string_expression",
            "character_literal",
        ],
        literal_parts: &[
            "string_content",
            "string_literal_content",
            "string_literal_encoding",
            "raw_string_start",
            "raw_string_content",
            "raw_string_end",
        ],
        tuples: &["tuple_element", "tuple_expression", "tuple_type"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        test_classes: &["*.cs"],
        generated: &["*.g.cs", "*.g.i.cs", "*.designer.cs"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        ast_grep: AstGrepDialect {
            aliases: &["csharp"],
            ..AstGrepDialect::USUAL
        },
        ..Quirks::NONE
    },
};
