//! The parts of a message that can be quoted to a reader: its headline and its sentences.
//!
//! This is stricter than what the classifier reads. "Fixes #12" is evidence of a fix, but it is
//! nothing to quote.

use std::mem::take;

use super::markup::{
    BACKTICK_FENCE, BlockSkipper, HTML_COMMENT, HTML_DETAILS, LinePlacement, TILDE_FENCE,
};
use super::pattern::wording_patterns;

wording_patterns! {
    /// Any run of `[tag]`, `type(scope)!:`, `area:` and emoji that opens a subject.
    SUBJECT_PREFIXES = r"^((
        \[[^\]]{1,30}\] | [\w./*,+-]{1,40}(\ \w+)?!?(\([^)]*\))?!?: | [^\w\s`'\x22]+
        )\s+)+";
    /// "(#12)" or "(fixes #12)".
    NUMBER_IN_PARENTHESES = r"\s*\((fix(es)?\ |close[sd]?\ |ticket\ )?\#\d+\)";

    /// "Signed-off-by: Ann", "Closes #12", a note of a cherry-pick, a footnote or a bare link.
    TRAILER = r"
        ^( [\w-]+-(by|id|on|to|with|session) | cc | refs? | see(\ also)? | link | issue | bug
            | ticket | pr(-url)? | related(\ to)? | changelog
            | (fix(es|ed)?|close[sd]?|resolve[sd]?) | test\ plan | reviewers | subscribers
            | tasks | tags | differential\ revision | related\ work\ items | author | date )
            :(\ |$)
        | ^see\ merge\ request\  | ^merge\ in\ \S+\ from\  | ^commit\ '?[0-9a-f]{40}
        | ^squashed\ commit\ of\ the
        | ^( fix(es|ed)? | close[sd]? | resolve[sd]? | refs? | see | reopens | related\ to
            | part\ of | follow.?up\ (to|of|on) )
            \ +(issue\ )?(\S*\#\d+|https?:\S+) ([\s,]+(and\ )?(\S*\#\d+|https?:\S+))* \.?$
        | ^\(cherry\ picked | ^\[\d+\]:?\ | ^https?://\S+$";
    /// A checkbox, a quotation, a table, an image, a rule, or a template's stock phrase.
    TEMPLATE_LINE = r"
        ^( \[[\ x]?\] | > | \| | !\[ | [-=_*]{3,}$ | \W*generated\ (with|by)
            | (please|thank\ you|thanks)\b | i\ (have|'ve|agree|confirm)\ | by\ submitting
            | n/a$ | none\.?$ )
        | contributing\ guide | contributor\ license | code\ of\ conduct";
    HEADING = r"^\#{1,6}\ | ^\*\*[^*]{1,40}\*\*:?$
        | ^(summary|description|example|problem|solution|motivation)s?:?$";
    /// The headings under which a template asks for something other than an explanation.
    SKIPPED_HEADING = r"test | check\ ?list | screenshot | type\ of\ change | disclosure
        | release\ note | example | (before|after)\ this | how\ to";
    /// The bullet or number of a list item.
    LIST_MARKER = r"^([-*+•]|\d{1,2}[.)])\ +";

    /// "Summary:" or "**Why:**" at the start of a paragraph.
    PARAGRAPH_LABEL = r"^(\*\*[^*]{1,30}\*\*:?|summary:|description:|breaking[\ -]changes?:)\ +";
    /// What git and GitHub write into every revert.
    REVERT_NOTICE = r"
        this\ reverts\ (commits?\ )?[0-9a-f]{7,}
            (,\s*reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?[.,]?
        | this\ reverts\ (merge|pull)\ request\ \S*[!\#]\d+\.?
        | ^reverts\ \S*[!\#]\d+";
    /// The "(subject, 2020-01-31)" that follows a hash, or a footnote's mark.
    CITATION = r"\ \([^()]{5,120},\ \d{4}-\d\d-\d\d\)|\ ?\[\d\]";
    ABBREVIATION = r"\b(e\.g|i\.e|etc|vs|cf|resp)\.$";
}

/// A subject without its type, scope, ticket and pull request number.
pub fn headline(subject: &str) -> String {
    let sentence = SUBJECT_PREFIXES.replace_all(subject.trim(), "");
    let unnumbered = NUMBER_IN_PARENTHESES.replace_all(&sentence, "");
    unnumbered.trim().to_owned()
}

/// The sentences of a body that its author wrote about the change, each on one line.
pub fn sentences(body: &str) -> Vec<String> {
    sentences_by_paragraph(body).concat()
}

/// The same sentences, in one list for each paragraph or list item that has any.
pub fn sentences_by_paragraph(body: &str) -> Vec<Vec<String>> {
    let mut by_paragraph = Vec::new();
    for paragraph in paragraphs(body) {
        let paragraph = REVERT_NOTICE.replace_all(&paragraph, "");
        let paragraph = PARAGRAPH_LABEL.replace_all(paragraph.trim(), "");
        let paragraph = CITATION.replace_all(&paragraph, "");

        let mut sentences = Vec::new();
        let mut sentence = String::new();
        for word in paragraph.split_whitespace() {
            if !sentence.is_empty() {
                sentence.push(' ');
            }
            sentence.push_str(word);
            if may_end_sentence(word) && !has_open_code_or_parenthesis(&sentence) {
                sentences.push(take(&mut sentence));
            }
        }
        sentences.push(sentence);
        sentences.retain(|sentence| !sentence.is_empty() && !TRAILER.is_match(sentence));
        if !sentences.is_empty() {
            by_paragraph.push(sentences);
        }
    }
    by_paragraph
}

/// The body's paragraphs and list items, each on one line, without trailers, templates, code and
/// quoted output. Some of them may be empty.
fn paragraphs(body: &str) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let mut current = String::new();
    let mut blocks = BlockSkipper::new(&[BACKTICK_FENCE, TILDE_FENCE, HTML_COMMENT, HTML_DETAILS]);
    let mut is_under_skipped_heading = false;
    let mut is_in_list_item = false;
    for untrimmed in body.lines() {
        let line = untrimmed.trim();
        let content = LIST_MARKER.replace(line, "");
        let is_indented = untrimmed.starts_with("    ") || untrimmed.starts_with('\t');
        let is_code = is_indented && !is_in_list_item;

        let is_in_block = blocks.read_line(line) == LinePlacement::InBlock;
        let is_heading = !is_in_block && HEADING.is_match(line);
        if is_heading {
            is_under_skipped_heading = SKIPPED_HEADING.is_match(line);
        }
        let is_prose = !is_in_block
            && !is_heading
            && !line.is_empty()
            && !is_under_skipped_heading
            && !is_code
            && !is_boilerplate(&content);
        if !is_prose {
            is_in_list_item = false;
            paragraphs.push(take(&mut current));
            continue;
        }

        let starts_list_item = content != line;
        if starts_list_item {
            is_in_list_item = true;
            paragraphs.push(take(&mut current));
        }
        current.push_str(&content);
        current.push(' ');
    }
    paragraphs.push(current);
    paragraphs
}

fn is_boilerplate(line: &str) -> bool {
    TRAILER.is_match(line) || TEMPLATE_LINE.is_match(line)
}

fn may_end_sentence(word: &str) -> bool {
    word.ends_with(['.', '!', '?']) && !word.ends_with("..") && !ABBREVIATION.is_match(word)
}

fn has_open_code_or_parenthesis(text: &str) -> bool {
    text.matches('`').count() % 2 == 1 || text.matches('(').count() > text.matches(')').count()
}
