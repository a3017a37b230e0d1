//! Parses a title into its prefixes (tickets, tags, emoji, `type(scope):`) and its sentence.

use super::words::{self, CueRole, FIX, ISSUE, Stem};
use super::work_kind::{self, WorkKind};

/// Text in brackets that is this long or longer is a remark, not a tag.
const TAG_LIMIT_BYTES: usize = 48;
/// Longer text before a colon is part of the sentence, not a type or an area.
const MAX_LABEL_BYTES: usize = 60;
/// A tag of digits alone is a ticket from this length on: "[4711]", but not "[2]".
const MIN_BARE_TICKET_LENGTH: usize = 4;

/// Tags that mark a fix, beside the word "fix" in any form or language.
#[rustfmt::skip]
const FIX_TAGS: &[&str] = &[
    "bug", "bugs", "bug fix", "bug-fix", "hot fix", "hot-fix", "regression", "regr", "crash",
    "defect", "🐛", "🐞", "🪲", "🚑", "🩹", "🔒", "ambulance", "adhesive_bandage", "beetle",
];

/// In "[PAY-12] fix(cart): round refunds down", the sentence is "round refunds down".
#[derive(Clone, Copy, Debug)]
pub struct Title<'a> {
    /// The whole title.
    pub text: &'a str,
    pub prefixes: TitlePrefixes,
    pub sentence: &'a str,
}

/// What the prefixes of a title declare the commit to be.
#[derive(Clone, Copy, Debug, Default)]
pub struct TitlePrefixes {
    /// `fix:`, `[BUG]` or a bug emoji.
    pub marks_fix: bool,
    /// `[Fix #12]`, which projects put before features too.
    pub closes_issue: bool,
    /// `Bug 123`, which some trackers call any entry.
    pub has_bug_number: bool,
    /// `PAY-12` or `#12`.
    pub has_ticket: bool,
    /// A type other than "fix", such as `feat:`.
    pub other_type: Option<WorkKind>,
    /// The scope of `fix(docs):`, if it names a kind of work and not a part of the product.
    pub scope: Option<WorkKind>,
}

/// What a tag or a label turned out to name.
#[derive(PartialEq, Eq)]
enum TagMeaning {
    /// A fix or another kind of work, such as `fix` or `docs`.
    KindOfWork,
    /// Anything else, such as a ticket or an area of the product.
    Other,
}

impl<'a> Title<'a> {
    pub fn parse(text: &'a str) -> Title<'a> {
        let mut prefixes = TitlePrefixes::default();
        let mut sentence = text.trim();
        while let Some(rest) = prefixes.take_prefix(sentence) {
            sentence = rest.trim_start();
        }
        if sentence.contains(['🐛', '🐞']) {
            prefixes.marks_fix = true;
        }
        Title {
            text,
            prefixes,
            sentence,
        }
    }

    /// The word in the prefixes that is taken for a kind of work, if it could as well be a module
    /// of the product: `task` of "task: wake the parent", or `style` of "fix(style): wrap".
    pub fn possible_module(&self) -> Option<&'a str> {
        if self.prefixes.other_type.is_none() && self.prefixes.scope.is_none() {
            return None;
        }
        let prefixes = self.text.trim().strip_suffix(self.sentence)?;
        let mut kinds_of_work = prefixes
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .filter(|word| WorkKind::named(&word.to_lowercase()).is_some());
        let word = kinds_of_work.next()?;
        // Projects write "[TASK]" for a type, and never for a module.
        let is_name = word.contains(char::is_lowercase) && work_kind::may_name_module(word);
        if is_name && kinds_of_work.next().is_none() {
            Some(word)
        } else {
            None
        }
    }

    /// The title as it reads when its [`Title::possible_module`] is a module.
    pub fn in_module(mut self) -> Title<'a> {
        self.prefixes.other_type = None;
        self.prefixes.scope = None;
        self
    }
}

/// "Round down" for "PAY-12: Round down", "[PAY-12] Round down" and "PAY-12, PAY-13 - Round down".
pub fn without_leading_keys(mut title: &str) -> &str {
    while let Some(rest) = after_leading_key(title) {
        title = rest;
    }
    title
}

fn after_leading_key(title: &str) -> Option<&str> {
    let key = title.strip_prefix(['[', '(']).unwrap_or(title);
    if key.starts_with('#') {
        return None;
    }
    let mut rest = &key[reference_length(key)?..];
    if rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    rest = rest
        .trim_start_matches([']', ')', ':', ',', '.', '/', '|'])
        .trim_start();
    for separator in ["- ", "– ", ": ", "| "] {
        rest = rest.strip_prefix(separator).unwrap_or(rest);
    }
    Some(rest.trim_start())
}

