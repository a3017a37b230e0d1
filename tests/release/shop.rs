//! A repository whose history fills every list of every answer.
//!
//! Its dates are fixed, so its hashes are the same in every run. Pinned configs name them, so a
//! later release may add commits only at the end.

use crate::hook;
use crate::support::Repo;

pub const PAY: &str = "src/billing/pay.py";
/// The time of day 0, in September 2020.
const END: i64 = 1_600_000_000;

const LEAK: &str = "def read(path):\n    file = open(path)\n    return file.read()\n";
const NO_LEAK: &str = "def read(path):\n    with open(path) as file:\n        return file.read()\n";
const SWALLOWS: &str = "def work():\n    try:\n        run()\n    except:\n        pass\n";
const RAISES: &str =
    "def work():\n    try:\n        run()\n    except OSError:\n        log()\n        raise\n";

pub fn repository() -> Repo {
    let mut repo = Repo::new();
    repo.git(&["remote", "add", "origin", "https://github.com/example/shop"]);
    repo.write("pyproject.toml", "[tool.ruff.lint]\nselect = [\"E722\"]\n");
    repo.write("src/files/left.py", LEAK);
    repo.write("src/web/page.py", function("page", 0));
    repo.write("src/web/menu.py", function("menu", 0));
    repo.write("src/web/style.lisp", "(width 0)\n");
    write_billing(&repo, 0);
    for number in 0..3 {
        repo.write(&format!("src/files/read{number}.py"), LEAK);
        repo.write(&format!("src/jobs/job{number}.py"), SWALLOWS);
    }
    repo = commit(repo, 500, "Start");

    // A bug magnet with a partner and a test, fixed before the window too.
    for day in [300, 250, 200, 150, 40, 30, 20, 10, 5] {
        write_billing(&repo, day);
        let message = format!(
            "fix: crash on a wrong total (#{day})\n\nTotals must be rounded before they are \
             cached, because the ledger compares them exactly.\n\nFixes #1{day}"
        );
        repo = commit(repo, day, &message);
    }

    // Two causes that recur, of which the linter checks only the second.
    for number in 0..3 {
        repo.write(&format!("src/files/read{number}.py"), NO_LEAK);
        repo = commit(repo, 4, &format!("fix: crash on leaked file {number}"));
        repo.write(&format!("src/jobs/job{number}.py"), RAISES);
        repo = commit(repo, 4, &format!("fix: lost error {number}"));
    }

    // A change that a later fix names. One file of that fix has no grammar.
    repo.write("src/web/page.py", function("page", 1));
    repo.write("src/web/menu.py", function("menu", 1));
    repo = commit(repo, 3, "Add a banner").with_git(&["tag", "banner"]);
    repo.write("src/web/page.py", function("page", 2));
    repo.write("src/web/style.lisp", "(width 1)\n");
    let message = format!("fix: blank page\n\nBroken by {}.", repo.hash("banner"));
    commit(repo, 2, &message)
}

/// Stages a change that renames the bug magnet, undoes its last fix and leaves its partner out.
pub fn stage_a_change(repo: &Repo) {
    repo.git(&["mv", PAY, "src/billing/payment.py"]);
    repo.write("src/billing/payment.py", function("settle", 1));
    repo.git(&["add", "-A"]);
}

/// Leaves a record for each agent in the folder `data` beside the repository.
pub fn make_the_hook_speak(repo: &Repo) {
    repo.text(&["index", "--as-of", "tip"]);
    for agent in ["claude", "codex"] {
        let event = hook::edit(repo, "one", PAY);
        assert_ne!(hook::said(repo, &[agent, "--as-of", "tip"], &event), "");
    }
}

fn commit(repo: Repo, days_before_end: i64, message: &str) -> Repo {
    repo.commit_files(END - days_before_end * 86_400, message, &[])
}

fn write_billing(repo: &Repo, version: i64) {
    repo.write(PAY, function("settle", version));
    repo.write("src/ledger/book.py", function("enter", version));
    repo.write(
        "tests/test_pay.py",
        format!("def test_settle():\n    assert settle(0) == {version}\n"),
    );
}

/// A function with enough branches to count as complex.
fn function(name: &str, version: i64) -> String {
    let branches = "    if total:\n        total = step(total)\n".repeat(12);
    format!("def {name}(total):\n{branches}    return total + {version}\n")
}
