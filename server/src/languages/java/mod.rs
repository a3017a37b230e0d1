//! Java.

use crate::languages::style::{Statements, Style};
use crate::languages::{CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Java",
    extensions: &["java"],
    interpreters: &[],
    grammar: || tree_sitter_java::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        long_quotes: &["\"\"\""],
        has_char_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &["line_comment", "block_comment"],
        literals: &["string_literal", "character_literal"],
        literal_parts: &["string_fragment", "multiline_string_fragment"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        test_classes: &["*.java"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        causes: Some(CauseFiles {
            causes_toml: include_str!("causes.toml"),
            checks_toml: Some(include_str!("checks.toml")),
        }),
        ..Quirks::NONE
    },
};
