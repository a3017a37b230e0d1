//! Runs `score.py` on this package's binary. It scores the functions that `fixlens explain` credits
//! with a fix against other parsers.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench attribution [-- LANGUAGE [REPOSITORY…]]

use std::process::Command;

use anyhow::{Context, Result, ensure};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/attribution/score.py");

fn main() -> Result<()> {
    let mut python = Command::new("python3");
    python.arg(SCRIPT);
    // Cargo passes `--bench`.
    python.args(std::env::args().skip(1).filter(|word| word != "--bench"));
    if std::env::var_os("FIXLENS_BIN").is_none() {
        python.env("FIXLENS_BIN", env!("CARGO_BIN_EXE_fixlens"));
    }
    let status = python.status().context("cannot run python3")?;
    ensure!(status.success(), "score.py failed: {status}");
    Ok(())
}
