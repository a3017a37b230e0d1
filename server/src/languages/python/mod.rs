//! Python.

use crate::languages::style::{Statements, Style};
use crate::languages::{CauseFiles, FileNames, Language, Naming, NodeKinds, Quirks};

pub const LANGUAGE: Language = Language {
    name: "Python",
    // A notebook reaches the parser as the code of its cells: see `notebook`.
    extensions: &["py", "pyi", "pyw", "ipynb"],
    interpreters: &["python"],
    grammar: || tree_sitter_python::LANGUAGE.into(),
    symbols_query: &[include_str!("symbols.scm")],
    complexity_query: &[include_str!("complexity.scm")],
    style: Style {
        long_quotes: &["\"\"\"", "'''"],
        is_indented: true,
        ..Style::HASH_COMMENTS
    },
    statements: Statements::Indented,
    nodes: NodeKinds {
        comments: &["comment"],
        literals: &["string"],
        literal_parts: &["string_start", "string_content", "string_end"],
        requoted_strings: &["string"],
        joined_strings: &["concatenated_string"],
        layout: &["line_continuation"],
        optional_parentheses: &[
            "parenthesized_expression",
            "import_from_statement",
            "with_clause",
        ],
        required_semicolons: &["for_statement", "for_in_clause"],
        tuples: &["tuple", "tuple_pattern"],
        indented_blocks: &["block"],
        chained_ifs: &["if_statement"],
        wrappers: &["decorated_definition"],
        ..NodeKinds::NONE
    },
    naming: Naming::DOTS,
    files: FileNames {
        tests: &["conftest.py", "test.py", "tests.py"],
        generated: &["*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py"],
        build_scripts: &["setup.py", "noxfile.py", "conanfile.py"],
        ships_source_folder: true,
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
