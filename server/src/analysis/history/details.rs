//! Why a fix was made and what it changed, so that a reader needs no `git show`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::diff::unified::{self, DiffSection};
use crate::diff::{self, Hunk, Lines};
use crate::facts::Facts;
use crate::ledger::{Fix, FixPart};
use crate::message::{self, UnwrappedMessage};
use crate::model::Id;
use crate::model::text::{clip, count, printable, printable_code};

/// In a list, each fix gets little room, so that one large fix does not crowd out the others.
const LISTED: DetailLimits = DetailLimits {
    explanation_chars: 800,
    hunk_bytes: 3_000,
    advice: "ask for this commit alone",
};
/// A fix that is asked for by itself gets most of the room of an MCP answer.
const ALONE: DetailLimits = DetailLimits {
    explanation_chars: 4_000,
    hunk_bytes: 16_000,
    advice: "ask for one symbol, or run `git show`",
};
/// Longer lines, as in minified code, are cut.
const MAX_LINE_CHARS: usize = 500;

/// Which fixes of a history come with their details.
pub enum DetailsWanted {
    None,
    OfEach,
    /// Only the fix that has a commit with this hash, or this start of one, is listed.
    OfCommit(String),
}

#[derive(Serialize, JsonSchema)]
pub struct FixDetails {
    /// The prose of its message, or else of its merge's; null if there is only a subject.
    explanation: Option<String>,
    /// What it changed in the file or the function, in the unified format. Each header ends with
    /// its commit, and the oldest commit comes first.
    hunks: Vec<String>,
    /// What the hunks lack, and how to get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

struct DetailLimits {
    explanation_chars: usize,
    hunk_bytes: usize,
    /// How to get what is left out.
    advice: &'static str,
}

impl FixDetails {
    /// `parts` are the commits that make up `fix`, oldest first.
    pub(super) fn read(
        facts: &Facts,
        fix: &Fix,
        parts: &[(&Fix, &FixPart)],
        wanted: &DetailsWanted,
    ) -> Option<FixDetails> {
        let limits = match wanted {
            DetailsWanted::None => return None,
            DetailsWanted::OfEach => LISTED,
            DetailsWanted::OfCommit(_) => ALONE,
        };
        let mut hunks = BoundedHunks::new(limits.hunk_bytes);
        let mut note = None;
        for (commit, part) in parts {
            match facts.texts(&part.change) {
                Ok((old, new)) => hunks.add_part(commit.commit, part, &old, &new),
                Err(limit) => {
                    note = Some(format!("No diff of {}: {limit}.", commit.commit.short()))
                }
            }
        }
        if hunks.lines_left_out > 0 {
            let lines = count(hunks.lines_left_out, "line");
            note = Some(format!("Left out: {lines}; {}.", limits.advice));
        }
        Some(FixDetails {
            explanation: explanation(facts, fix, parts, limits.explanation_chars),
            hunks: hunks.texts,
            note,
        })
    }
}

/// What a fix changed in a file or, cut to the symbol's lines, in a symbol.
pub fn hunks_of(part: &FixPart, old: &Lines<'_>, new: &Lines<'_>) -> Vec<Hunk> {
    let all = diff::diff(old, new);
    match part.lines.clone() {
        Some((old, new)) => diff::cut_to(&all, &Hunk { old, new }),
        None => all,
    }
}

/// The text of hunks, up to the first line for which there is no room.
struct BoundedHunks {
    texts: Vec<String>,
    free_bytes: usize,
    lines_left_out: usize,
}

impl BoundedHunks {
    fn new(max_bytes: usize) -> BoundedHunks {
        BoundedHunks {
            texts: Vec::new(),
            free_bytes: max_bytes,
            lines_left_out: 0,
        }
    }

    fn add_part(&mut self, commit: Id, part: &FixPart, old: &[u8], new: &[u8]) {
        let old = Lines::new(old);
        let new = Lines::new(new);
        let bounds = match &part.lines {
            Some((before, _after)) => before.clone(),
            None => 0..old.count(),
        };
        let hunks = hunks_of(part, &old, &new);
        for section in unified::sections(&old, &new, &hunks, bounds) {
            self.add_section(commit, &section);
        }
    }

    fn add_section(&mut self, commit: Id, section: &DiffSection<'_>) {
        let header = format!("{} {}", section.header, commit.short());
        self.free_bytes = self.free_bytes.saturating_sub(header.len());
        let mut body = String::new();
        for line in &section.lines {
            let code = printable_code(&clip(&String::from_utf8_lossy(line.text), MAX_LINE_CHARS));
            let text = format!("\n{}{code}", line.kind.sign());
            if self.lines_left_out > 0 || text.len() > self.free_bytes {
                self.lines_left_out += 1;
                continue;
            }
            self.free_bytes -= text.len();
            body += &text;
        }
        if !body.is_empty() {
            self.texts.push(header + &body);
        }
    }
}

fn explanation(
    facts: &Facts,
    fix: &Fix,
    parts: &[(&Fix, &FixPart)],
    max_chars: usize,
) -> Option<String> {
    let mut commits: Vec<Id> = parts.iter().map(|(fix, _part)| fix.commit).collect();
    commits.dedup();
    let mut sentences = Vec::new();
    for commit in &commits {
        sentences.extend(body_sentences(facts, commit));
    }
    if sentences.is_empty()
        && let Some(merge) = &fix.merge
    {
        sentences = body_sentences(facts, merge);
    }
    if sentences.is_empty() {
        return None;
    }
    Some(printable(&clip(&sentences.join(" "), max_chars)).into_owned())
}

pub fn body_sentences(facts: &Facts, commit: &Id) -> Vec<String> {
    message::sentences(UnwrappedMessage::parse(&facts.message(commit)).body)
}
