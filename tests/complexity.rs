//! The rules of complexity that all languages share. Each has a fixture of its own in its folder.

use fixlens::syntax::measure;

/// Each symbol as `name cyclomatic/statements/nesting`.
fn measured(path: &str, text: &str) -> Vec<String> {
    let measures = measure(path, text.as_bytes()).unwrap();
    let describe = |own: &fixlens::model::MeasuredSymbol| {
        let counts = own.complexity;
        format!(
            "{} {}/{}/{}",
            own.symbol.name, counts.cyclomatic, counts.statements, counts.nesting
        )
    };
    measures.symbols.iter().map(describe).collect()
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
    let text = "fn f() {\n    if a { g() }\n}\n#[cfg(test)]\nmod tests {\n    \
        fn t() { if a { g() } }\n}\n";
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
