//! Adds to and removes from a valid JSON text, leaving every other byte as the user wrote it.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};

pub struct JsonText(pub String);

/// A member of an object, or an item of an array.
pub struct Child {
    key: Option<String>,
    /// Where its key starts, if it has one.
    start: usize,
    pub value: Range<usize>,
}

impl JsonText {
    fn skip(&self, at: usize, marks: &str) -> usize {
        self.0.len()
            - self.0[at..]
                .trim_start_matches(|c: char| c.is_whitespace() || marks.contains(c))
                .len()
    }

    /// The value that starts at `at`, and where it ends.
    fn read<T: DeserializeOwned>(&self, at: usize) -> Option<(T, usize)> {
        let mut values = Deserializer::from_str(&self.0[at..]).into_iter();
        Some((values.next()?.ok()?, at + values.byte_offset()))
    }

    pub fn root(&self) -> Range<usize> {
        self.skip(0, "\u{feff}")..self.0.trim_end().len()
    }

    pub fn value(&self, span: &Range<usize>) -> Value {
        self.read(span.start)
            .map_or(Value::Null, |(value, _)| value)
    }

    /// Nothing, for a value that is neither an object nor an array.
    pub fn children(&self, parent: &Range<usize>) -> Vec<Child> {
        let (is_object, mut at) = (self.0[parent.start..].starts_with('{'), parent.start + 1);
        let next = || {
            let start = self.skip(at, ",");
            let key: Option<(String, usize)> = if is_object {
                Some(self.read(start)?)
            } else {
                None
            };
            let from = key.as_ref().map_or(start, |(_, end)| self.skip(*end, ":"));
            (_, at) = self.read::<IgnoredAny>(from)?;
            Some(Child {
                key: key.map(|(key, _)| key),
                start,
                value: from..at,
            })
        };
        if self.0[parent.start..].starts_with(['{', '[']) {
            std::iter::from_fn(next).collect()
        } else {
            Vec::new()
        }
    }

    /// Of two members with one name the last counts, as in JavaScript.
    pub fn member(&self, parent: &Range<usize>, key: &str) -> Option<Range<usize>> {
        self.children(parent)
            .into_iter()
            .rfind(|child| child.key.as_deref() == Some(key))
            .map(|child| child.value)
    }

    /// The indentation of the line that holds `at`.
    fn indent_at(&self, at: usize) -> &str {
        let line = self.0[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Adds a last child, laid out like the rest of the text.
    pub fn append(&mut self, parent: &Range<usize>, key: Option<&str>, value: &Value) {
        let first = self
            .children(&self.root())
            .first()
            .map(|child| self.indent_at(child.start));
        let step = first.filter(|step| !step.is_empty()).unwrap_or("  ");
        let margin = format!(
            "{}{}",
            if self.0.contains("\r\n") {
                "\r\n"
            } else {
                "\n"
            },
            self.indent_at(parent.start)
        );
        let whole = format!(
            "{}{value:#}",
            key.map(|key| format!("\"{key}\": ")).unwrap_or_default()
        );
        let lay_out = |line: &str| {
            let text = line.trim_start();
            format!(
                "{margin}{}{text}",
                step.repeat(1 + (line.len() - text.len()) / 2)
            )
        };
        let child: String = whole.lines().map(lay_out).collect();
        match self.children(parent).last() {
            Some(last) => self.0.insert_str(last.value.end, &format!(",{child}")),
            None => self.0.replace_range(
                parent.start + 1..parent.end - 1,
                &format!("{child}{margin}"),
            ),
        }
    }

    /// Removes the last value of `trail`, which leads down from the root, and each parent that this leaves empty.
    pub fn prune(&mut self, trail: &[Range<usize>]) {
        for (depth, pair) in trail.windows(2).enumerate().rev() {
            let children = self.children(&pair[0]);
            let Some(at) = children.iter().position(|child| child.value == pair[1]) else {
                return;
            };
            let span = match (at.checked_sub(1), children.get(at + 1)) {
                (Some(before), _) => children[before].value.end..pair[1].end,
                (None, Some(after)) => children[at].start..after.start,
                (None, None) if depth > 0 => continue,
                (None, None) => pair[0].start + 1..pair[0].end - 1,
            };
            return self.0.replace_range(span, "");
        }
    }
}
