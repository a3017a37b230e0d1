//! The comments and strings of languages that have no folder and no grammar.
//!
//! With these, a change to such a file can still be told from a change to its comments. A
//! language's folder takes precedence over its extensions here.

use super::style::{Delimiters, Style};

const CSS: Style = Style {
    line_comments: &[],
    free_spacing: b"{}()[];,=:>",
    ..Style::SLASH_COMMENTS
};
const INDENTED_SLASH_COMMENTS: Style = Style {
    is_indented: true,
    ..Style::SLASH_COMMENTS
};
const SQL: Style = Style {
    line_comments: &["--"],
    long_quotes: &["'"],
    ..Style::SLASH_COMMENTS
};
const DASH_COMMENTS: Style = Style {
    line_comments: &["--"],
    block_comments: &[Delimiters::fixed("--[[", "]]")],
    ..Style::PLAIN
};
const HASKELL: Style = Style {
    line_comments: &["--"],
    block_comments: &[Delimiters::fixed("{-", "-}")],
    is_indented: true,
    ..Style::PLAIN
};
const TEMPLATE: Style = Style {
    block_comments: &[
        Delimiters::fixed("<!--", "-->"),
        Delimiters::fixed("{#", "#}"),
        Delimiters::fixed("{{!", "}}"),
        Delimiters::fixed("{{/*", "*/}}"),
        Delimiters::fixed("<%#", "%>"),
        Delimiters::fixed("@*", "*@"),
    ],
    ..Style::PLAIN
};
const WEB_COMPONENT: Style = Style {
    block_comments: &[
        Delimiters::fixed("<!--", "-->"),
        Delimiters::fixed("/*", "*/"),
    ],
    long_quotes: &["`"],
    ..Style::SLASH_COMMENTS
};
const SHELL: Style = Style {
    free_spacing: b"",
    ..Style::HASH_COMMENTS
};
const LIKE_PYTHON: Style = Style {
    long_quotes: &["\"\"\"", "'''"],
    is_indented: true,
    ..Style::HASH_COMMENTS
};
const LISP: Style = Style {
    line_comments: &[";"],
    has_char_literals: true,
    ..Style::PLAIN
};
const PERCENT_COMMENTS: Style = Style {
    line_comments: &["%"],
    ..Style::PLAIN
};
const ML: Style = Style {
    block_comments: &[Delimiters::fixed("(*", "*)")],
    has_char_literals: true,
    ..Style::PLAIN
};

pub fn style_of(extension: &str) -> Option<&'static Style> {
    let style = match extension.to_ascii_lowercase().as_str() {
        "css" => &CSS,
        "scss" | "less" | "styl" | "scala" | "dart" | "m" | "mm" | "zig" | "proto" | "groovy"
        | "glsl" | "hlsl" | "wgsl" | "sol" | "d" | "v" | "sv" | "y" | "l" | "inc" | "def"
        | "thrift" | "vala" => &Style::SLASH_COMMENTS,
        "sass" | "pug" | "fs" | "fsx" => &INDENTED_SLASH_COMMENTS,
        "sql" | "pgsql" | "plsql" | "ada" | "adb" | "vhd" => &SQL,
        "lua" => &DASH_COMMENTS,
        "hs" | "elm" | "purs" => &HASKELL,
        "html" | "htm" | "xhtml" | "xsl" | "erb" | "hbs" | "mustache" | "twig" | "jinja"
        | "jinja2" | "j2" | "njk" | "liquid" | "tmpl" | "tpl" | "ejs" | "jsp" | "cshtml"
        | "razor" | "xaml" => &TEMPLATE,
        "astro" => &WEB_COMPONENT,
        "pl" | "pm" | "perl" | "r" | "ex" | "exs" | "tcl" | "ps1" | "psm1" | "nix" | "tf"
        | "jl" | "cr" | "awk" | "graphql" | "gql" | "nu" => &Style::HASH_COMMENTS,
        "zsh" | "fish" | "ksh" => &SHELL,
        "pyx" | "pxd" | "nim" | "coffee" | "gd" | "haml" | "slim" => &LIKE_PYTHON,
        "el" | "lisp" | "clj" | "cljs" | "cljc" | "scm" | "rkt" | "asm" => &LISP,
        "erl" | "hrl" | "tex" => &PERCENT_COMMENTS,
        "ml" | "mli" | "pas" => &ML,
        _ => return None,
    };
    Some(style)
}
