//! Kotlin.

mod annotations;

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Kotlin",
    extensions: &["kt", "kts"],
    interpreters: &[],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        raw_strings: &[Delimiters::RAW_TRIPLE_QUOTES, Delimiters::fixed("`", "`")],
        has_char_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Lines,
    nodes: NodeKinds {
        comments: &["line_comment", "block_comment"],
        literals: &[
            "string_literal",
            "multiline_string_literal",
            "character_literal",
        ],
        literal_parts: &["string_content"],
        required_semicolons: &["for_statement"],
        chained_ifs: &["if_expression"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        test_classes: &["*.kt"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        prepare: Some(annotations::prepare),
        ..Quirks::NONE
    },
};
