//! Traces a file or a symbol back through all of history, to the commit that added it.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::file_step::change_from_parent;
use super::resemblance::namesakes;
use super::symbol_step::{Direction, Signature, SymbolFate, SymbolStep};
use crate::diff;
use crate::facts::{Facts, GeneratedHeader};
use crate::history::{Scope, subtree_folder, under_folder};
use crate::message;
use crate::model::{Change, Commit, Id, Shape, Symbol};
use crate::store::Keep;

/// A commit that changed the code, name or place of what is traced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedCommit {
    pub commit: Id,
    pub time: i64,
    pub subject: String,
    /// The file's path after the commit.
    pub path: String,
    /// The folder that the commit's repository was merged in under. It is empty for most commits.
    pub imported_under: String,
    pub is_addition: bool,
}

/// What is traced in a file.
#[derive(Clone, Serialize)]
pub enum Traced {
    /// The file, with every change to it. Nothing is parsed, so this is the quickest.
    FileContents,
    /// The file, without the changes to its comments and layout alone.
    FileCode,
    Symbol(Symbol),
}

/// The traced file or symbol, as one commit has it.
#[derive(Clone)]
struct TracedCode {
    path: String,
    blob: Id,
    traced: Traced,
}

/// The traced code as a parent has it.
struct CodeInParent {
    parent: Commit,
    code: TracedCode,
    /// The child has it with other code, under another name or in another place.
    is_changed: bool,
}

/// Every commit that changed the code, name or place of a file of the head, or of a symbol in it,
/// newest first.
pub fn trace(scope: &Scope, path: &str, traced: Traced) -> Vec<TracedCommit> {
    let key = scope.key("trace", &(path, &traced));
    scope.facts.memo(&key, Keep::ManyRecent, || {
        trace_since(scope, path, traced, i64::MIN)
    })
}

/// Like [`trace`], but it follows no commit from before the time `since`.
pub fn trace_since(scope: &Scope, path: &str, traced: Traced, since: i64) -> Vec<TracedCommit> {
    let mut queue = TraceQueue::default();
    if let Some(head) = &scope.head
        && let Some(commit) = scope.repo().commit(&head.id)
        && let Some(blob) = scope.blob(path)
    {
        let code = TracedCode {
            path: path.to_owned(),
            blob,
            traced,
        };
        queue.push(commit, code);
    }
    let mut found = Vec::new();
    let mut import_folders: FxHashMap<Id, String> = FxHashMap::default();
    while let Some((commit, code)) = queue.pop_newest() {
        if commit.time < since {
            break;
        }
        let imported_under = import_folders.remove(&commit.id).unwrap_or_default();
        let sources = sources_of(&scope.facts, &commit, &code);
        if is_changed_by(&scope.facts, &commit, &code, &sources)
            && commit.time <= scope.clock.until()
        {
            found.push(TracedCommit {
                commit: commit.id,
                time: commit.time,
                subject: message::shown_subject(&commit),
                path: code.path.clone(),
                imported_under: imported_under.clone(),
                is_addition: sources.is_empty(),
            });
        }
        for source in sources {
            let mut folder = imported_under.clone();
            if source.code.path != code.path
                && let Some(info) = scope.facts.commit_info(&commit.id)
            {
                let inner = subtree_folder(&scope.facts, &info, &source.parent.id);
                folder = under_folder(&folder, &inner);
            }
            import_folders.entry(source.parent.id).or_insert(folder);
            queue.push(source.parent, source.code);
        }
    }
    found
}

/// The commits still to be looked at. Each is taken once, however many children lead to it.
#[derive(Default)]
struct TraceQueue {
    seen: FxHashSet<Id>,
    /// The time and id of each waiting commit, the newest on top.
    by_time: BinaryHeap<(i64, Id)>,
    waiting: FxHashMap<Id, (Commit, TracedCode)>,
}

impl TraceQueue {
    fn push(&mut self, commit: Commit, code: TracedCode) {
        if self.seen.insert(commit.id) {
            self.by_time.push((commit.time, commit.id));
            self.waiting.insert(commit.id, (commit, code));
        }
    }

    fn pop_newest(&mut self) -> Option<(Commit, TracedCode)> {
        let (_time, id) = self.by_time.pop()?;
        self.waiting.remove(&id)
    }
}

/// The parents that the code came from. As in `git log`, one that has it unchanged stands alone.
fn sources_of(facts: &Facts, commit: &Commit, code: &TracedCode) -> Vec<CodeInParent> {
    let repo = &facts.repo;
    let parents: Vec<Commit> = commit
        .parents
        .iter()
        .filter_map(|id| repo.commit(id))
        .collect();
    for parent in &parents {
        if repo.file_at(&parent.tree, &code.path) == Some(code.blob) {
            let parent = parent.clone();
            return vec![CodeInParent {
                parent,
                code: code.clone(),
                is_changed: false,
            }];
        }
    }
    let mut sources = Vec::new();
    for parent in parents {
        let Some(source) = find_in_parent(facts, commit, parent, code) else {
            continue;
        };
        if !source.is_changed {
            return vec![source];
        }
        sources.push(source);
    }
    sources
}

