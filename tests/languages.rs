//! Every folder of `server/src/languages`: its data against its grammar, and its two fixtures.
//!
//! CONTRIBUTING.md describes the annotations in the fixtures.

use std::path::{Path, PathBuf};

use fixlens::languages::lexer::{Lexer, TokenKind};
use fixlens::languages::style::{Delimiters, Style};
use fixlens::languages::{self, Language};
use fixlens::model::{Delta, Shape, Symbol};
use fixlens::syntax::{self, ParseExtent, Wanted};

const SYMBOL_CAPTURES: &str = "function method macro class struct enum interface trait module type \
    extension scope name qualified_name declarator owner signature parameter value comment test \
    test.next test.parent clause attribute callee label callback";
const COMPLEXITY_CAPTURES: &str = "decision default nests statement block";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src/languages")
}

struct Fixture {
    /// A name for it that fixlens reads as its language.
    path: String,
    text: String,
}

/// The fixture of this name from each language's folder.
fn fixtures(name: &str) -> Vec<Fixture> {
    let mut fixtures = Vec::new();
    for (language, folder) in languages::ALL.iter().zip(languages::FOLDERS) {
        let text = std::fs::read_to_string(root().join(folder).join(name))
            .unwrap_or_else(|error| panic!("{folder}/{name}: {error}"));
        assert!(text.contains("  @@ "), "{folder}/{name} expects nothing");
        let path = format!("{folder}.{}", language.extensions[0]);
        fixtures.push(Fixture { path, text });
    }
    fixtures
}

#[test]
fn every_folder_is_registered_and_has_its_name_and_extensions_to_itself() {
    for entry in std::fs::read_dir(root()).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            path.is_file() || languages::FOLDERS.contains(&name),
            "{name} is not registered"
        );
    }
    for language in languages::ALL {
        let namesakes = languages::ALL
            .iter()
            .filter(|other| other.name == language.name);
        assert_eq!(namesakes.count(), 1, "{}", language.name);
        for extension in language.extensions {
            let found = languages::for_path(&format!("a.{extension}")).unwrap();
            assert_eq!(
                found.name, language.name,
                "two languages claim .{extension}"
            );
        }
    }
}

fn assert_known(language: &Language, captures: &[&str], known: &str) {
    for capture in captures {
        let is_known = capture.starts_with('_') || known.split(' ').any(|name| name == *capture);
        assert!(is_known, "{}: @{capture} means nothing", language.name);
    }
}

#[test]
fn every_query_compiles_and_has_only_known_captures() {
    for language in languages::ALL {
        let symbols = syntax::symbols_query(language);
        assert_known(language, symbols.capture_names(), SYMBOL_CAPTURES);
        let marks_tests = symbols
            .capture_names()
            .iter()
            .any(|name| name.starts_with("test"));
        let has_marker = language.quirks.inline_test_marker.is_some();
        assert_eq!(
            marks_tests, has_marker,
            "{}'s inline_test_marker",
            language.name
        );
        let complexity = syntax::complexity_query(language);
        assert_known(language, complexity.capture_names(), COMPLEXITY_CAPTURES);
    }
}

#[test]
fn every_node_kind_exists_in_its_grammar() {
    let mut unknown = Vec::new();
    for language in languages::ALL {
        let grammar = (language.grammar)();
        for kind in language.nodes.all() {
            if grammar.id_for_node_kind(kind, true) == 0 {
                unknown.push(format!("{} has no {kind}", language.name));
            }
        }
    }
    assert!(unknown.is_empty(), "{unknown:#?}");
}

#[test]
fn every_symbols_fixture_is_read_as_it_is_annotated() {
    let mut found = Vec::new();
    for Fixture { path, text } in fixtures("symbols.txt") {
        found.extend(mistakes(&path, &text, "\n"));
        let with_crlf = mistakes(&path, &text, "\r\n").into_iter();
        found.extend(with_crlf.map(|mistake| mistake + " (with CRLF)"));
        check_mangled(&path, &text);
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn every_complexity_fixture_scores_as_it_is_annotated() {
    for Fixture { path, text } in fixtures("complexity.txt") {
        let lines = annotated(&text);
        let measures = syntax::measure(&path, &source(&lines, None, "\n")).unwrap();
        for (at, (_, expected)) in lines.iter().enumerate() {
            if expected.is_empty() {
                continue;
            }
            let mut symbols = measures.symbols.iter();
            let function = symbols.rfind(|own| own.symbol.line as usize == at);
            let counts = function
                .unwrap_or_else(|| panic!("{path}:{}: no symbol", at + 1))
                .complexity;
            let actual = format!(
                "cyclomatic {}, nesting {}",
                counts.cyclomatic, counts.nesting
            );
            assert_eq!(actual, *expected, "{path}:{}", at + 1);
            assert!(
                counts.statements >= 3,
                "{path}:{}: too few statements",
                at + 1
            );
        }
    }
}

#[test]
fn counted_delimiters_close_only_with_as_many_marks() {
    const fn counted(open: &'static str, close: &'static str, mark: char) -> Delimiters {
        Delimiters::Counted { open, close, mark }
    }
    const STYLE: Style = Style {
        line_comments: &["--"],
        block_comments: &[counted("--[=[", "]=]", '=')],
        raw_strings: &[counted("[=[", "]=]", '='), counted("#\"", "\"#", '#')],
        ..Style::PLAIN
    };
    let text = b"a[1] --[==[ ]] \n ]==] [[ -- \\]] ##\" \"# \"## --[ b\nc";
    let tokens: Vec<(TokenKind, &str)> = Lexer::new(text, &STYLE)
        .map(|token| (token.kind, std::str::from_utf8(token.text).unwrap()))
        .collect();
    assert_eq!(
        tokens,
        [
            (TokenKind::Word, "a"),
            (TokenKind::Punctuation, "["),
            (TokenKind::Word, "1"),
            (TokenKind::Punctuation, "]"),
            (TokenKind::Comment, "--[==[ ]] \n ]==]"),
            (TokenKind::Literal, "[[ -- \\]]"),
            (TokenKind::Literal, "##\" \"# \"##"),
            (TokenKind::Comment, "--[ b"),
            (TokenKind::Word, "c"),
        ]
    );
}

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
        (Shape::CodeFix, [one])
            if one.contains_line(line as u32) && !delta.changes_top_level_code =>
        {
            one.qualified_name.clone()
        }
        (Shape::CodeFix, []) if delta.changes_top_level_code => "the file".into(),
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

/// Cuts pieces out of a fixture, as typing does. Whatever is found must lie inside the rest.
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
