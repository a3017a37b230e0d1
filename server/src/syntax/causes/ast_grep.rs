//! Lets ast-grep match its rules against the grammars and trees of fixlens.
//!
//! ast-grep could parse a file itself, but would then parse it a second time, without the repairs
//! for macros and syntax errors, and only if it is valid UTF-8.
//!
//! # Names in rules
//!
//! A learned rule is tried with hundreds of names, and compiling it for each would mean compiling
//! its regular expressions each time. So a rule is compiled once, with a tag where it asks for a
//! name, and [`TaggedDocument`] appends that tag to the text of each node that has the name. To
//! try `{call}` as `open`, the rule looks for [`CALL_TAG`], and a node that reads `open` is shown
//! as `open` followed by [`CALL_TAG`]. A regular expression that ends in `$` therefore does not
//! match such a node.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ast_grep_core::Doc;
use ast_grep_core::source::{Content, Edit};
use rustc_hash::FxHashSet;
use tree_sitter::{Node, Tree};

use super::words::last_name;
use crate::model::text;
use crate::syntax::rules::RuleLanguage;

// The tags are noncharacters, which Unicode reserves for a program's internal use.
pub(super) const CALL_TAG: char = '\u{fdd0}';
pub(super) const OTHER_TAG: char = '\u{fdd1}';
pub(super) const KNOWN_TAG: char = '\u{fdd2}';

/// What `{call}`, `{other}` and `{known}` stand for in a rule. A name that starts with a dot, such
/// as `.close`, is that method on any object. An empty name is not in use.
#[derive(Clone, Default)]
pub struct RuleNames {
    /// The function that the rule is about, such as `open`.
    pub call: String,
    /// A second name, such as the `close` that must follow `open`.
    pub other: String,
    /// Names gathered from the repository, such as all functions that are awaited somewhere.
    pub known: Option<Arc<FxHashSet<String>>>,
}

impl RuleNames {
    /// Appends the tag of each name that `node_text` is.
    fn tag<'t>(&self, node_text: Cow<'t, str>) -> Cow<'t, str> {
        let mut tags = String::new();
        if spells_name(&node_text, &self.call) {
            tags.push(CALL_TAG);
        }
        if spells_name(&node_text, &self.other) {
            tags.push(OTHER_TAG);
        }
        if let Some(known) = &self.known
            && known.contains(node_text.as_ref())
        {
            tags.push(KNOWN_TAG);
        }
        if tags.is_empty() {
            return node_text;
        }
        Cow::Owned(node_text.into_owned() + &tags)
    }
}

fn spells_name(node_text: &str, name: &str) -> bool {
    if name.starts_with('.') {
        return last_name(node_text) == name;
    }
    !name.is_empty() && node_text == name
}

/// A file as ast-grep sees it, with the nodes that have one of the `names` tagged.
#[derive(Clone)]
pub(super) struct TaggedDocument {
    pub file: Rc<TextWithTree>,
    pub names: RuleNames,
}

impl Doc for TaggedDocument {
    type Source = TextWithTree;
    type Lang = RuleLanguage;
    type Node<'r> = Node<'r>;

    fn get_lang(&self) -> &RuleLanguage {
        &self.file.language
    }

    fn get_source(&self) -> &TextWithTree {
        &self.file
    }

    fn do_edit(&mut self, _edit: &Edit<TextWithTree>) -> Result<(), String> {
        Err("fixlens searches code and never rewrites it".to_owned())
    }

    fn root_node(&self) -> Node<'_> {
        self.file.tree.root_node()
    }

    fn get_node_text<'a>(&'a self, node: &Node<'a>) -> Cow<'a, str> {
        self.names.tag(text::decode(self.file.bytes_of(*node)))
    }
}

/// A parsed file that borrows nothing, as ast-grep requires of a document.
pub(super) struct TextWithTree {
    pub text: Vec<u8>,
    pub tree: Tree,
    pub language: RuleLanguage,
}

impl TextWithTree {
    pub fn bytes_of(&self, node: Node<'_>) -> &[u8] {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}

impl Content for TextWithTree {
    type Underlying = u8;

    fn get_range(&self, range: Range<usize>) -> &[u8] {
        &self.text[range]
    }

    fn decode_str(source: &str) -> Cow<'_, [u8]> {
        Cow::Borrowed(source.as_bytes())
    }

    fn encode_bytes(bytes: &[u8]) -> Cow<'_, str> {
        text::decode(bytes)
    }

    fn get_char_column(&self, byte_column: usize, offset: usize) -> usize {
        let line_so_far = &self.text[offset - byte_column..offset];
        text::decode(line_so_far).chars().count()
    }
}
