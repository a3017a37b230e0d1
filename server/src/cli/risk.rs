//! `fixlens risk`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress};
use crate::analysis::risk::{By, Cluster, Entry, Member, Request, Signal, risk};
use crate::model::text::percent;

/// Functions or files ranked by fixes, churn, complexity, coupling and ownership
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens risk src/parser\n  fixlens risk --by file --signal coupling"
)]
pub struct Args {
    /// Only this file or folder
    path: Option<PathBuf>,
    /// Rank functions or files
    #[arg(long, value_name = "symbol|file", default_value = "symbol")]
    by: By,
    /// List by one signal alone: fixes, churn, complexity, coupling or ownership
    #[arg(long, value_name = "NAME")]
    signal: Option<Signal>,
    /// How many entries to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

fn row(entry: &Entry) -> [String; 3] {
    let line = entry
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let place = format!(
        "{}{line} {}",
        entry.path,
        entry.qualified_name.as_deref().unwrap_or("")
    );
    [format!("{:.1}", entry.score), place, entry.why.clone()]
}

fn cluster_row(cluster: &Cluster) -> [String; 3] {
    let name = |member: &Member| {
        member.symbol.as_ref().map_or(member.path.clone(), |name| {
            format!("{name} ({})", member.path)
        })
    };
    let more = (cluster.size > cluster.members.len())
        .then(|| format!("{} more", cluster.size - cluster.members.len()));
    let names: Vec<String> = cluster.members.iter().map(name).chain(more).collect();
    [
        cluster.support.to_string(),
        percent(cluster.confidence),
        names.join(", "),
    ]
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (view, path) = match &self.path {
            Some(path) => global.view_at(path)?,
            None => (global.view()?, String::new()),
        };
        let request = Request {
            path,
            by: self.by,
            signal: self.signal,
            limit: self.limit,
        };
        output::answer(
            global,
            &progress::during(&view.scope, || risk(&view, &request))?,
            |risk| {
                let clock = &view.scope.clock;
                let subject = self.signal.map_or("Where bugs live".to_owned(), |signal| {
                    format!("By {} alone", signal.name())
                });
                let title = risk.entries.first().map(|_| {
                    format!(
                        "{subject}, over the last {}{}\n",
                        clock.window(),
                        clock.as_of_suffix()
                    )
                });
                blocks([
                    title.unwrap_or_default(),
                    table([">score", "where", "why"], risk.entries.iter().map(row)),
                    table(
                        [">support", ">confidence", "cluster"],
                        risk.clusters.iter().flatten().map(cluster_row),
                    ),
                    footer(&risk.frame, risk.truncated),
                ])
            },
        )
    }
}
