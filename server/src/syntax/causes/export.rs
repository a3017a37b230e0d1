//! Spells a structure as ast-grep takes it, for one language.

use serde_json::{Map, Value, json};

use super::family::has_kind;
use super::structure::field_name;
use super::{Family, Names, Structure};

type Rule = Map<String, Value>;

struct Speller<'a> {
    family: &'a Family,
    language: &'a str,
    names: &'a Names<'a>,
    utils: Rule,
}

/// Adds a list of parts under `all` or `any`; a lone part joins the rule itself where no key clashes.
fn add_parts(rule: &mut Rule, key: &str, mut parts: Vec<Rule>) {
    parts.retain(|part| !part.is_empty());
    match &parts[..] {
        [] => {}
        [only] if only.keys().all(|key| !rule.contains_key(key)) => {
            rule.extend(parts.into_iter().flatten())
        }
        _ => _ = rule.insert(key.to_owned(), json!(parts)),
    }
}

impl Speller<'_> {
    fn regex(&self, regex: &str) -> Option<String> {
        let exactly = |name: &str| {
            format!(
                "{}{}$",
                if name.starts_with('.') { "" } else { "^" },
                regex::escape(name)
            )
        };
        match regex {
            "{known}" => None,
            "{call}" => Some(exactly(self.names.call)),
            "{other}" => Some(exactly(self.names.other)),
            other => Some(other.to_owned()),
        }
    }

    /// `None` when it cannot match in this language.
    fn kinds(&self, kind: &String) -> Option<Rule> {
        let kinds = kind
            .strip_prefix('@')
            .map_or(std::slice::from_ref(kind), |role| self.family.kinds(role));
        let known = kinds.iter().filter(|kind| has_kind(self.language, kind));
        let mut rule = Rule::new();
        add_parts(
            &mut rule,
            "any",
            known
                .map(|kind| Rule::from_iter([("kind".to_owned(), json!(kind))]))
                .collect(),
        );
        (!rule.is_empty()).then_some(rule)
    }

    fn spell(&mut self, it: &Structure) -> Option<Rule> {
        let mut rule = Rule::new();
        let regex = it
            .regex
            .as_deref()
            .map_or(Some(None), |regex| self.regex(regex).map(Some))?;
        let plain = [
            (
                "field",
                json!(
                    it.field
                        .as_deref()
                        .map(|field| field_name(field, self.family))
                ),
            ),
            ("stopBy", json!(it.stop_by)),
            ("pattern", json!(it.pattern)),
            ("regex", json!(regex)),
            ("nthChild", json!(it.nth_child)),
        ];
        rule.extend(
            plain
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key.to_owned(), value)),
        );
        for (key, part) in [
            ("has", &it.has),
            ("inside", &it.inside),
            ("precedes", &it.precedes),
        ] {
            if let Some(part) = part {
                rule.insert(key.to_owned(), self.spell(part)?.into());
            }
        }
        rule.extend(
            it.not
                .as_deref()
                .and_then(|not| self.spell(not))
                .map(|not| ("not".to_owned(), not.into())),
        );
        let mut all: Vec<Rule> = it
            .all
            .iter()
            .map(|part| self.spell(part))
            .collect::<Option<_>>()?;
        let any: Vec<Rule> = it.any.iter().filter_map(|part| self.spell(part)).collect();
        (any.is_empty() == it.any.is_empty()).then_some(())?;
        add_parts(&mut rule, "any", any);
        match it.kind.as_ref().map(|kind| self.kinds(kind)) {
            Some(Some(kind)) if kind.keys().all(|key| !rule.contains_key(key)) => {
                rule = kind.into_iter().chain(rule).collect()
            }
            Some(kind) => all.insert(0, kind?),
            None => {}
        }
        add_parts(&mut rule, "all", all);
        let Some(name) = &it.name else {
            return Some(rule);
        };
        self.utils.insert(name.clone(), rule.into());
        Some(Rule::from_iter([("matches".to_owned(), json!(name))]))
    }
}

impl Structure {
    /// The `rule` and `utils` of a rule file; `None` when it cannot match in the language, or needs `{known}`.
    pub fn for_ast_grep(
        &self,
        family: &Family,
        language: &str,
        names: &Names<'_>,
    ) -> Option<Map<String, Value>> {
        let mut speller = Speller {
            family,
            language,
            names,
            utils: Rule::new(),
        };
        let rule = speller.spell(self)?;
        let parts = [("rule", rule), ("utils", speller.utils)]
            .into_iter()
            .filter(|(_, part)| !part.is_empty());
        Some(
            parts
                .map(|(key, part)| (key.to_owned(), part.into()))
                .collect(),
        )
    }
}
