//! Config values that check themselves while they are read, so that a wrong one is reported at its line.

use std::borrow::Cow;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use regex::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::model::Id;

macro_rules! schema {
    ($type:ident, $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count(pub u32);
schema!(Count, {"type": "integer", "minimum": 1, "maximum": 1_000_000});

impl TryFrom<i64> for Count {
    type Error = String;

    fn try_from(value: i64) -> Result<Count, String> {
        match value {
            1..=1_000_000 => Ok(Count(value as u32)),
            _ => Err(format!("{value} is not a whole number from 1 to 1000000")),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive(pub f64);
schema!(Positive, {"type": "number", "exclusiveMinimum": 0});

impl TryFrom<f64> for Positive {
    type Error = String;

    fn try_from(value: f64) -> Result<Positive, String> {
        let valid = value.is_finite() && value > 0.0;
        valid
            .then_some(Positive(value))
            .ok_or_else(|| format!("{value} is not a number above 0"))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);
schema!(Share, {"type": "number", "minimum": 0, "maximum": 1});

impl TryFrom<f64> for Share {
    type Error = String;

    fn try_from(value: f64) -> Result<Share, String> {
        (0.0..=1.0)
            .contains(&value)
            .then_some(Share(value))
            .ok_or_else(|| format!("{value} is not a share from 0 to 1"))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct CommitPrefix(String);
schema!(CommitPrefix, {"type": "string", "pattern": "^[0-9a-fA-F]{4,64}$"});

impl CommitPrefix {
    pub fn matches(&self, id: &Id) -> bool {
        id.starts_with(&self.0)
    }
}

impl TryFrom<String> for CommitPrefix {
    type Error = String;

    fn try_from(text: String) -> Result<CommitPrefix, String> {
        if (4..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(CommitPrefix(text));
        }
        Err(format!(
            "{text:?} is not a commit hash, or a prefix of at least 4 hex digits"
        ))
    }
}

/// A regular expression over a commit message: case is ignored, and `^` matches at every line.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);
schema!(Pattern, {"type": "string"});

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Pattern, String> {
        let built = RegexBuilder::new(&text)
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .build();
        built.map(Pattern).map_err(|error| {
            let error = error.to_string();
            let cause = error
                .lines()
                .last()
                .unwrap_or("")
                .trim_start_matches("error: ");
            format!("{text:?} is not a regular expression: {cause}")
        })
    }
}

/// One pattern in the manner of `.gitignore`, as the globs for it and for everything below it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct PathPattern([Glob; 2]);

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(text: String) -> Result<PathPattern, String> {
        if text.is_empty() || text.starts_with('!') {
            return Err(format!(
                "{text:?} is not a glob: it can be neither empty nor negated"
            ));
        }
        let slashed = text.replace('\\', "/");
        let trimmed = slashed.trim_end_matches('/');
        let anywhere = if trimmed.contains('/') { "" } else { "**/" };
        let relative = trimmed.trim_start_matches("./").trim_start_matches('/');
        let build = |below: &str| {
            GlobBuilder::new(&format!("{anywhere}{relative}{below}"))
                .literal_separator(true)
                .build()
                .map_err(|error| format!("{text:?} is not a glob: {}", error.kind()))
        };
        Ok(PathPattern([build("")?, build("/**")?]))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<PathPattern>")]
pub struct Globs(GlobSet);
schema!(Globs, {"type": "array", "items": {"type": "string"}});

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(path)
    }
}

impl TryFrom<Vec<PathPattern>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<PathPattern>) -> Result<Globs, globset::Error> {
        let mut builder = GlobSetBuilder::new();
        for glob in patterns.into_iter().flat_map(|pattern| pattern.0) {
            builder.add(glob);
        }
        builder.build().map(Globs)
    }
}
