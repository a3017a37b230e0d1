//! The counted fixes of a window, placed on the head's files and symbols. It holds times, never ages.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{History, Node, Placement, Ruling, Scope, Touch};
use crate::model::{Change, Completeness, Id, Limit, Shape, Symbol};

/// Further tests of a fix are not listed.
const MAX_TESTS: usize = 20;

/// A commit that counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fix {
    pub commit: Id,
    pub time: i64,
    pub subject: String,
    /// The merge of its pull request or topic branch.
    pub merge: Option<Id>,
    /// Equal for the commits that are one fix.
    pub group: Id,
    /// The test files that came with it, by their paths at the time.
    pub tests: Vec<String>,
}

/// What one counted commit changed in one file or symbol, as they were then.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its index in the ledger's fixes; a newer one's is lower.
    pub(super) fix: u32,
    pub change: Change,
    /// For a symbol, its lines before and after, from 0.
    pub lines: Option<(Range<u32>, Range<u32>)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileRecord {
    pub parts: Vec<Part>,
    /// By where they start in the head's version.
    pub symbols: BTreeMap<(u32, u32), (Symbol, Vec<Part>)>,
    pub limit: Option<Limit>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub commit_times: Vec<i64>,
    pub candidate_times: Vec<i64>,
    /// Newest first.
    pub fixes: Vec<Fix>,
    pub files: BTreeMap<String, FileRecord>,
    /// For each file, the indexes in `candidate_times` of the candidates that touched it.
    pub raw: BTreeMap<String, Vec<u32>>,
    pub completeness: Completeness,
    /// Objects that it lacked; it is out of date once one of them arrives.
    pub missing: Vec<Id>,
}

impl Ledger {
    /// Reads the whole window.
    pub fn build(scope: &Scope) -> Ledger {
        let history = History::of(scope);
        history.read_messages();
        history.read_changes();
        Ledger::of(&history, &history.candidates(&history.commits()), None)
    }

    /// Reads only what bears on `paths` and their earlier names.
    pub fn focus(scope: &Scope, paths: &[String]) -> Ledger {
        let history = History::of(scope);
        history.read_messages();
        let names = history.lineage(paths);
        let mut likely = history.commits();
        likely.retain(|node| history.may_be_candidate(*node));
        Ledger::of(
            &history,
            &history.candidates(&history.among(&likely, &names)),
            Some(&names),
        )
    }

    fn of(history: &History<'_>, candidates: &[Node], only: Option<&[String]>) -> Ledger {
        let mut rulings = history.rule(candidates, only);
        rulings.retain(|ruling| ruling.dropped.is_none());
        rulings
            .sort_by_key(|ruling| std::cmp::Reverse((history.note(ruling.node).time, ruling.node)));
        let time = |node: Node| history.note(node).time;
        let mut ledger = Ledger {
            commit_times: history
                .graph
                .nodes()
                .filter(|node| history.holds(*node))
                .map(time)
                .collect(),
            candidate_times: candidates.iter().copied().map(time).collect(),
            fixes: rulings.iter().map(|ruling| fix(history, ruling)).collect(),
            ..Ledger::default()
        };
        ledger.count_raw(history, candidates, only);
        let (fixes, touches): (Vec<u32>, Vec<&Touch>) = (0..)
            .zip(&rulings)
            .flat_map(|(fix, ruling)| ruling.touches.iter().map(move |touch| (fix, touch)))
            .unzip();
        for ((fix, touch), placement) in fixes
            .into_iter()
            .zip(&touches)
            .zip(history.follow(&touches))
        {
            let candidate = candidates.binary_search(&touch.node).unwrap_or_default() as u32;
            ledger.enter(fix, candidate, touch, placement);
        }
        ledger
            .files
            .retain(|path, _| history.scope.is_product(path));
        (ledger.completeness, ledger.missing) =
            (history.completeness(), history.scope.repo().missing());
        ledger
    }

    fn count_raw(&mut self, history: &History<'_>, candidates: &[Node], only: Option<&[String]>) {
        let is_wanted = |change: &&Change| only.is_none_or(|paths| paths.contains(&change.path));
        let touched = history.each(candidates, |node| {
            let changes = history
                .facts()
                .paired(history.note(node))
                .unwrap_or_default();
            changes
                .iter()
                .filter(is_wanted)
                .filter_map(|change| history.follow_path(node, change))
                .collect::<Vec<_>>()
        });
        for (candidate, paths) in (0..).zip(touched) {
            for path in paths
                .into_iter()
                .filter(|path| !history.scope.is_ignored(path))
            {
                self.add_raw(path, candidate);
            }
        }
    }

    fn add_raw(&mut self, path: String, candidate: u32) {
        let candidates = self.raw.entry(path).or_default();
        if let Err(at) = candidates.binary_search(&candidate) {
            candidates.insert(at, candidate);
        }
    }

    fn enter(&mut self, fix: u32, candidate: u32, touch: &Touch, placement: Placement) {
        let part = |lines| Part {
            fix,
            change: touch.change.clone(),
            lines,
        };
        if let Some(path) = &placement.path {
            let file = self.files.entry(path.clone()).or_default();
            file.parts.push(part(None));
            file.limit = file.limit.or(placement.limit);
        }
        for ((old, new), now) in touch.symbols.iter().zip(placement.symbols) {
            let Some((path, symbol)) = now else { continue };
            let part = part(Some((
                old.start_line..old.end_line + 1,
                new.start_line..new.end_line + 1,
            )));
            if placement.path.as_ref() != Some(&path) {
                self.add_raw(path.clone(), candidate);
                self.files
                    .entry(path.clone())
                    .or_default()
                    .parts
                    .push(part.clone());
            }
            let symbols = &mut self.files.entry(path).or_default().symbols;
            symbols
                .entry((symbol.line, symbol.column))
                .or_insert_with(|| (symbol, Vec::new()))
                .1
                .push(part);
        }
    }
}

fn fix(history: &History<'_>, ruling: &Ruling) -> Fix {
    let (note, branch) = (history.note(ruling.node), history.branch(ruling.node));
    // A branch's tests often come in commits of their own.
    let members = branch
        .map_or(&[][..], |branch| &branch.members)
        .iter()
        .filter(|node| **node != ruling.node && history.holds(**node));
    let changes = [&ruling.node]
        .into_iter()
        .chain(members)
        .filter_map(|node| history.facts().changes(history.note(*node)));
    let files = changes.flat_map(|changes| changes.iter()).filter(|change| {
        change.new.is_some() && history.scope.path_shape(&change.path) == Shape::TestOnly
    });
    let inline = ruling
        .touches
        .iter()
        .filter(|touch| touch.delta.inline_tests)
        .map(|touch| &touch.change);
    let mut tests: Vec<String> = Vec::new();
    for change in inline.chain(files) {
        if tests.len() == MAX_TESTS {
            break;
        }
        tests.extend((!tests.contains(&change.path)).then(|| change.path.clone()));
    }
    Fix {
        commit: note.id,
        time: note.time,
        subject: note.subject.clone(),
        merge: branch
            .and_then(|branch| branch.merge)
            .map(|merge| history.note(merge).id),
        group: branch
            .and_then(|branch| branch.members.first())
            .map_or(note.id, |first| history.note(*first).id),
        tests,
    }
}
