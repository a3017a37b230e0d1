//! Elixir.

mod quoted;
mod templates;

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Elixir",
    extensions: &["ex", "exs"],
    interpreters: &["elixir"],
    grammar: || tree_sitter_elixir::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        block_comments: &[Delimiters::Custom {
            open: "@",
            length: quoted::documentation_length,
        }],
        raw_strings: quoted::LITERALS,
        ..Style::HASH_COMMENTS
    },
    statements: Statements::Keywords,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["string", "charlist", "sigil", "char", "quoted_atom"],
        literal_parts: &["quoted_content"],
        // The formatter turns `send pid, :stop` into `send(pid, :stop)`.
        optional_parentheses: &["arguments", "block"],
        ..NodeKinds::NONE
    },
    naming: Naming {
        qualifiers: &["."],
        implicit_owners: &["__MODULE__"],
        ..Naming::DOTS
    },
    files: FileNames {
        tests: &["test_helper.exs"],
        has_test_prefix: false,
        ships_source_folder: true,
        generated: &["*.pb.ex"],
        build_scripts: &["mix.exs"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        prepare: Some(templates::prepare),
        ..Quirks::NONE
    },
};
