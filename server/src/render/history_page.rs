//! The text of a fix-history page. `syntaxes/` holds its grammar.
//!
//! A page is often read beside the code, at half width. So each line starts with what matters most,
//! and links are only named: the entry's lenses and code actions open them.
//!
//! ```text
//! # settle has been bug-fixed 4x in the last 6 months, last 2 weeks ago.
//!
//! ## Fix negative balance (#52)
//! commit: 5c0f1d9e2a  2026-03-02 (3 weeks ago)
//! why:    An overpayment left the balance below zero.
//! tests:  tests/test_pay.py
//! links:  commit, pull request #52
//! @@ -12,1 +12,1 @@ settle
//! -    return remaining
//! +    return max(remaining, 0)
//!
//! file:   file:///home/me/billing/pay.py
//! symbol: settle@7a1c22e0
//! ```

use std::ops::Range;

use super::history_entries::{self, HEADING, LINK_SEPARATOR, link_name};
use crate::analysis::history::hunks_of;
use crate::analysis::links::{forge_of, links_of_fix};
use crate::analysis::lore::why_fixed;
use crate::diff::{self, Lines};
use crate::forge::Forge;
use crate::ledger::{Fix, FixPart, FixedFile, FixedSymbol, LoggedFix, View};
use crate::model::text::{clip, count, printable, printable_code};
use crate::model::{Id, Symbol, SymbolKey, date};
use crate::patterns::{CauseClass, cause_of};

pub const FILE_SUFFIX: &str = ".fixlens";
/// The note about a quiet history names a flag, which an editor's user cannot pass.
pub const QUIET_REMEDY: &str = "In the editor, set asOf to tip.";
/// The rest of a longer diff is left to `git show`.
const MAX_DIFF_LINES: usize = 400;
/// Longer lines, as in minified code, are cut.
const MAX_LINE_CHARS: usize = 500;
const HOW_TO_ACT: &str = "The code actions of an entry open its diff and its links, or mark it as \
    not a fix. Those of the title count a missed commit as a fix.";

/// What a page is about.
#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum PageTopic {
    File,
    /// A function or type, as it was at the head when the page was last written.
    Symbol(Symbol),
    Fix(Id),
}

impl PageTopic {
    /// The symbol that the page is about, if that still has a fix. Of two with the same name and
    /// signature, the one on the nearer line is taken.
    pub fn symbol_in<'a, 'b>(&self, file: &'b FixedFile<'a>) -> Option<&'b FixedSymbol<'a>> {
        let PageTopic::Symbol(symbol) = self else {
            return None;
        };
        file.symbols
            .iter()
            .filter(|fixed| fixed.symbol.same_key(symbol))
            .min_by_key(|fixed| fixed.symbol.line.abs_diff(symbol.line))
    }
}

/// The page on `topic` in the file at `path`, which the editor knows as `uri`.
pub fn render(view: &View, path: &str, uri: &str, topic: &PageTopic) -> String {
    if let Some(file) = view.file(path)
        && let Some(contents) = contents_of(view, &file, topic)
    {
        return page_of(view, path, uri, contents);
    }
    // The editor also warns of undoing a fix that is older than the window.
    if let PageTopic::Fix(commit) = topic
        && let Some(older) = LoggedFix::in_view_or_older(view, path, &commit.to_string())
    {
        let contents = PageContents {
            title: title_of_one_fix(view, path),
            fixes: vec![&older.fix],
            parts: &[(&older.fix, &older.part)],
            symbols: &[],
            key: None,
            note: None,
        };
        return page_of(view, path, uri, contents);
    }
    empty_page(view, path, uri, topic)
}

fn page_of(view: &View, path: &str, uri: &str, contents: PageContents<'_>) -> String {
    let mut page = PageWriter {
        view,
        forge: forge_of(&view.scope),
        path,
        symbols: contents.symbols,
        lines: vec![format!("# {}", contents.title)],
    };
    if let Some(note) = &contents.note {
        page.add_field("note", note);
    }
    if let Some(warning) = view.completeness().warning() {
        page.add_field("note", warning);
    }
    if let Some(quiet) = view.scope.clock.quiet_note()
        && contents.note.as_ref() != Some(&quiet)
    {
        page.add_field("note", &format!("{quiet} {QUIET_REMEDY}"));
    }
    for fix in contents.fixes {
        page.add_entry(fix, contents.parts);
    }
    page.lines.push(String::new());
    page.add_field("note", HOW_TO_ACT);
    page.add_field("file", uri);
    if let Some(key) = &contents.key {
        page.add_field("symbol", key.as_str());
    }
    page.lines.join("\n") + "\n"
}

