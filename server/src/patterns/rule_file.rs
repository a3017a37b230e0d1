//! Writes a structural rule as a YAML rule file for ast-grep.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::current_code::CodeQuery;
use crate::languages;
use crate::syntax::causes::LanguageFamily;

/// A part of a rule that is no longer than this as JSON stays on one line. JSON is valid YAML.
const MAX_INLINE_BYTES: usize = 80;

/// A name as a rule's id, which is also safe as a file's name: `await-db-save` for
/// "await db.save".
pub(super) fn rule_id(name: &str) -> String {
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-")
}

/// The text of the file. A rule of ast-grep is for one language, so the file has one for each
/// language among `paths`. `None` if the rule can match in none of them.
pub(super) fn write(
    id: &str,
    message: &str,
    query: &CodeQuery<'_>,
    paths: &[&str],
) -> Option<String> {
    let family = LanguageFamily::of(paths.first()?)?;
    let mut languages_by_name = BTreeMap::new();
    for language in paths.iter().filter_map(|path| languages::for_path(path)) {
        languages_by_name.insert(language.name, language);
    }

    let mut documents = Vec::new();
    for language in languages_by_name.values() {
        let Some(ast_grep_name) = family.ast_grep_name(language) else {
            continue;
        };
        let Some(rule) = query.rule.for_rule_file(family, language, &query.names) else {
            continue;
        };
        let mut unique_id = id.to_owned();
        if languages_by_name.len() > 1 {
            unique_id += &format!("-{}", ast_grep_name.to_lowercase());
        }
        let header = json!({
            "id": unique_id,
            "language": ast_grep_name,
            "severity": "warning",
            "message": message,
        });
        documents.push(yaml_block(&header, "") + &yaml_block(&rule.into(), ""));
    }
    if documents.is_empty() {
        return None;
    }
    Some(documents.join("---\n").trim_end().to_owned())
}

/// The entries of an object or the items of an array as lines of YAML, each starting with `indent`.
fn yaml_block(value: &Value, indent: &str) -> String {
    let deeper = format!("{indent}  ");
    let mut yaml = String::new();
    if let Value::Object(entries) = value {
        for (key, entry) in entries {
            if fits_on_one_line(entry) {
                yaml += &format!("{indent}{key}: {entry}\n");
            } else {
                yaml += &format!("{indent}{key}:\n{}", yaml_block(entry, &deeper));
            }
        }
    }
    if let Value::Array(items) = value {
        for item in items {
            if fits_on_one_line(item) {
                yaml += &format!("{indent}- {item}\n");
            } else {
                yaml += &format!("{indent}- {}", yaml_block(item, &deeper).trim_start());
            }
        }
    }
    yaml
}

fn fits_on_one_line(value: &Value) -> bool {
    value.is_string() || value.to_string().len() <= MAX_INLINE_BYTES
}
