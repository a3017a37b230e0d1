//! PHP.

mod closures;

use crate::languages::style::{Statements, Style};
use crate::languages::{AstGrepDialect, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "PHP",
    extensions: &["php"],
    interpreters: &[],
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        // Without the space, `#[Attribute]` would be a comment.
        line_comments: &["//", "# "],
        long_quotes: &["\"", "'"],
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &[
            "string",
            "encapsed_string",
            "nowdoc_string",
            "heredoc",
            "heredoc_start",
            "heredoc_body",
            "heredoc_end",
        ],
        literal_parts: &["string_content"],
        markup_text: &["text"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::COLONS,
    files: FileNames {
        test_classes: &["*.php"],
        ships_test_classes_in_src: true,
        ships_source_folder: true,
        ..FileNames::USUAL
    },
    quirks: Quirks {
        find_symbols: Some(closures::find),
        ast_grep: AstGrepDialect {
            // With this one, a pattern needs no `<?php`.
            grammar: Some(|| tree_sitter_php::LANGUAGE_PHP_ONLY.into()),
            ..AstGrepDialect::USUAL
        },
        ..Quirks::NONE
    },
};
