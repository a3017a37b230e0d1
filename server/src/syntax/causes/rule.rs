//! A structural rule, which ast-grep matches. The rule that is tried and the rule that is proposed
//! to the user are expanded from the same template.

use std::sync::Arc;

use anyhow::{Context, Result};
use ast_grep_config::{DeserializeEnv, RuleCore, SerializableRuleCore};
use ast_grep_core::{AstGrep, Matcher};
use dashmap::DashMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use tree_sitter::Node;

use super::ast_grep::{CALL_TAG, KNOWN_TAG, OTHER_TAG, RuleNames};
use super::family::LanguageFamily;
use super::nodes::rows;
use super::source::SourceTree;
use super::template::{NameRegexes, RuleTemplate};
use crate::languages::Language;
use crate::syntax::rules::RuleLanguage;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct StructuralRule {
    template: RuleTemplate,
    /// The compiled rule by the name of the language, or `None` where it cannot match.
    #[serde(skip)]
    compiled: DashMap<&'static str, Option<Arc<RuleCore>>>,
}

impl StructuralRule {
    /// The lines, from 0, on which a match starts in the file's product code. Only nodes that
    /// hold the text `needle` are tried, which spares most of the file.
    pub fn matching_rows(
        &self,
        source: &SourceTree<'_>,
        names: &RuleNames,
        needle: &str,
    ) -> Vec<u32> {
        let nodes = source.code_nodes(|node| source.text_contains(node, needle));
        let matches = self.matches_among(source, &nodes, names);
        let mut starts: Vec<u32> = matches.iter().map(|node| rows(*node).start).collect();
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    /// The `nodes` that the rule matches. They must belong to `source`.
    pub(super) fn matches_among<'t>(
        &self,
        source: &SourceTree<'_>,
        nodes: &[Node<'t>],
        names: &RuleNames,
    ) -> Vec<Node<'t>> {
        let Some(matcher) = self.matcher(source.family(), source.language()) else {
            return Vec::new();
        };
        let possible_kinds = matcher.potential_kinds();
        let document = AstGrep::doc(source.document(names));
        let mut matches = Vec::new();
        for &node in nodes {
            if let Some(kinds) = &possible_kinds
                && !kinds.contains(node.kind_id().into())
            {
                continue;
            }
            if document.adopt(node).matches(&*matcher) {
                matches.push(node);
            }
        }
        matches
    }

    /// Whether the language has the node kinds that the rule needs. This compiles the rule, and
    /// so panics if it is invalid.
    pub fn can_match(&self, family: &LanguageFamily, language: &'static Language) -> bool {
        self.matcher(family, language).is_some()
    }

    fn matcher(
        &self,
        family: &LanguageFamily,
        language: &'static Language,
    ) -> Option<Arc<RuleCore>> {
        let entry = self.compiled.entry(language.name);
        entry
            .or_insert_with(|| self.compile(family, language))
            .clone()
    }

    fn compile(
        &self,
        family: &LanguageFamily,
        language: &'static Language,
    ) -> Option<Arc<RuleCore>> {
        // The document marks the nodes that have a name with these tags; see `ast_grep.rs`.
        let tags = NameRegexes {
            call: CALL_TAG.to_string(),
            other: OTHER_TAG.to_string(),
            known: Some(KNOWN_TAG.to_string()),
        };
        let rule = Value::Object(self.template.expand(family, language, &tags)?);
        match compile_json(&rule, language) {
            Ok(matcher) => Some(Arc::new(matcher)),
            Err(error) => panic!("invalid rule for {}: {error:#}: {rule}", language.name),
        }
    }

    /// The `rule` and `utils` of a rule file for ast-grep. `None` if the rule cannot match in the
    /// language, or if it needs `{known}`: that placeholder stands for names gathered from the
    /// repository, which would be out of date with the next commit.
    pub fn for_rule_file(
        &self,
        family: &LanguageFamily,
        language: &Language,
        names: &RuleNames,
    ) -> Option<Map<String, Value>> {
        let regexes = NameRegexes {
            call: regex_for_name(&names.call),
            other: regex_for_name(&names.other),
            known: None,
        };
        self.template.expand(family, language, &regexes)
    }
}

fn compile_json(rule: &Value, language: &'static Language) -> Result<RuleCore> {
    let rule = SerializableRuleCore::deserialize(rule).context("it is not an ast-grep rule")?;
    let environment = DeserializeEnv::new(RuleLanguage(language));
    rule.get_matcher(environment)
        .context("ast-grep cannot compile it")
}

/// `^open$` for `open`. A name such as `.close` is that method on any object, so it gets no `^`.
fn regex_for_name(name: &str) -> String {
    let escaped = regex::escape(name);
    if name.starts_with('.') {
        format!("{escaped}$")
    } else {
        format!("^{escaped}$")
    }
}
