//! Loads the rules of `edits.toml` and `wording.toml`, and matches one rule at a time.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::class::CauseClass;
use crate::model::text;
use crate::syntax::causes::{EditKind, LanguageFamily, SyntaxEdit};

pub(super) static EDIT_RULES: LazyLock<Vec<EditRule>> = LazyLock::new(load_edit_rules);
pub(super) static WORDING: LazyLock<WordingTable> = LazyLock::new(|| {
    toml::from_str(include_str!("wording.toml")).expect("wording.toml should parse")
});

/// An edit that points to a class.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EditRule {
    pub class: CauseClass,
    edits: Vec<EditKind>,
    /// The language families that the rule is limited to.
    families: Option<Vec<String>>,
    /// The edit's text must match `text` and must not match `unless`.
    text: Option<LazyRegex>,
    unless: Option<LazyRegex>,
    /// The code around the edit must match this.
    usage: Option<LazyRegex>,
    /// The rule counts for less in a fix that changes or removes more lines than these.
    pub most_lines: Option<usize>,
    pub most_removed: Option<usize>,
    pub weight: f32,
    /// What the fix does, in the words of the cause's reason.
    pub says: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WordingTable {
    /// The words by which a message says that the bug was severe.
    pub severe: LazyRegex,
    #[serde(rename = "message")]
    pub rules: Vec<WordingRule>,
}

/// Wording that points to a class.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WordingRule {
    pub class: CauseClass,
    text: LazyRegex,
    unless: Option<LazyRegex>,
    pub weight: f32,
}

/// Loads both tables and compiles every regular expression, and so panics on a mistake in any.
/// Otherwise each is compiled when a fix first needs it.
pub fn compile_cause_rules() {
    for rule in EDIT_RULES.iter() {
        let optional_regexes = [&rule.text, &rule.unless, &rule.usage];
        for regex in optional_regexes.into_iter().flatten() {
            regex.compiled();
        }
    }
    for rule in &WORDING.rules {
        rule.text.compiled();
        if let Some(unless) = &rule.unless {
            unless.compiled();
        }
    }
    WORDING.severe.compiled();
}

fn load_edit_rules() -> Vec<EditRule> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct EditTable {
        shared: BTreeMap<String, String>,
        edit: Vec<EditRule>,
    }

    let mut table: EditTable =
        toml::from_str(include_str!("edits.toml")).expect("edits.toml should parse");
    for rule in &mut table.edit {
        let regexes = [&mut rule.text, &mut rule.unless, &mut rule.usage];
        for regex in regexes.into_iter().flatten() {
            regex.insert_shared_parts(&table.shared);
        }
    }
    table.edit
}

impl EditRule {
    pub fn matches(&self, edit: &SyntaxEdit, family: &LanguageFamily) -> bool {
        if !self.edits.contains(&edit.kind) {
            return false;
        }
        if let Some(families) = &self.families
            && !families.iter().any(|name| name == family.name())
        {
            return false;
        }
        if let Some(text) = &self.text
            && !text.is_match(&edit.text)
        {
            return false;
        }
        if let Some(unless) = &self.unless
            && unless.is_match(&edit.text)
        {
            return false;
        }
        match &self.usage {
            Some(usage) => usage.is_match(&edit.usage),
            None => true,
        }
    }
}

impl WordingRule {
    /// The words of `text` that match the rule.
    pub fn find(&self, text: &str) -> Option<String> {
        let words = self.text.find(text)?;
        if let Some(unless) = &self.unless
            && unless.is_match(text)
        {
            return None;
        }
        Some(words)
    }
}

/// A regular expression that is compiled when it is first used. Its `\w` and `\b` know only ASCII,
/// which is much quicker to compile.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct LazyRegex {
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    pub fn find(&self, text: &str) -> Option<String> {
        let found = self.compiled().find(text.as_bytes())?;
        Some(text::decode(found.as_bytes()).into_owned())
    }

    fn is_match(&self, text: &str) -> bool {
        self.compiled().is_match(text.as_bytes())
    }

    fn compiled(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(&self.pattern)
                .unicode(false)
                .build()
                .expect("each regex of edits.toml and wording.toml should compile")
        })
    }

    /// Replaces each `{name}` with the shared expression of that name.
    fn insert_shared_parts(&mut self, shared: &BTreeMap<String, String>) {
        for (name, part) in shared {
            let placeholder = format!("{{{name}}}");
            self.pattern = self.pattern.replace(&placeholder, &format!("(?:{part})"));
        }
    }
}