struct PageContents<'a> {
    title: String,
    /// One for each entry.
    fixes: Vec<&'a Fix>,
    /// What each commit changed.
    parts: &'a [(&'a Fix, &'a FixPart)],
    /// The file's fixed symbols, which name the sections of the diffs.
    symbols: &'a [FixedSymbol<'a>],
    /// Of the function that the page is about, at which the diffs of its entries open.
    key: Option<SymbolKey>,
    note: Option<String>,
}

/// `None` if the topic has no fix any more.
fn contents_of<'a>(
    view: &View,
    file: &'a FixedFile<'a>,
    topic: &PageTopic,
) -> Option<PageContents<'a>> {
    match topic {
        PageTopic::File => Some(PageContents {
            title: file.line(),
            fixes: file.fixes.clone(),
            parts: &file.parts,
            symbols: &file.symbols,
            key: None,
            note: file
                .limit
                .map(|limit| format!("Some or all fixes count for the file only: {limit}.")),
        }),
        PageTopic::Symbol(_) => {
            let symbol = topic.symbol_in(file)?;
            Some(PageContents {
                title: symbol.line(),
                fixes: symbol.fixes.clone(),
                parts: &symbol.parts,
                symbols: &file.symbols,
                key: Some(file.key_of(symbol.symbol)),
                note: None,
            })
        }
        PageTopic::Fix(commit) => {
            let (fix, _) = file.parts.iter().find(|(fix, _)| fix.commit == *commit)?;
            Some(PageContents {
                title: title_of_one_fix(view, file.path),
                fixes: vec![fix],
                parts: &file.parts,
                symbols: &file.symbols,
                key: None,
                note: None,
            })
        }
    }
}

fn title_of_one_fix(view: &View, path: &str) -> String {
    let as_of = view.scope.clock.as_of_suffix();
    format!("One fix of {}{as_of}.", printable(path))
}

fn empty_page(view: &View, path: &str, uri: &str, topic: &PageTopic) -> String {
    let title = match topic {
        PageTopic::File => view.why_empty(path),
        PageTopic::Symbol(symbol) => view.why_empty(&symbol.name),
        PageTopic::Fix(commit) => format!("{} does not count as a fix.", commit.short()),
    };
    format!("# {title}\n\n{}\n", field("file", uri))
}

fn field(name: &str, value: &str) -> String {
    format!("{:<7} {}", format!("{name}:"), printable(value))
}

struct PageWriter<'a> {
    view: &'a View,
    forge: Option<Forge>,
    path: &'a str,
    symbols: &'a [FixedSymbol<'a>],
    lines: Vec<String>,
}

