//! `fixlens index`

use anyhow::Result;
use serde::Serialize;

use super::output::{self, footer};
use super::{Exit, Global};
use crate::analysis::frame::Frame;
use crate::model::text::count;
use crate::view::Totals;

/// Build or update the index; every other command does so by itself
#[derive(clap::Args)]
pub struct Args {}

#[derive(Serialize)]
struct Indexed {
    #[serde(flatten)]
    totals: Totals,
    #[serde(flatten)]
    frame: Frame,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let view = global.view()?;
        let (totals, clock) = (view.totals(), &view.scope.clock);
        let trouble = view.scope.facts.store.trouble().map(|cause| {
            format!("The index was not saved ({cause}); choose another folder with --cache-dir.")
        });
        let frame = Frame::of(&view)
            .noting(trouble)
            .noting((totals.commits == 0).then(|| view.why_empty("this repository")));
        output::answer(global, &Indexed { totals, frame }, |indexed| {
            let (commits, candidates, fixes) = (
                count(totals.commits, "commit"),
                count(totals.candidates, "candidate"),
                count(totals.fixes, "fix"),
            );
            format!(
                "{commits}, {candidates} and {fixes} in the last {}{}.\n{}",
                clock.window(),
                clock.as_of_suffix(),
                footer(&indexed.frame, false)
            )
        })
    }
}
