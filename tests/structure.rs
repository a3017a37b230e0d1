//! The repository's structure decides what is product code, and not a word in the path.

use crate::support::{Repo, column, days_ago};

const PUBLISHED: &str = r#"{"name": "a", "files": ["dist"]}"#;
const PRIVATE: &str = r#"{"name": "a", "private": true, "files": ["dist"]}"#;

/// A repository in which one fix changes each file of the table, after `others` were committed.
/// Each line of the table is a shape, followed by paths that should have it.
fn check(others: &[(&str, &str)], table: &str) {
    let mut expected = Vec::new();
    let mut before = others.to_vec();
    let mut after = Vec::new();
    for line in table.lines() {
        let mut words = line.split_whitespace();
        let shape = words.next().unwrap();
        for path in words {
            expected.push(format!("{path} {shape}"));
            before.push((path, "x = 41\n"));
            after.push((path, "x = 42\n"));
        }
    }
    let repo = Repo::new()
        .commit_files(days_ago(9), "Start", &before)
        .commit_files(days_ago(1), "fix: wrong total", &after);
    let found = shapes(&repo, "HEAD");
    expected.retain(|line| !found.contains(line));
    assert_eq!(expected, [""; 0], "found {found:#?}");
}

fn shapes(repo: &Repo, commit: &str) -> Vec<String> {
    let files = &repo.json(&["explain", commit])["files"];
    let mut shapes = Vec::new();
    for (path, shape) in column(files, "path").iter().zip(column(files, "shape")) {
        shapes.push(format!("{path} {shape}"));
    }
    shapes
}

#[test]
fn vendor_is_a_feature_inside_the_sources_and_a_copy_elsewhere() {
    check(
        &[
            ("Gemfile", ""),
            ("lib/shop/engine/package.json", "{}"),
            ("lib/shop/net/vendor/LICENSE", ""),
            ("store/__init__.py", ""),
            ("store/net/vendor/__init__.py", "# Vendored libraries.\n"),
            ("Api/Api.csproj", ""),
        ],
        "code_fix app/controllers/vendor/orders.rb app/views/vendor/orders/index.erb
         code_fix lib/shop/vendor/payout.rb store/vendor/orders.py Api/Vendor/Order.cs
         code_fix web/src/vendor/vendor.service.ts app/controllers/generated/reports.rb
         generated vendor/gems/a.rb lib/vendor/a.rb src/vendor/a.c store/_vendor/six.py
         generated app/assets/javascripts/vendor/a.js lib/shop/engine/vendor/a.js
         generated lib/shop/net/vendor/a.rb lib/shop/vendor/thor/lib/thor.rb
         generated store/net/vendor/a.py src/core/vendor/stb.h src/utils/vendor/a.js
         generated src/main/webapp/vendor/a.js src/api/generated/client.ts",
    );
}

#[test]
fn a_go_package_can_have_any_name() {
    check(
        &[("go.mod", ""), ("external/copied/LICENSE", "")],
        "code_fix internal/vendor/store.go external/stripe/client.go build/build.go
         code_fix cmd/docs/render.go sandbox/jail.go graphql/playground/handler.go
         generated vendor/example.com/a/a.go tools/vendor/example.com/a/a.go external/copied/a.go
         test_only internal/vendor/store_test.go integration/adapt/tls.caddyfiletest
         doc_only docs/gen.go cmd/examples/main.go",
    );
}

#[test]
fn a_library_ships_its_test_helpers_when_its_own_tests_lie_elsewhere() {
    check(
        &[
            ("web/__init__.py", ""),
            ("web/test/__init__.py", ""),
            ("web/docs/__init__.py", ""),
            ("web/cart/__init__.py", ""),
            ("web/cart/test/__init__.py", ""),
        ],
        "code_fix lib/x/test_case.rb lib/x/test/methods.rb lib/x/mocks/double.rb
         code_fix app/models/lab_test.rb app/controllers/tests/results.rb src/Pay/Test/Kernel.php
         code_fix lib/x/test/conn_test.ex lib/src/net/mocks/client.dart
         code_fix web/test/client.py web/test.py web/docs/render.py web/cart/total.py
         test_only test/x_test.rb web/tests/factories.py web/conftest.py web/cart/tests.py
         test_only web/cart/test_total.py web/cart/test_rounding.py web/fixtures/input.py
         test_only web/cart/test/test_a.py web/cart/test/helpers.py src/test/helpers.rb
         test_only src/ui/test/index.js src/main/__tests__/window.ts src/pay/tests.rs",
    );
}

#[test]
fn without_tests_elsewhere_those_in_the_sources_are_the_tests() {
    check(
        &[("web/__init__.py", ""), ("web/test/__init__.py", "")],
        "test_only web/test/client.py web/test_rounding.py lib/x/total_test.rb
         code_fix lib/x/test_case.rb",
    );
}

