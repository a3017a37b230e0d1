//! Long pull requests, and the signs by which a long branch is long-lived.

use super::billing;
use crate::support::{Repo, days_ago};

const REQUEST: &str = "Merge pull request #7 from acme/topic";

impl Repo {
    fn padded(mut self, commits: usize, subject: impl Fn(usize) -> String) -> Repo {
        for number in 0..commits {
            self = self.commit_files(days_ago(10), &subject(number), &[]);
        }
        self
    }

    fn fixed_twice(self) -> Repo {
        self.returning("fix: totals", "settle", 1)
            .returning("fix: totals again", "settle", 2)
    }
}

fn thinking(_number: usize) -> String {
    "Think".to_owned()
}

fn long_branch(name: &str) -> Repo {
    billing().branch(name).padded(19, thinking).fixed_twice()
}

#[test]
fn a_long_pull_request_repairs_its_own_file_and_is_one_fix_of_shipped_code() {
    let mut repo = long_branch("topic");
    for version in 0..6 {
        let subject = match version {
            0 => "Add fees",
            _ => "fix: address review",
        };
        let code = format!("def fee():\n    return {version}\n");
        repo = repo.commit(days_ago(10), subject, "fee.py", &code);
    }
    assert_eq!([repo.fix_count("fee.py"), repo.fix_count("pay.py")], [0, 1]);
    let repo = repo.landed(REQUEST);
    assert_eq!([repo.fix_count("fee.py"), repo.fix_count("pay.py")], [0, 1]);

    repo.write(".fixlens.toml", "thresholds.branch_commits = 20");
    assert_eq!([repo.fix_count("fee.py"), repo.fix_count("pay.py")], [5, 2]);
}

#[test]
fn the_title_of_a_long_pull_request_makes_no_commit_a_fix() {
    let repo = billing()
        .branch("topic")
        .padded(20, thinking)
        .returning("wip", "settle", 1)
        .landed(&format!("{REQUEST}\n\nFix totals"));
    assert_eq!(repo.json(&["index"])["candidates"], 0);
    repo.write(".fixlens.toml", "thresholds.branch_commits = 30");
    assert_eq!(repo.fix_count("pay.py"), 1);
}

#[test]
fn a_long_branch_with_a_name_for_integration_is_long_lived() {
    let repo = long_branch("next");
    assert_eq!(repo.fix_count("pay.py"), 2);
    let repo = repo.landed("Merge pull request #7 from acme/next");
    assert_eq!(repo.fix_count("pay.py"), 2);
}

#[test]
fn a_long_branch_that_collects_pull_requests_is_long_lived() {
    let repo = long_branch("topic").padded(3, |number| format!("Tidy up (#1{number})"));
    assert_eq!(repo.landed(REQUEST).fix_count("pay.py"), 2);
}

#[test]
fn a_long_branch_of_many_authors_is_long_lived() {
    let repo = long_branch("topic");
    for name in ["Ann", "Bob", "Cy"] {
        let author = format!("--author={name} <{name}@example.com>");
        repo.git(&["commit", "-q", "--allow-empty", &author, "-m", "Think"]);
    }
    assert_eq!(repo.landed(REQUEST).fix_count("pay.py"), 2);
}

#[test]
fn a_pull_request_that_syncs_another_history_is_long_lived() {
    let repo = long_branch("upstream").switch("main").branch("topic");
    let repo = repo.merge(
        days_ago(10),
        "upstream",
        "Merge ref 'abc1234' from acme/core",
    );
    assert_eq!(repo.landed(REQUEST).fix_count("pay.py"), 2);
}

#[test]
fn months_of_commits_make_a_long_branch_long_lived_unless_it_is_a_pull_request() {
    let repo = billing()
        .branch("topic")
        .commit_files(days_ago(150), "Begin", &[])
        .padded(19, thinking)
        .fixed_twice()
        .landed("Merge branch 'topic'");
    assert_eq!(repo.fix_count("pay.py"), 2);
    repo.git(&["commit", "-q", "--amend", "-m", REQUEST]);
    assert_eq!(repo.fix_count("pay.py"), 1);
}
