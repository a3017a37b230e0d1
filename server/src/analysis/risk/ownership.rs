//! How few people know a piece of code. It counts commits of every kind, never fixes.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::footprints::Footprints;
use super::rounded;
use crate::git::Mailmap;
use crate::history::Scope;
use crate::model::{DAY, Id};

/// Ownership changes slowly, so it looks back a year, and at least this many first parents.
const DAYS: i64 = 365;
const FIRST_PARENTS: usize = 300;
/// Accounts that commit for a machine and do not say "bot" in a word of its own.
const BOTS: [&str; 8] = [
    "dependabot",
    "renovate",
    "github-actions",
    "github actions",
    "greenkeeper",
    "imgbot",
    "pre-commit-ci",
    "weblate",
];

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Ownership {
    /// The fewest authors who together made two thirds of the commits.
    pub bus_factor: usize,
    pub authors: usize,
    pub commits: usize,
    pub main_author_share: f64,
    pub main_author_active: bool,
    /// Only in the ownership listing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main_author: Option<String>,
}

struct Person {
    name: String,
    last_commit: i64,
}

/// The people behind the commits of a span.
pub struct People {
    all: Vec<Person>,
    by_commit: FxHashMap<Id, usize>,
    active_since: i64,
    tells_names: bool,
}

pub fn is_bot(name: &str, email: &str) -> bool {
    let (name, mailbox) = (
        name.to_lowercase(),
        email.split('@').next().unwrap_or("").to_lowercase(),
    );
    let says_bot =
        |text: &str| matches!(text.rsplit([' ', '-', '_']).next(), Some("bot" | "robot"));
    [name, mailbox].iter().any(|text| {
        text.contains("[bot]") || says_bot(text) || BOTS.iter().any(|bot| text.starts_with(bot))
    })
}

/// Where the span that ownership is read from starts.
pub fn span_start(scope: &Scope) -> i64 {
    let head = scope
        .head
        .as_ref()
        .and_then(|head| scope.facts.commit_info(&head.id));
    let line = std::iter::successors(head, |note| scope.facts.commit_info(note.parents.first()?));
    let key = scope.key("ownership span", &());
    let oldest = || {
        line.filter(|note| note.time <= scope.clock.until())
            .take(FIRST_PARENTS)
            .map(|note| note.time)
            .min()
    };
    let year = (scope.clock.moment / DAY - DAYS) * DAY;
    scope
        .facts
        .remember(&key, crate::store::Keep::ManyRecent, oldest)
        .unwrap_or(year)
        .min(year)
        .min(scope.since())
}

impl People {
    /// Like `git shortlog`, this takes the authors of one name for one person.
    pub fn of(scope: &Scope, footprints: &Footprints, tells_names: bool) -> People {
        let text = scope
            .working_copy(".mailmap")
            .or_else(|| scope.facts.text(scope.blob(".mailmap")).ok());
        let mailmap = Mailmap::parse(&text.unwrap_or_default());
        let (mut all, mut by_name) = (Vec::new(), FxHashMap::default());
        let identify = |author: &String| {
            let (name, email) = mailmap.resolve(author);
            (!is_bot(&name, &email)).then_some(())?;
            let name = if name.is_empty() { email } else { name };
            Some(*by_name.entry(name.to_lowercase()).or_insert_with(|| {
                all.push(Person {
                    name,
                    last_commit: i64::MIN,
                });
                all.len() - 1
            }))
        };
        let persons: Vec<Option<usize>> = footprints.authors.iter().map(identify).collect();
        let mut by_commit = FxHashMap::default();
        for commit in &footprints.commits {
            if let Some(&Some(person)) = persons.get(commit.author as usize) {
                all[person].last_commit = all[person].last_commit.max(commit.time);
                by_commit.insert(commit.commit, person);
            }
        }
        let active_since = scope.clock.moment - i64::from(scope.config.risk.active_days.0) * DAY;
        People {
            all,
            by_commit,
            active_since,
            tells_names,
        }
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    /// `None` when no person made one of the commits.
    pub fn ownership(&self, commits: impl Iterator<Item = Id>) -> Option<Ownership> {
        let mut persons: Vec<usize> = commits
            .filter_map(|commit| self.by_commit.get(&commit).copied())
            .collect();
        persons.sort_unstable();
        let mut shares: Vec<&[usize]> = persons.chunk_by(|a, b| a == b).collect();
        shares.sort_by_key(|own| std::cmp::Reverse((own.len(), self.all[own[0]].last_commit)));
        let (main, mut covered) = (&self.all[shares.first()?[0]], 0);
        let is_enough = |own: &&[usize]| {
            covered += own.len();
            3 * covered >= 2 * persons.len()
        };
        Some(Ownership {
            bus_factor: shares.iter().position(is_enough)? + 1,
            authors: shares.len(),
            commits: persons.len(),
            main_author_share: rounded(shares[0].len() as f64 / persons.len() as f64),
            main_author_active: main.last_commit >= self.active_since,
            main_author: self.tells_names.then(|| main.name.clone()),
        })
    }
}
