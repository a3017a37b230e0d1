//! Reads the rules of a rule file, and tells which of them apply to a source file.

use std::path::Path;

use anyhow::{Result, ensure};
use ast_grep_config::{GlobalRules, RuleCollection, RuleConfig, from_multiple, from_yaml_string};
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::language::RuleLanguage;
use super::mistake::RuleDocument;
use crate::languages::{self, Language};
use crate::model::text;

/// Each rule is matched against all product code, so a trial is for a few rules, not a catalogue.
pub const MAX_RULE_FILE_BYTES: usize = 64 << 10;

pub struct RuleSet {
    /// One for each document, so that a mistake in a glob is known by its document.
    collections: Vec<RuleCollection<RuleLanguage>>,
    /// A hash of the rule file, by which what the rules find is stored.
    pub digest: [u8; 32],
}

impl RuleSet {
    /// An error in a rule starts with its line.
    pub fn parse(bytes: &[u8]) -> Result<RuleSet> {
        ensure!(
            bytes.len() <= MAX_RULE_FILE_BYTES,
            "it is too large: the limit is {} KiB",
            MAX_RULE_FILE_BYTES >> 10
        );
        let mut collections = Vec::new();
        for document in split_documents(&text::decode(bytes)) {
            collections.push(compile(&document)?);
        }
        collections.retain(|collection| collection.total_rule_count() > 0);
        ensure!(
            !collections.is_empty(),
            "it holds no rule, or only rules with `severity: off`"
        );
        Ok(RuleSet {
            collections,
            digest: Sha256::digest(bytes).into(),
        })
    }

    /// The `id` of each rule that has one.
    pub fn ids(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for collection in &self.collections {
            collection.for_each_rule(|rule| ids.push(rule.id.clone()));
        }
        ids.retain(|id| !id.is_empty());
        ids
    }

    /// Whether the file is worth reading. Its text decides among the languages that it may have: a
    /// `.h` file can hold C++, and a component's scripts can hold JSX.
    pub fn may_apply_to(&self, path: &str) -> bool {
        let Some(by_extension) = languages::for_path(path) else {
            return false;
        };
        let mut possible = vec![by_extension];
        if by_extension.quirks.component.is_some() {
            possible.push(&languages::typescript::LANGUAGE);
            possible.push(&languages::tsx::LANGUAGE);
        }
        if languages::extension(path) == "h" {
            possible.push(&languages::cpp::LANGUAGE);
        }
        possible
            .into_iter()
            .any(|language| !self.rules_for(path, language).is_empty())
    }

    /// The rules of this language whose `files` and `ignores` admit the path.
    pub(super) fn rules_for(
        &self,
        path: &str,
        language: &'static Language,
    ) -> Vec<&RuleConfig<RuleLanguage>> {
        let mut rules = Vec::new();
        for collection in &self.collections {
            rules.extend(collection.get_rule_from_lang(Path::new(path), RuleLanguage(language)));
        }
        rules
    }
}

/// In YAML, `---` at the start of a line always starts a document.
fn split_documents(yaml: &str) -> Vec<RuleDocument> {
    let mut documents: Vec<RuleDocument> = Vec::new();
    for (row, line) in yaml.lines().enumerate() {
        if row == 0 || line == "---" || line.starts_with("--- ") {
            documents.push(RuleDocument {
                first_line: row + 1,
                text: String::new(),
            });
        }
        // A directive, such as `%YAML 1.2`, is no document, and says nothing about the rule.
        let kept = if line.starts_with("%YAML") { "" } else { line };
        if let Some(document) = documents.last_mut() {
            document.text += kept;
            document.text.push('\n');
        }
    }
    documents
}

fn compile(document: &RuleDocument) -> Result<RuleCollection<RuleLanguage>> {
    if let Err(error) = from_multiple::<IgnoredAny>(&document.text) {
        return Err(document.yaml_mistake(&error));
    }
    let rules = from_yaml_string(&document.text, &GlobalRules::default())
        .map_err(|error| document.rule_mistake(&error))?;
    RuleCollection::try_new(rules).map_err(|error| document.mistake(&error.to_string()))
}
