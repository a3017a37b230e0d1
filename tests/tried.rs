//! `patterns --try`: a user's rule for ast-grep, tried on past fixes and on today's code.

use serde_json::{Value, json};

use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, feed};

const NO_EVAL: &str = "id: no-eval\nlanguage: python\nrule:\n  pattern: eval($A)\n";

/// One fix removes the only `eval`, one removes one of two, and one is beside an `eval`.
fn shop() -> Repo {
    let files = [
        ("src/a.py", "def a(x):\n    return eval(x)\n"),
        (
            "src/b.py",
            "def b(x):\n    y = eval(x)\n    return eval(y)\n",
        ),
        (
            "src/c.py",
            "def c(x):\n    return 1\n\n\ndef d(x):\n    return eval('1')\n",
        ),
        ("tests/test_a.py", "def test_a():\n    eval('2')\n"),
    ];
    let only_one = "def b(x):\n    y = int(x)\n    return eval(y)\n";
    Repo::new()
        .commit_files(days_ago(50), "Start", &files)
        .commit(
            days_ago(9),
            "fix: a",
            "src/a.py",
            "def a(x):\n    return int(x)\n",
        )
        .commit(days_ago(8), "fix: b", "src/b.py", only_one)
        .commit(
            days_ago(7),
            "fix: c",
            "src/c.py",
            &files[2].1.replace("return 1", "return 2"),
        )
}

fn tried(repo: &Repo, rule: impl AsRef<[u8]>) -> Value {
    repo.write("rule.yml", rule);
    repo.json(&["patterns", "--try", "rule.yml"])["tried"].clone()
}

fn places(tried: &Value) -> Vec<String> {
    let mut places = Vec::new();
    for hit in tried["hits"].as_array().unwrap() {
        places.push(format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]));
    }
    places
}

#[test]
fn a_rule_is_tried_on_fixes_and_on_todays_product_code() {
    let repo = shop();
    let answer = tried(&repo, NO_EVAL);
    assert_eq!(
        column(&answer["caught"], "commit"),
        [repo.hash("HEAD~1"), repo.hash("HEAD~2")]
    );
    assert_eq!(
        column(&answer["caught"], "still_flagged"),
        ["true", "false"]
    );
    assert_eq!(answer["still_flagged_share"], 0.5);
    assert_eq!(places(&answer), ["src/b.py:3", "src/c.py:6"]);

    let text = repo.text(&["patterns", "--try", "rule.yml", "--limit", "1"]);
    for part in [
        "caught 2 fixes",
        "1 of 2 repaired versions (50%)",
        "src/b.py:3",
        "--limit 0",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let piped = feed(&mut repo.fixlens(&["patterns", "--try", "-"]), NO_EVAL);
    assert!(piped.stdout.contains("src/c.py:6"), "{}", piped.stderr);
}

#[test]
fn code_that_a_fix_only_moved_is_not_caught() {
    let moved = "def a(x):\n    return eval(x)\n";
    let kept = "def k(x):\n    first = x + 1\n    second = x + 2\n    return first * second\n";
    let repaired = kept.replace("+ 1", "+ 3");
    let files = [("a.py", repaired.as_str()), ("b.py", moved)];
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "a.py", &format!("{kept}{moved}"))
        .commit_files(days_ago(3), "fix: the product", &files);
    let answer = tried(&repo, NO_EVAL);
    assert_eq!(answer["applicable"], 1);
    assert_eq!(answer["caught"], json!([]));
}

#[test]
fn a_function_that_lost_its_last_line_is_still_a_repaired_version() {
    let after = "def a(x):\n    eval(x)\n";
    let repo = Repo::new()
        .commit(
            days_ago(9),
            "Start",
            "a.py",
            &format!("{after}    eval(x.y)\n"),
        )
        .commit(days_ago(3), "fix: run it once", "a.py", after);
    let answer = tried(&repo, NO_EVAL);
    assert_eq!(column(&answer["caught"], "still_flagged"), ["true"]);
}

#[test]
fn a_fix_of_several_commits_is_judged_by_what_the_last_one_left() {
    let start = "def a(x):\n    y = eval(x)\n    return eval(y)\n";
    let half = start.replace("eval(x)", "int(x)");
    let whole = start.replace("eval", "int");
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "a.py", start)
        .branch("eval")
        .commit(days_ago(5), "fix: the input", "a.py", &half)
        .commit(days_ago(4), "fix: the result", "a.py", &whole)
        .switch("main")
        .merge(days_ago(3), "eval", "Merge pull request #7 from a/eval");
    let answer = tried(&repo, NO_EVAL);
    assert_eq!(answer["applicable"], 1);
    assert_eq!(column(&answer["caught"], "still_flagged"), ["false"]);
}

