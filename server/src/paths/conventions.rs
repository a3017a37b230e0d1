//! The names that projects in any language give to files that are not product code.
//!
//! All are in lower case. The names of one language's own files are in its folder.

/// Folders of generated or copied code, at any depth.
#[rustfmt::skip]
pub const GENERATED_FOLDERS: &[&str] = &[
    "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules",
    "bower_components", "_generated", "__generated__", "generated-sources", "site-packages",
];

/// The same, at the root or beside a manifest.
pub const GENERATED_TOP_FOLDERS: &[&str] =
    &["deps", "external", "extern", "pods", "carthage", ".yarn"];

/// Patterns of generated files that are in no language with a folder.
#[rustfmt::skip]
pub const GENERATED_FILES: &[&str] = &[
    "*.min.css", "*.js.map", "*.css.map", "*.g.dart", "*.freezed.dart", "*.ts.map",
    "*.gen.d.ts", "*generated.d.ts", "next-env.d.ts", "auto-imports.d.ts",
];

/// Folders of a site's scripts and styles, in which `vendor` holds copied libraries.
#[rustfmt::skip]
pub const ASSET_FOLDERS: &[&str] = &[
    "assets", "static", "public", "wwwroot", "webapp", "resources", "js", "javascript",
    "javascripts", "scripts", "css", "scss", "sass", "less", "styles", "stylesheets", "libs",
];

/// Folders in which a `vendor` is far more often a copied library than a feature.
#[rustfmt::skip]
pub const LIBRARY_FOLDERS: &[&str] = &[
    "src", "lib", "util", "utils", "common", "compat", "_internal",
];

/// C and C++ have no package manager of their own, so their projects copy libraries anywhere.
pub const C_EXTENSIONS: &[&str] = &["c", "h", "cc", "cpp", "hpp"];

/// Folders that an application divides by feature, so that any word can name a folder in them.
pub const FEATURE_FOLDERS: &[&str] = &["controllers", "pages", "routes"];

/// The files that frameworks expect in the folder of a feature.
#[rustfmt::skip]
pub const FEATURE_FILES: &[&str] = &[
    "page.tsx", "page.jsx", "page.js", "route.ts", "route.js", "models.py", "views.py", "apps.py",
];

/// The first word of the files that come with a copied library.
pub const LICENCES: &[&str] = &["license", "licence", "copying"];

/// Folders in which even prose and manifests are input to tests.
#[rustfmt::skip]
pub const TEST_DATA_FOLDERS: &[&str] = &[
    "testdata", "test_data", "fixtures", "__fixtures__", "__snapshots__",
];

#[rustfmt::skip]
pub const TEST_FOLDERS: &[&str] = &[
    "testsuite", "__mocks__", "mocks", "benches", "bench", "benchmark", "benchmarks", "jmh", "e2e",
    "cypress", "fuzz", "fuzzing", "fuzzers", "oss-fuzz", "unittests", "unittest", "selftests",
    "testutil", "testutils", "testfixtures", "bench_data",
];

/// Words that make a folder of tests wherever they stand in its name: `integration-tests`.
pub const TEST_FOLDER_WORDS: &[&str] = &["test", "tests", "unittests", "benchmarks"];

pub const TEST_TOP_FOLDERS: &[&str] = &["t", "testing", "playground"];

/// Where a package keeps its own tests.
pub const TEST_SUITE_FOLDERS: &[&str] = &["test", "tests", "spec", "specs", "testing", "t"];

/// Folders that hold tests or their input even in a package that ships its source folder.
#[rustfmt::skip]
pub const NEVER_SHIPPED_FOLDERS: &[&str] = &[
    "testdata", "test_data", "unittests", "selftests", "testsuite", "e2e",
];

/// What libraries call the files that their users' tests build on.
pub const TEST_HELPER_STEMS: &[&str] = &["test_case", "test_helper", "test_helpers"];

/// How a line starts that declares a test, in the languages that ship their source folder.
#[rustfmt::skip]
pub const TEST_DECLARATIONS: &[&str] = &[
    "def test_", "async def test_", "test \"", "test '", "it \"", "it '", "test('", "test(\"",
    "public function test",
];

/// Elixir compiles `conn_test.ex` into the product. Its tests end in `.exs`.
pub const NEVER_TEST_EXTENSIONS: &[&str] = &["ex"];

/// Files in which a project's developers try it out.
pub const PLAYGROUND_STEMS: &[&str] = &["playground", "scratch"];

/// The last word of a name of several: `pay_test.go`.
pub const TEST_LAST_WORDS: &[&str] = &["test", "tests", "unittest", "fuzz", "fuzzer"];

/// What stands between two dots: `button.stories.tsx`.
pub const TEST_INNER_EXTENSIONS: &[&str] = &["bench", "stories", "cy", "e2e", "test-d", "spec-d"];

pub const TEST_EXTENSIONS: &[&str] = &["snap", "bats", "phpt", "feature", "golden", "txtar"];

/// Languages without a folder in which `PayTest` is a class of tests.
pub const TEST_CLASS_EXTENSIONS: &[&str] = &["scala", "groovy", "m"];

/// Languages without a folder that call tests specs.
pub const SPEC_EXTENSIONS: &[&str] = &["lua"];

#[rustfmt::skip]
pub const DOCUMENTATION_FOLDERS: &[&str] = &[
    "doc", "docs", "documentation", "example", "examples", "_examples", "sample", "samples", "demo",
    "demos", "changelog", "changelog.d", "changelogs", "relnotes", "man", "tutorial", "tutorials",
    ".changeset",
];

