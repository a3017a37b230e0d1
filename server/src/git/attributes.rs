//! The `linguist-*` attributes of one `.gitattributes` file.

use gix::attrs::{StateRef, parse::Kind};
use gix::glob::{Pattern, pattern::Case, wildmatch::Mode};

use crate::model::Shape;

#[derive(Default)]
pub struct Attributes {
    /// A pattern, the shape that its attribute stands for, and whether it is set or unset.
    rules: Vec<(Pattern, Shape, bool)>,
}

impl Attributes {
    pub fn parse(text: &[u8]) -> Attributes {
        let mut rules = Vec::new();
        for (kind, assignments, _) in gix::attrs::parse(text).flatten() {
            let Kind::Pattern(pattern) = kind else {
                continue;
            };
            for assignment in assignments.flatten() {
                let shape = match assignment.name.as_str() {
                    "linguist-generated" | "linguist-vendored" => Shape::Generated,
                    "linguist-documentation" => Shape::DocOnly,
                    _ => continue,
                };
                let is_set = match assignment.state {
                    StateRef::Set => true,
                    StateRef::Value(value) => value.as_bstr() != "false",
                    StateRef::Unset | StateRef::Unspecified => false,
                };
                rules.push((pattern.clone(), shape, is_set));
            }
        }
        Attributes { rules }
    }

    /// What the last matching line says of `shape`, for a path relative to this file's folder.
    pub fn says(&self, path: &str, shape: Shape) -> Option<bool> {
        let name_at = path.rfind('/').map(|slash| slash + 1);
        let matches = |pattern: &Pattern| {
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            pattern.matches_repo_relative_path(
                path.into(),
                name_at,
                Some(false),
                Case::Sensitive,
                mode,
            )
        };
        self.rules
            .iter()
            .rev()
            .find(|rule| rule.1 == shape && matches(&rule.0))
            .map(|rule| rule.2)
    }
}
