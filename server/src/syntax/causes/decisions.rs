//! What a change did to conditions: guards and branches added, tests widened, rewritten or removed.

use std::ops::Range;

use tree_sitter::Node;

use super::comparison::{Side, novel};
use super::source::{children, is_word, rows, walk, word_starts};
use super::{Comparison, Edit, EditKind, Source};

/// How many lines of the old code are searched for uses of what a new test is about.
const USAGE_LINES: u32 = 25;
const EXITS: [&str; 9] = [
    "return", "continue", "break", "goto", "throw", "raise", "die", "exit", "bail",
];
/// Words in a condition that are not what it is about.
const NOT_SUBJECTS: &str = "is not in and or let len length size count sizeof strlen typeof None Some Ok Err NULL \
    nullptr null nil undefined true false True False is_none is_some is_empty isEmpty";

#[derive(Clone, Copy)]
struct Decision<'t> {
    node: Node<'t>,
    condition: Node<'t>,
    hunk: usize,
}

impl<'t> Decision<'t> {
    fn body(&self) -> Option<Node<'t>> {
        let field = |name| self.node.child_by_field_name(name);
        // Python's `a if c else b` has no fields, and Rust's `let … else` only its way out.
        let unnamed = || {
            self.node
                .named_child(0)
                .filter(|first| *first != self.condition)
        };
        field("consequence")
            .or_else(|| field("body"))
            .or_else(|| field("alternative"))
            .or_else(unnamed)
    }
}

fn condition<'t>(source: &Source<'_>, node: Node<'t>) -> Option<Node<'t>> {
    if source.family.is(node, "branch") || source.family.is(node, "loop") {
        let unnamed = || node.named_child(u32::from(node.named_child_count() > 1));
        let field = node.child_by_field_name("condition");
        return if source.family.is(node, "branch") {
            field.or_else(unnamed)
        } else {
            field
        };
    }
    let is_let_else =
        source.family.is(node, "statement") && node.child_by_field_name("alternative").is_some();
    is_let_else.then(|| node.child_by_field_name("pattern"))?
}

fn joins_tests(node: Node<'_>) -> bool {
    node.child_count() >= 3
        && node
            .child(1)
            .is_some_and(|sign| matches!(sign.kind(), "&&" | "||" | "and" | "or"))
}

/// The operands of `&&` and `||`, without their brackets.
fn operands(condition: Node<'_>) -> Vec<Node<'_>> {
    let is_group = |node: Node<'_>| {
        joins_tests(node) || matches!(node.kind(), "parenthesized_expression" | "condition_clause")
    };
    let nodes = walk(condition, |node| {
        node == condition || node.is_named() && node.parent().is_some_and(is_group)
    });
    nodes
        .into_iter()
        .filter(|node| !is_group(*node) && !node.kind().contains("comment"))
        .collect()
}

fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !"{}".contains(*c))
        .collect()
}

/// The conditions on changed lines: those of branches and loops, and tests joined anywhere else.
fn decisions<'t>(side: &Side<'t>) -> Vec<(String, Decision<'t>)> {
    let mut found: Vec<(String, Decision<'t>)> = Vec::new();
    for node in side.nodes.iter().copied() {
        let is_part = || {
            found
                .iter()
                .any(|(_, outer)| outer.condition.byte_range().contains(&node.start_byte()))
        };
        let condition = condition(side.source, node)
            .or_else(|| (joins_tests(node) && !is_part()).then_some(node));
        if let Some(condition) = condition
            && let Some(hunk) = side.hunk(&rows(condition))
        {
            found.push((
                squeezed(&side.source.text(condition)),
                Decision {
                    node,
                    condition,
                    hunk,
                },
            ));
        }
    }
    found
}

struct Reader<'c, 't> {
    comparison: &'c Comparison<'t>,
    old: &'c Side<'t>,
    new: &'c Side<'t>,
    edits: Vec<Edit>,
}

pub(super) fn edits<'t>(comparison: &Comparison<'t>, old: &Side<'t>, new: &Side<'t>) -> Vec<Edit> {
    let (before, after) = (decisions(old), decisions(new));
    let mut gone: Vec<Decision<'t>> = novel(&before, &after)
        .into_iter()
        .map(|found| found.1)
        .collect();
    let mut reader = Reader {
        comparison,
        old,
        new,
        edits: Vec::new(),
    };
    for (_, decision) in novel(&after, &before) {
        match gone
            .iter()
            .position(|earlier| reader.is_same(earlier, &decision))
        {
            Some(at) => reader.changed(Some(gone.remove(at)), decision),
            None if decision.node == decision.condition => reader.changed(None, decision),
            None => reader.added(decision),
        }
    }
    // Beside a new condition, one that went away is part of a rewrite.
    let is_alone = reader.edits.is_empty();
    for decision in gone
        .into_iter()
        .filter(|decision| is_alone && decision.node != decision.condition)
    {
        let text = bare(old.source, decision.condition);
        reader.edits.push(Edit::new(
            EditKind::ConditionRemoved,
            text,
            rows(decision.node),
            0..0,
        ));
    }
    reader.else_added();
    reader.edits
}

