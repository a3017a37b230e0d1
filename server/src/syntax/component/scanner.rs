//! Splits a component into its parts, in one pass that never fails.
//!
//! No lexer of code can do this: in `<p>It's // here</p>` there is neither a string nor a comment.

use memchr::memmem;

use super::parts::{Component, ForeignBlock};
use super::tag::{OpeningTag, TagContents};
use crate::languages::lexer::Lexer;
use crate::languages::{ComponentSyntax, typescript};
use crate::syntax::code::code_tokens;

/// The parts of `text`. Whatever is never closed takes the rest of the text.
pub fn split(syntax: ComponentSyntax, text: &[u8]) -> Component<'_> {
    let mut scanner = ComponentScanner {
        syntax,
        component: Component {
            text,
            ..Component::default()
        },
        rest: text,
        open_templates: 0,
        previous: MarkupPiece::Start,
        follows_space: false,
    };
    while !scanner.rest.is_empty() {
        scanner.read_next();
    }
    scanner.component
}

struct ComponentScanner<'a> {
    syntax: ComponentSyntax,
    component: Component<'a>,
    /// The text that is yet to be read.
    rest: &'a [u8],
    open_templates: usize,
    previous: MarkupPiece,
    /// Whether there were spaces since the previous piece.
    follows_space: bool,
}

/// The kinds of piece that decide whether a space between two of them shows on the page.
#[derive(Clone, Copy)]
enum MarkupPiece {
    /// `<p>`, or a part of Svelte's blocks such as `{#if a}`.
    Start,
    /// `</p>`
    End,
    /// A word, or an expression that gives text.
    Text,
}

impl<'a> ComponentScanner<'a> {
    fn read_next(&mut self) {
        let is_svelte = self.syntax == ComponentSyntax::Svelte;
        match self.rest {
            [space, ..] if space.is_ascii_whitespace() => {
                self.rest = self.rest.trim_ascii_start();
                self.follows_space = true;
            }
            [b'<', b'!', b'-', b'-', ..] => self.read_comment(),
            [b'<', b'/', ..] => self.read_closing_tag(),
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => self.read_opening_tag(),
            [b'{', b'#' | b':' | b'/', ..] if is_svelte => {
                // A block is no text, so no space on either side of it counts.
                self.previous = MarkupPiece::Start;
                self.read_braces();
            }
            [b'{', ..] if is_svelte => {
                self.begin(MarkupPiece::Text);
                self.read_braces();
            }
            [b'{', b'{', ..] => {
                self.begin(MarkupPiece::Text);
                let expression = self.take_before(b"}}");
                self.add_expression(expression);
                self.keep(b"}}".len());
            }
            _ => {
                self.begin(MarkupPiece::Text);
                self.keep_word(b"<{");
            }
        }
    }

    /// Keeps the space before a piece if it parts text from its neighbour, as in `a <b>b</b> c`.
    /// Formatters add and remove the spaces between tags, and those just inside a tag.
    fn begin(&mut self, piece: MarkupPiece) {
        use MarkupPiece::{End, Start, Text};
        let shows = matches!((self.previous, piece), (Text, Text | Start) | (End, Text));
        if self.follows_space && shows {
            self.component.markup.push(b" ");
        }
        self.previous = piece;
        self.follows_space = false;
    }

    fn read_comment(&mut self) {
        let comment = self.take_before(b"-->");
        self.take(b"-->".len());
        self.component.comments.extend(words(comment));
    }

    fn read_closing_tag(&mut self) {
        self.begin(MarkupPiece::End);
        let tag = self.take_before(b">").trim_ascii_end();
        self.take(1);
        self.component.markup.push(tag);
        if tag == b"</template" {
            self.open_templates = self.open_templates.saturating_sub(1);
        }
    }

