//! Language families: which node kinds are branches, calls, handlers and so on.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::Node;

use crate::syntax::{LANGUAGES, Language};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub name: String,
    /// Each language's name here and in ast-grep.
    languages: BTreeMap<String, String>,
    pub(super) callee: String,
    roles: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
struct Table {
    family: Vec<Family>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../queries/causes/families.toml")).unwrap_or_default()
});

impl Family {
    pub fn all() -> &'static [Family] {
        &TABLE.family
    }

    pub fn of(path: &str) -> Option<&'static Family> {
        let language = Language::of(path)?;
        Family::all()
            .iter()
            .find(|family| family.languages.contains_key(language.name))
    }

    /// What ast-grep calls one of the family's languages.
    pub fn ast_grep_name(&self, language: &str) -> Option<&str> {
        self.languages.get(language).map(String::as_str)
    }

    pub(super) fn kinds(&self, role: &str) -> &[String] {
        self.roles.get(role).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is(&self, node: Node<'_>, role: &str) -> bool {
        node.is_named() && self.kinds(role).iter().any(|kind| kind == node.kind())
    }
}

/// Whether the language of that name has nodes of this kind.
pub(super) fn has_kind(language: &str, kind: &str) -> bool {
    LANGUAGES
        .iter()
        .any(|own| own.name == language && (own.grammar)().id_for_node_kind(kind, true) != 0)
}
