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
//! - Error recovery, whose steps take far longer than others.
//!
//! Only tree-sitter's log tells exactly when it recovers, and the log slows a parse several times.
//! So a text is first parsed with a cheap estimate, and only one that seems to take more work than
//! real code does is parsed again with the log. Only that exact count refuses a text.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tree_sitter::{LogType, ParseOptions, ParseState, Parser, Tree};

use crate::languages::Language;
use crate::model::SyntaxLimit;

/// The work that a text may take, counted exactly.
const BUDGET: u64 = 2_000_000;
/// The estimated work at which a parse starts over with an exact count. Real code of 2 MiB, the
/// size limit, took between 150,000 and 620,000 in seven languages.
const ESTIMATED_BUDGET: u64 = 640_000;
/// The parser is handed its text in pieces of this size, and each piece costs one unit of work.
const BYTES_PER_READ: usize = 256;
/// The cost of the hundred steps between two of tree-sitter's reports of progress.
const PROGRESS_COST: u64 = 32;
/// The estimated cost of a hundred steps that may be error recovery, which took up to a hundred
/// times as long on random tokens.
const ESTIMATED_RECOVERY_COST: u64 = 100 * PROGRESS_COST;
/// The cost of skipping a token that fits nowhere.
const SKIP_COST: u64 = 4;
/// The cost of resuming after an error, which took several times as long as skipping a token.
const RESUME_COST: u64 = 16;

/// Finding a node's parent or sibling takes longer the deeper it lies, and no budget counts that.
const MAX_NESTING: usize = 1_000;
/// A text of this size takes long enough to parse that the log should explain the wait.
const LOGGED_BYTES: usize = 256 * 1024;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree of `text`, or the limit that it passes.
pub fn parse_within_budget(language: &Language, text: &[u8]) -> Result<Tree, SyntaxLimit> {
    parse_with_grammar(language, &(language.grammar)(), text)
}

/// Like [`parse_within_budget`], for a language that has more than one grammar.
pub fn parse_with_grammar(
    language: &Language,
    grammar: &tree_sitter::Language,
    text: &[u8],
) -> Result<Tree, SyntaxLimit> {
    if nests_too_deep(text) {
        return Err(SyntaxLimit::Nesting);
    }
    let is_logged = text.len() >= LOGGED_BYTES;
    if is_logged {
        tracing::debug!("parsing {} bytes of {}", text.len(), language.name);
    }
    let mut meter = WorkMeter::new(RecoveryCount::Estimated);
    let mut tree = run_parser(grammar, text, &meter);
    if meter.is_exhausted() {
        meter = WorkMeter::new(RecoveryCount::FromLog);
        tree = run_parser(grammar, text, &meter);
    }
    if is_logged {
        let work = meter.spent.load(Relaxed);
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

pub fn nests_too_deep(text: &[u8]) -> bool {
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
    grammar: &tree_sitter::Language,
    text: &[u8],
    meter: &Arc<WorkMeter>,
) -> Option<Tree> {
    PARSER.with_borrow_mut(|parser| {
        // This also resets the parser, which would otherwise resume a parse that was given up.
        parser
            .set_language(grammar)
            .expect("every grammar fits this version of tree-sitter");
        parser.set_logger(match meter.recovery {
            RecoveryCount::Estimated => None,
            RecoveryCount::FromLog => Some(Box::new(recovery_logger(meter.clone()))),
        });
        let mut on_progress = |state: &ParseState| meter.count_progress(state);
        parser.parse_with_options(
            &mut |offset, _| meter.read(text, offset),
            None,
            Some(ParseOptions::new().progress_callback(&mut on_progress)),
        )
    })
}

/// Charges `meter` for each step of error recovery that tree-sitter logs.
fn recovery_logger(meter: Arc<WorkMeter>) -> impl FnMut(LogType, &str) + Send {
    move |_, message| {
        if message.starts_with("skip_token") {
            meter.spend(SKIP_COST);
        } else if message.starts_with("recover_to_previous") {
            meter.spend(RESUME_COST);
        }
    }
}

/// How the work of error recovery is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RecoveryCount {
    /// By [`ParseState::has_error`]. The parser updates that flag only when it skips a token, so
    /// after one bad line it can stay set over all the sound code that follows. It also stays
    /// unset over any number of errors that each end at once.
    Estimated,
    FromLog,
}

/// The work that one parse has taken so far. The parser's logger shares it.
struct WorkMeter {
    recovery: RecoveryCount,
    spent: AtomicU64,
}

impl WorkMeter {
    fn new(recovery: RecoveryCount) -> Arc<WorkMeter> {
        Arc::new(WorkMeter {
            recovery,
            spent: AtomicU64::new(0),
        })
    }

    fn count_progress(&self, state: &ParseState) -> ControlFlow<()> {
        if self.recovery == RecoveryCount::Estimated && state.has_error() {
            self.spend(ESTIMATED_RECOVERY_COST);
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
        self.spent.fetch_add(work, Relaxed);
    }

    fn is_exhausted(&self) -> bool {
        let limit = match self.recovery {
            RecoveryCount::Estimated => ESTIMATED_BUDGET,
            RecoveryCount::FromLog => BUDGET,
        };
        self.spent.load(Relaxed) > limit
    }
}