    fn read_opening_tag(&mut self) {
        self.begin(MarkupPiece::Start);
        let name = &self.keep_word(b"/>")[1..];
        let mut tag = OpeningTag::named(name);
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest {
                [] => return,
                [b'/', b'>', ..] => {
                    // `<br>` and `<br />` are the same.
                    self.take(1);
                    self.keep(1);
                    self.previous = MarkupPiece::End;
                    return;
                }
                [b'>', ..] => {
                    self.keep(1);
                    self.read_contents(&tag);
                    return;
                }
                [b'{', ..] if self.syntax == ComponentSyntax::Svelte => self.read_braces(),
                _ => self.read_attribute(&mut tag),
            }
        }
    }

    fn read_attribute(&mut self, tag: &mut OpeningTag<'a>) {
        let name = self.keep_word(b"=/>");
        let Some(value) = self.rest.trim_ascii_start().strip_prefix(b"=") else {
            return;
        };
        self.component.markup.push(b"=");
        self.rest = value.trim_ascii_start();
        match self.rest {
            [quote @ (b'"' | b'\''), ..] => {
                self.take(1);
                tag.note_attribute(name, self.read_quoted_value(name, *quote));
                self.take(1);
            }
            [b'{', ..] if self.syntax == ComponentSyntax::Svelte => self.read_braces(),
            [] | [b'>', ..] => {}
            _ => tag.note_attribute(name, self.keep_word(b">")),
        }
        // Without an end, `a="b" c` would equal `a="b c"`.
        self.component.markup.push(b"\"");
    }

    /// Reads up to the closing quote, and gives the value as it is written.
    fn read_quoted_value(&mut self, name: &[u8], quote: u8) -> &'a [u8] {
        let is_svelte = self.syntax == ComponentSyntax::Svelte;
        let is_directive = matches!(name, [b':' | b'@' | b'#', ..] | [b'v', b'-', ..]);
        if is_directive && !is_svelte {
            let expression = self.take_before(&[quote]);
            self.add_expression(expression);
            return expression;
        }
        let start = self.rest;
        self.rest = self.rest.trim_ascii_start();
        loop {
            match self.rest {
                [] => break,
                [first, ..] if *first == quote => break,
                // The same quote may stand in an expression: `class="a {b ? "c" : "d"}"`.
                [b'{', ..] if is_svelte => self.read_braces(),
                [space, ..] if space.is_ascii_whitespace() => {
                    self.rest = self.rest.trim_ascii_start();
                    if !self.rest.starts_with(&[quote]) {
                        self.component.markup.push(b" ");
                    }
                }
                _ => {
                    self.keep_word(&[quote, b'{']);
                }
            }
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Reads the inside of a tag that holds no markup, and leaves its closing tag.
    fn read_contents(&mut self, tag: &OpeningTag<'a>) {
        match tag.contents(self.syntax, self.open_templates) {
            TagContents::Nothing => self.previous = MarkupPiece::End,
            TagContents::Markup if tag.name == b"template" => self.open_templates += 1,
            TagContents::Markup => {}
            TagContents::Script { has_jsx } => {
                let start = self.component.text.len() - self.rest.len();
                let length = self.take_before(b"</script").len();
                self.component.scripts.push(start..start + length);
                self.component.has_jsx |= has_jsx;
            }
            TagContents::Foreign { extension } => {
                let text = self.take_before(&[b"</", tag.name].concat());
                let block = ForeignBlock { extension, text };
                self.component.foreign_blocks.push(block);
            }
        }
    }

    /// Reads one of Svelte's expressions, which ends at the brace that pairs with its first.
    fn read_braces(&mut self) {
        let mut length = self.rest.len();
        let mut depth = 0;
        for token in Lexer::new(self.rest, &typescript::LANGUAGE.style) {
            match token.text {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                length = token.end();
                break;
            }
        }
        let expression = self.take(length);
        self.add_expression(expression);
    }

    fn add_expression(&mut self, expression: &'a [u8]) {
        for token in code_tokens("expression.ts", expression) {
            self.component.markup.push(token.text);
            // A string's token lacks its quotes, and `'a'` must not equal `a`.
            if token.is_unquoted() {
                self.component.markup.push(b"'");
            }
        }
    }

    /// Keeps at least one byte, and all up to the next space or one of the `stops`.
    fn keep_word(&mut self, stops: &[u8]) -> &'a [u8] {
        let later_bytes = self.rest.iter().skip(1);
        let more =
            later_bytes.take_while(|byte| !byte.is_ascii_whitespace() && !stops.contains(byte));
        self.keep(1 + more.count())
    }

    /// Takes so many bytes as one token of the markup.
    fn keep(&mut self, length: usize) -> &'a [u8] {
        let token = self.take(length);
        self.component.markup.push(token);
        token
    }

    fn take_before(&mut self, closer: &[u8]) -> &'a [u8] {
        self.take(memmem::find(self.rest, closer).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}
