//! Finds what a change did to conditions: guards and branches added, and tests extended, rewritten
//! or removed.

use std::ops::Range;

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::condition::{ChangedCondition, condition_text};
use super::edit::{EditKind, SyntaxEdit};
use super::family::NodeRole;
use super::multiset::{Keyed, surplus};
use super::nodes::{descendants, rows};
use super::source::SourceTree;
use super::usage::usage_of_tested_names;
use super::vocabulary::VOCABULARY;
use super::words::{is_word_char, without_layout};
use crate::languages::lexer::find_word;

pub(super) fn find<'t>(old: &ChangedCode<'t>, new: &ChangedCode<'t>) -> Vec<SyntaxEdit> {
    let old_conditions = ChangedCondition::all_in(old);
    let new_conditions = ChangedCondition::all_in(new);
    let mut removed = surplus(&old_conditions, &new_conditions);
    let mut finder = ConditionEditFinder {
        old,
        new,
        edits: Vec::new(),
    };
    for added in surplus(&new_conditions, &old_conditions) {
        let condition = added.item;
        let earlier_form = removed
            .iter()
            .position(|earlier| finder.is_same_decision(earlier.item, condition));
        match earlier_form {
            Some(index) => {
                let earlier = removed.remove(index);
                finder.record_rewritten(earlier.item, condition);
            }
            None if condition.is_free() => finder.record_extended_expression(condition),
            None => finder.record_new_branch(condition),
        }
    }
    // Beside a new condition, one that went away is part of a rewrite and no edit of its own.
    if finder.edits.is_empty() {
        for condition in removed {
            finder.record_removed(condition.item);
        }
    }
    finder.record_new_elses();
    finder.edits
}

struct ConditionEditFinder<'a, 't> {
    old: &'a ChangedCode<'t>,
    new: &'a ChangedCode<'t>,
    edits: Vec<SyntaxEdit>,
}

