//! Reads one fix: its cause, which checks flag the code before and after it, and the edits it made around calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{Catalogue, Check, Habit, Other};
use super::cause::{self, Cause, Class, FileEdits};
use super::today::Today;
use crate::diff::{self, Lines};
use crate::git::Repo;
use crate::model::{Change, Commit, Id, Shape};
use crate::syntax::causes::{Comparison, Edits, Family, Names, Trial};
use crate::view::Scope;

/// No single edit explains a larger fix, so it is not parsed.
const MOST_FILES: usize = 8;
const MOST_LINES: usize = 600;
/// Changed lines of code up to which whatever a fix took away is taken to be its point.
const SMALL: usize = 12;
/// Changed lines of code in a file up to which edits around calls are looked for, and how many names are tried.
const HABIT_LINES: usize = 40;
const HABIT_NAMES: usize = 12;
/// One edit around more calls than this, such as a `try` around a block, is about none of them.
const HABIT_CALLS: usize = 2;

/// A commit that counts as a fix, and the product files that it repaired.
pub struct Fix {
    pub commit: Commit,
    pub files: Vec<Change>,
}

/// A habit, filled in with the names of one repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Learned {
    pub family: &'static str,
    /// Its place in the catalogue.
    pub habit: usize,
    pub call: String,
    pub other: String,
}

/// What a check finds in one file of a fix.
pub struct Tried<C> {
    pub check: C,
    pub path: String,
    pub trial: Trial,
}

pub struct Study<'f> {
    pub fix: &'f Fix,
    pub cause: Cause,
    pub severe: Option<String>,
    /// The catalogue's checks that flag what the fix was about.
    pub checks: Vec<Tried<&'static Check>>,
    pub habits: Vec<Tried<Learned>>,
}

/// A path, with its older and newer text.
type Versions<'f> = (&'f str, Vec<u8>, Vec<u8>);

/// Both versions of each file with rules, or why the fix is judged by its message alone.
fn versions<'f>(repo: &Repo, fix: &'f Fix) -> Result<Vec<Versions<'f>>, &'static str> {
    let known: Vec<&Change> = fix
        .files
        .iter()
        .filter(|file| Family::of(&file.path).is_some())
        .collect();
    if known.is_empty() {
        return Err("there are no syntax rules for its language");
    }
    let too_large = "it is too large for one edit to explain";
    if known.len() > MOST_FILES {
        return Err(too_large);
    }
    let read = |file: &'f Change| {
        Some((
            &*file.path,
            repo.blob(&file.old?).content()?,
            repo.blob(&file.new?).content()?,
        ))
    };
    let versions: Vec<_> = known.into_iter().filter_map(read).collect();
    let hunks = versions
        .iter()
        .flat_map(|(_, old, new)| diff::diff(&Lines::new(old), &Lines::new(new)));
    match hunks.map(|hunk| hunk.old.len() + hunk.new.len()).sum() {
        0 => Err("its files are missing from this clone, or over the size limit"),
        size if size > MOST_LINES => Err(too_large),
        _ => Ok(versions),
    }
}

