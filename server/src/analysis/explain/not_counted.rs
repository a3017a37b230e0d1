//! Says why a fix to product code is not in today's numbers.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting. A
//! *sweep* is a commit too wide to say anything about one file, such as a reformatting.

use crate::facts::CommitInfo;
use crate::history::{History, Node};
use crate::model::{date, text};
use crate::verdicts::{DropReason, Ruling, Sweep, superseded_by};

pub(super) const CHANGES_MISSING: &str = "what it changed is missing from this clone";

/// The reason, or `None` if the fix does count. `rulings` are those on the window's candidates.
pub(super) fn why_fix_is_not_counted(
    history: &History<'_>,
    rulings: &[Ruling],
    commit: &CommitInfo,
) -> Option<String> {
    let clock = &history.scope.clock;
    if !clock.in_window(commit.time) {
        let mut reason = format!(
            "its date, {}, is outside the last {}{}",
            date(commit.time),
            clock.window(),
            clock.as_of_suffix()
        );
        if let Some(newest) = clock.quiet_since() {
            let day = date(newest);
            reason += &format!("; use --as-of tip to count back from the newest commit ({day})");
        }
        return Some(reason);
    }
    let node = history.graph.find(&commit.id);
    let Some(ruling) = rulings.iter().find(|ruling| Some(ruling.node) == node) else {
        return Some("it is not in the history of the revision being read".to_owned());
    };
    if let Some(dropped) = ruling.dropped {
        return Some(describe(history, dropped));
    }
    let newer = superseded_by(history, rulings, ruling)?;
    Some(format!(
        "it is one fix with {}, a newer commit of the same branch",
        short_hash(history, newer)
    ))
}

fn describe(history: &History<'_>, dropped: DropReason) -> String {
    match dropped {
        DropReason::ChangesMissing => CHANGES_MISSING.to_owned(),
        DropReason::Sweep(Sweep::Wide { product_files }) => {
            format!(
                "it is a sweep over {}",
                text::count(product_files, "product file")
            )
        }
        DropReason::Sweep(Sweep::Listed) => {
            "it is a sweep, listed in .git-blame-ignore-revs".to_owned()
        }
        DropReason::NoExistingCode => {
            "it only creates or deletes product files, and a new file was never broken".to_owned()
        }
        DropReason::RepairsOwnBranch => {
            "it only repairs lines that its own branch added, which never shipped".to_owned()
        }
        DropReason::RevertedBy(revert) => format!("{} reverted it", short_hash(history, revert)),
        DropReason::CopyOf(original) => {
            format!(
                "it is a cherry-picked copy of {}",
                short_hash(history, original)
            )
        }
    }
}

fn short_hash(history: &History<'_>, node: Node) -> String {
    history.commit(node).id.short()
}
