//! Tells from a path and the folders around it whether a file is product code.

use super::conventions::*;
use super::documentation::is_documentation;
use super::folder_signs::HeadFiles;
use super::generated::is_generated;
use super::parts::{before_first_dot, file_name, words};
use super::split_path::{PathFolder, SplitPath};
use super::test_code::is_test;
use crate::languages;
use crate::model::Shape;

/// What a file's git attributes say that it is not, whatever its name suggests.
#[derive(Clone, Copy, Default)]
pub struct DeniedShapes {
    pub generated: bool,
    pub documentation: bool,
}

/// The shape of any change to the file at `path`; [`Shape::CodeFix`] for product code. The head
/// need not have the file: where its folders are gone too, their names decide alone.
pub fn conventional_shape(path: &str, denied: DeniedShapes, head: &dyn HeadFiles) -> Shape {
    let lower_case = path.to_ascii_lowercase();
    let path = SplitPath::new(path, &lower_case, head);
    if !denied.generated && is_generated(&path) {
        Shape::Generated
    } else if is_test(&path) {
        Shape::TestOnly
    } else if !denied.documentation && is_documentation(&path) {
        Shape::DocOnly
    } else if is_configuration(&path) {
        Shape::ConfigOther
    } else {
        Shape::CodeFix
    }
}

/// Whether a file says how to build a folder, as a Makefile does. Among tests, it is none to run.
pub fn is_build_recipe(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_source = languages::for_path(&name).is_some();
    let is_recipe = BUILD_RECIPES.contains(&before_first_dot(&name)) && !is_source;
    is_recipe || BUILD_FILES.contains(&name.as_str()) || name.ends_with(".mk")
}

fn is_configuration(path: &SplitPath) -> bool {
    path.name.starts_with('.')
        || path.top_folder().starts_with('.')
        || CONFIGURATION_TOP_FOLDERS.contains(&path.top_folder())
        || path.is_build_file()
        || CONFIGURATION_EXTENSIONS.contains(&path.extension)
        || is_word_list(path)
        || path
            .folders
            .iter()
            .any(|folder| holds_tooling(path, folder))
}

/// A program named `bin/count-words` is none.
fn is_word_list(path: &SplitPath) -> bool {
    matches!(path.extension, "" | "list" | "lst")
        && words(path.stem).any(|word| WORD_LISTS.contains(&word))
        && !matches!(path.surroundings.parent_name, "bin" | "exe" | "scripts")
}

/// Whether it is a package's `.storybook`, `build` or sbt's `project`. In Go and Python, and for a
/// member of a workspace, `build` is a name like any other.
fn holds_tooling(path: &SplitPath, folder: &PathFolder) -> bool {
    if !folder.is_beside_manifest() {
        return false;
    }
    let is_package =
        path.extension == "go" || folder.signs.is_python_package || folder.signs.has_manifest;
    match folder.name {
        "build" => !is_package,
        "project" => !is_package && path.extension == "scala",
        name => name.starts_with('.'),
    }
}
