//! Which types and labels of a tracker mean a bug.

use crate::model::text;

/// The type of a bug in the common trackers, and in the languages that they are translated into.
const BUG_WORDS: &str = "bug bugs bugfix defect regression crash vulnerability 🐛 fehler bogue \
    anomalie error erro errore defecto błąd ошибка баг バグ 버그 缺陷 故障";
/// Words that take back a label's "bug": "not a bug", "non-bug".
const DENYING_WORDS: &str = "not no non";
/// Words with which a label says that it gives the type: "type: chore", "kind/cleanup".
const TYPE_PREFIXES: &str = "type kind c t";
/// Labels that name a type of work. Others, such as "area/cli" or "help wanted", leave it open.
const OTHER_TYPE_LABELS: &str = "enhancement feature feat improvement proposal story epic task \
    chore refactor refactoring cleanup maintenance documentation docs question performance \
    dependencies";
/// A longer type is cut, since it is quoted in reasons.
const MAX_NAME_CHARS: usize = 60;

/// One row of an export.
#[derive(Hash)]
pub struct ExportedTicket {
    /// Written `PAY-12` or `#12`.
    pub key: String,
    /// `None` when the row leaves the type open.
    pub ticket_type: Option<TicketType>,
}

#[derive(Hash)]
pub struct TicketType {
    pub name: String,
    pub is_bug: bool,
}

pub struct TicketTypes {
    /// The config's `bug_types`, in lower case.
    configured: Vec<String>,
}

impl TicketTypes {
    pub fn new(bug_types: &[String]) -> TicketTypes {
        let configured = bug_types.iter().map(|name| name.trim().to_lowercase());
        TicketTypes {
            configured: configured.collect(),
        }
    }

    /// The type that a field of its own gives. `None` if the field is empty.
    pub fn of_name(&self, name: &str) -> Option<TicketType> {
        let name = name.trim();
        if name.is_empty() {
            return None;
        }
        Some(TicketType {
            name: text::clip(name, MAX_NAME_CHARS).into_owned(),
            is_bug: self.is_bug(&in_half_width(name).to_lowercase()),
        })
    }

    /// The type that a ticket's labels give, if any of them is about its type.
    pub fn of_labels<'a>(&self, labels: impl Iterator<Item = &'a str>) -> Option<TicketType> {
        let mut other_type = None;
        for label in labels {
            let Some(ticket_type) = self.of_name(label) else {
                continue;
            };
            if ticket_type.is_bug {
                return Some(ticket_type);
            }
            if names_a_type(&label.to_lowercase()) {
                other_type.get_or_insert(ticket_type);
            }
        }
        other_type
    }

    /// `name` is in lower case.
    fn is_bug(&self, name: &str) -> bool {
        if !self.configured.is_empty() {
            return self.configured.iter().any(|bug_type| bug_type == name);
        }
        // "Error" is a bug in Spanish, but the label "error messages" is a topic.
        let last_word = words(name).last();
        let names_bug = last_word.is_some_and(|word| is_listed(word, BUG_WORDS))
            || words(name).any(|word| word == "bug");
        names_bug && !words(name).any(|word| is_listed(word, DENYING_WORDS))
    }
}

/// "Bug" for the "Ｂｕｇ" that East Asian keyboards type.
pub fn in_half_width(text: &str) -> String {
    const DISTANCE_TO_ASCII: u32 = '！' as u32 - '!' as u32;
    let narrowed = text.chars().map(|c| match c {
        '！'..='～' => char::from((c as u32 - DISTANCE_TO_ASCII) as u8),
        _ => c,
    });
    narrowed.collect()
}

fn names_a_type(label: &str) -> bool {
    let has_type_prefix = words(label)
        .next()
        .is_some_and(|first| is_listed(first, TYPE_PREFIXES));
    (has_type_prefix && words(label).count() > 1)
        || words(label).any(|word| is_listed(word, OTHER_TYPE_LABELS))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric() && c != '🐛')
        .filter(|word| !word.is_empty())
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
