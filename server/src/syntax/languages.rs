//! The table of languages. Adding one means a grammar, its two query files, a row here and a test fixture.
//!
//! A query marks each symbol with its kind (`@function`, `@method`, `@macro`, `@class`, `@struct`, `@enum`,
//! `@interface`, `@trait`, `@module`, `@type`, `@extension`, `@scope`). Where two patterns mark one node, the
//! first wins. Beside the kind:
//!
//! - `@name` (two span the text between them), or `@declarator` for a node that holds the name somewhere inside, qualified or not
//! - `@owner`: the type that it belongs to without being nested in it
//! - `@signature`, or loose `@parameter`s: what tells overloads apart
//! - `@value`: a nested node that is this same symbol, not another
//!
//! Alone, `@comment` marks a docstring, and `@test`, `@test.next` and `@test.parent` mark the node, the item
//! after it or its parent as tests.

use std::sync::OnceLock;

use tree_sitter::Query;

use super::preprocessor::{self, Prepared};
use super::styles::{self, Style};
use crate::paths;

const SYMBOLS: usize = 0;
const COMPLEXITY: usize = 1;

/// How statements end, which decides where untouched ones can be left out before parsing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Statements {
    Semicolons,
    /// A line break can end one too.
    Lines,
    Indented,
    /// Blocks end in keywords, which a lexer cannot pair up: files are parsed whole.
    Keywords,
}

pub struct Language {
    pub name: &'static str,
    pub(super) extensions: &'static [&'static str],
    pub(super) grammar: fn() -> tree_sitter::Language,
    /// Each query file for symbols, with its namesake for complexity.
    queries: &'static [[&'static str; 2]],
    pub(super) style: Style,
    pub(super) statements: Statements,
    pub(super) separator: &'static str,
    /// Parents that belong to the symbol, such as `export` or a template header.
    pub(super) wrappers: &'static [&'static str],
    /// Earlier siblings that belong to the symbol, such as attributes.
    pub(super) attached: &'static [&'static str],
    /// If each node that the query marks has one of these as a child, the rest of the tree need not be searched.
    pub(super) keywords: &'static [&'static str],
    /// Has `#if` and macros, so that sound code can parse with errors.
    pub(super) preprocessed: bool,
    /// Hides from the grammar what it cannot read.
    pub(super) prepare: Option<fn(&[u8], &Style) -> Prepared>,
    compiled: [OnceLock<Option<Query>>; 2],
}

const fn language(
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    queries: &'static [[&'static str; 2]],
    style: Style,
    statements: Statements,
) -> Language {
    let (separator, wrappers, attached, preprocessed) = (".", &[], &[], false);
    let compiled = [OnceLock::new(), OnceLock::new()];
    Language {
        name,
        extensions,
        grammar,
        queries,
        style,
        statements,
        separator,
        wrappers,
        attached,
        keywords: &[],
        preprocessed,
        prepare: None,
        compiled,
    }
}

impl Language {
    const fn separator(mut self, separator: &'static str) -> Language {
        self.separator = separator;
        self
    }

    const fn wrappers(mut self, kinds: &'static [&'static str]) -> Language {
        self.wrappers = kinds;
        self
    }

    const fn attached(mut self, kinds: &'static [&'static str]) -> Language {
        self.attached = kinds;
        self
    }

    const fn keywords(mut self, words: &'static [&'static str]) -> Language {
        self.keywords = words;
        self
    }

    const fn preprocessed(mut self) -> Language {
        self.preprocessed = true;
        self.prepared_by(preprocessor::prepare)
    }

    const fn prepared_by(mut self, prepare: fn(&[u8], &Style) -> Prepared) -> Language {
        self.prepare = Some(prepare);
        self
    }
}

macro_rules! row {
    ($name:literal, $extensions:expr, $grammar:expr, [$($query:literal),+], $style:ident, $statements:ident) => {
        language(
            $name,
            &$extensions,
            || $grammar.into(),
            &[$([
                include_str!(concat!("../../queries/", $query, ".scm")),
                include_str!(concat!("../../queries/complexity/", $query, ".scm")),
            ]),+],
            styles::$style,
            Statements::$statements,
        )
    };
}

const JS_WRAPPERS: &[&str] = &[
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
];

