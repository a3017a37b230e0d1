//! Peels tickets, tags, emoji and `type(scope):` off a subject, and keeps what they declare.

use super::lexicon::{self, Match, Role};
use super::words::{self, FIX, ISSUE};

/// What a subject's prefixes declare the commit to be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declared {
    /// `fix:`, `[BUG]`, a bug emoji.
    pub fix: bool,
    /// `[Fix #12]`, which projects put before features too.
    pub closes_issue: bool,
    /// `Bug 123`, which trackers call any entry.
    pub bug_number: bool,
    pub ticket: bool,
    /// Another type, such as `feat:`.
    pub other: Option<Kind>,
    /// The scope of `fix(docs):`.
    pub scope: Option<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Feature,
    Refactor,
    Performance,
    Chore,
    Style,
    Docs,
    Tests,
    Tooling,
    Dependencies,
    Types,
}

impl Kind {
    pub fn describe(self) -> &'static str {
        match self {
            Kind::Feature => "a feature",
            Kind::Refactor => "a refactoring",
            Kind::Performance => "performance work",
            Kind::Chore => "a chore",
            Kind::Style => "style, lint or spelling",
            Kind::Docs => "documentation",
            Kind::Tests => "tests",
            Kind::Tooling => "build or CI work",
            Kind::Dependencies => "a version bump",
            Kind::Types => "type annotations",
        }
    }

    fn named(name: &str) -> Option<Kind> {
        Some(match name {
            "feat" | "feature" | "features" | "enh" | "enhancement" | "new" | "✨" | "sparkles" => {
                Kind::Feature
            }
            "refactor" | "refactoring" | "refact" | "ref" | "cleanup" | "cln" | "depr" | "♻"
            | "recycle" => Kind::Refactor,
            "perf" | "performance" | "⚡" | "zap" => Kind::Performance,
            "chore" | "maint" | "mnt" | "internal" | "nfc" | "task" => Kind::Chore,
            "style" | "sty" | "lint" | "lints" | "clippy" | "ruff" | "pmd" | "checkstyle"
            | "spelling" | "typo" | "typos" | "🎨" | "🚨" | "✏" | "art" | "pencil2" => {
                Kind::Style
            }
            "doc" | "docs" | "documentation" | "readme" | "changelog" | "javadoc"
            | "docs-infra" | "📝" | "📚" | "memo" => Kind::Docs,
            "test" | "tests" | "testing" | "tst" | "e2e" | "bench" | "✅" | "white_check_mark" => {
                Kind::Tests
            }
            "ci" | "build" | "bld" | "cmake" | "makefile" | "meson" | "💚" | "👷"
            | "green_heart" => Kind::Tooling,
            "deps" | "dep" | "deps-dev" | "dependencies" | "release" | "⬆" | "🔖" | "arrow_up" => {
                Kind::Dependencies
            }
            "types" | "typ" | "typing" | "typings" => Kind::Types,
            _ => return None,
        })
    }
}

/// Splits a subject into what its prefixes declare and the sentence that follows them.
pub fn peel(subject: &str) -> (Declared, &str) {
    let mut declared = Declared::default();
    let mut rest = subject.trim();
    while let Some(after) = declared.peel_one(rest) {
        rest = after.trim_start();
    }
    declared.fix |= rest.contains(['🐛', '🐞']);
    (declared, rest)
}

