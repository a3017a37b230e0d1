//! The most-fixed files, for a terminal.

use super::layout::{last_window, list_footer, paragraphs};
use super::table::{Heading, Table};
use crate::analysis::top::{MostFixedFiles, TopFile};
use crate::model::Clock;

pub fn text(top: &MostFixedFiles, clock: &Clock) -> String {
    let footer = list_footer(&top.frame, top.truncated);
    if top.files.is_empty() {
        return footer;
    }
    let title = format!("The most-fixed files of {}\n", last_window(clock));
    paragraphs(&[title, files_table(&top.files), footer])
}

fn files_table(files: &[TopFile]) -> String {
    let mut table = Table::new([
        Heading::Right("fixes"),
        Heading::Right("mass"),
        Heading::Left("last fix"),
        Heading::Left("file"),
    ]);
    for file in files {
        table.add_row([
            file.tally.count().to_string(),
            format!("{:.1}", file.tally.mass()),
            file.tally.last_fix().to_string(),
            file_cell(file),
        ]);
    }
    table.text()
}

fn file_cell(file: &TopFile) -> String {
    let mut cell = file.path.clone();
    if file.tally.magnet().is_some() {
        cell += " (bug magnet)";
    }
    if let Some(function) = &file.mostly_in {
        cell += &format!("; mostly in {function}");
    }
    cell
}
