//! The code of a Jupyter notebook, laid out on the lines that it has in the notebook's JSON.
//!
//! ```text
//! { "cell_type": "markdown", "source": [
//!     "Totals"                                # Totals
//! ] }, { "cell_type": "code", "source": [
//!     "def total():\n",                       def total():
//!     "    return 41"                             return 41
//! ], "outputs": [ … ] }
//! ```
//!
//! All else is left blank, so running a notebook again changes only its layout.

use jsonc_parser::ast::{Object, StringLit, Value};
use jsonc_parser::{CollectOptions, ParseOptions};

/// Stands for a line break that the file does not have, as when a whole cell is one string. A text
/// that starts with it is not parsed, since the lines of its functions could be wrong.
pub const MISSING_LINE_BREAK: u8 = 0x1e;

pub fn is_notebook(path: &str) -> bool {
    path.ends_with(".ipynb")
}

/// The code and, as comments, the Markdown of a notebook. Any other text stays whole.
pub fn code_of(json: &str) -> Vec<u8> {
    if json.is_empty() {
        return Vec::new();
    }
    let root = parse_object(json);
    let Some(root) = root.filter(|root| root.get_array("cells").is_some()) else {
        return [&[MISSING_LINE_BREAK], json.as_bytes()].concat();
    };
    let mut writer = CodeWriter {
        json: json.as_bytes(),
        read_up_to: 0,
        code: Vec::new(),
        is_parsable: is_python(&root),
    };
    for cell in cells(&root) {
        writer.add_cell(cell);
    }
    writer.finish()
}

/// The code with each [`MISSING_LINE_BREAK`] made a real one.
pub fn with_all_line_breaks(code: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = code.split(|byte| *byte == MISSING_LINE_BREAK).collect();
    lines.join(&b'\n')
}

fn parse_object(json: &str) -> Option<Object<'_>> {
    match jsonc_parser::parse_to_ast(json, &CollectOptions::default(), &ParseOptions::default()) {
        Ok(parsed) => match parsed.value {
            Some(Value::Object(root)) => Some(root),
            _ => None,
        },
        Err(error) => {
            tracing::debug!("a notebook is read as plain text, since it is not JSON: {error}");
            None
        }
    }
}

/// A notebook that names no language is in Python, as Jupyter's own kernel is.
fn is_python(root: &Object<'_>) -> bool {
    let Some(metadata) = root.get_object("metadata") else {
        return true;
    };
    for (section, key) in [("language_info", "name"), ("kernelspec", "language")] {
        if let Some(section) = metadata.get_object(section)
            && let Some(language) = section.get_string(key)
        {
            return language.value.to_ascii_lowercase().contains("python");
        }
    }
    true
}

fn cells<'a>(root: &'a Object<'a>) -> Vec<&'a Object<'a>> {
    match root.get_array("cells") {
        Some(cells) => cells.elements.iter().filter_map(Value::as_object).collect(),
        None => Vec::new(),
    }
}

struct CodeWriter<'a> {
    json: &'a [u8],
    /// `code` has as many line breaks as the JSON has before this offset.
    read_up_to: usize,
    code: Vec<u8>,
    /// Whether the code is Python, and each of its lines so far has a line of the file to itself.
    is_parsable: bool,
}

impl CodeWriter<'_> {
    fn add_cell(&mut self, cell: &Object<'_>) {
        let kind = cell.get_string("cell_type");
        let is_code = kind.is_some_and(|kind| kind.value == "code");
        for string in source_strings(cell) {
            self.add_line_breaks_before(string.range.start);
            for line in string.value.lines() {
                if is_code {
                    self.add_line(line);
                } else if self.is_at_line_start() {
                    self.add_line(&format!("# {line}"));
                }
            }
        }
    }

    fn add_line_breaks_before(&mut self, offset: usize) {
        let skipped = &self.json[self.read_up_to..offset];
        let count = memchr::memchr_iter(b'\n', skipped).count();
        self.code.resize(self.code.len() + count, b'\n');
        self.read_up_to = offset;
    }

    fn add_line(&mut self, line: &str) {
        if !self.is_at_line_start() {
            self.code.push(MISSING_LINE_BREAK);
            self.is_parsable = false;
        }
        self.code.extend_from_slice(line.as_bytes());
    }

    fn is_at_line_start(&self) -> bool {
        matches!(self.code.last(), None | Some(b'\n'))
    }

    fn finish(mut self) -> Vec<u8> {
        self.add_line_breaks_before(self.json.len());
        if !self.is_parsable {
            self.code.insert(0, MISSING_LINE_BREAK);
        }
        self.code
    }
}

/// A cell's source is a list of strings, which Jupyter writes one to a line, or a single string.
fn source_strings<'a>(cell: &'a Object<'a>) -> Vec<&'a StringLit<'a>> {
    if let Some(list) = cell.get_array("source") {
        let elements = list.elements.iter();
        return elements.filter_map(Value::as_string_lit).collect();
    }
    match cell.get_string("source") {
        Some(string) => vec![string],
        None => Vec::new(),
    }
}
