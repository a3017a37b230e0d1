//! Expands a rule that is written for many languages into ast-grep's rule for one of them.
//!
//! A template has the keys of an ast-grep rule, and the placeholders below. A *family* is a group
//! of languages with nearly the same grammar, such as C and C++.
//!
//! - `kind = "@call"` stands for the node kinds that the family lists for a role, here for calls.
//! - `field = "@callee"` stands for the family's field that holds what a call calls.
//! - `regex = "{call}"` stands for the function that the rule is about, such as `open`.
//! - `regex = "{other}"` stands for a second name, such as the `close` that must follow `open`.
//! - `regex = "{known}"` stands for any of a set of names that were gathered from the repository,
//!   such as all functions that are awaited somewhere.
//! - `name = "…"` makes a part a utility rule, which is written once however often it is used.
//!
//! For JavaScript, and with `open` as `{call}`, the template
//!
//! ```toml
//! kind = "@call"
//! has = { field = "@callee", regex = "{call}" }
//! ```
//!
//! becomes
//!
//! ```json
//! { "rule": { "kind": "call_expression", "has": { "field": "function", "regex": "^open$" } } }
//! ```

use serde::Deserialize;
use serde_json::{Map, Value};

use super::family::{LanguageFamily, NodeRole, has_node_kind};
use crate::languages::Language;

/// An ast-grep rule as JSON. Its keys keep their order.
pub(super) type RuleJson = Map<String, Value>;

/// A rule, or a part of one. Each field but `name` is the ast-grep key of that name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct RuleTemplate {
    name: Option<String>,
    kind: Option<String>,
    regex: Option<String>,
    pattern: Option<String>,
    nth_child: Option<u32>,
    all: Vec<RuleTemplate>,
    any: Vec<RuleTemplate>,
    not: Option<Box<RuleTemplate>>,
    has: Option<Box<RuleTemplate>>,
    inside: Option<Box<RuleTemplate>>,
    precedes: Option<Box<RuleTemplate>>,
    field: Option<String>,
    stop_by: Option<String>,
}

/// The regular expressions that replace `{call}`, `{other}` and `{known}`.
pub(super) struct NameRegexes {
    /// Matches the function that the rule is about.
    pub call: String,
    /// Matches the rule's second name.
    pub other: String,
    /// Matches the names gathered from the repository. If this is `None`, a part that asks for
    /// `{known}` cannot match.
    pub known: Option<String>,
}

impl RuleTemplate {
    /// The `rule` and `utils` of a rule file, or `None` if it cannot match in the language.
    pub fn expand(
        &self,
        family: &LanguageFamily,
        language: &Language,
        names: &NameRegexes,
    ) -> Option<RuleJson> {
        let mut expander = TemplateExpander {
            family,
            language,
            names,
            utilities: RuleJson::new(),
        };
        let mut file = one_key("rule", expander.expand_rule(self)?);
        if !expander.utilities.is_empty() {
            file.insert("utils".to_owned(), expander.utilities.into());
        }
        Some(file)
    }
}

/// ast-grep refuses a rule with a node kind that the grammar lacks, such as `catch_clause` in C.
/// So each method returns `None` for a part that cannot match. Such a part is left out of an `any`,
/// a `not` of it is left out as always true, and any other rule that holds it cannot match either.
struct TemplateExpander<'a> {
    family: &'a LanguageFamily,
    language: &'a Language,
    names: &'a NameRegexes,
    /// The parts that have a `name`, by that name. They become the rule file's `utils`.
    utilities: RuleJson,
}

