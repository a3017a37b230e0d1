//! Input past a stated limit degrades that one item, and says so, under a cap on memory and processor time.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago, feed, fixed_on};

fn capped(repo: &Repo, command: &str) -> Value {
    let script =
        format!("ulimit -d 600000; ulimit -t 60; RAYON_NUM_THREADS=2 exec \"$0\" {command} --json");
    let ran = feed(
        repo.program("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_fixlens")]),
        "",
    );
    assert_eq!((ran.code, &ran.stderr[..]), (0, ""));
    serde_json::from_str(&ran.stdout).unwrap()
}

fn assert_file_level(text: impl Fn(u8) -> String, cause: &str) {
    let repo = fixed_on(&[20]).with_git(&["config", "core.compression", "0"]);
    let repo = repo.commit(days_ago(9), "Add", "odd.js", &text(0)).commit(
        days_ago(8),
        "fix: crash",
        "odd.js",
        &text(1),
    );
    let shown = capped(&repo, "show odd.js");
    assert_eq!(
        (&shown["fix_count"], &shown["granularity"]),
        (&json!(1), &json!("file"))
    );
    assert!(shown["note"].as_str().unwrap().contains(cause), "{shown}");
    assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);
}

#[test]
fn a_50_mb_source_file_counts_at_file_level() {
    assert_file_level(
        |number| {
            format!("function f() {{ return {number}; }}\n") + &"let a = 1;\n".repeat(5_000_000)
        },
        "size limit",
    );
}

#[test]
fn fifty_thousand_nested_brackets_count_at_file_level() {
    assert_file_level(
        |number| {
            format!(
                "function f() {{ return {}{number}{}; }}\n",
                "[\n".repeat(50_000),
                "]".repeat(50_000)
            )
        },
        "nest",
    );
}

#[test]
fn a_10_mb_message_is_read_by_its_start() {
    let repo = fixed_on(&[]);
    repo.write("pay.py", "def settle(total):\n    return 0\n");
    std::fs::write(repo.beside("message"), "fix: crash ".repeat(1_000_000)).unwrap();
    repo.git(&["commit", "-qaF", "../message"]);
    let subjects = column(&capped(&repo, "show pay.py")["fixes"], "subject");
    assert_eq!(
        subjects
            .iter()
            .map(|subject| subject.chars().count())
            .collect::<Vec<_>>(),
        [300]
    );
}

#[test]
fn a_commit_of_100_000_files_is_a_sweep() {
    let repo = fixed_on(&[20]);
    let make_tree = |entries: String| {
        feed(repo.program("git").arg("mktree"), entries)
            .stdout
            .trim()
            .to_owned()
    };
    for (message, blob) in [
        ("Add", "HEAD~1:pay.py"),
        ("fix: crash everywhere", "HEAD:pay.py"),
    ] {
        let blob = repo.hash(blob);
        let folder = make_tree(
            (0..1_000)
                .map(|at| format!("100644 blob {blob}\tm{at}.py\n"))
                .collect(),
        );
        let folders: String = (0..100)
            .map(|at| format!("040000 tree {folder}\tp{at}\n"))
            .collect();
        let tree = make_tree(format!(
            "{folders}100644 blob {}\tpay.py\n",
            repo.hash("HEAD:pay.py")
        ));
        repo.git(&[
            "update-ref",
            "HEAD",
            &repo.git(&["commit-tree", "-p", "HEAD", "-m", message, &tree]),
        ]);
    }
    assert_eq!(column(&capped(&repo, "top")["files"], "path"), ["pay.py"]);
    assert!(
        capped(&repo, "explain HEAD")["reasons"]
            .to_string()
            .contains("sweep over 100000 product files")
    );
}