impl Declared {
    fn peel_one<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let first = text.chars().next()?;
        if let Some(length) = reference_length(text) {
            self.ticket = true;
            return Some(&text[length..]);
        }
        let closer = match first {
            '[' => Some(']'),
            '(' => Some(')'),
            '【' => Some('】'),
            ':' if text[1..].starts_with(char::is_alphabetic) => Some(':'),
            _ => None,
        };
        let inner = &text[first.len_utf8()..];
        if let Some((tag, after)) = closer
            .and_then(|closer| inner.split_once(closer))
            .filter(|(tag, _)| tag.len() < 48)
        {
            self.note(tag);
            return Some(after);
        }
        if !first.is_alphanumeric() && !matches!(first, '`' | '_' | '"') && !text.starts_with("--")
        {
            self.note(&text[..first.len_utf8()]);
            return Some(inner);
        }
        self.peel_numbered(text).or_else(|| self.peel_label(text))
    }

    /// `Fixes #12`, `Bug 123`, `Issue 4`.
    fn peel_numbered<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (word, rest) = text.split_once(' ')?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let reference = reference_length(rest);
        match word.trim_end_matches(':').to_ascii_lowercase().as_str() {
            "fix" if word.ends_with(':') => return None,
            "fix" | "fixes" | "fixed" | "fixing" if reference.is_some() => self.closes_issue = true,
            "bug" if reference.is_some() || digits > 0 => self.bug_number = true,
            "issue" | "ticket" | "refs" | "closes" | "close" | "resolves"
                if reference.is_some() || digits > 0 =>
            {
                self.ticket = true;
            }
            _ => return None,
        }
        Some(&rest[reference.unwrap_or(digits)..])
    }

    /// `type(scope)!:` or `area:`.
    fn peel_label<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (label, after) = text.split_once([':', '：'])?;
        let (name, scope) = label
            .trim_end_matches('!')
            .split_once('(')
            .unwrap_or((label.trim_end_matches('!'), ""));
        let spaces = name
            .trim()
            .matches(' ')
            .count()
            .saturating_sub(name.matches(", ").count());
        if after.starts_with([':', '/']) || label.len() > 60 || label.contains('`') || spaces > 1 {
            return None;
        }
        if !self.note(name) && is_sentence(name, after) {
            return None;
        }
        self.scope = self
            .scope
            .or(Kind::named(&scope.trim_end_matches(')').to_lowercase()));
        Some(after)
    }

    /// Records what `tag` declares, if anything.
    fn note(&mut self, tag: &str) -> bool {
        let name = tag.trim().to_lowercase();
        let stems: Vec<_> = words::split(&name).iter().map(|word| word.stem).collect();
        let is_fix = matches!(
            name.as_str(),
            "bug"
                | "bugs"
                | "bug fix"
                | "bug-fix"
                | "hot fix"
                | "hot-fix"
                | "regression"
                | "regr"
                | "crash"
                | "defect"
        ) || matches!(
            name.as_str(),
            "🐛" | "🐞" | "🪲" | "🚑" | "🩹" | "🔒" | "ambulance" | "adhesive_bandage" | "beetle"
        );
        if is_fix || stems == [FIX] || tag.starts_with("BUG/") {
            self.fix = true;
        } else if stems.starts_with(&[FIX, ISSUE]) {
            self.closes_issue = true;
        } else if let Some(kind) = Kind::named(&name) {
            // After `fix:`, another label is the area that was fixed.
            let slot = if self.fix {
                &mut self.scope
            } else {
                &mut self.other
            };
            slot.get_or_insert(kind);
        } else {
            let is_number = tag.len() > 3 && tag.trim().bytes().all(|byte| byte.is_ascii_digit());
            self.ticket |= is_number || reference_length(tag).is_some();
            return false;
        }
        true
    }
}

/// "Fix parser: ...", "Add option: ..." and "Deadlock: reader waits" name no area.
fn is_sentence(label: &str, after: &str) -> bool {
    let words = words::split(label);
    let is_defect = |phrase: &Match| lexicon::families()[phrase.family].role == Role::Defect;
    words.iter().any(|word| word.stem == FIX)
        || label.trim().contains(' ') && lexicon::verb_at(&words, 0).is_some()
        || lexicon::phrases(&words).iter().any(is_defect)
            && lexicon::verb_at(&words::split(after), 0).is_none()
}

pub fn says_fix(text: &str) -> bool {
    words::split(text).iter().any(|word| word.stem == FIX)
}

/// Length of `#12` or `ABC-12` at the front.
fn reference_length(text: &str) -> Option<usize> {
    let digits = text.strip_prefix('#').map_or(0, |number| {
        number.bytes().take_while(u8::is_ascii_digit).count()
    });
    if digits > 0 {
        Some(1 + digits)
    } else {
        words::ticket_length(text).filter(|_| !text.starts_with("CVE"))
    }
}
