//! Finds the release notes in a tree, by the names of files and folders.

use serde::{Deserialize, Serialize};

use super::headings::is_listed;
use crate::facts::Facts;
use crate::git::Repo;
use crate::model::Id;
use crate::store::{Keep, Key};

/// Deep enough for `packages/@shop/pay/docs/CHANGELOG.md`, without reading every tree of the head.
const MAX_FOLDER_DEPTH: usize = 4;
/// What is found below a folder down to this depth is stored by its tree, so that after a commit
/// only the folders that it changed are searched again.
const MAX_STORED_DEPTH: usize = 1;

/// Names are compared in lower case and by their letters alone, so that `00-RELEASENOTES` and
/// `release_notes` are both "releasenotes".
const FILE_NAME_STARTS: &str = "changelog changes news history releasenotes releases relnotes";
const FOLDER_NAMES: &str = "changelog changelogs changelogd changes changesd news newsd \
    newsfragments releasenotes relnotes releases whatsnew upcomingchanges";
const TEXT_EXTENSIONS: &str = "md markdown mdx rst txt adoc asciidoc rdoc org textile";
/// A fragment may also be YAML, or end in its type, as `12.bugfix` does.
const FRAGMENT_EXTENSIONS: &str = "yaml yml bugfix bug fix fixed security feature added";
/// These hold the notes of other projects, whose numbers mean other pull requests.
const FOREIGN_FOLDERS: &str = "nodemodules vendor vendored thirdparty deps external extern \
    test tests testdata fixtures";
/// Notes in such a folder are those of the package around it.
const DOCUMENTATION_FOLDERS: &str = "doc docs documentation manual site website misc inst github";

#[derive(Serialize, Deserialize)]
pub struct NotesFile {
    pub path: String,
    pub blob: Id,
}

impl NotesFile {
    /// The folder whose changes the file tells of: `packages/pay` for `packages/pay/docs/NEWS`.
    pub fn package(&self) -> String {
        let mut folders: Vec<&str> = self.path.split('/').collect();
        folders.pop();
        let inside = folders.iter().position(|folder| {
            let name = letters_of(folder);
            is_listed(&name, FOLDER_NAMES) || is_listed(&name, DOCUMENTATION_FOLDERS)
        });
        folders.truncate(inside.unwrap_or(folders.len()));
        folders.join("/")
    }

    /// The path below the folder of notes that holds the file, if one does.
    pub fn fragment_name(&self) -> Option<&str> {
        let mut rest = self.path.as_str();
        while let Some((folder, below)) = rest.split_once('/') {
            if is_listed(&letters_of(folder), FOLDER_NAMES) {
                return Some(below);
            }
            rest = below;
        }
        None
    }
}

/// The release notes below the root `tree`, in the order of their paths.
pub fn find_notes(facts: &Facts, tree: Id) -> Vec<NotesFile> {
    find_below(facts, tree, 0)
}

/// The paths start at `tree`, which lies `depth` folders below the root.
fn find_below(facts: &Facts, tree: Id, depth: usize) -> Vec<NotesFile> {
    if depth > MAX_STORED_DEPTH {
        return search_folder(facts, tree, depth);
    }
    let key = Key::new("release notes below", &(tree, depth));
    facts.memo(&key, Keep::ManyRecent, || search_folder(facts, tree, depth))
}

fn search_folder(facts: &Facts, tree: Id, depth: usize) -> Vec<NotesFile> {
    let mut found = Vec::new();
    let Some(children) = facts.repo.list_folder(&tree) else {
        return found;
    };
    for child in children {
        if !child.is_folder {
            // A submodule is listed like a file, but has no blob.
            if is_notes_file(&child.name)
                && let Some(blob) = facts.repo.file_at(&tree, &child.name)
            {
                let path = child.name;
                found.push(NotesFile { path, blob });
            }
            continue;
        }
        let name = letters_of(&child.name);
        let below = if is_listed(&name, FOLDER_NAMES) {
            texts_in(&facts.repo, child.id)
        } else if depth < MAX_FOLDER_DEPTH && !is_listed(&name, FOREIGN_FOLDERS) {
            find_below(facts, child.id, depth + 1)
        } else {
            continue;
        };
        for mut file in below {
            file.path = format!("{}/{}", child.name, file.path);
            found.push(file);
        }
    }
    found
}

fn is_notes_file(name: &str) -> bool {
    // Most names fail here, before anything is allocated.
    let first_letter = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    if !first_letter.starts_with(['c', 'C', 'n', 'N', 'h', 'H', 'r', 'R']) || !is_text(name) {
        return false;
    }
    let letters = letters_of(name);
    FILE_NAME_STARTS
        .split(' ')
        .any(|start| letters.starts_with(start))
}

/// A folder named `news` or `changes` can also hold source code, which is passed over.
fn texts_in(repo: &Repo, tree: Id) -> Vec<NotesFile> {
    let mut found = Vec::new();
    for (path, blob) in repo.files(tree).into_iter().flatten() {
        let name = crate::paths::file_name(&path);
        let has_fragment_extension = name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| is_listed(extension, FRAGMENT_EXTENSIONS));
        if is_text(name) || has_fragment_extension {
            found.push(NotesFile { path, blob });
        }
    }
    found
}

/// `NEWS`, `NEWS.md` and `NEWS-1.2` are text; `news.py` is not.
fn is_text(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else {
        return true;
    };
    extension.starts_with(|c: char| c.is_ascii_digit())
        || is_listed(&extension.to_ascii_lowercase(), TEXT_EXTENSIONS)
}

fn letters_of(name: &str) -> String {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphabetic());
    letters
}
