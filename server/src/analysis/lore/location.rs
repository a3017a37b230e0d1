//! Finds the file and the function that a lesson is about, in today's code.
//!
//! A *lesson* is the one sentence that is quoted from a commit's message or pull request.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::explanation::code_names;
use super::lesson::Lesson;
use super::section::Section;
use super::wording::words_and_names;
use crate::diff::{self, Lines};
use crate::history::{ChangedSymbol, FileEdit, History, Scope};
use crate::message::shown_subject;
use crate::model::{Change, Shape, Symbol};
use crate::paths;
use crate::tracking::{self, Placement};

/// Each file has to be parsed and followed, so further files of a commit are not read.
const MAX_FILES: usize = 12;
/// Among more changed functions than this, one is named only if the lesson's words point to it.
const MAX_FUNCTIONS_TO_GUESS_FROM: usize = 4;
/// A shorter name or part of a name, such as "get", is in a sentence too often by chance.
const MIN_NAME_BYTES: usize = 4;
/// From this length on, a name in the sentence outweighs all other signs.
const MIN_DECISIVE_NAME_BYTES: usize = 5;
/// A shorter line, such as a closing brace, is in every file and proves nothing.
const MIN_LINE_BYTES: usize = 4;
/// Code counts as unchanged while it keeps this many of a commit's lines for each that it has lost.
const KEPT_PER_LOST_LINE: usize = 3;

pub struct LessonLocation {
    pub path: String,
    pub function: Option<String>,
    pub display_name: Option<String>,
    /// Most of the lines that the commit wrote, and the names that the lesson mentions, are still
    /// there.
    pub is_intact: bool,
    /// The lesson or its commit's subject names the function.
    pub is_named: bool,
}

/// A file or a symbol that the commit changed, and that is still there.
struct SurvivingCode<'a> {
    change: &'a Change,
    path_today: String,
    symbol_today: Option<Symbol>,
}

/// How well a symbol fits a lesson. The fields are compared in order, so the first matters most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SymbolFit {
    is_named: bool,
    is_callable: bool,
    mentioned_name_parts: usize,
    line_count: u32,
}

/// Returns `None` if what the lesson speaks of is gone from the folder.
pub fn locate(history: &History<'_>, lesson: &Lesson<'_>, folder: &str) -> Option<LessonLocation> {
    let edits = code_edits(history.scope, lesson);
    let placements = tracking::follow(history, &edits.iter().collect::<Vec<_>>());
    let wording = format!("{} {}", lesson.text, shown_subject(&lesson.origin.commit));

    let mut survivors = Vec::new();
    for (edit, placement) in edits.iter().zip(placements) {
        if names_deleted_symbol(&wording, edit, &placement) {
            return None;
        }
        survivors.extend(surviving_code(edit, placement));
    }
    survivors.retain(|code| paths::is_within(&code.path_today, folder));

    // `max_by_key` takes the last of equals, and the first is wanted. A symbol beats a bare file.
    let best = survivors.iter().rev().max_by_key(|code| {
        let symbol = code.symbol_today.as_ref();
        symbol.map(|symbol| symbol_fit(symbol, &wording))
    });
    let Some(best) = best else {
        return match lesson.section {
            Section::AntiPatterns => folder_of_deleted_file(history.scope, &edits, folder),
            _ => None,
        };
    };

    let mut function = None;
    if let Some(symbol) = &best.symbol_today {
        let is_pointed_to =
            is_named(symbol, &wording) || mentioned_name_parts(symbol, &wording) > 0;
        if is_pointed_to || survivors.len() <= MAX_FUNCTIONS_TO_GUESS_FROM {
            function = Some(symbol);
        }
    }
    Some(LessonLocation {
        path: best.path_today.clone(),
        function: function.map(|symbol| symbol.qualified_name.clone()),
        display_name: function.map(|symbol| symbol.display_name().to_owned()),
        is_intact: is_intact(history.scope, best, &lesson.text),
        is_named: function.is_some_and(|symbol| is_named(symbol, &wording)),
    })
}

/// The commit's edits to code in the folder, each with the symbols that it changed or added.
fn code_edits(scope: &Scope, lesson: &Lesson<'_>) -> Vec<FileEdit> {
    let origin = lesson.origin;
    let mut edits = Vec::new();
    for change in origin.changes.iter().take(MAX_FILES) {
        let mut edit = FileEdit::new(origin.node, change.clone(), scope.delta(change));
        if edit.delta.shape != Shape::CodeFix {
            continue;
        }
        let added = added_symbols(&edit);
        // A feature is about what it adds. Anything else is first about what it changes.
        if lesson.section == Section::EntryPoints {
            edit.symbols.splice(0..0, added);
        } else {
            edit.symbols.extend(added);
        }
        edits.push(edit);
    }
    edits
}

