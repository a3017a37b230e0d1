//! Reads the entries of a fix-history page back from its text, which another server may have
//! written.
//!
//! Empty lines part a page into its title, its entries and its footer. There is none inside an
//! entry, since each line of a diff starts with its sign.

use std::borrow::Cow;

use crate::config::Config;
use crate::forge::{Link, LinkKind};

pub(super) const HEADING: &str = "## ";
pub(super) const LINK_SEPARATOR: &str = ", ";
const MARKED_HEADING: &str = "## [not counted] ";
const BLOCK_SEPARATOR: &str = "\n\n";

/// One fix on a page.
pub struct PageEntry<'a> {
    /// Of its heading, from 0.
    pub line: u32,
    /// A short hash.
    pub commit: &'a str,
    /// Each as [`link_name`] gives it.
    pub links: Vec<&'a str>,
    text: &'a str,
}

pub fn entries(page: &str) -> Vec<PageEntry<'_>> {
    let mut entries = Vec::new();
    let mut line = 0;
    for text in page.split(BLOCK_SEPARATOR) {
        if let Some(commit) = commit_of(text) {
            let links = match field(text, "links") {
                Some(names) => names.split(LINK_SEPARATOR).collect(),
                None => Vec::new(),
            };
            entries.push(PageEntry {
                line,
                commit,
                links,
                text,
            });
        }
        line += text.lines().count() as u32 + 1;
    }
    entries
}

/// The entry that holds `line`, or that ends just above it.
pub fn entry_at(page: &str, line: u32) -> Option<PageEntry<'_>> {
    let mut entries = entries(page).into_iter();
    let entry = entries.rfind(|entry| entry.line <= line)?;
    let end = entry.line + entry.text.lines().count() as u32;
    (line <= end).then_some(entry)
}

/// How a page names a link. The address itself would fill two lines of a narrow editor.
pub fn link_name(link: &Link) -> String {
    match link.kind {
        LinkKind::Commit => "commit".to_owned(),
        LinkKind::PullRequest => format!("pull request {}", link.label),
        LinkKind::Issue => format!("issue {}", link.label),
    }
}

/// The page `new`, with those entries of the page `old` that have been marked as not a fix.
///
/// They keep their places. If one left, the next entry would move under the pointer, and a double
/// click would mark that one too.
pub fn keep_marked(old: &str, new: &str, config: &Config) -> String {
    let mut blocks: Vec<Cow<'_, str>> = new.split(BLOCK_SEPARATOR).map(Cow::from).collect();
    // From the bottom up, each goes above what followed it, which at first is the footer.
    let mut follower = blocks.len() - 1;
    for entry in entries(old).iter().rev() {
        let commit = Some(entry.commit);
        if let Some(index) = blocks.iter().position(|block| commit_of(block) == commit) {
            follower = index;
        } else if config.fixes.lists_as_never(entry.commit) {
            blocks.insert(follower, shown_as_marked(entry.text));
        }
    }
    blocks.join(BLOCK_SEPARATOR)
}

fn shown_as_marked(entry: &str) -> Cow<'_, str> {
    if entry.starts_with(MARKED_HEADING) {
        return entry.into();
    }
    entry.replacen(HEADING, MARKED_HEADING, 1).into()
}

/// `None` if the block is no entry.
fn commit_of(block: &str) -> Option<&str> {
    if !block.starts_with(HEADING) {
        return None;
    }
    let hash = field(block, "commit")?.split(' ').next()?;
    hash.chars().all(|c| c.is_ascii_hexdigit()).then_some(hash)
}

/// The value of the first line that reads `name: value`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut lines = text.lines();
    let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(value.trim())
}
