//! The names that projects in any language give to files that are not product code.
//!
//! All are in lower case. The names of one language's own files are in its folder.

/// Folders of generated or copied code, at any depth.
#[rustfmt::skip]
pub const GENERATED_FOLDERS: &[&str] = &[
    "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
    "node_modules", "bower_components", "generated", "_generated", "__generated__",
    "generated-sources", "site-packages",
];

/// The same, at the root only.
pub const GENERATED_TOP_FOLDERS: &[&str] =
    &["deps", "external", "extern", "pods", "carthage", ".yarn"];

/// Patterns of generated files that are in no language with a folder.
#[rustfmt::skip]
pub const GENERATED_FILES: &[&str] = &[
    "*.min.css", "*.js.map", "*.css.map", "*.g.dart", "*.freezed.dart",
];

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

/// The last word of a name of several: `pay_test.go`.
pub const TEST_LAST_WORDS: &[&str] = &["test", "tests", "unittest", "fuzz", "fuzzer"];

/// What stands between two dots: `button.stories.tsx`.
pub const TEST_INNER_EXTENSIONS: &[&str] = &["bench", "stories", "cy", "e2e", "test-d", "spec-d"];

pub const TEST_EXTENSIONS: &[&str] = &["snap", "bats", "phpt", "feature", "golden"];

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
];

/// Folders that hold a package's own code, below which other names mean less.
pub const PACKAGE_FOLDERS: &[&str] = &["src", "lib", "app", "internal", "pkg"];
