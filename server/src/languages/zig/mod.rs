//! Zig.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{AstGrepDialect, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Zig",
    extensions: &["zig"],
    interpreters: &[],
    grammar: || tree_sitter_zig::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        line_comments: &["//"],
        raw_strings: &[Delimiters::Custom {
            open: "\\\\",
            length: string_line_length,
        }],
        has_char_literals: true,
        ..Style::PLAIN
    },
    statements: Statements::Semicolons,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["string", "character"],
        literal_parts: &["string_content"],
        // The lexer reads each of its lines, and leaves out the indentation between them.
        unparsed: &["multiline_string"],
        chained_ifs: &["if_statement", "if_expression"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        tests: &["test.zig", "tests.zig"],
        generated: &["*.pb.zig"],
        build_scripts: &["build.zig"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        inline_test_marker: Some("test"),
        ast_grep: AstGrepDialect {
            // Names are ASCII, and hold no `$`.
            metavariable_letter: 'z',
            ..AstGrepDialect::USUAL
        },
        ..Quirks::NONE
    },
};

/// Each line of a long string starts with `\\`, and runs to the line break.
fn string_line_length(text: &[u8]) -> Option<usize> {
    Some(memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len()))
}
