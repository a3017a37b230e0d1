//! Tells from a path alone whether a file is generated, a test, documentation or configuration.

use super::conventions::*;
use super::parts::file_name;
use crate::languages::{self, FileNames};
use crate::model::Shape;

const WORD_SEPARATORS: [char; 3] = ['.', '-', '_'];

/// What a file's git attributes say that it is not, whatever its name suggests.
#[derive(Clone, Copy, Default)]
pub struct DeniedShapes {
    pub generated: bool,
    pub documentation: bool,
}

/// The shape of any change to the file at `path`; [`Shape::CodeFix`] for product code.
pub fn conventional_shape(path: &str, denied: DeniedShapes) -> Shape {
    let lower_case = path.to_ascii_lowercase();
    let path = SplitPath::new(path, &lower_case);
    if !denied.generated && path.is_generated() {
        Shape::Generated
    } else if path.is_test() {
        Shape::TestOnly
    } else if !denied.documentation && path.is_documentation() {
        Shape::DocOnly
    } else if path.is_configuration() {
        Shape::ConfigOther
    } else {
        Shape::CodeFix
    }
}

/// A path such as `src/Pay.spec.ts`. All but `written` is in lower case.
struct SplitPath<'a> {
    written: &'a str,
    folders: Vec<&'a str>,
    /// `pay.spec.ts`
    name: &'a str,
    /// `pay.spec`
    stem: &'a str,
    extension: &'a str,
    /// Whether it is in a language that has a grammar.
    is_source: bool,
    /// What that language calls its files.
    language_files: &'static FileNames,
}

