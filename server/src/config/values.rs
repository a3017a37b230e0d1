//! Config values that check themselves as they are read, so that an error can name their line.

use std::borrow::Cow;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use regex::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::model::Id;

/// The largest [`Count`]. Even as a number of days, it is far from overflowing a time.
const MAX_COUNT: i64 = 1_000_000;

/// Gives a type the JSON schema of the value that it is read from.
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

/// A whole number from 1 up.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count(pub u32);
schema!(Count, {"type": "integer", "minimum": 1, "maximum": MAX_COUNT});

impl Count {
    pub fn get(self) -> u32 {
        self.0
    }
}

impl TryFrom<i64> for Count {
    type Error = String;

    fn try_from(value: i64) -> Result<Count, String> {
        match value {
            1..=MAX_COUNT => Ok(Count(value as u32)),
            _ => Err(format!(
                "{value} is not a whole number from 1 to {MAX_COUNT}"
            )),
        }
    }
}

/// A number above 0.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive(pub f64);
schema!(Positive, {"type": "number", "exclusiveMinimum": 0});

impl Positive {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Positive {
    type Error = String;

    fn try_from(value: f64) -> Result<Positive, String> {
        if value.is_finite() && value > 0.0 {
            return Ok(Positive(value));
        }
        Err(format!("{value} is not a number above 0"))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);
schema!(Share, {"type": "number", "minimum": 0, "maximum": 1});

impl Share {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Share {
    type Error = String;

    fn try_from(value: f64) -> Result<Share, String> {
        if (0.0..=1.0).contains(&value) {
            return Ok(Share(value));
        }
        Err(format!("{value} is not a share from 0 to 1"))
    }
}

/// A commit's hash, or its start. As for git, that is at least four digits.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct CommitPrefix(String);
schema!(CommitPrefix, {"type": "string", "pattern": "^[0-9a-fA-F]{4,64}$"});

impl CommitPrefix {
    pub fn matches(&self, id: &Id) -> bool {
        id.starts_with(&self.0)
    }

    /// Whether the shorter of this and `hash` is the start of the other.
    pub fn agrees_with(&self, hash: &str) -> bool {
        let mut digits = self.0.bytes().zip(hash.bytes());
        !hash.is_empty() && digits.all(|(own, other)| own.eq_ignore_ascii_case(&other))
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
pub struct MessagePattern(Regex);
schema!(MessagePattern, {"type": "string"});

impl MessagePattern {
    pub fn matches(&self, message: &str) -> bool {
        self.0.is_match(message)
    }
}

impl TryFrom<String> for MessagePattern {
    type Error = String;

    fn try_from(text: String) -> Result<MessagePattern, String> {
        let built = RegexBuilder::new(&text)
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .build();
        match built {
            Ok(regex) => Ok(MessagePattern(regex)),
            Err(error) => Err(format!(
                "{text:?} is not a regular expression: {}",
                cause_of(&error)
            )),
        }
    }
}

/// The regex crate draws the pattern over several lines, and names the cause on the last.
fn cause_of(error: &regex::Error) -> String {
    let drawing = error.to_string();
    let last_line = drawing.lines().last().unwrap_or("");
    last_line.trim_start_matches("error: ").to_owned()
}

/// The address of a ticket, with `{key}` in place of its key.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct TicketUrl(String);
schema!(TicketUrl, {"type": "string", "pattern": "^https?://.*\\{key\\}"});

impl TicketUrl {
    /// The address of `PAY-12`, or of `#12` without its sign.
    pub fn of(&self, key: &str) -> String {
        self.0.replace("{key}", key.trim_start_matches('#'))
    }
}

impl TryFrom<String> for TicketUrl {
    type Error = String;

    /// The address goes into pages and Markdown as it is, so it may hold nothing that ends a link.
    fn try_from(text: String) -> Result<TicketUrl, String> {
        let Some(rest) = text
            .strip_prefix("https://")
            .or(text.strip_prefix("http://"))
        else {
            return Err("the address must start with https:// or http://".to_owned());
        };
        let host = rest.split(['/', '?', '#']).next().unwrap_or(rest);
        if host.is_empty() || host.contains(['@', '{']) {
            return Err("the address needs a host, without a user or a password".to_owned());
        }
        if !rest.contains("{key}") {
            return Err("the address needs {key} where a ticket's key goes".to_owned());
        }
        if let Some(sign) = rest.chars().find(|sign| may_end_link(*sign)) {
            return Err(format!("{sign:?} must be percent-encoded in the address"));
        }
        Ok(TicketUrl(text))
    }
}

fn may_end_link(sign: char) -> bool {
    !sign.is_ascii_graphic() || "\"'`<>()[]\\".contains(sign)
}

/// A list of path patterns in the manner of `.gitignore`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<PathPattern>")]
pub struct Globs(GlobSet);
schema!(Globs, {"type": "array", "items": {"type": "string"}});

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        // Most lists are empty, and `is_match` would take the path apart first.
        !self.0.is_empty() && self.0.is_match(path)
    }
}

impl TryFrom<Vec<PathPattern>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<PathPattern>) -> Result<Globs, globset::Error> {
        let mut builder = GlobSetBuilder::new();
        for pattern in patterns {
            builder.add(pattern.itself);
            builder.add(pattern.everything_below);
        }
        builder.build().map(Globs)
    }
}

/// One item of [`Globs`]. A pattern that matches a folder matches all that is in it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct PathPattern {
    itself: Glob,
    everything_below: Glob,
}

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(text: String) -> Result<PathPattern, String> {
        if text.is_empty() || text.starts_with('!') {
            return Err(format!(
                "{text:?} is not a glob: it can be neither empty nor negated"
            ));
        }
        PathPattern::compile(&glob_from_root(&text))
            .map_err(|error| format!("{text:?} is not a glob: {}", error.kind()))
    }
}

impl PathPattern {
    fn compile(glob: &str) -> Result<PathPattern, globset::Error> {
        Ok(PathPattern {
            itself: compile_glob(glob)?,
            everything_below: compile_glob(&format!("{glob}/**"))?,
        })
    }
}

/// A bare name matches at any depth, so `dist/` becomes `**/dist`. A pattern with a slash before
/// its end starts at the root, so `/dist` becomes `dist`.
fn glob_from_root(pattern: &str) -> String {
    let slashed = pattern.replace('\\', "/");
    let trimmed = slashed.trim_end_matches('/');
    if !trimmed.contains('/') {
        return format!("**/{trimmed}");
    }
    trimmed
        .trim_start_matches("./")
        .trim_start_matches('/')
        .to_owned()
}

/// `*` does not match a slash.
fn compile_glob(glob: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).build()
}
