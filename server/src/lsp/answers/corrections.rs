//! The commands that correct what counts as a fix, and their undoing.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::target::CommandTarget;
use crate::analysis::explain::{Explanation, explain};
use crate::config::{Config, FILE_NAME};
use crate::history::{History, RepositorySettings, Scope};
use crate::ledger::{Fix, View};
use crate::lsp::jobs::correction_log::{self, ConfigChange, CorrectionLog};
use crate::lsp::jobs::fix_lists::{self, CorrectedCommit, Correction, FixList};
use crate::lsp::protocol::extensions::UncountedCommit;
use crate::model::Id;
use crate::model::text::{clip, printable};
use crate::tracking::{Traced, trace_since};

/// A popup is narrow, and what follows the subject matters more.
const MAX_SUBJECT_CHARS: usize = 50;

/// What a correction, or its undoing, has to tell the user.
pub enum CorrectionOutcome {
    Made {
        message: String,
        undo: PendingUndo,
    },
    Undone {
        root: PathBuf,
        message: String,
    },
    UndoFailed {
        message: String,
    },
    /// There is no message for the second half of a double click.
    NothingToDo {
        message: Option<String>,
    },
}

/// What the Undo button of a message runs.
pub struct PendingUndo {
    pub root: PathBuf,
    log: Arc<CorrectionLog>,
    list: FixList,
    commit: Id,
}

impl PendingUndo {
    pub fn run(self) -> CorrectionOutcome {
        match self.log.undo(&self.root, self.list, self.commit) {
            Ok(ConfigChange::Made) => undone(self.root, self.list, self.commit),
            Ok(ConfigChange::NotNeeded) => CorrectionOutcome::NothingToDo {
                message: Some("That has been undone already.".to_owned()),
            },
            Err(error) => CorrectionOutcome::UndoFailed {
                message: format!("Nothing was undone: {error:#}"),
            },
        }
    }
}

/// Marks all commits of the fix's pull request that changed the file. Otherwise the next of them
/// would take its place.
pub fn mark_as_not_a_fix(
    target: &CommandTarget,
    log: &Arc<CorrectionLog>,
) -> Result<CorrectionOutcome> {
    let marked = match target.fix() {
        Ok(found) => found.fix,
        Err(_) if is_marked(target) => return Ok(CorrectionOutcome::NothingToDo { message: None }),
        Err(error) => return Err(error),
    };
    let mut commits = Vec::new();
    if let Some(file) = target.view.file(&target.file.path) {
        for (fix, _) in file.parts {
            if fix.group == marked.group {
                commits.push(corrected(fix));
            }
        }
    }
    // A fix that is older than the window is not in the view.
    if !commits.iter().any(|commit| commit.id == marked.commit) {
        commits.push(corrected(&marked));
    }
    let correction = Correction {
        list: FixList::Never,
        commits,
    };
    let repo = target.view.scope.repo();
    if log.apply(repo, &target.file.root, &correction)? == ConfigChange::NotNeeded {
        return Ok(CorrectionOutcome::NothingToDo { message: None });
    }
    let name = name_of(marked.commit, &marked.subject);
    Ok(CorrectionOutcome::Made {
        message: format!("{name} is marked as not a fix in {FILE_NAME}."),
        undo: PendingUndo {
            root: target.file.root.clone(),
            log: log.clone(),
            list: FixList::Never,
            commit: marked.commit,
        },
    })
}

/// It asks the file on disk, which the view may not have caught up with.
fn is_marked(target: &CommandTarget) -> bool {
    let config = RepositorySettings::read_config(target.view.scope.repo());
    match (config, target.any_commit()) {
        (Ok(config), Ok(commit)) => config.fixes.lists_as_never(&commit.to_string()),
        _ => false,
    }
}

fn corrected(fix: &Fix) -> CorrectedCommit {
    CorrectedCommit {
        id: fix.commit,
        subject: fix.subject.clone(),
    }
}

pub fn undo_not_a_fix(target: &CommandTarget, log: &CorrectionLog) -> Result<CorrectionOutcome> {
    let commit = target.any_commit()?;
    let root = &target.file.root;
    let mut change = log.undo(root, FixList::Never, commit)?;
    if change == ConfigChange::NotNeeded {
        let commits = marked_together(&target.view.scope, &target.file.path, commit);
        change = correction_log::unlist(root, FixList::Never, &commits)?;
    }
    Ok(match change {
        ConfigChange::Made => undone(root.clone(), FixList::Never, commit),
        ConfigChange::NotNeeded => CorrectionOutcome::NothingToDo { message: None },
    })
}

