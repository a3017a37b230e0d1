//! The language server's memory over 10,000 edits and 200 branch switches, and its CPU time when
//! idle. Linux only.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench server [-- REPOSITORY]

#[expect(dead_code, reason = "shared with the speed benchmark")]
#[path = "speed/editor.rs"]
mod editor;
#[expect(dead_code, reason = "shared with the speed benchmark")]
#[path = "speed/process.rs"]
mod process;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use editor::Editor;
use process::{Scratch, output};

const EDITS: usize = 10_000;
const SWITCHES: usize = 200;
/// Each is a head that the server has not seen before, and they outnumber the views that the
/// index keeps.
const BRANCHES: usize = 20;
const IDLE: Duration = Duration::from_secs(30);

fn cpu_nanoseconds(editor: &Editor) -> Result<u64> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", editor.server.id()))?.flatten();
    let texts =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    Ok(texts
        .filter_map(|text| text.split(' ').next()?.parse::<u64>().ok())
        .sum())
}

/// Waits until the server has done nothing for a moment, and prints its memory.
fn report(editor: &Editor, moment: &str) -> Result<()> {
    let mut before = 0;
    while std::mem::replace(&mut before, cpu_nanoseconds(editor)?) != before {
        std::thread::sleep(Duration::from_millis(700));
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id()))?;
    let megabytes = |field: &str| {
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        kilobytes
            .and_then(|text| text.parse::<f64>().ok())
            .map_or(f64::NAN, |kilobytes| kilobytes * 1024.0 / 1e6)
    };
    println!(
        "| {moment} | {:.1} | {:.1} | {:.1} |",
        megabytes("RssAnon:"),
        megabytes("VmRSS:"),
        megabytes("VmHWM:")
    );
    Ok(())
}

fn edit(editor: &mut Editor, line: u64) -> Result<()> {
    for done in 1..=EDITS {
        editor.press(line + 1, if done % 40 == 0 { "\n    " } else { "x" })?;
        editor.function_lens()?;
        // A pause lets the fix guard and the Hints follow.
        if done % 100 == 0 {
            std::thread::sleep(Duration::from_millis(80));
        }
        if done == EDITS / 10 || done % (EDITS / 2) == 0 {
            report(editor, &format!("{done} edits"))?;
        }
    }
    Ok(())
}

/// Each branch has one more fix to the open file, so the lenses show when the server has followed.
fn switch(editor: &mut Editor, scratch: &Scratch) -> Result<()> {
    for done in 1..=SWITCHES {
        let (before, start) = (editor.lenses()?, Instant::now());
        output(&mut scratch.git(&[
            "switch",
            "--quiet",
            &format!("release-{}", (done - 1) % BRANCHES),
        ]))?;
        while editor.lenses()?[0] == before[0] {
            ensure!(
                start.elapsed() < Duration::from_secs(60),
                "the lenses did not follow switch {done}"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        if done == SWITCHES / 10 || done % (SWITCHES / 2) == 0 {
            report(editor, &format!("{done} switches"))?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let name = std::env::args()
        .skip(1)
        .find(|name| !name.starts_with("--"))
        .unwrap_or("rust-analyzer".to_owned());
    let corpus = std::env::var_os("FIXLENS_CORPUS")
        .context("set FIXLENS_CORPUS to the folder that holds the clones")?;
    let scratch = Scratch::new()?;
    output(
        scratch
            .git(&["clone", "--quiet", "--shared"])
            .arg(std::path::absolute(Path::new(&corpus).join(name))?)
            .arg("."),
    )?;
    let path = scratch.most_fixed()?;
    let mut text = std::fs::read_to_string(scratch.root.join(&path))?;
    for branch in 0..BRANCHES {
        output(&mut scratch.git(&[
            "switch",
            "--quiet",
            "--create",
            &format!("release-{branch}"),
        ]))?;
        text += &format!("const LIMIT_{branch} = {branch};\n");
        scratch.commit("Fix a crash on empty input", &path, &text)?;
    }
    scratch.empty_cache();

    let mut editor = Editor::open(&scratch, &path)?;
    let line = editor.await_function_lens()?;
    println!("{path}, {} lines\n", text.lines().count());
    println!("| after | heap and stacks, MB | resident, MB | peak, MB |\n|---|--:|--:|--:|");
    report(&editor, "a cold index")?;
    edit(&mut editor, line)?;
    switch(&mut editor, &scratch)?;

    let before = cpu_nanoseconds(&editor)?;
    std::thread::sleep(IDLE);
    let used = cpu_nanoseconds(&editor)?.saturating_sub(before);
    println!(
        "\nCPU time in {} idle seconds: {:.2} ms",
        IDLE.as_secs(),
        used as f64 / 1e6
    );
    Ok(())
}
