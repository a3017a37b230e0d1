//! Which commits are candidates: by their message, their diff, their pull request's title or the config.

use super::{History, Node, Scope};
use crate::classify::{DiffSize, Lean};
use crate::config::CommitPrefix;
use crate::facts::Note;
use crate::model::{Change, Shape};

/// The lines of a commit with more product files than this are not counted; it is large either way.
const MAX_MEASURED_FILES: usize = 20;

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

fn lists(prefixes: &[CommitPrefix], note: &Note) -> bool {
    prefixes.iter().any(|prefix| prefix.matches(&note.id))
}

impl Scope {
    /// What `[fixes] always` and `never` say of a commit; `never` wins.
    pub fn overrule(&self, note: &Note) -> Option<bool> {
        let fixes = &self.config.fixes;
        if lists(&fixes.never, note) { Some(false) } else { lists(&fixes.always, note).then_some(true) }
    }

    /// The size of a commit's diff; `None` when its contents are not at hand.
    pub fn diff_size(&self, note: &Note) -> Option<DiffSize> {
        let (mut size, mut product) = (DiffSize::default(), Vec::<&Change>::new());
        let changes = self.facts.paired(note)?;
        for change in changes.iter().filter(|change| change.old != change.new && !change.is_link) {
            match self.path_shape(&change.path) {
                Shape::CodeFix => product.push(change),
                Shape::TestOnly => size.test_files += 1,
                Shape::DocOnly => size.doc_files += 1,
                _ => {}
            }
        }
        size.product_files = product.len() as u32;
        size.new_product_files = product.iter().filter(|change| change.old.is_none()).count() as u32;
        for change in product.iter().take(MAX_MEASURED_FILES) {
            let (added, removed) = self.facts.line_counts(change)?;
            (size.added, size.removed) = (size.added + added, size.removed + removed);
        }
        Some(size)
    }

    /// Whether a commit is a candidate by itself, its pull request aside.
    pub fn own_candidacy(&self, note: &Note) -> Option<Origin> {
        if let Some(verdict) = self.overrule(note) {
            return verdict.then_some(Origin::Always);
        }
        if let Some(verdict) = self.config.fixes.by_pattern(|| self.facts.message(&note.id)) {
            return verdict.then_some(Origin::Pattern);
        }
        let lean = self.facts.said(note).lean;
        let size = matches!(lean, Lean::Unclear(_)).then(|| self.diff_size(note)).flatten();
        lean.is_candidate(size.as_ref()).then_some(Origin::Message)
    }
}

impl History<'_> {
    fn own(&self, node: Node) -> Option<Origin> {
        *self.own_candidacy[node as usize].get_or_init(|| self.scope.own_candidacy(self.note(node)))
    }

    fn merge_of(&self, node: Node) -> Option<Node> {
        self.branch(node)?.merge.filter(|merge| self.note(*merge).time <= self.scope.clock.until())
    }

    /// Whether a commit could be a candidate, going by messages alone.
    pub fn may_be_candidate(&self, node: Node) -> bool {
        let (note, fixes) = (self.note(node), &self.scope.config.fixes);
        self.facts().said(note).lean != Lean::Clear(false)
            || !fixes.patterns.is_empty()
            || lists(&fixes.always, note)
            || self.merge_of(node).is_some_and(|merge| self.own(merge).is_some())
    }

    pub fn candidacy(&self, node: Node) -> Option<Origin> {
        let (note, merge) = (self.note(node), self.merge_of(node));
        let merge_overrule = merge.and_then(|merge| self.scope.overrule(self.note(merge)));
        if let Some(verdict) = self.scope.overrule(note).or(merge_overrule) {
            return verdict.then_some(Origin::Always);
        }
        self.own(node).or_else(|| {
            let merge = merge.filter(|merge| self.own(*merge).is_some())?;
            let is_other_work = self.facts().said(note).rules_out
                || self.scope.config.fixes.by_pattern(|| self.facts().message(&note.id)).is_some();
            // Where a commit says "fix" itself, the title speaks of that one.
            let is_claimed =
                || self.branch(node).is_some_and(|branch| branch.members.iter().any(|member| self.claims_fix(*member)));
            (!is_other_work && !is_claimed()).then_some(Origin::Title(merge))
        })
    }

    /// Whether a commit's own message says "fix" and it edits product code, or did so until it was overruled.
    fn claims_fix(&self, node: Node) -> bool {
        let note = self.note(node);
        let edits_product = |change: &Change| change.edited().is_some() && self.scope.is_product_change(change);
        (self.own(node).is_some() || self.facts().said(note).lean == Lean::Clear(true))
            && self.facts().paired(note).is_some_and(|changes| changes.iter().any(edits_product))
    }

    /// The candidates among `nodes`.
    pub fn candidates(&self, nodes: &[Node]) -> Vec<Node> {
        let verdicts = self.each(nodes, |node| self.candidacy(node).is_some());
        nodes.iter().zip(verdicts).filter_map(|(node, verdict)| verdict.then_some(*node)).collect()
    }
}
