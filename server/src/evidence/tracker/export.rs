//! The tickets of an export by key, and what they say of a commit.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::ticket_types::{ExportedTicket, TicketType, TicketTypes};
use super::{github, table};
use crate::evidence::finding::Evidence;
use crate::model::text;

pub struct TrackerExport {
    /// By key, written `PAY-12` or `#12`. A ticket whose type the export leaves open has `None`.
    tickets: FxHashMap<String, Option<TicketType>>,
    /// GitHub draws the numbers of issues and pull requests from one sequence. Elsewhere, pull
    /// request 12 has nothing to do with ticket 12.
    shares_numbers_with_requests: bool,
    digest: u64,
}

impl TrackerExport {
    /// Reads a CSV or JSON file. Any `bug_types` replace the usual names of a bug's type.
    pub fn parse(bytes: &[u8], bug_types: &[String]) -> Result<TrackerExport> {
        let text = text::decode(bytes);
        let types = TicketTypes::new(bug_types);
        let is_json = github::is_json(&text);
        let exported = if is_json {
            github::read_issues(&text, &types)?
        } else {
            table::read_tickets(&text, &types)?
        };

        let mut hasher = DefaultHasher::new();
        (&exported, is_json).hash(&mut hasher);
        let mut tickets = FxHashMap::default();
        // Exports are often appended to, so the last row of a key is the newest.
        for ExportedTicket { key, ticket_type } in exported {
            tickets.insert(key, ticket_type);
        }
        Ok(TrackerExport {
            tickets,
            shares_numbers_with_requests: is_json,
            digest: hasher.finish(),
        })
    }

    /// What the export says of a commit that is about `keys`. One bug among them is enough.
    pub fn evidence(&self, keys: &[String], pull_request: Option<u32>) -> Option<Evidence> {
        let mut keys = keys.to_vec();
        if self.shares_numbers_with_requests
            && let Some(number) = pull_request
        {
            keys.push(format!("#{number}"));
        }
        let mut first_of_other_type = None;
        for key in keys {
            let Some(Some(ticket_type)) = self.tickets.get(&key) else {
                continue;
            };
            let evidence = Evidence::Ticket {
                key,
                type_name: ticket_type.name.clone(),
                is_bug: ticket_type.is_bug,
            };
            if ticket_type.is_bug {
                return Some(evidence);
            }
            first_of_other_type.get_or_insert(evidence);
        }
        first_of_other_type
    }

    pub fn contains(&self, key: &str) -> bool {
        self.tickets.contains_key(key)
    }

    pub fn ticket_count(&self) -> usize {
        self.tickets.len()
    }

    pub fn bug_count(&self) -> usize {
        let types = self.tickets.values().flatten();
        types.filter(|ticket_type| ticket_type.is_bug).count()
    }

    /// Stands for the keys and types in the key of a stored value. Other columns do not change it.
    pub fn digest(&self) -> u64 {
        self.digest
    }
}
