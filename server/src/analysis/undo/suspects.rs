//! Finds the past changes that an edit may reverse. Few are left to be compared in earnest.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::tokens::{FileCode, name_hash};
use super::trigrams::TrigramChange;
use crate::facts::Facts;
use crate::languages::lexer::is_word;
use crate::model::{Change, Id, Symbol};
use crate::store::{Keep, Key};
use crate::syntax;
use crate::threads::catch_panic_in;
use crate::tracking::{LoggedChange, file_logs};

/// A function is followed back through so many moves from one file to another.
const MAX_MOVES: usize = 4;

/// A change in the log of a file, with its summary.
pub struct PastChange {
    pub logged: LoggedChange,
    trigrams: TrigramChange,
}

pub fn summarise(facts: &Facts, log: Vec<LoggedChange>) -> Vec<PastChange> {
    log.into_par_iter()
        .map(|logged| PastChange {
            trigrams: summary_of(facts, &logged.change),
            logged,
        })
        .collect()
}

/// The changes that `edit` may reverse: those of the file's own `past`, and those of the files
/// that the edited `functions` came from.
pub fn find_suspects(
    facts: &Facts,
    past: &[PastChange],
    edit: &TrigramChange,
    functions: &[Symbol],
) -> Vec<LoggedChange> {
    let mut search = SuspectSearch {
        facts,
        edit,
        seen: FxHashSet::default(),
        suspects: Vec::new(),
    };
    search.look_in(past, functions, MAX_MOVES);
    search.suspects
}

struct SuspectSearch<'a> {
    facts: &'a Facts,
    edit: &'a TrigramChange,
    /// The commit and the path of each suspect.
    seen: FxHashSet<(Id, String)>,
    suspects: Vec<LoggedChange>,
}

/// Functions that one commit moved in from one file, as they were there.
struct MovedIn {
    before_move: Id,
    path: String,
    functions: Vec<Symbol>,
}

impl SuspectSearch<'_> {
    fn look_in(&mut self, past: &[PastChange], functions: &[Symbol], moves_left: usize) {
        for PastChange { logged, trigrams } in past {
            if logged.change.edited().is_some()
                && self.edit.may_reverse(trigrams)
                && self
                    .seen
                    .insert((logged.commit, logged.change.path.clone()))
            {
                self.suspects.push(logged.clone());
            }
        }
        if moves_left == 0 {
            return;
        }
        for moved in self.origins(past, functions) {
            for log in file_logs(self.facts, moved.before_move, &[moved.path]) {
                let earlier = summarise(self.facts, log);
                self.look_in(&earlier, &moved.functions, moves_left - 1);
            }
        }
    }

    fn origins(&self, past: &[PastChange], functions: &[Symbol]) -> Vec<MovedIn> {
        let mut origins: Vec<MovedIn> = Vec::new();
        for function in functions {
            let Some(mut found) = self.origin(past, function) else {
                continue;
            };
            let known = origins
                .iter_mut()
                .find(|known| known.before_move == found.before_move && known.path == found.path);
            match known {
                Some(known) => known.functions.append(&mut found.functions),
                None => origins.push(found),
            }
        }
        origins
    }

    fn origin(&self, past: &[PastChange], function: &Symbol) -> Option<MovedIn> {
        for logged in self.may_have_added(past, function) {
            let commit = self.facts.commit_info(&logged.commit)?;
            let moves = self.facts.moves_into(&commit, &logged.change);
            if let Some(found) = moves.iter().find(|moved| moved.new.name == function.name) {
                return Some(MovedIn {
                    before_move: *commit.parents.first()?,
                    path: found.from.clone(),
                    functions: vec![found.old.clone()],
                });
            }
        }
        None
    }

    /// Looking for moves means parsing, so it is done only for the commits that added the
    /// function's first line as it is today, and for the one that first used its name.
    fn may_have_added<'p>(
        &self,
        past: &'p [PastChange],
        function: &Symbol,
    ) -> Vec<&'p LoggedChange> {
        let mut words = function.name.as_bytes().split(|byte| !is_word(*byte));
        let Some(word) = words.find(|word| !word.is_empty()) else {
            return Vec::new();
        };
        let mut naming: Vec<&LoggedChange> = past
            .iter()
            .filter(|past| past.trigrams.gains_word(name_hash(word)))
            .map(|past| &past.logged)
            .collect();
        let first_use = naming.pop();
        naming.retain(|logged| {
            let lines = self.facts.changed_lines(&logged.change);
            lines.is_some_and(|lines| lines.added.binary_search(&function.declaration).is_ok())
        });
        naming.extend(first_use);
        naming
    }
}

fn summary_of(facts: &Facts, change: &Change) -> TrigramChange {
    let path = &change.path;
    let key = Key::new("trigrams", &(change.old, change.new, syntax::dialect(path)));
    facts.memo(&key, Keep::Always, || {
        let (old, new) = match facts.texts(change) {
            Ok(texts) => texts,
            Err(limit) => {
                tracing::debug!("a past change to {path} cannot be found undone: {limit}");
                return TrigramChange::default();
            }
        };
        let summary = catch_panic_in(path, || {
            let old = FileCode::new(path, &old);
            let new = FileCode::new(path, &new);
            TrigramChange::between(&old.terms, &new.terms).bounded()
        });
        summary.unwrap_or_default()
    })
}
