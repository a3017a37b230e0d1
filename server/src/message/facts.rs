//! All that counting needs from a message, small enough to store for every commit.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.

use serde::{Deserialize, Serialize};

use super::classifier::{Classification, MessageVerdict};
use super::merge::MergeMessage;
use super::parsed::ParsedMessage;
use super::tracker_keys;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MessageFacts {
    /// Whether the commit is a candidate, as far as its message can tell.
    pub verdict: MessageVerdict,
    /// Another verdict, for the case that the word of its type or scope names a module.
    pub module_reading: Option<Box<ModuleReading>>,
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
    /// The number of the pull request that it says it reverts.
    pub reverted_request: Option<u32>,
    /// The number of its own pull request, in any forge's wrapper.
    pub pull_request: Option<u32>,
    /// The entries of a tracker that it is about, such as `PAY-12` and `#12`.
    pub tracker_keys: Vec<String>,
    /// The hash of the commit of which it is a cherry-picked copy.
    pub picked_from: Option<String>,
    /// What the message says of the merged branch. Only a merge commit has this.
    pub merge: Option<Box<MergeMessage>>,
}

/// "task: wake the parent" is a chore in most projects, but not in one with a module `task`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleReading {
    /// The module's name, in lower case.
    pub module: String,
    pub verdict: MessageVerdict,
}

impl MessageFacts {
    pub fn of(text: &str, is_merge: bool) -> MessageFacts {
        let message = ParsedMessage::parse(text);
        let references = &message.references;
        let reverted_commits = references.reverted_commits.iter().copied();
        let mut facts = MessageFacts {
            verdict: MessageVerdict::NoCandidate,
            module_reading: None,
            says_fix: false,
            names_other_work: false,
            sounds_like_other_work: false,
            is_revert: references.is_revert,
            reverts: reverted_commits.map(str::to_owned).collect(),
            reverted_subject: references.reverted_subject.map(str::to_owned),
            reverted_request: references.reverted_request,
            pull_request: message.unwrapped.pull_request(),
            tracker_keys: tracker_keys::keys_of(&message.unwrapped),
            picked_from: references.picked_from.map(str::to_owned),
            merge: None,
        };

        if !is_merge {
            facts.classify(&message);
            return facts;
        }
        let merge = MergeMessage::of(&message);
        if merge.pull_request.is_some() || message.unwrapped.is_advisory() {
            // A pull request gets the verdict that it would get if it had been squashed.
            facts.classify(&message);
        } else {
            facts.says_fix = merge.says_fix();
            facts.verdict = MessageVerdict::settled(facts.says_fix);
        }
        facts.pull_request = facts.pull_request.or(merge.pull_request);
        facts.merge = Some(Box::new(merge));
        facts
    }

    /// Whether some diff, in some project, would make the commit a candidate.
    pub fn may_be_candidate(&self) -> bool {
        self.verdict.may_be_candidate() || self.module_reading.is_some()
    }

    fn classify(&mut self, message: &ParsedMessage<'_>) {
        let classification = Classification::of(message);
        self.verdict = classification.verdict();
        self.says_fix = classification.says_fix();
        self.names_other_work = classification.names_other_work();
        self.sounds_like_other_work = classification.sounds_like_other_work();

        let Some(module) = message.title.possible_module() else {
            return;
        };
        let verdict = Classification::in_module(message).verdict();
        if verdict != self.verdict && verdict.may_be_candidate() {
            self.module_reading = Some(Box::new(ModuleReading {
                module: module.to_lowercase(),
                verdict,
            }));
        }
    }
}
