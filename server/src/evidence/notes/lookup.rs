//! Answers what the release notes say of a commit. They are read when the first commit is asked
//! about, so an answer from the index never pays for them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::document::{ListedChange, listed_changes};
use super::entry::{MIN_HASH_DIGITS, NoteTarget};
use super::files::{NotesFile, find_notes};
use crate::evidence::finding::Evidence;
use crate::facts::{CommitInfo, Facts};
use crate::git::Repo;
use crate::message::UnwrappedMessage;
use crate::model::{ForgeSoftware, Id, text};
use crate::paths;
use crate::store::{Keep, Key};
use crate::threads::catch_panic;
use crate::threads::failures::{FailureSet, FailureWatch, WatchedThreads};

/// A fork or a mirror has another name than the one in its notes. The repository that the notes
/// link to most is their own, if it has this many links: a few may be to a dependency.
const MIN_LINKS_TO_OWN_REPOSITORY: usize = 10;

pub struct ReleaseNotes {
    /// The head's tree. `None` before the first commit.
    tree: Option<Id>,
    index: OnceLock<NotesIndex>,
}

#[derive(Default)]
struct NotesIndex {
    files: Vec<NotesFile>,
    /// A hash is filed under its first [`MIN_HASH_DIGITS`] digits.
    by_target: FxHashMap<NoteTarget, Vec<NoteListing>>,
    /// What went wrong while the notes were read, which also spoils whatever is derived from them.
    failures: FailureSet,
}

struct NoteListing {
    /// An index into the files.
    file: usize,
    change: ListedChange,
}

impl ReleaseNotes {
    pub fn of_tree(tree: Option<Id>) -> ReleaseNotes {
        ReleaseNotes {
            tree,
            index: OnceLock::new(),
        }
    }

    /// Reads the notes now, for a caller that has a thread to spare.
    pub fn read_ahead(&self, facts: &Facts) {
        self.index(facts);
    }

    /// The entry that names the commit by its hash, its pull request or an issue that it closes.
    pub fn evidence(&self, facts: &Facts, commit: &CommitInfo) -> Option<Evidence> {
        let index = self.index(facts)?;
        index.failures.report_again();
        if index.by_target.is_empty() {
            return None;
        }
        let listings = index.listings_of(facts, commit);
        let listing = deciding_listing(&listings)?;
        let reference = match &listing.change.reference.target {
            NoteTarget::Commit(_) => commit.id.short(),
            number => number.to_string(),
        };
        Some(Evidence::ReleaseNote {
            path: index.files[listing.file].path.clone(),
            line: listing.change.line,
            reference,
            is_fix: listing.change.is_fix,
        })
    }

    fn index(&self, facts: &Facts) -> Option<&NotesIndex> {
        let tree = self.tree?;
        Some(self.index.get_or_init(|| NotesIndex::read(facts, tree)))
    }
}

impl NotesIndex {
    /// This stays on the calling thread, because the other workers may be waiting for it.
    fn read(facts: &Facts, tree: Id) -> NotesIndex {
        let watch = FailureWatch::start(WatchedThreads::Current);
        let mut index = NotesIndex {
            files: find_notes(facts, tree),
            ..NotesIndex::default()
        };
        let mut listings = Vec::new();
        for (file, notes) in index.files.iter().enumerate() {
            for change in read_file(facts, notes) {
                listings.push(NoteListing { file, change });
            }
        }
        remove_other_repositories(&mut listings, &facts.repo);
        tracing::debug!(
            files = index.files.len(),
            references = listings.len(),
            "read the release notes"
        );
        for listing in listings {
            let target = match &listing.change.reference.target {
                NoteTarget::Commit(hash) => filed_hash(hash),
                number => number.clone(),
            };
            index.by_target.entry(target).or_default().push(listing);
        }
        index.failures = watch.seen();
        index
    }

    fn listings_of(&self, facts: &Facts, commit: &CommitInfo) -> Vec<&NoteListing> {
        let mut found = Vec::new();
        for listing in self.listed_as(&filed_hash(&commit.id.short())) {
            if let NoteTarget::Commit(hash) = &listing.change.reference.target
                && commit.id.starts_with(hash)
            {
                found.push(listing);
            }
        }
        for target in self.numbers_of(facts, commit) {
            for listing in self.listed_as(&target) {
                if changes_package(facts, commit, &self.files[listing.file].package()) {
                    found.push(listing);
                }
            }
        }
        found
    }

    fn listed_as(&self, target: &NoteTarget) -> &[NoteListing] {
        self.by_target.get(target).map_or(&[], Vec::as_slice)
    }

