//! Tells whether something that is named like a test is part of what a package ships.

use serde_json::Value;

use super::conventions::*;
use super::parts::{first_word, last_word};
use super::split_path::{PackageArea, PathFolder, SplitPath};

/// Whether a folder with a name like `test` or `fixtures` is product code, as `django/test` is.
pub(super) fn is_shipped_folder(path: &SplitPath, folder: &PathFolder) -> bool {
    match folder.surroundings.area {
        PackageArea::JvmPackages => true,
        PackageArea::Sources => is_shipped_with_sources(path, folder),
        PackageArea::OutsideSources => {
            // `packages/test-runner` may be a product. A manifest in `tests` proves nothing.
            let is_compound = first_word(folder.name) != last_word(folder.name);
            let is_suite = matches!(last_word(folder.name), "tests" | "e2e");
            is_compound && !is_suite && is_published(path, folder)
        }
    }
}

fn is_shipped_with_sources(path: &SplitPath, folder: &PathFolder) -> bool {
    let surroundings = folder.surroundings;
    if !path.language_files.ships_source_folder || !surroundings.has_tests_apart {
        return false;
    }
    let is_suite = folder.name.ends_with("tests") && !folder.is_feature();
    if is_suite || folder.name.starts_with("__") || NEVER_SHIPPED_FOLDERS.contains(&folder.name) {
        return false;
    }
    // `src/test` stands beside the product's packages, and is not inside one of them.
    let is_atop_sources = PACKAGE_FOLDERS.contains(&surroundings.parent_name)
        && !surroundings.parent.is_python_package
        && !path.language_files.ships_test_classes_in_src;
    let is_python_data = surroundings.parent.is_python_package && !folder.signs.is_python_package;
    let holds_tests = path
        .folders_from(folder)
        .iter()
        .any(|inner| inner.signs.has_test_file);
    folder.signs.exists && !is_atop_sources && !is_python_data && !holds_tests
}

/// Whether a file with a name like `test_case.rb` or `lab_test.py` is product code.
pub(super) fn is_shipped_file(path: &SplitPath) -> bool {
    if path.surroundings.area != PackageArea::Sources {
        return false;
    }
    if path.extension == "rs" {
        return is_compiled_without_tests(path);
    }
    // Test runners look for these names wherever they are.
    let is_always_test = matches!(path.stem, "conftest" | "tests");
    if !path.language_files.ships_source_folder
        || is_always_test
        || path.surroundings.parent.has_tests_beside_code
    {
        return false;
    }
    let is_helper = TEST_HELPER_STEMS.contains(&path.stem);
    if !is_helper && !path.surroundings.has_tests_apart {
        return false;
    }
    match path.head.text(path.written) {
        Some(text) => !text.lines().any(declares_test),
        // It may be a test that has since been moved to the others.
        None => is_helper,
    }
}

fn declares_test(line: &str) -> bool {
    let code = line.trim_start();
    TEST_DECLARATIONS
        .iter()
        .any(|start| code.starts_with(start))
}

/// Whether a Rust file's parent declares it as `mod test_runner;`, under no condition.
fn is_compiled_without_tests(path: &SplitPath) -> bool {
    let Some(folder) = path.folders.last() else {
        return false;
    };
    if last_word(path.stem) == "tests" {
        return false;
    }
    for parent in [".rs", "/mod.rs", "/lib.rs", "/main.rs"] {
        if let Some(parent_text) = path.head.text(&format!("{}{parent}", folder.path))
            && declares_module_always(&parent_text, path.stem)
            && let Some(text) = path.head.text(path.written)
        {
            return !text.lines().any(marks_rust_file_as_tests);
        }
    }
    false
}

fn declares_module_always(text: &str, module: &str) -> bool {
    let declaration = format!("mod {module};");
    let mut is_conditional = false;
    for line in text.lines() {
        is_conditional |= line.contains("#[cfg(");
        // An indented declaration lies in a macro or a module, which may have a condition.
        if line.ends_with(&declaration) && line.starts_with(['m', 'p']) {
            return !is_conditional;
        }
        if line.ends_with([';', '}']) {
            is_conditional = false;
        }
    }
    false
}

fn marks_rust_file_as_tests(line: &str) -> bool {
    line.starts_with("#![cfg(") || (line.starts_with("#[") && line.ends_with("test]"))
}

/// Whether the folder is a gem, or an npm package that says what it publishes.
pub(super) fn is_published(path: &SplitPath, folder: &PathFolder) -> bool {
    if folder.signs.has_gemspec {
        return true;
    }
    let manifest_path = format!("{}/package.json", folder.path);
    let Some(text) = path.head.text(&manifest_path) else {
        return false;
    };
    match serde_json::from_str::<Value>(&text) {
        Ok(manifest) => {
            let lists_contents =
                !manifest["files"].is_null() || !manifest["publishConfig"].is_null();
            lists_contents && manifest["private"] != true
        }
        Err(error) => {
            tracing::debug!(manifest_path, %error, "took a package for unpublished");
            false
        }
    }
}
