//! A pull request's description and diff: from `gh`, or from its commit whenever `gh` cannot answer.

mod landed;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::Serialize;

use super::gh;
use super::links::Forge;
use crate::history::Scope;
use crate::model::text::{count, plain};
use crate::model::{Commit, Id, timestamp};

pub struct Request {
    pub number: u32,
    /// Only the files whose path holds this text.
    pub file: Option<String>,
    /// 0 for all.
    pub max_lines: usize,
    pub no_diff: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Gh,
    Commit,
}

#[derive(Serialize, JsonSchema)]
pub struct PullRequest {
    pub number: u32,
    pub title: String,
    pub body: String,
    pub url: Option<String>,
    pub state: Option<String>,
    pub merged_at: Option<String>,
    /// Where the description comes from.
    pub source: Source,
    /// The merge or squash commit, when anything was read from it.
    pub commit: Option<Id>,
    /// The files of the diff, before any cut.
    pub files: Vec<String>,
    pub diff: Option<String>,
    /// How long the diff is, before any cut.
    pub diff_lines: usize,
    pub truncated: bool,
    /// What was cut or could not be read, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// Each file's path with its part of the diff.
type Patches = Vec<(String, String)>;

fn split_by_file(diff: &str) -> Patches {
    let mut patches = Patches::new();
    for line in diff.split_inclusive('\n') {
        let names = line
            .strip_prefix("diff --git ")
            .map(|names| names.trim_end().replace('"', ""));
        if names.is_some() || patches.is_empty() {
            let path = names
                .as_deref()
                .and_then(|names| names.rsplit_once(" b/"))
                .map_or("", |(_, path)| path);
            patches.push((path.to_owned(), String::new()));
        }
        patches
            .last_mut()
            .into_iter()
            .for_each(|(_, patch)| patch.push_str(line));
    }
    patches
}

/// `None` when the clone lacks the commit's parent or trees.
fn patches_of(scope: &Scope, commit: &Commit) -> Option<Patches> {
    let changes = scope.facts.paired(&*scope.facts.commit_info(&commit.id)?)?;
    Some(
        changes
            .iter()
            .map(|change| (change.path.clone(), landed::patch(&scope.facts, change)))
            .collect(),
    )
}

impl PullRequest {
    fn of(number: u32, told: gh::PullRequest, source: Source) -> PullRequest {
        let gh::PullRequest {
            title,
            body,
            url,
            state,
            merged_at,
        } = told;
        let (commit, files, diff, note) = (None, Vec::new(), None, None);
        PullRequest {
            number,
            title,
            body,
            url,
            state,
            merged_at,
            source,
            commit,
            files,
            diff,
            diff_lines: 0,
            truncated: false,
            note,
        }
    }

    fn remark(&mut self, sentence: String) {
        self.note = Some(
            self.note
                .take()
                .map_or(sentence.clone(), |earlier| format!("{earlier} {sentence}")),
        );
    }

    fn add_diff(&mut self, mut patches: Patches, request: &Request) {
        let all = patches.len();
        if let Some(wanted) = &request.file {
            patches.retain(|(path, _)| path.contains(wanted));
            if patches.is_empty() {
                self.remark(format!(
                    "None of its {} has {:?} in its path.",
                    count(all, "file"),
                    plain(wanted)
                ));
            }
        }
        let lines = || {
            patches
                .iter()
                .flat_map(|(_, patch)| patch.split_inclusive('\n'))
        };
        let most = if request.max_lines == 0 {
            usize::MAX
        } else {
            request.max_lines
        };
        (self.diff_lines, self.diff) = (lines().count(), Some(lines().take(most).collect()));
        self.files = patches.into_iter().map(|(path, _)| path).collect();
        self.truncated = self.diff_lines > most;
        if self.truncated {
            let whole = self.diff_lines;
            self.remark(format!("The diff is truncated: cut at {most} of {whole} lines; --max-lines 0 gives all, and --file picks files."));
        }
    }
}

pub fn pull_request(scope: &Scope, request: &Request) -> Result<PullRequest> {
    let (number, folder) = (
        request.number,
        scope.repo().root().unwrap_or(scope.repo().git_dir()),
    );
    let (mut answer, mut commit) = match gh::pull_request(folder, number.into()) {
        Ok(told) => (PullRequest::of(number, told, Source::Gh), None),
        Err(failure) => {
            let (commit, title, body) = landed::find(scope, number).ok_or_else(|| {
                anyhow!(
                    "no merge or squash commit here names pull request #{number}, and {failure}"
                )
            })?;
            let (state, merged_at) = (Some("MERGED".to_owned()), Some(timestamp(commit.time)));
            let url = Forge::of(scope).map(|forge| forge.pull_request(number).url);
            let mut answer = PullRequest::of(
                number,
                gh::PullRequest {
                    title,
                    body,
                    url,
                    state,
                    merged_at,
                },
                Source::Commit,
            );
            answer.remark(format!(
                "Read from commit {}, as {failure}.",
                commit.id.short()
            ));
            (answer, Some(commit))
        }
    };
    if !request.no_diff {
        let mut patches = None;
        match commit.is_none().then(|| gh::diff(folder, number.into())) {
            Some(Ok(diff)) => patches = Some(split_by_file(&diff)),
            Some(Err(failure)) => {
                commit = landed::find(scope, number).map(|found| found.0);
                let outcome = commit
                    .as_ref()
                    .map_or("There is no diff".to_owned(), |own| {
                        format!("The diff is commit {}'s", own.id.short())
                    });
                answer.remark(format!("{outcome}, as {failure}."));
            }
            None => {}
        }
        match patches.or_else(|| patches_of(scope, commit.as_ref()?)) {
            Some(patches) => answer.add_diff(patches, request),
            None if commit.is_some() => answer.remark(
                "This clone lacks what that commit changed; fetch more history.".to_owned(),
            ),
            None => {}
        }
    }
    Ok(PullRequest {
        commit: commit.map(|commit| commit.id),
        ..answer
    })
}