impl<'a> SplitPath<'a> {
    fn new(written: &'a str, lower_case: &'a str) -> SplitPath<'a> {
        let mut folders: Vec<&str> = lower_case.split('/').collect();
        let name = folders.pop().unwrap_or("");
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let language = languages::for_path(name);
        SplitPath {
            written,
            folders,
            name,
            stem,
            extension,
            is_source: language.is_some(),
            language_files: language.map_or(&FileNames::USUAL, |language| &language.files),
        }
    }

    fn is_generated(&self) -> bool {
        any_is_among(self.folders_above_jvm_packages(), GENERATED_FOLDERS)
            || self.folders_above_package().contains(&"dist")
            || GENERATED_TOP_FOLDERS.contains(&self.top_folder())
            || self.name_matches(GENERATED_FILES)
            || self.name_matches(self.language_files.generated)
            || self.stem.starts_with("zz_generated")
            || words(self.stem).next_back() == Some("generated")
    }

    fn is_test(&self) -> bool {
        // `.github/workflows/test.yml` is configuration.
        if self.top_folder().starts_with('.') {
            return false;
        }
        if any_is_among(self.folders_above_jvm_packages(), TEST_DATA_FOLDERS) {
            return true;
        }
        // Prose and manifests that lie beside tests are not tests themselves.
        let is_prose_or_manifest = matches!(self.extension, "md" | "rst" | "lock")
            || matches!(self.name, "package.json" | "cargo.toml" | "go.mod");
        !is_prose_or_manifest && (self.is_in_test_folder() || self.is_named_as_test())
    }

    fn is_in_test_folder(&self) -> bool {
        let folders = self.folders_above_jvm_packages();
        let mut folders_as_written = self.written.split('/').take(folders.len());
        // Elsewhere, a `spec` folder inside a package is about a specification.
        let possible_spec_folders = if self.calls_tests_specs() {
            folders
        } else {
            self.folders_above_package()
        };
        TEST_TOP_FOLDERS.contains(&self.top_folder())
            || folders.iter().any(|folder| is_test_folder(folder))
            || folders_as_written.any(ends_in_capitalised_test)
            || any_is_among(possible_spec_folders, &["spec", "specs"])
    }

    fn is_named_as_test(&self) -> bool {
        if let Some(last_word) = words(self.stem).next_back()
            && last_word != self.stem
        {
            let is_spec = last_word == "spec" && self.calls_tests_specs();
            if is_spec || TEST_LAST_WORDS.contains(&last_word) {
                return true;
            }
        }
        self.is_test_class()
            || self.has_inner_extension(TEST_INNER_EXTENSIONS)
            || (self.language_files.has_test_prefix && self.stem.starts_with("test_"))
            || self.name_matches(self.language_files.tests)
            || TEST_EXTENSIONS.contains(&self.extension)
    }

    /// Whether it is named like `PayTest.java`, and does not lie where shipped classes do.
    fn is_test_class(&self) -> bool {
        let has_test_classes = self.name_matches(self.language_files.test_classes)
            || TEST_CLASS_EXTENSIONS.contains(&self.extension);
        if !has_test_classes {
            return false;
        }
        let is_in_src_main = self.folders_above_jvm_packages().len() < self.folders.len();
        let is_shipped = is_in_src_main
            || (self.language_files.ships_test_classes_in_src && self.folders.contains(&"src"));
        let class = text_before(file_name(self.written), &['.']);
        !is_shipped && class != "Test" && ends_in_capitalised_test(class)
    }

    fn calls_tests_specs(&self) -> bool {
        self.language_files.calls_tests_specs || SPEC_EXTENSIONS.contains(&self.extension)
    }

    fn is_documentation(&self) -> bool {
        let is_plain_text = self.extension == "txt"
            && !self.is_build_file()
            && !self.folders.contains(&"templates");
        DOCUMENTATION_EXTENSIONS.contains(&self.extension)
            || is_plain_text
            || self.is_notice()
            || self.is_in_documentation_folder()
    }

    /// Whether it is named like `README.linux` or `Changes`. A script named `install` is not.
    fn is_notice(&self) -> bool {
        let first_word = words(self.name).next().unwrap_or("");
        if self.is_source || !NOTICES.contains(&first_word) {
            return false;
        }
        let title = text_before(file_name(self.written), &WORD_SEPARATORS);
        let is_in_capitals = !title.contains(char::is_lowercase);
        is_in_capitals || (self.extension.is_empty() && title.contains(char::is_uppercase))
    }

    fn is_in_documentation_folder(&self) -> bool {
        for folder in self.folders_above_package() {
            if matches!(*folder, "com" | "org") {
                return false; // `com/example` is a package.
            }
            if DOCUMENTATION_FOLDERS.contains(folder) {
                return true;
            }
        }
        false
    }

    fn is_configuration(&self) -> bool {
        self.name.starts_with('.')
            || self.top_folder().starts_with('.')
            || CONFIGURATION_TOP_FOLDERS.contains(&self.top_folder())
            || self.is_build_file()
            || CONFIGURATION_EXTENSIONS.contains(&self.extension)
    }

    fn is_build_file(&self) -> bool {
        if self.name_matches(BUILD_FILES) {
            return true;
        }
        if self.is_source {
            let is_script = self.name_matches(self.language_files.build_scripts)
                || self.has_inner_extension(&["config"]);
            return is_script && !self.folders.contains(&"src");
        }
        BUILD_RECIPES.contains(&text_before(self.name, &['.'])) || self.lists_requirements()
    }

    /// Whether it is one of pip's lists of packages.
    fn lists_requirements(&self) -> bool {
        matches!(self.extension, "txt" | "in")
            && (self.stem.contains("requirements")
                || self.stem.contains("constraints")
                || self.folders.contains(&"requirements"))
    }

    /// Empty for a file at the root.
    fn top_folder(&self) -> &str {
        self.folders.first().copied().unwrap_or("")
    }

    /// The folders above the first that holds a package's own code, such as `src` or `lib`.
    fn folders_above_package(&self) -> &[&str] {
        let package = self
            .folders
            .iter()
            .position(|folder| PACKAGE_FOLDERS.contains(folder));
        &self.folders[..package.unwrap_or(self.folders.len())]
    }

    /// The folders above `src/main`. Those below it spell the name of a package.
    fn folders_above_jvm_packages(&self) -> &[&str] {
        let src_main = self
            .folders
            .windows(2)
            .position(|pair| pair == ["src", "main"]);
        &self.folders[..src_main.unwrap_or(self.folders.len())]
    }

    /// Whether the name is one of the patterns, in which a `*` stands for any text.
    fn name_matches(&self, patterns: &[&str]) -> bool {
        patterns
            .iter()
            .any(|pattern| match pattern.split_once('*') {
                Some((start, end)) => self
                    .name
                    .strip_prefix(start)
                    .is_some_and(|rest| rest.ends_with(end)),
                None => self.name == *pattern,
            })
    }

    /// Whether one of these stands between two dots, as `config` does in `vite.config.ts`.
    fn has_inner_extension(&self, extensions: &[&str]) -> bool {
        self.stem
            .split('.')
            .skip(1)
            .any(|part| extensions.contains(&part))
    }
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(WORD_SEPARATORS).filter(|word| !word.is_empty())
}

fn text_before<'a>(name: &'a str, separators: &[char]) -> &'a str {
    &name[..name.find(separators).unwrap_or(name.len())]
}

fn any_is_among(folders: &[&str], names: &[&str]) -> bool {
    folders.iter().any(|folder| names.contains(folder))
}

/// `pay-testing` holds tests, but a folder named `testing` alone is often a shipped library.
fn is_test_folder(folder: &str) -> bool {
    TEST_FOLDERS.contains(&folder)
        || words(folder).any(|word| TEST_FOLDER_WORDS.contains(&word))
        || words(folder).skip(1).any(|word| word == "testing")
}

/// The capital tells `PayTest` from `latest`.
fn ends_in_capitalised_test(name: &str) -> bool {
    ["Test", "Tests", "TestCase"]
        .iter()
        .any(|end| name.ends_with(end))
}
