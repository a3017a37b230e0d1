//! Tells from a path whether a file is documentation or an example.

use super::conventions::*;
use super::parts::{first_word, last_word};
use super::shipped::is_published;
use super::split_path::{PathFolder, SplitPath};

pub(super) fn is_documentation(path: &SplitPath) -> bool {
    let is_plain_text =
        path.extension == "txt" && !path.is_build_file() && !path.is_below("templates");
    DOCUMENTATION_EXTENSIONS.contains(&path.extension)
        || is_plain_text
        || is_notice(path)
        || is_in_documentation_folder(path)
}

/// Whether it is named like `README.linux` or `Changes`. A script named `install` is not.
fn is_notice(path: &SplitPath) -> bool {
    if path.is_source || !NOTICES.contains(&first_word(path.name)) {
        return false;
    }
    let title = first_word(path.written_name());
    let is_in_capitals = !title.contains(char::is_lowercase);
    is_in_capitals || (path.extension.is_empty() && title.contains(char::is_uppercase))
}

fn is_in_documentation_folder(path: &SplitPath) -> bool {
    for folder in &path.folders {
        if matches!(folder.name, "com" | "org") {
            return false; // `com/example` is a package.
        }
        let is_site =
            folder.signs.has_site_settings && SITE_WORDS.contains(&last_word(folder.name));
        if is_site || holds_documentation(path, folder) || is_example_package(path, folder) {
            return true;
        }
    }
    false
}

fn holds_documentation(path: &SplitPath, folder: &PathFolder) -> bool {
    if !DOCUMENTATION_FOLDERS.contains(&folder.name) {
        return false;
    }
    if !folder.is_outside_sources() {
        // `pay/docs/conf.py` is no part of the package `pay` unless it can be imported.
        let is_python_data = path.extension == "py"
            && folder.surroundings.parent.is_python_package
            && folder.signs.exists
            && !folder.signs.is_python_package;
        return is_python_data && !path.is_below("src");
    }
    let is_inner_go_package = path.is_in_go_package(folder)
        && folder.depth() > 0
        && !folder.is_beside_manifest()
        && !EXAMPLE_WORDS.contains(&last_word(folder.name));
    !is_inner_go_package
}

/// Whether it is a member of a workspace with a name like `pay-example` or `demo-app`. A
/// repository that holds nothing but `spring-demo` is no workspace.
fn is_example_package(path: &SplitPath, folder: &PathFolder) -> bool {
    let is_named_so = EXAMPLE_WORDS.contains(&last_word(folder.name))
        || (EXAMPLE_WORDS.contains(&first_word(folder.name)) && last_word(folder.name) == "app");
    if !is_named_so || !folder.is_outside_sources() {
        return false;
    }
    let is_package = folder.signs.has_manifest || folder.signs.has_source_folder;
    let is_in_workspace =
        folder.is_beside_manifest() || WORKSPACE_FOLDERS.contains(&folder.surroundings.parent_name);
    is_package && is_in_workspace && !is_published(path, folder)
}
