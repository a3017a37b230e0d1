//! Vue's single-file components, whose scripts are read as TypeScript.

use crate::languages::style::{Delimiters, Statements, Style};
use crate::languages::{ComponentSyntax, FileNames, Language, Quirks, typescript};

pub const LANGUAGE: Language = Language {
    name: "Vue",
    extensions: &["vue"],
    style: Style {
        block_comments: &[
            Delimiters::fixed("<!--", "-->"),
            Delimiters::fixed("/*", "*/"),
        ],
        ..typescript::LANGUAGE.style
    },
    // Folding cannot pair up the tags around a script, so a file is parsed whole.
    statements: Statements::Keywords,
    files: FileNames {
        calls_tests_specs: true,
        ..FileNames::USUAL
    },
    quirks: Quirks {
        component: Some(ComponentSyntax::Vue),
        inline_test_marker: typescript::LANGUAGE.quirks.inline_test_marker,
        ..Quirks::NONE
    },
    ..typescript::LANGUAGE
};
