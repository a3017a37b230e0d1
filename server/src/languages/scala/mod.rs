//! Scala 2 and 3.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Scala",
    extensions: &["scala", "sc"],
    interpreters: &["scala"],
    grammar: || tree_sitter_scala::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        block_comments: &[Delimiters::NESTED_COMMENT],
        directive_comments: &["//> using"],
        raw_strings: &[Delimiters::RAW_TRIPLE_QUOTES, Delimiters::fixed("`", "`")],
        has_char_literals: true,
        is_indented: true,
        ..Style::SLASH_COMMENTS
    },
    // One file may mix blocks in braces with indented ones, so it is parsed whole.
    statements: Statements::Keywords,
    nodes: NodeKinds {
        comments: &["comment", "block_comment"],
        literals: &["string", "interpolated_string", "character_literal"],
        markup_text: &["xml_text"],
        // A formatter that moves a body to a line of its own makes an indented block of it.
        optional_parentheses: &["parenthesized_expression", "indented_block"],
        chained_ifs: &["if_expression"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        test_classes: &["*.scala"],
        has_test_prefix: false,
        calls_tests_specs: true,
        build_scripts: &["build.sc"],
        ..FileNames::USUAL
    },
    quirks: Quirks::NONE,
};
