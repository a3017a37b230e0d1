//! Gives a fix its likely cause, from its edits and its message, by the rules in `queries/causes`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::text;
use crate::syntax::causes::{Edit, EditKind, Edits, Family};

/// The score at which a class is given.
const ENOUGH: f32 = 1.0;
/// What wording counts for below the subject, and how far down it is read.
const BODY_WEIGHT: f32 = 0.5;
const BODY_CHARS: usize = 1_000;
/// What an edit counts for, by the least share of the fix's lines that its class accounts for.
const SHARES: [(f32, f32); 3] = [(0.6, 1.0), (0.3, 0.75), (0.0, 0.5)];
/// In a tiny fix this many lines beside the edit are only its trimmings.
const TRIMMINGS: usize = 4;
/// What an edit counts for in a fix of more than its rule's `most_lines` or `most_removed`.
const OVERSIZE_WEIGHT: f32 = 0.8;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    NullCheck,
    Bounds,
    ErrorHandling,
    ResourceLeak,
    Concurrency,
    MissingAwait,
    WrongCondition,
    WrongName,
    Numeric,
    Escaping,
    MissingCase,
    Unclassified,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a class rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Syntax,
    SyntaxAndMessage,
    Message,
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub class: Class,
    pub basis: Basis,
    /// The edit or wording behind the class, or why there is none.
    pub reason: String,
}

/// The edits of one file of a fix.
pub struct FileEdits {
    pub family: &'static Family,
    pub edits: Edits,
}

/// Compiled when first used, and for ASCII, which is many times quicker.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Pattern(String, OnceLock<Result<Regex, regex::Error>>);

impl From<String> for Pattern {
    fn from(pattern: String) -> Pattern {
        Pattern(pattern, OnceLock::new())
    }
}

impl Pattern {
    fn compiled(&self) -> &Result<Regex, regex::Error> {
        self.1
            .get_or_init(|| RegexBuilder::new(&self.0).unicode(false).build())
    }

