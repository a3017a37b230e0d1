//! What projects conventionally keep under which names.

use crate::model::Shape;
use crate::paths;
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

fn ends_in_test(name: &str) -> bool {
    ["Test", "Tests", "TestCase"]
        .iter()
        .any(|end| name.ends_with(end))
}

impl Parts<'_> {
    fn top(&self) -> &str {
        self.folders.first().copied().unwrap_or("")
    }

    fn is_source(&self) -> bool {
        Language::of(self.name).is_some()
    }

    /// The folders above the first that holds a package's own code, below which names mean less.
    fn outer(&self) -> &[&str] {
        let packages = self
            .folders
            .iter()
            .position(|folder| one_of!(*folder, "src" "lib" "app" "internal" "pkg"));
        &self.folders[..packages.unwrap_or(self.folders.len())]
    }

    /// The folders above `src/main`, below which they are package names.
    fn modules(&self) -> &[&str] {
        let packages = self
            .folders
            .windows(2)
            .position(|pair| pair == ["src", "main"]);
        &self.folders[..packages.unwrap_or(self.folders.len())]
    }

    fn is_generated(&self) -> bool {
        const ENDINGS: &str = ".min.js .min.css .js.map .css.map .bundle.js .gen.ts .pb.go .pb.gw.go _gen.go .gen.go \
            .pb.c .pb.cc .pb.h .pb.swift .pb.rs _pb2.py _pb2.pyi _pb2_grpc.py _pb.js _pb.ts _pb.d.ts _pb.rb .g.cs \
            .g.i.cs .designer.cs .g.dart .freezed.dart";
        let is_folder = |folder: &&str| {
            one_of!(*folder, "vendor" "vendored" "_vendor" "third_party" "third-party" "thirdparty" "3rdparty"
                "node_modules" "bower_components" "generated" "_generated" "__generated__" "generated-sources"
                "site-packages")
        };
        self.modules().iter().any(is_folder)
            || self.outer().contains(&"dist")
            || one_of!(self.top(), "deps" "external" "extern" "pods" "carthage" ".yarn")
            || ENDINGS.split(' ').any(|ending| self.name.ends_with(ending))
            || self.stem.starts_with("zz_generated")
            || words(self.stem).next_back() == Some("generated")
    }

    fn holds_test_data(&self) -> bool {
        self.modules()
            .iter()
            .any(|folder| one_of!(*folder, "testdata" "test_data" "fixtures" "__fixtures__" "__snapshots__"))
    }

    fn is_in_tests(&self) -> bool {
        let is_folder = |folder: &&str| {
            one_of!(*folder, "testsuite" "__mocks__" "mocks" "benches" "bench" "benchmark" "benchmarks" "jmh" "e2e"
                "cypress" "fuzz" "fuzzing" "fuzzers" "oss-fuzz" "unittests" "unittest" "selftests" "testutil" "testutils"
                "testfixtures" "bench_data")
                || words(folder).any(|word| one_of!(word, "test" "tests" "unittests" "benchmarks"))
                || words(folder).skip(1).any(|word| word == "testing")
        };
        let specs = if self.has_specs() {
            self.modules()
        } else {
            self.outer()
        };
        self.holds_test_data()
            || self.modules().iter().any(is_folder)
            || specs.iter().any(|folder| one_of!(*folder, "spec" "specs"))
            || self
                .written
                .split('/')
                .take(self.modules().len())
                .any(ends_in_test)
            || one_of!(self.top(), "t" "testing" "playground")
    }

    /// Whether its language calls tests specs.
    fn has_specs(&self) -> bool {
        one_of!(self.extension, "rb" "js" "jsx" "ts" "tsx" "mjs" "cjs" "mts" "cts" "lua")
    }

    fn is_named_as_test(&self) -> bool {
        let class = paths::file_name(self.written)
            .split('.')
            .next()
            .unwrap_or("");
        let is_test_class = one_of!(self.extension, "java" "kt" "cs" "swift" "php" "scala" "groovy" "cpp" "cc" "m")
            && self.modules().len() == self.folders.len()
            && !(self.extension == "php" && self.folders.contains(&"src"))
            && class != "Test"
            && ends_in_test(class);
        let last = words(self.stem)
            .next_back()
            .filter(|word| *word != self.stem)
            .unwrap_or("");
        is_test_class
            || one_of!(last, "test" "tests" "unittest" "fuzz" "fuzzer")
            || (last == "spec" && self.has_specs())
            || self
                .stem
                .split('.')
                .skip(1)
                .any(|part| one_of!(part, "bench" "stories" "cy" "e2e" "test-d" "spec-d"))
            || (self.stem.starts_with("test_") && self.extension != "go")
            || (self.stem.starts_with("test-") && one_of!(self.extension, "c" "sh"))
            || one_of!(self.name, "conftest.py" "tests.py" "test.py" "tests.rs" "test.js" "test.ts" "test.c" "test.sh")
            || one_of!(self.extension, "snap" "bats" "phpt" "feature" "golden")
    }

    fn is_test(&self) -> bool {
        // Prose and manifests beside tests are none themselves, unless the tests read them.
        let is_beside = one_of!(self.extension, "md" "rst" "lock")
            || one_of!(self.name, "package.json" "cargo.toml" "go.mod");
        let is_test = if is_beside {
            self.holds_test_data()
        } else {
            self.is_in_tests() || self.is_named_as_test()
        };
        is_test && !self.top().starts_with('.')
    }

    fn is_documentation(&self) -> bool {
        let title = paths::file_name(self.written)
            .split(['.', '-', '_'])
            .next()
            .unwrap_or("");
        let is_notice = one_of!(words(self.name).next().unwrap_or(""), "readme" "changelog" "changes" "license" "licence"
            "copying" "notice" "authors" "contributors" "contributing" "news" "history" "todo" "install" "thanks" "credits"
            "maintainers")
            && (self.extension.is_empty() && title.contains(char::is_uppercase)
                || !title.contains(char::is_lowercase))
            && !self.is_source();
        let is_folder = |folder: &&str| {
            one_of!(*folder, "doc" "docs" "documentation" "example" "examples" "_examples" "sample" "samples" "demo"
                "demos" "changelog" "changelog.d" "changelogs" "relnotes" "man" "tutorial" "tutorials" ".changeset")
        };
        // `com/example` is a package.
        let mut folders = self
            .outer()
            .iter()
            .take_while(|folder| !one_of!(**folder, "com" "org"));
        one_of!(self.extension, "md" "markdown" "mdx" "rst" "adoc" "asciidoc" "rdoc" "pod" "org" "texi" "1" "3" "5" "7" "8")
            || (self.extension == "txt"
                && !self.is_build_file()
                && !self.folders.contains(&"templates"))
            || is_notice
            || folders.any(is_folder)
    }

    fn is_build_file(&self) -> bool {
        let is_script = one_of!(self.name, "setup.py" "noxfile.py" "conanfile.py" "build.rs" "package.swift" "gulpfile.js"
            "gruntfile.js" "karma.conf.js" "jest.setup.js" "magefile.go")
            || (self.is_source() && self.stem.split('.').skip(1).any(|part| part == "config"));
        let is_recipe = one_of!(self.name.split('.').next().unwrap_or(""), "makefile" "gnumakefile" "dockerfile"
            "containerfile" "justfile" "rakefile" "gemfile" "podfile" "pipfile" "procfile" "jenkinsfile" "vagrantfile"
            "brewfile" "fastfile" "dangerfile" "guardfile" "kconfig" "kbuild" "sconstruct" "sconscript");
        let lists_requirements = self.stem.contains("requirements")
            || self.stem.contains("constraints")
            || self.folders.contains(&"requirements");
        one_of!(self.name, "cmakelists.txt" "meson_options.txt" "robots.txt" "conanfile.txt" "configure" "gradlew"
            "gradlew.bat" "mvnw" "mvnw.cmd" "go.mod" "go.sum" "go.work" "go.work.sum" "flake.nix" "default.nix" "shell.nix"
            "mix.exs" "manifest.in" "meson.build" "build" "buck" "workspace" "codeowners" "owners" "version"
            "rust-toolchain" "py.typed")
            || (is_script && !self.folders.contains(&"src"))
            || (is_recipe && !self.is_source())
            || (lists_requirements && one_of!(self.extension, "txt" "in"))
            || [".gradle.kts", ".cmake.in", ".pc.in"]
                .iter()
                .any(|ending| self.name.ends_with(ending))
    }

    fn is_configuration(&self) -> bool {
        self.name.starts_with('.')
            || self.top().starts_with('.')
            || one_of!(self.top(), "ci" "buildsrc" "build-logic" "gradle" "debian" "xtask")
            || self.is_build_file()
            || one_of!(self.extension, "json" "jsonc" "json5" "jsonl" "yaml" "yml" "toml" "ini" "cfg" "conf" "config"
                "properties" "xml" "plist" "lock" "lockb" "resolved" "env" "neon" "dist" "gradle" "cmake" "mk" "mak" "am"
                "ac" "m4" "bzl" "bazel" "gn" "gni" "gyp" "gypi" "gemspec" "podspec" "csproj" "vbproj" "fsproj" "vcxproj"
                "sln" "slnx" "props" "targets" "nuspec" "ruleset" "pbxproj" "xcconfig" "xcscheme" "entitlements" "iml"
                "sbt" "cabal" "pro" "api" "supp" "dockerfile" "patch" "diff" "po" "pot" "mo" "resx" "strings" "xlf" "csv"
                "tsv" "png" "jpg" "jpeg" "gif" "svg" "ico" "icns" "webp" "avif" "bmp" "pdf" "woff" "woff2" "ttf" "otf" "eot"
                "mp3" "mp4" "wav" "ogg" "webm" "zip" "gz" "tar" "jar" "wasm" "bin" "dll" "so" "exe" "pem" "crt" "key"
                "desktop" "service")
    }
}

/// The shape of any change to this file. Attributes can deny that it is generated, or that it is documentation.
pub fn shape_by_name(written: &str, may_be_generated: bool, may_be_documentation: bool) -> Shape {
    let lower = written.to_ascii_lowercase();
    let mut folders: Vec<&str> = lower.split('/').collect();
    let name = folders.pop().unwrap_or("");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let parts = Parts {
        folders,
        name,
        stem,
        extension,
        written,
    };
    match () {
        () if may_be_generated && parts.is_generated() => Shape::Generated,
        () if parts.is_test() => Shape::TestOnly,
        () if may_be_documentation && parts.is_documentation() => Shape::DocOnly,
        () if parts.is_configuration() => Shape::ConfigOther,
        () => Shape::CodeFix,
    }
}
