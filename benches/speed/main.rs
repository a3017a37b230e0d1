//! Times the main job on real repositories, as multiples of `git log -p`, and on generated ones, by size.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench speed [-- scale|growth|REPOSITORY...]

mod editor;
mod growth;
mod process;
mod real;
mod review;
mod scale;

use std::path::PathBuf;

use anyhow::{Context, Result};

const REPOSITORIES: [&str; 6] = ["git", "rust-analyzer", "vite", "helix", "redis", "caddy"];

fn main() -> Result<()> {
    // Cargo passes `--bench`.
    let mut names: Vec<String> = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with("--"))
        .collect();
    if names.is_empty() {
        let all = REPOSITORIES.iter().chain(&["growth", "scale"]);
        names = all.map(|name| (*name).to_owned()).collect();
    }
    let (others, real): (Vec<String>, Vec<String>) = names
        .into_iter()
        .partition(|name| name == "growth" || name == "scale");
    if !real.is_empty() {
        real::report(&corpus()?, &real)?;
    }
    for name in others {
        if name == "growth" {
            growth::report(&corpus()?)?;
        } else {
            scale::report()?;
        }
    }
    Ok(())
}

fn corpus() -> Result<PathBuf> {
    let folder = std::env::var_os("FIXLENS_CORPUS")
        .context("set FIXLENS_CORPUS to the folder that holds the clones")?;
    Ok(std::path::absolute(folder)?)
}
