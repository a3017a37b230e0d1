//! Times the main job on real repositories, as multiples of `git log -p`, and on generated ones, by size.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench speed [-- scale|REPOSITORY...]

mod editor;
mod process;
mod real;
mod review;
mod scale;

use anyhow::Result;

const REPOSITORIES: [&str; 6] = ["git", "rust-analyzer", "vite", "helix", "redis", "caddy"];

fn main() -> Result<()> {
    // Cargo passes `--bench`.
    let mut names: Vec<String> = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with("--"))
        .collect();
    if names.is_empty() {
        names = REPOSITORIES
            .iter()
            .chain(&["scale"])
            .map(|name| (*name).to_owned())
            .collect();
    }
    let (generated, real): (Vec<String>, Vec<String>) =
        names.into_iter().partition(|name| name == "scale");
    if !real.is_empty() {
        real::report(&real)?;
    }
    if generated.is_empty() {
        Ok(())
    } else {
        scale::report()
    }
}
