//! Finds the earlier commits that a fix follows up on: those whose lines it changes, and those
//! that its message names.

use rustc_hash::FxHashMap;

use super::search::SearchedCommit;
use crate::diff::{self, Hunk, Lines};
use crate::history::{FileEdit, History, Node};
use crate::message::reference_words;
use crate::store::{Keep, Key};
use crate::tracking::follow_path;

/// Git abbreviates no hash to fewer digits unless asked, and shorter words are often numbers.
const MIN_HASH_DIGITS: usize = 7;

pub(super) struct FollowUpFinder<'a> {
    history: &'a History<'a>,
    commits: &'a [SearchedCommit],
    /// The edits of `commits`, by the file's path at the head.
    edits_by_file: FxHashMap<String, Vec<&'a FileEdit>>,
}

impl<'a> FollowUpFinder<'a> {
    pub fn new(history: &'a History<'a>, commits: &'a [SearchedCommit]) -> FollowUpFinder<'a> {
        let mut edits_by_file: FxHashMap<String, Vec<&FileEdit>> = FxHashMap::default();
        for edit in commits.iter().flat_map(|commit| &commit.edits) {
            let file = edits_by_file.entry(last_path(history, edit)).or_default();
            file.push(edit);
        }
        FollowUpFinder {
            history,
            commits,
            edits_by_file,
        }
    }

    /// The earlier commits that wrote lines which `fix` changes.
    pub fn changed_by(&self, fix: &SearchedCommit) -> Vec<Node> {
        let mut found = Vec::new();
        for edit in &fix.edits {
            for earlier in &self.edits_by_file[&last_path(self.history, edit)] {
                if self.is_earlier(earlier.node, fix.node)
                    && !found.contains(&earlier.node)
                    && may_overlap(earlier, edit)
                    && self.changes_lines_of(earlier, edit)
                {
                    found.push(earlier.node);
                }
            }
        }
        found
    }

    /// The earlier commits whose hash or pull request the message of `fix` gives.
    pub fn named_by(&self, fix: &SearchedCommit) -> Vec<Node> {
        let facts = self.history.facts();
        let message = facts.message(&self.history.commit(fix.node).id);
        let own_number = self.request_number(fix.node);
        let mut found = Vec::new();
        for word in reference_words(&message) {
            let number = match word.strip_prefix('#').map(str::parse::<u32>) {
                Some(Ok(number)) if Some(number) != own_number => Some(number),
                _ => None,
            };
            let is_hash =
                word.len() >= MIN_HASH_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            if number.is_none() && !is_hash {
                continue;
            }
            for earlier in self.commits {
                let is_named = if is_hash {
                    self.history.commit(earlier.node).id.starts_with(word)
                } else {
                    self.request_number(earlier.node) == number
                };
                if is_named && self.is_earlier(earlier.node, fix.node) {
                    found.push(earlier.node);
                }
            }
        }
        found
    }

    fn is_earlier(&self, earlier: Node, node: Node) -> bool {
        earlier != node && self.history.graph.reaches(node, earlier)
    }

    fn request_number(&self, node: Node) -> Option<u32> {
        let merge = self.history.branch(node).and_then(|branch| branch.merge);
        let commit = self.history.commit(merge.unwrap_or(node));
        self.history.facts().message_facts(commit).pull_request
    }

    /// Whether `later` replaces a line that `earlier` wrote, or adds lines among those.
    fn changes_lines_of(&self, earlier: &FileEdit, later: &FileEdit) -> bool {
        let facts = self.history.facts();
        let key = Key::new("follows up", &(&earlier.change, &later.change));
        facts.memo(&key, Keep::ManyRecent, || {
            let (Ok(first), Ok(second)) =
                (facts.texts(&earlier.change), facts.texts(&later.change))
            else {
                tracing::debug!("a version of {} cannot be read", later.change.path);
                return false;
            };
            let (before_earlier, after_earlier) = first;
            let (before_later, after_later) = second;
            let before_later = Lines::new(&before_later);
            let written = surviving_lines(&before_earlier, &after_earlier, &before_later);
            let hunks = diff::diff(&before_later, &Lines::new(&after_later));
            hunks
                .iter()
                .any(|hunk| touches(hunk, &written, &before_later, later))
        })
    }
}

/// The file's path at the head, or the edit's own if the file has been deleted.
fn last_path(history: &History<'_>, edit: &FileEdit) -> String {
    follow_path(history, edit.node, &edit.change).unwrap_or_else(|| edit.change.path.clone())
}

/// Edits to different functions share no line, which spares most pairs their diffs.
fn may_overlap(earlier: &FileEdit, later: &FileEdit) -> bool {
    if earlier.symbols.is_empty() || later.symbols.is_empty() {
        return true;
    }
    for edit in &earlier.delta.edits {
        if let Some(written) = &edit.new
            && later
                .symbols
                .iter()
                .any(|edited| edited.old.name == written.name)
        {
            return true;
        }
    }
    false
}

/// The numbers in `later` of the lines that the change from `old` to `new` wrote, ascending.
fn surviving_lines(old: &[u8], new: &[u8], later: &Lines<'_>) -> Vec<u32> {
    let new = Lines::new(new);
    let since = diff::diff(&new, later);
    let mut lines = Vec::new();
    for hunk in diff::diff(&Lines::new(old), &new) {
        lines.extend(
            hunk.new
                .filter_map(|line| diff::map_line(&since, line).kept_at()),
        );
    }
    lines
}

fn touches(hunk: &Hunk, written: &[u32], lines: &Lines<'_>, edit: &FileEdit) -> bool {
    if !hunk.old.is_empty() {
        // A blank line or a lone brace belongs to nobody.
        return written.iter().any(|line| {
            hunk.old.contains(line) && lines.get(*line).iter().any(u8::is_ascii_alphanumeric)
        });
    }
    let below = hunk.old.start;
    let is_below_written = written.contains(&below);
    let is_above_written = below > 0 && written.contains(&(below - 1));
    // A line right beside a guard extends it, but a function after another has no tie to it.
    let is_in_function = edit.symbols.iter().any(|edited| {
        edited.new.start_line < hunk.new.start && hunk.new.end <= edited.new.end_line + 1
    });
    if is_in_function {
        return is_above_written || is_below_written;
    }
    is_above_written && is_below_written
}
