//! Tells from a path whether a file was generated, or copied from another project.

use super::conventions::*;
use super::parts::last_word;
use super::split_path::{PathFolder, SplitPath};

pub(super) fn is_generated(path: &SplitPath) -> bool {
    path.folders
        .iter()
        .any(|folder| holds_generated_code(path, folder))
        || path.name_matches(GENERATED_FILES)
        || path.name_matches(path.language_files.generated)
        || path.stem.starts_with("zz_generated")
        || last_word(path.stem) == "generated"
        || is_compiled_declaration(path)
}

fn holds_generated_code(path: &SplitPath, folder: &PathFolder) -> bool {
    if folder.is_jvm_package() {
        return false;
    }
    match folder.name {
        "vendor" => !is_about_vendors(path, folder),
        "generated" => !folder.is_feature(),
        "dist" => folder.is_outside_sources(),
        name if GENERATED_TOP_FOLDERS.contains(&name) => holds_dependencies(path, folder),
        name => GENERATED_FOLDERS.contains(&name),
    }
}

/// Whether a `vendor` folder is the project's own code about those who sell something.
fn is_about_vendors(path: &SplitPath, folder: &PathFolder) -> bool {
    if folder.is_beside_manifest() || shows_copy(path, folder) {
        return false;
    }
    // Go copies a module to `vendor/HOST/NAME`, and never to `vendor` itself.
    if path.extension == "go" {
        let below = &path.folders_from(folder)[1..];
        let has_host = below.first().is_some_and(|next| next.name.contains('.'));
        return folder.depth() > 0 && !has_host;
    }
    let above = &path.folders[..folder.depth()];
    // Among assets, a file such as `vendor.3fa9.js` is a bundle, and shows no feature.
    let is_static = above
        .iter()
        .any(|outer| ASSET_FOLDERS.contains(&outer.name));
    let has_feature_file = folder.depth() > 0 && folder.signs.has_feature_file && !is_static;
    if folder.is_feature() || has_feature_file {
        return true;
    }
    let is_among_assets = above
        .iter()
        .any(|outer| !outer.is_outside_sources() && ASSET_FOLDERS.contains(&outer.name));
    let is_usual_place = LIBRARY_FOLDERS.contains(&folder.surroundings.parent_name)
        || C_EXTENSIONS.contains(&path.extension)
        || (folder.surroundings.parent_name == "app" && !folder.signs.is_python_package);
    !folder.is_outside_sources()
        && !is_among_assets
        && !is_usual_place
        && !admits_copy(path, folder)
}

/// Whether a Python package's `__init__.py` says that it holds the code of others.
fn admits_copy(path: &SplitPath, folder: &PathFolder) -> bool {
    let Some(text) = path.head.text(&format!("{}/__init__.py", folder.path)) else {
        return false;
    };
    let text = text.to_ascii_lowercase();
    text.contains("vendored") || text.contains("vendoring")
}

/// Whether a folder such as `deps` or `external` holds other projects.
fn holds_dependencies(path: &SplitPath, folder: &PathFolder) -> bool {
    if folder.depth() > 0 {
        let is_cocoapods = folder.path.ends_with("/Pods");
        let below = &path.folders_from(folder)[1..];
        let has_licence = below.iter().any(|inner| inner.signs.has_copy_notice);
        return folder.is_beside_manifest() && (is_cocoapods || has_licence);
    }
    // A Go module keeps its copies in `vendor`, so its `external` is a package of its own.
    let is_go_package = path.extension == "go" && folder.is_beside_manifest();
    !is_go_package || !folder.signs.exists || shows_copy(path, folder)
}

/// Whether the way from the folder to the file passes what a whole project brings along: a licence,
/// a manifest or a source folder of its own.
fn shows_copy(path: &SplitPath, folder: &PathFolder) -> bool {
    path.folders_from(folder).iter().any(|inner| {
        inner.signs.has_copy_notice
            || inner.signs.has_manifest
            || matches!(inner.name, "src" | "lib" | "dist" | "include")
    })
}

/// Whether it is a `pay.d.ts` beside both `pay.ts` and the `pay.js` that was compiled with it.
fn is_compiled_declaration(path: &SplitPath) -> bool {
    let Some(module) = path.written.strip_suffix(".d.ts") else {
        return false;
    };
    let has_source =
        path.head.has_file(&format!("{module}.ts")) || path.head.has_file(&format!("{module}.tsx"));
    has_source && path.head.has_file(&format!("{module}.js"))
}