impl TemplateExpander<'_> {
    fn expand_rule(&mut self, template: &RuleTemplate) -> Option<RuleJson> {
        let values = self.expand_values(template)?;
        let mut rule = self.with_relations(template, values)?;
        let mut required = self.expand_all(&template.all)?;
        let alternatives = self.expand_any(&template.any)?;
        add_parts(&mut rule, "any", alternatives);

        if let Some(kind) = &template.kind {
            // The kind reads best first. Several kinds need an `any`, which may be taken already.
            let mut kind_rule = self.expand_kind(kind)?;
            if shares_a_key(&kind_rule, &rule) {
                required.insert(0, kind_rule);
            } else {
                kind_rule.extend(rule);
                rule = kind_rule;
            }
        }
        add_parts(&mut rule, "all", required);

        match &template.name {
            Some(name) => Some(self.add_utility(name, rule)),
            None => Some(rule),
        }
    }

    /// The parts of an `all`, or `None` if one of them cannot match.
    fn expand_all(&mut self, parts: &[RuleTemplate]) -> Option<Vec<RuleJson>> {
        let mut rules = Vec::new();
        for part in parts {
            rules.push(self.expand_rule(part)?);
        }
        Some(rules)
    }

    /// The parts of an `any` that can match, or `None` if it has parts and none of them can.
    fn expand_any(&mut self, parts: &[RuleTemplate]) -> Option<Vec<RuleJson>> {
        let mut rules = Vec::new();
        for part in parts {
            if let Some(rule) = self.expand_rule(part) {
                rules.push(rule);
            }
        }
        if rules.is_empty() && !parts.is_empty() {
            return None;
        }
        Some(rules)
    }

    /// Stores `rule` as a utility rule, and returns the `{ matches: name }` that refers to it.
    fn add_utility(&mut self, name: &str, rule: RuleJson) -> RuleJson {
        self.utilities.insert(name.to_owned(), rule.into());
        one_key("matches", name)
    }

    /// A rule with the keys that hold a plain value.
    fn expand_values(&self, template: &RuleTemplate) -> Option<RuleJson> {
        let mut rule = RuleJson::new();
        if let Some(field) = &template.field {
            rule.insert("field".to_owned(), self.expand_field(field).into());
        }
        if let Some(stop_by) = &template.stop_by {
            rule.insert("stopBy".to_owned(), stop_by.as_str().into());
        }
        if let Some(pattern) = &template.pattern {
            rule.insert("pattern".to_owned(), pattern.as_str().into());
        }
        if let Some(regex) = &template.regex {
            rule.insert("regex".to_owned(), self.expand_regex(regex)?.into());
        }
        if let Some(position) = template.nth_child {
            rule.insert("nthChild".to_owned(), position.into());
        }
        Some(rule)
    }

    fn expand_field<'s>(&'s self, field: &'s str) -> &'s str {
        match field {
            "@callee" => self.family.callee_field(),
            _ => field,
        }
    }

    fn expand_regex<'s>(&'s self, regex: &'s str) -> Option<&'s str> {
        match regex {
            "{call}" => Some(&self.names.call),
            "{other}" => Some(&self.names.other),
            "{known}" => self.names.known.as_deref(),
            _ => Some(regex),
        }
    }

    /// Adds the keys that hold one other rule.
    fn with_relations(&mut self, template: &RuleTemplate, mut rule: RuleJson) -> Option<RuleJson> {
        if let Some(inner) = &template.has {
            rule.insert("has".to_owned(), self.expand_rule(inner)?.into());
        }
        if let Some(outer) = &template.inside {
            rule.insert("inside".to_owned(), self.expand_rule(outer)?.into());
        }
        if let Some(later) = &template.precedes {
            rule.insert("precedes".to_owned(), self.expand_rule(later)?.into());
        }
        if let Some(excluded) = &template.not {
            // What cannot match need not be excluded.
            let excluded_rule = self.expand_rule(excluded);
            if let Some(excluded_rule) = excluded_rule {
                rule.insert("not".to_owned(), excluded_rule.into());
            }
        }
        Some(rule)
    }

    /// The rule for a node kind or an `@role`: `{ kind }`, or `{ any: [{ kind }, …] }` for several.
    fn expand_kind(&self, kind: &String) -> Option<RuleJson> {
        let kinds = match kind.strip_prefix('@') {
            Some(role) => self.family.kinds(parse_role(role)),
            None => std::slice::from_ref(kind),
        };
        let mut alternatives = Vec::new();
        for kind in kinds {
            if has_node_kind(self.language, kind) {
                alternatives.push(one_key("kind", kind.as_str()));
            }
        }
        if alternatives.is_empty() {
            return None;
        }
        let mut rule = RuleJson::new();
        add_parts(&mut rule, "any", alternatives);
        Some(rule)
    }
}

fn parse_role(role: &str) -> NodeRole {
    role.parse()
        .unwrap_or_else(|_| panic!("a structural rule names the unknown role @{role}"))
}

/// Adds a list of parts under `key`, which is `all` or `any`. A list of one part is not needed:
/// `{ kind, all: [{ has }] }` is written as `{ kind, has }`.
fn add_parts(rule: &mut RuleJson, key: &str, mut parts: Vec<RuleJson>) {
    parts.retain(|part| !part.is_empty());
    if parts.len() == 1 && !shares_a_key(&parts[0], rule) {
        rule.extend(parts.remove(0));
    } else if !parts.is_empty() {
        rule.insert(key.to_owned(), parts.into());
    }
}

fn shares_a_key(a: &RuleJson, b: &RuleJson) -> bool {
    a.keys().any(|key| b.contains_key(key))
}

fn one_key(key: &str, value: impl Into<Value>) -> RuleJson {
    RuleJson::from_iter([(key.to_owned(), value.into())])
}
