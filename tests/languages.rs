//! Every language's awkward forms, from the annotated fixtures in `tests/languages`.
//!
//! `@@ method A.b` ends the line that declares a symbol. `@@ in A.b` says who a change to the line's first `1`
//! belongs to; a declaration's own `1` belongs to what it declares.

use fixlens::model::{Delta, Shape, Symbol};
use fixlens::syntax::{self, LANGUAGES, ParseExtent, Wanted};

/// A fixture's lines, each as its code and its annotation.
fn annotated(fixture: &str) -> Vec<(&str, &str)> {
    fixture
        .lines()
        .map(|line| line.split_once("  @@ ").unwrap_or((line, "")))
        .collect()
}

/// The fixture's code, with the `1` on line `changed` made a `2`.
fn source(lines: &[(&str, &str)], changed: Option<usize>, ending: &str) -> Vec<u8> {
    let edit = |(at, (code, _)): (usize, &(&str, &str))| {
        code.replacen('1', "2", usize::from(changed == Some(at))) + ending
    };
    lines
        .iter()
        .enumerate()
        .map(edit)
        .collect::<String>()
        .into_bytes()
}

fn declared(symbols: &[Symbol], line: usize) -> String {
    let describe = |symbol: &Symbol| {
        format!("{:?}", symbol.kind).to_lowercase() + " " + &symbol.qualified_name
    };
    symbols
        .iter()
        .filter(|symbol| symbol.line as usize == line)
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ")
}

fn owner(delta: &Delta, line: usize) -> String {
    let changed: Vec<&Symbol> = delta
        .edits
        .iter()
        .filter_map(|edit| edit.changed())
        .collect();
    match (delta.shape, &changed[..]) {
        (Shape::CodeFix, [one]) if one.contains_line(line as u32) && !delta.loose_code => {
            one.qualified_name.clone()
        }
        (Shape::CodeFix, []) if delta.loose_code => "the file".into(),
        (Shape::TestOnly, []) => "tests".into(),
        (Shape::CommentOnly, []) => "a comment".into(),
        (shape, _) => format!(
            "{shape:?} {:?}",
            changed
                .iter()
                .map(|symbol| &symbol.name)
                .collect::<Vec<_>>()
        ),
    }
}

fn mistakes(path: &str, fixture: &str, ending: &str) -> Vec<String> {
    let lines = annotated(fixture);
    let text = source(&lines, None, ending);
    let symbols = syntax::outline(path, &text).unwrap();
    let mut found = Vec::new();
    for (at, (code, note)) in lines.iter().enumerate() {
        let mut expect = |what: &str, actual: &str, expected: &str| {
            found.extend(
                (actual != expected)
                    .then(|| format!("{path}:{}: {what} {actual:?}, not {expected:?}", at + 1)),
            );
        };
        expect(
            "declares",
            &declared(&symbols, at),
            if note.starts_with("in ") { "" } else { note },
        );
        if let Some((_, expected)) = note
            .split_once(' ')
            .filter(|(word, _)| *word == "in" || code.contains('1'))
        {
            let delta = syntax::delta(
                path,
                &text,
                &source(&lines, Some(at), ending),
                ParseExtent::WholeOnError,
            );
            expect("a change belongs to", &owner(&delta, at), expected);
        }
    }
    for symbol in &symbols {
        let wanted = Wanted {
            name: symbol.name.clone(),
            declaration: symbol.declaration,
        };
        let is_found = syntax::locate(path, &text, &[wanted])
            .unwrap()
            .contains(symbol);
        found.extend(
            (!is_found).then(|| format!("{path}: {} is not found by name", symbol.qualified_name)),
        );
    }
    found
}

/// Cuts pieces out of a fixture, as typing does: whatever is found in the rest must lie inside it.
fn check_mangled(path: &str, fixture: &str) {
    let text = source(&annotated(fixture), None, "\n");
    for (from, length) in (0..text.len())
        .step_by(text.len() / 8)
        .zip([1, 3, 40, usize::MAX].into_iter().cycle())
    {
        let mangled = [
            &text[..from],
            text.get(from.saturating_add(length)..).unwrap_or_default(),
        ]
        .concat();
        let delta = syntax::delta(path, &text, &mangled, ParseExtent::WholeOnError);
        assert_eq!(delta.limit, None, "{path} cut at {from}");
        for symbol in delta.edits.iter().filter_map(|edit| edit.new.as_ref()) {
            assert!(
                symbol.contains_line(symbol.line) && !symbol.source(&mangled).is_empty(),
                "{symbol:?}"
            );
        }
    }
}

macro_rules! fixtures {
    ($($language:ident: $path:literal,)+) => {
        $(#[test]
        fn $language() {
            let fixture = include_str!(concat!("languages/", stringify!($language), ".txt"));
            for ending in ["\n", "\r\n"] {
                let found = mistakes($path, fixture, ending);
                assert!(found.is_empty(), "with lines ending in {ending:?}:\n{}", found.join("\n"));
            }
            check_mangled($path, fixture);
        })+

        #[test]
        fn every_language_has_a_fixture_and_a_query_that_compiles() {
            for language in &LANGUAGES {
                assert_eq!(language.check(), Ok(()), "{}", language.name);
                let is_fixture = |path: &&str| syntax::Language::of(path).is_some_and(|own| own.name == language.name);
                assert!([$($path),+].iter().any(is_fixture), "{} has no fixture", language.name);
            }
        }
    };
}

fixtures! {
    rust: "a.rs",
    python: "a.py",
    javascript: "a.jsx",
    typescript: "a.ts",
    tsx: "a.tsx",
    go: "a.go",
    java: "A.java",
    c: "a.c",
    cpp: "a.cc",
    csharp: "A.cs",
    ruby: "a.rb",
    php: "a.php",
    kotlin: "A.kt",
    swift: "A.swift",
    bash: "a.sh",
}
