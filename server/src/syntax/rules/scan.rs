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
    /// Finds those lines again in another version: the function's name and signature, or else the
    /// line's text.
    pub enclosing_name: String,
}

/// Where a node that a rule flags lies in its file.
struct FlaggedNode {
    start_byte: usize,
    rows: Range<u32>,
}

/// The matches in the order of the text, without those in tests and those that an
/// `ast-grep-ignore` comment excuses. `None` if no rule is for the language of this text, as when
/// a rule for C meets a `.h` file that holds C++.
pub fn scan(
    rules: &RuleSet,
    path: &str,
    language: &'static Language,
    source: &[u8],
) -> Result<Option<Vec<RuleMatch>>, SyntaxLimit> {
    if source.first() == Some(&notebook::MISSING_LINE_BREAK) {
        return Err(SyntaxLimit::Notebook);
    }
    let source = text::decode(source);
    let Some(nodes) = flagged_nodes(rules, path, language, &source)? else {
        return Ok(None);
    };
    if nodes.is_empty() {
        return Ok(Some(Vec::new()));
    }
    // Functions and tests are found in the repaired tree, which takes a second parse.
    let lines = Lines::new(source.as_bytes());
    let outline = Outline::of(&Parsed::whole(language, &lines)?);
    let mut matches = Vec::new();
    for node in nodes {
        if !outline.is_test(node.start_byte) {
            matches.push(place_in_function(node, &outline, &lines));
        }
    }
    Ok(Some(matches))
}

fn flagged_nodes(
    rules: &RuleSet,
    path: &str,
    mut language: &'static Language,
    source: &str,
) -> Result<Option<Vec<FlaggedNode>>, SyntaxLimit> {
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
        return Ok(None);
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
    Ok(Some(nodes))
}

fn place_in_function(node: FlaggedNode, outline: &Outline, lines: &Lines<'_>) -> RuleMatch {
    let row = node.rows.start;
    let mut symbols = outline.symbols.iter();
    match symbols.rfind(|symbol| symbol.kind.is_callable() && symbol.contains_line(row)) {
        Some(function) => RuleMatch {
            row,
            enclosing_rows: function.start_line..function.end_line + 1,
            enclosing_name: format!("{} {}", function.qualified_name, function.signature),
        },
        None => RuleMatch {
            row,
            enclosing_rows: node.rows,
            enclosing_name: text::decode(lines.get(row)).trim().to_owned(),
        },
    }
}
