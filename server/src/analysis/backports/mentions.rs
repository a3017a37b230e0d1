//! Finds the branch's commits whose messages say that they are backports of the head's.
//!
//! A backport that was adapted to older code may share no line with its original. Then only a
//! cherry-pick note, the number of the pull request or the subject connects the two.

use regex::Regex;
use rustc_hash::FxHashMap;

use super::branch_files::path_at_tip;
use super::content::TokenCounts;
use super::fork::Fork;
use crate::facts::CommitInfo;
use crate::history::{FileEdit, History, Node};
use crate::message::pattern::wording_patterns;
use crate::message::without_request_number;
use crate::model::{Change, Shape};
use crate::paths;

wording_patterns! {
    /// A line that tells where a commit comes from, in the words of git, of backport bots or of
    /// Linux's "commit … upstream".
    ORIGIN_LINE = r"cherry.?pick | back.?port | upstream\ commit | commit\ \w+\ upstream";
    HASH = r"\b[0-9a-f]{7,64}\b";
    /// `#12`, GitLab's `!12`, or the end of a pull request's address.
    NUMBER = r"(?: \# | ! | /pull/ ) ([0-9]+) \b";
    NUMBER_IN_PARENTHESES = r"\( (?: \# | ! ) ([0-9]+) \)";
    /// What backports put before the original's title: "[8.4.x] " or "Backport: ".
    TITLE_PREFIX = r"^(?: \[ [^\]]* \] :? \s* | backport :? \s+ )+";
}

/// The branch's commits, by the commit of the head that they name.
pub(super) struct BackportMentions<'a> {
    history: &'a History<'a>,
    fork: &'a Fork,
    by_original: FxHashMap<Node, Vec<BackportMention<'a>>>,
}

struct BackportMention<'a> {
    backport: &'a CommitInfo,
    kind: MentionKind,
}

#[derive(Clone, Copy, PartialEq)]
enum MentionKind {
    /// The original's hash, the number of its pull request, or its title and author date.
    Exact,
    /// Unrelated commits can share a title such as "Fix a crash".
    TitleOnly,
}

/// The head's own commits, merges among them, by the names that a backport can give them.
#[derive(Default)]
struct OriginalNames {
    by_number: FxHashMap<u32, Vec<Node>>,
    by_title: FxHashMap<String, Vec<Node>>,
    /// The commits that were cherry-picked to the head, with the hash that their notes give.
    picked: Vec<(Node, String)>,
}

impl<'a> BackportMentions<'a> {
    pub fn read(history: &'a History<'a>, fork: &'a Fork) -> BackportMentions<'a> {
        let names = OriginalNames::of(history, fork);
        let mut mentions = BackportMentions {
            history,
            fork,
            by_original: FxHashMap::default(),
        };
        for commit in &fork.branch_commits {
            // A revert quotes the title and the number of what it takes out.
            if !history.facts().message_facts(commit).is_revert {
                mentions.add_references(&names, commit);
                mentions.add_title(&names, commit);
            }
        }
        mentions
    }

    /// Whether a commit of the branch names `node` or its pull request, rightly or not.
    pub fn is_mentioned(&self, node: Node) -> bool {
        !self.mentions_of(node).is_empty()
    }

    /// Whether the branch has a backport of the commit `node`, which made `edits`, and has not
    /// taken it out again.
    pub fn has_backport(&self, node: Node, edits: &[FileEdit]) -> bool {
        for mention in self.mentions_of(node) {
            let changes = self.code_changes(mention.backport);
            let is_backport = match mention.kind {
                MentionKind::Exact => !changes.is_empty(),
                MentionKind::TitleOnly => self.change_same_code(&changes, edits),
            };
            if is_backport && !self.is_taken_out(mention.backport, &changes, edits) {
                return true;
            }
        }
        false
    }

    fn add_references(&mut self, names: &OriginalNames, commit: &'a CommitInfo) {
        let graph = &self.history.graph;
        let facts = self.history.facts();
        let mut numbers = numbers_in(&NUMBER_IN_PARENTHESES, &commit.subject);
        numbers.extend(facts.message_facts(commit).pull_request);
        let mut originals = Vec::new();
        for line in facts.message(&commit.id).lines() {
            if !ORIGIN_LINE.is_match(line) {
                continue;
            }
            numbers.extend(numbers_in(&NUMBER, line));
            for hash in HASH.find_iter(line) {
                originals.extend(graph.find_hash(hash.as_str(), graph.nodes().end));
            }
        }
        for number in numbers {
            // A number that several commits share is an issue's, and tells none of them apart.
            if let Some([only]) = names.by_number.get(&number).map(Vec::as_slice) {
                originals.push(*only);
            }
        }
        // Some projects fix the release branch first, and cherry-pick from there.
        for (node, hash) in &names.picked {
            if commit.id.starts_with(hash) {
                originals.push(*node);
            }
        }
        for original in originals {
            self.add(original, commit, MentionKind::Exact);
        }
    }

    fn add_title(&mut self, names: &OriginalNames, commit: &'a CommitInfo) {
        let Some(namesakes) = names.by_title.get(&title_of(self.history, commit)) else {
            return;
        };
        for &node in namesakes {
            let original = self.history.commit(node);
            // A cherry-pick keeps the author date and sets a new committer date.
            let is_recommitted = commit.time != commit.author_time;
            if is_recommitted && original.author_time == commit.author_time {
                self.add(node, commit, MentionKind::Exact);
            } else if self.is_only_namesake(node, namesakes) {
                self.add(node, commit, MentionKind::TitleOnly);
            }
        }
    }

    /// A pull request's merge often repeats the title of its commit.
    fn is_only_namesake(&self, node: Node, namesakes: &[Node]) -> bool {
        namesakes.iter().all(|&other| {
            other == node
                || self.merge_of(node) == Some(other)
                || self.merge_of(other) == Some(node)
        })
    }

    fn add(&mut self, original: Node, backport: &'a CommitInfo, kind: MentionKind) {
        let mentions = self.by_original.entry(original).or_default();
        mentions.push(BackportMention { backport, kind });
    }

    fn mentions_of(&self, node: Node) -> Vec<&BackportMention<'a>> {
        let mut mentions = Vec::new();
        if let Some(own) = self.by_original.get(&node) {
            mentions.extend(own);
        }
        if let Some(merge) = self.merge_of(node)
            && let Some(of_merge) = self.by_original.get(&merge)
        {
            mentions.extend(of_merge);
        }
        mentions
    }

