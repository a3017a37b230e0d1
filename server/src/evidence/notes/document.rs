//! Splits a file of release notes into entries, and notes the section that each stands in.
//!
//! Changelogs mix Markdown, reStructuredText and habits of their own, so this goes line by line
//! and knows the forms of a heading: `### Fixed`, an underlined line, "Fixes:" and `**Fixes**`.

use serde::{Deserialize, Serialize};

use super::entry::{NoteEntry, NoteReference, NoteTarget};
use super::headings::SectionKind;

/// A heading without markup ranks below all that have some.
const PLAIN_LEVEL: usize = 100;
/// A longer line without markup is a sentence.
const MAX_PLAIN_HEADING_WORDS: usize = 5;
/// A line with neither markup nor a colon is a heading only if it is as short as "Bug fixes".
const MAX_BARE_HEADING_WORDS: usize = 3;
/// The entry of a large feature goes on to list its follow-ups, which are often fixes. So an
/// addition with more references than an issue, a pull request and a hash says nothing of them.
const MAX_REFERENCES_OF_ADDITION: usize = 3;
const UNDERLINE_SIGNS: &str = "=-~^\"'+*#_";
const MIN_UNDERLINE_LENGTH: usize = 3;
const BULLETS: [char; 5] = ['-', '*', '+', '•', '|'];

/// A change that an entry lists as a fix or as an addition.
#[derive(Serialize, Deserialize)]
pub struct ListedChange {
    pub reference: NoteReference,
    pub is_fix: bool,
    /// Where the entry starts, from 1.
    pub line: u32,
    /// Equal for the entries of one version.
    pub release: u32,
}

/// `fragment_name` is the file's path below a folder of notes, if it lies in one.
pub fn listed_changes(text: &str, fragment_name: Option<&str>) -> Vec<ListedChange> {
    let mut reader = NotesReader::default();
    if let Some(name) = fragment_name {
        reader.read_fragment_name(name);
    }
    let lines: Vec<&str> = text.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let next_line = lines.get(index + 1).copied().unwrap_or("");
        reader.read_line(index as u32 + 1, line, next_line);
    }
    reader.end_entry();
    reader.changes
}

#[derive(Default)]
struct NotesReader {
    changes: Vec<ListedChange>,
    /// The headings above the current line, outermost first.
    sections: Vec<OpenSection>,
    /// The signs of underlines, in the order of their first use, which gives their rank.
    underline_signs: Vec<char>,
    release: u32,
    /// The lines of the current entry so far.
    entry: String,
    entry_line: u32,
    /// What ends the comment or the block of code that the current line is in.
    skip_until: Option<&'static str>,
}

struct OpenSection {
    level: usize,
    kind: SectionKind,
}