/// `None` when the parent lacks the code.
fn find_in_parent(
    facts: &Facts,
    commit: &Commit,
    parent: Commit,
    code: &TracedCode,
) -> Option<CodeInParent> {
    let info = facts.commit_info(&commit.id)?;
    let change = change_from_parent(facts, &info, &parent.id, &code.path, code.blob)?;
    let is_file_renamed = change.renamed_from.is_some();
    let Traced::Symbol(symbol) = &code.traced else {
        let ignores_cosmetics = matches!(code.traced, Traced::FileCode);
        let code = TracedCode::before(&change, code.traced.clone())?;
        let is_changed = is_file_renamed || !ignores_cosmetics || !is_cosmetic(facts, &change);
        return Some(CodeInParent {
            parent,
            code,
            is_changed,
        });
    };
    let delta = facts.file_delta(&change, GeneratedHeader::Ignore);
    let step = SymbolStep {
        facts,
        // What a merge seems to move, one of its sides has moved before.
        commit: if commit.is_merge() { None } else { Some(&info) },
        change: &change,
        delta: &delta,
        direction: Direction::Back,
    };
    match step.take(symbol, Signature::MustMatch) {
        SymbolFate::Untouched => {
            let code = TracedCode::before(&change, Traced::Symbol(symbol.clone()))?;
            Some(CodeInParent {
                parent,
                code,
                is_changed: is_file_renamed,
            })
        }
        SymbolFate::Edited { counterpart, edit } => {
            let is_renamed = counterpart.qualified_name != symbol.qualified_name;
            let is_edited = edit.code_changed || edit.member_changed || is_renamed;
            let code = TracedCode::before(&change, Traced::Symbol(counterpart.clone()))?;
            Some(CodeInParent {
                parent,
                code,
                is_changed: is_edited || is_file_renamed,
            })
        }
        SymbolFate::Moved(moved) => {
            let blob = facts.repo.file_at(&parent.tree, &moved.from)?;
            let code = TracedCode {
                path: moved.from,
                blob,
                traced: Traced::Symbol(moved.old),
            };
            Some(CodeInParent {
                parent,
                code,
                is_changed: true,
            })
        }
        SymbolFate::Absent => None,
    }
}

fn is_cosmetic(facts: &Facts, change: &Change) -> bool {
    matches!(
        facts.file_delta(change, GeneratedHeader::Ignore).shape,
        Shape::CommentOnly | Shape::FormatOnly | Shape::Empty
    )
}

impl TracedCode {
    /// `traced` in the file as it was before `change`. `None` when the change adds the file.
    fn before(change: &Change, traced: Traced) -> Option<TracedCode> {
        Some(TracedCode {
            path: change.old_path().to_owned(),
            blob: change.old?,
            traced,
        })
    }
}

/// Whether the commit itself added or changed the code.
fn is_changed_by(
    facts: &Facts,
    commit: &Commit,
    code: &TracedCode,
    sources: &[CodeInParent],
) -> bool {
    if commit.is_boundary {
        return false; // What the edge of a shallow clone changed is unknown.
    }
    match sources {
        [] => true,
        [only] => only.is_changed,
        _ => merge_writes_own_line(facts, code, sources),
    }
}

/// A merge that only combines the changes of its sides makes none itself. One that settles a
/// conflict can write a line that no side has.
fn merge_writes_own_line(facts: &Facts, code: &TracedCode, sides: &[CodeInParent]) -> bool {
    let Some(mut own_lines) = line_hashes(facts, code) else {
        return false;
    };
    for side in sides {
        let Some(lines) = line_hashes(facts, &side.code) else {
            return false;
        };
        own_lines.retain(|line| !lines.contains(line));
    }
    !own_lines.is_empty()
}

/// `None` when the code cannot be read.
fn line_hashes(facts: &Facts, code: &TracedCode) -> Option<FxHashSet<u64>> {
    let text = facts.blob_text(&code.path, code.blob).ok()?;
    let mut source = text.as_slice();
    if let Traced::Symbol(symbol) = &code.traced {
        // Its position is that of the last version that edited it, so it is looked up anew.
        let namesakes = namesakes(facts, &code.path, code.blob, symbol);
        source = namesakes
            .iter()
            .find(|other| other.same_key(symbol))?
            .source(&text);
    }
    Some(
        source
            .split(|byte| *byte == b'\n')
            .map(diff::hash)
            .collect(),
    )
}