    fn merge_of(&self, node: Node) -> Option<Node> {
        self.history.branch(node)?.merge
    }

    /// The edits to product code. A backport whose conflicts were resolved by dropping the fix has
    /// none.
    fn code_changes(&self, backport: &CommitInfo) -> Vec<Change> {
        let scope = self.history.scope;
        let Some(changes) = scope.facts.changes_with_renames(backport) else {
            return Vec::new();
        };
        let mut changes = changes.to_vec();
        changes.retain(|change| {
            scope.is_product_edit(change) && scope.delta(change).shape == Shape::CodeFix
        });
        changes
    }

    /// Whether `changes` are to one of the functions of `edits`, or to the same file outside any.
    fn change_same_code(&self, changes: &[Change], edits: &[FileEdit]) -> bool {
        for change in changes {
            let delta = self.history.scope.delta(change);
            let changed: Vec<_> = delta
                .edits
                .iter()
                .filter_map(|edit| edit.changed())
                .collect();
            for edit in edits {
                let mut fixed = edit.symbols.iter();
                if fixed.any(|fixed| changed.iter().any(|symbol| symbol.name == fixed.new.name)) {
                    return true;
                }
                if edit.symbols.is_empty() && have_same_name(change, &edit.change) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the branch's tip is back at what the backport found, whatever the messages say.
    fn is_taken_out(&self, backport: &CommitInfo, changes: &[Change], edits: &[FileEdit]) -> bool {
        let facts = self.history.facts();
        let mut own = TokenCounts::default();
        for change in changes {
            let Some(path) = path_at_tip(self.history, self.fork, backport.tree, &change.path)
            else {
                continue;
            };
            let Some(blob) = facts.repo.file_at(&self.fork.branch_tip.tree, &path) else {
                continue;
            };
            if let Some(counts) = TokenCounts::of(facts, change, &path, blob) {
                own.add(counts);
            }
            // One commit can bring many fixes, of which a single one is reverted later.
            for edit in edits
                .iter()
                .filter(|edit| have_same_name(change, &edit.change))
            {
                if let Some(picked) = change.new
                    && let Some(then) = TokenCounts::of(facts, &edit.change, &change.path, picked)
                    && let Some(now) = TokenCounts::of(facts, &edit.change, &path, blob)
                    && then.held > then.lacking
                    && now.held == 0
                    && now.lacking > then.lacking
                {
                    return true;
                }
            }
        }
        own.lacking > own.held
    }
}

impl OriginalNames {
    fn of(history: &History<'_>, fork: &Fork) -> OriginalNames {
        let mut names = OriginalNames::default();
        for node in history.graph.nodes() {
            let commit = history.commit(node);
            if !fork.is_only_on_head(&commit.id) {
                continue;
            }
            let message = history.facts().message_facts(commit);
            if let Some(number) = message.pull_request {
                names.by_number.entry(number).or_default().push(node);
            }
            if let Some(hash) = &message.picked_from {
                names.picked.push((node, hash.clone()));
            }
            let title = title_of(history, commit);
            if !title.is_empty() {
                names.by_title.entry(title).or_default().push(node);
            }
        }
        names
    }
}

/// The title of a commit or of the pull request that it merges, as a backport would share it.
fn title_of(history: &History<'_>, commit: &CommitInfo) -> String {
    let title = match &history.facts().message_facts(commit).merge {
        Some(merge) => &merge.title,
        None => &commit.subject,
    };
    let title = TITLE_PREFIX.replace(without_request_number(title), "");
    title.trim().to_lowercase()
}

fn numbers_in(pattern: &Regex, text: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for found in pattern.captures_iter(text) {
        // Digits that overflow are no pull request's number.
        if let Ok(number) = found[1].parse() {
            numbers.push(number);
        }
    }
    numbers
}

fn have_same_name(one: &Change, other: &Change) -> bool {
    paths::file_name(&one.path) == paths::file_name(&other.path)
}
