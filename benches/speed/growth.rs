//! What years of history cost: each slow command cold, a second time, and with ten times the window.

use std::path::Path;

use anyhow::Result;

use crate::process::{Scratch, megabytes, seconds};

/// A file with hundreds of changes in each repository that is measured.
const MUCH_CHANGED: [(&str, &str); 2] = [
    ("git", "sequencer.c"),
    ("vite", "packages/vite/src/node/plugins/css.ts"),
];
const WINDOW_DAYS: &str = "180";
const LONG_WINDOW_DAYS: &str = "1800";

pub fn report(corpus: &Path) -> Result<()> {
    for (name, path) in MUCH_CHANGED {
        let scratch = Scratch::clone_of(&corpus.join(name))?;
        println!(
            "\n| In {name} | cold, in ms | again, in ms | ten times the window | its peak MB |"
        );
        println!("|---|--:|--:|--:|--:|");
        let log = seconds(&mut scratch.git(&["log", "--follow", "--oneline", "--", path]))?;
        println!("| `git log --follow` | {:.0} | | | |", log * 1e3);
        let commands: [&[&str]; 7] = [
            &["history", path, "--all"],
            &["index"],
            &["risk"],
            &["systems"],
            &["patterns"],
            &["lore"],
            &["search", "crash"],
        ];
        for command in commands {
            print_row(&scratch, command)?;
        }
    }
    Ok(())
}

/// These runs are long, so each is made once.
fn print_row(scratch: &Scratch, command: &[&str]) -> Result<()> {
    let usual = [command, &["--window", WINDOW_DAYS]].concat();
    scratch.empty_cache();
    let cold = seconds(&mut scratch.fixlens(&usual))?;
    let again = seconds(&mut scratch.fixlens(&usual))?;

    scratch.empty_cache();
    let start = std::time::Instant::now();
    let peak = megabytes(&scratch.fixlens(&[command, &["--window", LONG_WINDOW_DAYS]].concat()))?;
    let growth = start.elapsed().as_secs_f64() / cold;
    println!(
        "| `{}` | {:.0} | {:.0} | {growth:.1}× | {peak:.0} |",
        command[0],
        cold * 1e3,
        again * 1e3
    );
    Ok(())
}