#[test]
fn a_header_in_another_language_is_not_counted_as_searched() {
    let header = "static int f(void) { return 1; }\n";
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "a.h", header)
        .commit(days_ago(3), "fix: f", "a.h", &header.replace('1', "2"));
    let answer = tried(&repo, "language: cpp\nrule: {kind: return_statement}\n");
    assert_eq!(answer["files"], 0);
    assert_eq!(answer["applicable"], 0);
    let answer = tried(&repo, "language: c\nrule: {kind: return_statement}\n");
    assert_eq!(answer["files"], 1);
    assert_eq!(answer["applicable"], 1);
}

#[test]
fn every_language_has_names_and_metavariables() {
    let cases = [
        ("sh", "bash", "bad $A $B", "f() {\n  bad 1 2\n}\n"),
        ("c", "C", "bad($A, $B);", "void f() {\n  bad(1, 2);\n}\n"),
        (
            "cpp",
            "c++",
            "bad($A, $$$B);",
            "void f() {\n  bad(1, 2);\n}\n",
        ),
        (
            "cs",
            "CSharp",
            "bad($A, $B)",
            "class A { void F() {\n  bad(1, 2);\n} }\n",
        ),
        (
            "dart",
            "dart",
            "{context: 'var v = bad($A, $B);', selector: call_expression}",
            "void f() {\n  bad(1, 2);\n}\n",
        ),
        ("ex", "ex", "bad($A, $B)", "def f() do\n  bad(1, 2)\nend\n"),
        (
            "go",
            "golang",
            "bad($A, $B)",
            "package p\nfunc f() { bad(1, 2) }\n",
        ),
        (
            "java",
            "Java",
            "bad($$$)",
            "class A { void f() {\n  bad(1, 2);\n} }\n",
        ),
        (
            "js",
            "js",
            "$.bad($A, $_)",
            "function f() {\n  $.bad(1, 2);\n}\n",
        ),
        ("kt", "kotlin", "bad($A, $B)", "fun f() {\n  bad(1, 2)\n}\n"),
        (
            "lua",
            "lua",
            "bad($A, $B)",
            "function f()\n  bad(1, 2)\nend\n",
        ),
        (
            "php",
            "php",
            "$this->bad($A, $B)",
            "<?php function f() {\n  $this->bad($x, 2);\n}\n",
        ),
        ("py", "py", "bad($$$ARGS)", "def f():\n  bad(1, 2)\n"),
        ("rb", "rb", "bad($A, $B)", "def f\n  bad(1, 2)\nend\n"),
        ("rs", "rs", "bad($A, $B)", "fn f() {\n  bad(1, 2);\n}\n"),
        (
            "scala",
            "scala",
            "bad($A, $B)",
            "def f() = {\n  bad(1, 2)\n}\n",
        ),
        (
            "svelte",
            "svelte",
            "bad($A, $B)",
            "<script>\n  bad(1, 2);\n</script>\n",
        ),
        (
            "swift",
            "swift",
            "bad($A, $B)",
            "func f() {\n  bad(1, 2)\n}\n",
        ),
        (
            "tsx",
            "Tsx",
            "bad($A, $B)",
            "function f() {\n  return <a>{bad(1, 2)}</a>;\n}\n",
        ),
        (
            "ts",
            "TypeScript",
            "bad($A, $B)",
            "function f() {\n  bad(1, 2);\n}\n",
        ),
        (
            "vue",
            "vue",
            "bad($A, $B)",
            "<script>\n  bad(1, 2);\n</script>\n",
        ),
        (
            "zig",
            "zig",
            "{context: 'const v = bad($A, $_);', selector: call_expression}",
            "fn f() void {\n  bad(1, 2);\n}\n",
        ),
    ];
    assert_eq!(cases.len(), fixlens::languages::ALL.len());
    let repo = Repo::new();
    let mut rules = String::new();
    let mut expected = Vec::new();
    for (extension, language, pattern, code) in cases {
        repo.write(&format!("src/a.{extension}"), code);
        rules += &format!("---\nlanguage: {language}\nrule:\n  pattern: {pattern}\n");
        expected.push(format!("src/a.{extension}:2"));
    }
    expected.sort();
    let repo = repo.commit_files(days_ago(9), "Start", &[]);
    assert_eq!(places(&tried(&repo, rules)), expected);
}

#[test]
fn constraints_utils_globs_and_suppressions_narrow_a_rule() {
    let repo = shop();
    let only_names = format!("{NO_EVAL}constraints:\n  A: {{kind: identifier}}\n");
    assert_eq!(places(&tried(&repo, only_names)), ["src/b.py:3"]);
    let with_util = "language: py\nutils:\n  literal: {pattern: \"eval('1')\"}\n\
        rule: {matches: literal}\n";
    assert_eq!(places(&tried(&repo, with_util)), ["src/c.py:6"]);
    let globs = format!("{NO_EVAL}files: ['src/**']\nignores: ['**/b.py']\n");
    let answer = tried(&repo, globs);
    assert_eq!(places(&answer), ["src/c.py:6"]);
    assert_eq!(column(&answer["caught"], "subject"), ["fix: a"]);

    repo.write("src/c.py", "# ast-grep-ignore: no-eval\neval(x)\n");
    assert_eq!(places(&tried(&repo, NO_EVAL)), ["src/b.py:3"]);
}

