//! What projects conventionally keep under which names.

use crate::model::{Shape, path};
use crate::syntax::Language;

macro_rules! one_of {
    ($text:expr, $($word:literal)+) => { matches!($text, $($word)|+) };
}

struct Parts<'a> {
    /// In lower case, as are `name`, `stem` and `extension`.
    folders: Vec<&'a str>,
    name: &'a str,
    stem: &'a str,
    extension: &'a str,
    /// The path as it is written.
    written: &'a str,
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['.', '-', '_']).filter(|word| !word.is_empty())
}

impl Parts<'_> {
    fn has_folder(&self, is_it: impl Fn(&str) -> bool) -> bool {
        self.folders.iter().any(|folder| is_it(folder))
    }

    fn top(&self) -> &str {
        self.folders.first().copied().unwrap_or("")
    }

    fn is_source(&self) -> bool {
        Language::of(self.name).is_some()
    }

    fn is_generated(&self) -> bool {
        let endings = [
            ".min.js",
            ".min.css",
            ".js.map",
            ".css.map",
            ".pb.go",
            ".pb.gw.go",
            ".pb.cc",
            ".pb.h",
            ".pb.swift",
            "_pb2.py",
            "_pb2.pyi",
            "_pb2_grpc.py",
            "_pb.js",
            "_pb.ts",
            "_pb.rb",
            ".g.cs",
            ".g.dart",
            ".designer.cs",
            "_gen.go",
            ".gen.go",
            ".gen.ts",
            ".bundle.js",
        ];
        self.has_folder(|folder| {
            one_of!(folder, "vendor" "vendored" "_vendor" "third_party" "third-party" "thirdparty" "3rdparty"
                "node_modules" "bower_components" "generated" "__generated__" "site-packages" "dist")
        }) || one_of!(self.top(), "deps" "pods" "carthage" ".yarn")
            || endings.iter().any(|ending| self.name.ends_with(ending))
            || self.stem.starts_with("zz_generated")
            || words(self.stem).next_back() == Some("generated")
    }

    fn is_test(&self) -> bool {
        let is_test_folder = |folder: &str| {
            one_of!(folder, "spec" "specs" "testdata" "testsuite" "fixtures" "__fixtures__" "__mocks__" "mocks"
                "__snapshots__" "benches" "bench" "benchmark" "benchmarks" "e2e" "cypress" "fuzz" "oss-fuzz" "unittests"
                "unittest" "testutil" "testutils" "testfixtures")
                || words(folder).next().is_some_and(|word| one_of!(word, "test" "tests"))
                || words(folder).next_back().is_some_and(|word| one_of!(word, "test" "tests" "unittests" "benchmarks"))
        };
        // Under `src/main`, folders are package names.
        let packages = self.folders.windows(2).position(|pair| pair == ["src", "main"]);
        let folders = &self.folders[..packages.unwrap_or(self.folders.len())];
        let ends_in_test = |name: &str| ["Test", "Tests", "TestCase"].iter().any(|end| name.ends_with(end));
        let is_source_set = self.written.split('/').take(folders.len()).any(ends_in_test);
        let written_stem = path::file_name(self.written).split('.').next().unwrap_or("");
        let is_test_class = one_of!(self.extension, "java" "kt" "cs" "swift" "php" "scala" "groovy" "cpp" "cc" "m")
            && packages.is_none()
            && !self.has_folder(|folder| folder == "src" && self.extension == "php")
            && written_stem.len() > 5
            && ends_in_test(written_stem);
        let last = words(self.stem).next_back().filter(|word| *word != self.stem).unwrap_or("");
        folders.iter().any(|folder| is_test_folder(folder))
            || is_source_set
            || is_test_class
            || one_of!(self.top(), "t" "testing" "playground")
            || one_of!(last, "test" "tests" "unittest" "fuzz")
            || (last == "spec" && one_of!(self.extension, "rb" "js" "jsx" "ts" "tsx" "mjs" "cjs" "lua"))
            || (one_of!(last, "bench" "stories" "cy") && self.stem.contains('.'))
            || (self.stem.starts_with("test_") && self.extension != "go")
            || one_of!(self.name, "conftest.py" "tests.py" "tests.rs" "test.js" "test.py")
            || one_of!(self.extension, "snap" "bats" "phpt" "feature" "golden")
    }

    fn is_documentation(&self) -> bool {
        let is_notice = one_of!(words(self.name).next().unwrap_or(""), "readme" "changelog" "changes" "license" "licence"
            "copying" "notice" "authors" "contributors" "contributing" "news" "history" "todo" "install" "thanks" "credits");
        let packages = self.folders.iter().position(|folder| one_of!(*folder, "src" "lib" "app" "internal" "pkg"));
        let outer = &self.folders[..packages.unwrap_or(self.folders.len())];
        let is_folder = |folder: &&str| {
            one_of!(*folder, "doc" "docs" "documentation" "example" "examples" "_examples" "sample" "samples" "demo"
                "demos" "changelog" "changelog.d" "changelogs" "relnotes" "man" "tutorial" "tutorials" ".changeset")
        };
        one_of!(self.extension, "md" "markdown" "mdx" "rst" "adoc" "asciidoc" "rdoc" "pod" "org" "texi" "1" "3" "5" "7" "8")
            || (self.extension == "txt" && !self.is_build_file())
            || (is_notice && self.extension.is_empty() && path::file_name(self.written) != self.name)
            || outer.iter().any(is_folder)
    }

    fn is_build_file(&self) -> bool {
        one_of!(self.name, "cmakelists.txt" "meson_options.txt" "robots.txt" "setup.py" "noxfile.py" "build.rs" "package.swift"
            "conanfile.py" "conanfile.txt" "configure" "gradlew" "gradlew.bat" "mvnw" "mvnw.cmd" "go.mod" "go.sum" "go.work"
            "flake.nix" "default.nix" "shell.nix" "gulpfile.js" "gruntfile.js" "karma.conf.js" "mix.exs" "manifest.in"
            "meson.build" "build" "build.bazel" "workspace" "codeowners" "version" "rust-toolchain" "py.typed")
            || one_of!(self.name.split('.').next().unwrap_or(""), "makefile" "gnumakefile" "dockerfile" "containerfile"
                "justfile" "rakefile" "gemfile" "podfile" "pipfile" "procfile" "jenkinsfile" "vagrantfile" "brewfile")
            || (self.extension == "txt"
                && (self.stem.contains("requirements")
                    || self.stem.contains("constraints")
                    || self.has_folder(|folder| folder == "requirements")))
            || self.name.ends_with(".gradle.kts")
            || (self.stem.ends_with(".config") && self.is_source() && !self.has_folder(|folder| folder == "src"))
    }

    fn is_configuration(&self) -> bool {
        self.name.starts_with('.')
            || self.top().starts_with('.')
            || one_of!(self.top(), "ci" "buildsrc" "build-logic" "gradle" "debian")
            || self.is_build_file()
            || one_of!(self.extension, "json" "jsonc" "json5" "yaml" "yml" "toml" "ini" "cfg" "conf" "config" "properties"
                "xml" "plist" "lock" "lockb" "env" "neon" "dist" "gradle" "cmake" "mk" "mak" "am" "ac" "m4" "bzl" "bazel"
                "gemspec" "podspec" "csproj" "vbproj" "fsproj" "vcxproj" "sln" "props" "targets" "nuspec" "ruleset" "pbxproj"
                "xcconfig" "sbt" "cabal" "pro" "api" "dockerfile" "patch" "diff" "po" "pot" "mo" "resx" "strings" "xlf" "csv"
                "tsv" "png" "jpg" "jpeg" "gif" "svg" "ico" "icns" "webp" "avif" "bmp" "pdf" "woff" "woff2" "ttf" "otf" "eot"
                "mp3" "mp4" "wav" "ogg" "webm" "zip" "gz" "tar" "jar" "wasm" "bin" "dll" "so" "exe" "pem" "crt" "key" "desktop")
    }
}

/// The shape of any change to this file. Attributes can deny that it is generated, or that it is documentation.
pub fn shape(written: &str, may_be_generated: bool, may_be_documentation: bool) -> Shape {
    let lower = written.to_ascii_lowercase();
    let mut folders: Vec<&str> = lower.split('/').collect();
    let name = folders.pop().unwrap_or("");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let parts = Parts { folders, name, stem, extension, written };
    match () {
        () if may_be_generated && parts.is_generated() => Shape::Generated,
        () if parts.is_test() && !one_of!(extension, "md" "rst") && !parts.top().starts_with('.') => Shape::TestOnly,
        () if may_be_documentation && parts.is_documentation() => Shape::DocOnly,
        () if parts.is_configuration() => Shape::ConfigOther,
        () => Shape::CodeFix,
    }
}
