//! Tells from a path whether a file is a test, input to one, or part of a playground.

use super::conventions::*;
use super::parts::{before_first_dot, first_word, last_word, words};
use super::shipped::{is_published, is_shipped_file, is_shipped_folder};
use super::split_path::{PackageArea, PathFolder, SplitPath};

pub(super) fn is_test(path: &SplitPath) -> bool {
    // `.github/workflows/test.yml` is configuration.
    if path.top_folder().starts_with('.') {
        return false;
    }
    // Prose and manifests that lie beside tests are not tests themselves.
    let is_prose_or_manifest = matches!(path.extension, "md" | "rst" | "lock")
        || matches!(path.name, "package.json" | "cargo.toml" | "go.mod");
    for folder in &path.folders {
        let is_named_so = TEST_DATA_FOLDERS.contains(&folder.name)
            || (!is_prose_or_manifest && is_named_as_test_folder(path, folder));
        if is_named_so && !is_shipped_folder(path, folder) {
            return true;
        }
    }
    if is_prose_or_manifest {
        return false;
    }
    TEST_TOP_FOLDERS.contains(&path.top_folder())
        || path
            .folders
            .iter()
            .any(|folder| is_playground(path, folder))
        || is_playground_file(path)
        || is_test_class(path)
        || (is_named_as_test(path) && !is_shipped_file(path))
}

/// `pay-testing` holds tests, but a folder named `testing` alone is often a shipped library.
fn is_named_as_test_folder(path: &SplitPath, folder: &PathFolder) -> bool {
    let name = folder.name;
    if matches!(name, "spec" | "specs") {
        // Elsewhere, a `spec` folder inside a package is about a specification.
        return calls_tests_specs(path) || folder.is_outside_sources();
    }
    let is_e2e_app = last_word(name) == "e2e" || matches!(name, "e2e-app" | "e2e-apps");
    TEST_FOLDERS.contains(&name)
        || words(name).any(|word| TEST_FOLDER_WORDS.contains(&word))
        || words(name).skip(1).any(|word| word == "testing")
        || ends_in_capitalised_test(folder.path)
        || (is_e2e_app && folder.is_outside_sources())
}

/// Whether a folder is where a project's developers try it out.
fn is_playground(path: &SplitPath, folder: &PathFolder) -> bool {
    if !folder.is_outside_sources() || folder.signs.is_python_package || path.extension == "go" {
        return false;
    }
    let is_named_so = match last_word(folder.name) {
        // Deeper down, as in `web/components/playground`, it is a feature of the product.
        "playground" | "playgrounds" => {
            let is_in_package_root = path.top_folder() == "packages" && folder.depth() == 2;
            folder.depth() == 0
                || is_in_package_root
                || folder.is_beside_manifest()
                || folder.signs.has_manifest
        }
        // Many products have a sandbox that confines code, so the name alone says too little.
        "sandbox" | "sandboxes" => {
            let is_loose = (folder.depth() == 0 || folder.is_beside_manifest())
                && folder.surroundings.parent.has_source_folder
                && !folder.signs.has_manifest;
            first_word(folder.name) == folder.name && (is_loose || folder.signs.has_package_json)
        }
        _ => first_word(folder.name) == "playground" && folder.signs.has_manifest,
    };
    is_named_so && !is_published(path, folder)
}

/// Whether it is a `playground.ts` at the root of a package whose code lies elsewhere.
fn is_playground_file(path: &SplitPath) -> bool {
    let is_named_so = PLAYGROUND_STEMS.contains(&path.stem) || path.name == "play.ts";
    let folder = path.surroundings.parent;
    let is_at_package_root = path.folders.is_empty() || folder.has_manifest;
    is_named_so && is_at_package_root && folder.has_source_folder
}

/// Whether it is named like `PayTest.java`, and does not lie where shipped classes do.
fn is_test_class(path: &SplitPath) -> bool {
    let has_test_classes = path.name_matches(path.language_files.test_classes)
        || TEST_CLASS_EXTENSIONS.contains(&path.extension);
    if !has_test_classes {
        return false;
    }
    let is_shipped = path.surroundings.area == PackageArea::JvmPackages
        || (path.language_files.ships_test_classes_in_src && path.is_below("src"));
    let class = before_first_dot(path.written_name());
    let is_spec = calls_tests_specs(path) && (class.ends_with("Spec") || class.ends_with("Suite"));
    !is_shipped && class != "Test" && (is_spec || ends_in_capitalised_test(class))
}

fn is_named_as_test(path: &SplitPath) -> bool {
    if NEVER_TEST_EXTENSIONS.contains(&path.extension) {
        return false;
    }
    let last_word = last_word(path.stem);
    let is_spec = last_word == "spec" && calls_tests_specs(path);
    if last_word != path.stem && (is_spec || TEST_LAST_WORDS.contains(&last_word)) {
        return true;
    }
    path.has_inner_extension(TEST_INNER_EXTENSIONS)
        || (path.language_files.has_test_prefix && path.stem.starts_with("test_"))
        || path.name_matches(path.language_files.tests)
        || has_test_extension(path)
}

/// Projects coin extensions for their own formats of tests, such as `.caddyfiletest`. `.env.test`
/// and `Dockerfile.test` are settings.
fn has_test_extension(path: &SplitPath) -> bool {
    let is_coined = path.extension.ends_with("test")
        && path.extension != "latest"
        && !path.name.starts_with('.')
        && !path.is_build_file();
    is_coined || TEST_EXTENSIONS.contains(&path.extension)
}

fn calls_tests_specs(path: &SplitPath) -> bool {
    path.language_files.calls_tests_specs || SPEC_EXTENSIONS.contains(&path.extension)
}

/// The capital tells `PayTest` from `latest`.
fn ends_in_capitalised_test(name: &str) -> bool {
    ["Test", "Tests", "TestCase"]
        .iter()
        .any(|end| name.ends_with(end))
}
