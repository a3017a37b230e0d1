//! The index is a cache: whatever happens to it, answers equal a fresh build's.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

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
fn an_index_of_another_version_is_rebuilt() {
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
fn a_process_killed_at_any_moment_leaves_a_usable_index() {
    let mut repo = fixed_on(&[9, 8]);
    for delay in 0..12 {
        repo = repo.commit(
            days_ago(1),
            "fix: crash",
            "pay.py",
            &format!("def settle(total):\n    return -{delay}\n"),
        );
        let mut child = repo
            .fixlens(&["index"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(delay * delay));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(repo.fix_count("pay.py"), 3 + delay);
    }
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
