//! What the classifier knows of a diff.

use serde::{Deserialize, Serialize};

/// How many files of each kind a commit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffSize {
    pub product_files: u32,
    pub new_product_files: u32,
    /// The product files that only declare: headers and type stubs.
    pub header_files: u32,
    pub test_files: u32,
    pub config_files: u32,
    /// Without changelogs.
    pub doc_files: u32,
    /// Changelog entries that are filed as a fix, such as `changelog/12.bugfix.rst`.
    pub fix_notes: u32,
    /// `None` while the product files' contents are unread.
    pub lines: Option<LineCounts>,
}

/// What a change does to lines of code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
    /// Conditions added, less those removed.
    pub conditions: i32,
    /// Preprocessor lines, added or removed.
    pub directives: u32,
}

impl LineCounts {
    pub fn count(&mut self, line: &[u8], is_added: bool) {
        let line = line.trim_ascii();
        let opens_with =
            |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark.as_bytes()));
        if opens_with(&["//", "/*", "* ", "# "]) || !line.iter().any(u8::is_ascii_alphanumeric) {
            return;
        }
        let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !b"_&|#".contains(byte));
        let is_condition = |word: &&[u8]| {
            matches!(
                *word,
                b"if" | b"elif" | b"unless" | b"and" | b"or" | b"&&" | b"||"
            )
        };
        let conditions = words.filter(is_condition).count() as i32;
        self.conditions += if is_added { conditions } else { -conditions };
        self.directives += u32::from(opens_with(&["#if", "#include", "#define", "#pragma"]));
        *if is_added {
            &mut self.added
        } else {
            &mut self.removed
        } += 1;
    }

    pub fn plus(self, other: LineCounts) -> LineCounts {
        LineCounts {
            added: self.added + other.added,
            removed: self.removed + other.removed,
            conditions: self.conditions + other.conditions,
            directives: self.directives + other.directives,
        }
    }
}

impl DiffSize {
    pub fn add_product(&mut self, path: &str, is_new: bool) {
        self.header_files += u32::from(
            [".h", ".hh", ".hpp", ".d.ts", ".pyi"]
                .iter()
                .any(|end| path.ends_with(end)),
        );
        self.product_files += 1;
        self.new_product_files += u32::from(is_new);
    }

    pub fn add_document(&mut self, path: &str) {
        let path = path.to_ascii_lowercase();
        if ["change", "news", "history", "relnotes", "release"]
            .iter()
            .any(|name| path.contains(name))
        {
            let is_fix = |part: &str| matches!(part, "fix" | "fixed" | "bugfix" | "bug");
            self.fix_notes += u32::from(path.split(['/', '.', '_', '-']).any(is_fix));
        } else {
            self.doc_files += 1;
        }
    }
}
