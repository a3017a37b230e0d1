//! What a heading of the release notes says about the entries below it.

/// A heading with more words is the title of one change, and names no kind of change.
const MAX_HEADING_WORDS: usize = 7;

const FIX_WORDS: &str = "fix fixes fixed bugfix bugfixes hotfix hotfixes bug bugs regression \
    regressions corrections security vulnerabilities 🐛 🐞";
const ADDITION_WORDS: &str = "add added additions new feat feature features enhancement \
    enhancements ✨";
/// Beside a word for a fix, these make a section of mixed changes.
const OTHER_CHANGE_WORDS: &str = "improvement improvements changes changed updates cleanup \
    cleanups refactoring maintenance performance misc miscellaneous";
/// Words that join two kinds of change in one heading.
const JOINING_WORDS: &str = "and & + /";
/// Words that add no second kind of change to "Minor bug and security fixes".
const FILLER_WORDS: &str = "other minor major small notable important general various crash";
/// Sections that tell of no change to the product's behaviour, even as "Documentation fixes".
const IGNORED_WORDS: &str = "known doc docs documentation typo typos test tests testing ci lint \
    style dependencies dependency deps contributors contrib chore chores";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Fixes,
    Additions,
    /// "Fixes and improvements". Each entry must say for itself what it is.
    Mixed,
    /// "Known bugs" or "Documentation".
    Ignored,
    /// A version. It ends all sections before it, and each entry must speak for itself.
    Release,
    /// Any other heading, such as "Command line". The section around it decides.
    Topic,
}

impl SectionKind {
    pub fn of(heading: &str) -> SectionKind {
        let heading = heading.to_lowercase();
        let words = words_of(&heading);
        // "Fixes since v2.4" is a section, but "New in 2.5" and "2.5.1 (security)" are releases.
        let opens_with_fix = heading
            .split_whitespace()
            .next()
            .is_some_and(|first| has_any(&words_of(first), FIX_WORDS));
        if (has_version(&heading) && !opens_with_fix) || has_any(&words, "unreleased") {
            return SectionKind::Release;
        }
        if words.len() > MAX_HEADING_WORDS || has_any(&words, "what") {
            return SectionKind::Topic;
        }
        if has_any(&words, FIX_WORDS) && has_other_changes(&words) {
            SectionKind::Mixed
        } else if has_any(&words, IGNORED_WORDS) {
            SectionKind::Ignored
        } else if has_any(&words, FIX_WORDS) {
            SectionKind::Fixes
        } else if has_any(&words, OTHER_CHANGE_WORDS) {
            SectionKind::Mixed
        } else if has_any(&words, ADDITION_WORDS) {
            SectionKind::Additions
        } else {
            SectionKind::Topic
        }
    }
}

/// Runs of letters, and each sign that has a meaning in a heading.
fn words_of(heading: &str) -> Vec<&str> {
    let mut words: Vec<&str> = heading.split(|c: char| !c.is_alphabetic()).collect();
    words.retain(|word| !word.is_empty());
    words.extend(heading.matches(['&', '+', '/', '🐛', '🐞', '✨']));
    words
}

/// Whether a digit stands on both sides of a dot, or of the hyphen in a date.
fn has_version(heading: &str) -> bool {
    heading.as_bytes().windows(3).any(|bytes| {
        bytes[0].is_ascii_digit() && matches!(bytes[1], b'.' | b'-') && bytes[2].is_ascii_digit()
    })
}

/// Whether a heading that names fixes names something else too, as "Fixes and tweaks" does.
fn has_other_changes(words: &[&str]) -> bool {
    if has_any(words, OTHER_CHANGE_WORDS) || has_any(words, ADDITION_WORDS) {
        return true;
    }
    let only_names_fixes = words.iter().all(|word| {
        is_listed(word, FIX_WORDS)
            || is_listed(word, FILLER_WORDS)
            || is_listed(word, JOINING_WORDS)
    });
    has_any(words, JOINING_WORDS) && !only_names_fixes
}

fn has_any(words: &[&str], list: &str) -> bool {
    words.iter().any(|word| is_listed(word, list))
}

/// Whether `word`, in any case, is in the space-separated `list`.
pub fn is_listed(word: &str, list: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
