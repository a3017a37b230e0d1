//! Skips the blocks of a body that are not its author's prose: code, output and templates.

/// The marks that open and close a block.
#[derive(Clone, Copy)]
pub struct BlockMarks {
    opener: &'static str,
    closer: &'static str,
}

pub const BACKTICK_FENCE: BlockMarks = BlockMarks {
    opener: "```",
    closer: "```",
};
pub const TILDE_FENCE: BlockMarks = BlockMarks {
    opener: "~~~",
    closer: "~~~",
};
pub const HTML_COMMENT: BlockMarks = BlockMarks {
    opener: "<!--",
    closer: "-->",
};
pub const HTML_DETAILS: BlockMarks = BlockMarks {
    opener: "<details",
    closer: "</details>",
};

/// Where a line lies with respect to the blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinePlacement {
    /// The line opens, continues or closes a block.
    InBlock,
    Outside,
}

/// Reads the lines of a body in order, and tells which of them lie in a block.
pub struct BlockSkipper {
    kinds: &'static [BlockMarks],
    awaited_closer: Option<&'static str>,
}

impl BlockSkipper {
    pub fn new(kinds: &'static [BlockMarks]) -> BlockSkipper {
        BlockSkipper {
            kinds,
            awaited_closer: None,
        }
    }

    /// Reads the next line, which must be trimmed.
    pub fn read_line(&mut self, line: &str) -> LinePlacement {
        if let Some(closer) = self.awaited_closer {
            if line.contains(closer) {
                self.awaited_closer = None;
            }
            return LinePlacement::InBlock;
        }
        for marks in self.kinds {
            if let Some(rest) = line.strip_prefix(marks.opener) {
                if !rest.contains(marks.closer) {
                    self.awaited_closer = Some(marks.closer);
                }
                return LinePlacement::InBlock;
            }
        }
        LinePlacement::Outside
    }
}
