//! A call that lacked its clean-up: `open_cursor(` without `close_cursor(it)`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::expression::{assigned_variables, assignment_sign, callee, is_called};
use super::hunk::HunkTokens;
use super::tokens::{FormRole, FormToken, accessor_length, line_of, on_lines};

/// How far above a clean-up the call that needs it is looked for.
const MAX_LINES_TO_OPENING: u32 = 40;
/// A line that starts with one of these releases what it opens, or leaves that to the caller.
const SCOPED_STARTS: &[&str] = &["with", "async", "using", "try", "return"];

static RELEASES: LazyLock<Regex> = LazyLock::new(|| {
    let words = "free|close|release|destroy|dispose|unlock|unref|decr_?ref|cancel|stop|shutdown|\
                 disconnect|unsubscribe|clean_?up|rollback|clearTimeout|clearInterval|munmap";
    Regex::new(&format!("(?i-u){words}")).expect("the words should be a valid expression")
});
static ACQUIRES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i-u)(^r?|_)lock$|acquire|open|^connect|^begin|^start|init$")
        .expect("the words should be a valid expression")
});
static TAKES_OVER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^[A-Z][a-z]*$|^(New|new)|(?i-u:push|append|add|insert|set|put|register|attach)")
        .expect("the words should be a valid expression")
});

#[derive(Serialize, Deserialize)]
pub(super) struct CleanUp {
    /// Which of the variables that the call assigns is released, counted from the right. `None` if
    /// the call assigns nothing, like `mutex.lock()`.
    variable: Option<usize>,
}

impl CleanUp {
    /// The call in the old file that the hunk adds a clean-up for.
    pub fn find(hunk: &HunkTokens<'_>) -> Option<(Range<usize>, CleanUp)> {
        if let Some(call) = newly_scoped_call(hunk) {
            return Some((call, CleanUp { variable: Some(0) }));
        }
        if hunk.removed.iter().any(names_release) {
            return None;
        }
        let release_line = &hunk.written[line_of(hunk.written, CleanUp::release_in(hunk)?)];

        let last_line = hunk.old[..hunk.replaced.end].last()?.line;
        for number in (last_line.saturating_sub(MAX_LINES_TO_OPENING)..=last_line).rev() {
            let line = on_lines(hunk.old, number..number + 1);
            let variables = assigned_variables(&hunk.old[line.clone()]);
            let variable = variables.iter().position(|it| has_word(release_line, it));
            if variable.is_some() {
                return Some((assigned_call(hunk.old, line)?, CleanUp { variable }));
            }
            if let Some(call) = acquiring_statement(hunk.old, line, release_line) {
                return Some((call, CleanUp { variable: None }));
            }
        }
        None
    }

    /// The index among the hunk's new tokens of the first release that it adds.
    pub fn release_in(hunk: &HunkTokens<'_>) -> Option<usize> {
        let written = hunk.written;
        (0..written.len()).find(|&index| is_release(written, index) && hunk.adds(&written[index]))
    }

    /// Whether the function neither releases what the call at `found` opens, nor hands it on.
    pub fn is_missing(&self, body: &[FormToken<'_>], found: &Range<usize>) -> bool {
        let line = line_of(body, found.start);
        if body[line.start].is_one_of(SCOPED_STARTS) {
            return false;
        }
        let mut later = found.end..body.len();
        let Some(position) = self.variable else {
            return !later.any(|index| names_release(&body[index]));
        };
        let variables = assigned_variables(&body[line.start..found.end]);
        let Some(&variable) = variables.get(position) else {
            return false;
        };
        !later.any(|index| body[index].text == variable && is_released_or_handed_on(body, index))
    }
}

/// The `open(` of `f = open(path)`, if the hunk puts it in `with`, `using` or `try (…)`.
fn newly_scoped_call(hunk: &HunkTokens<'_>) -> Option<Range<usize>> {
    let written = hunk.written;
    let keyword = (0..written.len()).find(|&index| {
        let token = &written[index];
        let has_resource = written.get(index + 1).is_some_and(|next| next.is("("));
        hunk.adds(token)
            && (token.is("with") || token.is("using") || token.is("try") && has_resource)
    })?;
    let name = (keyword..line_of(written, keyword).end).find(|&it| is_called(written, it))?;
    let mut replaced = hunk.replaced.clone();
    let old_name = replaced.find(|&index| hunk.old[index].text == written[name].text)?;
    assigned_call(hunk.old, line_of(hunk.old, old_name))
}

/// The first call to the right of the line's `=`.
fn assigned_call(tokens: &[FormToken<'_>], line: Range<usize>) -> Option<Range<usize>> {
    let sign = line.start + assignment_sign(&tokens[line.clone()])?;
    let name = (sign..line.end).find(|&index| is_called(tokens, index))?;
    Some(callee(tokens, name))
}

/// The call of a line such as `pool.mutex.lock()`, if the release is about the same object.
fn acquiring_statement(
    tokens: &[FormToken<'_>],
    line: Range<usize>,
    release_line: &[FormToken<'_>],
) -> Option<Range<usize>> {
    let name = line.clone().find(|&index| is_called(tokens, index))?;
    let call = callee(tokens, name);
    if call.start != line.start || !ACQUIRES.is_match(tokens[name].text) {
        return None;
    }
    let mut objects = line.filter(|&index| index != name && tokens[index].is_identifier());
    if !objects.all(|index| has_word(release_line, tokens[index].text)) {
        return None;
    }
    Some(call)
}

/// Whether this use of a variable releases it, returns it, or stores it somewhere else.
fn is_released_or_handed_on(body: &[FormToken<'_>], index: usize) -> bool {
    let line = line_of(body, index);
    if body[line.clone()].iter().any(names_release)
        || body[line.start].is_one_of(&["defer", "with"])
    {
        return true;
    }
    if accessor_length(&body[index + 1..]) > 0 {
        return false;
    }
    if let Some(call) = (line.start..index).rfind(|&it| is_called(body, it)) {
        let is_constructor = call > 0 && body[call - 1].is("new");
        return is_constructor || TAKES_OVER.is_match(body[call].text);
    }
    let is_reassigned = assigned_variables(&body[line.clone()]).contains(&body[index].text);
    let is_only_read = body[line.start].is_one_of(&["if", "while", "for", "assert"]);
    !is_reassigned && !is_only_read
}

fn is_release(tokens: &[FormToken<'_>], index: usize) -> bool {
    if tokens[index].is("delete") {
        // `delete node` frees it, while `delete map[key]` only takes out an entry.
        return line_of(tokens, index).end == index + 2;
    }
    is_called(tokens, index) && names_release(&tokens[index])
}

fn names_release(token: &FormToken<'_>) -> bool {
    token.is("delete") || token.role == FormRole::Name && RELEASES.is_match(token.text)
}

fn has_word(tokens: &[FormToken<'_>], word: &[u8]) -> bool {
    tokens
        .iter()
        .any(|it| it.is_identifier() && it.text == word)
}
