//! Fixes that a merge drops, and the manual's hooks under a real `git commit`.

use serde_json::json;

use crate::support::{Repo, column, days_ago};
use crate::undo_gate::{BROKEN, fix, gate, unfixed, with_guard};

/// The branch `with` has the fix. `without` has an edit just beside it, so the two conflict.
fn forked(with: &str, without: &str) -> Repo {
    let repo = unfixed().with_git(&["branch", "topic"]);
    fix(repo.switch(with), 30)
        .switch(without)
        .commit(days_ago(20), "Trace payments", "pay.py", &traced(BROKEN))
        .switch("topic")
}

fn traced(text: &str) -> String {
    text.replace("log(due)", "trace(due)")
}

/// Merges main into the checked-out branch, and stages `resolution` for the conflict.
fn resolve(repo: &Repo, resolution: &str) {
    let merge = repo.program("git").args(["merge", "main"]).output();
    assert_eq!(merge.unwrap().status.code(), Some(1));
    assert_eq!(gate(repo, &["--staged"]), 0, "nothing is resolved yet");
    repo.write("pay.py", resolution);
    repo.git(&["add", "pay.py"]);
}

#[test]
fn a_resolution_that_drops_a_fix_of_either_side_is_caught() {
    for [with, without] in [["main", "topic"], ["topic", "main"]] {
        let repo = forked(with, without);
        let fix = repo.hash(with);
        resolve(&repo, &traced(BROKEN));
        for arguments in [&["change"][..], &["change", "--staged"]] {
            let review = repo.json(arguments);
            assert_eq!(column(&review["undone"], "commit"), [&*fix], "{with}");
            assert_eq!(column(&review["files"], "path"), ["pay.py"], "{with}");
        }

        let repo = repo.commit_files(days_ago(10), "Merge branch 'main' into topic", &[]);
        let merge = repo.hash("HEAD");
        let repo = repo.commit(days_ago(9), "Add notes", "notes.txt", "x\n");
        for range in ["HEAD^", "main..topic", "main~..topic"] {
            let undone = &repo.json(&["change", range])["undone"];
            assert_eq!(column(undone, "commit"), [&*fix], "{with} {range}");
            assert_eq!(undone[0]["dropped_by"], merge);
        }
        let repo = repo.commit(days_ago(8), "Restore", "pay.py", &traced(&with_guard()));
        assert_eq!(gate(&repo, &["main~..topic"]), 0, "{with}");
    }
}

#[test]
fn a_resolution_that_keeps_both_sides_passes() {
    for [with, without] in [["main", "topic"], ["topic", "main"]] {
        let repo = forked(with, without);
        resolve(&repo, &traced(&with_guard()));
        assert_eq!(gate(&repo, &["--staged"]), 0, "{with}");
        repo.git(&["commit", "--no-edit"]);
        assert_eq!(gate(&repo, &["HEAD"]), 0, "{with}");
    }
}

#[test]
fn what_the_other_side_brings_is_not_the_change() {
    let repo = fix(unfixed(), 30)
        .branch("topic")
        .commit(
            days_ago(9),
            "Round",
            "pay.py",
            &with_guard().replace("return due", "return 0"),
        )
        .switch("main")
        .commit(days_ago(8), "Drop the floor", "pay.py", BROKEN)
        .switch("topic")
        .with_git(&["merge", "--no-commit", "main"]);
    for arguments in [&["change"][..], &["change", "--staged"]] {
        let review = repo.json(arguments);
        assert_eq!(review["files"], json!([]));
        assert_eq!(review["undone"], json!([]));
    }

    let merged = std::fs::read_to_string(repo.root.join("pay.py")).unwrap();
    repo.write("pay.py", merged.replace("return 0", "return 1"));
    let review = repo.json(&["change"]);
    assert_eq!(review["files_changed"], 1);
    assert_eq!(review["overlap_lines"], 0);
    assert_eq!(review["undone"], json!([]));
}