/// The product symbols that the edit added. Each stands as its own old version, to be followed like
/// a changed one.
fn added_symbols(edit: &FileEdit) -> Vec<ChangedSymbol> {
    let mut added = Vec::new();
    for symbol_edit in &edit.delta.edits {
        if let (None, Some(symbol)) = (&symbol_edit.old, &symbol_edit.new)
            && symbol.kind.holds_fixes()
            && !symbol.is_test
        {
            added.push(ChangedSymbol {
                old: symbol.clone(),
                new: symbol.clone(),
            });
        }
    }
    added
}

/// A lesson that names a function which has been deleted since is no longer true.
fn names_deleted_symbol(wording: &str, edit: &FileEdit, placement: &Placement) -> bool {
    // If the file's symbols could not be read, nothing is known to be deleted.
    if placement.limit.is_some() {
        return false;
    }
    for (changed, today) in edit.symbols.iter().zip(&placement.symbols) {
        let symbol = &changed.new;
        if today.is_none() && symbol.name.len() >= MIN_NAME_BYTES && is_named(symbol, wording) {
            return true;
        }
    }
    false
}

/// The edit's symbols that are still there, and its file if symbols cannot speak for it.
fn surviving_code(edit: &FileEdit, placement: Placement) -> Vec<SurvivingCode<'_>> {
    let mut survivors = Vec::new();
    for today in placement.symbols.into_iter().flatten() {
        survivors.push(SurvivingCode {
            change: &edit.change,
            path_today: today.path,
            symbol_today: Some(today.symbol),
        });
    }
    if let Some(path_today) = placement.path
        && (edit.symbols.is_empty() || placement.limit.is_some())
    {
        survivors.push(SurvivingCode {
            change: &edit.change,
            path_today,
            symbol_today: None,
        });
    }
    survivors
}

fn symbol_fit(symbol: &Symbol, wording: &str) -> SymbolFit {
    SymbolFit {
        is_named: symbol.name.len() >= MIN_DECISIVE_NAME_BYTES && is_named(symbol, wording),
        is_callable: symbol.kind.is_callable(),
        mentioned_name_parts: mentioned_name_parts(symbol, wording),
        line_count: symbol.line_count(),
    }
}

fn is_named(symbol: &Symbol, wording: &str) -> bool {
    words_and_names(wording).any(|word| word == symbol.name)
}

/// For `parseHeader` or `parse_header`, how many of "parse" and "header" the wording holds.
fn mentioned_name_parts(symbol: &Symbol, wording: &str) -> usize {
    let mut snake_case = String::new();
    for character in symbol.name.chars() {
        if character.is_uppercase() {
            snake_case.push('_');
        }
        snake_case.push(character);
    }
    let wording = wording.to_lowercase();
    snake_case
        .split('_')
        .filter(|part| part.len() >= MIN_NAME_BYTES && wording.contains(&part.to_lowercase()))
        .count()
}

/// A revert may itself delete the file that it warns of. Its lesson then belongs to that file's
/// folder, if the folder is still there.
fn folder_of_deleted_file(
    scope: &Scope,
    edits: &[FileEdit],
    folder: &str,
) -> Option<LessonLocation> {
    for edit in edits {
        let is_deleted = edit.change.new.is_none();
        let parent = match edit.change.path.rsplit_once('/') {
            Some((parent, _)) => parent,
            None => "",
        };
        if is_deleted && paths::is_within(parent, folder) && scope.is_folder(parent) {
            return Some(LessonLocation {
                path: if parent.is_empty() { "." } else { parent }.to_owned(),
                function: None,
                display_name: None,
                is_intact: true,
                is_named: false,
            });
        }
    }
    None
}

/// Whether the code is still as the lesson describes it. Code that cannot be read is trusted to be.
fn is_intact(scope: &Scope, code: &SurvivingCode<'_>, lesson_text: &str) -> bool {
    let Ok((before, after)) = scope.facts.texts(code.change) else {
        return true;
    };
    let Ok(today) = scope
        .facts
        .text_or_empty(&code.path_today, scope.blob(&code.path_today))
    else {
        return true;
    };
    for name in code_names(lesson_text) {
        let was_in_file = contains(&after, name) || contains(&before, name);
        if was_in_file && !contains(&today, name) {
            return false;
        }
    }
    keeps_most_written_lines(&before, &after, &today)
}

fn contains(contents: &[u8], name: &str) -> bool {
    memmem::find(contents, name.as_bytes()).is_some()
}

/// Whether `today` still has most of the lines that the change from `before` to `after` wrote.
fn keeps_most_written_lines(before: &[u8], after: &[u8], today: &[u8]) -> bool {
    let lines_today: FxHashSet<u64> = today.split(|byte| *byte == b'\n').map(diff::hash).collect();
    let after = Lines::new(after);
    let mut kept = 0;
    let mut lost = 0;
    for hunk in diff::diff(&Lines::new(before), &after) {
        for line in after.range(hunk.new) {
            if line.trim_ascii().len() < MIN_LINE_BYTES {
                continue;
            }
            if lines_today.contains(&diff::hash(line)) {
                kept += 1;
            } else {
                lost += 1;
            }
        }
    }
    kept >= KEPT_PER_LOST_LINE * lost
}
