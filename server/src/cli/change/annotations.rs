//! A review as notes on lines: SARIF 2.1.0, and GitHub's workflow commands.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::Gate;
use crate::analysis::change::Review;
use crate::model::text;
use crate::paths;

const SARIF_SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

struct Rule {
    id: &'static str,
    title: &'static str,
    help: &'static str,
    gate: Option<Gate>,
}

const OVERLAP: Rule = Rule {
    id: "fix-overlap",
    title: "Changes a line that a fix wrote",
    help: "Read the fix and run its tests, to see that the bug stays fixed.",
    gate: Some(Gate::Overlap),
};
const MAGNET: Rule = Rule {
    id: "bug-magnet",
    title: "Changes a bug magnet",
    help: "This file has been fixed often and lately. `fixlens history` lists the fixes.",
    gate: Some(Gate::Magnet),
};
const FIXED: Rule = Rule {
    id: "fixed-file",
    title: "Changes a file with recent fixes",
    help: "`fixlens history` lists the fixes.",
    gate: None,
};

struct Annotation<'a> {
    rule: &'static Rule,
    path: &'a str,
    lines: (u32, u32),
    message: &'a str,
}

impl Annotation<'_> {
    /// An error only where it fails the run. The two formats differ in their word for the mildest level.
    fn level(&self, gates: &[Gate], mildest: &'static str) -> &'static str {
        self.rule.gate.map_or(mildest, |gate| {
            if gates.contains(&gate) {
                "error"
            } else {
                "warning"
            }
        })
    }
}

/// Overlaps come first, since GitHub shows only the first few of each level.
fn annotations(review: &Review) -> impl Iterator<Item = Annotation<'_>> {
    let overlaps = review.files.iter().flat_map(|file| {
        file.overlaps.iter().map(|at| Annotation {
            rule: &OVERLAP,
            path: &file.path,
            lines: (at.line, at.end_line),
            message: &at.message,
        })
    });
    overlaps.chain(review.files.iter().filter_map(|file| {
        let rule = file.tally?.magnet().map_or(&FIXED, |_| &MAGNET);
        Some(Annotation {
            rule,
            path: &file.path,
            lines: (file.first_line, file.first_line),
            message: file.line.as_ref()?,
        })
    }))
}

fn remarks(review: &Review) -> impl Iterator<Item = &str> {
    let cut = review
        .truncated
        .then_some("There are more; --limit 0 lists all.");
    review
        .frame
        .note
        .as_deref()
        .into_iter()
        .chain(review.files.iter().filter_map(|file| file.note.as_deref()))
        .chain(cut)
}

fn uri(file: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_');
    percent_encode(&paths::encode(file), ESCAPED).to_string()
}

/// In SARIF text, brackets would make a link and braces a placeholder.
fn message(sentence: &str) -> Value {
    let escapes = [
        ("\\", "\\\\"),
        ("[", "\\["),
        ("]", "\\]"),
        ("{", "{{"),
        ("}", "}}"),
    ];
    json!({"text": escapes.iter().fold(text::plain(sentence).into_owned(), |text, (from, to)| text.replace(from, to))})
}

pub fn sarif(review: &Review, gates: &[Gate]) -> String {
    let rule = |rule: Rule| json!({"id": rule.id, "shortDescription": {"text": rule.title}, "help": {"text": rule.help}});
    let result = |note: Annotation<'_>| {
        json!({
            "ruleId": note.rule.id,
            "level": note.level(gates, "note"),
            "message": message(note.message),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(note.path), "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": note.lines.0, "endLine": note.lines.1},
            }}],
        })
    };
    let remarks: Vec<Value> = remarks(review)
        .map(|remark| json!({"level": "note", "message": message(remark)}))
        .collect();
    let run = json!({
        "tool": {"driver": {"name": "fixlens", "version": env!("CARGO_PKG_VERSION"), "rules": ([OVERLAP, MAGNET, FIXED].map(rule))}},
        "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": remarks}],
        "results": annotations(review).map(result).collect::<Vec<_>>(),
    });
    format!(
        "{:#}\n",
        json!({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})
    )
}

pub fn github(review: &Review, gates: &[Gate]) -> String {
    let data = |value: &str| text::plain(value).replace('%', "%25");
    let command = |note: Annotation<'_>| {
        let (file, (line, end)) = (
            data(note.path).replace(':', "%3A").replace(',', "%2C"),
            note.lines,
        );
        let (level, title) = (note.level(gates, "notice"), note.rule.title);
        format!(
            "::{level} file={file},line={line},endLine={end},title={title}::{}\n",
            data(note.message)
        )
    };
    let remark = |remark: &str| format!("::notice title=fixlens::{}\n", data(remark));
    annotations(review)
        .map(command)
        .chain(remarks(review).map(remark))
        .collect()
}