#[test]
fn tests_inside_a_product_file_are_no_hits() {
    let code = "fn f() { a().unwrap(); }\n#[cfg(test)]\nmod tests { fn t() { a().unwrap(); } }\n";
    let repo = Repo::new().commit(days_ago(9), "Start", "src/lib.rs", code);
    let rule = "language: rust\nrule: {pattern: $A.unwrap()}\n";
    assert_eq!(places(&tried(&repo, rule)), ["src/lib.rs:1"]);
}

#[test]
fn a_rule_file_from_windows_is_read() {
    let repo = shop();
    let text = format!("\u{feff}{}", NO_EVAL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(tried(&repo, text)["hit_count"], 2);
    assert_eq!(tried(&repo, utf16)["hit_count"], 2);
}

#[test]
fn a_mistake_in_a_rule_is_an_error_with_its_line() {
    let cases = [
        (
            "language: py\nrule:\n  kind: call\n   regex: a: b\n",
            "line 4: ",
        ),
        (
            "id: a\nlanguage: cobol\nrule: {kind: call}\n",
            "line 2: unknown language `cobol`",
        ),
        (
            "language: py\nrule:\n  kind: call\n  has:\n    kind: cal\n",
            "line 5: Kind `cal`",
        ),
        (
            "language: py\nrule:\n  patern: a\n",
            "line 3: unknown field `patern`",
        ),
        (
            "language: py\nrule:\n  kind: call\n  regex: a(\n",
            "line 4: regex parse error",
        ),
        (
            "language: py\nrule:\n  kind: call\n  matches: gone\n",
            "line 4: Rule `gone`",
        ),
        (
            "language: py\nrule:\n  pattern: $A; $B\n",
            "line 3: Multiple AST nodes",
        ),
        (
            "language: py\nrule:\n  pattern: def (((\n",
            "line 3: the rule needs",
        ),
        (
            "language: py\nrule: {kind: call}\nfiles:\n  - 'a['\n",
            "line 4: error parsing glob",
        ),
        (
            &format!("{NO_EVAL}---\nlanguage: go\nrule:\n  kind: call\n"),
            "line 8: Kind `call`",
        ),
        ("rule: {kind: call}\n", "line 1: missing field `language`"),
        (
            "language: py\nrule: eval($A)\n",
            "expected keys such as `pattern`",
        ),
        ("language:\nrule: {kind: call}\n", "a key has no value"),
        ("# nothing\n", "holds no rule"),
        (&"# padding\n".repeat(10_000), "too large"),
    ];
    let repo = shop();
    for (rule, expected) in cases {
        repo.write("rule.yml", rule);
        let error = repo.error(&["patterns", "--try", "rule.yml"]);
        assert!(
            error.contains("rule.yml") && error.contains(expected),
            "{error}"
        );
    }
    assert!(
        repo.error(&["patterns", "--try", "gone.yml"])
            .contains("gone.yml")
    );
}

#[test]
fn a_rule_that_applies_to_no_file_says_so() {
    let repo = shop();
    repo.write("rule.yml", "language: go\nrule: {kind: call_expression}\n");
    let text = repo.text(&["patterns", "--try", "rule.yml"]);
    assert!(text.contains("applies to no product file"), "{text}");
}

#[test]
fn a_proposed_rule_catches_the_same_fixes_when_it_is_tried() {
    let mut repo = Repo::new();
    for name in ["a", "b", "c", "left"] {
        let code = format!("def {name}(p):\n    f = open(p)\n    return f.read()\n");
        repo.write(&format!("src/{name}.py"), code);
    }
    repo = repo.commit_files(days_ago(50), "Start", &[]);
    for name in ["a", "b", "c"] {
        let code = format!("def {name}(p):\n    with open(p) as f:\n        return f.read()\n");
        let path = format!("src/{name}.py");
        repo = repo.commit(days_ago(9), &format!("fix: {name}"), &path, &code);
    }
    let proposal = &repo.json(&["patterns"])["proposals"][0];
    let answer = tried(&repo, proposal["add"].as_str().unwrap());
    assert_eq!(
        json!(column(&answer["caught"], "commit")),
        proposal["fixes"]
    );
    assert_eq!(places(&answer), ["src/left.py:2"]);
}

#[test]
fn an_agent_tries_the_text_of_a_rule() {
    let repo = shop();
    let mut mcp = Mcp::start(&repo);
    let answer = mcp.call("try_rule", json!({ "rule": NO_EVAL }));
    assert_eq!(answer["tried"], tried(&repo, NO_EVAL));
    let error = mcp.error(
        "try_rule",
        json!({ "rule": "language: py\nrule: {kind: cal}" }),
    );
    assert!(error.contains("line 2"), "{error}");
    let prompt = mcp.request("prompts/get", json!({ "name": "propose_checks" }));
    assert!(prompt.to_string().contains("try_rule"));
}
