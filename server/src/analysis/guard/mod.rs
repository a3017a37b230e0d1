//! The fix guard: where an edited buffer removes or rewrites a line that a counted fix wrote.

mod moved_code;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::overlap::find_overlaps;
use crate::diff::{self, Hunk, Lines};
use crate::ledger::{Fix, FixPart, FixedLine, View, fixed_lines};
use crate::model::{Clock, Id};
use crate::syntax::code_tokens;
use moved_code::{LineFate, MovedCode};

/// The lines of one file that fixes wrote, at the head. It is valid for as long as the view that
/// it was made from.
pub struct FixGuard {
    path: String,
    head_text: Vec<u8>,
    fixes: Vec<GuardedFix>,
    /// In the order of the file.
    lines: Vec<GuardedLine>,
}

struct GuardedFix {
    fix: Fix,
    part: FixPart,
}

struct GuardedLine {
    /// Its number at the head, from 0.
    line: u32,
    /// The index in [`FixGuard::fixes`] of the fix that wrote it.
    fix_index: usize,
}

/// One place where the buffer removes or rewrites lines of one fix.
pub struct GuardHint<'a> {
    /// The lines in the buffer, from 0. Where lines were removed, it is the one that follows them.
    pub lines: Range<u32>,
    pub fix: &'a Fix,
    /// What the fix changed in this file, as it was then.
    pub part: &'a FixPart,
    pub sentence: String,
}

impl FixGuard {
    /// The guard of a file, or `None` if no line of its code comes from a fix. This reads history,
    /// so a request must not wait for it.
    pub fn of(view: &View, path: &str) -> Option<FixGuard> {
        let file = view.file(path)?;
        if let Some(reason) = view.scope.why_not_comparable(path) {
            tracing::debug!(path, "the file is not guarded: {reason}");
            return None;
        }
        let head_text = match view.scope.facts.text_or_empty(path, view.scope.blob(path)) {
            Ok(text) => text,
            Err(limit) => {
                tracing::debug!(path, "the file is not guarded: {limit}");
                return None;
            }
        };
        let worth_guarding = lines_with_words(path, &head_text);

        let mut fixes = Vec::new();
        let mut index_of_commit = FxHashMap::<Id, usize>::default();
        let mut lines = Vec::new();
        for fixed_line in fixed_lines(&view.scope, &[&file]).concat() {
            if !worth_guarding.contains(&fixed_line.line) {
                continue;
            }
            let commit = fixed_line.fix.commit;
            let fix_index = *index_of_commit.entry(commit).or_insert(fixes.len());
            let is_first_line_of_fix = fix_index == fixes.len();
            if is_first_line_of_fix {
                fixes.push(GuardedFix {
                    fix: fixed_line.fix.clone(),
                    part: fixed_line.part.clone(),
                });
            }
            lines.push(GuardedLine {
                line: fixed_line.line,
                fix_index,
            });
        }
        if lines.is_empty() {
            return None;
        }
        Some(FixGuard {
            path: path.to_owned(),
            head_text,
            fixes,
            lines,
        })
    }

    /// The fixed lines that `buffer` loses, in order. It reads nothing from git: it costs one line
    /// diff, and a pass of the lexer if the diff hits a guarded line.
    pub fn check(&self, buffer: &[u8], clock: &Clock) -> Vec<GuardHint<'_>> {
        let buffer_lines = Lines::new(buffer);
        let hunks = diff::diff(&Lines::new(&self.head_text), &buffer_lines);
        let mut lost = self.changed_lines(&hunks, clock);
        if lost.is_empty() {
            return Vec::new();
        }
        // A line that was only moved or laid out anew is not lost.
        let mut moved = MovedCode::new(&self.path, &self.head_text, buffer, &hunks);
        lost.retain(|changed| moved.claim_line(changed.line) == LineFate::Lost);

        find_overlaps(&hunks, &lost)
            .into_iter()
            .map(|overlap| GuardHint {
                lines: overlap.new_lines(&buffer_lines),
                fix: overlap.fix,
                part: overlap.part,
                sentence: overlap.sentence(&buffer_lines, clock),
            })
            .collect()
    }

    /// The guarded lines that `hunks` replace or delete. A fix may have aged out of the window
    /// since the guard was made, and then its lines are left out.
    fn changed_lines(&self, hunks: &[Hunk], clock: &Clock) -> Vec<FixedLine<'_>> {
        let mut changed = Vec::new();
        for &GuardedLine { line, fix_index } in &self.lines {
            let GuardedFix { fix, part } = &self.fixes[fix_index];
            if clock.in_window(fix.time) && diff::map_line(hunks, line).is_changed() {
                changed.push(FixedLine { line, fix, part });
            }
        }
        changed
    }
}

/// The lines that hold a name, a number or a string. A comment or a lone `}` is not guarded.
fn lines_with_words(path: &str, text: &[u8]) -> FxHashSet<u32> {
    code_tokens(path, text)
        .iter()
        .filter(|token| token.is_word)
        .map(|token| token.line)
        .collect()
}
