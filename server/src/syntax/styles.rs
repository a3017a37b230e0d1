//! How each family of languages spells comments and strings, with or without a grammar.

use super::Language;
use crate::paths;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RawStrings {
    None,
    /// `r#"…"#`
    Rust,
    /// `R"tag(…)tag"`
    Cpp,
    /// `` `…` ``, without escapes.
    Go,
    /// `@"…"`
    CSharp,
    /// `"""…"""` and `` `…` ``, without escapes.
    Kotlin,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub line_comments: &'static [&'static str],
    pub block_comments: &'static [(&'static str, &'static str)],
    /// Quotes of strings that may span lines.
    pub long_quotes: &'static [&'static str],
    pub raw_strings: RawStrings,
    /// `'` encloses one character, or starts a lifetime or a label.
    pub char_quotes: bool,
    pub regex_literals: bool,
    /// Indentation carries meaning.
    pub indented: bool,
    /// Formatters choose the quotes of strings and add parentheses, so neither is code.
    pub restyled: bool,
    /// Without a grammar, the marks around which spaces mean nothing. With none, line breaks count too.
    pub loose_marks: &'static [u8],
}

const PLAIN: Style = Style {
    line_comments: &[],
    block_comments: &[],
    long_quotes: &[],
    raw_strings: RawStrings::None,
    char_quotes: false,
    regex_literals: false,
    indented: false,
    restyled: false,
    loose_marks: b"{}()[];,=:<>+*",
};
const BLOCKS: Style = Style {
    block_comments: &[("/*", "*/")],
    ..PLAIN
};
const CSS: Style = Style {
    loose_marks: b"{}()[];,=:>",
    ..BLOCKS
};
const SLASHES: Style = Style {
    line_comments: &["//"],
    ..BLOCKS
};
const SHELL: Style = Style {
    loose_marks: b"",
    ..HASH
};
const MARKUP: Style = Style {
    block_comments: &[
        ("<!--", "-->"),
        ("{#", "#}"),
        ("{{!", "}}"),
        ("{{/*", "*/}}"),
        ("<%#", "%>"),
        ("@*", "*@"),
    ],
    ..PLAIN
};
const COMPONENT: Style = Style {
    block_comments: &[("<!--", "-->"), ("/*", "*/")],
    long_quotes: &["`"],
    ..SLASHES
};

pub const HASH: Style = Style {
    line_comments: &["#"],
    ..PLAIN
};
pub const PYTHON: Style = Style {
    long_quotes: &["\"\"\"", "'''"],
    indented: true,
    restyled: true,
    ..HASH
};
pub const JAVA: Style = Style {
    long_quotes: &["\"\"\""],
    char_quotes: true,
    ..SLASHES
};
pub const C: Style = Style {
    long_quotes: &[],
    raw_strings: RawStrings::Cpp,
    ..JAVA
};
pub const CSHARP: Style = Style {
    raw_strings: RawStrings::CSharp,
    ..JAVA
};
pub const KOTLIN: Style = Style {
    long_quotes: &[],
    raw_strings: RawStrings::Kotlin,
    ..JAVA
};
pub const GO: Style = Style {
    long_quotes: &[],
    raw_strings: RawStrings::Go,
    ..JAVA
};
pub const RUST: Style = Style {
    long_quotes: &["\""],
    raw_strings: RawStrings::Rust,
    ..JAVA
};
pub const JAVASCRIPT: Style = Style {
    long_quotes: &["`"],
    regex_literals: true,
    restyled: true,
    ..SLASHES
};
pub const PHP: Style = Style {
    line_comments: &["//", "# "],
    long_quotes: &["\"", "'"],
    ..BLOCKS
};

/// The style of a file that has no grammar.
pub fn without_grammar(path: &str, text: &[u8]) -> Style {
    match paths::extension(path).to_ascii_lowercase().as_str() {
        "css" => CSS,
        "scss" | "less" | "styl" | "scala" | "dart" | "m" | "mm" | "zig" | "proto" | "groovy"
        | "glsl" | "hlsl" | "wgsl" | "sol" | "d" | "v" | "sv" | "y" | "l" | "inc" | "def"
        | "thrift" | "vala" => SLASHES,
        "sass" | "pug" | "fs" | "fsx" => Style {
            indented: true,
            ..SLASHES
        },
        "sql" | "pgsql" | "plsql" | "ada" | "adb" | "vhd" => Style {
            line_comments: &["--"],
            long_quotes: &["'"],
            ..BLOCKS
        },
        "lua" => Style {
            line_comments: &["--"],
            block_comments: &[("--[[", "]]")],
            ..PLAIN
        },
        "hs" | "elm" | "purs" => Style {
            line_comments: &["--"],
            block_comments: &[("{-", "-}")],
            indented: true,
            ..PLAIN
        },
        "html" | "htm" | "xhtml" | "xsl" | "erb" | "hbs" | "mustache" | "twig" | "jinja"
        | "jinja2" | "j2" | "njk" | "liquid" | "tmpl" | "tpl" | "ejs" | "jsp" | "cshtml"
        | "razor" | "xaml" => MARKUP,
        "vue" | "svelte" | "astro" => COMPONENT,
        "pl" | "pm" | "perl" | "r" | "ex" | "exs" | "tcl" | "ps1" | "psm1" | "nix" | "tf"
        | "jl" | "cr" | "awk" | "graphql" | "gql" | "nu" => HASH,
        "zsh" | "fish" | "ksh" => SHELL,
        "pyx" | "pxd" | "nim" | "coffee" | "gd" | "haml" | "slim" => PYTHON,
        "el" | "lisp" | "clj" | "cljs" | "cljc" | "scm" | "rkt" | "asm" => Style {
            line_comments: &[";"],
            char_quotes: true,
            ..PLAIN
        },
        "erl" | "hrl" | "tex" => Style {
            line_comments: &["%"],
            ..PLAIN
        },
        "ml" | "mli" | "pas" => Style {
            block_comments: &[("(*", "*)")],
            char_quotes: true,
            ..PLAIN
        },
        _ => script(text),
    }
}

fn script(text: &[u8]) -> Style {
    let first = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let runs = |program: &str| memchr::memmem::find(first, program.as_bytes()).is_some();
    match first.starts_with(b"#!") {
        true if runs("python") => PYTHON,
        true if runs("node") => JAVASCRIPT,
        true if runs("sh") => SHELL,
        true => HASH,
        false => PLAIN,
    }
}

/// All that a path contributes to how its text is read, for keys of stored facts.
pub fn dialect(path: &str) -> (&'static str, &str) {
    (
        Language::of(path).map_or("", |language| language.name),
        paths::extension(path),
    )
}
