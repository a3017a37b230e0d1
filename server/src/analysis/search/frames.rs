//! Places the frames of a stack trace in today's files, and leaves out those of other code.
//!
//! A trace comes from another machine, so only the end of a path can agree:
//! `/srv/app/shop/pay.py` is `src/shop/pay.py`. But `node_modules/express/lib/router.js` is not
//! `lib/router.js`, unless this repository is Express.

use anyhow::Result;

use super::corpus::{SearchCorpus, SearchedFile, without_extension};
use super::declarations::Declarations;
use crate::evidence::remote_repository_names;
use crate::history::Scope;
use crate::message::stack_trace::StackFrame;
use crate::paths;

/// Deeper frames are those of a framework or of a recursion.
const MAX_FRAMES: usize = 200;
/// A frame that fits more files than this says nothing.
const MAX_FILES_OF_FRAME: usize = 3;

/// What follows one of these in a path is an installed package or a language's own library.
const INSTALL_FOLDERS: &[&str] = &[
    "/node_modules/",
    "/site-packages/",
    "/dist-packages/",
    "/gems/",
    "/vendor/",
    "/pkg/mod/",
    "/registry/src/",
    "/rustc/",
    "/rustlib/",
    "/lib/python",
    "/Lib/",
    "/lib/ruby/",
    "/go/src/github.com/",
    "/usr/include/",
    "/node:",
];
/// The first folders of the JVM's own classes.
const JVM_LIBRARY: &[&str] = &["java", "javax", "jdk", "sun", "kotlin", "scala", "android"];
/// Those of Go's library that traces often pass through. They come first in a path, or after `src`.
const GO_LIBRARY: &[&str] = &[
    "bufio", "bytes", "crypto", "database", "encoding", "fmt", "io", "net", "os", "reflect",
    "runtime", "sync", "testing",
];
/// The files into which bundlers join many sources.
const BUNDLE_ENDINGS: &[&str] = &[".js", ".mjs", ".cjs"];

pub(super) struct FramePlace {
    /// A position in the corpus's files.
    pub file: usize,
    pub function_name: Option<String>,
    /// The fixed functions that the frame is in, as positions in the corpus's functions.
    pub functions: Vec<usize>,
    /// 1 for the innermost frame of the repository, a half for the next, and so on.
    pub weight: f64,
}

pub(super) fn place_frames(
    scope: &Scope,
    corpus: &SearchCorpus,
    frames: &[StackFrame],
) -> Result<Vec<FramePlace>> {
    if frames.is_empty() {
        return Ok(Vec::new());
    }
    let placer = FramePlacer {
        scope,
        corpus,
        declarations: Declarations::of(scope, corpus, frames)?,
        project_names: project_names(scope),
    };
    let mut places: Vec<FramePlace> = Vec::new();
    let mut depth = 0.0;
    for frame in frames.iter().take(MAX_FRAMES) {
        let mut files = placer.files_of(frame);
        if files.len() > MAX_FILES_OF_FRAME {
            continue;
        }
        let share = 1.0 / files.len() as f64;
        files.retain(|file| !is_placed(&places, *file, frame));
        if !files.is_empty() {
            depth += 1.0;
        }
        for file in files {
            places.push(FramePlace {
                file,
                function_name: frame.function.clone(),
                functions: placer.functions_of(frame, file),
                weight: share / depth,
            });
        }
    }
    Ok(places)
}

fn is_placed(places: &[FramePlace], file: usize, frame: &StackFrame) -> bool {
    places
        .iter()
        .any(|place| place.file == file && place.function_name == frame.function)
}

/// The names under which this repository may be installed, in lower case.
fn project_names(scope: &Scope) -> Vec<String> {
    let mut names = remote_repository_names(scope.repo());
    if let Some(folder) = scope.repo().root().and_then(|root| root.file_name()) {
        names.push(folder.to_string_lossy().to_lowercase());
    }
    names
}

struct FramePlacer<'a> {
    scope: &'a Scope,
    corpus: &'a SearchCorpus,
    declarations: Declarations<'a>,
    project_names: Vec<String>,
}