/// The last word of a package that shows how to use the product: `flutter_http_example`.
pub const EXAMPLE_WORDS: &[&str] = &["example", "examples", "demo", "demos", "samples"];

/// The last word of a folder that may hold a documentation site.
pub const SITE_WORDS: &[&str] = &["website", "site", "www", "book", "docs"];

/// What documentation generators keep in a site's folder.
#[rustfmt::skip]
pub const SITE_SETTINGS: &[&str] = &[
    "docusaurus.config.js", "docusaurus.config.ts", "mkdocs.yml", "book.toml", ".vitepress",
    ".vuepress",
];

/// The digits are the sections of manual pages.
#[rustfmt::skip]
pub const DOCUMENTATION_EXTENSIONS: &[&str] = &[
    "md", "markdown", "mdx", "rst", "adoc", "asciidoc", "rdoc", "pod", "org", "texi", "1", "3", "5",
    "7", "8",
];

/// The first word of files such as `README` and `LICENSE-MIT`.
#[rustfmt::skip]
pub const NOTICES: &[&str] = &[
    "readme", "changelog", "changes", "license", "licence", "copying", "notice", "authors",
    "contributors", "contributing", "news", "history", "todo", "install", "thanks", "credits",
    "maintainers",
];

/// Patterns of the files of build tools and package managers.
#[rustfmt::skip]
pub const BUILD_FILES: &[&str] = &[
    "cmakelists.txt", "meson_options.txt", "robots.txt", "conanfile.txt", "configure", "gradlew",
    "gradlew.bat", "mvnw", "mvnw.cmd", "go.mod", "go.sum", "go.work", "go.work.sum", "flake.nix",
    "default.nix", "shell.nix", "mix.exs", "manifest.in", "meson.build", "build", "buck",
    "workspace", "codeowners", "owners", "version", "rust-toolchain", "py.typed", "*.gradle.kts",
    "*.cmake.in", "*.pc.in",
];

/// Build files that may carry any extension: `Dockerfile.dev`.
#[rustfmt::skip]
pub const BUILD_RECIPES: &[&str] = &[
    "makefile", "gnumakefile", "dockerfile", "containerfile", "justfile", "rakefile", "gemfile",
    "podfile", "pipfile", "procfile", "jenkinsfile", "vagrantfile", "brewfile", "fastfile",
    "dangerfile", "guardfile", "kconfig", "kbuild", "sconstruct", "sconscript",
];

pub const CONFIGURATION_TOP_FOLDERS: &[&str] =
    &["ci", "buildsrc", "build-logic", "gradle", "debian", "xtask"];

/// Settings, projects, translations, data and assets.
#[rustfmt::skip]
pub const CONFIGURATION_EXTENSIONS: &[&str] = &[
    "json", "jsonc", "json5", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "config",
    "properties", "xml", "plist", "lock", "lockb", "resolved", "env", "neon", "dist", "gradle",
    "cmake", "mk", "mak", "am", "ac", "m4", "bzl", "bazel", "gn", "gni", "gyp", "gypi", "gemspec",
    "podspec", "csproj", "vbproj", "fsproj", "vcxproj", "sln", "slnx", "props", "targets", "nuspec",
    "ruleset", "pbxproj", "xcconfig", "xcscheme", "entitlements", "iml", "sbt", "cabal", "pro",
    "api", "supp", "dockerfile", "patch", "diff", "po", "pot", "mo", "resx", "strings", "xlf",
    "csv", "tsv", "png", "jpg", "jpeg", "gif", "svg", "ico", "icns", "webp", "avif", "bmp", "pdf",
    "woff", "woff2", "ttf", "otf", "eot", "mp3", "mp4", "wav", "ogg", "webm", "zip", "gz", "tar",
    "jar", "wasm", "bin", "dll", "so", "exe", "pem", "crt", "key", "desktop", "service",
    "dic", "aff", "dict", "wordlist", "words", "spl", "dat", "ndjson", "geojson", "parquet",
    "sqlite", "npy", "npz", "pkl", "xlsx", "docx", "xliff", "arb", "der", "cer", "p12", "jks",
    "tif", "tiff", "mov", "flac", "tgz", "bz2", "xz", "7z", "zon", "mill",
];

/// A word in the name of a list of words that has no extension: `spelling_wordlist`.
pub const WORD_LISTS: &[&str] = &["wordlist", "words", "stopwords", "dictionary"];

/// The files that make a folder the root of a package.
#[rustfmt::skip]
pub const MANIFESTS: &[&str] = &[
    "package.json", "deno.json", "cargo.toml", "go.mod", "pyproject.toml", "setup.py", "gemfile",
    "composer.json", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "mix.exs",
    "pubspec.yaml", "package.swift", "podfile", "build.zig",
];

/// Folders that hold the packages of a workspace.
pub const WORKSPACE_FOLDERS: &[&str] = &["packages", "pkgs", "apps", "crates"];

/// The extensions and source folders of the languages in which folders spell a package's name.
pub const JVM_EXTENSIONS: &[&str] = &["java", "kt", "scala", "groovy", "clj"];
pub const JVM_FOLDERS: &[&str] = &["java", "kotlin", "scala", "groovy", "clojure", "resources"];

/// Folders that hold a package's own code, below which other names mean less.
pub const PACKAGE_FOLDERS: &[&str] = &["src", "lib", "app", "internal", "pkg"];