/// The commit, and the others of its pull request that changed the file.
fn marked_together(scope: &Scope, path: &str, commit: Id) -> Vec<Id> {
    let mut commits = vec![commit];
    let history = History::of(scope);
    let Some(node) = history.graph.find(&commit) else {
        return commits;
    };
    if history.branch(node).is_none_or(|branch| branch.is_long) {
        return commits;
    }
    let members = history.branch_members(node);
    for change in trace_since(scope, path, Traced::FileCode, scope.since()) {
        let other = history.graph.find(&change.commit);
        if other.is_some_and(|other| members.contains(&other)) {
            commits.push(change.commit);
        }
    }
    commits
}

fn undone(root: PathBuf, list: FixList, commit: Id) -> CorrectionOutcome {
    let hash = commit.short();
    let message = match list {
        FixList::Always => format!("{hash} is no longer listed as a fix."),
        FixList::Never => format!("{hash} is no longer marked as not a fix."),
    };
    CorrectionOutcome::Undone { root, message }
}

/// A commit that no config can make a fix is refused. One that only misses today's numbers, as by
/// its age, is listed, since undoing it is still worth a warning.
pub fn count_as_fix(target: &CommandTarget, log: &Arc<CorrectionLog>) -> Result<CorrectionOutcome> {
    let scope = &target.view.scope;
    let id = target.any_commit()?;
    let Some(commit) = scope.facts.commit_info(&id) else {
        bail!("The commit {} cannot be read.", id.short());
    };
    let name = name_of(id, &commit.subject);
    if target.view.fixes().any(|fix| fix.commit == id) && !is_marked(target) {
        let message = Some(format!("{name} already counts as a fix."));
        return Ok(CorrectionOutcome::NothingToDo { message });
    }
    let subject = commit.subject.clone();
    let correction = Correction {
        list: FixList::Always,
        commits: vec![CorrectedCommit { id, subject }],
    };
    let verdict = verdict_after(scope, &correction, id)?;
    let listed = format!("{name} is listed as a fix in {FILE_NAME}");
    let message = match &verdict.obstacle {
        Some(obstacle) if !verdict.fix => bail!("{name} cannot count as a fix: {obstacle}."),
        Some(obstacle) => format!("{listed}, but adds to no count: {obstacle}."),
        None => format!("{listed}, and counts now."),
    };
    let root = target.file.root.clone();
    if log.apply(scope.repo(), &root, &correction)? == ConfigChange::NotNeeded {
        let message = Some(message);
        return Ok(CorrectionOutcome::NothingToDo { message });
    }
    let undo = PendingUndo {
        root,
        log: log.clone(),
        list: FixList::Always,
        commit: id,
    };
    Ok(CorrectionOutcome::Made { message, undo })
}

/// What `fixlens explain` would say of `commit` once the config has the correction.
fn verdict_after(scope: &Scope, correction: &Correction, commit: Id) -> Result<Explanation> {
    let config = fix_lists::with_correction(scope.config.source.as_bytes(), correction)?;
    let settings = RepositorySettings {
        config: Arc::new(Config::parse(&config)?),
        ..scope.settings()
    };
    let corrected = Scope::new(scope.facts.clone(), settings, &scope.options)?;
    Ok(explain(&corrected, &[commit.to_string()])?.remove(0))
}

fn name_of(commit: Id, subject: &str) -> String {
    let subject = clip(subject, MAX_SUBJECT_CHARS);
    format!("\"{subject}\" ({})", commit.short())
}

/// The commits of the window that changed the file and do not count, newest first. Merges and the
/// commit that added the file are left out, since neither can be a fix of it.
pub fn uncounted_commits(view: &View, path: &str) -> Vec<UncountedCommit> {
    let scope = &view.scope;
    let counted: FxHashSet<Id> = view.fixes().map(|fix| fix.commit).collect();
    let mut commits = Vec::new();
    for change in trace_since(scope, path, Traced::FileCode, scope.clock.window_start()) {
        let info = scope.facts.commit_info(&change.commit);
        let is_merge = info.is_some_and(|info| info.is_merge());
        if !is_merge && !change.is_addition && !counted.contains(&change.commit) {
            commits.push(UncountedCommit {
                commit: change.commit,
                subject: printable(&change.subject).into_owned(),
                age: scope.clock.age(change.time).to_string(),
            });
        }
    }
    commits
}
