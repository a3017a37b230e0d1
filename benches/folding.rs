//! Checks that parsing only around a change gives the same answer as parsing the whole file.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench folding [-- REPOSITORY…]

mod labelled;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fixlens::git::Repo;
use fixlens::languages;
use fixlens::model::{Delta, Id, SymbolEdit};
use fixlens::syntax::{self, ParseExtent};

/// Ruby and Bash are always parsed whole.
const REPOSITORIES: [&str; 13] = [
    "git",
    "redis",
    "nginx",
    "fmt",
    "rust-analyzer",
    "helix",
    "vite",
    "caddy",
    "pytest",
    "jellyfin",
    "composer",
    "okhttp",
    "commons-io",
];
const CHANGES: usize = 150;
/// So that one sweep does not fill the sample.
const CHANGES_PER_COMMIT: usize = 4;

/// All that counts depend on: the shape, and the symbols whose code changed.
fn answer(delta: &Delta) -> Vec<String> {
    let describe = |edit: &SymbolEdit| {
        let sides = [&edit.old, &edit.new]
            .map(|side| side.as_ref().filter(|symbol| symbol.kind.holds_fixes()));
        let sides = sides.map(|side| {
            side.map(|symbol| (&symbol.qualified_name, symbol.line + 1, symbol.is_test))
        });
        (edit.code_changed && sides != [None, None]).then(|| format!("{sides:?}"))
    };
    std::iter::once(delta.shape.name().to_owned())
        .chain(delta.edits.iter().filter_map(describe))
        .collect()
}

/// The newest changes to source files: commit, path, old blob and new blob.
fn changes(name: &str) -> Result<Vec<(String, String, Id, Id)>> {
    let options = [
        "log",
        "-2000",
        "--no-merges",
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "--diff-filter=M",
    ];
    let log = labelled::git(
        &labelled::clone_of(name)?,
        &[&options[..], &["--format=%x00%h"]].concat(),
    )?;
    let change = |commit: &str, line: &str| {
        let (fields, path) = line
            .split_once('\t')
            .filter(|(_, path)| languages::for_path(path).is_some())?;
        let mut blobs = fields
            .split(' ')
            .skip(2)
            .map(|hex| Id::from_hex(hex.as_bytes()));
        Some((
            commit.to_owned(),
            path.to_owned(),
            blobs.next()??,
            blobs.next()??,
        ))
    };
    let commits = log.split('\0').filter_map(|entry| entry.split_once('\n'));
    let all = commits.flat_map(|(commit, raw)| {
        raw.lines()
            .filter_map(|line| change(commit, line))
            .take(CHANGES_PER_COMMIT)
    });
    Ok(all.take(CHANGES).collect())
}

fn check(name: &str) -> Result<()> {
    let repo = Repo::discover(&labelled::clone_of(name)?)?;
    let (mut total, mut agreed, mut times) = (0, 0, [Duration::ZERO; 2]);
    for (commit, path, old, new) in changes(name)? {
        let (Some(old), Some(new)) = (repo.blob(&old).content(), repo.blob(&new).content()) else {
            continue;
        };
        syntax::warm_up(languages::for_path(&path).context("only source files are listed")?);
        let [whole, folded] = [ParseExtent::Whole, ParseExtent::WholeOnError].map(|care| {
            let start = Instant::now();
            let delta = syntax::delta(&path, &old, &new, care);
            times[usize::from(care == ParseExtent::WholeOnError)] += start.elapsed();
            answer(&delta)
        });
        total += 1;
        agreed += u32::from(whole == folded);
        if whole != folded {
            let only = |a: &[String], b: &[String]| {
                a.iter()
                    .filter(|one| !b.contains(one))
                    .take(3)
                    .cloned()
                    .collect()
            };
            let [in_whole, in_folded]: [Vec<String>; 2] =
                [only(&whole, &folded), only(&folded, &whole)];
            eprintln!(
                "  {commit} {path}\n    whole:  {}\n    folded: {}",
                in_whole.join(" "),
                in_folded.join(" ")
            );
        }
    }
    println!(
        "{name:<16} {total:>7} {agreed:>6} {:>11.1}",
        times[0].as_secs_f64() / times[1].as_secs_f64()
    );
    Ok(())
}

fn main() -> Result<()> {
    println!("{:<16} changes  agree  speed-up", "repository");
    labelled::chosen(&REPOSITORIES)?
        .into_iter()
        .try_for_each(check)
}
