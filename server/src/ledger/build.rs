//! Builds the ledger: finds the candidates, rules on them, and follows each fix to the head.
//!
//! The ledger lists the counted fixes under the files and functions of the head. A *candidate* is a
//! commit that claims to be a fix; a rule may still keep it from counting.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::describe::{InlineTests, describe_fix};
use super::records::{FixPart, Ledger, SymbolRecord};
use crate::history::{FileEdit, History, Node, Scope, WantedMessages};
use crate::tracking::{Placement, follow, follow_path};
use crate::verdicts::{Candidates, FilesToRead, Ruling, rule};

/// In a longer history, functions have surely moved through other files. Searching every commit for
/// each of those costs more than reading all changes once, which the index then keeps.
const LONG_HISTORY_COMMITS: usize = 10_000;

/// Reads the whole window.
pub(super) fn build_whole(scope: &Scope) -> Ledger {
    let history = rayon::in_place_scope(|workers| {
        workers.spawn(|_| scope.read_release_notes_ahead());
        let history = History::with_messages(scope, WantedMessages::All, workers);
        history.find_imports();
        history
    });
    history.read_changes();
    // Trees and blobs lie in different parts of a pack, which so need not be in memory together.
    scope.repo().release_memory();
    build(
        &Candidates::new(&history),
        &history.commits(),
        FilesToRead::All,
        InlineTests::Anywhere,
    )
}

/// Reads only what bears on `paths` and their earlier names.
pub(super) fn build_for_paths(
    scope: &Scope,
    paths: &[String],
    inline_tests: InlineTests,
) -> Ledger {
    let history = rayon::in_place_scope(|workers| {
        workers.spawn(|_| scope.read_release_notes_ahead());
        let history = History::with_messages(scope, WantedMessages::OfMerges, workers);
        if history.commits().len() > LONG_HISTORY_COMMITS {
            history.find_imports();
            history.read_changes();
        }
        history.search_for(paths);
        history
    });
    let names = history.with_earlier_names(paths);
    let mut commits = history.commits_touching_any(&names);
    commits.retain(|node| history.is_in_span(*node));
    build(
        &Candidates::new(&history),
        &commits,
        FilesToRead::Only(&names),
        inline_tests,
    )
}

/// The ledger of the fixes among `commits`. Of each, no more than `files` are read.
fn build(
    candidates: &Candidates<'_>,
    commits: &[Node],
    files: FilesToRead<'_>,
    inline_tests: InlineTests,
) -> Ledger {
    let history = candidates.history();
    let candidate_nodes = candidates.among(commits);
    let mut rulings = rule(candidates, &candidate_nodes, files);
    rulings.retain(Ruling::counts);
    rulings.sort_by_key(|ruling| Reverse((history.commit(ruling.node).time, ruling.node)));

    let in_span = history
        .graph
        .nodes()
        .filter(|node| history.is_in_span(*node));
    let mut builder = LedgerBuilder {
        history,
        candidate_nodes: &candidate_nodes,
        ledger: Ledger {
            commit_times: in_span.map(|node| history.commit(node).time).collect(),
            candidate_times: candidate_nodes
                .iter()
                .map(|node| history.commit(*node).time)
                .collect(),
            fixes: rulings
                .par_iter()
                .map(|ruling| describe_fix(candidates, ruling, inline_tests))
                .collect(),
            ..Ledger::default()
        },
    };
    builder.enter_candidates(files);
    builder.enter_fixes(&rulings);

    let mut ledger = builder.ledger;
    // Code that was fixed as a product file can since have moved into a test or an example.
    ledger
        .files
        .retain(|path, _| history.scope.is_product(path));
    ledger.completeness = history.completeness();
    tracing::debug!(
        commits = ledger.commit_times.len(),
        candidates = ledger.candidate_times.len(),
        fixes = ledger.fixes.len(),
        files = ledger.files.len(),
        is_whole = files.is_all(),
        "built a ledger"
    );
    ledger
}

struct LedgerBuilder<'a> {
    history: &'a History<'a>,
    /// Ascending, in the order of the ledger's `candidate_times`.
    candidate_nodes: &'a [Node],
    ledger: Ledger,
}

impl LedgerBuilder<'_> {
    /// Enters each candidate under every file that it touched.
    fn enter_candidates(&mut self, files: FilesToRead<'_>) {
        let history = self.history;
        let nodes = self.candidate_nodes;
        let touched = history.map_parallel(nodes, |node| paths_at_head(history, node, files));
        for (node, paths) in nodes.iter().zip(touched) {
            for path in paths {
                if !history.scope.is_ignored(&path) {
                    self.enter_candidate(*node, path);
                }
            }
        }
    }

    fn enter_candidate(&mut self, node: Node, path: String) {
        let candidate = self.candidate_nodes.partition_point(|other| *other < node) as u32;
        let entered = self.ledger.candidates_by_file.entry(path).or_default();
        let position = entered.partition_point(|other| *other < candidate);
        if entered.get(position) != Some(&candidate) {
            entered.insert(position, candidate);
        }
    }

    /// `rulings` are in the order of the ledger's fixes.
    fn enter_fixes(&mut self, rulings: &[Ruling]) {
        let edits: Vec<&FileEdit> = rulings.iter().flat_map(|ruling| &ruling.edits).collect();
        let mut placements = follow(self.history, &edits).into_iter();
        for (fix_index, ruling) in rulings.iter().enumerate() {
            for (edit, placement) in ruling.edits.iter().zip(&mut placements) {
                self.enter_edit(fix_index as u32, edit, placement);
            }
        }
    }

    fn enter_edit(&mut self, fix_index: u32, edit: &FileEdit, placement: Placement) {
        let change = self.history.as_committed(edit.node, &edit.change);
        if let Some(path) = &placement.path {
            let file = self.ledger.files.entry(path.clone()).or_default();
            file.parts.push(FixPart {
                fix: fix_index,
                change: change.clone(),
                lines: None,
            });
            file.limit = file.limit.or(placement.limit);
        }
        for (changed, at_head) in edit.symbols.iter().zip(placement.symbols) {
            let Some(at_head) = at_head else {
                continue;
            };
            let old_lines = changed.old.start_line..changed.old.end_line + 1;
            let new_lines = changed.new.start_line..changed.new.end_line + 1;
            let part = FixPart {
                fix: fix_index,
                change: change.clone(),
                lines: Some((old_lines, new_lines)),
            };

            // A function that moves takes its fixes with it into the other file's count.
            let has_moved = placement.path.as_ref() != Some(&at_head.path);
            if has_moved {
                self.enter_candidate(edit.node, at_head.path.clone());
            }
            let file = self.ledger.files.entry(at_head.path).or_default();
            if has_moved {
                file.parts.push(part.clone());
            }
            let position = at_head.symbol.name_position();
            let empty_record = SymbolRecord {
                symbol: at_head.symbol,
                parts: Vec::new(),
            };
            file.symbols
                .entry(position)
                .or_insert(empty_record)
                .parts
                .push(part);
        }
    }
}

/// The head's paths of those of `files` that a commit changed.
fn paths_at_head(history: &History<'_>, node: Node, files: FilesToRead<'_>) -> Vec<String> {
    let changes = history.changes_with_renames(node).unwrap_or_default();
    let mut paths = Vec::new();
    for change in changes.iter() {
        if files.includes(&change.path)
            && let Some(path) = follow_path(history, node, change)
        {
            paths.push(path);
        }
    }
    paths
}
