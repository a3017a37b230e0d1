//! What is particular to Elixir, Scala, Dart and Zig, beyond the fixtures in their folders.

use fixlens::languages::lexer::{Lexer, TokenKind};

use crate::support::{Repo, column, days_ago};

/// Commits `text` as `path`, and then a fix for each replacement.
fn fixed(path: &str, text: &str, replacements: &[(&str, &str)]) -> Repo {
    let mut repo = Repo::new().commit(days_ago(60), "Start", path, text);
    let mut text = text.to_owned();
    for (number, (from, to)) in (0..).zip(replacements) {
        assert!(text.contains(from), "{path} has no {from:?}");
        text = text.replace(from, to);
        let message = format!("fix: wrong result {number}");
        repo = repo.commit(days_ago(50 - 5 * number), &message, path, &text);
    }
    repo
}

const CLAUSES: &str = r#"defmodule Cart do
  @doc "Adds the rows up."
  def total([]), do: 10
  def total([row]) when row > 0, do: row + 10

  def total(rows) do
    Enum.sum(rows) + 20
  end

  def total(rows, tax), do: total(rows) * tax * 30

  def handle(:open), do: 40
  defp audit(event), do: log(event, 50)
  def handle(:close), do: 60
end
"#;

#[test]
fn the_clauses_of_an_elixir_function_share_one_count() {
    let new_clause = "  def total(nil), do: 0\n  def total([])";
    let fixes = [("10", "11"), ("20", "21"), ("  def total([])", new_clause)];
    let repo = fixed("lib/cart.ex", CLAUSES, &fixes);
    assert_eq!(repo.function_counts("lib/cart.ex"), ["Cart.total: 3"]);
}

#[test]
fn an_elixir_function_of_another_arity_has_its_own_count() {
    let fixes = [("10", "11"), ("20", "21"), ("30", "31")];
    let repo = fixed("lib/cart.ex", CLAUSES, &fixes);
    assert_eq!(
        repo.function_counts("lib/cart.ex"),
        ["Cart.total: 2", "Cart.total: 1"]
    );
}

#[test]
fn a_function_between_two_clauses_keeps_its_own_fixes() {
    let fixes = [("40", "41"), ("50", "51"), ("60", "61")];
    let repo = fixed("lib/cart.ex", CLAUSES, &fixes);
    assert_eq!(
        repo.function_counts("lib/cart.ex"),
        ["Cart.handle: 2", "Cart.audit: 1"]
    );
}

#[test]
fn documentation_and_layout_are_no_fix() {
    let indented = "def total(a: Int) = a + 41\n";
    let cases = [
        (
            "lib/cart.ex",
            CLAUSES,
            ("Adds the rows up", "Sums the rows"),
        ),
        (
            "lib/cart.ex",
            CLAUSES,
            ("Enum.sum(rows)", "(Enum.sum rows)"),
        ),
        ("Cart.scala", indented, (" a + 41", "\n  a + 41")),
        ("lib/cart.dart", "var name = \"a\";\n", ("\"", "'")),
        (
            "cart.zig",
            "const a =\n  \\\\b\n  \\\\c\n;\n",
            ("  ", "    "),
        ),
    ];
    for (path, text, change) in cases {
        assert_eq!(
            fixed(path, text, &[change]).fix_count(path),
            0,
            "{change:?}"
        );
    }
}

#[test]
fn the_functions_of_an_eex_template_are_read() {
    let text = r#"defmodule <%= @app %>.Layouts do
  use <%= @app %>, :html<%= if @css do %>
  @doc """
  A button.
  """<% end %>
  def button(%<%= @struct %>{}), do: 10<%= if @css do %>
  def theme, do: <%= @size + 20 %><% end %>
end
"#;
    let repo = fixed("priv/layouts.ex", text, &[("10", "11"), ("20", "21")]);
    let mut counts = repo.function_counts("priv/layouts.ex");
    counts.sort();
    assert_eq!(counts, ["Layouts.button: 1", "Layouts.theme: 1"]);
}

