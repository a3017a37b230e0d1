//! Bash.

use crate::languages::style::{Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Bash",
    extensions: &["sh", "bash"],
    interpreters: &["sh"],
    grammar: || tree_sitter_bash::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        free_spacing: b"",
        ..Style::HASH_COMMENTS
    },
    statements: Statements::Keywords,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &[
            "string",
            "translated_string",
            "ansi_c_string",
            "raw_string",
            "regex",
            "heredoc_body",
            "heredoc_redirect",
            "heredoc_content",
            "heredoc_start",
            "heredoc_end",
        ],
        literal_parts: &["string_content"],
        required_semicolons: &["for_statement", "c_style_for_statement"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        tests: &["test.sh", "test-*.sh"],
        ..FileNames::USUAL
    },
    quirks: Quirks::NONE,
};
