//! Go.

mod bodies;

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{
    AstGrepDialect, CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks,
};

pub const LANGUAGE: Language = Language {
    name: "Go",
    extensions: &["go"],
    interpreters: &[],
    grammar: || tree_sitter_go::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        directive_comments: &["//go:", "// +build"],
        raw_strings: &[Delimiters::fixed("`", "`")],
        has_char_literals: true,
        has_bare_urls: false,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Lines,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["interpreted_string_literal", "raw_string_literal"],
        literal_parts: &[
            "interpreted_string_literal_content",
            "raw_string_literal_content",
        ],
        required_semicolons: &["empty_statement", "for_clause", "for_statement"],
        chained_ifs: &["if_statement"],
        wrappers: &["type_declaration", "var_declaration"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        has_test_prefix: false,
        generated: &["*.pb.go", "*.pb.gw.go", "*_gen.go", "*.gen.go"],
        build_scripts: &["magefile.go"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        find_bodies: Some(bodies::find),
        causes: Some(CauseFiles {
            causes_toml: include_str!("causes.toml"),
            checks_toml: Some(include_str!("checks.toml")),
        }),
        ast_grep: AstGrepDialect {
            aliases: &["golang"],
            ..AstGrepDialect::USUAL
        },
        ..Quirks::NONE
    },
};
