//! Reads the keys and types of a CSV file, as a tracker or a spreadsheet saves it.

use anyhow::{Result, anyhow, bail};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::ticket_types::{ExportedTicket, TicketType, TicketTypes, in_half_width};
use crate::model::text;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many rows, since a title and notes may stand above it.
const MAX_ROWS_TO_HEADER: usize = 30;
/// How much of the file an error quotes.
const MAX_QUOTED_CHARS: usize = 120;

/// The names of columns are compared in lower case, without spaces and punctuation. The best name
/// comes first: Jira has both "Issue key" and "Issue id", and commits name the key.
const KEY_COLUMNS: &str = "issuekey workitemkey ticketkey key vorgangsschlüssel schlüssel \
    clédeticket clé clavedeincidencia clave workitemid ticketid ticket id number issue #";
const TYPE_COLUMNS: &str = "issuetype workitemtype worktype tickettype type vorgangstyp typ \
    typedeticket tipodeincidencia tipo tracker kind";

/// The pairs of columns that make an export, in the order in which they are tried.
const LAYOUTS: [ColumnLayout; 3] = [
    ColumnLayout {
        key_names: KEY_COLUMNS,
        type_names: TYPE_COLUMNS,
        cells: TypeCells::OneType,
    },
    // YouTrack's "Issue Id" is the key, unlike Jira's.
    ColumnLayout {
        key_names: "issueid",
        type_names: "type",
        cells: TypeCells::OneType,
    },
    // GitLab and Linear have labels in place of types.
    ColumnLayout {
        key_names: "issueid iid number id",
        type_names: "labels",
        cells: TypeCells::Labels,
    },
];

struct ColumnLayout {
    key_names: &'static str,
    type_names: &'static str,
    cells: TypeCells,
}

#[derive(Clone, Copy)]
enum TypeCells {
    OneType,
    /// Each cell lists labels, with commas between them.
    Labels,
}

/// Where a file has its keys and types. Jira repeats a column for each value of a field.
struct TicketColumns {
    keys: Vec<usize>,
    types: Vec<usize>,
    cells: TypeCells,
    /// As the file spells it.
    key_name: String,
}

pub fn read_tickets(text: &str, types: &TicketTypes) -> Result<Vec<ExportedTicket>> {
    for delimiter in DELIMITERS {
        let mut reader = open(text, delimiter);
        if let Some(columns) = read_to_header(&mut reader)? {
            return read_rows(text, reader, &columns, types);
        }
    }
    Err(why_no_header(text))
}

fn open(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn read_to_header(reader: &mut Reader<&[u8]>) -> Result<Option<TicketColumns>> {
    for row in reader.records().take(MAX_ROWS_TO_HEADER) {
        let row = row?;
        for layout in &LAYOUTS {
            let keys = columns_named(&row, layout.key_names);
            let types = columns_named(&row, layout.type_names);
            if !keys.is_empty() && !types.is_empty() {
                return Ok(Some(TicketColumns {
                    key_name: row[keys[0]].trim().to_owned(),
                    keys,
                    types,
                    cells: layout.cells,
                }));
            }
        }
    }
    Ok(None)
}

/// The columns that have the first of the space-separated `names` that the row has at all.
fn columns_named(row: &StringRecord, names: &str) -> Vec<usize> {
    let cells: Vec<String> = row.iter().map(comparable_name).collect();
    for name in names.split(' ') {
        let columns: Vec<usize> = (0..cells.len())
            .filter(|column| cells[*column] == name)
            .collect();
        if !columns.is_empty() {
            return columns;
        }
    }
    Vec::new()
}

fn comparable_name(cell: &str) -> String {
    let mut name = cell.to_lowercase();
    name.retain(|c| c.is_alphanumeric() || c == '#');
    name
}

/// A row without a key, such as a total or Jira's "Generated at …", is passed over.
fn read_rows(
    text: &str,
    mut reader: Reader<&[u8]>,
    columns: &TicketColumns,
    types: &TicketTypes,
) -> Result<Vec<ExportedTicket>> {
    let mut tickets = Vec::new();
    let mut first_non_key = None;
    let mut row = StringRecord::new();
    while reader.read_record(&mut row)? {
        let line = row.position().map_or(0, csv::Position::line);
        let is_last = reader.position().byte() as usize == text.len();
        if is_last && ends_inside_quotes(text, &row) {
            bail!("line {line} opens a quotation that never ends; export the file again");
        }
        let Some(cell) = filled_cells(&row, &columns.keys).next() else {
            continue;
        };
        if let Some(key) = ticket_key(&in_half_width(cell)) {
            let ticket_type = type_of(&row, columns, types);
            tickets.push(ExportedTicket { key, ticket_type });
        } else if first_non_key.is_none() {
            first_non_key = Some(format!("line {line} has {}", quoted(cell)));
        }
    }
    if tickets.is_empty()
        && let Some(example) = first_non_key
    {
        bail!(
            "the column {} holds no key such as PAY-12 or 12 ({example}); \
             export the tickets' keys as \"Issue key\"",
            quoted(&columns.key_name)
        );
    }
    Ok(tickets)
}

/// A quotation that is never closed swallows all later rows into the last cell of `last_row`.
fn ends_inside_quotes(text: &str, last_row: &StringRecord) -> bool {
    let spans_lines = last_row
        .iter()
        .next_back()
        .is_some_and(|cell| cell.contains('\n'));
    spans_lines && !text.trim_end().ends_with('"')
}

fn filled_cells<'a>(row: &'a StringRecord, columns: &[usize]) -> impl Iterator<Item = &'a str> {
    let cells = columns.iter().filter_map(|column| row.get(*column));
    cells.map(unpadded).filter(|cell| !cell.is_empty())
}

