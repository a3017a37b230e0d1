//! The parts of a component, and what two versions differ in outside their scripts.

use std::ops::Range;

use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::prepared::hide;
use crate::languages::{self, Language, tsx, typescript};
use crate::model::Shape;
use crate::syntax::token_hashes::TokenHashes;

#[derive(Default)]
pub struct Component<'a> {
    pub(super) text: &'a [u8],
    /// The insides of the `<script>` tags, in order.
    pub(super) scripts: Vec<Range<usize>>,
    pub(super) has_jsx: bool,
    /// The tags, text and expressions, without what a formatter may change.
    pub(super) markup: Vec<&'a [u8]>,
    /// The words of the `<!-- … -->` comments.
    pub(super) comments: Vec<&'a [u8]>,
    pub(super) foreign_blocks: Vec<ForeignBlock<'a>>,
}

/// The inside of a tag that holds neither markup nor a script, such as `<style lang="scss">`.
pub(super) struct ForeignBlock<'a> {
    /// The extension that a file of this language would have.
    pub extension: &'a [u8],
    pub text: &'a [u8],
}

impl Component<'_> {
    /// The language that reads the scripts. TypeScript's grammar reads plain JavaScript too.
    pub fn script_language(&self) -> &'static Language {
        if self.has_jsx {
            &tsx::LANGUAGE
        } else {
            &typescript::LANGUAGE
        }
    }

    /// The file with all but its scripts made spaces, so that lines and columns stay the same.
    pub fn scripts_in_place(&self) -> Vec<u8> {
        let mut copy = self.text.to_vec();
        hide(&mut copy);
        for script in &self.scripts {
            copy[script.clone()].copy_from_slice(&self.text[script.clone()]);
        }
        copy
    }

    /// The inside of each `<script>` tag, as offsets in the file.
    pub fn scripts(&self) -> &[Range<usize>] {
        &self.scripts
    }

    /// What the two versions differ in outside their scripts: code, comments or at most layout.
    pub fn shape_of_change_to(&self, new: &Component<'_>) -> Shape {
        if self.markup != new.markup {
            return Shape::CodeFix;
        }
        let mut shape = if self.comments == new.comments {
            Shape::FormatOnly
        } else {
            Shape::CommentOnly
        };
        // The tags are the same, so both versions have the same blocks.
        for (old_block, new_block) in self.foreign_blocks.iter().zip(&new.foreign_blocks) {
            shape = shape.min(old_block.hashes().shape_of_change_to(&new_block.hashes()));
        }
        shape
    }

    /// How many words of code each script has. The scripts are parsed as one, so only this shows
    /// that a statement went from the end of the module's script to the start of the instance's.
    pub fn words_per_script(&self) -> Vec<usize> {
        let style = &self.script_language().style;
        let mut counts = Vec::new();
        for script in &self.scripts {
            let tokens = Lexer::new(&self.text[script.clone()], style);
            counts.push(tokens.filter(|token| token.kind == TokenKind::Word).count());
        }
        counts
    }
}

impl ForeignBlock<'_> {
    fn hashes(&self) -> TokenHashes {
        let file_name = format!("block.{}", self.extension.escape_ascii());
        TokenHashes::without_parsing(self.text, languages::style_of(&file_name, self.text))
    }
}
