//! `patterns`: recurring classes, what is checked already, and the checks proposed.

use serde_json::{Value, json};

use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago};

/// `files`, and `count` source files that are each fixed once, from `before` to `after`.
fn fixed(
    files: &[(&str, &str)],
    extension: &str,
    count: i64,
    (before, after): (&str, &str),
) -> Repo {
    let (repo, path) = (Repo::new(), |at| format!("src/part{at}.{extension}"));
    let version = |code: &str, at: i64| code.replace("NAME", &format!("part{at}"));
    (0..count).for_each(|at| repo.write(&path(at), version(before, at)));
    let fix = |repo: Repo, at| {
        repo.commit(
            days_ago(20 - at),
            &format!("fix: report {at}"),
            &path(at),
            &version(after, at),
        )
    };
    (0..count).fold(repo.commit_files(days_ago(50), "Start", files), fix)
}

const OPEN: (&str, &str) = (
    "def NAME(p):\n    f = open(p)\n    return f.read()\n",
    "def NAME(p):\n    with open(p) as f:\n        return f.read()\n",
);
const LEFT_OPEN: (&str, &str) = ("src/left.py", "def left(p):\n    return open(p).read()\n");
const RUFF: (&str, &str) = (
    "pyproject.toml",
    "[tool.ruff.lint]\nselect = [\"E\", \"S\"]\n",
);

fn fields(value: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| value[name].clone()).collect()
}

#[test]
fn three_leaks_earn_a_rule_of_the_projects_linter() {
    let repo = fixed(
        &[RUFF, LEFT_OPEN, ("tests/test_a.py", LEFT_OPEN.1)],
        "py",
        3,
        OPEN,
    );
    let answer = repo.json(&["patterns"]);
    assert_eq!(
        fields(&answer["patterns"][0], &["class", "count", "checked"]),
        json!(["resource-leak", 3, "off"])
    );
    assert_eq!(column(&answer["proposals"], "rule"), ["ruff SIM115"]);
    assert_eq!(
        fields(
            &answer["proposals"][0],
            &["tried", "flagged_after", "hits", "file", "add"]
        ),
        json!([
            3,
            0,
            1,
            "pyproject.toml",
            "[tool.ruff.lint]\nextend-select = [\"SIM115\"]"
        ])
    );
    assert!(
        repo.text(&["patterns"])
            .contains("src/left.py:2  return open(p).read()")
    );
    assert_eq!(
        fields(
            &repo.json(&["patterns", "--commits", "2"]),
            &["analyzed", "patterns", "proposals"]
        ),
        json!([2, [], []])
    );
}

#[test]
fn without_a_linter_the_check_is_a_structural_query() {
    let proposal = &fixed(&[], "py", 3, OPEN).json(&["patterns"])["proposals"][0];
    assert_eq!(
        fields(proposal, &["kind", "file"]),
        json!(["structural", "rules/SIM115.yml"])
    );
    assert!(
        proposal["add"]
            .as_str()
            .unwrap()
            .contains("language: \"Python\"")
    );
}

#[test]
fn a_class_that_is_checked_and_still_shipped_is_flagged() {
    let answer =
        fixed(&[("ruff.toml", "lint.select = [\"SIM\"]\n")], "py", 3, OPEN).json(&["patterns"]);
    assert_eq!(
        fields(
            &answer["patterns"][0],
            &["checked", "shipped_despite_check"]
        ),
        json!(["on", true])
    );
    assert_eq!(column(&answer["evidence"], "already_caught"), ["true"; 3]);
    assert_eq!(answer["proposals"], json!([]));
}

#[test]
fn a_check_switched_on_after_the_fixes_did_not_let_them_through() {
    let repo = fixed(&[], "py", 3, OPEN).commit(
        days_ago(1),
        "Lint more",
        "ruff.toml",
        "lint.select = [\"ALL\"]\n",
    );
    assert_eq!(
        fields(
            &repo.json(&["patterns"])["patterns"][0],
            &["checked", "shipped_despite_check"]
        ),
        json!(["on", false])
    );
}

