//! The encodings that git's attributes declare for files: `working-tree-encoding` and `encoding`.

use std::fs;
use std::path::Path;

use encoding_rs::Encoding;
use gix::attrs::{StateRef, parse::Kind};
use gix::glob::Pattern;

use super::attributes::matches;
use super::index::IndexChecksum;
use super::objects::MAX_FILE_BYTES;
use super::repo::Repo;
use crate::model::{Id, text};
use crate::paths;

const FILE_NAME: &str = ".gitattributes";

/// Git takes the names of `iconv`. These are the common ones that the web's standard spells in
/// another way.
const ICONV_NAMES: [(&str, &str); 11] = [
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("eucjp", "euc-jp"),
    ("euckr", "euc-kr"),
    ("latin-1", "latin1"),
    ("sjis-win", "shift_jis"),
    ("utf-16be-bom", "utf-16be"),
    ("utf-16le-bom", "utf-16le"),
];

/// What is declared today. It holds for every version of a file, since the declaration mostly
/// comes long after the file.
#[derive(Default)]
pub struct DeclaredEncodings {
    /// A later rule overrules an earlier one.
    rules: Vec<EncodingRule>,
}

/// One attribute on one line.
struct EncodingRule {
    /// The folder that the pattern is relative to, with its last slash.
    folder: String,
    pattern: Pattern,
    attribute: EncodingAttribute,
    /// `None` where the line unsets the attribute.
    name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EncodingAttribute {
    WorkingTree,
    /// Git itself only passes this one on, to its graphical tools.
    Display,
}

impl DeclaredEncodings {
    /// Reads the attributes as git does: from the working tree, else from what is staged or
    /// committed, and last from `.git/info/attributes`.
    pub fn read(repo: &Repo) -> DeclaredEncodings {
        let mut files = tracked_attribute_files(repo);
        // The file nearest to a path has the last word.
        files.sort_by_key(|(path, _)| path.len());
        let mut encodings = DeclaredEncodings::default();
        if !files.iter().any(|(path, _)| path == FILE_NAME)
            && let Some(bytes) = read_working_copy(repo, FILE_NAME)
        {
            encodings.add_rules("", &bytes);
        }
        for (path, blob) in files {
            let bytes = read_working_copy(repo, &path).or_else(|| read_blob(repo, &blob));
            if let Some(bytes) = bytes {
                encodings.add_rules(path.trim_end_matches(FILE_NAME), &bytes);
            }
        }
        if let Some(bytes) = read_file(&repo.common_dir().join("info/attributes")) {
            encodings.add_rules("", &bytes);
        }
        encodings
    }

    /// The name of a file's encoding as it is declared.
    pub fn name_for(&self, path: &str) -> Option<&str> {
        self.value_of(EncodingAttribute::WorkingTree, path)
            .or_else(|| self.value_of(EncodingAttribute::Display, path))
    }

    /// Whether git keeps the file in another encoding on disk than in its blobs.
    pub fn is_converted_by_git(&self, path: &str) -> bool {
        self.value_of(EncodingAttribute::WorkingTree, path)
            .is_some()
    }

    /// `None` when a file has no declared encoding, or one of an unknown name.
    pub fn for_path(&self, path: &str) -> Option<&'static Encoding> {
        let name = self.name_for(path)?.to_ascii_lowercase();
        let label = match ICONV_NAMES.iter().find(|(iconv, _)| *iconv == name) {
            Some((_, standard)) => standard,
            None => name.as_str(),
        };
        Encoding::for_label_no_replacement(label.as_bytes())
    }

    /// All the rules as text, for the key of what depends on them. It is empty without any.
    pub fn summary(&self) -> String {
        let mut summary = String::new();
        for rule in &self.rules {
            summary += &format!(
                "{:?} {} {:?} {:?}\n",
                rule.folder, rule.pattern, rule.attribute, rule.name
            );
        }
        summary
    }

    /// Macros and malformed lines are skipped.
    fn add_rules(&mut self, folder: &str, bytes: &[u8]) {
        let text = text::decode(bytes);
        for (kind, assignments, _line_number) in gix::attrs::parse(text.as_bytes()).flatten() {
            let Kind::Pattern(pattern) = kind else {
                continue;
            };
            for assignment in assignments.flatten() {
                let attribute = match assignment.name.as_str() {
                    "working-tree-encoding" => EncodingAttribute::WorkingTree,
                    "encoding" => EncodingAttribute::Display,
                    _ => continue,
                };
                let name = match assignment.state {
                    StateRef::Value(name) => Some(name.as_bstr().to_string()),
                    StateRef::Set | StateRef::Unset | StateRef::Unspecified => None,
                };
                self.rules.push(EncodingRule {
                    folder: folder.to_owned(),
                    pattern: pattern.clone(),
                    attribute,
                    name,
                });
            }
        }
    }

    fn value_of(&self, attribute: EncodingAttribute, path: &str) -> Option<&str> {
        for rule in self.rules.iter().rev() {
            if rule.attribute == attribute
                && let Some(path_from_there) = path.strip_prefix(&rule.folder)
                && matches(&rule.pattern, path_from_there)
            {
                return rule.name.as_deref();
            }
        }
        None
    }
}

/// The path and blob of each `.gitattributes`. Git's index lists them far sooner than a walk of
/// all trees does, but a bare repository has none.
fn tracked_attribute_files(repo: &Repo) -> Vec<(String, Id)> {
    if repo.root().is_some() {
        match repo.read_index(IndexChecksum::Skip) {
            Ok(index) if !index.is_empty() => return index.files_named(FILE_NAME),
            Ok(_) => {}
            Err(error) => tracing::debug!("attributes are looked for in HEAD: {error:#}"),
        }
    }
    let mut files = Vec::new();
    match repo.head() {
        Ok(Some(head)) => {
            if let Some(commit) = repo.commit(&head.id) {
                find_attribute_files(repo, commit.tree, &mut files);
            }
        }
        Ok(None) => {}
        Err(error) => tracing::debug!("no attributes are read from HEAD: {error:#}"),
    }
    files
}

fn find_attribute_files(repo: &Repo, root: Id, files: &mut Vec<(String, Id)>) {
    let mut pending = vec![(String::new(), root)];
    while let Some((folder, tree)) = pending.pop() {
        if !repo.has_object(&tree) {
            continue;
        }
        for child in repo.list_folder(&tree).unwrap_or_default() {
            if child.is_folder {
                pending.push((format!("{folder}{}/", child.name), child.id));
            } else if child.name == FILE_NAME {
                files.push((format!("{folder}{FILE_NAME}"), child.id));
            }
        }
    }
}

fn read_working_copy(repo: &Repo, path: &str) -> Option<Vec<u8>> {
    read_file(&paths::on_disk(repo.root()?, path))
}

/// A blob that a partial clone lacks is not asked for, which would mark every answer as partial.
fn read_blob(repo: &Repo, blob: &Id) -> Option<Vec<u8>> {
    if !repo.has_object(blob) {
        return None;
    }
    repo.blob(blob).content()
}

/// `None` for anything but a regular file of bounded size. Git, too, follows no link here.
fn read_file(file: &Path) -> Option<Vec<u8>> {
    let is_readable = fs::symlink_metadata(file)
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES as u64);
    if !is_readable {
        return None;
    }
    match fs::read(file) {
        Ok(bytes) => Some(bytes),
        Err(error) => {
            tracing::warn!("cannot read {}: {error}", file.display());
            None
        }
    }
}
