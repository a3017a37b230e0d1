//! Finds the commits that bear on a folder, and what was written about each.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use rustc_hash::FxHashSet;

use super::Source;
use super::lead::Lead;
use crate::analysis::{gh, risk};
use crate::history::{History, Node, Scope};
use crate::message;
use crate::model::{AsOf, Change, DAY, Id, date, text};
use crate::paths;

const DAYS: u32 = 365;
/// A commit with more product files than this is about no folder in particular.
const MOST_FILES: usize = 60;
/// How many pull requests `gh` is asked about.
const MOST_REQUESTS: usize = 50;

/// The commits that are read.
pub struct Span {
    pub start: i64,
    /// With a revision, the commits that it does not reach.
    only: Option<FxHashSet<Id>>,
    /// "since 2026-03-01"
    pub words: String,
}

impl Span {
    pub fn new(scope: &Scope, since: Option<&str>) -> Result<Span> {
        let from = |start: i64| Span {
            start,
            only: None,
            words: format!("since {}", date(start)),
        };
        let Some(since) = since else {
            return Ok(from(
                scope.clock.moment - i64::from(scope.options.window.unwrap_or(DAYS)) * DAY,
            ));
        };
        if let Ok(AsOf::Date(time)) = since.parse() {
            // A bare date parses as the end of its day, whose own commits count here too.
            return Ok(from(if since.contains(':') {
                time
            } else {
                time + 1 - DAY
            }));
        }
        let unknown = |_| {
            anyhow!(
                "--since {} is neither a date such as 2026-03-01 nor a revision here",
                text::plain(since)
            )
        };
        let revision = scope.repo().resolve(since).map_err(unknown)?;
        let after = scope.head.as_ref().map(|head| {
            scope
                .repo()
                .commits_between(&revision.id, &head.id, usize::MAX)
        });
        let only: FxHashSet<Id> = after.transpose()?.into_iter().flatten().collect();
        let start = only
            .iter()
            .filter_map(|id| Some(scope.facts.commit_info(id)?.time))
            .min()
            .unwrap_or(scope.clock.moment);
        Ok(Span {
            start,
            only: Some(only),
            words: format!("since {}", text::plain(since)),
        })
    }
}

fn split(message: &str) -> (String, String) {
    let (subject, body) = message
        .trim_start()
        .split_once('\n')
        .unwrap_or((message, ""));
    (subject.trim().to_owned(), body.to_owned())
}

fn is_bot(author: &str) -> bool {
    let (name, email) = author.split_once('<').unwrap_or((author, ""));
    risk::is_bot(name.trim(), email)
}

fn lead(history: &History<'_>, node: Node, folder: &str) -> Option<Lead> {
    let (scope, facts, note) = (history.scope, history.facts(), history.commit(node));
    let may_be_here = |change: &Change| {
        paths::is_within(&change.path, folder) || scope.blob(&change.path).is_none()
    };
    facts.changes(note)?.iter().any(may_be_here).then_some(())?;
    let commit = scope
        .repo()
        .commit(&note.id)
        .filter(|commit| !is_bot(&commit.author))?;
    let mut changes = facts.paired(note)?.to_vec();
    changes.retain(|change| scope.is_product_change(change));
    let size = changes.len();
    let is_here = |change: &Change| {
        let has_moved_here = || {
            crate::tracking::follow_path(history, node, change)
                .is_some_and(|now| paths::is_within(&now, folder))
        };
        paths::is_within(&change.path, folder) || may_be_here(change) && has_moved_here()
    };
    changes.retain(|change| size <= MOST_FILES && is_here(change));
    changes.first()?;
    let (subject, body) = split(&commit.message);
    let mut request = message::squashed_request(&subject);
    let mut texts = vec![(Source::Message, subject, body)];
    let merge = history
        .branch(node)
        .and_then(|branch| branch.merge)
        .map(|merge| history.commit(merge));
    if let Some((merge, said)) =
        merge.and_then(|merge| Some((merge, facts.message_facts(merge).merge.as_ref()?)))
        && said.request.is_some()
    {
        request = said.request;
        let (_, body) = split(&facts.message(&merge.id));
        texts.push((
            Source::PullRequest,
            said.title.clone(),
            body.replacen(&said.title, "", 1),
        ));
    }
    Some(Lead {
        node,
        commit,
        is_fix: false,
        request,
        texts,
        focus: changes.len() as f32 / size as f32,
        changes,
    })
}

/// Newest first, without bots' commits, reverted ones, and fixes that do not count.
pub fn leads(history: &History<'_>, span: &Span, folder: &str) -> Vec<Lead> {
    history.read_messages();
    history.read_changes();
    let reverted = crate::verdicts::reverted_commits(history);
    let mut nodes = history.commits();
    nodes.retain(|node| !reverted.contains_key(node));
    nodes.retain(|node| {
        span.only
            .as_ref()
            .is_none_or(|only| only.contains(&history.commit(*node).id))
    });
    let mut leads: Vec<Lead> = history
        .map_parallel(&nodes, |node| lead(history, node, folder))
        .into_iter()
        .flatten()
        .collect();
    let candidates = crate::verdicts::Candidates::new(history);
    let nodes = candidates.among(&leads.iter().map(|lead| lead.node).collect::<Vec<_>>());
    let rulings = crate::verdicts::rule(&candidates, &nodes, None);
    let fixes: FxHashSet<Node> = rulings
        .iter()
        .filter(|it| it.dropped.is_none())
        .map(|ruling| ruling.node)
        .collect();
    for lead in &mut leads {
        lead.is_fix = fixes.contains(&lead.node);
    }
    leads.sort_by_key(|lead| std::cmp::Reverse((lead.commit.time, lead.node)));
    leads
}

/// Adds the descriptions of the newest pull requests. Says what `gh` left out, if anything.
pub fn ask_gh(scope: &Scope, leads: &mut [Lead]) -> Option<String> {
    let folder = scope.repo().root().unwrap_or(scope.repo().git_dir());
    let (mut answers, mut lack) = (BTreeMap::new(), None);
    for lead in leads {
        let Some(number) = lead.request else { continue };
        if !answers.contains_key(&number) {
            if answers.len() == MOST_REQUESTS {
                lack = Some(format!(
                    "Only the newest {MOST_REQUESTS} pull requests were read; narrow with --since."
                ));
                continue;
            }
            match gh::pull_request(folder, number.into()) {
                Err(failure) if failure.is_lasting() => {
                    return Some(format!("Pull requests were left out: {failure}."));
                }
                answer => answers.insert(number, answer.ok()),
            };
        }
        let request = answers.get(&number).cloned().flatten();
        lead.texts
            .extend(request.map(|request| (Source::PullRequest, request.title, request.body)));
    }
    lack
}
