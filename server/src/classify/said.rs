//! All that counting needs from a message, small enough to store for every commit.

use serde::{Deserialize, Serialize};

use super::{DiffSize, Merge, model, picked_from, read, reverted, reverted_subject};

/// A message's verdict, or its score when the diff may tip it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lean {
    Clear(bool),
    Unclear(f32),
}

impl Lean {
    pub fn is_candidate(self, diff: Option<&DiffSize>) -> bool {
        match self {
            Lean::Clear(verdict) => verdict,
            Lean::Unclear(score) => {
                score + diff.into_iter().flat_map(model::diff_inputs).map(model::weigh).sum::<f32>() >= 0.0
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Said {
    pub lean: Lean,
    /// It plainly names other work, so it inherits no "fix" from its pull request.
    pub rules_out: bool,
    /// Hashes, maybe abbreviated.
    pub reverts: Vec<String>,
    pub reverted_subject: Option<String>,
    pub picked_from: Option<String>,
    pub merge: Option<Box<Merge>>,
}

impl Said {
    pub fn of(message: &str, is_merge: bool) -> Said {
        let merge = is_merge.then(|| Box::new(Merge::read(message)));
        let (lean, rules_out) = match &merge {
            Some(merge) => (Lean::Clear(merge.says_fix), false),
            None => {
                let reading = read(message);
                (reading.lean(), reading.rules_out())
            }
        };
        let may_revert = ["evert", "EVERT", "ndo", "ackout"].iter().any(|part| message.contains(part));
        Said {
            lean,
            rules_out,
            reverts: if may_revert { reverted(message).into_iter().map(str::to_owned).collect() } else { Vec::new() },
            reverted_subject: reverted_subject(message).map(str::to_owned),
            picked_from: picked_from(message).map(str::to_owned),
            merge,
        }
    }
}
