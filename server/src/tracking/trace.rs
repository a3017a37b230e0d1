//! Traces a file or a symbol back through all of history, to the commit that added it.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file_step::change_from_parent;
use super::resemblance::namesakes;
use super::symbol_step::{Direction, Signature, SymbolFate, SymbolStep};
use crate::diff;
use crate::facts::{Facts, GeneratedHeader};
use crate::history::{Scope, subtree_folder, under_folder};
use crate::message;
use crate::model::{Change, Commit, Id, Shape, Symbol};

/// A commit that changed the code, name or place of what is traced.
#[derive(Clone, Debug)]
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

/// The traced file or symbol, as one commit has it.
#[derive(Clone)]
struct TracedCode {
    path: String,
    blob: Id,
    /// `None` when the whole file is traced.
    symbol: Option<Symbol>,
}

/// The traced code as a parent has it.
struct CodeInParent {
    parent: Commit,
    code: TracedCode,
    /// The child has it with other code, under another name or in another place.
    is_changed: bool,
}

/// Every commit that changed the code, name or place of a file of the head, or of a `symbol` in
/// it, newest first.
pub fn trace(scope: &Scope, path: &str, symbol: Option<&Symbol>) -> Vec<TracedCommit> {
    trace_since(scope, path, symbol, i64::MIN)
}

/// Like [`trace`], but it follows no commit from before the time `since`.
pub fn trace_since(
    scope: &Scope,
    path: &str,
    symbol: Option<&Symbol>,
    since: i64,
) -> Vec<TracedCommit> {
    let mut queue = TraceQueue::default();
    if let Some(head) = &scope.head
        && let Some(commit) = scope.repo().commit(&head.id)
        && let Some(blob) = scope.blob(path)
    {
        let code = TracedCode {
            path: path.to_owned(),
            blob,
            symbol: symbol.cloned(),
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
    let delta = facts.file_delta(&change, GeneratedHeader::Ignore);
    let is_file_renamed = change.renamed_from.is_some();
    let Some(symbol) = &code.symbol else {
        let is_cosmetic = matches!(
            delta.shape,
            Shape::CommentOnly | Shape::FormatOnly | Shape::Empty
        );
        let code = TracedCode::whole_file_before(&change)?;
        let is_changed = !is_cosmetic || is_file_renamed;
        return Some(CodeInParent {
            parent,
            code,
            is_changed,
        });
    };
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
            let code = TracedCode::symbol_before(&change, symbol)?;
            Some(CodeInParent {
                parent,
                code,
                is_changed: is_file_renamed,
            })
        }
        SymbolFate::Edited { counterpart, edit } => {
            let is_renamed = counterpart.qualified_name != symbol.qualified_name;
            let is_edited = edit.code_changed || edit.member_changed || is_renamed;
            let code = TracedCode::symbol_before(&change, counterpart)?;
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
                symbol: Some(moved.old),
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

impl TracedCode {
    /// The file as it was before `change`. `None` when the change adds it.
    fn whole_file_before(change: &Change) -> Option<TracedCode> {
        Some(TracedCode {
            path: change.old_path().to_owned(),
            blob: change.old?,
            symbol: None,
        })
    }

    /// `symbol` in the file as it was before `change`. `None` when the change adds the file.
    fn symbol_before(change: &Change, symbol: &Symbol) -> Option<TracedCode> {
        let mut code = TracedCode::whole_file_before(change)?;
        code.symbol = Some(symbol.clone());
        Some(code)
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
    if let Some(symbol) = &code.symbol {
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
