//! Ruby.

mod blocks;

use crate::languages::style::{Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Ruby",
    extensions: &["rb", "rake", "ru"],
    interpreters: &[],
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style::HASH_COMMENTS,
    statements: Statements::Keywords,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &[
            "string",
            "bare_string",
            "regex",
            "heredoc_beginning",
            "heredoc_body",
            "heredoc_content",
            "heredoc_end",
        ],
        literal_parts: &["string_content"],
        required_semicolons: &["empty_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        calls_tests_specs: true,
        generated: &["*_pb.rb"],
        ships_source_folder: true,
        ..FileNames::USUAL
    },
    quirks: Quirks {
        find_symbols: Some(blocks::find),
        ..Quirks::NONE
    },
};