#[test]
fn noisy_checks_are_dropped() {
    let many = LEFT_OPEN.1.repeat(51);
    let answer = fixed(&[RUFF, ("src/many.py", &many)], "py", 3, OPEN).json(&["patterns"]);
    assert_eq!(answer["proposals"], json!([]));
    assert!(column(&answer["dropped"], "why")[0].contains("over 50 places"));

    let half = (
        "fn NAME() {\n    a().unwrap();\n    a().unwrap();\n}\n",
        "fn NAME() {\n    a().unwrap_or(0);\n    a().unwrap();\n}\n",
    );
    let answer = fixed(&[("Cargo.toml", "[package]\n")], "rs", 3, half).json(&["patterns"]);
    assert_eq!(answer["proposals"], json!([]));
    assert_eq!(
        column(&answer["dropped"], "why")[0],
        "it still flags 3 of 3 repaired versions"
    );
}

#[test]
fn one_severe_fix_earns_a_cheap_rule() {
    let repo = Repo::new()
        .commit_files(
            days_ago(9),
            "Start",
            &[
                ("Cargo.toml", "[package]\n"),
                ("src/a.rs", "fn a() {\n    b().unwrap();\n}\n"),
            ],
        )
        .commit(
            days_ago(3),
            "fix: panic on an empty list",
            "src/a.rs",
            "fn a() {\n    b().unwrap_or(0);\n}\n",
        );
    let answer = repo.json(&["patterns"]);
    assert_eq!(
        fields(&answer["patterns"][0], &["count", "strong", "severity"]),
        json!([1, false, "high"])
    );
    assert_eq!(
        column(&answer["proposals"], "add"),
        ["[lints.clippy]\nunwrap_used = \"warn\""]
    );
}

#[test]
fn the_same_edit_around_the_same_call_becomes_a_check() {
    let edits = [
        (
            "test-result-of-find_user",
            "u = find_user(a)\n    return u.name",
            "u = find_user(a)\n    if u is None:\n        return 0\n    return u.name",
        ),
        (
            "pass-db-query",
            "return db.query(a)",
            "return db.query(a, tenant=current)",
        ),
        (
            "catch-parse",
            "return parse(a)",
            "try:\n        return parse(a)\n    except ValueError:\n        return 0",
        ),
        (
            "replace-time-time",
            "return time.time()",
            "return time.monotonic()",
        ),
        (
            "release-acquire_slot",
            "s = acquire_slot()\n    s.use()",
            "s = acquire_slot()\n    s.use()\n    s.close()",
        ),
    ];
    for (rule, before, after) in edits {
        let (before, after) = (
            format!("def NAME(a):\n    {before}\n"),
            format!("def NAME(a):\n    {after}\n"),
        );
        let repo = fixed(
            &[("src/left.py", &before), ("src/fine.py", &after)],
            "py",
            3,
            (&before, &after),
        );
        let proposals = &repo.json(&["patterns"])["proposals"];
        assert_eq!(column(proposals, "rule"), [rule]);
        assert_eq!(column(&proposals[0]["sample"], "path"), ["src/left.py"]);
    }
}

#[test]
fn edits_that_only_coincide_become_no_check() {
    let edits = [
        // A local variable's name, and a `try` around a whole block.
        (
            "return span(a, 1)",
            "anchor = a.start\n    return span(anchor, 1)",
        ),
        (
            "a.open()\n    a.fill()\n    a.send()",
            "try:\n        a.open()\n        a.fill()\n        a.send()\n    except OSError:\n        log(a)",
        ),
    ];
    for (before, after) in edits {
        let (before, after) = (
            format!("def NAME(a):\n    {before}\n"),
            format!("def NAME(a):\n    {after}\n"),
        );
        let repo = fixed(&[("src/left.py", &before)], "py", 3, (&before, &after));
        assert_eq!(repo.json(&["patterns"])["proposals"], json!([]));
    }
}

/// Whether the class of three such fixes is checked, with each of these settings in the working copy.
fn check_settings(extension: &str, edit: (&str, &str), cases: &[(&str, &str, &str)]) {
    let repo = fixed(&[], extension, 3, edit);
    for (path, text, state) in cases {
        repo.write(path, text);
        assert_eq!(
            repo.json(&["patterns"])["patterns"][0]["checked"],
            *state,
            "{path}: {text}"
        );
        std::fs::remove_file(repo.root.join(path)).unwrap();
    }
}

