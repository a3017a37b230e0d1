//! Runs tree-sitter within a budget of work.
//!
//! Some texts take minutes to parse, so there must be a limit. It counts work and never time, so a
//! text gets the same answer on any machine and under any load, and that answer can be stored.
//!
//! Three things are counted, since each can run away while the other two stay small:
//!
//! - The parser's steps, which an ambiguous text such as `a<b<a<b<…` multiplies.
//! - The text that is read. For each of many `/*` that never close, the grammar's lexer reads to
//!   the end of the file, all within one step.
//! - The steps of error recovery, which grow slower the more text has been skipped.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::languages::Language;
use crate::model::SyntaxLimit;

/// The work that one parse may take. Real code of 2 MiB, the size limit, took between 150,000 and
/// 620,000 in seven languages.
const BUDGET: u64 = 2_000_000;
/// The parser is handed its text in pieces of this size, and each piece costs one unit of work.
const BYTES_PER_READ: usize = 256;
/// The cost of the hundred steps between two of tree-sitter's reports of progress.
const PROGRESS_COST: u64 = 32;
/// The same during error recovery, which took a hundred times as long on random tokens.
const RECOVERY_COST: u64 = 100 * PROGRESS_COST;

/// Finding a node's parent or sibling takes longer the deeper it lies, and no budget counts that.
const MAX_NESTING: usize = 1_000;
/// A text of this size takes long enough to parse that the log should explain the wait.
const LOGGED_BYTES: usize = 256 * 1024;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree of `text`, or the limit that it passes.
pub fn parse_within_budget(language: &Language, text: &[u8]) -> Result<Tree, SyntaxLimit> {
    if nests_too_deep(text) {
        return Err(SyntaxLimit::Nesting);
    }
    let is_logged = text.len() >= LOGGED_BYTES;
    if is_logged {
        tracing::debug!("parsing {} bytes of {}", text.len(), language.name);
    }
    let meter = WorkMeter::default();
    let tree = PARSER.with_borrow_mut(|parser| run_parser(parser, language, text, &meter));
    if is_logged {
        let work = meter.spent.get();
        tracing::debug!("parsed {} bytes with {work} units of work", text.len());
    }
    match tree {
        Some(tree) if !meter.is_exhausted() => Ok(tree),
        _ => {
            tracing::debug!("gave up on {} bytes of {}", text.len(), language.name);
            Err(SyntaxLimit::ParseWork)
        }
    }
}

fn nests_too_deep(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    for byte in text {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return true;
        }
    }
    false
}

fn run_parser(
    parser: &mut Parser,
    language: &Language,
    text: &[u8],
    meter: &WorkMeter,
) -> Option<Tree> {
    // This also resets the parser, which would otherwise resume a parse that was given up.
    parser
        .set_language(&(language.grammar)())
        .expect("every grammar fits this version of tree-sitter");
    let mut on_progress = |state: &ParseState| meter.count_progress(state);
    parser.parse_with_options(
        &mut |offset, _| meter.read(text, offset),
        None,
        Some(ParseOptions::new().progress_callback(&mut on_progress)),
    )
}

/// The work that one parse has taken so far.
#[derive(Default)]
struct WorkMeter {
    spent: Cell<u64>,
}

impl WorkMeter {
    fn count_progress(&self, state: &ParseState) -> ControlFlow<()> {
        if state.has_error() {
            self.spend(RECOVERY_COST);
        } else {
            self.spend(PROGRESS_COST);
        }
        if self.is_exhausted() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The piece of `text` at `offset`. Past the budget the text seems to end, which is the only
    /// way to stop a lexer.
    fn read<'a>(&self, text: &'a [u8], offset: usize) -> &'a [u8] {
        self.spend(1);
        if self.is_exhausted() || offset >= text.len() {
            return &[];
        }
        &text[offset..text.len().min(offset + BYTES_PER_READ)]
    }

    fn spend(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    fn is_exhausted(&self) -> bool {
        self.spent.get() > BUDGET
    }
}
