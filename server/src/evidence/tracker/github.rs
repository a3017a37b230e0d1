//! Reads the JSON that `gh issue list --json number,labels` prints.

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::ticket_types::{ExportedTicket, TicketTypes};
use crate::model::text;

/// The parser's error can quote a value of any length.
const MAX_CAUSE_CHARS: usize = 200;

#[derive(Deserialize)]
#[serde(expecting = "an issue with a number and labels")]
struct GitHubIssue {
    number: u32,
    labels: Vec<GitHubName>,
    /// The type that an organisation can give its issues. It is more exact than labels.
    #[serde(default, rename = "issueType", alias = "type")]
    issue_type: Option<GitHubName>,
}

/// `gh` prints an object, which a `--jq` filter often reduces to its name.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a label with a name")]
enum GitHubName {
    Object { name: String },
    Text(String),
}

impl GitHubName {
    fn as_str(&self) -> &str {
        match self {
            GitHubName::Object { name } | GitHubName::Text(name) => name,
        }
    }
}

/// Whether the text opens like JSON, and not like a table under a title such as "[PAY] Bugs".
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    match text.strip_prefix('[') {
        Some(items) => items.trim_start().starts_with(['{', ']']),
        None => text.starts_with('{'),
    }
}

pub fn read_issues(text: &str, types: &TicketTypes) -> Result<Vec<ExportedTicket>> {
    let issues: Vec<GitHubIssue> = serde_json::from_str(text).map_err(|error| {
        anyhow!(
            "{}; write it with `gh issue list --state all --limit 100000 --json number,labels`",
            text::printable(&text::clip(&error.to_string(), MAX_CAUSE_CHARS))
        )
    })?;
    let mut tickets = Vec::new();
    for issue in issues {
        let ticket_type = match &issue.issue_type {
            Some(name) => types.of_name(name.as_str()),
            None => types.of_labels(issue.labels.iter().map(GitHubName::as_str)),
        };
        tickets.push(ExportedTicket {
            key: format!("#{}", issue.number),
            ticket_type,
        });
    }
    Ok(tickets)
}
