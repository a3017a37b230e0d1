//! Bounds every answer in bytes, by dividing a longer one into pages.
//!
//! Each page has the shape of the whole answer, with all its short fields and a share of its lists
//! and long texts. The lists take turns, so that the first page has the top of each: with room for
//! four items, `{a: [1, 2, 3], b: [4, 5]}` becomes `{a: [1, 2], b: [4, 5]}` and `{a: [3], b: []}`.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::mem::take;

use anyhow::{Result, ensure};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::text::{clip, count};

/// Claude Code accepts 25,000 tokens from a tool by default, and no token is shorter than a byte.
const MAX_ANSWER_BYTES: usize = 25_000;
/// The field that an answer gains when it is not whole. No answer may have one of this name.
pub const PAGING_FIELD: &str = "paging";
/// The room that is kept for that field, which is more than its longest wording needs.
const PAGING_FIELD_BYTES: usize = 500;
/// This list is what an agent must not miss, so all of it comes before the other lists.
const LEADING_LIST: &str = "/undone";
/// A longer text is divided like a list of its lines, and a longer line into pieces of this size.
const LONG_TEXT_BYTES: usize = 1_000;
/// In an item that is too large for a page, texts may be this many times as long as lists. So
/// hashes and names are still whole when the lists are down to one item.
const CHARS_PER_ITEM: usize = 100;

/// A tool's own arguments, and the one that all tools share.
#[derive(Deserialize, JsonSchema)]
pub struct Paged<Input> {
    #[serde(flatten)]
    pub input: Input,
    /// Which page of a cut answer, from 1.
    pub page: Option<usize>,
}

/// One page of an `Answer`. It has the answer's schema.
#[derive(Serialize)]
#[serde(transparent)]
pub struct PageOf<Answer> {
    json: Value,
    #[serde(skip)]
    answer: PhantomData<Answer>,
}

impl<Answer: Serialize> PageOf<Answer> {
    /// The page with this `number`, from 1. An answer that fits is its own first page.
    pub fn new(answer: &Answer, number: usize) -> Result<PageOf<Answer>> {
        let mut json = serde_json::to_value(answer)?;
        if json_bytes(&json) > MAX_ANSWER_BYTES {
            cut_to_page(&mut json, number)?;
        } else {
            ensure_page_exists(number, 1)?;
        }
        Ok(PageOf {
            json,
            answer: PhantomData,
        })
    }
}

impl<Answer: JsonSchema> JsonSchema for PageOf<Answer> {
    fn schema_name() -> Cow<'static, str> {
        Answer::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Answer::json_schema(generator)
    }
}

/// An item of a list, or a piece of a long text.
struct AnswerPiece {
    /// The JSON pointer of the list or the text.
    field: String,
    /// Its place there, from 0.
    position: usize,
    value: Value,
    is_shortened: bool,
}

fn cut_to_page(answer: &mut Value, number: usize) -> Result<()> {
    let mut pieces = Vec::new();
    take_pieces(answer, "", &mut pieces);
    pieces.sort_by_key(|piece| (!piece.field.ends_with(LEADING_LIST), piece.position));

    let room = MAX_ANSWER_BYTES.saturating_sub(json_bytes(answer) + PAGING_FIELD_BYTES);
    let mut pages = fill_pages(pieces, room);
    let page_count = pages.len();
    ensure_page_exists(number, page_count)?;

    let page = pages.swap_remove(number - 1);
    let note = cut_note(&page, number, page_count);
    for piece in page {
        put_back(answer, piece);
    }
    answer[PAGING_FIELD] = json!({"page": number, "pages": page_count, "note": note});
    Ok(())
}

/// Empties the lists and long texts of `value` into `pieces`, and marks it as truncated.
fn take_pieces(value: &mut Value, pointer: &str, pieces: &mut Vec<AnswerPiece>) {
    let values = match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                if name == "truncated" {
                    *field = Value::Bool(true);
                }
                take_pieces(field, &format!("{pointer}/{name}"), pieces);
            }
            return;
        }
        Value::Array(items) => take(items),
        Value::String(text) if text.len() > LONG_TEXT_BYTES => split_text(&take(text)),
        _ => return,
    };
    for (position, value) in values.into_iter().enumerate() {
        pieces.push(AnswerPiece {
            field: pointer.to_owned(),
            position,
            value,
            is_shortened: false,
        });
    }
}

fn split_text(text: &str) -> Vec<Value> {
    let mut pieces = Vec::new();
    for mut line in text.split_inclusive('\n') {
        while !line.is_empty() {
            let (piece, rest) = line.split_at(line.floor_char_boundary(LONG_TEXT_BYTES));
            pieces.push(Value::from(piece));
            line = rest;
        }
    }
    pieces
}

/// Deals the pieces in order to pages of `room` bytes. There is at least one page.
fn fill_pages(pieces: Vec<AnswerPiece>, room: usize) -> Vec<Vec<AnswerPiece>> {
    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut used = 0;
    for mut piece in pieces {
        shorten_to_fit(&mut piece, room);
        let bytes = json_bytes(&piece.value) + ",".len();
        if used + bytes > room && !page.is_empty() {
            pages.push(take(&mut page));
            used = 0;
        }
        used += bytes;
        page.push(piece);
    }
    pages.push(page);
    pages
}

/// Cuts the lists and texts inside a piece that is larger than a whole page, the longest first.
fn shorten_to_fit(piece: &mut AnswerPiece, room: usize) {
    let mut max_items = room / CHARS_PER_ITEM;
    while json_bytes(&piece.value) >= room && max_items > 0 {
        shorten(&mut piece.value, max_items);
        piece.is_shortened = true;
        max_items = max_items * 3 / 4;
    }
}

fn shorten(value: &mut Value, max_items: usize) {
    match value {
        Value::String(text) => *text = clip(text, max_items * CHARS_PER_ITEM).into_owned(),
        Value::Array(items) => {
            items.truncate(max_items);
            for item in items {
                shorten(item, max_items);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten(field, max_items);
            }
        }
        _ => {}
    }
}

fn ensure_page_exists(number: usize, page_count: usize) -> Result<()> {
    ensure!(
        (1..=page_count).contains(&number),
        "there is no page {number}; this answer has {}",
        count(page_count, "page")
    );
    Ok(())
}

fn cut_note(page: &[AnswerPiece], number: usize, page_count: usize) -> String {
    let mut note = format!(
        "The answer is over {MAX_ANSWER_BYTES} bytes, so this is page {number} of {page_count}."
    );
    if number < page_count {
        let next = number + 1;
        note += &format!(" Repeat the call with page: {next} for more of its lists and texts.");
    }
    if let Some(piece) = page.iter().find(|piece| piece.is_shortened) {
        note += &format!(
            " An item of {} was larger than a page, so its own lists and texts are shortened; \
             the fixlens command line gives it whole with --json.",
            piece.field
        );
    }
    note
}

fn put_back(answer: &mut Value, piece: AnswerPiece) {
    match (answer.pointer_mut(&piece.field), piece.value) {
        (Some(Value::Array(items)), item) => items.push(item),
        (Some(Value::String(text)), Value::String(more)) => text.push_str(&more),
        _ => tracing::warn!("the answer has no list or text at {}", piece.field),
    }
}

fn json_bytes(value: &Value) -> usize {
    value.to_string().len()
}
