//! The languages of fixlens, as the `language` of a rule names them and its patterns use them.

use std::borrow::Cow;
use std::sync::LazyLock;

use ast_grep_core::matcher::PatternBuilder;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{Pattern, PatternError};
use regex::{Captures, Regex};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::languages::{self, Language};
use crate::model::SyntaxLimit;
use crate::syntax::budget::parse_with_grammar;

/// ast-grep walks a pattern by recursion, so the length of one must bound its depth.
const MAX_PATTERN_BYTES: usize = 2_000;

/// `$A`, `$$A`, `$$$A` and `$$$`, but not PHP's `$this` or jQuery's `$`.
static METAVARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\${1,3}[A-Z_][A-Z0-9_]*\b|\${3}").expect("the pattern METAVARIABLE is valid")
});

#[derive(Clone, Copy)]
pub(in crate::syntax) struct RuleLanguage(pub &'static Language);

impl RuleLanguage {
    /// The language with this name, alias or extension, in any case. ast-grep's short names, such
    /// as `py` and `cpp`, are all extensions.
    fn named(name: &str) -> Option<RuleLanguage> {
        let name = name.to_lowercase();
        for language in languages::ALL {
            if language.name.eq_ignore_ascii_case(&name)
                || language.has_extension(&name)
                || language.quirks.ast_grep.aliases.contains(&name.as_str())
            {
                return Some(RuleLanguage(language));
            }
        }
        None
    }

    pub fn parse(self, text: &str) -> Result<StrDoc<RuleLanguage>, SyntaxLimit> {
        Ok(StrDoc {
            tree: parse_with_grammar(self.0, &self.get_ts_language(), text.as_bytes())?,
            src: text.to_owned(),
            lang: self,
        })
    }

    fn parse_pattern(self, pattern: &str) -> Result<StrDoc<RuleLanguage>, String> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(format!("a pattern is over {MAX_PATTERN_BYTES} bytes long"));
        }
        self.parse(pattern).map_err(|limit| limit.to_string())
    }
}

impl PartialEq for RuleLanguage {
    fn eq(&self, other: &RuleLanguage) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for RuleLanguage {}

impl<'de> Deserialize<'de> for RuleLanguage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RuleLanguage, D::Error> {
        let name = String::deserialize(deserializer)?;
        if let Some(language) = RuleLanguage::named(&name) {
            return Ok(language);
        }
        let known: Vec<&str> = languages::ALL.iter().map(|known| known.name).collect();
        Err(D::Error::custom(format!(
            "unknown language `{name}`; there are grammars for {}",
            known.join(", ")
        )))
    }
}

impl ast_grep_core::Language for RuleLanguage {
    fn expando_char(&self) -> char {
        self.0.quirks.ast_grep.metavariable_letter
    }

    fn pre_process_pattern<'q>(&self, pattern: &'q str) -> Cow<'q, str> {
        let letter = self.expando_char().to_string();
        METAVARIABLE.replace_all(pattern, |found: &Captures<'_>| {
            found[0].replace('$', &letter)
        })
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        let is_named = true;
        self.get_ts_language().id_for_node_kind(kind, is_named)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        let grammar = self.get_ts_language();
        grammar.field_id_for_name(field).map(u16::from)
    }

    fn build_pattern(&self, builder: &PatternBuilder<'_>) -> Result<Pattern, PatternError> {
        builder.build(|pattern| self.parse_pattern(pattern))
    }
}

impl LanguageExt for RuleLanguage {
    fn get_ts_language(&self) -> tree_sitter::Language {
        let grammar = self.0.quirks.ast_grep.grammar.unwrap_or(self.0.grammar);
        grammar()
    }
}
