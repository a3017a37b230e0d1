//! A path taken apart, with the place of each of its folders in the repository's structure.

use super::conventions::*;
use super::folder_signs::{FolderSigns, HeadFiles};
use super::parts::{before_first_dot, file_name};
use crate::languages::{self, FileNames};

/// A path such as `src/Pay.spec.ts`. All but `written` is in lower case.
pub(super) struct SplitPath<'a> {
    pub written: &'a str,
    pub folders: Vec<PathFolder<'a>>,
    /// `pay.spec.ts`
    pub name: &'a str,
    /// `pay.spec`
    pub stem: &'a str,
    pub extension: &'a str,
    /// Whether it is in a language that has a grammar.
    pub is_source: bool,
    /// What that language calls its files.
    pub language_files: &'static FileNames,
    /// Where the file itself lies.
    pub surroundings: Surroundings<'a>,
    pub head: &'a dyn HeadFiles,
}

/// One of the folders on the way to a file.
pub(super) struct PathFolder<'a> {
    pub name: &'a str,
    /// Its path from the root, as it is written.
    pub path: &'a str,
    pub signs: FolderSigns,
    pub surroundings: Surroundings<'a>,
}

/// What lies around a file or a folder.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub area: PackageArea,
    /// Empty at the root.
    pub parent_name: &'a str,
    pub parent: FolderSigns,
    /// Whether its package has a folder of tests outside its sources.
    pub has_tests_apart: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackageArea {
    /// Here a folder's name says what kind of files it holds: `docs`, `vendor`.
    OutsideSources,
    /// Below `src`, `lib` or a Python package, where a name may as well be that of a feature.
    Sources,
    /// Below `src/main/java`, where folders only spell the name of a package.
    JvmPackages,
}

impl<'a> SplitPath<'a> {
    pub fn new(written: &'a str, lower_case: &'a str, head: &'a dyn HeadFiles) -> SplitPath<'a> {
        let name = file_name(lower_case);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let language = languages::for_path(name);
        let root = head.signs("");
        let mut path = SplitPath {
            written,
            folders: Vec::new(),
            name,
            stem,
            extension,
            is_source: language.is_some(),
            language_files: language.map_or(&FileNames::USUAL, |language| &language.files),
            surroundings: Surroundings {
                area: PackageArea::OutsideSources,
                parent_name: "",
                parent: root,
                has_tests_apart: root.has_test_folder,
            },
            head,
        };
        let mut start = 0;
        for (slash, _) in written.match_indices('/') {
            let folder = PathFolder {
                name: &lower_case[start..slash],
                path: &written[..slash],
                signs: head.signs(&written[..slash]),
                surroundings: path.surroundings,
            };
            path.surroundings = path.surroundings_inside(&folder);
            path.folders.push(folder);
            start = slash + 1;
        }
        path
    }

    fn surroundings_inside(&self, folder: &PathFolder<'a>) -> Surroundings<'a> {
        let area = self.area_inside(folder);
        let mut has_tests_apart = folder.surroundings.has_tests_apart;
        if area == PackageArea::OutsideSources {
            has_tests_apart |= folder.signs.has_test_folder;
        }
        Surroundings {
            area,
            parent_name: folder.name,
            parent: folder.signs,
            has_tests_apart,
        }
    }

    /// A manifest starts a package afresh, so `lib/parser/examples` holds examples when `parser`
    /// has a `Cargo.toml`.
    fn area_inside(&self, folder: &PathFolder) -> PackageArea {
        if folder.surroundings.area == PackageArea::JvmPackages || self.is_jvm_source_set(folder) {
            return PackageArea::JvmPackages;
        }
        let is_python = matches!(self.extension, "py" | "pyi" | "pyx");
        if (is_python && folder.signs.is_python_package)
            || (self.extension == "cs" && folder.signs.has_csproj)
        {
            return PackageArea::Sources;
        }
        if folder.signs.has_manifest {
            return PackageArea::OutsideSources;
        }
        if PACKAGE_FOLDERS.contains(&folder.name) || FEATURE_FOLDERS.contains(&folder.name) {
            return PackageArea::Sources;
        }
        folder.surroundings.area
    }

    /// `src/main` and Kotlin's `src/commonMain` are, but not the `src/main` of an Electron app.
    fn is_jvm_source_set(&self, folder: &PathFolder) -> bool {
        let is_main = folder.name == "main" || folder.path.ends_with("Main");
        if !is_main || folder.surroundings.parent_name != "src" {
            return false;
        }
        let below = &self.written[folder.path.len() + 1..];
        let next_folder = below.split('/').next().unwrap_or(below);
        JVM_EXTENSIONS.contains(&self.extension) || JVM_FOLDERS.contains(&next_folder)
    }

    /// Empty for a file at the root.
    pub fn top_folder(&self) -> &str {
        self.folders.first().map_or("", |folder| folder.name)
    }

    pub fn is_below(&self, name: &str) -> bool {
        self.folders.iter().any(|folder| folder.name == name)
    }

    /// The folder and those below it on the way to the file.
    pub fn folders_from(&self, folder: &PathFolder) -> &[PathFolder<'a>] {
        &self.folders[folder.depth()..]
    }

    /// Whether the file is part of a Go package that the folder itself is.
    pub fn is_in_go_package(&self, folder: &PathFolder) -> bool {
        self.extension == "go" && self.folders_from(folder).len() == 1
    }

    /// The file's name as it is written.
    pub fn written_name(&self) -> &str {
        file_name(self.written)
    }

    /// Whether the name is one of the patterns, in which a `*` stands for any text.
    pub fn name_matches(&self, patterns: &[&str]) -> bool {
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
    pub fn has_inner_extension(&self, extensions: &[&str]) -> bool {
        self.stem
            .split('.')
            .skip(1)
            .any(|part| extensions.contains(&part))
    }

    pub fn is_build_file(&self) -> bool {
        if self.name_matches(BUILD_FILES) {
            return true;
        }
        if self.is_source {
            let is_script = self.name_matches(self.language_files.build_scripts)
                || self.has_inner_extension(&["config"]);
            return is_script && !self.is_below("src");
        }
        BUILD_RECIPES.contains(&before_first_dot(self.name)) || self.lists_requirements()
    }

    /// Whether it is one of pip's lists of packages.
    fn lists_requirements(&self) -> bool {
        matches!(self.extension, "txt" | "in")
            && (self.stem.contains("requirements")
                || self.stem.contains("constraints")
                || self.is_below("requirements"))
    }
}

impl PathFolder<'_> {
    /// How many folders lie above it.
    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }

    pub fn is_outside_sources(&self) -> bool {
        self.surroundings.area == PackageArea::OutsideSources
    }

    pub fn is_jvm_package(&self) -> bool {
        self.surroundings.area == PackageArea::JvmPackages
    }

    pub fn is_beside_manifest(&self) -> bool {
        self.is_outside_sources() && self.surroundings.parent.has_manifest
    }

    /// Whether it is named after a feature of an application, as `app/controllers/vendor` is.
    pub fn is_feature(&self) -> bool {
        !self.is_outside_sources() && FEATURE_FOLDERS.contains(&self.surroundings.parent_name)
    }
}