#[rustfmt::skip]
pub static LANGUAGES: [Language; 15] = [
    row!("Rust", ["rs"], tree_sitter_rust::LANGUAGE, ["rust"], RUST, Semicolons)
        .separator("::").attached(&["attribute_item"])
        .keywords(&["fn", "macro_rules", "struct", "union", "enum", "trait", "type", "impl", "mod", "#"]),
    row!("Python", ["py", "pyi", "pyw"], tree_sitter_python::LANGUAGE, ["python"], PYTHON, Indented)
        .wrappers(&["decorated_definition"]),
    row!("JavaScript", ["js", "jsx", "mjs", "cjs"], tree_sitter_javascript::LANGUAGE, ["javascript", "jsx"], JAVASCRIPT, Lines)
        .wrappers(JS_WRAPPERS),
    row!("TypeScript", ["ts", "mts", "cts"], tree_sitter_typescript::LANGUAGE_TYPESCRIPT, ["javascript", "typescript"], JAVASCRIPT, Lines)
        .wrappers(JS_WRAPPERS).attached(&["decorator"]),
    row!("TSX", ["tsx"], tree_sitter_typescript::LANGUAGE_TSX, ["javascript", "typescript"], JAVASCRIPT, Lines)
        .wrappers(JS_WRAPPERS).attached(&["decorator"]),
    row!("Go", ["go"], tree_sitter_go::LANGUAGE, ["go"], GO, Lines)
        .wrappers(&["type_declaration", "var_declaration"]),
    row!("Java", ["java"], tree_sitter_java::LANGUAGE, ["java"], JAVA, Semicolons),
    row!("C", ["c", "h"], tree_sitter_c::LANGUAGE, ["c"], C, Semicolons)
        .preprocessed(),
    row!("C++", ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "cppm", "cu", "cuh"], tree_sitter_cpp::LANGUAGE, ["c", "cpp"], C, Semicolons)
        .separator("::").wrappers(&["template_declaration"]).preprocessed(),
    row!("C#", ["cs"], tree_sitter_c_sharp::LANGUAGE, ["csharp"], CSHARP, Semicolons),
    row!("Ruby", ["rb"], tree_sitter_ruby::LANGUAGE, ["ruby"], HASH, Keywords),
    row!("PHP", ["php"], tree_sitter_php::LANGUAGE_PHP, ["php"], PHP, Semicolons)
        .separator("::"),
    row!("Kotlin", ["kt", "kts"], tree_sitter_kotlin_ng::LANGUAGE, ["kotlin"], KOTLIN, Lines)
        .prepared_by(super::annotations::prepare),
    row!("Swift", ["swift"], tree_sitter_swift::LANGUAGE, ["swift"], JAVA, Lines),
    row!("Bash", ["sh", "bash"], tree_sitter_bash::LANGUAGE, ["bash"], HASH, Keywords),
];

impl Language {
    pub fn of(path: &str) -> Option<&'static Language> {
        let extension = paths::extension(path);
        let claims = |language: &&Language| {
            language
                .extensions
                .iter()
                .any(|own| own.eq_ignore_ascii_case(extension))
        };
        LANGUAGES.iter().find(claims)
    }

    /// Like [`Language::of`], but a `.h` file that holds C++ is read as C++, and Flow's types as TypeScript's.
    pub(super) fn of_text(path: &str, text: &[u8]) -> Option<&'static Language> {
        const CPP: [&str; 6] = [
            "\nnamespace ",
            "\nclass ",
            "\ntemplate",
            "public:",
            "std::",
            " virtual ",
        ];
        let has = |mark: &&str| memchr::memmem::find(text, mark.as_bytes()).is_some();
        let is_cpp = || {
            text.starts_with(b"class ") || text.starts_with(b"namespace ") || CPP.iter().any(has)
        };
        let is_flow = || memchr::memmem::find(&text[..text.len().min(1024)], b"@flow").is_some();
        Language::of(match paths::extension(path) {
            "h" if is_cpp() => ".hpp",
            "js" | "jsx" if is_flow() => ".tsx",
            _ => path,
        })
    }

    /// Compiles the query now, so that the first file need not wait for it.
    pub fn warm_up(&self) {
        self.query();
    }

    /// Compiles both queries, saying what is wrong with one.
    pub fn check(&self) -> Result<(), String> {
        self.compile(SYMBOLS)
            .and(self.compile(COMPLEXITY))
            .map(drop)
            .map_err(|error| error.to_string())
    }

    fn compile(&self, purpose: usize) -> Result<Query, tree_sitter::QueryError> {
        Query::new(
            &(self.grammar)(),
            &self
                .queries
                .iter()
                .map(|files| files[purpose])
                .collect::<String>(),
        )
    }

    pub(super) fn query(&self) -> Option<&Query> {
        self.compiled[SYMBOLS]
            .get_or_init(|| self.compile(SYMBOLS).ok())
            .as_ref()
    }

    pub(super) fn complexity_query(&self) -> Option<&Query> {
        self.compiled[COMPLEXITY]
            .get_or_init(|| self.compile(COMPLEXITY).ok())
            .as_ref()
    }
}