impl PageWriter<'_> {
    fn add_field(&mut self, name: &str, value: &str) {
        self.lines.push(field(name, value));
    }

    /// One fix, with the earlier commits of its pull request below it.
    fn add_entry(&mut self, fix: &Fix, parts: &[(&Fix, &FixPart)]) {
        self.lines.push(String::new());
        self.lines
            .push(format!("{HEADING}{}", printable(&fix.subject)));
        let age = self.view.scope.clock.age(fix.time).without_date();
        let commit = format!("{}  {} ({age})", fix.commit.short(), date(fix.time));
        self.add_field("commit", &commit);
        // The commits of one pull request share a group.
        let mut parts = parts.to_vec();
        parts.retain(|(other, _)| other.group == fix.group);
        self.add_explanation(&parts);
        self.add_cause(&parts);
        if fix.tests.is_empty() {
            self.add_field("tests", "none");
        } else {
            self.add_field("tests", &fix.tests.join(", "));
        }
        self.add_links(fix);
        for (other, part) in parts {
            if other.commit != fix.commit {
                let heading = format!("{}  {}", other.commit.short(), other.commit_subject);
                self.add_field("with", &heading);
            }
            self.add_diff(other, part);
        }
    }

    /// The first explanation that one of the commits gives.
    fn add_explanation(&mut self, parts: &[(&Fix, &FixPart)]) {
        for (fix, _) in parts {
            if let Some(sentence) = why_fixed(&self.view.scope.facts, fix) {
                self.add_field("why", &sentence);
                return;
            }
        }
    }

    /// The first cause that is known among the commits.
    fn add_cause(&mut self, parts: &[(&Fix, &FixPart)]) {
        for (fix, _) in parts {
            if let Some(cause) = cause_of(&self.view.scope, &fix.commit)
                && cause.class != CauseClass::Unclassified
            {
                let sentence = format!("{} (likely): {}", cause.class, cause.reason);
                self.add_field("cause", &sentence);
                return;
            }
        }
    }

    fn add_links(&mut self, fix: &Fix) {
        let links = links_of_fix(self.forge.as_ref(), &self.view.scope, fix);
        if !links.is_empty() {
            let names: Vec<String> = links.iter().map(link_name).collect();
            self.add_field("links", &names.join(LINK_SEPARATOR));
        }
    }

    fn add_diff(&mut self, fix: &Fix, part: &FixPart) {
        if part.change.path != self.path {
            self.add_field("path", &part.change.path);
        }
        let (old, new) = match self.view.scope.facts.texts(&part.change) {
            Ok(texts) => texts,
            Err(limit) => {
                self.add_field("note", &format!("No diff: {limit}."));
                return;
            }
        };
        let diff = self.diff_lines(fix, part, &Lines::new(&old), &Lines::new(&new));
        let left_out = diff.len().saturating_sub(MAX_DIFF_LINES);
        self.lines.extend(diff.into_iter().take(MAX_DIFF_LINES));
        if left_out > 0 {
            let lines = count(left_out, "line");
            let hash = fix.commit.short();
            let note = format!("{lines} left out; `git show {hash}` has them.");
            self.add_field("note", &note);
        }
    }

    /// A unified diff. For a symbol, the context too stays inside the symbol.
    fn diff_lines(
        &self,
        fix: &Fix,
        part: &FixPart,
        old: &Lines<'_>,
        new: &Lines<'_>,
    ) -> Vec<String> {
        let bounds = match &part.lines {
            Some((before, _)) => before.clone(),
            None => 0..old.count(),
        };
        let hunks = hunks_of(part, old, new);
        let mut lines = Vec::new();
        for section in diff::unified::sections(old, new, &hunks, bounds) {
            let name = self.symbol_name_at(fix, &section.hunks[0].new);
            let header = format!("{} {}", section.header, printable(name));
            lines.push(header.trim_end().to_owned());
            for line in section.lines {
                let text = String::from_utf8_lossy(line.text);
                let code = printable_code(&clip(&text, MAX_LINE_CHARS));
                lines.push(format!("{}{code}", line.kind.sign()));
            }
        }
        lines
    }

    /// The name of the innermost fixed symbol at some lines of the fix's version; empty if none.
    fn symbol_name_at(&self, fix: &Fix, lines: &Range<u32>) -> &str {
        let mut name = "";
        let mut fewest_lines = usize::MAX;
        for symbol in self.symbols {
            for (other, part) in &symbol.parts {
                if other.commit == fix.commit
                    && let Some((_, after)) = &part.lines
                    && after.start <= lines.end
                    && lines.start <= after.end
                    && after.len() < fewest_lines
                {
                    name = symbol.symbol.display_name();
                    fewest_lines = after.len();
                }
            }
        }
        name
    }
}

/// The URI of the file that a page is about; `None` for any other document. It is read from the
/// text, because another server may have written the page.
pub fn subject<'a>(document_uri: &str, text: &'a str) -> Option<&'a str> {
    if !document_uri.ends_with(FILE_SUFFIX) {
        return None;
    }
    history_entries::field(text, "file")
}

/// The key of the function that a page is about, if it is about one.
pub fn symbol_key(text: &str) -> Option<SymbolKey> {
    history_entries::field(text, "symbol").map(SymbolKey::from)
}
