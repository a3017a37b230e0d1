//! The answer of `fixlens explain`: each verdict on a commit, with its reasons.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting. A
//! *ruling* is the decision on one candidate.

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::candidacy::candidacy_reasons;
use super::files::{ExplainedFile, explain_files};
use super::not_counted::{CHANGES_MISSING, why_fix_is_not_counted};
use crate::facts::CommitInfo;
use crate::history::{History, Node, Scope};
use crate::message::DiffSize;
use crate::model::{Id, Shape, text, timestamp};
use crate::verdicts::{self, Candidates, FilesToRead, Ruling};

#[derive(Serialize, JsonSchema)]
pub struct Explanation {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// Its message, or its pull request's title, says that it corrects wrong behaviour.
    pub candidate: bool,
    pub shape: Shape,
    /// It is a candidate that changes product code, at any age.
    pub fix: bool,
    /// It is in today's numbers.
    pub counted: bool,
    pub reasons: Vec<String>,
    pub files: Vec<ExplainedFile>,
    /// What may tip an unclear message.
    #[schemars(skip)]
    pub diff_size: Option<DiffSize>,
    /// Why a candidate does not count. It is also the last of the reasons.
    #[serde(skip)]
    pub obstacle: Option<String>,
}

/// Explains each of the commits that `specs` name, in order.
pub fn explain(scope: &Scope, specs: &[String]) -> Result<Vec<Explanation>> {
    let mut commits = Vec::new();
    for spec in specs {
        commits.push(read_commit(scope, spec)?);
    }
    // A commit from before the window needs the graph too, to find its pull request.
    let since = commits
        .iter()
        .map(|commit| commit.time)
        .fold(scope.since(), i64::min);
    let history = History::since(scope, since);
    let candidates = Candidates::new(&history);
    let rulings = rule_on_window_if_needed(&candidates, &commits);
    Ok(commits
        .par_iter()
        .map(|commit| explain_commit(&candidates, &rulings, commit))
        .collect())
}

fn read_commit(scope: &Scope, spec: &str) -> Result<Arc<CommitInfo>> {
    let id = scope.repo().resolve(spec)?.id;
    let commit = scope.facts.commit_info(&id);
    commit.with_context(|| format!("commit {} cannot be read", text::printable(spec)))
}

/// Whether a candidate counts depends on the others: one may be its copy or belong to its branch.
/// Ruling on all of them is costly, so it is done only if one of them is asked about.
fn rule_on_window_if_needed(candidates: &Candidates<'_>, asked: &[Arc<CommitInfo>]) -> Vec<Ruling> {
    let history = candidates.history();
    let mut in_window: Vec<Node> = history.commits();
    in_window.retain(|&node| history.commit(node).time >= history.scope.since());
    for &node in &in_window {
        let id = history.commit(node).id;
        if asked.iter().any(|commit| commit.id == id) && candidates.contains(node) {
            return verdicts::rule(candidates, &candidates.among(&in_window), FilesToRead::All);
        }
    }
    Vec::new()
}

fn explain_commit(
    candidates: &Candidates<'_>,
    rulings: &[Ruling],
    commit: &CommitInfo,
) -> Explanation {
    let history = candidates.history();
    let scope = history.scope;
    let claim = match history.graph.find(&commit.id) {
        Some(node) => candidates.claim(node),
        None => verdicts::own_claim(scope, commit),
    };
    let is_candidate = claim.is_some();
    let changes = CommitChanges::read(history, commit);

    let mut reasons = candidacy_reasons(candidates, commit, claim, changes.diff_size.as_ref());
    // One note names the remedy for all the files.
    if let Some(note) = changes.files.iter().find_map(|file| file.note.clone()) {
        reasons.push(note);
    }
    let mut obstacle = None;
    if is_candidate {
        obstacle = changes
            .why_no_fix
            .or_else(|| why_fix_is_not_counted(history, rulings, commit));
    }
    if let Some(reason) = &obstacle {
        reasons.push(format!("not counted: {reason}"));
    }
    Explanation {
        commit: commit.id,
        date: timestamp(commit.time),
        subject: commit.subject.clone(),
        candidate: is_candidate,
        shape: changes.shape,
        fix: is_candidate && changes.shape == Shape::CodeFix,
        counted: is_candidate && obstacle.is_none(),
        reasons,
        files: changes.files,
        diff_size: changes.diff_size,
        obstacle,
    }
}

/// What a commit changed.
struct CommitChanges {
    files: Vec<ExplainedFile>,
    shape: Shape,
    diff_size: Option<DiffSize>,
    /// Why these changes cannot be a fix, whatever the message says.
    why_no_fix: Option<String>,
}

impl CommitChanges {
    fn read(history: &History<'_>, commit: &CommitInfo) -> CommitChanges {
        let scope = history.scope;
        if commit.is_merge() {
            let why = "a merge is no fix itself; the commits that it brought in can be";
            let no_diff_size = None;
            return CommitChanges::without_files(why, no_diff_size);
        }
        let diff_size = verdicts::diff_size(scope, commit);
        let changes = match history.graph.find(&commit.id) {
            Some(node) => history.changes_with_renames(node),
            None => scope.facts.changes_with_renames(commit),
        };
        let Some(changes) = changes else {
            let why = if commit.is_boundary {
                "it is the edge of a shallow clone, so what it changed is unknown"
            } else {
                CHANGES_MISSING
            };
            return CommitChanges::without_files(why, diff_size);
        };
        let files = explain_files(scope, &changes);
        if files.is_empty() && !changes.is_empty() {
            return CommitChanges::without_files("it changes only ignored paths", diff_size);
        }
        // Shapes are ordered, and product code comes first.
        let shape = files
            .iter()
            .map(|file| file.shape)
            .min()
            .unwrap_or(Shape::Empty);
        let why_no_fix = match shape {
            Shape::CodeFix => None,
            other => Some(format!(
                "it changes no product code, only {}",
                other.description()
            )),
        };
        CommitChanges {
            files,
            shape,
            diff_size,
            why_no_fix,
        }
    }

    fn without_files(why: &str, diff_size: Option<DiffSize>) -> CommitChanges {
        CommitChanges {
            files: Vec::new(),
            shape: Shape::Empty,
            diff_size,
            why_no_fix: Some(why.to_owned()),
        }
    }
}
