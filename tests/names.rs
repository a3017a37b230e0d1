//! How the functions of each language are named, shown to people and found by name.

use crate::support::{Repo, column, days_ago};

const RUBY: &str = "module Shop
  class Core::Cart
    def total
      41
    end

    def self.total
      [41]
    end

    class << self
      def open = 41
    end

    scope :active, -> { where(state: 41) }
    define_method(:paid?) { due < 41 }
  end
end
";

/// A repository in which one fix makes each `41` of the text a `42`.
fn with_one_fix(path: &str, text: &str) -> Repo {
    let fixed = text.replace("41", "42");
    Repo::new()
        .commit(days_ago(60), "Start", path, text)
        .commit(days_ago(50), "fix: wrong total", path, &fixed)
}

fn fixed_names(repo: &Repo, path: &str, field: &str) -> Vec<String> {
    let mut names = column(&repo.json(&["show", path])["symbols"], field);
    names.sort();
    names
}

#[test]
fn people_see_rubys_spelling_while_qualified_names_keep_their_dots() {
    let repo = with_one_fix("cart.rb", RUBY);
    let shown = [
        "Shop::Core::Cart#paid?",
        "Shop::Core::Cart#total",
        "Shop::Core::Cart.open",
        "Shop::Core::Cart.scope :active",
        "Shop::Core::Cart.total",
    ];
    assert_eq!(fixed_names(&repo, "cart.rb", "display_name"), shown);
    assert_eq!(
        fixed_names(&repo, "cart.rb", "qualified_name"),
        [
            "Shop.Core.Cart.open",
            "Shop.Core.Cart.paid?",
            "Shop.Core.Cart.scope :active",
            "Shop.Core.Cart.total",
            "Shop.Core.Cart.total",
        ]
    );

    repo.write("cart.rb", RUBY.replace("41", "43"));
    for command in [&["show", "cart.rb"][..], &["explain", "HEAD"], &["change"]] {
        let text = repo.text(command);
        for name in shown {
            assert!(text.contains(name), "{command:?} lacks {name}:\n{text}");
        }
    }
}

#[test]
fn either_spelling_finds_a_method_and_rubys_tells_namesakes_apart() {
    let repo = with_one_fix("cart.rb", RUBY);
    for (asked, found) in [
        ("Shop::Core::Cart#total", "Shop::Core::Cart#total"),
        ("Cart#total", "Shop::Core::Cart#total"),
        ("Cart.total", "Shop::Core::Cart.total"),
        ("Shop.Core.Cart.paid?", "Shop::Core::Cart#paid?"),
        ("scope :active", "Shop::Core::Cart.scope :active"),
    ] {
        let history = repo.json(&["history", "cart.rb", "--symbol", asked]);
        assert_eq!(history["display_name"], found, "{asked}");
    }
    let error = repo.error(&["history", "cart.rb", "--symbol", "total"]);
    assert!(error.contains("Shop::Core::Cart#total (line 3)"), "{error}");
}

#[test]
fn each_function_is_shown_and_found_as_its_language_writes_it() {
    for (path, text, name) in [
        ("a.lua", "function M.ui:f()\n  return 41\nend\n", "M.ui:f"),
        (
            "a.php",
            "<?php\nclass Foo {\n  function bar() { return 41; }\n}\n",
            "Foo::bar",
        ),
        (
            "a.php",
            "<?php\nclass Foo {\n  public int $sum {\n    get => 41;\n    set => 0;\n  }\n}\n",
            "Foo::$sum",
        ),
        (
            "a.php",
            "<?php\nRoute::prefix('v2')->group(function () {\n  \
             Route::get('/orders', function () {\n    return 41;\n  });\n});\n",
            "Route::prefix('v2') > Route::get(\"/orders\")",
        ),
        (
            "lib/db.rake",
            "namespace :db do\n  task seed: :setup do\n    fill(41)\n  end\nend\n",
            "namespace :db > task :seed",
        ),
        (
            "a.go",
            "package a\n\nvar cmd = &cobra.Command{\n\tUse: \"a\",\n\t\
             RunE: func() error {\n\t\treturn run(41)\n\t},\n}\n",
            "cmd.RunE",
        ),
        (
            "a.rs",
            "cfg_if! {\n    if #[cfg(unix)] {\n        fn page() -> u32 {\n            \
             41\n        }\n    }\n}\n",
            "page",
        ),
        (
            "a.rs",
            "impl A {\n    fn f() {\n        macro_rules! m {\n            \
             () => { 41 };\n        }\n    }\n}\n",
            "A::f",
        ),
        (
            "a.c",
            "int f(void) {\n#define M(x) ((x) + 41)\n\treturn M(0);\n}\n",
            "f",
        ),
    ] {
        let repo = with_one_fix(path, text);
        assert_eq!(fixed_names(&repo, path, "display_name"), [name]);
        let history = repo.json(&["history", path, "--symbol", name]);
        assert_eq!(column(&history["commits"], "subject"), ["fix: wrong total"]);
    }
}

#[test]
fn a_handler_is_found_in_the_quotes_of_its_source() {
    let repo = with_one_fix("app.rb", "get '/orders' do\n  41\nend\n");
    let history = repo.json(&["history", "app.rb", "--symbol", "get '/orders'"]);
    assert_eq!(history["symbol"], "get \"/orders\"");
}

#[test]
fn a_php_property_is_found_without_its_dollar_sign() {
    let text = "<?php\nclass Foo {\n  public int $sum { get => 41; }\n}\n";
    let history = with_one_fix("a.php", text).json(&["history", "a.php", "--symbol", "Foo::sum"]);
    assert_eq!(history["symbol"], "Foo::$sum");
}