/// Each `take_` method records the prefix that `text` starts with, and returns the text after it.
/// It returns `None` if `text` starts with no such prefix.
impl TitlePrefixes {
    fn take_prefix<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        self.take_ticket(text)
            .or_else(|| self.take_bracketed_tag(text))
            .or_else(|| self.take_symbol(text))
            .or_else(|| self.take_word_and_number(text))
            .or_else(|| self.take_label(text))
    }

    /// `#12` or `PAY-12`.
    fn take_ticket<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let length = reference_length(text)?;
        self.has_ticket = true;
        Some(&text[length..])
    }

    /// `[BUG]`, `(docs)` or an emoji's code such as `:bug:`.
    fn take_bracketed_tag<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let opener = text.chars().next()?;
        let inside = &text[opener.len_utf8()..];
        let closer = match opener {
            '[' => ']',
            '(' => ')',
            '【' => '】',
            ':' if inside.starts_with(char::is_alphabetic) => ':',
            _ => return None,
        };
        let (tag, rest) = inside.split_once(closer)?;
        if tag.len() >= TAG_LIMIT_BYTES {
            return None;
        }
        self.record_tag(tag);
        Some(rest)
    }

    /// An emoji, or punctuation such as the dash after a ticket.
    fn take_symbol<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let first = text.chars().next()?;
        let opens_code = matches!(first, '`' | '_' | '"') || text.starts_with("--");
        if first.is_alphanumeric() || opens_code {
            return None;
        }
        let (symbol, rest) = text.split_at(first.len_utf8());
        self.record_tag(symbol);
        Some(rest)
    }

    /// `Fixes #12`, `Bug 123` or `Issue 4`.
    fn take_word_and_number<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (word, rest) = text.split_once(' ')?;
        let reference = reference_length(rest);
        let number_length = reference.unwrap_or_else(|| leading_digits(rest));
        if number_length == 0 {
            return None;
        }
        match word.trim_end_matches(':').to_ascii_lowercase().as_str() {
            // In "fix: #12 totals" the word is a type.
            "fix" if word.ends_with(':') => return None,
            // A bare number is not enough here: "Fix 404 on login".
            "fix" | "fixes" | "fixed" | "fixing" if reference.is_some() => self.closes_issue = true,
            "bug" => self.has_bug_number = true,
            "issue" | "ticket" | "refs" | "closes" | "close" | "resolves" => self.has_ticket = true,
            _ => return None,
        }
        Some(&rest[number_length..])
    }

    /// `type(scope)!:` or `area:`.
    fn take_label<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (label, rest) = text.split_once([':', '：'])?;
        let is_path_or_url = rest.starts_with([':', '/']);
        if is_path_or_url || label.len() > MAX_LABEL_BYTES || label.contains('`') {
            return None;
        }
        let label = label.trim_end_matches('!');
        let (name, scope) = label.split_once('(').unwrap_or((label, ""));
        if has_more_than_two_words(name) {
            return None;
        }
        let meaning = self.record_tag(name);
        if meaning == TagMeaning::Other && starts_sentence(name, rest) {
            return None;
        }
        if self.scope.is_none() {
            self.scope = WorkKind::named(&scope.trim_end_matches(')').to_lowercase());
        }
        Some(rest)
    }

    /// Records what `tag` declares.
    fn record_tag(&mut self, tag: &str) -> TagMeaning {
        let name = tag.trim().to_lowercase();
        let stems: Vec<Stem> = words::split(&name).iter().map(|word| word.stem).collect();
        if FIX_TAGS.contains(&name.as_str()) || stems == [FIX] || tag.starts_with("BUG/") {
            self.marks_fix = true;
            return TagMeaning::KindOfWork;
        }
        if stems.starts_with(&[FIX, ISSUE]) {
            self.closes_issue = true;
            return TagMeaning::KindOfWork;
        }
        if let Some(kind) = WorkKind::named(&name) {
            // In "fix: docs: …" the second label is the area that was fixed.
            if self.marks_fix {
                self.scope.get_or_insert(kind);
            } else {
                self.other_type.get_or_insert(kind);
            }
            return TagMeaning::KindOfWork;
        }

        let is_number = tag.len() >= MIN_BARE_TICKET_LENGTH
            && tag.trim().bytes().all(|byte| byte.is_ascii_digit());
        if is_number || reference_length(tag).is_some() {
            self.has_ticket = true;
        }
        TagMeaning::Other
    }
}

/// A list of areas, as in "parser, lexer, cli:", counts as one word.
fn has_more_than_two_words(label: &str) -> bool {
    let spaces = label.trim().matches(' ').count();
    let list_separators = label.matches(", ").count();
    spaces > list_separators + 1
}

/// Whether the text before a colon belongs to the sentence. "Fix parser: …", "Add option: …" and
/// "Deadlock: reader waits" name no area, while "crash: add a reporter" does.
fn starts_sentence(label: &str, after_colon: &str) -> bool {
    let label_words = words::split(label);
    if label_words.iter().any(|word| word.stem == FIX) {
        return true;
    }
    if label.trim().contains(' ') && words::verb_at(&label_words, 0).is_some() {
        return true;
    }
    let names_defect = words::phrases(&label_words)
        .iter()
        .any(|phrase| phrase.family.role() == CueRole::Defect);
    names_defect && words::verb_at(&words::split(after_colon), 0).is_none()
}

/// The length of the `#12` or `PAY-12` that `text` starts with. A CVE is no ticket: it stays in the
/// sentence as a sign of a fix.
fn reference_length(text: &str) -> Option<usize> {
    if let Some(number) = text.strip_prefix('#') {
        return match leading_digits(number) {
            0 => None,
            digits => Some(1 + digits),
        };
    }
    if text.starts_with("CVE") {
        return None;
    }
    words::ticket_length(text)
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
