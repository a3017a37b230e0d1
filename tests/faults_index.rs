//! The index is a cache: whatever happens to it, answers equal a fresh build's.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use fixlens::threads::faults::DIED_IN_WRITE;

use crate::support::{Ran, Repo, days_ago, feed, fixed_on};

const SHOW: [&str; 3] = ["show", "pay.py", "--json"];

fn index_file(repo: &Repo) -> PathBuf {
    std::fs::read_dir(repo.beside("cache"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("index.sqlite")
}

#[test]
fn a_damaged_index_is_rebuilt() {
    let repo = fixed_on(&[9, 8, 7]);
    let fresh = repo.text(&SHOW);
    let damages: [fn(&mut Vec<u8>); 5] = [
        |bytes| *bytes = b"garbage".repeat(999),
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2 + 1),
        |bytes| {
            bytes
                .iter_mut()
                .skip(4096)
                .step_by(7)
                .for_each(|byte| *byte ^= 0x55)
        },
        // Sound pages with a wrong word in them.
        |bytes| {
            memchr::memmem::find_iter(&bytes.clone(), b"settle").for_each(|at| bytes[at] = b'k')
        },
    ];
    for (number, damage) in damages.iter().enumerate() {
        let mut bytes = std::fs::read(index_file(&repo)).unwrap();
        damage(&mut bytes);
        std::fs::write(index_file(&repo), bytes).unwrap();
        assert_eq!(repo.text(&SHOW), fresh, "damage {number}");
        assert_eq!(
            repo.json(&["index"]).get("note"),
            None,
            "damage {number} was not mended"
        );
    }
}

#[test]
fn an_index_with_another_schema_is_rebuilt() {
    let repo = fixed_on(&[9, 8]);
    let fresh = repo.text(&SHOW);
    let other = "DROP TABLE facts; CREATE TABLE facts (other); PRAGMA user_version = 7";
    rusqlite::Connection::open(index_file(&repo))
        .unwrap()
        .execute_batch(other)
        .unwrap();
    assert_eq!(
        (repo.text(&SHOW), repo.json(&["index"]).get("note")),
        (fresh, None)
    );
}

#[test]
fn two_builds_that_share_a_cache_each_keep_their_index() {
    let repo = fixed_on(&[9, 8]);
    let fresh = repo.text(&SHOW);
    let own_index = index_file(&repo);
    // The first release named the folder without a build.
    let own_folder = own_index.parent().unwrap().to_str().unwrap();
    let released_folder = PathBuf::from(own_folder.rsplit_once('-').unwrap().0);
    std::fs::create_dir(&released_folder).unwrap();
    std::fs::write(released_folder.join("index.sqlite"), "released").unwrap();

    let run_as = |fault: &str| {
        let mut show = repo.fixlens(&SHOW);
        let ran = feed(show.env("FIXLENS_FAULT", fault).arg("--verbose"), "");
        assert_eq!(ran.stdout, fresh);
        ran.stderr
    };
    assert!(run_as("build:other").contains("starting a new index"));
    for fault in ["", "build:other"] {
        let log = run_as(fault);
        assert!(
            !log.contains("new index") && !log.contains("wrote"),
            "{log}"
        );
    }
    assert_eq!(
        std::fs::read(released_folder.join("index.sqlite")).unwrap(),
        b"released"
    );
}

#[path = "../server/build.rs"]
#[allow(dead_code, reason = "only cargo calls its main")]
mod build_script;

#[test]
fn a_grammar_upgrade_or_a_changed_query_makes_another_build() {
    let project = Repo::new();
    let grammar = |version: &str| format!("name = \"tree-sitter-go\"\nversion = \"{version}\"\n");
    project.write("Cargo.toml", "");
    project.write("Cargo.lock", grammar("0.25.0"));
    project.write("server/src/go/symbols.scm", "(function)");
    let stamp = || build_script::stamp(&project.root).unwrap();
    let first = stamp();
    assert_eq!(stamp(), first);

    project.write("Cargo.lock", grammar("0.25.1"));
    let upgraded = stamp();
    assert_ne!(upgraded, first);
    project.write("server/src/go/symbols.scm", "(method)");
    assert_ne!(stamp(), upgraded);
}

#[test]
fn a_process_that_dies_in_the_middle_of_a_write_leaves_a_usable_index() {
    let mut repo = fixed_on(&[9, 8]);
    // The first round dies in a new index, and the second in one that holds values.
    for round in 0..2 {
        let source = format!("def settle(total):\n    return -{round}\n");
        repo = repo.commit(days_ago(1), "fix: crash", "pay.py", &source);
        let mut index = repo.fixlens(&["index"]);
        let ran = feed(index.env("FIXLENS_FAULT", "die-in-write"), "");
        assert_eq!(ran.code, DIED_IN_WRITE);
        assert!(ends_in_unfinished_write(&index_file(&repo)));

        assert_eq!(
            repo.function_counts("pay.py"),
            [format!("settle: {}", 3 + round)]
        );
        assert_eq!(repo.json(&["index"]).get("note"), None);
    }
}

/// Whether the last page in SQLite's write-ahead log belongs to no committed transaction.
fn ends_in_unfinished_write(index: &Path) -> bool {
    let log = std::fs::read(index.with_extension("sqlite-wal")).unwrap();
    let page_bytes = u32::from_be_bytes(log[8..12].try_into().unwrap()) as usize;
    // A page has a header of 24 bytes, whose second word is 0 unless it ends a transaction.
    let last_header = &log[log.len() - page_bytes - 24..];
    last_header[4..8] == [0; 4]
}

#[test]
fn a_write_that_never_ended_is_ignored() {
    let repo = fixed_on(&[9, 8]);
    let fresh = repo.text(&SHOW);
    let writer = rusqlite::Connection::open(index_file(&repo)).unwrap();
    writer
        .execute_batch("BEGIN IMMEDIATE; UPDATE facts SET value = x'00'")
        .unwrap();
    assert_eq!(repo.text(&SHOW), fresh);
}

#[test]
fn an_unwritable_cache_is_done_without_and_named() {
    let repo = fixed_on(&[9, 8]);
    // Root can write anywhere, but not below a file.
    std::fs::write(repo.beside("cache"), "").unwrap();
    assert_eq!(repo.function_counts("pay.py"), ["settle: 2"]);
    assert!(repo.text(&["index"]).contains("--cache-dir"));
    assert!(repo.text(&["doctor"]).contains("cannot write to"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_only_the_cache() {
    let repo = fixed_on(&[9, 8]);
    let limited = |command: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}");
        feed(
            repo.program("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_fixlens")]),
            "",
        )
    };
    assert!(limited("index").stdout.contains("The index was not saved"));
    assert_eq!(limited("show pay.py --json").stdout, repo.text(&SHOW));
}

