//! Takes a symbol across one change to its file, forward or back in time.
//!
//! The *near side* of the change is the version in which the symbol was last seen, and the *far
//! side* is the other one. A symbol's *sketch* is a summary of its tokens.

use super::resemblance::{is_variant, most_alike, namesakes, resemblance};
use crate::facts::{CommitInfo, Facts, SymbolMove};
use crate::model::{Change, Delta, Symbol, SymbolEdit};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// From the change's old side to its new one.
    Forward,
    Back,
}

/// How closely the symbol in the change must match the one that is being followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signature {
    MustMatch,
    /// The change was made on a concurrent branch, where the symbol may have other parameters. Its
    /// name and most of its code must still match.
    MayDiffer,
}

/// What a change did to a symbol.
pub(super) enum SymbolFate<'a> {
    Untouched,
    /// The symbol is `counterpart` on the other side, in the same file.
    Edited {
        counterpart: &'a Symbol,
        edit: &'a SymbolEdit,
    },
    /// The symbol went from one file to another.
    Moved(Box<SymbolMove>),
    /// The other side lacks it: it was deleted, or going back, it was added here.
    Absent,
}

pub(super) struct SymbolStep<'a> {
    pub facts: &'a Facts,
    /// The commit whose other files are searched for a symbol that this file lacks, if any.
    pub commit: Option<&'a CommitInfo>,
    pub change: &'a Change,
    pub delta: &'a Delta,
    pub direction: Direction,
}

impl<'a> SymbolStep<'a> {
    /// Takes `symbol` from the near side of the change, where it was last seen, to the far side.
    pub fn take(&self, symbol: &Symbol, signature: Signature) -> SymbolFate<'a> {
        let Some(edit) = self.find_edit(symbol, signature) else {
            return SymbolFate::Untouched;
        };
        if let Some(counterpart) = self.far_side(edit) {
            return SymbolFate::Edited { counterpart, edit };
        }
        match self.find_move(edit) {
            Some(moved) => SymbolFate::Moved(Box::new(moved)),
            None => SymbolFate::Absent,
        }
    }

    fn find_edit(&self, symbol: &Symbol, signature: Signature) -> Option<&'a SymbolEdit> {
        let edited = self
            .delta
            .edits
            .iter()
            .filter_map(|edit| self.near_side(edit));
        let mut found = most_alike(
            symbol,
            edited.clone().filter(|other| other.same_key(symbol)),
        );
        if found.is_none() && signature == Signature::MayDiffer {
            found = most_alike(symbol, edited.filter(|other| is_variant(symbol, other)));
        }
        let found = found?;
        if found.sketch != symbol.sketch && self.has_better_match(symbol, found) {
            return None;
        }
        self.delta
            .edits
            .iter()
            .find(|edit| self.near_side(edit) == Some(found))
    }

    /// A delta lists only the symbols that changed. So `found` may be a twin for another platform,
    /// or an overload, while the symbol itself stands unchanged elsewhere in the file.
    fn has_better_match(&self, symbol: &Symbol, found: &Symbol) -> bool {
        let (path, blob) = match self.direction {
            Direction::Forward => (self.change.old_path(), self.change.old),
            Direction::Back => (self.change.path.as_str(), self.change.new),
        };
        let Some(blob) = blob else {
            return false;
        };
        for other in namesakes(self.facts, path, blob, symbol) {
            let is_closer = resemblance(symbol, &other) > resemblance(symbol, found);
            if other.same_key(symbol) && (is_closer || !found.same_key(symbol)) {
                return true;
            }
        }
        false
    }

    /// The move between files that accounts for an edit which has only its near side.
    fn find_move(&self, edit: &SymbolEdit) -> Option<SymbolMove> {
        let commit = self.commit?;
        let symbol = self.near_side(edit)?;
        match self.direction {
            Direction::Forward => {
                let moves = self.facts.moves_from(commit, self.change);
                moves.iter().find(|moved| moved.old == *symbol).cloned()
            }
            Direction::Back => {
                let moves = self.facts.moves_into(commit, self.change);
                moves.iter().find(|moved| moved.new == *symbol).cloned()
            }
        }
    }

    fn near_side<'e>(&self, edit: &'e SymbolEdit) -> Option<&'e Symbol> {
        match self.direction {
            Direction::Forward => edit.old.as_ref(),
            Direction::Back => edit.new.as_ref(),
        }
    }

    fn far_side<'e>(&self, edit: &'e SymbolEdit) -> Option<&'e Symbol> {
        match self.direction {
            Direction::Forward => edit.new.as_ref(),
            Direction::Back => edit.old.as_ref(),
        }
    }
}