impl NotesReader {
    /// A fragment gives its kind in its name: `12.bugfix.rst`, `fixed/12.md`, `fix_totals.md`.
    fn read_fragment_name(&mut self, path: &str) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, endings) = name.split_once('.').unwrap_or((name, ""));
        let first_word = stem.split(['_', '-']).find(|word| !is_number(word));
        let mut labels: Vec<&str> = endings.split('.').collect();
        labels.extend(folder.rsplit('/').next());
        labels.extend(first_word);
        let mut kinds = labels.into_iter().map(SectionKind::of);
        let Some(kind) = kinds.find(|kind| !matches!(kind, SectionKind::Topic)) else {
            return;
        };
        self.open_section(0, kind);

        // `2024-05-01-fix.md` and `20240501_ann.md` start with a date, and `1.2.md` has no kind.
        // One word may stand before the number, as in `pr-12`. That of `fix-http-404` is no reference.
        let number = stem.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let number = number.strip_prefix('-').unwrap_or(number);
        if let Ok(number) = number.parse()
            && matches!(kind, SectionKind::Fixes | SectionKind::Additions)
        {
            self.changes.push(ListedChange {
                reference: NoteReference {
                    target: NoteTarget::Number(number),
                    repository: None,
                },
                is_fix: kind == SectionKind::Fixes,
                line: 1,
                release: self.release,
            });
        }
    }

    fn read_line(&mut self, number: u32, line: &str, next_line: &str) {
        let text = line.trim();
        if self.skips(text) || text.is_empty() || is_rule(text) || is_link_definition(text) {
            self.end_entry();
            return;
        }
        let indent = line.len() - line.trim_start().len();
        if let Some(item) = without_bullet(text) {
            self.end_entry();
            // "* Fixes:" is a heading for the items that are indented below it.
            let level = PLAIN_LEVEL + 1 + indent;
            self.close_sections(level);
            match plain_heading(item) {
                Some(kind) if kind != SectionKind::Release => self.open_section(level, kind),
                _ => self.add_to_entry(number, item),
            }
        } else if let Some(level) = self.level_of_marked_heading(line, next_line) {
            self.end_entry();
            self.open_section(level, SectionKind::of(text.trim_start_matches('#')));
        } else if indent == 0 && is_dated_version(text) {
            self.end_entry();
            self.open_section(PLAIN_LEVEL, SectionKind::Release);
        } else if (indent == 0 || self.entry.is_empty())
            && let Some(kind) = plain_heading(text)
        {
            self.end_entry();
            self.open_section(PLAIN_LEVEL, kind);
        } else {
            self.add_to_entry(number, text);
        }
    }

    /// Whether the line is part of an HTML comment or of fenced code.
    fn skips(&mut self, text: &str) -> bool {
        if let Some(end) = self.skip_until {
            if text.contains(end) {
                self.skip_until = None;
            }
            return true;
        }
        if text.starts_with("<!--") {
            if !text.contains("-->") {
                self.skip_until = Some("-->");
            }
            return true;
        }
        if let Some(language) = text.strip_prefix("```")
            && !language.contains('`')
        {
            self.skip_until = Some("```");
            return true;
        }
        false
    }

    fn level_of_marked_heading(&mut self, line: &str, next_line: &str) -> Option<usize> {
        // AsciiDoc has `== Fixed` for Markdown's `## Fixed`.
        let title = line.trim_start_matches(['#', '=']);
        if title.len() < line.len() && title.starts_with(' ') {
            return Some(line.len() - title.len());
        }
        if line.starts_with(' ') || !is_rule(next_line.trim_end()) {
            return None;
        }
        let sign = next_line.chars().next()?;
        if !self.underline_signs.contains(&sign) {
            self.underline_signs.push(sign);
        }
        let rank = self.underline_signs.iter().position(|known| *known == sign);
        Some(rank? + 1)
    }

    fn open_section(&mut self, level: usize, kind: SectionKind) {
        self.close_sections(level);
        if kind == SectionKind::Release {
            self.release += 1;
        }
        self.sections.push(OpenSection { level, kind });
    }

    fn close_sections(&mut self, level: usize) {
        self.sections.retain(|section| section.level < level);
    }

    /// The innermost heading that names a kind of change decides. But "Security" below "Features"
    /// is a topic, so there each entry must speak for itself.
    fn section_kind(&self) -> SectionKind {
        let mut kinds = self.sections.iter().rev().map(|section| section.kind);
        let named = kinds.find(|kind| *kind != SectionKind::Topic);
        if named == Some(SectionKind::Fixes)
            && kinds.find(|kind| *kind != SectionKind::Topic) == Some(SectionKind::Additions)
        {
            return SectionKind::Mixed;
        }
        named.unwrap_or(SectionKind::Mixed)
    }

    fn add_to_entry(&mut self, number: u32, text: &str) {
        if self.entry.is_empty() {
            self.entry_line = number;
        }
        self.entry.push_str(text);
        self.entry.push(' ');
    }

    fn end_entry(&mut self) {
        // Every reference has a digit.
        if self.entry.bytes().any(|byte| byte.is_ascii_digit()) {
            let changes = self.changes_of_entry();
            self.changes.extend(changes);
        }
        self.entry.clear();
    }

    fn changes_of_entry(&self) -> Vec<ListedChange> {
        let section_kind = self.section_kind();
        if section_kind == SectionKind::Ignored {
            return Vec::new();
        }
        let entry = NoteEntry::parse(&self.entry);
        if entry.names_nothing() {
            return Vec::new();
        }
        let is_fix = match section_kind {
            SectionKind::Fixes => true,
            _ if entry.says_fix() => true,
            SectionKind::Additions => false,
            _ if entry.says_addition() => false,
            _ => return Vec::new(),
        };
        let references = entry.own_references();
        if !is_fix && references.len() > MAX_REFERENCES_OF_ADDITION {
            return Vec::new();
        }
        let changes = references.into_iter().map(|reference| ListedChange {
            reference,
            is_fix,
            line: self.entry_line,
            release: self.release,
        });
        changes.collect()
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A line that repeats one sign, such as an underline.
fn is_rule(text: &str) -> bool {
    let Some(sign) = text.chars().next() else {
        return false;
    };
    text.len() >= MIN_UNDERLINE_LENGTH
        && text.chars().all(|c| c == sign)
        && UNDERLINE_SIGNS.contains(sign)
}

/// `[#12]: https://…` and `.. _#12: https://…` gather below whichever heading comes last.
fn is_link_definition(text: &str) -> bool {
    text.starts_with(".. _") || (text.starts_with('[') && text.contains("]: http"))
}

/// The text of an item in a list, be it "- text" or "1. text", or of a row in a table.
fn without_bullet(text: &str) -> Option<&str> {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = if after_number.len() < text.len() {
        after_number.strip_prefix('.')?
    } else {
        text.strip_prefix(BULLETS)?
    };
    if item.starts_with([' ', '\t']) {
        Some(item.trim_start())
    } else {
        None
    }
}

/// The kind of a heading that has no markup of a heading: "Fixes:", `**Fixes**` or "Version 1.2".
fn plain_heading(text: &str) -> Option<SectionKind> {
    let words = text
        .split_whitespace()
        .take(MAX_PLAIN_HEADING_WORDS + 1)
        .count();
    if words > MAX_PLAIN_HEADING_WORDS || !NoteEntry::parse(text).names_nothing() {
        return None;
    }
    let kind = SectionKind::of(text);
    if text.ends_with(':') || (text.starts_with("**") && text.ends_with("**")) {
        return Some(kind);
    }
    let is_bare_heading = match kind {
        SectionKind::Release => opens_with_version(text),
        // "Fixed a crash" is an entry, and "Fixed" or "Bug fixes" a heading.
        _ => words == 1 || (words <= MAX_BARE_HEADING_WORDS && text.ends_with(['s', 'S', ']'])),
    };
    if is_bare_heading && kind != SectionKind::Topic {
        Some(kind)
    } else {
        None
    }
}

/// Whether a line such as "Version 1.2 - May 3, 2024" opens a release, however long it is.
fn is_dated_version(text: &str) -> bool {
    opens_with_version(text)
        && SectionKind::of(text) == SectionKind::Release
        && NoteEntry::parse(text).names_nothing()
}

/// "1.2.0 (2024-05-01)", "v1.2", "Version 1.2" or "Unreleased", and not "Support Python 3.12".
fn opens_with_version(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let number = text.trim_start_matches(['[', 'v']);
    number.starts_with(|c: char| c.is_ascii_digit())
        || ["version", "release", "unreleased"]
            .iter()
            .any(|word| text.starts_with(word))
}
