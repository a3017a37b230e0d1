//! Lua.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Lua",
    extensions: &["lua"],
    interpreters: &["lua"],
    grammar: || tree_sitter_lua::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        line_comments: &["--"],
        block_comments: &[Delimiters::Counted {
            open: "--[=[",
            close: "]=]",
            mark: '=',
        }],
        raw_strings: &[Delimiters::Counted {
            open: "[=[",
            close: "]=]",
            mark: '=',
        }],
        ..Style::PLAIN
    },
    statements: Statements::Keywords,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["string"],
        literal_parts: &["string_content"],
        requoted_strings: &["string"],
        layout: &["empty_statement"],
        // `require "a"` is `require("a")`. Other parentheses count: `(f())` keeps only one result.
        optional_parentheses: &["arguments"],
        wrappers: &["variable_declaration"],
        ..NodeKinds::NONE
    },
    naming: Naming {
        qualifiers: &[".", ":"],
        implicit_owners: &["self", "_G"],
        ..Naming::DOTS
    },
    files: FileNames {
        calls_tests_specs: true,
        ..FileNames::USUAL
    },
    quirks: Quirks::NONE,
};