/// A condition's text without the brackets that its statement requires.
fn bare(source: &Source<'_>, condition: Node<'_>) -> String {
    let is_bracketed = matches!(
        condition.kind(),
        "parenthesized_expression" | "condition_clause"
    );
    source.line_of(
        condition
            .named_child(0)
            .filter(|_| is_bracketed)
            .unwrap_or(condition),
    )
}

impl<'t> Reader<'_, 't> {
    /// Whether two conditions decide the same thing: in one place, with an operand or their code in common.
    fn is_same(&self, old: &Decision<'t>, new: &Decision<'t>) -> bool {
        let texts = |side: &Side<'t>, decision: &Decision<'t>| -> Vec<String> {
            let parts = operands(decision.condition)
                .into_iter()
                .chain(decision.body());
            parts
                .map(|part| squeezed(&side.source.text(part)))
                .collect()
        };
        let (was, is) = (texts(self.old, old), texts(self.new, new));
        let hunk = &self.comparison.hunks[new.hunk];
        old.hunk == new.hunk
            && (was.iter().any(|text| is.contains(text))
                || hunk.old.len() == 1 && hunk.new.len() == 1)
    }

    fn changed(&mut self, old: Option<Decision<'t>>, new: Decision<'t>) {
        let hunk = &self.comparison.hunks[new.hunk];
        let lines = old.map_or(hunk.old.clone(), |old| rows(old.condition));
        let parts = operands(new.condition);
        let was: Vec<String> = match old {
            Some(old) => operands(old.condition)
                .into_iter()
                .map(|part| squeezed(&self.old.source.text(part)))
                .collect(),
            // A lone expression became one of several operands; names alone may be part of anything.
            None => {
                let before = squeezed(&self.old.source.joined(lines.clone()));
                let texts = parts
                    .iter()
                    .map(|part| squeezed(&self.new.source.text(*part)));
                texts
                    .filter(|text| before.contains(text))
                    .max_by_key(String::len)
                    .into_iter()
                    .collect()
            }
        };
        if was.is_empty() {
            return;
        }
        let text = bare(self.new.source, new.condition);
        self.edits.push(Edit::new(
            EditKind::ConditionChanged,
            text,
            lines.clone(),
            rows(new.condition),
        ));
        let (kept, added): (Vec<Node<'t>>, Vec<Node<'t>>) = parts
            .iter()
            .partition(|part| was.contains(&squeezed(&self.new.source.text(**part))));
        for part in added.into_iter().filter(|_| kept.len() >= was.len()) {
            self.test(
                EditKind::TestAdded,
                part,
                lines.clone(),
                rows(new.condition),
            );
        }
    }

    fn added(&mut self, decision: Decision<'t>) {
        let (source, hunk) = (self.new.source, &self.comparison.hunks[decision.hunk]);
        let body = decision
            .body()
            .map(|body| source.text(body))
            .unwrap_or_default();
        let exits = EXITS
            .iter()
            .any(|exit| word_starts(body.as_bytes(), exit).next().is_some());
        let size = rows(decision.node).len() as u32;
        let was = squeezed(
            &self
                .old
                .source
                .joined(hunk.old.start..hunk.old.end.max(hunk.old.start + size)),
        );
        let is_old = |line: &&str| was.contains(&squeezed(line));
        let lines: Vec<&str> = body.lines().filter(|line| line.contains(is_word)).collect();
        let is_kept = !hunk.old.is_empty()
            || decision
                .body()
                .is_some_and(|body| rows(body).end > hunk.new.end);
        let has_else = decision
            .node
            .child_by_field_name("alternative")
            .is_some_and(|other| Some(other) != decision.body());
        let kind = if is_kept
            && !has_else
            && 2 * lines.iter().copied().filter(is_old).count() > lines.len()
        {
            EditKind::WrapAdded
        } else if exits {
            EditKind::GuardAdded
        } else {
            EditKind::BranchAdded
        };
        if source.family.is(decision.node, "loop") || self.is_inside_new_code(decision) {
            return;
        }
        let first = decision.node.child_by_field_name("initializer");
        let earlier = first.or_else(|| statement_before(decision.node));
        let calls_in = |node: Node<'t>| {
            walk(node, |_| true)
                .into_iter()
                .filter(|node| source.callee(*node).is_some())
        };
        let call = calls_in(decision.condition)
            .next()
            .or_else(|| calls_in(earlier?).next());
        let fresh = novel(&self.new.calls(), &self.old.calls());
        if call.is_some_and(|call| fresh.iter().all(|(_, fresh)| *fresh != call)) {
            let start = earlier
                .map_or(u32::MAX, |earlier| rows(earlier).start)
                .min(rows(decision.node).start);
            self.test(
                EditKind::ResultChecked,
                decision.condition,
                hunk.old.clone(),
                start..rows(decision.node).end,
            );
        }
        self.test(
            kind,
            decision.condition,
            hunk.old.clone(),
            rows(decision.node),
        );
    }

    /// Whether it lies in a branch that is new as a whole, whose own condition tells more.
    fn is_inside_new_code(&self, decision: Decision<'t>) -> bool {
        let lines = rows(decision.node);
        let holds = |edit: &Edit| edit.new.start < lines.start && lines.end <= edit.new.end;
        self.edits.iter().any(|edit| {
            matches!(edit.kind, EditKind::GuardAdded | EditKind::BranchAdded) && holds(edit)
        })
    }

    fn test(&mut self, kind: EditKind, condition: Node<'t>, old: Range<u32>, new: Range<u32>) {
        let text = bare(self.new.source, condition);
        let source = self.old.source;
        let end = source
            .function_at(old.start)
            .map_or(u32::MAX, |function| function.end_line + 1);
        let usage = marked(
            source.joined(old.start..end.min(old.start + USAGE_LINES)),
            &text,
        );
        self.edits.push(Edit {
            kind,
            text,
            usage,
            old,
            new,
        });
    }

    /// An `else` on a branch whose condition stays as it was.
    fn else_added(&mut self) {
        let elses = |side: &Side<'t>| -> Vec<(String, Node<'t>)> {
            side.tokens()
                .filter(|token| token.kind() == "else")
                .map(|token| (String::new(), token))
                .collect()
        };
        for (_, token) in novel(&elses(self.new), &elses(self.old)) {
            let Some(block) = token.next_named_sibling() else {
                continue;
            };
            let lines = rows(token).start..rows(block).end;
            let is_told = |edit: &Edit| edit.new.start <= lines.start && lines.start < edit.new.end;
            if !self.edits.iter().any(is_told)
                && self.new.changed.iter().any(|new| lines.end <= new.end + 1)
            {
                self.edits.push(Edit::new(
                    EditKind::ArmAdded,
                    "else".to_owned(),
                    0..0,
                    lines,
                ));
            }
        }
    }
}

