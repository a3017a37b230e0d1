//! Language families: which node kinds are branches, calls, handlers and so on.
//!
//! A family is one or more languages with nearly the same grammar, such as C and C++. It is
//! described by the `causes.toml` in the folder of one of them. A fix in a language that is in no
//! family is judged by its message alone.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::Node;

use crate::languages::{self, Language};

static FAMILIES: LazyLock<Vec<LanguageFamily>> = LazyLock::new(load_families);

/// The contents of a `causes.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageFamily {
    name: String,
    /// Maps the name that fixlens gives each member to the name that ast-grep gives it.
    languages: BTreeMap<String, String>,
    /// The field of a call that holds what is called.
    callee: String,
    /// The node kinds of each role. A role may be left out, and a member may lack a kind.
    roles: BTreeMap<NodeRole, Vec<String>>,
    #[serde(skip)]
    checks_toml: Option<&'static str>,
}

/// What a node does, whatever its grammar calls it. A structural rule writes a role as `@call`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum NodeRole {
    /// An `if` or a conditional expression.
    Branch,
    /// A loop with a condition.
    Loop,
    /// A `case` or an arm of a `match`.
    Arm,
    Call,
    /// The access of a field or method, as in `a.b`.
    Member,
    /// A statement that holds an expression or declares a variable.
    Statement,
    /// A declaration or assignment that gives a variable a value.
    Binding,
    /// A node around one side of a binding, such as `*p` in C's `char *p = f()`.
    Target,
    Try,
    /// A `catch` or `except`.
    Handler,
    /// A `finally`, `defer`, `with` or `delete`.
    Cleanup,
    Await,
    /// Rust's `?`.
    Propagate,
    /// JavaScript's `?.`.
    Optional,
    Cast,
    /// An access by index, as in `a[i]`.
    Index,
    /// A named argument or a key with its value.
    Option,
    Import,
    /// Parentheses around an expression or a condition.
    Parentheses,
    /// A token that names a variable, field or type.
    Name,
    /// A statement that only makes an expression stand alone, as around an `if` in Rust.
    Wrapper,
}

impl LanguageFamily {
    pub fn all() -> &'static [LanguageFamily] {
        &FAMILIES
    }

    /// The family of the file's language, if it has one.
    pub fn of(path: &str) -> Option<&'static LanguageFamily> {
        let language = languages::for_path(path)?;
        FAMILIES.iter().find(|family| family.includes(language))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of the `checks.toml` that lies beside the family's `causes.toml`.
    pub fn checks_toml(&self) -> Option<&'static str> {
        self.checks_toml
    }

    pub fn members(&self) -> impl Iterator<Item = &'static Language> {
        languages::ALL
            .iter()
            .filter(|language| self.includes(language))
    }

    fn includes(&self, language: &Language) -> bool {
        self.languages.contains_key(language.name)
    }

    /// What ast-grep calls the language, or `None` if it is not a member.
    pub fn ast_grep_name(&self, language: &Language) -> Option<&str> {
        self.languages.get(language.name).map(String::as_str)
    }

    pub(super) fn callee_field(&self) -> &str {
        &self.callee
    }

    pub(super) fn kinds(&self, role: NodeRole) -> &[String] {
        self.roles.get(&role).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_role(&self, node: Node<'_>, role: NodeRole) -> bool {
        if !node.is_named() {
            return false;
        }
        let node_kind = node.kind();
        self.kinds(role).iter().any(|kind| kind == node_kind)
    }

    /// Panics on a misspelled language or node kind, which would otherwise match nothing.
    fn assert_names_exist(&self) {
        assert_eq!(
            self.members().count(),
            self.languages.len(),
            "the causes.toml of {} lists an unknown language",
            self.name
        );
        for kind in self.roles.values().flatten() {
            assert!(
                self.members().any(|member| has_node_kind(member, kind)),
                "the causes.toml of {} lists the unknown node kind {kind}",
                self.name
            );
        }
    }
}

/// Whether the language's grammar has named nodes of this kind.
pub(super) fn has_node_kind(language: &Language, kind: &str) -> bool {
    const UNKNOWN_KIND_ID: u16 = 0;
    let is_named = true;
    (language.grammar)().id_for_node_kind(kind, is_named) != UNKNOWN_KIND_ID
}

fn load_families() -> Vec<LanguageFamily> {
    let mut families: Vec<LanguageFamily> = Vec::new();
    for language in languages::ALL {
        let Some(files) = &language.quirks.causes else {
            continue;
        };
        // A language that extends another, as C++ does C, inherits its files.
        if families.iter().any(|family| family.includes(language)) {
            continue;
        }
        let mut family: LanguageFamily = toml::from_str(files.causes_toml)
            .unwrap_or_else(|error| panic!("the causes.toml of {}: {error}", language.name));
        assert!(
            family.includes(language),
            "{} has a causes.toml that does not list it",
            language.name
        );
        family.assert_names_exist();
        family.checks_toml = files.checks_toml;
        families.push(family);
    }
    families
}
