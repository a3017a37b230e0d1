//! What the names in one folder say about it.

use rustc_hash::FxHashSet;

use super::conventions::*;
use super::parts::{before_first_dot, first_word};

/// The head's tree, as far as the shape of a path depends on it.
pub trait HeadFiles {
    /// The empty path is the root. A folder that the head lacks has no signs.
    fn signs(&self, folder: &str) -> FolderSigns;
    fn has_file(&self, path: &str) -> bool;
    fn text(&self, path: &str) -> Option<String>;
}

#[derive(Clone, Copy, Default)]
pub struct FolderSigns {
    pub(super) exists: bool,
    /// It is the root of a package.
    pub(super) has_manifest: bool,
    pub(super) has_package_json: bool,
    pub(super) has_gemspec: bool,
    /// It is the root of a C# project, whose code lies right beside the project file.
    pub(super) has_csproj: bool,
    pub(super) is_python_package: bool,
    pub(super) has_source_folder: bool,
    pub(super) has_test_folder: bool,
    /// One of its files is named as a test.
    pub(super) has_test_file: bool,
    /// It holds a test together with what that tests, as `test_pay.py` and `pay.py`.
    pub(super) has_tests_beside_code: bool,
    /// It holds a licence, or a list of what was copied into it.
    pub(super) has_copy_notice: bool,
    /// It holds a file such as `views.py` or `vendor.service.ts`.
    pub(super) has_feature_file: bool,
    pub(super) has_site_settings: bool,
}

impl FolderSigns {
    pub fn new(files: &[&str], subfolders: &[&str]) -> FolderSigns {
        let mut signs = FolderSigns {
            exists: true,
            ..FolderSigns::default()
        };
        for subfolder in subfolders {
            let name = subfolder.to_ascii_lowercase();
            signs.has_source_folder |= matches!(name.as_str(), "src" | "lib" | "packages");
            signs.has_test_folder |= TEST_SUITE_FOLDERS.contains(&name.as_str());
            signs.has_site_settings |= SITE_SETTINGS.contains(&name.as_str());
        }
        let mut tested_stems = FxHashSet::default();
        for file in files {
            signs.note_file(&file.to_ascii_lowercase());
            if let Some(stem) = tested_stem(file) {
                tested_stems.insert(stem);
            }
        }
        signs.has_test_file = !tested_stems.is_empty();
        signs.has_tests_beside_code = files
            .iter()
            .any(|file| tested_stems.contains(before_first_dot(file)));
        signs
    }

    fn note_file(&mut self, name: &str) {
        self.has_gemspec |= name.ends_with(".gemspec");
        self.has_manifest |= self.has_gemspec || MANIFESTS.contains(&name);
        self.has_package_json |= name == "package.json";
        self.has_csproj |= name.ends_with(".csproj");
        self.is_python_package |= name == "__init__.py";
        self.has_copy_notice |= is_copy_notice(name);
        self.has_feature_file |= FEATURE_FILES.contains(&name) || is_named_after_vendors(name);
        self.has_site_settings |= SITE_SETTINGS.contains(&name);
    }
}

/// What a file is named as a test of: `pay` for `test_pay.py`, `pay_spec.rb` and `payTest.php`.
fn tested_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    if NEVER_TEST_EXTENSIONS.contains(&extension) || TEST_HELPER_STEMS.contains(&stem) {
        return None;
    }
    for end in ["_test", "_tests", "_spec", "Test"] {
        if let Some(tested) = stem.strip_suffix(end) {
            return Some(tested);
        }
    }
    stem.strip_prefix("test_")
}

/// `LICENSE-MIT` and `yaml.LICENSE` are notices, and `license.rb` is code. `six.py` says as much as
/// a notice, since it is a library that was made to be copied.
fn is_copy_notice(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_prose = matches!(extension, "" | "txt" | "md" | "rst");
    (is_prose && LICENCES.contains(&first_word(name)))
        || LICENCES.contains(&extension)
        || matches!(name, "vendor.txt" | "modules.txt" | "six.py")
}

/// `vendor.service.ts` and `VendorList.tsx` are, while `vendor.js` and `vendor.min.js` are bundles.
fn is_named_after_vendors(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match stem.strip_prefix("vendor") {
        Some(rest) => {
            let is_bundle = rest.ends_with(".min") || rest.ends_with(".bundle");
            !is_bundle && !matches!(rest, "" | "s" | "ed")
        }
        None => false,
    }
}
