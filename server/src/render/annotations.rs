//! The review of a change as notes on lines: SARIF 2.1.0, and GitHub's workflow commands.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::layout::MORE_TO_LIST;
use super::undone;
use crate::analysis::change::ChangeReview;
use crate::analysis::gate::Gate;
use crate::model::text::printable;
use crate::paths;

const SARIF_SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');

const UNDONE: AnnotationRule = AnnotationRule {
    id: "fix-undone",
    title: "Undoes a fix",
    description: "The change restores code that an earlier bug fix replaced or removed, or \
        deletes what that fix added, so the bug may be back.",
    help: "Restore the fix. If it is meant to go, add `Undoes: HASH` to a commit's message.",
    gate: Some(Gate::Undo),
};
const OVERLAP: AnnotationRule = AnnotationRule {
    id: "fix-overlap",
    title: "Changes a line that a fix wrote",
    description: "The change replaces or deletes a line that a recent bug fix wrote.",
    help: "Read the fix and run its tests, to see that the bug stays fixed.",
    gate: Some(Gate::Overlap),
};
const MAGNET: AnnotationRule = AnnotationRule {
    id: "bug-magnet",
    title: "Changes a bug magnet",
    description: "The change touches a file that has had many bug fixes in recent months.",
    help: "This file has been fixed often and lately. `fixlens history` lists the fixes.",
    gate: Some(Gate::Magnet),
};
const FIXED: AnnotationRule = AnnotationRule {
    id: "fixed-file",
    title: "Changes a file with recent fixes",
    description: "The change touches a file that has had a bug fix in recent months.",
    help: "`fixlens history` lists the fixes.",
    gate: None,
};

struct AnnotationRule {
    id: &'static str,
    title: &'static str,
    description: &'static str,
    help: &'static str,
    /// The condition of `--fail-on` that a finding of this rule meets, if any.
    gate: Option<Gate>,
}

struct Annotation<'a> {
    rule: &'static AnnotationRule,
    path: &'a str,
    line: u32,
    end_line: u32,
    message: Cow<'a, str>,
    /// An acknowledged finding trips no gate, whatever its rule.
    is_acknowledged: bool,
}

/// `gates` are the conditions of `--fail-on`; a finding that meets one is an error.
pub fn sarif(review: &ChangeReview, gates: &[Gate]) -> String {
    let rules = [UNDONE, OVERLAP, MAGNET, FIXED].map(sarif_rule);
    let mut results = Vec::new();
    for annotation in annotations(review) {
        results.push(sarif_result(&annotation, gates));
    }
    let mut notifications = Vec::new();
    for remark in remarks(review) {
        notifications.push(json!({"level": "note", "message": sarif_message(remark)}));
    }
    let driver = json!({"name": "fixlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let run = json!({
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
        "results": results,
    });
    let log = json!({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]});
    format!("{log:#}\n")
}

/// `gates` are the conditions of `--fail-on`; a finding that meets one is an error.
pub fn github(review: &ChangeReview, gates: &[Gate]) -> String {
    let mut commands = String::new();
    for annotation in annotations(review) {
        commands += &format!(
            "::{} file={},line={},endLine={},title={}::{}\n",
            raised_level(&annotation, gates).unwrap_or("notice"),
            github_property(annotation.path),
            annotation.line,
            annotation.end_line,
            annotation.rule.title,
            github_data(&annotation.message)
        );
    }
    for remark in remarks(review) {
        commands += &format!("::notice title=fixlens::{}\n", github_data(remark));
    }
    commands
}

/// Undone fixes come first and overlaps next, since GitHub shows only the first few of each
/// level.
fn annotations(review: &ChangeReview) -> Vec<Annotation<'_>> {
    let mut annotations = Vec::new();
    for entry in &review.undone {
        annotations.push(Annotation {
            rule: &UNDONE,
            path: &entry.path,
            line: entry.line,
            end_line: entry.end_line,
            message: undone::one_line(entry).into(),
            is_acknowledged: entry.acknowledged,
        });
    }
    for file in &review.files {
        for overlap in &file.overlaps {
            annotations.push(Annotation {
                rule: &OVERLAP,
                path: &file.path,
                line: overlap.line,
                end_line: overlap.end_line,
                message: Cow::from(&overlap.message),
                is_acknowledged: false,
            });
        }
    }
    for file in &review.files {
        let (Some(tally), Some(sentence)) = (file.tally, &file.line) else {
            continue; // It has no fix in the window.
        };
        let is_magnet = tally.magnet().is_some();
        annotations.push(Annotation {
            rule: if is_magnet { &MAGNET } else { &FIXED },
            path: &file.path,
            line: file.first_line,
            end_line: file.first_line,
            message: Cow::from(sentence),
            is_acknowledged: false,
        });
    }
    annotations
}

/// What there is to say about the review as a whole, and so on no line.
fn remarks(review: &ChangeReview) -> Vec<&str> {
    let mut remarks = Vec::new();
    if let Some(note) = &review.frame.note {
        remarks.push(note.as_str());
    }
    remarks.extend(review.files.iter().filter_map(|file| file.note.as_deref()));
    if review.truncated {
        remarks.push(MORE_TO_LIST);
    }
    remarks
}

/// A finding is an error where it fails the run, and a warning where it could. Any other has the
/// mildest level, for which the two formats have different words.
fn raised_level(annotation: &Annotation<'_>, gates: &[Gate]) -> Option<&'static str> {
    if annotation.is_acknowledged {
        return None;
    }
    match annotation.rule.gate {
        Some(gate) if gates.contains(&gate) => Some("error"),
        Some(_) => Some("warning"),
        None => None,
    }
}

fn sarif_rule(rule: AnnotationRule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help},
    })
}

fn sarif_result(annotation: &Annotation<'_>, gates: &[Gate]) -> Value {
    let uri = percent_encode(&paths::encode(annotation.path), ESCAPED_IN_URI).to_string();
    json!({
        "ruleId": annotation.rule.id,
        "level": raised_level(annotation, gates).unwrap_or("note"),
        "message": sarif_message(&annotation.message),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": annotation.line, "endLine": annotation.end_line},
        }}],
    })
}

/// In SARIF text, brackets would make a link and braces a placeholder.
fn sarif_message(sentence: &str) -> Value {
    let escaped = printable(sentence)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({"text": escaped})
}

/// A comma or a colon would end the property.
fn github_property(value: &str) -> String {
    github_data(value).replace(':', "%3A").replace(',', "%2C")
}

fn github_data(value: &str) -> String {
    printable(value).replace('%', "%25")
}
