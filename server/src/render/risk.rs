//! The ranking of where bugs live, for a terminal.

use super::layout::{last_window, list_footer, paragraphs};
use super::table::{Heading, Table};
use crate::analysis::risk::{Cluster, RiskEntry, RiskRanking};
use crate::model::Clock;
use crate::model::text::percent;

pub fn text(risk: &RiskRanking, clock: &Clock) -> String {
    paragraphs(&[
        title(risk, clock),
        entries_table(&risk.entries),
        clusters_table(risk.clusters.as_deref().unwrap_or_default()),
        list_footer(&risk.frame, risk.truncated),
    ])
}

fn title(risk: &RiskRanking, clock: &Clock) -> String {
    if risk.entries.is_empty() {
        return String::new();
    }
    let window = last_window(clock);
    match risk.signal {
        Some(signal) => format!("By {} alone, over {window}\n", signal.name()),
        None => format!("Where bugs live, over {window}\n"),
    }
}

fn entries_table(entries: &[RiskEntry]) -> String {
    let mut table = Table::new([
        Heading::Right("score"),
        Heading::Left("where"),
        Heading::Left("why"),
    ]);
    for entry in entries {
        let score = format!("{:.1}", entry.score);
        table.add_row([score, location(entry), entry.why.clone()]);
    }
    table.text()
}

/// "src/pay.py:12 settle" for a function, and the path for a file.
fn location(entry: &RiskEntry) -> String {
    let name = entry.display_name.as_deref().unwrap_or_default();
    match entry.line {
        Some(line) => format!("{}:{line} {name}", entry.path),
        None => format!("{} {name}", entry.path),
    }
}

fn clusters_table(clusters: &[Cluster]) -> String {
    let mut table = Table::new([
        Heading::Right("support"),
        Heading::Right("confidence"),
        Heading::Left("cluster"),
    ]);
    for cluster in clusters {
        table.add_row([
            cluster.support.to_string(),
            percent(cluster.confidence),
            member_names(cluster),
        ]);
    }
    table.text()
}

fn member_names(cluster: &Cluster) -> String {
    let mut names = Vec::new();
    for member in &cluster.members {
        match &member.display_name {
            Some(function) => names.push(format!("{function} ({})", member.path)),
            None => names.push(member.path.clone()),
        }
    }
    if cluster.size > cluster.members.len() {
        names.push(format!("{} more", cluster.size - cluster.members.len()));
    }
    names.join(", ")
}
