//! The text of a fix-history page, and how it is read back. `syntaxes/` holds its grammar.

use std::ops::Range;

use tower_lsp_server::ls_types::Uri;

use crate::analysis::links::{Forge, LinkKind};
use crate::diff::{self, Hunk, Lines};
use crate::model::text::{clip, count, plain, plain_code};
use crate::model::{Id, Symbol, date};
use crate::patterns::{Class, cause_of};
use crate::view::{Fix, FixedFile, FixedSymbol, Part, Scope, View};

pub const EXTENSION: &str = "fixlens";
const CONTEXT: u32 = 3;
/// The rest of a longer diff is left to `git show`.
const MAX_DIFF_LINES: usize = 400;
const MAX_LINE_CHARS: usize = 500;

/// What a page is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    File,
    /// As it is at the head.
    Symbol(Symbol),
    Fix(Id),
}

impl Topic {
    /// The symbol that it is about, if that still has a fix.
    pub fn symbol_in<'a, 'b>(&self, file: &'b FixedFile<'a>) -> Option<&'b FixedSymbol<'a>> {
        let Topic::Symbol(symbol) = self else {
            return None;
        };
        let namesakes = file
            .symbols
            .iter()
            .filter(|fixed| fixed.symbol.same_key(symbol));
        namesakes.min_by_key(|fixed| fixed.symbol.line.abs_diff(symbol.line))
    }
}

fn field(name: &str, value: &str) -> String {
    format!("{:<7} {}", format!("{name}:"), plain(value))
}

/// The file that a page is about; `None` for any other document. Another server may have written the page.
pub fn subject(uri: &Uri, text: &str) -> Option<Uri> {
    uri.as_str().strip_suffix(EXTENSION)?.strip_suffix('.')?;
    text.lines()
        .nth(1)?
        .strip_prefix("file:")?
        .trim()
        .parse()
        .ok()
}

/// The line and the short hash of each entry.
pub fn entries(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (0..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.strip_prefix("## ")?.split(' ').next()?)))
}

/// The part of `lines` inside `bounds`; empty if they only meet, and `None` if they are apart.
fn overlap(lines: &Range<u32>, bounds: &Range<u32>) -> Option<Range<u32>> {
    Some(lines.start.max(bounds.start)..lines.end.min(bounds.end))
        .filter(|shared| shared.start <= shared.end)
}

/// The hunks of a part: for a symbol, cut to its lines.
pub fn hunks(part: &Part, old: &Lines<'_>, new: &Lines<'_>) -> Vec<Hunk> {
    let all = diff::diff(old, new);
    let Some((before, after)) = &part.lines else {
        return all;
    };
    let cut =
        |lines: &Range<u32>, bounds| overlap(lines, bounds).unwrap_or(lines.start..lines.start);
    let hunks = all.iter().map(|hunk| Hunk {
        old: cut(&hunk.old, before),
        new: cut(&hunk.new, after),
    });
    hunks
        .filter(|hunk| !hunk.old.is_empty() || !hunk.new.is_empty())
        .collect()
}

/// Hunks that lie close together, in the unified format, with their context inside `bounds` of the old version.
fn unified(
    hunks: &[Hunk],
    old: &Lines<'_>,
    new: &Lines<'_>,
    bounds: &Range<u32>,
    name: &str,
) -> Vec<String> {
    let (Some(first), Some(last)) = (hunks.first(), hunks.last()) else {
        return Vec::new();
    };
    let lead = first.old.start.saturating_sub(bounds.start).min(CONTEXT);
    let tail = bounds.end.saturating_sub(last.old.end).min(CONTEXT);
    let (mut body, mut next) = (Vec::new(), first.old.start - lead);
    for hunk in hunks {
        body.extend(old.range(next..hunk.old.start).map(|line| (' ', line)));
        body.extend(old.range(hunk.old.clone()).map(|line| ('-', line)));
        body.extend(new.range(hunk.new.clone()).map(|line| ('+', line)));
        next = hunk.old.end;
    }
    body.extend(old.range(next..next + tail).map(|line| (' ', line)));
    let side = |start: u32, other: char| {
        let length = body.iter().filter(|(sign, _)| *sign != other).count();
        format!(
            "{},{length}",
            start.saturating_sub(lead) + u32::from(length > 0)
        )
    };
    let header = format!(
        "@@ -{} +{} @@ {}",
        side(first.old.start, '+'),
        side(first.new.start, '-'),
        plain(name)
    );
    let code = |line| plain_code(&clip(&String::from_utf8_lossy(line), MAX_LINE_CHARS));
    [header.trim_end().to_owned()]
        .into_iter()
        .chain(
            body.iter()
                .map(|(sign, line)| format!("{sign}{}", code(line))),
        )
        .collect()
}

struct Writer<'a> {
    scope: &'a Scope,
    forge: Option<Forge>,
    file: &'a FixedFile<'a>,
    lines: Vec<String>,
}

