//! What the classifier knows of a diff.

/// How many files of each kind a commit changes. Their lines are left unread: those tell no more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct DiffSize {
    pub product_files: u32,
    pub new_product_files: u32,
    pub test_files: u32,
    /// Without changelogs.
    pub doc_files: u32,
    /// Changelog entries that are filed as a fix, such as `changelog/12.bugfix.rst`.
    pub fix_notes: u32,
}

impl DiffSize {
    pub fn add_product(&mut self, is_new: bool) {
        self.product_files += 1;
        self.new_product_files += u32::from(is_new);
    }

    pub fn add_document(&mut self, path: &str) {
        let path = path.to_ascii_lowercase();
        if ["change", "news", "history", "relnotes", "release"].iter().any(|name| path.contains(name)) {
            let is_fix = |part: &str| matches!(part, "fix" | "fixed" | "bugfix" | "bug");
            self.fix_notes += u32::from(path.split(['/', '.', '_', '-']).any(is_fix));
        } else {
            self.doc_files += 1;
        }
    }
}