/// Judges the fix, and hands its compared files to `then`.
fn compare<T>(
    repo: &Repo,
    fix: &Fix,
    then: impl FnOnce(Cause, &[(&str, Comparison<'_>)], &[FileEdits]) -> T,
) -> T {
    let versions = versions(repo, fix);
    let lines: Vec<_> = versions
        .iter()
        .flatten()
        .map(|(path, old, new)| (*path, Lines::new(old), Lines::new(new)))
        .collect();
    let files: Vec<_> = lines
        .iter()
        .filter_map(|(path, old, new)| Some((*path, Comparison::new(path, old, new)?)))
        .collect();
    let edits: Vec<_> = files
        .iter()
        .map(|(_, file)| FileEdits {
            family: file.family(),
            edits: file.edits(),
        })
        .collect();
    let unread = versions.as_ref().err().copied().or(files
        .is_empty()
        .then_some("its files are beyond the limits of parsing"));
    then(
        cause::judge(&fix.commit.message, &edits, unread),
        &files,
        &edits,
    )
}

impl Fix {
    /// `None` when the commit is missing.
    pub fn of(scope: &Scope, id: &Id) -> Option<Fix> {
        let changes = scope
            .facts
            .paired(&*scope.facts.commit_info(id)?)
            .unwrap_or_default();
        let is_repaired = |change: &&Change| {
            change.edited().is_some()
                && scope.is_product_change(change)
                && scope.examine(change).shape == Shape::CodeFix
        };
        Some(Fix {
            commit: scope.repo().commit(id)?,
            files: changes.iter().filter(is_repaired).cloned().collect(),
        })
    }

    pub fn cause(&self, repo: &Repo) -> Cause {
        compare(repo, self, |cause, _, _| cause)
    }

    pub(super) fn study(&self, repo: &Repo, today: &Today<'_>) -> Study<'_> {
        compare(repo, self, |cause, files, edits| {
            let is_small = edits.iter().map(|file| file.edits.size()).sum::<usize>() <= SMALL;
            let severe = cause::severity(&self.commit.message);
            let mut study = Study {
                fix: self,
                cause,
                severe,
                checks: Vec::new(),
                habits: Vec::new(),
            };
            for ((path, file), edits) in files.iter().zip(edits) {
                study.try_checks(path, file, today, is_small);
                if edits.edits.size() <= HABIT_LINES {
                    study.try_habits(path, file, &edits.edits);
                }
            }
            study
        })
    }
}

impl Study<'_> {
    fn try_checks(&mut self, path: &str, file: &Comparison<'_>, today: &Today<'_>, is_small: bool) {
        let site = file.site("");
        for check in Catalogue::get()
            .checks
            .iter()
            .filter(|check| check.family == file.family().name)
        {
            let Some(structure) = &check.structure else {
                continue;
            };
            let known: Option<FxHashSet<String>> = check
                .known
                .as_ref()
                .map(|_| today.known(check, file.newer_text()));
            let trial = site.trial(
                structure,
                &Names {
                    known: known.as_ref(),
                    ..Names::default()
                },
            );
            if trial.near > 0 && check.class == Some(self.cause.class)
                || is_small && trial.is_repair()
            {
                self.checks.push(Tried {
                    check,
                    path: path.to_owned(),
                    trial,
                });
            }
        }
    }

    fn try_habits(&mut self, path: &str, file: &Comparison<'_>, edits: &Edits) {
        let ((added, removed), words, none) =
            (file.calls_changed(), file.words_added(), [String::new()]);
        let habits = &Catalogue::get().habits;
        let Some(any_call) = habits.iter().find(|habit| habit.replaces) else {
            return;
        };
        let fits = |(_, habit): &(usize, &Habit)| {
            (!habit.only_for_class || habit.class == Some(self.cause.class))
                && (habit.needs.is_empty()
                    || edits
                        .list
                        .iter()
                        .any(|edit| habit.needs.contains(&edit.kind)))
        };
        let habits: Vec<(usize, &Habit)> = habits.iter().enumerate().filter(fits).collect();
        let mut found = Vec::new();
        for call in file.calls_near().into_iter().take(2 * HABIT_NAMES) {
            let site = file.site(call.trim_start_matches('.'));
            let is_gone = site
                .trial(
                    &any_call.structure,
                    &Names {
                        call: &call,
                        ..Names::default()
                    },
                )
                .is_repair();
            for &(index, habit) in habits.iter().filter(|(_, habit)| habit.replaces == is_gone) {
                let others = match habit.other {
                    None => &none[..],
                    Some(Other::Added) if habit.replaces && added.len() + removed.len() > 2 => &[],
                    Some(Other::Added) => &added,
                    Some(Other::Removed) => &removed,
                    Some(Other::Word) => &words,
                };
                for other in others.iter().take(HABIT_NAMES) {
                    let trial = site.trial(
                        &habit.structure,
                        &Names {
                            call: &call,
                            other,
                            known: None,
                        },
                    );
                    if trial.is_repair() {
                        let family = file.family().name.as_str();
                        let check = Learned {
                            family,
                            habit: index,
                            call: call.clone(),
                            other: other.clone(),
                        };
                        found.push(Tried {
                            check,
                            path: path.to_owned(),
                            trial,
                        });
                    }
                }
            }
        }
        let mut calls: FxHashMap<(usize, String), FxHashSet<String>> = FxHashMap::default();
        let edit = |check: &Learned| (check.habit, check.other.clone());
        for Tried { check, .. } in &found {
            calls
                .entry(edit(check))
                .or_default()
                .extend(check.call.rsplit('.').next().map(str::to_owned));
        }
        found.retain(|tried| {
            calls
                .get(&edit(&tried.check))
                .is_some_and(|calls| calls.len() <= HABIT_CALLS)
        });
        self.habits.extend(found);
    }

    pub fn is_classified(&self) -> bool {
        self.cause.class != Class::Unclassified
    }
}
