//! Structural queries, in a subset of ast-grep's rule language, so that what is tried is what is proposed.
//!
//! Beyond that language, `@role` stands for a family's node kinds, `@callee` for its field of that name, and the
//! regular expressions `{call}`, `{other}` and `{known}` for the [`Names`] given.

use std::sync::OnceLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use tree_sitter::Node;

use super::source::{children, last_name, walk};
use super::{Family, Source};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Structure {
    /// A part with a name is written out once, however often it is used.
    pub(super) name: Option<String>,
    pub(super) kind: Option<String>,
    pub(super) regex: Option<String>,
    /// Only `$V`: any node, and the same text wherever it recurs.
    pub(super) pattern: Option<String>,
    /// Only 1: the first named child of its parent.
    pub(super) nth_child: Option<u32>,
    pub(super) all: Vec<Structure>,
    pub(super) any: Vec<Structure>,
    pub(super) not: Option<Box<Structure>>,
    pub(super) has: Option<Box<Structure>>,
    pub(super) inside: Option<Box<Structure>>,
    pub(super) precedes: Option<Box<Structure>>,
    /// Within `has`: only the child in this field.
    pub(super) field: Option<String>,
    /// Within a relation, only `end`: at any distance, not just the next node.
    pub(super) stop_by: Option<String>,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

/// What a structure's placeholders stand for. A name that starts with a dot is that method on anything.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    pub call: &'a str,
    pub other: &'a str,
    pub known: Option<&'a FxHashSet<String>>,
}

struct Search<'s, 't> {
    source: &'s Source<'t>,
    names: &'s Names<'s>,
    /// What `$V` matched first.
    bound: Option<String>,
}

impl<'t> Search<'_, 't> {
    /// Tests in ast-grep's order, which decides where `$V` is bound. A miss binds nothing.
    fn matches(&mut self, rule: &Structure, node: Node<'t>) -> bool {
        if rule
            .kind
            .as_deref()
            .is_some_and(|kind| !self.is_kind(kind, node))
        {
            return false;
        }
        let earlier = self.bound.clone();
        let is_match = rule.pattern.as_ref().is_none_or(|_| self.binds(node))
            && rule
                .regex
                .as_deref()
                .is_none_or(|regex| self.reads(rule, regex, node))
            && rule
                .nth_child
                .is_none_or(|_| node.is_named() && node.prev_named_sibling().is_none())
            && rule.all.iter().all(|part| self.matches(part, node))
            && (rule.any.is_empty() || rule.any.iter().any(|part| self.matches(part, node)))
            && rule.not.as_ref().is_none_or(|not| !self.matches(not, node))
            && rule
                .inside
                .as_ref()
                .is_none_or(|outer| self.along(outer, node, Node::parent))
            && rule
                .precedes
                .as_ref()
                .is_none_or(|later| self.along(later, node, Node::next_sibling))
            && rule.has.as_ref().is_none_or(|inner| self.has(inner, node));
        if !is_match {
            self.bound = earlier;
        }
        is_match
    }

    fn is_kind(&self, kind: &str, node: Node<'_>) -> bool {
        kind.strip_prefix('@')
            .map_or(node.is_named() && node.kind() == kind, |role| {
                self.source.family.is(node, role)
            })
    }

    fn binds(&mut self, node: Node<'_>) -> bool {
        let text = self.source.text(node);
        node.is_named() && *self.bound.get_or_insert_with(|| text.to_string()) == text
    }

    fn reads(&self, rule: &Structure, regex: &str, node: Node<'_>) -> bool {
        let text = self.source.text(node);
        let is = |name: &str| {
            if name.starts_with('.') {
                last_name(&text) == name
            } else {
                text == name
            }
        };
        match regex {
            "{call}" => is(self.names.call),
            "{other}" => is(self.names.other),
            "{known}" => self.names.known.is_some_and(|known| known.contains(&*text)),
            _ => rule
                .compiled
                .get_or_init(|| Regex::new(regex).ok())
                .as_ref()
                .is_some_and(|it| it.is_match(&text)),
        }
    }

    fn along(
        &mut self,
        rule: &Structure,
        node: Node<'t>,
        step: fn(&Node<'t>) -> Option<Node<'t>>,
    ) -> bool {
        let reach = if rule.stop_by.is_some() {
            usize::MAX
        } else {
            1
        };
        std::iter::successors(step(&node), step)
            .take(reach)
            .any(|other| self.matches(rule, other))
    }

    fn has(&mut self, rule: &Structure, node: Node<'t>) -> bool {
        let nearest = match rule.field.as_deref() {
            Some(field) => node
                .child_by_field_name(field_name(field, self.source.family))
                .into_iter()
                .collect(),
            None => children(node),
        };
        nearest.into_iter().any(|child| match rule.stop_by {
            Some(_) => walk(child, |_| true)
                .into_iter()
                .any(|inner| self.matches(rule, inner)),
            None => self.matches(rule, child),
        })
    }
}

pub(super) fn field_name<'a>(field: &'a str, family: &'a Family) -> &'a str {
    if field == "@callee" {
        &family.callee
    } else {
        field
    }
}

impl Structure {
    pub(super) fn matches<'t>(
        &self,
        source: &Source<'t>,
        node: Node<'t>,
        names: &Names<'_>,
    ) -> bool {
        Search {
            source,
            names,
            bound: None,
        }
        .matches(self, node)
    }
}