#[test]
fn python_settings_are_read() {
    let cases = [
        (
            "ruff.toml",
            "[lint]\nselect = [\"SIM\"]\nignore = [\"SIM115\"]\n",
            "off",
        ),
        ("ruff.toml", "extend = \"../shared.toml\"\n", "unknown"),
        ("docs/ruff.toml", "select = [\"SIM\"]\n", "off"),
        (
            ".pre-commit-config.yaml",
            "- id: ruff\n  args: [--extend-select, \"B,SIM1\"]\n",
            "on",
        ),
        ("pyproject.toml", "[tool.ruff\nbroken", "unknown"),
        ("pyproject.toml", "[project\nbroken", "off"),
    ];
    check_settings("py", OPEN, &cases);
    let cases = [
        ("mypy.ini", "[mypy]\nstrict = True\n", "on"),
        ("mypy.ini", "[mypy]\nstrict_optional = False\n", "off"),
        (
            "setup.cfg",
            "[options]\ninstall_requires =\n  a>=1\n  # pinned\n  b\n\n\
             [mypy]\ndisable_error_code =\n  misc,\n  union-attr\n",
            "off",
        ),
        (
            "setup.cfg",
            "[mypy]\n[mypy-vendored.*]\nignore_errors = True\n",
            "on",
        ),
        (
            "pyproject.toml",
            "[tool.mypy]\nignore_errors = true\n",
            "off",
        ),
        ("mypy.ini", "[mypy]\n[unclosed", "unknown"),
    ];
    let guarded = (
        "def NAME(a):\n    return a.total\n",
        "def NAME(a):\n    if a is None:\n        return 0\n    return a.total\n",
    );
    check_settings("py", guarded, &cases);
}

