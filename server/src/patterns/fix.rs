//! Loads the files that a fix repaired, parses them, and finds the fix's cause.

use super::cause::{self, Cause};
use crate::diff::{self, Lines};
use crate::facts::Facts;
use crate::history::Scope;
use crate::model::{Change, Commit, Id, Shape};
use crate::store::{Keep, Key};
use crate::syntax::causes::{EditSummary, FileComparison, LanguageFamily};
use crate::threads::catch_panic_in;

/// No single edit explains a fix of more files or changed lines than this, so it is not parsed.
const MAX_FILES: usize = 8;
const MAX_CHANGED_LINES: usize = 600;

/// The likely cause of one commit, or `None` when the commit cannot be read.
pub fn cause_of(scope: &Scope, commit: &Id) -> Option<Cause> {
    let fix = FixCommit::load(scope, commit)?;
    // The config decides which of the commit's files count, so they are part of the key.
    let key = Key::new("cause", &(commit, &fix.files));
    scope.facts.memo(&key, Keep::Always, || {
        catch_panic_in(commit, || fix.parse(&scope.facts, |parsed| parsed.cause))
    })
}

pub(super) struct FixCommit {
    pub commit: Commit,
    /// The product files whose code it changed.
    pub files: Vec<Change>,
}

/// What parsing a fix gives. It has no files if it is judged by its message alone.
pub(super) struct ParsedFix<'a> {
    pub cause: Cause,
    pub files: Vec<ParsedFixFile<'a>>,
}

pub(super) struct ParsedFixFile<'a> {
    pub path: &'a str,
    pub comparison: FileComparison<'a>,
    pub summary: EditSummary,
}

/// Why a fix is judged by its message alone. The text ends the reason of its cause.
#[derive(Clone, Copy, strum::Display)]
enum WhyUnparsed {
    #[strum(to_string = "there are no syntax rules for its language")]
    NoLanguageFamily,
    #[strum(to_string = "it is too large for one edit to explain")]
    TooLarge,
    #[strum(to_string = "its files are missing from this clone, or over the size limit")]
    FilesMissing,
    #[strum(to_string = "its files are beyond the limits of parsing")]
    BeyondParser,
}

/// Both versions of a file, as bytes or as lines.
struct BothVersions<'a, Text> {
    path: &'a str,
    old: Text,
    new: Text,
}

impl FixCommit {
    /// `None` when the clone lacks the commit.
    pub fn load(scope: &Scope, id: &Id) -> Option<FixCommit> {
        let info = scope.facts.commit_info(id)?;
        let mut files = Vec::new();
        // Without its trees, a commit is still judged by its message.
        if let Some(changes) = scope.facts.changes_with_renames(&info) {
            for change in changes.iter() {
                if is_repaired_file(scope, change) {
                    files.push(change.clone());
                }
            }
        }
        Some(FixCommit {
            commit: scope.repo().commit(id)?,
            files,
        })
    }

    /// Parses the fix and hands the result to `read`. It cannot be returned, because the syntax
    /// trees borrow texts that live only during this call.
    pub fn parse<T>(&self, facts: &Facts, read: impl FnOnce(ParsedFix<'_>) -> T) -> T {
        let texts = match self.read_files(facts) {
            Ok(texts) => texts,
            Err(why) => return read(self.unparsed(why)),
        };
        let lines: Vec<_> = texts.iter().map(split_into_lines).collect();
        match parse_files(&lines) {
            Ok(files) => {
                let summaries: Vec<&EditSummary> = files.iter().map(|file| &file.summary).collect();
                let cause = cause::judge(&self.commit.message, &summaries);
                read(ParsedFix { cause, files })
            }
            Err(why) => read(self.unparsed(why)),
        }
    }

    /// Reads the files whose language has syntax rules, and leaves out those that the clone lacks.
    fn read_files(&self, facts: &Facts) -> Result<Vec<BothVersions<'_, Vec<u8>>>, WhyUnparsed> {
        let files: Vec<&Change> = self
            .files
            .iter()
            .filter(|file| LanguageFamily::of(&file.path).is_some())
            .collect();
        if files.is_empty() {
            return Err(WhyUnparsed::NoLanguageFamily);
        }
        if files.len() > MAX_FILES {
            return Err(WhyUnparsed::TooLarge);
        }
        Ok(files
            .into_iter()
            .filter_map(|file| read_versions(facts, file))
            .collect())
    }

    fn unparsed(&self, why: WhyUnparsed) -> ParsedFix<'static> {
        ParsedFix {
            cause: cause::judge_by_message(&self.commit.message, &why.to_string()),
            files: Vec::new(),
        }
    }
}

fn is_repaired_file(scope: &Scope, change: &Change) -> bool {
    change.edited().is_some()
        && scope.is_product_change(change)
        && scope.delta(change).shape == Shape::CodeFix
}

fn read_versions<'a>(facts: &Facts, file: &'a Change) -> Option<BothVersions<'a, Vec<u8>>> {
    let path = &file.path;
    match facts.texts(file) {
        Ok((old, new)) => Some(BothVersions { path, old, new }),
        Err(limit) => {
            tracing::debug!("{path} is not searched for a cause, as {limit}");
            None
        }
    }
}

fn split_into_lines<'a>(file: &'a BothVersions<'a, Vec<u8>>) -> BothVersions<'a, Lines<'a>> {
    BothVersions {
        path: file.path,
        old: Lines::new(&file.old),
        new: Lines::new(&file.new),
    }
}

fn parse_files<'a>(
    files: &'a [BothVersions<'a, Lines<'a>>],
) -> Result<Vec<ParsedFixFile<'a>>, WhyUnparsed> {
    let mut changed_lines = 0;
    for file in files {
        for hunk in diff::diff(&file.old, &file.new) {
            changed_lines += hunk.old.len() + hunk.new.len();
        }
    }
    if changed_lines == 0 {
        return Err(WhyUnparsed::FilesMissing);
    }
    if changed_lines > MAX_CHANGED_LINES {
        return Err(WhyUnparsed::TooLarge);
    }

    let mut parsed = Vec::new();
    for file in files {
        if let Some(comparison) = FileComparison::parse(file.path, &file.old, &file.new) {
            parsed.push(ParsedFixFile {
                path: file.path,
                summary: EditSummary::of(&comparison),
                comparison,
            });
        }
    }
    if parsed.is_empty() {
        return Err(WhyUnparsed::BeyondParser);
    }
    Ok(parsed)
}
