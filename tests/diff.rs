//! Unified diffs, written and read, against those of git itself.

use fixlens::diff::{patch, unified};
use fixlens::model::Change;

use crate::support::{Repo, days_ago};

/// Twenty lines that git does not take for the start of a function, some of them changed.
fn numbers(changed: &[u32]) -> String {
    let mut text = String::new();
    for line in 1..=20 {
        let mark = if changed.contains(&line) { "!" } else { "" };
        text += &format!("{line}{mark}\n");
    }
    text
}

fn from_first_hunk(diff: &str) -> &str {
    diff[diff.find("@@").unwrap()..].trim_end()
}

#[test]
fn hunks_are_grouped_and_numbered_as_git_does_it() {
    let old = numbers(&[]);
    let repo = Repo::new().commit(days_ago(1), "Add numbers", "n.txt", &old);
    let change = Change {
        path: "n.txt".to_owned(),
        renamed_from: None,
        old: None,
        new: None,
        is_link: false,
    };
    let mut versions: Vec<String> = (1..=20).map(|line| numbers(&[line])).collect();
    // Six unchanged lines between two changes make one hunk, and seven make two.
    versions.extend([numbers(&[5, 12]), numbers(&[5, 13])]);
    versions.extend([String::new(), format!("0\n{old}21\n")]);
    for new in versions {
        repo.write("n.txt", &new);
        let written = unified::file_body(&change, old.as_bytes(), new.as_bytes());
        assert_eq!(
            from_first_hunk(&written),
            from_first_hunk(&repo.git(&["diff"]))
        );
    }
}

#[test]
fn a_diff_is_cut_into_its_files_under_their_real_paths() {
    let files = [
        ("café.py", "a = 1\n"),
        ("gone.py", "b = 1\n"),
        ("old.py", "c = 1\n"),
    ];
    let repo = Repo::new()
        .commit_files(days_ago(2), "Start", &files)
        .with_git(&["rm", "-q", "gone.py"])
        .with_git(&["mv", "old.py", "new name.py"])
        .commit_files(
            days_ago(1),
            "Rework",
            &[("café.py", "a = 2\n"), ("x b/y.py", "d = 4\n")],
        );
    let diff = repo.git(&["diff", "HEAD^!"]);
    let parts = patch::split_by_file(&diff);
    let paths: Vec<&str> = parts.iter().map(|part| part.path.as_str()).collect();
    assert_eq!(paths, ["café.py", "gone.py", "new name.py", "x b/y.py"]);
    let joined: String = parts.iter().map(|part| part.text.as_str()).collect();
    assert_eq!(joined, diff);
}