#[test]
fn a_merge_does_not_drop_what_its_first_parent_reverted() {
    let repo = fix(unfixed(), 30)
        .branch("topic")
        .commit(
            days_ago(9),
            "Round",
            "pay.py",
            &with_guard().replace("return due", "return 0"),
        )
        .switch("main")
        .with_git(&["revert", "--no-edit", "HEAD"])
        .with_git(&["merge", "--no-commit", "topic"]);
    let edited = BROKEN.replace("return due", "return 1");
    let repo = repo.commit(days_ago(0), "Merge branch 'topic'", "pay.py", &edited);
    assert_eq!(repo.json(&["change", "HEAD"])["undone"], json!([]));
}

#[cfg(unix)]
mod hooks {
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use super::*;
    use crate::support::{Ran, feed};

    /// Installs the first script that the manual gives after it names the hook's file.
    fn install(repo: &Repo, hook: &str) {
        let file = format!(".git/hooks/{hook}");
        let manual = include_str!("../docs/review.md");
        let (_, rest) = manual.split_once(&format!("`{file}`")).unwrap();
        let (_, rest) = rest.split_once("```sh\n").unwrap();
        let (script, _) = rest.split_once("```").unwrap();
        repo.write(&file, script);
        let executable = PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(repo.root.join(file), executable).unwrap();
    }

    fn commit(repo: &Repo, arguments: &[&str]) -> Ran {
        let folder = Path::new(env!("CARGO_BIN_EXE_fixlens")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut git = repo.program("git");
        feed(git.env("PATH", path).arg("commit").args(arguments), "")
    }

    #[test]
    fn each_hook_stops_an_undo_and_its_advice_works() {
        for hook in ["commit-msg", "pre-commit"] {
            let repo = fix(unfixed(), 215);
            let trailer = format!("Undoes: {}", &repo.hash("HEAD")[..10]);
            install(&repo, hook);
            repo.write("pay.py", traced(&with_guard()));
            assert_eq!(commit(&repo, &["-am", "Trace"]).code, 0);

            repo.write("pay.py", traced(BROKEN));
            let refused = commit(&repo, &["-am", "Simplify"]);
            assert_eq!(refused.code, 1, "{hook}");
            let mut arguments = vec!["-am", "Simplify", "--trailer", &trailer];
            assert!(refused.stderr.contains(&format!("--trailer \"{trailer}\"")));
            if refused.stderr.contains("--no-verify") {
                assert_eq!(hook, "pre-commit");
                arguments.push("--no-verify");
            }
            assert_eq!(commit(&repo, &arguments).code, 0, "{hook}");
            assert_eq!(gate(&repo, &["HEAD"]), 0);
        }
    }

    #[test]
    fn a_wrong_hash_in_the_message_is_named_and_a_comment_is_not_read() {
        let repo = fix(unfixed(), 30);
        install(&repo, "commit-msg");
        repo.write("pay.py", BROKEN);
        let refused = commit(&repo, &["-am", "Simplify\n\nUndoes: 0123456789"]);
        assert!(refused.stderr.contains("no commit is named 0123456789"));
        let commented = format!("Simplify\n\n# This reverts commit {}.", repo.hash("HEAD"));
        assert_eq!(commit(&repo, &["-am", &commented]).code, 1);
    }

    #[test]
    fn each_hook_judges_the_resolution_of_a_merge() {
        for hook in ["commit-msg", "pre-commit"] {
            let repo = forked("main", "topic");
            install(&repo, hook);
            resolve(&repo, &traced(BROKEN));
            let refused = commit(&repo, &["--no-edit"]);
            assert!(refused.stderr.contains("--fail-on undo"), "{hook}");
            assert_eq!(refused.code, 1);
            repo.write("pay.py", traced(&with_guard()));
            assert_eq!(commit(&repo, &["-a", "--no-edit"]).code, 0, "{hook}");
        }
    }

    #[test]
    fn an_amend_is_compared_with_the_commit_that_it_replaces() {
        let repo = fix(unfixed(), 30).commit(days_ago(1), "Simplify", "pay.py", BROKEN);
        install(&repo, "commit-msg");
        assert_eq!(gate(&repo, &["--staged", "--rev", "HEAD^"]), 1);
        assert_eq!(commit(&repo, &["--amend", "-m", "Shorten"]).code, 0);

        repo.git(&["reset", "-q", "--hard", "HEAD^"]);
        repo.write("pay.py", BROKEN);
        assert_eq!(commit(&repo, &["-a", "--amend", "--no-edit"]).code, 1);
    }
}
