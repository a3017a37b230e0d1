//! One parsed version of a file, and the ways to read its product code.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use super::ast_grep::{RuleNames, TaggedDocument, TextWithTree};
use super::family::{LanguageFamily, NodeRole};
use super::nodes::descendants;
use super::words::on_one_line;
use crate::diff::Lines;
use crate::languages::lexer::find_word;
use crate::languages::{self, Language};
use crate::model::{Symbol, SyntaxLimit, text};
use crate::syntax::outline::Outline;
use crate::syntax::parse::Parsed;
use crate::syntax::rules::RuleLanguage;

pub struct SourceTree<'a> {
    family: &'static LanguageFamily,
    language: &'static Language,
    lines: &'a Lines<'a>,
    file: Rc<TextWithTree>,
    outline: Outline,
}

impl<'a> SourceTree<'a> {
    /// Returns `None` if no [`LanguageFamily`] describes the language, or the file is beyond the
    /// limits of parsing.
    pub fn parse(path: &str, lines: &'a Lines<'a>) -> Option<SourceTree<'a>> {
        let family = LanguageFamily::of(path)?;
        let language = languages::for_text(path, lines.text)?;
        match SourceTree::parse_as(family, language, lines) {
            Ok(source) => Some(source),
            Err(limit) => {
                tracing::debug!("{path} is beyond a limit of parsing: {limit:?}");
                None
            }
        }
    }

    fn parse_as(
        family: &'static LanguageFamily,
        language: &'static Language,
        lines: &'a Lines<'a>,
    ) -> Result<SourceTree<'a>, SyntaxLimit> {
        let mut parsed = Parsed::whole(language, lines)?;
        parsed.correct_rows();
        let outline = Outline::of(&parsed);
        let file = TextWithTree {
            text: parsed.text.into_owned(),
            tree: parsed.tree,
            language: RuleLanguage(language),
        };
        Ok(SourceTree {
            family,
            language,
            lines,
            file: Rc::new(file),
            outline,
        })
    }

    pub(super) fn family(&self) -> &'static LanguageFamily {
        self.family
    }

    pub(super) fn language(&self) -> &'static Language {
        self.language
    }

    pub(super) fn outline(&self) -> &Outline {
        &self.outline
    }

    pub(super) fn whole_text(&self) -> &[u8] {
        &self.file.text
    }

    /// The file as ast-grep searches it.
    pub(super) fn document(&self, names: &RuleNames) -> TaggedDocument {
        TaggedDocument {
            file: Rc::clone(&self.file),
            names: names.clone(),
        }
    }

    /// The root and the nodes below it that are product code, which comments, imports and tests are
    /// not. A node that `include` refuses is left out with all that it holds.
    pub(super) fn code_nodes<'t>(
        &'t self,
        mut include: impl FnMut(Node<'t>) -> bool,
    ) -> Vec<Node<'t>> {
        let root = self.file.tree.root_node();
        descendants(root, |node| {
            node == root || (include(node) && self.is_product_code(node))
        })
    }

    fn is_product_code(&self, node: Node<'_>) -> bool {
        !self.is_comment(node)
            && !self.has_role(node, NodeRole::Import)
            && !self.outline.docstrings.contains(&node.id())
            && !self.outline.is_test(node.start_byte())
    }

    pub(super) fn is_comment(&self, node: Node<'_>) -> bool {
        self.language.nodes.comments.contains(&node.kind())
    }

    pub(super) fn has_role(&self, node: Node<'_>, role: NodeRole) -> bool {
        self.family.has_role(node, role)
    }

    pub(super) fn text(&self, node: Node<'_>) -> Cow<'_, str> {
        text::decode(self.file.bytes_of(node))
    }

    pub(super) fn text_contains(&self, node: Node<'_>, needle: &str) -> bool {
        memchr::memmem::find(self.file.bytes_of(node), needle.as_bytes()).is_some()
    }

    pub(super) fn text_on_one_line(&self, node: Node<'_>) -> String {
        on_one_line(&self.text(node))
    }

    /// Some lines of the file, joined into one.
    pub(super) fn join_rows(&self, rows: Range<u32>) -> String {
        let range = self.lines.start(rows.start)..self.lines.start(rows.end);
        let bytes = self.lines.text.get(range).unwrap_or_default();
        on_one_line(&text::decode(bytes))
    }

    /// The innermost function that holds the line.
    pub(super) fn function_at(&self, row: u32) -> Option<&Symbol> {
        self.outline
            .symbols
            .iter()
            .rfind(|symbol| symbol.kind.is_callable() && symbol.contains_line(row))
    }

    /// What the node calls, or `None` if it is not a call.
    pub(super) fn callee<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        if !self.has_role(node, NodeRole::Call) {
            return None;
        }
        node.child_by_field_name(self.family.callee_field())
    }

    /// How often the file holds `word` as a whole word.
    pub(super) fn count_word(&self, word: &str) -> usize {
        find_word(&self.file.text, word.as_bytes()).count()
    }
}
