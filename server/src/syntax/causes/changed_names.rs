//! The calls and constants around a change. They are tried in a rule's placeholders for names, to
//! find a rule such as "`db.save` is not awaited" that describes the fix.

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::comparison::FileComparison;
use super::family::NodeRole;
use super::multiset::{Keyed, surplus};
use super::source::SourceTree;
use super::words::{is_word_char, last_name};

/// Each list is in the order of the text, without repeats.
pub struct ChangedNames {
    /// What the old code calls on and near the changed lines. `db.query(…)` gives both `db.query`
    /// and `.query`, which is that method on any object.
    pub calls_nearby: Vec<String>,
    pub calls_added: Vec<String>,
    pub calls_removed: Vec<String>,
    /// The option names, constants and numbers that the change adds. Variables are left out,
    /// because their names mean nothing in another function.
    pub constants_added: Vec<String>,
}

impl ChangedNames {
    pub fn of(comparison: &FileComparison<'_>) -> ChangedNames {
        let old = comparison.old_code();
        let new = comparison.new_code();
        let old_calls = old.calls();
        let new_calls = new.calls();
        ChangedNames {
            calls_nearby: calls_nearby(comparison),
            calls_added: surplus_names(&new_calls, &old_calls),
            calls_removed: surplus_names(&old_calls, &new_calls),
            constants_added: surplus_names(&constants(&new), &constants(&old)),
        }
    }
}

fn calls_nearby(comparison: &FileComparison<'_>) -> Vec<String> {
    let source = &comparison.old;
    let mut names = Vec::new();
    for node in source.code_nodes(|node| comparison.is_near_change(node)) {
        let Some(callee) = source.callee(node) else {
            continue;
        };
        let path = source.text(callee);
        // A callee such as `load(a).save` is too particular to recur as a whole.
        if path.chars().all(|c| is_word_char(c) || ".:->".contains(c)) {
            push_once(&mut names, &path);
        }
        let method = last_name(&path);
        if method.len() > 1 && method.starts_with('.') {
            push_once(&mut names, method);
        }
    }
    names
}

/// The names that `ours` has more often than `theirs`.
fn surplus_names(ours: &[Keyed<Node<'_>>], theirs: &[Keyed<Node<'_>>]) -> Vec<String> {
    let mut names = Vec::new();
    for extra in surplus(ours, theirs) {
        push_once(&mut names, &extra.key);
    }
    names
}

fn push_once(names: &mut Vec<String>, name: &str) {
    if !name.is_empty() && !names.iter().any(|listed| listed == name) {
        names.push(name.to_owned());
    }
}

fn constants<'t>(code: &ChangedCode<'t>) -> Vec<Keyed<Node<'t>>> {
    let mut constants = Vec::new();
    for token in code.tokens().filter(Node::is_named) {
        let text = code.source.text(token);
        if !text.chars().all(is_word_char) {
            continue;
        }
        let is_constant = text.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
        if is_constant || is_option_name(code.source, token) {
            constants.push(Keyed {
                key: text.into_owned(),
                item: token,
            });
        }
    }
    constants
}

/// Whether the token is the `timeout` of `timeout=5` or `{ timeout: 5 }`.
fn is_option_name(source: &SourceTree<'_>, token: Node<'_>) -> bool {
    let Some(parent) = token.parent() else {
        return false;
    };
    source.has_role(parent, NodeRole::Option) && token.prev_sibling().is_none()
}
