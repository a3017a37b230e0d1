//! How few people know a piece of code. It counts commits of every kind, never fixes.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::bots::is_bot;
use super::file_log::FileLog;
use crate::analysis::first_parents::first_parents;
use crate::analysis::rounding::rounded;
use crate::git::Mailmap;
use crate::history::Scope;
use crate::model::{DAY, Id};
use crate::store::Keep;

/// Ownership changes slowly, so it looks back at least a year.
const MIN_DAYS: i64 = 365;
/// A quiet repository has few commits in a year, so it also looks back this many first parents.
const MIN_FIRST_PARENTS: usize = 300;
const MAILMAP: &str = ".mailmap";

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

/// Whether an [`Ownership`] names its main author.
#[derive(Clone, Copy)]
pub enum AuthorNames {
    Shown,
    Hidden,
}

/// The people behind the commits of a [`FileLog`]. Bots are not among them.
pub struct People {
    all: Vec<Person>,
    /// Each commit's author, as an index in `all`.
    by_commit: FxHashMap<Id, usize>,
    /// Whoever has committed since this time is active.
    active_since: i64,
    author_names: AuthorNames,
}

struct Person {
    name: String,
    last_commit_time: i64,
}

/// How many of some commits one person made.
struct Contribution<'a> {
    person: &'a Person,
    commits: usize,
}

impl People {
    pub fn of(scope: &Scope, log: &FileLog, author_names: AuthorNames) -> People {
        let mut people = People {
            all: Vec::new(),
            by_commit: FxHashMap::default(),
            active_since: i64::MIN,
            author_names,
        };
        let person_of_author = people.add_authors(log.authors(), &read_mailmap(scope));
        for commit in log.commits() {
            let Some(index) = person_of_author[commit.author as usize] else {
                continue;
            };
            let person = &mut people.all[index];
            person.last_commit_time = person.last_commit_time.max(commit.time);
            people.by_commit.insert(commit.id, index);
        }
        let active_days = i64::from(scope.config.risk.active_days.get());
        people.active_since = people.newest_commit_time(scope) - active_days * DAY;
        people
    }

    /// Activity is measured back from here, since nobody has left just because all work paused.
    fn newest_commit_time(&self, scope: &Scope) -> i64 {
        let newest = self.all.iter().map(|person| person.last_commit_time).max();
        newest.map_or(scope.clock.moment, |time| time.min(scope.clock.moment))
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    /// The ownership of the code that these commits changed; `None` when no person made any.
    pub fn ownership(&self, commits: impl Iterator<Item = Id>) -> Option<Ownership> {
        let contributions = self.contributions(commits);
        let main = contributions.first()?;
        let total: usize = contributions.iter().map(|each| each.commits).sum();
        let main_author = match self.author_names {
            AuthorNames::Shown => Some(main.person.name.clone()),
            AuthorNames::Hidden => None,
        };
        Some(Ownership {
            bus_factor: bus_factor(&contributions, total),
            authors: contributions.len(),
            commits: total,
            main_author_share: rounded(main.commits as f64 / total as f64),
            main_author_active: main.person.last_commit_time >= self.active_since,
            main_author,
        })
    }

    /// Gives the index of each author's person, or `None` for a bot. Like `git shortlog`, this
    /// takes the authors of one name for one person, whatever their addresses.
    fn add_authors(&mut self, authors: &[String], mailmap: &Mailmap) -> Vec<Option<usize>> {
        let mut by_name: FxHashMap<String, usize> = FxHashMap::default();
        let mut indexes = Vec::with_capacity(authors.len());
        for author in authors {
            let identity = mailmap.identity_of(author);
            if is_bot(&identity.name, &identity.email) {
                indexes.push(None);
                continue;
            }
            let name = if identity.name.is_empty() {
                identity.email
            } else {
                identity.name
            };
            let unused_index = self.all.len();
            let index = *by_name.entry(name.to_lowercase()).or_insert(unused_index);
            if index == unused_index {
                self.all.push(Person {
                    name,
                    last_commit_time: i64::MIN,
                });
            }
            indexes.push(Some(index));
        }
        indexes
    }

    /// Each person's commits, most first. A tie goes to the person who committed last.
    fn contributions(&self, commits: impl Iterator<Item = Id>) -> Vec<Contribution<'_>> {
        let mut authors: Vec<usize> = commits
            .filter_map(|commit| self.by_commit.get(&commit).copied())
            .collect();
        authors.sort_unstable();
        let mut contributions = Vec::new();
        for same_author in authors.chunk_by(|a, b| a == b) {
            contributions.push(Contribution {
                person: &self.all[same_author[0]],
                commits: same_author.len(),
            });
        }
        contributions.sort_by_key(|each| Reverse((each.commits, each.person.last_commit_time)));
        contributions
    }
}

/// The time from which commits count towards ownership. It is never later than the window's start.
pub fn ownership_start(scope: &Scope) -> i64 {
    // The start is a whole day, so that the stored log serves until midnight.
    let year_ago = (scope.clock.moment / DAY - MIN_DAYS) * DAY;
    let start = year_ago.min(scope.since());

    let key = scope.key("ownership start", &());
    let oldest = scope.facts.memo(&key, Keep::ManyRecent, || {
        first_parents(scope)
            .map(|commit| commit.time)
            .filter(|time| *time <= scope.clock.until())
            .take(MIN_FIRST_PARENTS)
            .min()
    });
    match oldest {
        Some(oldest) => start.min(oldest),
        None => start,
    }
}

/// The working copy's `.mailmap`, else the head's. Without either, it maps nobody.
fn read_mailmap(scope: &Scope) -> Mailmap {
    if let Some(text) = scope.working_copy(MAILMAP) {
        return Mailmap::parse(&text);
    }
    match scope.facts.text_or_empty(MAILMAP, scope.blob(MAILMAP)) {
        Ok(text) => Mailmap::parse(&text),
        Err(limit) => {
            tracing::debug!("{MAILMAP} is not applied, as {limit}");
            Mailmap::parse(&[])
        }
    }
}

/// How many of the largest contributions it takes to reach two thirds of the `total`.
fn bus_factor(contributions: &[Contribution<'_>], total: usize) -> usize {
    let mut authors = 0;
    let mut covered = 0;
    while 3 * covered < 2 * total {
        covered += contributions[authors].commits;
        authors += 1;
    }
    authors
}
