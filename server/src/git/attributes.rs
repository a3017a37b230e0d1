//! The `linguist-*` attributes of one `.gitattributes` file.

use gix::attrs::{StateRef, parse::Kind};
use gix::glob::{Pattern, pattern::Case, wildmatch::Mode};

use crate::model::{Shape, text};

#[derive(Default)]
pub struct Attributes {
    rules: Vec<AttributeRule>,
}

/// One attribute on one line: `dist/** linguist-generated` sets [`Shape::Generated`].
struct AttributeRule {
    pattern: Pattern,
    shape: Shape,
    is_set: bool,
}

impl Attributes {
    /// Macros and malformed lines are skipped.
    pub fn parse(bytes: &[u8]) -> Attributes {
        let text = text::decode(bytes);
        let mut rules = Vec::new();
        for (kind, assignments, _line_number) in gix::attrs::parse(text.as_bytes()).flatten() {
            let Kind::Pattern(pattern) = kind else {
                continue;
            };
            for assignment in assignments.flatten() {
                if let Some(shape) = shape_of(assignment.name.as_str()) {
                    rules.push(AttributeRule {
                        pattern: pattern.clone(),
                        shape,
                        is_set: is_true(assignment.state),
                    });
                }
            }
        }
        Attributes { rules }
    }

    /// Whether the last matching line sets or unsets the attribute for `shape`; `None` when no
    /// line speaks of it. `path` is relative to this file's folder.
    pub fn is_set(&self, path: &str, shape: Shape) -> Option<bool> {
        let mut last_first = self.rules.iter().rev();
        let rule = last_first.find(|rule| rule.shape == shape && matches(&rule.pattern, path))?;
        Some(rule.is_set)
    }
}

fn shape_of(attribute: &str) -> Option<Shape> {
    match attribute {
        "linguist-generated" | "linguist-vendored" => Some(Shape::Generated),
        "linguist-documentation" => Some(Shape::DocOnly),
        _ => None,
    }
}

fn is_true(state: StateRef<'_>) -> bool {
    match state {
        StateRef::Set => true,
        StateRef::Value(value) => value.as_bstr() != "false",
        StateRef::Unset | StateRef::Unspecified => false,
    }
}

pub(super) fn matches(pattern: &Pattern, path: &str) -> bool {
    let name_start = path.rfind('/').map(|slash| slash + 1);
    let is_folder = Some(false);
    pattern.matches_repo_relative_path(
        path.into(),
        name_start,
        is_folder,
        Case::Sensitive,
        Mode::NO_MATCH_SLASH_LITERAL,
    )
}
