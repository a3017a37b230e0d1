//! C. Its preprocessor, macros and declarators need code, which C++ shares.

mod bodies;
mod comments;
pub mod declarator;
pub mod directives;
pub mod functions;
mod macros;
mod preprocessor;
mod raw_strings;
pub mod rows;

use crate::languages::style::{Statements, Style};
use crate::languages::{CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "C",
    extensions: &["c", "h"],
    interpreters: &[],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        block_comments: comments::COMMENTS,
        raw_strings: raw_strings::RAW_STRINGS,
        has_char_literals: true,
        ..Style::SLASH_COMMENTS
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["string_literal", "char_literal", "system_lib_string"],
        literal_parts: &["string_content"],
        unparsed: &["preproc_function_def"],
        chained_ifs: &["if_statement"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        tests: &["test.c", "test-*.c"],
        generated: &["*.pb.c", "*.pb.h"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        prepare: Some(preprocessor::prepare),
        has_preprocessor: true,
        find_bodies: Some(bodies::find),
        causes: Some(CauseFiles {
            causes_toml: include_str!("causes.toml"),
            checks_toml: Some(include_str!("checks.toml")),
        }),
        ..Quirks::NONE
    },
};
