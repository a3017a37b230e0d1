//! Writes a structural query as a rule file for ast-grep.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use super::proposals::Form;
use crate::syntax::Language;
use crate::syntax::causes::Family;

pub struct RuleFile {
    pub path: String,
    pub text: String,
}

impl RuleFile {
    /// A name as a rule's id, which is also safe as a file's name.
    pub fn id(name: &str) -> String {
        let words = name
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("-")
    }

    /// One rule for each language among `paths`.
    pub fn new<'p>(form: &Form<'_>, paths: impl Iterator<Item = &'p str>) -> Option<RuleFile> {
        let family = Family::all()
            .iter()
            .find(|family| family.name == form.family)?;
        let languages: BTreeSet<&str> = paths
            .filter_map(Language::of)
            .map(|language| language.name)
            .collect();
        let id = RuleFile::id(&form.id);
        let document = |language: &&str| {
            let name = family.ast_grep_name(language)?;
            let mut text = String::new();
            let head = json!({
            "id": if languages.len() > 1 { format!("{id}-{}", name.to_lowercase()) } else { id.clone() },
            "language": name,
            "severity": "warning",
            "message": form.description,
                        });
            write_yaml(&head, "", &mut text);
            write_yaml(
                &form
                    .structure
                    .for_ast_grep(family, language, &form.names)?
                    .into(),
                "",
                &mut text,
            );
            Some(text)
        };
        let documents: Vec<String> = languages.iter().filter_map(document).collect();
        let text = documents.join("---\n").trim_end().to_owned();
        (!text.is_empty()).then(|| RuleFile {
            path: format!("rules/{id}.yml"),
            text,
        })
    }
}

/// Short parts stay on one line, as JSON, which is YAML too.
fn write_yaml(value: &Value, indent: &str, out: &mut String) {
    let entries: Vec<(String, &Value)> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (format!("{key}:"), value))
            .collect(),
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        _ => Vec::new(),
    };
    for (label, value) in entries {
        let line = value.to_string();
        if line.len() <= 80 || value.is_string() {
            let _ = writeln!(out, "{indent}{label} {line}");
        } else {
            let mut block = String::new();
            write_yaml(value, &format!("{indent}  "), &mut block);
            let _ = match &label[..] {
                "-" => write!(out, "{indent}- {}", block.trim_start()),
                _ => write!(out, "{indent}{label}\n{block}"),
            };
        }
    }
}