    /// The numbers by which an entry could name the commit.
    fn numbers_of(&self, facts: &Facts, commit: &CommitInfo) -> Vec<NoteTarget> {
        let message = facts.message_facts(commit);
        let mut targets = Vec::new();
        if let Some(number) = message.pull_request {
            targets.push(NoteTarget::MergeRequest(number));
            let target = NoteTarget::Number(number);
            if self.by_target.contains_key(&target)
                && !is_merge_request(&facts.message(&commit.id), number)
            {
                targets.push(target);
            }
        }
        // "feat: add retries" may refer to a bug's issue without being its fix.
        if message.names_other_work {
            return targets;
        }
        for key in &message.tracker_keys {
            if let Some(digits) = key.strip_prefix('#')
                && let Ok(number) = digits.parse()
            {
                targets.push(NoteTarget::Number(number));
            }
        }
        targets
    }
}

fn read_file(facts: &Facts, file: &NotesFile) -> Vec<ListedChange> {
    let fragment_name = file.fragment_name();
    let key = Key::new("release notes", &(file.blob, fragment_name));
    facts.memo(&key, Keep::Always, || {
        let Some(bytes) = facts.repo.blob(&file.blob).content() else {
            tracing::debug!("{} is missing or too large to read", file.path);
            return Vec::new();
        };
        // A panic has been logged, and keeps this value from being stored.
        catch_panic(|| listed_changes(&text::decode(&bytes), fragment_name)).unwrap_or_default()
    })
}

/// Number 12 of a dependency, to which an entry links, is not this repository's number 12.
fn remove_other_repositories(listings: &mut Vec<NoteListing>, repo: &Repo) {
    let mut links: FxHashMap<&String, usize> = FxHashMap::default();
    for listing in listings.iter() {
        if let Some(name) = &listing.change.reference.repository {
            *links.entry(name).or_default() += 1;
        }
    }
    let mut own_names = remote_repository_names(repo);
    if let Some((name, count)) = links
        .into_iter()
        .max_by_key(|(name, count)| (*count, *name))
        && (own_names.is_empty() || count >= MIN_LINKS_TO_OWN_REPOSITORY)
    {
        own_names.push(name.clone());
    }
    listings.retain(|listing| {
        let reference = &listing.change.reference;
        match (&reference.target, &reference.repository) {
            (NoteTarget::Commit(_), _) | (_, None) => true,
            (_, Some(name)) => own_names.contains(name),
        }
    });
}

/// What the repository is called on its forge, in lower case: "pay" for `git@host:shop/Pay.git`.
pub fn remote_repository_names(repo: &Repo) -> Vec<String> {
    let mut names = Vec::new();
    for remote in ["upstream", "origin"] {
        if let Some(url) = repo.setting(&format!("remote.{remote}.url"))
            && let Some(name) = url.trim_end_matches('/').rsplit(['/', ':']).next()
        {
            names.push(name.trim_end_matches(".git").to_ascii_lowercase());
        }
    }
    names
}

fn filed_hash(hash: &str) -> NoteTarget {
    NoteTarget::Commit(hash[..MIN_HASH_DIGITS].to_ascii_lowercase())
}

/// A package's notes tell only of its own changes. It may once have been a repository of its own,
/// with other numbers.
fn changes_package(facts: &Facts, commit: &CommitInfo, package: &str) -> bool {
    if package.is_empty() {
        return true;
    }
    let Some(changes) = facts.changes(commit) else {
        return false;
    };
    changes
        .iter()
        .any(|change| paths::is_within(&change.path, package))
}

/// On GitLab and Azure DevOps, where the request is written `!12`, `#12` is an unrelated issue.
fn is_merge_request(message: &str, number: u32) -> bool {
    let wrapper = UnwrappedMessage::parse(message).wrapper;
    if wrapper.is_some_and(|wrapper| wrapper.software == Some(ForgeSoftware::AzureDevOps)) {
        return true;
    }
    let is_written_so = message.contains(&format!("!{number}"))
        || message.contains(&format!("/merge_requests/{number}"));
    is_written_so && !message.contains(&format!("#{number}"))
}

/// A change that adds one thing and fixes another is a fix. But if it is an addition in one
/// version, then a fix in another version names it only as what had to be fixed.
fn deciding_listing<'a>(listings: &[&'a NoteListing]) -> Option<&'a NoteListing> {
    let addition = listings.iter().find(|listing| !listing.change.is_fix);
    let Some(&addition) = addition else {
        return listings.first().copied();
    };
    for &listing in listings {
        let is_other_version =
            listing.file == addition.file && listing.change.release != addition.change.release;
        if listing.change.is_fix && !is_other_version {
            return Some(listing);
        }
    }
    Some(addition)
}
