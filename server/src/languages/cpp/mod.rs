//! C++, as an extension of C.

use crate::languages::{FileNames, Language, Naming, NodeKinds, Quirks, c};

pub const LANGUAGE: Language = Language {
    name: "C++",
    extensions: &[
        "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "cppm", "cu",
        "cuh",
    ],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    symbols_query: &[
        include_str!("symbols.scm"),
        include_str!("../c/symbols.scm"),
    ],
    complexity_query: &[
        include_str!("../c/complexity.scm"),
        include_str!("complexity.scm"),
    ],
    nodes: NodeKinds {
        literals: &[
            "string_literal",
            "raw_string_literal",
            "char_literal",
            "system_lib_string",
        ],
        literal_parts: &[
            "string_content",
            "raw_string_content",
            "raw_string_delimiter",
        ],
        wrappers: &["template_declaration"],
        ..c::LANGUAGE.nodes
    },
    naming: Naming::COLONS,
    files: FileNames {
        test_classes: &["*.cc", "*.cpp"],
        generated: &["*.pb.cc"],
        ..FileNames::USUAL
    },
    quirks: Quirks {
        claims: Some(is_cpp_header),
        ..c::LANGUAGE.quirks
    },
    ..c::LANGUAGE
};

/// A `.h` file is C, unless it holds something that only C++ has.
fn is_cpp_header(extension: &str, text: &[u8]) -> bool {
    const SIGNS: [&str; 6] = [
        "\nnamespace ",
        "\nclass ",
        "\ntemplate",
        "public:",
        "std::",
        " virtual ",
    ];
    if extension != "h" {
        return false;
    }
    text.starts_with(b"class ")
        || text.starts_with(b"namespace ")
        || SIGNS
            .iter()
            .any(|sign| memchr::memmem::find(text, sign.as_bytes()).is_some())
}