fn statement_before(node: Node<'_>) -> Option<Node<'_>> {
    let wrapper = node
        .parent()
        .filter(|parent| children(*parent).len() == 1 && parent.kind().ends_with("_statement"));
    let earlier = std::iter::successors(
        wrapper.unwrap_or(node).prev_named_sibling(),
        Node::prev_named_sibling,
    );
    earlier
        .into_iter()
        .find(|node| !node.kind().contains("comment"))
}

/// `code` with `§` for each variable or path of fields that the condition mentions.
fn marked(mut code: String, condition: &str) -> String {
    let condition = condition.replace("->", "→");
    let paths = condition.split(|c: char| !is_word(c) && c != '.' && c != '→');
    let is_plain = |word: &str| NOT_SUBJECTS.split(' ').any(|plain| plain == word);
    let subjects = paths.map(|path| {
        path.rsplit_once('.')
            .filter(|(_, last)| is_plain(last))
            .map_or(path, |cut| cut.0)
    });
    let mut subjects: Vec<String> = subjects
        .filter(|path| path.starts_with(|c: char| is_word(c) && !c.is_numeric()) && !is_plain(path))
        .map(|path| path.replace('→', "->"))
        .collect();
    subjects.sort_by_key(|path| std::cmp::Reverse(path.len()));
    for subject in subjects {
        let starts: Vec<usize> = word_starts(code.as_bytes(), &subject).collect();
        for start in starts.into_iter().rev() {
            code.replace_range(start..start + subject.len(), "§");
        }
    }
    code
}