    fn find<'t>(&self, text: &'t str) -> Option<Cow<'t, str>> {
        Some(String::from_utf8_lossy(
            self.compiled()
                .as_ref()
                .ok()?
                .find(text.as_bytes())?
                .as_bytes(),
        ))
    }

    fn is_match(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EditRule {
    class: Class,
    edits: Vec<EditKind>,
    families: Option<Vec<String>>,
    text: Option<Pattern>,
    unless: Option<Pattern>,
    usage: Option<Pattern>,
    most_lines: Option<usize>,
    most_removed: Option<usize>,
    weight: f32,
    says: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MessageRule {
    class: Class,
    text: Pattern,
    unless: Option<Pattern>,
    weight: f32,
}

#[derive(Default, Deserialize)]
struct Rules {
    edit: Vec<EditRule>,
    message: Vec<MessageRule>,
    severe: Option<Pattern>,
}

fn load() -> Result<Rules, toml::de::Error> {
    let text = [
        include_str!("../../queries/causes/edits.toml"),
        include_str!("../../queries/causes/wording.toml"),
    ];
    let mut table: toml::Table = text.concat().parse()?;
    let shared: BTreeMap<String, String> = table
        .remove("shared")
        .map(toml::Value::try_into)
        .transpose()?
        .unwrap_or_default();
    let rules = table
        .get_mut("edit")
        .and_then(toml::Value::as_array_mut)
        .into_iter()
        .flatten();
    for (_, value) in rules.filter_map(toml::Value::as_table_mut).flatten() {
        if let toml::Value::String(pattern) = value {
            for (name, part) in &shared {
                *pattern = pattern.replace(&format!("{{{name}}}"), &format!("(?:{part})"));
            }
        }
    }
    table.try_into()
}

static RULES: LazyLock<Rules> = LazyLock::new(|| load().unwrap_or_default());

/// Says what is wrong with the rules, if anything.
pub fn check() -> Result<(), String> {
    let rules = load().map_err(|error| error.to_string())?;
    let of_edits = rules
        .edit
        .iter()
        .flat_map(|rule| [&rule.text, &rule.unless, &rule.usage])
        .flatten();
    let of_messages = rules
        .message
        .iter()
        .flat_map(|rule| rule.unless.iter().chain([&rule.text]));
    let mut patterns = of_edits.chain(of_messages).chain(&rules.severe);
    patterns.try_for_each(|pattern| {
        pattern
            .compiled()
            .as_ref()
            .map(drop)
            .map_err(ToString::to_string)
    })
}

impl EditRule {
    fn fits(&self, edit: &Edit, family: &Family) -> bool {
        self.edits.contains(&edit.kind)
            && self
                .families
                .as_ref()
                .is_none_or(|families| families.contains(&family.name))
            && self
                .text
                .as_ref()
                .is_none_or(|text| text.is_match(&edit.text))
            && self
                .unless
                .as_ref()
                .is_none_or(|unless| !unless.is_match(&edit.text))
            && self
                .usage
                .as_ref()
                .is_none_or(|usage| usage.is_match(&edit.usage))
    }
}

/// A class's best sign of one kind: its score, and how to tell it.
type Sign = Option<(f32, String)>;

fn stronger(best: Sign, sign: (f32, String)) -> Sign {
    best.filter(|best| best.0 >= sign.0).or(Some(sign))
}

fn by_syntax(class: Class, files: &[FileEdits]) -> Sign {
    let size: usize = files.iter().map(|file| file.edits.size()).sum();
    let removed: usize = files.iter().map(|file| file.edits.removed()).sum();
    let (mut best, mut explained) = (None, 0);
    for file in files {
        let mut fitting = Vec::new();
        for rule in RULES.edit.iter().filter(|rule| rule.class == class) {
            for edit in file
                .edits
                .list
                .iter()
                .filter(|edit| rule.fits(edit, file.family))
            {
                let shown = text::clip(edit.text.trim().trim_start_matches('.'), 60);
                let is_oversize = rule.most_lines.is_some_and(|most| size > most)
                    || rule.most_removed.is_some_and(|most| removed > most);
                let factor = if is_oversize { OVERSIZE_WEIGHT } else { 1.0 };
                best = stronger(
                    best,
                    (rule.weight * factor, format!("{}: `{shown}`", rule.says)),
                );
                fitting.push(edit);
            }
        }
        explained += file.edits.explained_by(&fitting);
    }
    let is_whole = explained >= 2 && size <= explained + TRIMMINGS;
    let share = if is_whole {
        1.0
    } else {
        explained as f32 / size.max(1) as f32
    };
    let (_, factor) = SHARES.iter().find(|(least, _)| share >= *least)?;
    best.map(|(weight, says)| (weight * factor, says))
}

fn by_message(class: Class, message: &str) -> Sign {
    let (subject, body) = message
        .trim_start()
        .split_once('\n')
        .unwrap_or((message, ""));
    let body = text::clip(body, BODY_CHARS).replace('\n', " ");
    let rules = RULES.message.iter().filter(|rule| rule.class == class);
    let readings =
        rules.flat_map(|rule| [(rule, subject, 1.0), (rule, body.as_str(), BODY_WEIGHT)]);
    let signs = readings.filter_map(|(rule, text, factor)| {
        let found = rule
            .text
            .find(text)
            .filter(|_| rule.unless.as_ref().is_none_or(|not| !not.is_match(text)))?;
        Some((
            rule.weight * factor,
            format!("the message says \"{found}\""),
        ))
    });
    signs.fold(None, stronger)
}

/// `unread` says why the syntax was not read, when it was not.
pub fn judge(message: &str, files: &[FileEdits], unread: Option<&str>) -> Cause {
    let mut classes: Vec<Class> = RULES.edit.iter().map(|rule| rule.class).collect();
    classes.dedup();
    let score = |sign: &Sign| sign.as_ref().map_or(0.0, |sign| sign.0);
    let scored = classes.into_iter().map(|class| {
        let (syntax, wording) = (by_syntax(class, files), by_message(class, message));
        (score(&syntax) + score(&wording), class, syntax, wording)
    });
    let best = scored
        .rev()
        .filter(|scored| scored.0 >= ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let (class, basis, reason) = match best.map(|best| (best.1, best.2, best.3)) {
        Some((class, Some(syntax), Some(wording))) => (
            class,
            Basis::SyntaxAndMessage,
            format!("{}; {}", syntax.1, wording.1),
        ),
        Some((class, Some(syntax), None)) => (class, Basis::Syntax, syntax.1),
        Some((class, None, Some(wording))) => (class, Basis::Message, wording.1),
        _ if unread.is_some() => (
            Class::Unclassified,
            Basis::None,
            "the message names no cause".to_owned(),
        ),
        _ => (
            Class::Unclassified,
            Basis::None,
            "neither its edits nor its message point to one cause".to_owned(),
        ),
    };
    let reason = unread.map_or(reason.clone(), |why| {
        format!("{reason} (message alone: {why})")
    });
    Cause {
        class,
        basis,
        reason,
    }
}

/// The words by which a message says that the bug was severe.
pub fn severity(message: &str) -> Option<String> {
    Some(
        RULES
            .severe
            .as_ref()?
            .find(&text::clip(message, BODY_CHARS))?
            .to_lowercase(),
    )
}
