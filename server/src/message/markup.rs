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

/// Is shown the lines of a body in order, and knows which of them lie in a block.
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

    /// Whether the next line, which must be trimmed, opens, continues or closes a block.
    pub fn skips(&mut self, line: &str) -> bool {
        if let Some(closer) = self.awaited_closer {
            if line.contains(closer) {
                self.awaited_closer = None;
            }
            return true;
        }
        for marks in self.kinds {
            if let Some(rest) = line.strip_prefix(marks.opener) {
                if !rest.contains(marks.closer) {
                    self.awaited_closer = Some(marks.closer);
                }
                return true;
            }
        }
        false
    }
}