impl Writer<'_> {
    /// The fixed symbol that a hunk of this commit is in.
    fn name_at(&self, fix: &Fix, hunk: &Hunk) -> &str {
        let holders = self.file.symbols.iter().flat_map(|fixed| {
            let own = fixed
                .parts
                .iter()
                .filter(|(own, _)| own.commit == fix.commit);
            own.filter_map(|(_, part)| {
                Some((&part.lines.as_ref()?.1, &fixed.symbol.qualified_name[..]))
            })
        });
        let holders = holders.filter(|(lines, _)| overlap(&hunk.new, lines).is_some());
        holders
            .min_by_key(|(lines, _)| lines.len())
            .map_or("", |(_, name)| name)
    }

    fn diff(&mut self, fix: &Fix, part: &Part) {
        if part.change.path != self.file.path {
            self.lines.push(field("path", &part.change.path));
        }
        let (old, new) = match self.scope.facts.texts(&part.change) {
            Ok(texts) => texts,
            Err(limit) => {
                return self
                    .lines
                    .push(field("note", &format!("No diff: {limit}.")));
            }
        };
        let (old, new) = (Lines::new(&old), Lines::new(&new));
        let bounds = part
            .lines
            .as_ref()
            .map_or(0..old.count(), |(before, _)| before.clone());
        let mut diff = Vec::new();
        for near in hunks(part, &old, &new).chunk_by(|a, b| b.old.start <= a.old.end + 2 * CONTEXT)
        {
            diff.extend(unified(
                near,
                &old,
                &new,
                &bounds,
                near.first().map_or("", |hunk| self.name_at(fix, hunk)),
            ));
        }
        let left_out = diff.len().saturating_sub(MAX_DIFF_LINES);
        self.lines.extend(diff.into_iter().take(MAX_DIFF_LINES));
        if left_out > 0 {
            let note = format!(
                "{} left out; `git show {}` has them.",
                count(left_out, "line"),
                fix.commit.short()
            );
            self.lines.push(field("note", &note));
        }
    }

    /// One fix, with the earlier commits of its pull request below it.
    fn entry(&mut self, fix: &Fix, parts: &[(&Fix, &Part)]) {
        let when = format!("{} ({})", date(fix.time), self.scope.clock.age(fix.time));
        self.lines.extend([
            String::new(),
            format!("## {}  {when}  {}", fix.commit.short(), plain(&fix.subject)),
        ]);
        self.lines.push(field(
            "tests",
            &if fix.tests.is_empty() {
                "none".to_owned()
            } else {
                fix.tests.join(", ")
            },
        ));
        let commits = parts
            .iter()
            .filter(|(own, _)| own.group == fix.group)
            .map(|(own, _)| &own.commit);
        let cause = commits
            .filter_map(|commit| cause_of(self.scope, commit))
            .find(|it| it.class != Class::Unclassified);
        self.lines.extend(cause.map(|cause| {
            field(
                "cause",
                &format!("{} (likely): {}", cause.class, cause.reason),
            )
        }));
        for link in self
            .forge
            .iter()
            .flat_map(|forge| forge.links(self.scope, fix))
        {
            let name = match link.kind {
                LinkKind::Commit => "commit",
                LinkKind::PullRequest => "pull",
                LinkKind::Issue => "issue",
            };
            self.lines.push(field(name, &link.url));
        }
        for (own, part) in parts.iter().filter(|(own, _)| own.group == fix.group) {
            if own.commit != fix.commit {
                self.lines.push(field(
                    "with",
                    &format!("{}  {}", own.commit.short(), own.subject),
                ));
            }
            self.diff(own, part);
        }
    }
}

/// The page on `topic` in the file at `path`, which the editor knows as `uri`.
pub fn render(view: &View, path: &str, uri: &Uri, topic: &Topic) -> String {
    let file = view.file(path);
    let shown = file.as_ref().and_then(|file| match topic {
        Topic::File => Some((file.line(), file.fixes.clone(), &file.parts)),
        Topic::Symbol(_) => topic
            .symbol_in(file)
            .map(|fixed| (fixed.line(), fixed.fixes.clone(), &fixed.parts)),
        Topic::Fix(commit) => {
            let (fix, _) = file.parts.iter().find(|(fix, _)| fix.commit == *commit)?;
            Some((
                format!(
                    "One fix of {}{}.",
                    plain(path),
                    view.scope.clock.as_of_suffix()
                ),
                vec![*fix],
                &file.parts,
            ))
        }
    });
    let source = field("file", uri.as_str());
    let Some((file, (title, fixes, parts))) = file.as_ref().zip(shown) else {
        let title = match topic {
            Topic::File => view.why_empty(path),
            Topic::Symbol(symbol) => view.why_empty(&symbol.name),
            Topic::Fix(commit) => format!("{} does not count as a fix.", commit.short()),
        };
        return format!("# {title}\n{source}\n");
    };
    let mut lines = vec![format!("# {title}"), source];
    let limit = file.limit.filter(|_| *topic == Topic::File);
    lines.extend(limit.map(|limit| {
        field(
            "note",
            &format!("Some or all fixes count for the file only: {limit}."),
        )
    }));
    lines.extend(
        view.completeness()
            .warning()
            .map(|warning| field("note", warning)),
    );
    let mut writer = Writer {
        scope: &view.scope,
        forge: Forge::of(&view.scope),
        file,
        lines,
    };
    fixes.iter().for_each(|fix| writer.entry(fix, parts));
    writer.lines.extend([
        String::new(),
        field(
            "note",
            "A code action on a wrong entry marks it as not a fix.",
        ),
    ]);
    writer.lines.join("\n") + "\n"
}
