//! In C, Go and Rust the bodies of functions are compared without being parsed. That must give what
//! parsing them gives.

use fixlens::languages;
use fixlens::model::Delta;
use fixlens::syntax::{self, ParseExtent};

/// The shape, and the name of each symbol whose code changed.
fn summary(delta: &Delta) -> String {
    let mut words = vec![delta.shape.name()];
    for edit in &delta.edits {
        if let Some(symbol) = edit.changed() {
            words.push(&symbol.qualified_name);
        }
    }
    words.join(" ")
}

#[track_caller]
fn check(path: &str, old: &str, new: &str, expected: &str) {
    for extent in [ParseExtent::Whole, ParseExtent::WholeOnError] {
        let delta = syntax::delta(path, old.as_bytes(), new.as_bytes(), extent);
        assert_eq!(summary(&delta), expected);
    }
}

#[track_caller]
fn check_fix(path: &str, text: &str, expected: &str) {
    check(path, text, &text.replace("41", "42"), expected);
}

#[test]
fn what_a_body_declares_keeps_its_own_changes() {
    let nested = "fn outer() {\n    fn inner() -> u8 { 41 }\n    inner();\n}\n";
    check_fix("a.rs", nested, "code_fix outer::inner");
    let tested = "fn total() {\n    #[cfg(test)]\n    check(41);\n    run();\n}\n";
    check_fix("a.rs", tested, "test_only");
    let in_macro = "SECTION(pay) {\nint total(void) { return 41; }\n}\n";
    check_fix("a.c", in_macro, "code_fix total");
}

fn hidden_bodies<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    let language = languages::for_path(path).unwrap();
    let insides = language.quirks.find_bodies.unwrap()(text.as_bytes(), &language.style);
    insides.into_iter().map(|at| text[at].trim()).collect()
}

#[test]
fn only_the_bodies_of_functions_are_hidden() {
    let rust = "fn one(Bill { sum }: Bill, raw: [u8; 4]) { a(\"}\") }\n\
        struct Hook { run: fn(u8) }\nmod pay { struct Bill; }\n\
        declare! { fn two }\nmod tax { struct Rate; }\n\
        trait Sum { fn three(); }\nfn outer() { fn inner() { b } }\n";
    assert_eq!(hidden_bodies("a.rs", rust), ["a(\"}\")", "b"]);

    let go = "package a\nfunc one() interface{ Sum() } { if a { b() } }\n\
        func assembly(a int)\nvar cmd = Cmd{Run: run}\n";
    assert_eq!(hidden_bodies("a.go", go), ["if a { b() }"]);

    let c = "char *one(void) { a; }\nSECTION(pay) {\n  int two(void) { b; }\n}\n\
        struct ALIGNED(8) { struct inner { int c; } d; };\n\
        int three(void) { END\nint four(void) { BEGIN e; } }\n\
        int five(void) { f(\"g\\\r\n}\"); }\n";
    assert_eq!(
        hidden_bodies("a.c", c),
        ["a;", "b;", "BEGIN e;", "f(\"g\\\r\n}\");"]
    );
}

#[test]
fn a_change_of_spacing_counts_beside_another_change() {
    let others = "\n\n\nfn b() { 41 }\n";
    let old = format!("fn a() {{\n    c((1))\n}}{others}");
    let new = old.replace("c((1))", "// A tuple.\n    c((1,))");
    check("a.rs", &old, &new.replace("41", "42"), "code_fix a b");

    let old = "package a\nfunc a() {\n\treturn\n\tc()\n}\n\nfunc b() { c(41) }\n";
    let new = old.replace("return\n\t", "return ").replace("41", "42");
    check("a.go", old, &new, "code_fix a b");
}

#[test]
fn braces_in_comments_strings_and_directives_end_no_untouched_block() {
    let untouched = "int one(void) {\n    a(\"}\", '}'); /* } */\n    // }\n    b();\n}\n\
        int two(void) {\n    a();\n#if A\n    if (a) {\n#else\n    if (b) {\n#endif\n    }\n}\n";
    let text = format!("{untouched}int three(void) {{\n    a();\n    return 41;\n}}\n");
    check_fix("a.c", &text, "code_fix three");
}

#[test]
fn a_function_that_leaves_another_is_unchanged() {
    let inner = "#[a::b]\nfn inner() -> u8 { a::b(1.5) }\n";
    let old = format!("fn outer() {{\n    run(41);\n{inner}}}\n");
    let new = format!("fn outer() {{\n    run(42);\n}}\n{inner}");
    check("a.rs", &old, &new, "code_fix outer");
}

#[test]
fn the_grammar_decides_where_the_tokens_are_the_same() {
    check(
        "a.rs",
        "fn a() { b((1)) }\n",
        "fn a() { b((1,)) }\n",
        "code_fix a",
    );
    check(
        "a.c",
        "int a(int b) { return - -b; }\n",
        "int a(int b) { return --b; }\n",
        "code_fix a",
    );
    let go = "package a\nfunc a() { b(); c() }\n";
    check("a.go", go, &go.replace("; ", "\n"), "format_only");
    check(
        "a.go",
        go,
        &go.replace("func", "//go:noinline\nfunc"),
        "code_fix",
    );
}

#[test]
fn comments_start_and_end_where_the_compiler_has_them() {
    check_fix(
        "a.go",
        "package a\nfunc a() {\nswitch {\ndefault://was41\n}\n}\n",
        "comment_only",
    );
    check_fix(
        "a.rs",
        "fn a() { /* one /* two */ 41 */ }\n",
        "comment_only",
    );
    check_fix(
        "a.c",
        "void a(void) {\n    // one \\\n    41\n}\n",
        "comment_only",
    );
}

#[test]
fn symbols_below_a_body_keep_their_places() {
    let text = "fn one() {\n    run();\n}\nimpl Bill {\n    fn two() {}\n    fn three() { 3 }\n}\n";
    let mut places = Vec::new();
    for symbol in syntax::outline("a.rs", text.as_bytes()).unwrap() {
        let source = String::from_utf8_lossy(symbol.source(text.as_bytes()));
        places.push(format!("{}: {source}", symbol.line + 1));
    }
    assert_eq!(
        places,
        [
            "1: fn one() {\n    run();\n}",
            "5: fn two() {}",
            "6: fn three() { 3 }"
        ]
    );
}

#[test]
fn an_error_outside_the_bodies_has_them_parsed() {
    let old = "package a\nfunc a() { b(); c() }\nfunc d() { e(41) }\n";
    let broken = format!("{}var = =\n", old.replace("41", "42").replace("; ", "\n"));
    let delta = syntax::delta(
        "a.go",
        old.as_bytes(),
        broken.as_bytes(),
        ParseExtent::WholeOnError,
    );
    assert!(delta.has_syntax_errors);
    assert_eq!(summary(&delta), "code_fix d");
}
