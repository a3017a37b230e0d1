//! The review of a change as notes on lines: SARIF 2.1.0, and GitHub's workflow commands.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::layout::MORE_TO_LIST;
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

const OVERLAP: AnnotationRule = AnnotationRule {
    id: "fix-overlap",
    title: "Changes a line that a fix wrote",
    help: "Read the fix and run its tests, to see that the bug stays fixed.",
    gate: Some(Gate::Overlap),
};
const MAGNET: AnnotationRule = AnnotationRule {
    id: "bug-magnet",
    title: "Changes a bug magnet",
    help: "This file has been fixed often and lately. `fixlens history` lists the fixes.",
    gate: Some(Gate::Magnet),
};
const FIXED: AnnotationRule = AnnotationRule {
    id: "fixed-file",
    title: "Changes a file with recent fixes",
    help: "`fixlens history` lists the fixes.",
    gate: None,
};

struct AnnotationRule {
    id: &'static str,
    title: &'static str,
    help: &'static str,
    /// The condition of `--fail-on` that a finding of this rule meets, if any.
    gate: Option<Gate>,
}

struct Annotation<'a> {
    rule: &'static AnnotationRule,
    path: &'a str,
    line: u32,
    end_line: u32,
    message: &'a str,
}

/// `gates` are the conditions of `--fail-on`; a finding that meets one is an error.
pub fn sarif(review: &ChangeReview, gates: &[Gate]) -> String {
    let rules = [OVERLAP, MAGNET, FIXED].map(sarif_rule);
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
            raised_level(annotation.rule, gates).unwrap_or("notice"),
            github_property(annotation.path),
            annotation.line,
            annotation.end_line,
            annotation.rule.title,
            github_data(annotation.message)
        );
    }
    for remark in remarks(review) {
        commands += &format!("::notice title=fixlens::{}\n", github_data(remark));
    }
    commands
}

/// Overlaps come first, since GitHub shows only the first few of each level.
fn annotations(review: &ChangeReview) -> Vec<Annotation<'_>> {
    let mut annotations = Vec::new();
    for file in &review.files {
        for overlap in &file.overlaps {
            annotations.push(Annotation {
                rule: &OVERLAP,
                path: &file.path,
                line: overlap.line,
                end_line: overlap.end_line,
                message: &overlap.message,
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
            message: sentence,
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
fn raised_level(rule: &AnnotationRule, gates: &[Gate]) -> Option<&'static str> {
    match rule.gate {
        Some(gate) if gates.contains(&gate) => Some("error"),
        Some(_) => Some("warning"),
        None => None,
    }
}

fn sarif_rule(rule: AnnotationRule) -> Value {
    json!({"id": rule.id, "shortDescription": {"text": rule.title}, "help": {"text": rule.help}})
}

fn sarif_result(annotation: &Annotation<'_>, gates: &[Gate]) -> Value {
    let uri = percent_encode(&paths::encode(annotation.path), ESCAPED_IN_URI).to_string();
    json!({
        "ruleId": annotation.rule.id,
        "level": raised_level(annotation.rule, gates).unwrap_or("note"),
        "message": sarif_message(annotation.message),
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