/// Quotes are left in a cell that has a space before them, as in `PAY-12, "Bug"`.
fn unpadded(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '"')
}

/// `PAY-12` for "pay-12", and `#12` for "12", "#12" or a spreadsheet's "12.0".
fn ticket_key(cell: &str) -> Option<String> {
    let digits = cell.strip_prefix('#').unwrap_or(cell);
    let digits = digits.strip_suffix(".0").unwrap_or(digits);
    if let Ok(number) = digits.parse::<u32>() {
        return Some(format!("#{number}"));
    }
    let (project, number) = cell.rsplit_once('-')?;
    let is_project = project.starts_with(|c: char| c.is_ascii_alphabetic())
        && project
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_project || number.parse::<u32>().is_err() {
        return None;
    }
    Some(cell.to_ascii_uppercase())
}

fn type_of(row: &StringRecord, columns: &TicketColumns, types: &TicketTypes) -> Option<TicketType> {
    let mut cells = filled_cells(row, &columns.types);
    match columns.cells {
        TypeCells::OneType => types.of_name(cells.next()?),
        TypeCells::Labels => types.of_labels(cells.flat_map(|cell| cell.split(','))),
    }
}

/// Names the column that the most likely header lacks.
fn why_no_header(text: &str) -> anyhow::Error {
    const KEY: &str = "key column (\"Issue key\", \"Key\" or \"ID\")";
    const TYPE: &str = "type column (\"Issue Type\", \"Work Item Type\" or \"Type\")";

    if text.trim().is_empty() {
        return anyhow!("it is empty; export the tickets with a {KEY} and a {TYPE}");
    }
    if text.contains('\0') {
        return anyhow!("it is not text; save it as CSV in UTF-8, with a {KEY} and a {TYPE}");
    }
    for delimiter in DELIMITERS {
        let rows = open(text, delimiter).into_records();
        for row in rows.take(MAX_ROWS_TO_HEADER).flatten() {
            let missing = if !columns_named(&row, KEY_COLUMNS).is_empty() {
                TYPE
            } else if !columns_named(&row, TYPE_COLUMNS).is_empty() {
                KEY
            } else {
                continue;
            };
            let header = row.iter().collect::<Vec<_>>().join(", ");
            return anyhow!(
                "it has no {missing} among {}; export that field too, or rename its column",
                quoted(&header)
            );
        }
    }
    anyhow!("it has no header with a {KEY} and a {TYPE}; export those fields as CSV")
}

fn quoted(cell: &str) -> String {
    let clipped = text::clip(cell, MAX_QUOTED_CHARS);
    format!("\"{}\"", text::printable(&clipped))
}
