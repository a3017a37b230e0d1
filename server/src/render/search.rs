//! Similar fixes and the places to look first, for a terminal.

use super::layout::{list_footer, paragraphs, printable_line};
use super::table::{Heading, Table};
use crate::analysis::search::{LikelyFile, SearchAnswer, SimilarFix};
use crate::model::text::count;

/// A wide fix must not push the others off the screen. The JSON has all names.
const MAX_NAMES: usize = 4;

pub fn text(answer: &SearchAnswer) -> String {
    let mut parts = Vec::new();
    if !answer.fixes.is_empty() {
        let title = match &answer.frame.as_of {
            Some(date) => format!("Similar fixes, as of {date}\n"),
            None => "Similar fixes\n".to_owned(),
        };
        parts.push(title);
    }
    parts.extend(answer.fixes.iter().map(fix_lines));
    parts.push(files_table(&answer.files));
    parts.push(list_footer(&answer.frame, answer.truncated));
    paragraphs(&parts)
}

fn fix_lines(fix: &SimilarFix) -> String {
    let commit = fix.commit.short();
    let mut lines = printable_line(&format!("{commit}  {} ({})", fix.subject, fix.days_ago));
    if let Some(explanation) = &fix.explanation {
        lines += &printable_line(&format!("  {explanation}"));
    }
    let mut places = Vec::new();
    for function in &fix.functions {
        places.push(format!(
            "{} ({}:{})",
            function.name, function.path, function.line
        ));
    }
    for path in &fix.paths {
        if fix.functions.iter().all(|function| function.path != *path) {
            places.push(path.clone());
        }
    }
    lines + &names_line("in", &places) + &names_line("tests:", &fix.tests)
}

fn names_line(label: &str, names: &[String]) -> String {
    if names.is_empty() {
        return String::new();
    }
    let shown = &names[..names.len().min(MAX_NAMES)];
    let mut line = format!("  {label} {}", shown.join(", "));
    if names.len() > shown.len() {
        line += &format!(" and {} more", names.len() - shown.len());
    }
    printable_line(&line)
}

fn files_table(files: &[LikelyFile]) -> String {
    let mut table = Table::new([Heading::Left("look first in"), Heading::Left("why")]);
    for file in files {
        let mut reasons = Vec::new();
        if file.in_trace {
            reasons.push("in the stack trace".to_owned());
        }
        if file.similar_fixes > 0 {
            reasons.push(count(file.similar_fixes, "similar fix"));
        }
        if reasons.is_empty() {
            reasons.push("has words of the text".to_owned());
        }
        table.add_row([file.path.clone(), reasons.join(", ")]);
    }
    table.text()
}
