//! Cyclomatic complexity, statements and nesting in every language.

use fixlens::syntax::measure;

/// Each symbol as `name cyclomatic/statements/nesting`.
fn measured(path: &str, text: &str) -> Vec<String> {
    let measures = measure(path, text.as_bytes()).unwrap();
    let describe = |own: &fixlens::model::Measured| {
        let counts = own.complexity;
        format!(
            "{} {}/{}/{}",
            own.symbol.name, counts.cyclomatic, counts.statements, counts.nesting
        )
    };
    measures.symbols.iter().map(describe).collect()
}

const BRACES: &str = "{ while (a) { if (a && b) g(); else if (b) g(); } switch (a) { case 1: g(); case 2: g(); default: g(); } }";

/// A loop, an `if` with two conditions, an `else if`, and two cases beside a default: seven paths, two levels.
#[test]
fn the_same_function_scores_the_same_in_every_language() {
    let braces = |head: &str, tail: &str| format!("{head} {BRACES} {tail}");
    let sources = [
        ("a.c", braces("void f(int a, int b)", "")),
        ("a.cpp", braces("void f(int &&a, int b)", "")),
        ("a.js", braces("function f(a, b)", "")),
        ("a.ts", braces("export const f = (a?: number) =>", ";")),
        ("a.tsx", braces("function f(a?: number)", "")),
        ("a.java", braces("class A { void f(List<?> a)", "}")),
        ("a.cs", braces("class A { void f(int? a)", "}")),
        ("a.php", braces("<?php function f(?int $a)", "")),
        ("a.rs", "fn f(a: &&u8) { while a { if a && b { g() } else if b { g() } } match a { 1 => g(), 2 => g(), _ => g() } }".into()),
        ("a.go", "package a\nfunc f() {\nfor a {\nif a && b {\ng()\n} else if b {\ng()\n}\n}\nswitch a {\ncase 1:\ncase 2:\ndefault:\n}\n}\n".into()),
        ("a.py", "def f():\n while a:\n  if a and b: g()\n  elif b: g()\n match a:\n  case 1: g()\n  case 2: g()\n  case _: g()\n".into()),
        ("a.rb", "def f\nwhile a\nif a && b\ng\nelsif b\ng\nend\nend\ncase a\nwhen 1 then g\nwhen 2 then g\nelse g\nend\nend\n".into()),
        ("a.kt", "fun f() {\nwhile (a) {\nif (a && b) g() else if (b) g()\n}\nwhen (a) {\n1 -> g()\n2 -> g()\nelse -> g()\n}\n}\n".into()),
        ("a.swift", "func f() {\nwhile a {\nif a && b { g() } else if b { g() }\n}\nswitch a {\ncase 1: g()\ncase 2: g()\ndefault: g()\n}\n}\n".into()),
        ("a.sh", "f() {\nwhile a; do\nif a && b; then g; elif b; then g; fi\ndone\ncase $a in\n1) g;;\n2) g;;\n*) g;;\nesac\n}\n".into()),
    ];
    let score = |(path, text): &(&str, String)| {
        let counts = measure(path, text.as_bytes())
            .unwrap()
            .symbols
            .pop()
            .unwrap()
            .complexity;
        (counts.cyclomatic, counts.nesting, counts.statements >= 3)
    };
    let odd: Vec<_> = sources
        .iter()
        .map(|source| (source.0, score(source)))
        .filter(|it| it.1 != (7, 2, true))
        .collect();
    assert_eq!(odd, []);
}

#[test]
fn a_closure_counts_for_the_function_around_it_and_a_named_function_for_itself() {
    let text = "function outer(xs) {
        const inner = (x) => { return x ? 1 : 2; };
        return xs.map((x) => { if (x) return inner(x); });
    }";
    assert_eq!(measured("a.js", text), ["outer 2/4/2", "inner 2/1/0"]);
}

#[test]
fn keywords_in_comments_and_strings_are_not_branches() {
    assert_eq!(
        measured(
            "a.py",
            "def f():\n    # if a or b\n    return 'if a or b'\n"
        ),
        ["f 1/1/0"]
    );
}

#[test]
fn tests_inside_a_file_add_neither_lines_nor_branches() {
    let text = "fn f() {\n    if a { g() }\n}\n#[cfg(test)]\nmod tests {\n    fn t() { if a { g() } }\n}\n";
    let file = measure("a.rs", text.as_bytes()).unwrap();
    assert_eq!(
        (file.lines, file.complexity.cyclomatic, file.symbols.len()),
        (3, 2, 1)
    );
}

#[test]
fn a_class_keeps_only_the_lines_outside_its_methods() {
    let file = measure(
        "a.py",
        b"class A:\n    x = 1\n    def f(self):\n        a()\n        b()\n",
    )
    .unwrap();
    assert_eq!(
        file.symbols.iter().map(|own| own.lines).collect::<Vec<_>>(),
        [2, 3]
    );
}