#[test]
fn a_file_that_declares_tests_or_has_moved_to_them_is_a_test() {
    let start = [
        ("tests/test_a.py", ""),
        ("web/__init__.py", ""),
        ("web/test_moved.py", "x = 41\n"),
        ("web/test_stray.py", "def test_a():\n    assert 41\n"),
    ];
    let fixed = [
        ("web/test_moved.py", "x = 42\n"),
        ("web/test_stray.py", "def test_a():\n    assert 42\n"),
    ];
    let repo = Repo::new()
        .commit_files(days_ago(9), "Start", &start)
        .commit_files(days_ago(5), "fix: wrong total", &fixed)
        .with_git(&["mv", "web/test_moved.py", "tests"])
        .commit_files(days_ago(1), "Move a test", &[]);
    assert_eq!(
        shapes(&repo, "HEAD~1"),
        ["web/test_moved.py test_only", "web/test_stray.py test_only"]
    );
}

#[test]
fn a_rust_module_is_a_test_by_its_declaration() {
    check(
        &[(
            "src/lib.rs",
            "#[cfg(test)]\nmod test_db;\npub mod test_runner;\n",
        )],
        "code_fix src/test_runner.rs
         test_only src/test_db.rs src/test_undeclared.rs",
    );
}

#[test]
fn playgrounds_and_demos_are_no_product_unless_they_are_published() {
    check(
        &[
            ("package.json", PRIVATE),
            ("packages/test-runner/package.json", PUBLISHED),
            ("packages/graphql-playground/package.json", PUBLISHED),
            ("packages/test-utils/package.json", PRIVATE),
            ("packages/sandbox/package.json", PRIVATE),
            ("packages/pay-demo/package.json", "{ not JSON"),
            ("crates/sandbox/Cargo.toml", ""),
            ("lib/parser/Cargo.toml", ""),
            ("website/docusaurus.config.js", ""),
        ],
        "code_fix packages/test-runner/src/run.ts packages/graphql-playground/src/ui.ts
         code_fix src/playground/editor.ts src/sandbox/jail.ts crates/sandbox/src/lib.rs
         code_fix src/build/plan.ts site/src/home.ts
         test_only playgrounds/basic/src/main.ts packages/ui/playground/app.ts play.ts
         test_only packages/sandbox/main.ts packages/test-utils/src/a.ts apps/shop-e2e/src/a.ts
         test_only sandbox/try.py
         doc_only packages/pay-demo/src/main.ts lib/parser/examples/a.rs website/src/home.js
         config_other build/bundle.js lib/parser/.config/a.js",
    );
}

#[test]
fn word_lists_and_compiled_declarations_are_no_product() {
    check(
        &[("out/pay.ts", ""), ("out/pay.js", "")],
        "config_other spellcheck.dic tools/spelling_wordlist en_US.aff
         generated out/pay.d.ts types/api.generated.d.ts
         code_fix types/client.d.ts src/dictionary.py bin/count-words",
    );
}

#[test]
fn headers_and_source_maps_mark_generated_files() {
    let generated = [
        (
            "a.d.ts",
            "// @ts-nocheck\n// Types generated by unplugin\nlet a: 41\n",
        ),
        ("b.d.ts", "let a: 41\n//# sourceMappingURL=b.d.ts.map\n"),
        (
            "c.ts",
            "// Copyright.\n// Generated from api.yaml\na = 41\n",
        ),
        ("d.ts", "// NOTE: This file should not be edited\na = 41\n"),
    ];
    let written = [
        ("e.py", "# Generated by Django 5.0 on 2024-01-01\na = 41\n"),
        (
            "f.ts",
            "// Reads the ids that are\n// generated by Postgres.\na = 41\n",
        ),
        ("g.ts", "// Generated files are skipped.\na = 41\n"),
        ("h.js", "a = 41 + '\\n//# sourceMappingURL='\n"),
    ];
    let files = [generated, written].concat();
    let repo = Repo::new().commit_files(days_ago(9), "Start", &files);
    for (path, text) in files {
        repo.write(path, text.replace("41", "42"));
    }
    let repo = repo.with_git(&["commit", "-qam", "fix: wrong total"]);
    let files = &repo.json(&["explain", "HEAD"])["files"];
    assert_eq!(
        column(files, "shape"),
        [["generated"; 4], ["code_fix"; 4]].concat()
    );
}

#[test]
fn a_playground_among_components_is_product_and_a_bundle_shows_no_feature() {
    check(
        &[("web/static/vendor/vendors.min.js", "")],
        "code_fix web/components/playground/Editor.tsx
         generated web/static/vendor/chart.js",
    );
}

#[test]
fn a_header_that_only_speaks_of_generated_things_leaves_a_file_product_code() {
    let header = "\"\"\"This is an autoencoder for generated images.\"\"\"\n";
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "net.py", &format!("{header}x = 41\n"))
        .commit(
            days_ago(1),
            "fix: size",
            "net.py",
            &format!("{header}x = 42\n"),
        );
    assert_eq!(shapes(&repo, "HEAD"), ["net.py code_fix"]);
}