#[test]
fn eight_processes_at_once_agree() {
    let repo = fixed_on(&[9, 8, 7, 6]);
    let start = |_| {
        repo.fixlens(&SHOW)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..8).map(start).collect();
    let answers: Vec<Ran> = children
        .into_iter()
        .map(|child| child.wait_with_output().unwrap().into())
        .collect();
    assert_eq!(repo.fix_count("pay.py"), 4);
    for ran in answers {
        assert_eq!(
            (ran.code, ran.stdout, ran.stderr),
            (0, repo.text(&SHOW), String::new())
        );
    }
}

#[test]
fn the_caches_of_repositories_long_unused_are_removed() {
    let (old, cache) = (fixed_on(&[9]), "cache");
    old.text(&["index"]);
    let folder = index_file(&old).parent().unwrap().to_owned();
    let used = std::fs::File::options()
        .write(true)
        .open(folder.join("fixlens-last-used"))
        .unwrap();
    used.set_modified(SystemTime::now() - Duration::from_secs(100 * 86_400))
        .unwrap();
    std::fs::create_dir(old.beside(cache).join("not ours")).unwrap();
    old.cloned("clone", &[]).text(&["index"]);
    assert!(!folder.exists() && old.beside(cache).join("not ours").exists());
}

#[test]
fn only_the_builds_used_last_keep_their_index() {
    for (days_unused, expected) in [
        ([3, 4, 5, 6], [true, true, false, false]),
        ([0, 0, 1, 6], [true, true, true, false]),
    ] {
        let repo = fixed_on(&[9]);
        repo.text(&["index"]);
        let own_index = index_file(&repo);
        let own_folder = own_index.parent().unwrap().to_str().unwrap();
        let released = own_folder.rsplit_once('-').unwrap().0;
        std::fs::remove_dir_all(own_folder).unwrap();
        create_index_folder(released, 30);
        let others = [0, 1, 2, 3].map(|build| format!("{released}-{build}"));
        for (folder, days) in others.iter().zip(days_unused) {
            create_index_folder(folder, days);
        }
        repo.text(&["index"]);
        assert_eq!(others.map(|folder| Path::new(&folder).exists()), expected);
        assert!(Path::new(released).exists() && own_index.exists());
    }
}

fn create_index_folder(folder: &str, days_unused: u64) {
    std::fs::create_dir(folder).unwrap();
    let used = std::fs::File::create(Path::new(folder).join("fixlens-last-used")).unwrap();
    used.set_modified(SystemTime::now() - Duration::from_secs(days_unused * 86_400))
        .unwrap();
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(
        fixed_on(&[9])
            .fixlens(&["top"])
            .stdout(writer)
            .output()
            .unwrap(),
    );
    assert_eq!((ran.code, &ran.stderr[..]), (0, ""));
}
