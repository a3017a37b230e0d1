//! Takes the imports out of a file's tokens, since editing them undoes nothing.
//!
//! Imports look alike across languages: a line that starts with one of a few words, and the lines
//! up to its closing bracket. No parse is needed, so this also works on a half-typed buffer.

use crate::diff::Lines;
use crate::syntax::CodeToken;

pub fn without_imports<'a>(tokens: &[CodeToken<'a>], text: &Lines<'_>) -> Vec<CodeToken<'a>> {
    let mut kept = Vec::with_capacity(tokens.len());
    let mut open_brackets = 0;
    for line in tokens.chunk_by(|one, next| one.line == next.line) {
        if open_brackets > 0 || is_import(line, text.get(line[0].line)) {
            open_brackets = bracket_balance(line, open_brackets);
        } else {
            kept.extend_from_slice(line);
        }
    }
    kept
}

fn is_import(line: &[CodeToken<'_>], text: &[u8]) -> bool {
    let [first, second, ..] = line else {
        return false;
    };
    if first.is_unquoted() || first.continues_string {
        return false;
    }
    match first.text {
        // Go and Python open a list with a bracket, where JavaScript's `import(name)` is a call.
        b"import" => second.is_word || matches!(second.text, b"{" | b"*") || line.len() == 2,
        b"from" => has(line, b"import"),
        b"#" => matches!(second.text, b"include" | b"import"),
        // Ruby's `use` adds a middleware, and its `alias` a method. Elixir's `alias` names a module.
        b"use" => second.is_word && (text.contains(&b';') || has(line, b"{")),
        b"alias" => second.text.first().is_some_and(u8::is_ascii_uppercase),
        b"require" | b"require_relative" => second.is_word && !has(line, b"(") && !has(line, b"="),
        b"pub" => line.iter().take(5).any(|token| token.text == b"use"),
        b"extern" => second.text == b"crate",
        // In C#, `using (…)` and `using var x = …` dispose of something.
        b"using" => second.is_word && second.text != b"var" && !has(line, b"("),
        b"const" | b"let" | b"var" | b"local" => assigns_a_module(line),
        _ => false,
    }
}

/// As in `const fs = require("fs")`, and Zig's `const std = @import("std")`.
fn assigns_a_module(line: &[CodeToken<'_>]) -> bool {
    let calls = line.iter().filter(|token| token.text == b"(").count();
    calls <= 1
        && line.windows(2).any(|pair| {
            matches!(
                (pair[0].text, pair[1].text),
                (b"=", b"require") | (b"@", b"import")
            )
        })
}

fn has(line: &[CodeToken<'_>], text: &[u8]) -> bool {
    line.iter().any(|token| token.text == text)
}

fn bracket_balance(line: &[CodeToken<'_>], mut open: u32) -> u32 {
    for token in line {
        match token.text {
            _ if token.is_word => {}
            b"(" | b"{" => open += 1,
            b")" | b"}" => open = open.saturating_sub(1),
            _ => {}
        }
    }
    open
}
