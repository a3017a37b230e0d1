//! What followed a change: where fixes landed in the next 30 days, and who named it. It assigns no cause.

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use super::range::Range;
use crate::history::{History, Node, Options, Scope};
use crate::model::{Change, DAY, Id, timestamp};
use crate::verdicts::{Candidates, rule};

const PERIOD: i64 = 30 * DAY;
/// A shorter run of hex digits is too often a word or a number.
const SHORTEST_HASH: usize = 7;

#[derive(Serialize, JsonSchema)]
pub struct Record {
    /// The change's newest commit.
    pub commit: Id,
    pub subject: String,
    /// When the 30 days began.
    pub date: String,
    pub files_changed: usize,
    pub files_fixed_within_30d: usize,
    /// Whether those 30 days are over; until then the count can still grow.
    pub is_30d_over: bool,
    /// The files that were fixed, most fixes first.
    pub files: Vec<FixedAfter>,
    /// At any age, oldest first.
    pub named_by: Vec<Mention>,
    #[serde(flatten)]
    pub frame: Frame,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FixedAfter {
    /// As the change left it.
    pub path: String,
    pub fixes: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Revert,
    Fix,
}

#[derive(Serialize, JsonSchema)]
pub struct Mention {
    pub commit: Id,
    pub relation: Relation,
    pub date: String,
    pub subject: String,
}

/// The ways in which a message can name the change.
struct Names {
    commits: Vec<Id>,
    subjects: Vec<String>,
    /// Pull request numbers, with their `#`.
    requests: Vec<String>,
}

/// The `#12` that a squash merge puts at the end of a subject, or a merge commit in the middle.
fn request_of(subject: &str) -> Option<&str> {
    let squashed = || {
        subject
            .strip_suffix(')')?
            .rsplit_once('(')
            .map(|(_, number)| number)
    };
    let number = subject
        .strip_prefix("Merge pull request ")
        .and_then(|rest| rest.split(' ').next())
        .or_else(squashed)?;
    number
        .strip_prefix('#')?
        .parse::<u32>()
        .ok()
        .map(|_| number)
}

impl Names {
    fn of(scope: &Scope, range: &Range) -> Result<Names> {
        let between = range
            .base
            .map(|base| scope.repo().commits_between(&base, &range.tip, usize::MAX));
        let commits = between.transpose()?.unwrap_or_else(|| vec![range.tip]);
        let subjects: Vec<String> = commits
            .iter()
            .filter_map(|id| Some(scope.facts.commit_info(id)?.subject.clone()))
            .collect();
        let requests = subjects
            .iter()
            .filter_map(|subject| request_of(subject))
            .map(str::to_owned)
            .collect();
        Ok(Names {
            commits,
            subjects,
            requests,
        })
    }

    fn has_hash(&self, word: &str) -> bool {
        word.len() >= SHORTEST_HASH && self.commits.iter().any(|id| id.starts_with(word))
    }

    fn relation(&self, candidates: &Candidates<'_>, node: Node) -> Option<Relation> {
        let history = candidates.history();
        let (note, said) = (
            history.commit(node),
            history.facts().message_facts(history.commit(node)),
        );
        // A rebase leaves a revert's hash dangling, but not its subject.
        let is_dangling = || {
            said.reverts
                .iter()
                .all(|hash| history.scope.repo().resolve(hash).is_err())
        };
        let by_subject = said
            .reverted_subject
            .as_ref()
            .is_some_and(|subject| self.subjects.contains(subject));
        if said.reverts.iter().any(|hash| self.has_hash(hash)) || (by_subject && is_dangling()) {
            return Some(Relation::Revert);
        }
        let message = candidates
            .may_contain(node)
            .then(|| history.facts().message(&note.id))?;
        let own_words = message
            .lines()
            .filter(|line| !line.starts_with("(cherry picked from"));
        let is_request = |word: &str| {
            self.requests.iter().any(|own| own == word) && request_of(&note.subject) != Some(word)
        };
        let mut words =
            own_words.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '#'));
        (words.any(|word| self.has_hash(word) || is_request(word)) && candidates.contains(node))
            .then_some(Relation::Fix)
    }
}

