//! All that counting needs from a message, small enough to store for every commit.

use serde::{Deserialize, Serialize};

use super::references::is_revert;
use super::{DiffSize, MergeMessage, classify, model, picked_from, reverted, reverted_subject};

/// A message's verdict, or its score when the diff may tip it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MessageVerdict {
    Clear(bool),
    Unclear(f32),
    /// "Fix the build": that corrects something, unless product code is only being made to compile.
    Build,
}

impl MessageVerdict {
    /// Whether no diff could change the verdict.
    pub fn is_clear(self) -> bool {
        matches!(self, MessageVerdict::Clear(_))
    }

    /// Whether some diff would make the commit a candidate.
    pub fn may_be_candidate(self) -> bool {
        self != MessageVerdict::Clear(false)
    }

    /// Whether the verdict depends on the diff's lines, beyond which files it changes.
    pub fn needs_lines(self, diff: &DiffSize) -> bool {
        matches!(self, MessageVerdict::Unclear(score) if model::is_close(score, diff))
    }

    pub fn is_candidate(self, diff: Option<&DiffSize>) -> bool {
        match self {
            MessageVerdict::Clear(verdict) => verdict,
            MessageVerdict::Build => diff.is_none_or(|diff| diff.product_files == 0),
            MessageVerdict::Unclear(score) => {
                score
                    + diff
                        .into_iter()
                        .flat_map(|diff| model::diff_inputs(score, diff))
                        .map(model::weigh)
                        .sum::<f32>()
                    >= 0.0
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MessageFacts {
    pub lean: MessageVerdict,
    /// It is a candidate in so many words, not by describing a symptom.
    pub says_fix: bool,
    /// It plainly names other work, so it is the last to inherit a "fix" from its pull request.
    pub rules_out: bool,
    /// It sounds like other work, so it inherits no "fix" that another commit accounts for.
    pub leans_against: bool,
    /// Its subject says that it takes a change back.
    pub is_revert: bool,
    /// Hashes, maybe abbreviated.
    pub reverts: Vec<String>,
    pub reverted_subject: Option<String>,
    pub picked_from: Option<String>,
    pub merge: Option<Box<MergeMessage>>,
}

impl MessageFacts {
    pub fn of(message: &str, is_merge: bool) -> MessageFacts {
        let merge = is_merge.then(|| Box::new(MergeMessage::parse(message)));
        let (lean, says_fix, rules_out, leans_against) = match &merge {
            Some(merge) => (
                MessageVerdict::Clear(merge.says_fix),
                merge.says_fix,
                false,
                false,
            ),
            None => {
                let reading = classify(message);
                (
                    reading.lean(),
                    reading.says_fix(),
                    reading.names_other_work(),
                    reading.leans_against(),
                )
            }
        };
        let may_revert = ["evert", "EVERT", "Undo", " undo", "ackout"]
            .iter()
            .any(|part| message.contains(part));
        MessageFacts {
            lean,
            says_fix,
            rules_out,
            leans_against,
            is_revert: is_revert(message),
            reverts: if may_revert {
                reverted(message).into_iter().map(str::to_owned).collect()
            } else {
                Vec::new()
            },
            reverted_subject: reverted_subject(message).map(str::to_owned),
            picked_from: picked_from(message).map(str::to_owned),
            merge,
        }
    }
}