#[test]
fn documentation_with_a_syntax_error_hides_no_code() {
    let text = "@doc \"Adds.\" <> $\ndef total, do: 10\n";
    let repo = fixed("lib/cart.ex", text, &[("10", "11")]);
    assert_eq!(repo.fix_count("lib/cart.ex"), 1);
}

#[test]
fn indentation_is_code_in_scala_3() {
    let text = "object Cart:\n  def close() =\n    if isOpen then\n      flush()\n    unlock()\n";
    let repo = fixed("Cart.scala", text, &[("unlock", "  unlock")]);
    assert_eq!(repo.function_counts("Cart.scala"), ["Cart.close: 1"]);
}

#[test]
fn a_dart_function_holds_its_signature_and_its_body() {
    let text = "class Cart {\n  int total([int tax = 10]) {\n    return tax + 20;\n  }\n}\n";
    let repo = fixed("lib/cart.dart", text, &[("10", "11"), ("20", "21")]);
    assert_eq!(repo.function_counts("lib/cart.dart"), ["Cart.total: 2"]);
}

#[test]
fn a_zig_test_is_no_part_of_the_type_around_it() {
    let text = "const Cart = struct {\n    fn total() u32 {\n        return 10;\n    }\n    \
        test total {\n        try expect(total() == 10 + 20);\n    }\n};\n";
    let repo = fixed("src/cart.zig", text, &[("10", "11"), ("20", "21")]);
    assert_eq!(repo.function_counts("src/cart.zig"), ["Cart.total: 1"]);
    assert_eq!(repo.fix_count("src/cart.zig"), 1);
}

#[test]
fn tests_generated_code_and_build_scripts_are_known_by_name() {
    let shapes = [
        (
            "test_only",
            "pay_test.exs PaySpec.scala PaySuite.scala pay_test.dart src/tests.zig",
        ),
        (
            "generated",
            "lib/pay.g.dart lib/pay.freezed.dart lib/pay.pb.dart lib/pay.pb.ex",
        ),
        (
            "config_other",
            "mix.exs build.sbt project/Build.scala build.zig build.zig.zon",
        ),
        (
            "code_fix",
            "lib/conn_test.ex lib/test_api.dart src/main/scala/ApiSpec.scala",
        ),
    ];
    for (shape, paths) in shapes {
        let files: Vec<_> = paths.split(' ').map(|path| (path, "a = 1\n")).collect();
        let changed: Vec<_> = paths.split(' ').map(|path| (path, "a = 2\n")).collect();
        let repo = Repo::new()
            .commit_files(days_ago(20), "Start", &files)
            .commit_files(days_ago(10), "fix: wrong value", &changed);
        let explained = &repo.json(&["explain", "HEAD"])["files"];
        assert_eq!(
            column(explained, "shape"),
            vec![shape; files.len()],
            "{paths}"
        );
    }
}

#[test]
fn the_lexer_reads_each_form_of_comment_and_string_as_one_token() {
    let forms = [
        ("a.ex", TokenKind::Comment, "@doc ~S\"\"\"\n\"a\"\n\"\"\""),
        ("a.ex", TokenKind::Comment, "@moduledoc false"),
        ("a.ex", TokenKind::Literal, r##""#{f(%{a: "}"})} \" # b""##),
        ("a.ex", TokenKind::Literal, r#"~r/"\/ # b/"#),
        ("a.ex", TokenKind::Literal, "?\""),
        ("a.scala", TokenKind::Comment, "/* a /* b */ c */"),
        ("a.scala", TokenKind::Literal, "\"\"\"a\\\"\"\"\""),
        ("a.dart", TokenKind::Literal, "'${a['}']} // b'"),
        ("a.dart", TokenKind::Literal, r"r'${\'"),
        ("a.zig", TokenKind::Literal, r#"\\ " // b"#),
    ];
    for (path, kind, form) in forms {
        let text = format!("{form}\nnext");
        let style = fixlens::languages::style_of(path, b"");
        let tokens: Vec<_> = Lexer::new(text.as_bytes(), style)
            .map(|token| (token.kind, token.text))
            .collect();
        let expected = [(kind, form.as_bytes()), (TokenKind::Word, &b"next"[..])];
        assert_eq!(tokens, expected, "{form}");
    }
}
