//! The sentences of a commit message or pull request that its author wrote about the change.

use std::sync::LazyLock;

use regex::Regex;

/// A regular expression that is compiled when first used. One that does not compile matches nothing.
pub struct Cue(LazyLock<Option<Regex>>);

impl Cue {
    pub const fn new(compile: fn() -> Option<Regex>) -> Cue {
        Cue(LazyLock::new(compile))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub fn count_in(&self, text: &str) -> usize {
        self.0
            .as_ref()
            .map_or(0, |regex| regex.find_iter(text).count())
    }

    /// The text without what matches.
    pub fn strip(&self, text: &str) -> String {
        self.0
            .as_ref()
            .map_or(text.into(), |regex| regex.replace_all(text, ""))
            .into_owned()
    }
}

/// Declares cues; each is case-insensitive, ignores white space, and has `\ ` for a space.
macro_rules! cues {
    ($($name:ident = $pattern:literal;)+) => {
        $(static $name: $crate::analysis::lore::prose::Cue =
            $crate::analysis::lore::prose::Cue::new(|| regex::Regex::new(concat!("(?ix)", $pattern)).ok());)+
    };
}
pub(super) use cues;

cues! {
    TRAILER = r"^( [\w-]+-(by|id|on|to|with|session) | cc | refs? | see(\ also)? | link | issue | bug | ticket | pr(-url)? | related(\ to)? | changelog
        | (fix(es|ed)?|close[sd]?|resolve[sd]?) | test\ plan | reviewers | subscribers | tasks | tags | differential\ revision ) :(\ |$)
        | ^(fix(es|ed)?|close[sd]?|resolve[sd]?|refs?|see|reopens|related\ to|part\ of|follow.?up\ (to|of|on)) \ +(issue\ )?(\S*\#\d+|https?:\S+)([\s,]+(and\ )?(\S*\#\d+|https?:\S+))*\.?$
        | ^\(cherry\ picked | ^\[\d+\]:?\ | ^https?://\S+$";
    TEMPLATE = r"^(\[[\ x]?\]|>|\||!\[|[-=_*]{3,}$|\W*generated\ (with|by)|(please|thank\ you|thanks)\b|i\ (have|'ve|agree|confirm)\ |by\ submitting|n/a$|none\.?$)
        | contributing\ guide | contributor\ license | code\ of\ conduct";
    HEADING = r"^\#{1,6}\ | ^\*\*[^*]{1,40}\*\*:?$ | ^(summary|description|example|problem|solution|motivation)s?:?$";
    CHORES = r"test|check\ ?list|screenshot|type\ of\ change|disclosure|release\ note|example|(before|after)\ this|how\ to";
    MARKER = r"^([-*+•]|\d{1,2}[.)])\ +";
    LABEL = r"^(\*\*[^*]{1,30}\*\*:?|summary:|description:|breaking[\ -]changes?:)\ +";
    ROLLBACK = r"this\ reverts\ (commits?\ )?[0-9a-f]{7,}(,\s*reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?[.,]?|^reverts\ \S*\#\d+";
    CITATION = r"\ \([^()]{5,120},\ \d{4}-\d\d-\d\d\)|\ ?\[\d\]";
    ABBREVIATION = r"\b(e\.g|i\.e|etc|vs|cf|resp)\.$";
}

/// The body's paragraphs and list items, each on one line, without trailers, templates, code and quoted output.
fn paragraphs(body: &str) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    let (mut closer, mut is_chore, mut in_item) = (None, false, false);
    for raw in body.lines() {
        let line = raw.trim();
        let item = MARKER.strip(line);
        let is_indented = raw.starts_with("    ") || raw.starts_with('\t');
        let fences = [
            ("```", "```"),
            ("~~~", "~~~"),
            ("<!--", "-->"),
            ("<details", "</details>"),
        ];
        if let Some(end) = closer {
            closer = closer.filter(|_| !line.contains(end));
        } else if let Some((start, end)) = fences
            .into_iter()
            .find(|(start, _)| line.starts_with(start))
        {
            closer = (!line[start.len()..].contains(end)).then_some(end);
        } else if HEADING.is_in(line) {
            is_chore = CHORES.is_in(line);
        } else if !(line.is_empty()
            || is_chore
            || is_indented && !in_item
            || TRAILER.is_in(&item)
            || TEMPLATE.is_in(&item))
        {
            if item != line {
                paragraphs.push(String::new());
                in_item = true;
            }
            if let Some(paragraph) = paragraphs.last_mut() {
                paragraph.extend([item.as_str(), " "]);
            }
            continue;
        }
        in_item = false;
        paragraphs.push(String::new());
    }
    paragraphs
}

pub fn sentences(body: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    for paragraph in paragraphs(body) {
        let paragraph = CITATION.strip(&LABEL.strip(ROLLBACK.strip(&paragraph).trim()));
        let mut sentence = String::new();
        for word in paragraph.split_whitespace() {
            sentence.extend([if sentence.is_empty() { "" } else { " " }, word]);
            let is_open = sentence.matches('`').count() % 2 == 1
                || sentence.matches('(').count() > sentence.matches(')').count();
            if word.ends_with(['.', '!', '?'])
                && !word.ends_with("..")
                && !is_open
                && !ABBREVIATION.is_in(word)
            {
                sentences.push(std::mem::take(&mut sentence));
            }
        }
        sentences.push(sentence);
    }
    sentences.retain(|sentence| !sentence.is_empty() && !TRAILER.is_in(sentence));
    sentences
}
