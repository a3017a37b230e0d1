//! The flags of `fixlens doctor`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::analysis::doctor::diagnose;
use crate::render;
use crate::threads::{self, Priority};

/// Check that everything is in place, and say what to do if not
#[derive(clap::Args)]
pub struct DoctorArgs {}

impl DoctorArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        threads::start_workers(Priority::Normal);
        let diagnosis = diagnose(&global.folder(), &global.options(), progress::view_of);
        global.print(&diagnosis, || render::doctor::text(&diagnosis))?;
        if diagnosis.ok {
            Ok(Exit::Done)
        } else {
            Ok(Exit::Failed)
        }
    }
}