/// The counted fixes among `nodes` to each changed file, which may be renamed on the way.
fn fixed_files(candidates: &Candidates<'_>, nodes: &[Node], changes: &[Change]) -> Vec<FixedAfter> {
    let history = candidates.history();
    let left = changes.iter().filter(|change| change.new.is_some());
    let mut origins: FxHashMap<String, &str> = left
        .map(|change| (change.path.clone(), &change.path[..]))
        .collect();
    let mut touching = Vec::new();
    for (node, later) in nodes
        .iter()
        .zip(history.map_parallel(nodes, |node| history.facts().paired(history.commit(node))))
    {
        for change in later.iter().flat_map(|later| later.iter()) {
            let Some(origin) = origins.get(change.old_path()).copied() else {
                continue;
            };
            origins.insert(change.path.clone(), origin);
            touching.extend((touching.last() != Some(node)).then_some(*node));
        }
    }
    let names: Vec<String> = origins.keys().cloned().collect();
    let (mut fixes, mut counted) = (FxHashMap::<&str, Vec<Id>>::default(), FxHashSet::default());
    for ruling in rule(candidates, &candidates.among(&touching), Some(&names))
        .iter()
        .rev()
    {
        let group = history
            .branch(ruling.node)
            .and_then(|branch| branch.members.first())
            .unwrap_or(&ruling.node);
        let fixed = ruling.edits.iter().filter(|_| ruling.dropped.is_none());
        for origin in fixed.filter_map(|touch| origins.get(&touch.change.path)) {
            if counted.insert((*origin, *group)) {
                fixes
                    .entry(origin)
                    .or_default()
                    .push(history.commit(ruling.node).id);
            }
        }
    }
    let mut files: Vec<_> = fixes
        .into_iter()
        .map(|(path, fixes)| FixedAfter {
            path: path.to_owned(),
            fixes,
        })
        .collect();
    files.sort_by(|a, b| {
        b.fixes
            .len()
            .cmp(&a.fixes.len())
            .then_with(|| a.path.cmp(&b.path))
    });
    files
}

pub fn record(scope: &Scope, spec: &str, limit: usize) -> Result<Record> {
    let range = Range::parse(scope, spec)?;
    let (changes, names) = (range.changes(scope)?, Names::of(scope, &range)?);
    let tip = scope
        .facts
        .commit_info(&range.tip)
        .context("the commit cannot be read; `git fsck` shows what is damaged")?;
    let days = ((scope.clock.moment - tip.time) / DAY).clamp(0, 1_000_000) as u32 + 1;
    let wide = scope.with_options(&Options {
        window: Some(days),
        ..scope.options.clone()
    })?;
    let history = History::of(&wide);
    history.read_messages();
    let candidates = Candidates::new(&history);
    let landed = history.graph.find(&tip.id);
    let is_later = |node: &Node| {
        history.commit(*node).time >= tip.time
            && landed.is_some_and(|landed| !history.graph.reaches(landed, *node))
    };
    let later: Vec<Node> = history.commits().into_iter().filter(is_later).collect();
    // The rest of the change's own pull request is not yet what followed it.
    let is_own = |node: Node| {
        history
            .branch(node)
            .zip(landed)
            .is_some_and(|(branch, landed)| branch.members.contains(&landed))
    };
    let soon = later
        .iter()
        .copied()
        .filter(|node| history.commit(*node).time <= tip.time + PERIOD && !is_own(*node));
    let mut files = fixed_files(&candidates, &soon.collect::<Vec<_>>(), &changes);
    let mention = |node: Node| {
        let (note, relation) = (history.commit(node), names.relation(&candidates, node)?);
        Some(Mention {
            commit: note.id,
            relation,
            date: timestamp(note.time),
            subject: note.subject.clone(),
        })
    };
    let mut named_by: Vec<Mention> = history
        .map_parallel(&later, mention)
        .into_iter()
        .flatten()
        .collect();
    named_by.sort_by(|a, b| a.date.cmp(&b.date));
    let why = match landed {
        _ if changes.is_empty() => Some("The range changes no file."),
        None => Some(
            "The change is not in this history, so nothing follows it; --rev names a branch that holds it.",
        ),
        Some(_) => None,
    };
    Ok(Record {
        commit: tip.id,
        subject: tip.subject.clone(),
        date: timestamp(tip.time),
        files_changed: changes.len(),
        files_fixed_within_30d: files.len(),
        is_30d_over: tip.time + PERIOD <= scope.clock.moment,
        frame: Frame::new(&scope.clock, history.completeness()).noting(why.map(str::to_owned)),
        truncated: truncate(&mut files, limit) | truncate(&mut named_by, limit),
        files,
        named_by,
    })
}
