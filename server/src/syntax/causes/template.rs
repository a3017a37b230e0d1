//! Expands a rule that is written for many languages into ast-grep's rule for one of them.
//!
//! A template has the keys of an ast-grep rule, and these placeholders:
//!
//! - `kind = "@call"` stands for the node kinds of that role in the family.
//! - `field = "@callee"` stands for the family's field that holds what a call calls.
//! - `regex = "{call}"`, `"{other}"` or `"{known}"` stands for a name that is given later.
//! - `name = "…"` makes a part a utility rule, which is written once however often it is used.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::family::{LanguageFamily, NodeRole, has_node_kind};
use crate::languages::Language;

/// An ast-grep rule as JSON. Its keys keep their order.
pub(super) type RuleJson = Map<String, Value>;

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
    pub call: String,
    pub other: String,
    /// Without it, a part that asks for `{known}` cannot match.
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
        let mut file = one_key("rule", expander.expand(self)?);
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
    utilities: RuleJson,
}

impl TemplateExpander<'_> {
    fn expand(&mut self, template: &RuleTemplate) -> Option<RuleJson> {
        let values = self.expand_values(template)?;
        let mut rule = self.with_relations(template, values)?;

        let mut all = Vec::new();
        for part in &template.all {
            all.push(self.expand(part)?);
        }
        let mut any = Vec::new();
        for part in &template.any {
            any.extend(self.expand(part));
        }
        if any.is_empty() && !template.any.is_empty() {
            return None;
        }
        add_parts(&mut rule, "any", any);

        if let Some(kind) = &template.kind {
            // The kind reads best first. Several kinds need an `any`, which may be taken already.
            let mut kinds = self.expand_kind(kind)?;
            if shares_a_key(&kinds, &rule) {
                all.insert(0, kinds);
            } else {
                kinds.extend(rule);
                rule = kinds;
            }
        }
        add_parts(&mut rule, "all", all);

        let Some(name) = &template.name else {
            return Some(rule);
        };
        self.utilities.insert(name.clone(), rule.into());
        Some(one_key("matches", name.as_str()))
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
            rule.insert("has".to_owned(), self.expand(inner)?.into());
        }
        if let Some(outer) = &template.inside {
            rule.insert("inside".to_owned(), self.expand(outer)?.into());
        }
        if let Some(later) = &template.precedes {
            rule.insert("precedes".to_owned(), self.expand(later)?.into());
        }
        if let Some(excluded) = &template.not
            && let Some(excluded) = self.expand(excluded)
        {
            rule.insert("not".to_owned(), excluded.into());
        }
        Some(rule)
    }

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
