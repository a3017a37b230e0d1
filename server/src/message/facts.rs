//! All that counting needs from a message, small enough to store for every commit.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.

use serde::{Deserialize, Serialize};

use super::classifier::{Classification, MessageVerdict};
use super::merge::MergeMessage;
use super::parsed::ParsedMessage;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MessageFacts {
    /// Whether the commit is a candidate, as far as its message can tell.
    pub verdict: MessageVerdict,
    /// The commit is a candidate because it says "fix", and not because it describes a symptom.
    pub says_fix: bool,
    /// The message plainly names other work, such as a refactoring. When a pull request says "fix",
    /// this is the last of its commits to be taken for that fix.
    pub names_other_work: bool,
    /// The message sounds like other work. When a pull request says "fix" and another of its
    /// commits accounts for that, this one is not taken for the fix.
    pub sounds_like_other_work: bool,
    /// The subject says that the commit takes a change back.
    pub is_revert: bool,
    /// The hashes, maybe abbreviated, of the commits that it says it reverts.
    pub reverts: Vec<String>,
    /// `X` of `Revert "X"`.
    pub reverted_subject: Option<String>,
    /// The hash of the commit of which it is a cherry-picked copy.
    pub picked_from: Option<String>,
    /// What the message says of the merged branch. Only a merge commit has this.
    pub merge: Option<Box<MergeMessage>>,
}

impl MessageFacts {
    pub fn of(text: &str, is_merge: bool) -> MessageFacts {
        let message = ParsedMessage::parse(text);
        let references = &message.references;
        let reverted_commits = references.reverted_commits.iter().copied();
        let mut facts = MessageFacts {
            verdict: MessageVerdict::NoCandidate,
            says_fix: false,
            names_other_work: false,
            sounds_like_other_work: false,
            is_revert: references.is_revert,
            reverts: reverted_commits.map(str::to_owned).collect(),
            reverted_subject: references.reverted_subject.map(str::to_owned),
            picked_from: references.picked_from.map(str::to_owned),
            merge: None,
        };

        if is_merge {
            let merge = MergeMessage::of(&message);
            facts.verdict = MessageVerdict::settled(merge.says_fix);
            facts.says_fix = merge.says_fix;
            facts.merge = Some(Box::new(merge));
        } else {
            let classification = Classification::of(&message);
            facts.verdict = classification.verdict();
            facts.says_fix = classification.says_fix();
            facts.names_other_work = classification.names_other_work();
            facts.sounds_like_other_work = classification.sounds_like_other_work();
        }
        facts
    }
}