#[test]
fn javascript_settings_are_read_and_never_run() {
    let cases = [
        (
            ".eslintrc.json",
            r#"{"rules": {"eqeqeq": ["error", "always"]}}"#,
            "on",
        ),
        (".eslintrc.yml", "rules:\n  eqeqeq: off\n", "off"),
        (".eslintrc.json", r#"{"extends": "airbnb"}"#, "unknown"),
        (
            ".eslintrc.json",
            r#"{"rules": {"eqeqeq": "error""#,
            "unknown",
        ),
        (".eslintrc", r#"{"rules": {/* "eqeqeq": 2 */}}"#, "off"),
        (".eslintrc", "extends: eslint:recommended\n", "on"),
        (
            ".eslintrc.js",
            "module.exports = { extends: ['airbnb'] }",
            "unknown",
        ),
        (
            "package.json",
            r#"{"eslintConfig": {"rules": {"eqeqeq": 2}}}"#,
            "on",
        ),
        (
            "eslint.config.js",
            "export default [js.configs.recommended]",
            "on",
        ),
        (
            "eslint.config.js",
            "export default [{ rules: {\n// eqeqeq: 'error',\n} }]",
            "off",
        ),
        (
            "eslint.config.js",
            "export default [{ rules: { eqeqeq: level() } }]",
            "unknown",
        ),
    ];
    check_settings(
        "js",
        (
            "function NAME(a) {\n  if (a == 1) go();\n}\n",
            "function NAME(a) {\n  if (a === 1) go();\n}\n",
        ),
        &cases,
    );
    let cases = [
        (
            "tsconfig.json",
            r#"{"compilerOptions": {"strict": true}}"#,
            "on",
        ),
        (
            "tsconfig.json",
            r#"{"compilerOptions": {"strict": true, "strictNullChecks": false}}"#,
            "off",
        ),
        (
            "tsconfig.json",
            r#"{"extends": "@company/tsconfig"}"#,
            "unknown",
        ),
        (
            "tsconfig.json",
            r#"{"compilerOptions": {/* "strict": true, */ "strict": false,}}"#,
            "off",
        ),
    ];
    check_settings(
        "js",
        (
            "function NAME(a) {\n  go(a.b);\n}\n",
            "function NAME(a) {\n  go(a?.b);\n}\n",
        ),
        &cases,
    );
}

#[test]
fn settings_of_compiled_languages_are_read() {
    let cases = [
        (
            "Cargo.toml",
            "[workspace.lints.clippy]\nunwrap_used = { level = \"deny\" }\n",
            "on",
        ),
        ("Cargo.toml", "[lints.clippy]\npedantic = \"warn\"\n", "off"),
        ("Cargo.toml", "[lints.clippy\n", "unknown"),
    ];
    check_settings(
        "rs",
        (
            "fn NAME() {\n    a().unwrap();\n}\n",
            "fn NAME() {\n    a().unwrap_or(0);\n}\n",
        ),
        &cases,
    );
    let cases = [
        (
            ".golangci.yml",
            "linters:\n  default: none\n  enable:\n    - govet\n",
            "off",
        ),
        (
            ".golangci.yml",
            "linters:\n  disable:\n    - errcheck\n",
            "off",
        ),
        (
            ".golangci.yml",
            "linters:\n  default: none\n  exclusions:\n    presets: [comments]\n",
            "off",
        ),
        (".golangci.yml", "linters: [unclosed\n", "unknown"),
        (
            ".github/workflows/ci.yml",
            "- uses: golangci/golangci-lint-action@v8\n",
            "on",
        ),
    ];
    let checked = "package p\nfunc NAME() error {\n\tif err := save(); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n";
    check_settings(
        "go",
        (
            "package p\nfunc NAME() error {\n\tsave()\n\treturn nil\n}\n",
            checked,
        ),
        &cases,
    );
    let cases = [
        (
            "Makefile",
            "CFLAGS += -Wall -fsanitize=undefined,address\n",
            "on",
        ),
        ("Makefile", "CFLAGS += -Wall\n", "off"),
        (".clang-tidy", "Checks: '-*,clang-analyzer-*'\n", "on"),
        (".clang-tidy", "---\nChecks:\n  - clang-*\n...\n", "on"),
        (
            ".clang-tidy",
            "Checks: >\n  clang-*,\n  -clang-analyzer-unix.*\nWarningsAsErrors: '*'\n",
            "off",
        ),
    ];
    check_settings(
        "c",
        (
            "void NAME(char *p) {\n  use(p);\n}\n",
            "void NAME(char *p) {\n  use(p);\n  free(p);\n}\n",
        ),
        &cases,
    );
}

#[test]
fn nothing_to_learn_is_said_in_a_line() {
    assert_eq!(
        Repo::new().text(&["patterns"]),
        "This repository has no commits yet.\n"
    );
    let repo = Repo::new().commit(days_ago(9), "Start", "a.py", "x = 1\n");
    assert_eq!(
        repo.text(&["patterns"]),
        "No counted fix in this repository in the last 6 months.\n"
    );
    let text = repo
        .commit(days_ago(3), "fix", "a.py", "x = 7\n")
        .text(&["patterns"]);
    assert!(
        text.ends_with("No check is proposed: no cause can be read from the 1 fix.\n"),
        "{text}"
    );
}

#[test]
fn agents_get_both_answers_and_a_prompt_for_each() {
    let repo = fixed(&[RUFF], "py", 3, OPEN);
    let mut mcp = Mcp::start(&repo);
    let answer = mcp.call("patterns", json!({ "limit": 1 }));
    assert_eq!(column(&answer["proposals"], "rule"), ["ruff SIM115"]);
    assert_eq!(
        (
            column(&answer["evidence"], "class").len(),
            &answer["truncated"]
        ),
        (1, &json!(true))
    );
    assert_eq!(mcp.call("lore", json!({ "path": "src" }))["commits"], 4);
    assert!(
        mcp.error("lore", json!({ "since": "someday" }))
            .contains("neither a date")
    );
    let prompt = mcp.request(
        "prompts/get",
        json!({ "name": "write_lore", "arguments": { "path": "src" } }),
    );
    assert!(prompt.to_string().contains("Call lore with the path src."));
    assert!(
        mcp.request("prompts/get", json!({ "name": "propose_checks" }))
            .to_string()
            .contains("Call patterns.")
    );
}
