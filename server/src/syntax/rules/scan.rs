//! Finds what a set of rules flags in the product code of one file.

use std::borrow::Cow;
use std::ops::Range;

use ast_grep_config::CombinedScan;
use ast_grep_core::AstGrep;

use super::language::RuleLanguage;
use super::rule_set::RuleSet;
use crate::diff::Lines;
use crate::languages::{Language, notebook};
use crate::model::{SyntaxLimit, text};
use crate::syntax::component;
use crate::syntax::outline::Outline;
use crate::syntax::parse::Parsed;

pub struct RuleMatch {
    /// The line on which it starts, from 0.
    pub row: u32,
    /// The lines of the innermost function around it, or its own if there is none.
    pub enclosing_rows: Range<u32>,
}

/// Where a node that a rule flags lies in its file.
struct FlaggedNode {
    start_byte: usize,
    rows: Range<u32>,
}

/// The matches in the order of the text, without those in tests and those that an
/// `ast-grep-ignore` comment excuses.
pub fn scan(
    rules: &RuleSet,
    path: &str,
    language: &'static Language,
    source: &[u8],
) -> Result<Vec<RuleMatch>, SyntaxLimit> {
    if source.first() == Some(&notebook::MISSING_LINE_BREAK) {
        return Err(SyntaxLimit::Notebook);
    }
    let source = text::decode(source);
    let nodes = flagged_nodes(rules, path, language, &source)?;
    if nodes.is_empty() {
        return Ok(Vec::new());
    }
    // Functions and tests are found in the repaired tree, which takes a second parse.
    let lines = Lines::new(source.as_bytes());
    let outline = Outline::of(&Parsed::new(language, &lines, &[])?);
    let mut matches = Vec::new();
    for node in nodes {
        if !outline.is_test(node.start_byte) {
            matches.push(RuleMatch {
                row: node.rows.start,
                enclosing_rows: function_rows(&outline, node.rows.start).unwrap_or(node.rows),
            });
        }
    }
    Ok(matches)
}

fn flagged_nodes(
    rules: &RuleSet,
    path: &str,
    mut language: &'static Language,
    source: &str,
) -> Result<Vec<FlaggedNode>, SyntaxLimit> {
    let mut applicable = rules.rules_for(path, language);
    let mut code = Cow::Borrowed(source);
    if let Some(syntax) = language.quirks.component {
        let parts = component::split(syntax, source.as_bytes());
        // A rule for Vue is compiled for TypeScript's grammar, and so cannot read JSX.
        if (parts.script_language().grammar)() != (language.grammar)() {
            applicable.clear();
        }
        language = parts.script_language();
        applicable.extend(rules.rules_for(path, language));
        code = Cow::Owned(text::decode(&parts.scripts_in_place()).into_owned());
    }
    if applicable.is_empty() {
        return Ok(Vec::new());
    }

    let document = AstGrep::doc(RuleLanguage(language).parse(&code)?);
    let combined = CombinedScan::new(applicable);
    let separate_fixes = false;
    let mut nodes = Vec::new();
    for (_rule, matches) in combined.scan(&document, separate_fixes).matches {
        for found in matches {
            nodes.push(FlaggedNode {
                start_byte: found.range().start,
                rows: found.start_pos().line() as u32..found.end_pos().line() as u32 + 1,
            });
        }
    }
    nodes.sort_by_key(|node| (node.start_byte, node.rows.end));
    Ok(nodes)
}

fn function_rows(outline: &Outline, row: u32) -> Option<Range<u32>> {
    let mut symbols = outline.symbols.iter();
    let function = symbols.rfind(|it| it.kind.is_callable() && it.contains_line(row))?;
    Some(function.start_line..function.end_line + 1)
}
