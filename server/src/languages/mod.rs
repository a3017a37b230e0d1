//! All that is known of each language, one folder for each, and the lexer that they share.
//!
//! [`Language`] describes what a folder holds. CONTRIBUTING.md says how to add one.

mod bodies;
pub mod found;
mod language;
pub mod lexer;
pub mod notebook;
pub mod prepared;
pub mod style;
mod without_grammar;

pub use language::{
    AstGrepDialect, CauseFiles, ComponentSyntax, FileNames, Language, Naming, NodeKinds, Quirks,
};
use style::Style;

/// Declares each folder as a module, and lists the `LANGUAGE` that it defines.
macro_rules! register {
    ($($folder:ident,)+) => {
        $(pub mod $folder;)+

        /// Every language that has a grammar.
        pub static ALL: &[Language] = &[$($folder::LANGUAGE),+];

        /// The folder of each language in [`ALL`], where the tests find its fixtures.
        pub static FOLDERS: &[&str] = &[$(stringify!($folder)),+];
    };
}

register! {
    bash,
    c,
    cpp,
    csharp,
    dart,
    elixir,
    go,
    java,
    javascript,
    kotlin,
    lua,
    php,
    python,
    ruby,
    rust,
    scala,
    svelte,
    swift,
    tsx,
    typescript,
    vue,
    zig,
}

/// The language of a file, by its extension.
pub fn for_path(path: &str) -> Option<&'static Language> {
    let extension = extension(path);
    ALL.iter()
        .find(|language| language.has_extension(extension))
}

/// Like [`for_path`], but the text can overrule the extension, as in a `.h` file that holds C++.
pub fn for_text(path: &str, text: &[u8]) -> Option<&'static Language> {
    let extension = extension(path);
    for language in ALL {
        if let Some(claims) = language.quirks.claims
            && claims(extension, text)
        {
            return Some(language);
        }
    }
    for_path(path)
}

/// How a file spells its comments and strings, whether or not it has a grammar.
pub fn style_of(path: &str, text: &[u8]) -> &'static Style {
    if let Some(language) = for_path(path) {
        return &language.style;
    }
    if let Some(style) = without_grammar::style_of(extension(path)) {
        return style;
    }
    if !text.starts_with(b"#!") {
        return &Style::PLAIN;
    }
    match for_script(text) {
        Some(language) => &language.style,
        None => &Style::HASH_COMMENTS,
    }
}

/// The language whose interpreter a script's `#!` line names.
///
/// The longest name wins, because `#!/home/josh/bin/python` holds `sh` as well as `python`.
fn for_script(text: &[u8]) -> Option<&'static Language> {
    let line_end = memchr::memchr(b'\n', text).unwrap_or(text.len());
    let first_line = &text[..line_end];
    let mut found = None;
    let mut longest = 0;
    for language in ALL {
        for name in language.interpreters {
            if name.len() > longest && memchr::memmem::find(first_line, name.as_bytes()).is_some() {
                found = Some(language);
                longest = name.len();
            }
        }
    }
    found
}

/// The text after the last dot of the file's name; empty when there is none.
pub fn extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((_, extension)) if !extension.contains('/') => extension,
        _ => "",
    }
}
