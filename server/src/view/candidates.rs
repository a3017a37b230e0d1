//! Which commits are candidates: by their message, their diff, their pull request's title or the config.

use super::{History, Node, Scope};
use crate::config::CommitPrefix;
use crate::facts::CommitInfo;
use crate::message::{DiffSize, Lean, LineCounts};
use crate::model::{Change, Shape};

/// The lines of a commit with more product files are not counted.
const MAX_COUNTED_FILES: u32 = 8;

/// What made a commit a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Message,
    /// `[fixes] patterns`
    Pattern,
    /// `[fixes] always`
    Always,
    /// The title of this merge.
    Title(Node),
}

fn lists(prefixes: &[CommitPrefix], note: &CommitInfo) -> bool {
    prefixes.iter().any(|prefix| prefix.matches(&note.id))
}

impl Scope {
    /// What `[fixes] always` and `never` say of a commit; `never` wins.
    pub fn overrule(&self, note: &CommitInfo) -> Option<bool> {
        let fixes = &self.config.fixes;
        if lists(&fixes.never, note) {
            Some(false)
        } else {
            lists(&fixes.always, note).then_some(true)
        }
    }

    /// The size of a commit's diff; `None` when its trees are not at hand. Contents are read only if it `needs_lines`.
    pub fn diff_size(
        &self,
        note: &CommitInfo,
        needs_lines: impl Fn(&DiffSize) -> bool,
    ) -> Option<DiffSize> {
        let changes = self
            .facts
            .changes(note)?
            .iter()
            .filter(|change| change.old != change.new && !change.is_link);
        let mut size = DiffSize::default();
        for change in changes.clone() {
            match self.path_shape(&change.path) {
                Shape::CodeFix => size.add_product(&change.path, change.old.is_none()),
                Shape::TestOnly => size.test_files += 1,
                Shape::DocOnly => size.add_document(&change.path),
                Shape::ConfigOther => size.config_files += 1,
                _ => {}
            }
        }
        if size.product_files <= MAX_COUNTED_FILES && needs_lines(&size) {
            let mut product =
                changes.filter(|change| self.path_shape(&change.path) == Shape::CodeFix);
            let add = |sum: LineCounts, change| Some(sum.plus(self.facts.line_counts(change)?));
            size.lines = product.try_fold(LineCounts::default(), add);
        }
        Some(size)
    }

    /// Whether a commit is a candidate by itself, its pull request aside.
    pub fn own_candidacy(&self, note: &CommitInfo) -> Option<Origin> {
        if let Some(verdict) = self.overrule(note) {
            return verdict.then_some(Origin::Always);
        }
        if let Some(verdict) = self
            .config
            .fixes
            .by_pattern(|| self.facts.message(&note.id))
        {
            return verdict.then_some(Origin::Pattern);
        }
        self.is_candidate_by_message(note, true)
            .then_some(Origin::Message)
    }

    /// The classifier's verdict, with as much of the diff as an unclear message needs.
    pub fn is_candidate_by_message(&self, note: &CommitInfo, may_read_contents: bool) -> bool {
        let lean = self.facts.message_facts(note).lean;
        let size = || self.diff_size(note, |size| may_read_contents && lean.needs_lines(size));
        lean.is_candidate(
            (!matches!(lean, Lean::Clear(_)))
                .then(size)
                .flatten()
                .as_ref(),
        )
    }
}

impl History<'_> {
    fn own(&self, node: Node) -> Option<Origin> {
        *self.own_candidacy[node as usize].get_or_init(|| self.scope.own_candidacy(self.note(node)))
    }

    fn merge_of(&self, node: Node) -> Option<Node> {
        self.branch(node)?
            .merge
            .filter(|merge| self.note(*merge).time <= self.scope.clock.until())
    }

    /// Whether a commit could be a candidate, going by messages alone.
    pub fn may_be_candidate(&self, node: Node) -> bool {
        let (note, fixes) = (self.note(node), &self.scope.config.fixes);
        self.facts().message_facts(note).lean != Lean::Clear(false)
            || !fixes.patterns.is_empty()
            || lists(&fixes.always, note)
            || self
                .merge_of(node)
                .is_some_and(|merge| self.own(merge).is_some())
    }

    pub fn candidacy(&self, node: Node) -> Option<Origin> {
        let (note, merge) = (self.note(node), self.merge_of(node));
        let merge_overrule = merge.and_then(|merge| self.scope.overrule(self.note(merge)));
        if let Some(verdict) = self.scope.overrule(note).or(merge_overrule) {
            return verdict.then_some(Origin::Always);
        }
        self.own(node).or_else(|| {
            let merge = merge.filter(|merge| self.own(*merge).is_some())?;
            let is_excluded = self
                .scope
                .config
                .fixes
                .by_pattern(|| self.facts().message(&note.id))
                .is_some();
            (!is_excluded && self.is_meant_by_title(node, merge)).then_some(Origin::Title(merge))
        })
    }

    /// A title's "fix" speaks of the commits that say so too, else of those that name no other work, else of all.
    /// Beside a candidate, it passes over commits that sound like other work; a merge's free description, over all.
    fn is_meant_by_title(&self, node: Node, merge: Node) -> bool {
        let said = |node: Node| self.facts().message_facts(self.note(node));
        let is_description = said(merge)
            .merge
            .as_ref()
            .is_some_and(|merge| merge.is_description);
        let is_likelier = |other: Node| {
            said(other).says_fix
                || said(node).rules_out && !said(other).rules_out
                || (is_description || said(node).leans_against) && self.own(other).is_some()
        };
        let members = self.branch(node).map_or(&[][..], |branch| &branch.members);
        !members
            .iter()
            .any(|other| is_likelier(*other) && self.edits_product(*other))
    }

    fn edits_product(&self, node: Node) -> bool {
        let is_edit =
            |change: &Change| change.edited().is_some() && self.scope.is_product_change(change);
        self.facts()
            .paired(self.note(node))
            .is_some_and(|changes| changes.iter().any(is_edit))
    }

    /// The candidates among `nodes`.
    pub fn candidates(&self, nodes: &[Node]) -> Vec<Node> {
        let verdicts = self.each(nodes, |node| self.candidacy(node).is_some());
        nodes
            .iter()
            .zip(verdicts)
            .filter_map(|(node, verdict)| verdict.then_some(*node))
            .collect()
    }
}