impl FramePlacer<'_> {
    fn files_of(&self, frame: &StackFrame) -> Vec<usize> {
        let Some(path) = &frame.path else {
            return self.files_by_function(frame);
        };
        let files = self.files_by_path(frame, path);
        // Short names, such as `run`, are in every program.
        let long_name = frame
            .function
            .as_deref()
            .filter(|name| has_several_parts(name));
        let Some(name) = long_name else {
            return files;
        };
        if !files.is_empty() {
            return files;
        }
        let mut files = Vec::new();
        if BUNDLE_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
            files = self.files_with_function(name, name);
        } else if frame.owner.is_some() {
            // The class has moved to another file, or Android has called a Kotlin file `.java`.
            files = self.files_by_function(frame);
        }
        files.retain(|file| !self.is_of_other_package(path, &self.corpus.files[*file]));
        files
    }

    /// The files whose paths share the longest end with the frame's.
    fn files_by_path(&self, frame: &StackFrame, path: &str) -> Vec<usize> {
        let path = path.trim_start_matches("./");
        let name = paths::file_name(path);
        let mut best = Vec::new();
        let mut longest = 1;
        for (position, file) in self.corpus.files.iter().enumerate() {
            if !file.path.ends_with(name) {
                continue;
            }
            let shared = shared_end(path, &file.path);
            if shared < longest || self.is_of_other_package(path, file) {
                continue;
            }
            let is_whole = path == name || file.path == name;
            if shared == 1 && !is_whole && !self.has_function(file, frame) {
                continue;
            }
            if shared > longest {
                longest = shared;
                best.clear();
            }
            best.push(position);
        }
        if let Some(exact) = best.iter().find(|at| self.corpus.files[**at].path == path) {
            return vec![*exact];
        }
        if best.len() > 1 && frame.function.is_some() {
            best.retain(|file| self.has_function(&self.corpus.files[*file], frame));
        }
        best
    }

    /// Whether `path` is in an installed package that is neither this project nor one of the
    /// folders of `file`.
    fn is_of_other_package(&self, path: &str, file: &SearchedFile) -> bool {
        if let Some(in_library) = path_in_library(path) {
            return !file.path.ends_with(in_library);
        }
        let path = format!("/{path}");
        let Some(installed) = after_install_folder(&path) else {
            return false;
        };
        let folders = installed
            .rsplit_once('/')
            .map_or("", |(folders, _)| folders);
        let packages: Vec<String> = folders.split('/').map(package_name).collect();
        if packages
            .iter()
            .any(|name| self.project_names.contains(name))
        {
            return false;
        }
        let mut own_folders = file.path.split('/');
        !own_folders.any(|folder| folder.eq_ignore_ascii_case(&packages[0]))
    }

    /// Whether the file's text has the name of the frame's function.
    fn has_function(&self, file: &SearchedFile, frame: &StackFrame) -> bool {
        let Some(name) = &frame.function else {
            return false;
        };
        match self.scope.facts.blob_text(&file.path, file.blob) {
            Ok(text) => String::from_utf8_lossy(&text)
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == name.trim_end_matches(['?', '!', '='])),
            Err(limit) => {
                tracing::debug!("cannot look for {name} in {}: {limit}", file.path);
                false
            }
        }
    }

    /// For a frame without a path, as in a release build.
    fn files_by_function(&self, frame: &StackFrame) -> Vec<usize> {
        let Some(name) = &frame.function else {
            return Vec::new();
        };
        let Some(owner) = &frame.owner else {
            return self.files_with_function(name, name);
        };
        let owner = owner.rsplit(['.', ':', '\\']).next().unwrap_or(owner);
        let mut files = self.files_with_function(name, &format!("{owner}.{name}"));
        if !files.is_empty() {
            return files;
        }
        for (position, file) in self.corpus.files.iter().enumerate() {
            let stem = without_extension(paths::file_name(&file.path));
            if stem.eq_ignore_ascii_case(owner) && self.has_function(file, frame) {
                files.push(position);
            }
        }
        files
    }

    /// The files that have this function. Those of fixed functions are known without a parse.
    fn files_with_function(&self, name: &str, qualified: &str) -> Vec<usize> {
        let mut files = Vec::new();
        for function in &self.corpus.functions {
            if function.symbol.name == name && function.symbol.is_called(qualified) {
                files.push(function.file);
            }
        }
        if files.is_empty() {
            return self.declarations.files_declaring(name, qualified);
        }
        files.dedup();
        files
    }

    /// A name outlasts edits, so the line is asked only when the frame has no name.
    fn functions_of(&self, frame: &StackFrame, file: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for (position, function) in self.corpus.functions.iter().enumerate() {
            let symbol = &function.symbol;
            let fits = match (&frame.function, frame.line) {
                (Some(name), _) => symbol.name == *name,
                (None, Some(line)) => {
                    symbol.kind.is_callable() && symbol.contains_line(line.saturating_sub(1))
                }
                (None, None) => false,
            };
            if function.file == file && fits {
                found.push(position);
            }
        }
        found
    }
}

fn has_several_parts(name: &str) -> bool {
    name.chars()
        .skip(1)
        .any(|letter| letter == '_' || letter.is_uppercase())
}

/// How many names two paths share at their ends.
fn shared_end(one: &str, other: &str) -> usize {
    let pairs = one.rsplit('/').zip(other.rsplit('/'));
    pairs.take_while(|(one, other)| one == other).count()
}

/// `net/http/server.go` for that file of Go's library, wherever it is installed.
fn path_in_library(path: &str) -> Option<&str> {
    let (library, rest) = if path.ends_with(".go") {
        let after_src = path.rsplit_once("/src/").map_or(path, |(_, rest)| rest);
        (GO_LIBRARY, after_src)
    } else {
        (JVM_LIBRARY, path)
    };
    let (first_folder, _) = rest.split_once('/')?;
    library.contains(&first_folder).then_some(rest)
}

/// The rest of a path after its last install folder, if it has one.
fn after_install_folder(path: &str) -> Option<&str> {
    let ends = INSTALL_FOLDERS
        .iter()
        .filter_map(|folder| Some(path.rfind(folder)? + folder.len()));
    Some(&path[ends.max()?..])
}

/// `rack` for `rack-3.0.1` and for `rack@v3`.
fn package_name(folder: &str) -> String {
    for (offset, separator) in folder.match_indices(['-', '@']) {
        let rest = &folder[offset + 1..];
        if offset > 0 && (separator == "@" || rest.starts_with(|next: char| next.is_ascii_digit()))
        {
            return folder[..offset].to_lowercase();
        }
    }
    folder.to_lowercase()
}
