//! Reads pasted text line by line, and puts its frames in order.

use std::collections::VecDeque;

use super::forms::{self, FrameOrder, PrintedFrame};
use super::frame::StackFrame;
use crate::message::pattern::wording_patterns;

/// Python quotes a few lines of code below a frame. More lines than this are somebody's words.
const MAX_QUOTED_LINES: usize = 4;

wording_patterns! {
    COLOUR_CODE = r"(?:\x1b|\\u001b|\\x1b|\\033)\[[0-9;]*[a-z]";
    /// A log in JSON has a whole trace on one line. The indent tells `\n` from `C:\new`.
    ESCAPED_LINE_BREAK = r"(?:\\r)?\\n(?:\\t|\ \ )";
    /// The time and the process that a log puts before a line, in the form of syslog or as digits.
    LOG_PREFIX = r"
        ^(?: [a-z]{3}\ +[0-9]+\ [0-9:]{8}\ \S+\ \S+:
           | \[?(?:[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T\ ])?[0-9]{2}:[0-9]{2}:[0-9.,]+Z?\]?
           | INTERNALERROR> )(?:\s+|$)";
    CODE_FENCE = r"^(?:```|~~~)[a-z0-9]*$";
    /// Lines that every trace has and that say nothing of the failure, such as `=== REPORT ===`.
    BOILERPLATE = r"
        traceback\ \(most\ recent\ call\ last\) | ^stack\ ?(?:back)?trace(?:back)?:$
        | ^goroutine\ [0-9]+\ .*\]:$ | ^\.\.\.\ [0-9]+\ (?:more|common\ frames) | ^[~^\ ]+$
        | ^note:\ .*RUST_BACKTRACE | ^---\ end\ of\ .*stack\ trace | ^\#[0-9]+\ \{main\}
        | ^during\ handling\ of\ the\ above | ^the\ above\ exception\ was | ^\[C\]:\ in
        | ^<asynchronous\ suspension> | (?:^|\ )[=-]{3,}\ .*\ [=-]{3,}$";
}

/// What a pasted text holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ParsedQuery {
    /// The innermost frame comes first, and the frames of a cause precede those of its effect.
    pub frames: Vec<StackFrame>,
    /// The text without its frames.
    pub prose: String,
}

/// Finds the frames in any text. Text without frames is all prose.
pub fn parse_query(text: &str) -> ParsedQuery {
    let plain = COLOUR_CODE.replace_all(text, "");
    let plain = ESCAPED_LINE_BREAK.replace_all(&plain, "\n");
    let lines: Vec<&str> = plain.lines().map(without_prefixes).collect();
    let mut builder = QueryBuilder::default();
    let mut position = 0;
    while let Some(line) = lines.get(position) {
        let next = lines.get(position + 1).copied().unwrap_or_default();
        if let Some(frame) = forms::two_line_frame(line, next) {
            builder.current.push_back(frame);
            position += 2;
            continue;
        }
        match forms::one_line_frame(line) {
            Some(printed) => builder.add_frame(printed),
            None => builder.add_text(line),
        }
        position += 1;
    }
    builder.finish()
}

/// The line without its indent, the `>` of a Markdown quotation and a log's prefix.
fn without_prefixes(line: &str) -> &str {
    let mut rest = line.trim_start_matches(['>', ' ', '\t']).trim();
    while let Some(prefix) = LOG_PREFIX.find(rest) {
        rest = &rest[prefix.end()..];
    }
    rest
}

#[derive(Default)]
struct QueryBuilder {
    /// The frames of the traces that have ended.
    frames: VecDeque<StackFrame>,
    /// The frames of the trace that is being read.
    current: VecDeque<StackFrame>,
    /// The current trace follows a `Caused by:`.
    current_is_cause: bool,
    prose: Vec<String>,
    /// Where the code that Python quotes below its latest frame starts in `prose`.
    quoted_code_start: Option<usize>,
}

impl QueryBuilder {
    fn add_frame(&mut self, printed: PrintedFrame) {
        if let Some(callee) = printed.callee {
            self.name_latest_frame(callee);
        }
        match printed.order {
            FrameOrder::InnermostFirst => self.current.push_back(printed.frame),
            FrameOrder::InnermostLast => {
                self.drop_quoted_code();
                self.current.push_front(printed.frame);
            }
        }
        self.add_prose(&printed.message);
    }

    fn name_latest_frame(&mut self, callee: StackFrame) {
        match self.current.back_mut() {
            Some(latest) if latest.function.is_none() => {
                latest.function = callee.function;
                latest.owner = callee.owner;
            }
            _ => self.current.push_back(callee),
        }
    }

    /// Only the code of the innermost frame is kept. That of its callers is mostly a framework's.
    fn drop_quoted_code(&mut self) {
        if let Some(start) = self.quoted_code_start
            && self.prose.len() - start <= MAX_QUOTED_LINES
        {
            // pytest prints the error among the code, after an `E`.
            let quoted = self.prose.split_off(start);
            let errors = quoted.into_iter().filter(|line| line.starts_with("E "));
            self.prose.extend(errors);
        }
        self.quoted_code_start = Some(self.prose.len());
    }

    fn add_text(&mut self, line: &str) {
        if line.contains("Caused by: ") {
            self.end_trace();
            self.current_is_cause = true;
        } else if line.contains("Traceback (most recent call last)") {
            self.end_trace();
        }
        if BOILERPLATE.is_match(line) || CODE_FENCE.is_match(line) {
            return;
        }
        self.current.extend(forms::mentioned_places(line));
        self.add_prose(&forms::without_places(line));
    }

    fn add_prose(&mut self, text: &str) {
        let text = text.trim();
        if !text.is_empty() {
            self.prose.push(text.to_owned());
        }
    }

    fn end_trace(&mut self) {
        if self.current_is_cause {
            while let Some(frame) = self.current.pop_back() {
                self.frames.push_front(frame);
            }
        } else {
            self.frames.append(&mut self.current);
        }
        self.current_is_cause = false;
        self.quoted_code_start = None;
    }

    fn finish(mut self) -> ParsedQuery {
        self.end_trace();
        self.frames
            .retain(|frame| *frame != StackFrame::default() && !frame.reports_crash());
        ParsedQuery {
            frames: self.frames.into(),
            prose: self.prose.join("\n"),
        }
    }
}
