//! Cold `index` on generated histories: ten times the size, and a long past before the window.

use std::io::{BufWriter, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::process::{Scratch, median, megabytes, output, seconds};

const TIP: usize = 1_780_000_000;
const DAY: usize = 86_400;

fn path(file: usize) -> String {
    format!(
        "src/part{}/unit{}/file{file}.py",
        file / 2_000,
        file / 50 % 40
    )
}

/// Ten functions, each of which has been changed a tenth of `changes` times.
fn source(file: usize, changes: usize) -> String {
    let function = |at: usize| {
        format!(
            "def step_{file}_{at}(items):\n    total = sum(items)\n    return total + {}\n\n\n",
            (changes + 9 - at) / 10
        )
    };
    (0..10).map(function).collect()
}

fn commit(stream: &mut impl Write, time: usize, message: &str) -> std::io::Result<()> {
    writeln!(
        stream,
        "commit refs/heads/main\ncommitter Bench <bench@example.com> {time} +0000\ndata {}\n{message}",
        message.len()
    )
}

fn change(stream: &mut impl Write, file: usize, changes: usize) -> std::io::Result<()> {
    let text = source(file, changes);
    writeln!(
        stream,
        "M 644 inline {}\ndata {}\n{text}",
        path(file),
        text.len()
    )
}

/// Two commits in seven are fixes, and half of all changes fall on a tenth of the files.
fn generate(commits: usize, files: usize, older: usize) -> Result<Scratch> {
    let scratch = Scratch::new()?;
    output(&mut scratch.git(&["init", "--quiet", "-b", "main"]))?;
    let mut import = scratch
        .git(&["fast-import", "--quiet"])
        .stdin(Stdio::piped())
        .spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe")?);
    commit(&mut stream, TIP - 182 * DAY - older * 60, "Add the sources")?;
    (0..files).try_for_each(|file| change(&mut stream, file, 0))?;
    (0..older).try_for_each(|at| {
        commit(
            &mut stream,
            TIP - 181 * DAY - (older - at) * 60,
            "Fix an old crash",
        )
    })?;
    let mut changes = vec![0; files];
    for at in 1..=commits {
        let scattered = at.wrapping_mul(0x9e37_79b9) >> 8;
        let file = if at % 2 == 0 {
            scattered % files
        } else {
            scattered % (files / 10) * 10
        };
        let message = if scattered % 7 < 2 {
            format!("Fix a wrong total in step {at}")
        } else {
            format!("Add support for case {at}")
        };
        commit(
            &mut stream,
            TIP - (commits - at) * 179 * DAY / commits,
            &message,
        )?;
        changes[file] += 1;
        change(&mut stream, file, changes[file])?;
    }
    drop(stream);
    ensure!(import.wait()?.success(), "git fast-import failed");
    Ok(scratch)
}

pub fn report() -> Result<()> {
    println!(
        "\n| commits in the window | files | older commits | cold `index`, in ms | against the first | peak MB |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    let mut first = None;
    for (commits, files, older) in [
        (5_000, 10_000, 0),
        (50_000, 100_000, 0),
        (5_000, 10_000, 1_000_000),
    ] {
        let scratch = generate(commits, files, older)?;
        let time = median(|| {
            (
                scratch.empty_cache(),
                seconds(&mut scratch.fixlens(&["index"])),
            )
                .1
        })?;
        scratch.empty_cache();
        let (memory, growth) = (
            megabytes(&scratch.fixlens(&["index"]))?,
            time / *first.get_or_insert(time),
        );
        println!(
            "| {commits} | {files} | {older} | {:.0} | {growth:.1}× | {memory:.0} |",
            time * 1e3
        );
    }
    Ok(())
}