impl<'t> ConditionEditFinder<'_, 't> {
    /// Whether the new condition is a rewrite of the old. They must be in one hunk, and either
    /// share an operand or their body, or be on the only line that the hunk changes.
    fn is_same_decision(&self, old: ChangedCondition<'t>, new: ChangedCondition<'t>) -> bool {
        if old.hunk != new.hunk {
            return false;
        }
        if self.old.hunk_rows[old.hunk].len() == 1 && self.new.hunk_rows[new.hunk].len() == 1 {
            return true;
        }
        let old_parts = operand_and_body_texts(self.old.source, old);
        let new_parts = operand_and_body_texts(self.new.source, new);
        old_parts.iter().any(|part| new_parts.contains(part))
    }

    fn record_rewritten(&mut self, old: ChangedCondition<'t>, new: ChangedCondition<'t>) {
        let old_operands = operand_texts(self.old.source, old);
        if !old_operands.is_empty() {
            self.record_changed(&old_operands, rows(old.expression), new);
        }
    }

    /// Records a lone expression that became one of several operands, as when `return a.ok()`
    /// becomes `return a && a.ok()`. The old expression is the longest operand that the old lines
    /// hold, since a short one such as `a` may be part of anything.
    fn record_extended_expression(&mut self, new: ChangedCondition<'t>) {
        let old_rows = self.old.hunk_rows[new.hunk].clone();
        let old_code = without_layout(&self.old.source.join_rows(old_rows.clone()));
        let old_expression = operand_texts(self.new.source, new)
            .into_iter()
            .filter(|operand| old_code.contains(operand))
            .max_by_key(String::len);
        if let Some(old_expression) = old_expression {
            self.record_changed(&[old_expression], old_rows, new);
        }
    }

    /// Records that a condition changed. If it kept all its operands, each further one is also
    /// recorded as an added test.
    fn record_changed(
        &mut self,
        old_operands: &[String],
        old_rows: Range<u32>,
        new: ChangedCondition<'t>,
    ) {
        let source = self.new.source;
        let new_rows = rows(new.expression);
        self.edits.push(SyntaxEdit {
            kind: EditKind::ConditionChanged,
            text: condition_text(source, new.expression),
            usage: String::new(),
            old_rows: old_rows.clone(),
            new_rows: new_rows.clone(),
        });

        let (kept, added): (Vec<Node<'t>>, Vec<Node<'t>>) = new
            .operands(source)
            .into_iter()
            .partition(|operand| old_operands.contains(&without_layout(&source.text(*operand))));
        if kept.len() < old_operands.len() {
            return;
        }
        for test in added {
            self.record_test(EditKind::TestAdded, test, &old_rows, &new_rows);
        }
    }

    fn record_new_branch(&mut self, condition: ChangedCondition<'t>) {
        let source = self.new.source;
        let branch_rows = rows(condition.owner);
        if source.has_role(condition.owner, NodeRole::Loop) || self.is_in_new_branch(&branch_rows) {
            return;
        }
        let old_rows = self.old.hunk_rows[condition.hunk].clone();
        let test = condition.expression;

        let preceding = condition.preceding_statement(source);
        if self.tests_existing_call(test, preceding) {
            let mut new_rows = branch_rows.clone();
            if let Some(statement) = preceding {
                new_rows.start = new_rows.start.min(rows(statement).start);
            }
            self.record_test(EditKind::ResultChecked, test, &old_rows, &new_rows);
        }
        self.record_test(self.branch_kind(condition), test, &old_rows, &branch_rows);
    }

    /// Whether the lines lie in a branch that is new as a whole, whose own condition tells more.
    fn is_in_new_branch(&self, rows: &Range<u32>) -> bool {
        self.edits.iter().any(|edit| {
            matches!(edit.kind, EditKind::GuardAdded | EditKind::BranchAdded)
                && edit.new_rows.start < rows.start
                && rows.end <= edit.new_rows.end
        })
    }

    /// Whether the first call in the test, or else in the statement before it, was there before
    /// the change.
    fn tests_existing_call(&self, test: Node<'t>, preceding: Option<Node<'t>>) -> bool {
        let mut call = first_call(self.new.source, test);
        if call.is_none()
            && let Some(statement) = preceding
        {
            call = first_call(self.new.source, statement);
        }
        let Some(call) = call else {
            return false;
        };
        let added_calls = surplus(&self.new.calls(), &self.old.calls());
        added_calls.iter().all(|added| added.item != call)
    }

    fn branch_kind(&self, condition: ChangedCondition<'t>) -> EditKind {
        let Some(body) = condition.body() else {
            return EditKind::BranchAdded;
        };
        if self.wraps_existing_code(condition, body) {
            return EditKind::WrapAdded;
        }
        let body_text = self.new.source.text(body);
        for exit in &VOCABULARY.exits {
            let mut uses = find_word(body_text.as_bytes(), exit.as_bytes());
            if uses.next().is_some() {
                return EditKind::GuardAdded;
            }
        }
        EditKind::BranchAdded
    }

    /// Whether most lines of a new branch's body stood in that place before.
    fn wraps_existing_code(&self, condition: ChangedCondition<'t>, body: Node<'t>) -> bool {
        let old_hunk = &self.old.hunk_rows[condition.hunk];
        let new_hunk = &self.new.hunk_rows[condition.hunk];
        let is_pure_insertion = old_hunk.is_empty() && rows(body).end <= new_hunk.end;
        if is_pure_insertion || condition.has_else() {
            return false;
        }
        // A body that was not indented anew reaches beyond the hunk.
        let branch_length = rows(condition.owner).len() as u32;
        let old_end = old_hunk.end.max(old_hunk.start + branch_length);
        let old_code = without_layout(&self.old.source.join_rows(old_hunk.start..old_end));

        let body_text = self.new.source.text(body);
        let mut code_lines = 0;
        let mut existing_lines = 0;
        for line in body_text.lines().filter(|line| line.contains(is_word_char)) {
            code_lines += 1;
            if old_code.contains(&without_layout(line)) {
                existing_lines += 1;
            }
        }
        2 * existing_lines > code_lines
    }

    fn record_test(
        &mut self,
        kind: EditKind,
        test: Node<'t>,
        old_rows: &Range<u32>,
        new_rows: &Range<u32>,
    ) {
        let text = condition_text(self.new.source, test);
        self.edits.push(SyntaxEdit {
            kind,
            usage: usage_of_tested_names(self.old.source, old_rows.start, &text),
            text,
            old_rows: old_rows.clone(),
            new_rows: new_rows.clone(),
        });
    }

    fn record_removed(&mut self, condition: ChangedCondition<'t>) {
        if condition.is_free() {
            return;
        }
        self.edits.push(SyntaxEdit {
            kind: EditKind::ConditionRemoved,
            text: condition_text(self.old.source, condition.expression),
            usage: String::new(),
            old_rows: rows(condition.owner),
            new_rows: 0..0,
        });
    }

    /// Records each `else` that was added to a branch whose condition stays as it was.
    fn record_new_elses(&mut self) {
        for added in surplus(&else_keywords(self.new), &else_keywords(self.old)) {
            let keyword = added.item;
            let Some(block) = keyword.next_named_sibling() else {
                continue;
            };
            let new_rows = rows(keyword).start..rows(block).end;
            let is_recorded = self
                .edits
                .iter()
                .any(|edit| edit.new_rows.contains(&new_rows.start));
            // The diff may take the block's closing brace for an old line.
            let ends_in_change = self
                .new
                .hunk_rows
                .iter()
                .any(|hunk| new_rows.end <= hunk.end + 1);
            if !is_recorded && ends_in_change {
                self.edits.push(SyntaxEdit {
                    kind: EditKind::ArmAdded,
                    text: "else".to_owned(),
                    usage: String::new(),
                    old_rows: 0..0,
                    new_rows,
                });
            }
        }
    }
}

fn operand_texts(source: &SourceTree<'_>, condition: ChangedCondition<'_>) -> Vec<String> {
    let operands = condition.operands(source);
    operands
        .iter()
        .map(|operand| without_layout(&source.text(*operand)))
        .collect()
}

fn operand_and_body_texts(source: &SourceTree<'_>, condition: ChangedCondition<'_>) -> Vec<String> {
    let mut texts = operand_texts(source, condition);
    if let Some(body) = condition.body() {
        texts.push(without_layout(&source.text(body)));
    }
    texts
}

fn first_call<'t>(source: &SourceTree<'_>, root: Node<'t>) -> Option<Node<'t>> {
    descendants(root, |_| true)
        .into_iter()
        .find(|node| source.callee(*node).is_some())
}

/// The `else` keywords on the changed lines. They share one key, so they are only counted.
fn else_keywords<'t>(code: &ChangedCode<'t>) -> Vec<Keyed<Node<'t>>> {
    let mut keywords = Vec::new();
    for token in code.tokens().filter(|token| token.kind() == "else") {
        keywords.push(Keyed {
            key: String::new(),
            item: token,
        });
    }
    keywords
}
