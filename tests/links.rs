//! Links to commits, pull requests and issues, from the remote's URL.

use fixlens::analysis::links::{forge_of, links_of_fix};
use fixlens::forge::Forge;
use fixlens::history::{Options, Scope};
use fixlens::ledger::View;

use crate::support::{Repo, days_ago, feed, fixed_on};

#[test]
fn each_forge_has_its_own_addresses_and_none_keeps_credentials() {
    for (remote, request) in [
        (
            "git@github.com:shop/billing.git",
            "https://github.com/shop/billing/pull/7",
        ),
        (
            "git@github.com-work:shop/billing",
            "https://github.com/shop/billing/pull/7",
        ),
        (
            "ssh://git@ssh.github.com:443/shop/billing.git",
            "https://github.com/shop/billing/pull/7",
        ),
        (
            "https://me:p@ss@github.com/shop/billing.git/?token=1",
            "https://github.com/shop/billing/pull/7",
        ),
        (
            "ssh://git@gitlab.example.com:22/a/b/c.git",
            "https://gitlab.example.com/a/b/c/-/merge_requests/7",
        ),
        (
            "https://me@bitbucket.org/shop/billing.git",
            "https://bitbucket.org/shop/billing/pull-requests/7",
        ),
        (
            "https://bitbucket.example.com/scm/a/b.git",
            "https://bitbucket.example.com/projects/a/repos/b/pull-requests/7",
        ),
        (
            "http://gitea.example.com:3000/shop/billing",
            "http://gitea.example.com:3000/shop/billing/pulls/7",
        ),
        (
            "https://github.com/shop/bill%20ing.git",
            "https://github.com/shop/bill%20ing/pull/7",
        ),
        (
            "git@ssh.dev.azure.com:v3/shop/web/billing",
            "https://dev.azure.com/shop/web/_git/billing/pullrequest/7",
        ),
        (
            "shop@vs-ssh.visualstudio.com:v3/shop/My%20Web/billing",
            "https://dev.azure.com/shop/My%20Web/_git/billing/pullrequest/7",
        ),
        (
            "ssh://shop@vs-ssh.visualstudio.com:22/web/_ssh/billing",
            "https://dev.azure.com/shop/web/_git/billing/pullrequest/7",
        ),
        (
            "https://shop@dev.azure.com/shop/web/_git/billing",
            "https://dev.azure.com/shop/web/_git/billing/pullrequest/7",
        ),
        (
            "https://shop.visualstudio.com/web/_git/billing",
            "https://shop.visualstudio.com/web/_git/billing/pullrequest/7",
        ),
        (
            "ssh://code.example.com:22/tfs/all/web/_git/billing",
            "https://code.example.com/tfs/all/web/_git/billing/pullrequest/7",
        ),
        (
            "https://code.example.com/git/scm/a/b.git",
            "https://code.example.com/git/projects/a/repos/b/pull-requests/7",
        ),
        (
            "ssh://git@code.example.com:7999/~ann/b.git",
            "https://code.example.com/users/ann/repos/b/pull-requests/7",
        ),
        (
            "https://gitlab.com/scm/a/b.git",
            "https://gitlab.com/scm/a/b/-/merge_requests/7",
        ),
        (
            "git@codeberg.org:shop/billing.git",
            "https://codeberg.org/shop/billing/pulls/7",
        ),
    ] {
        assert_eq!(Forge::parse(remote).unwrap().pull_request(7).url, request);
    }
}

#[test]
fn paths_and_odd_urls_have_no_links() {
    let odd = [
        "https://me:a/b@example.com/c",
        "https://example.com/a\"><b",
        "javascript://example.com/a",
        "ext::sh -c",
    ];
    for remote in [
        "/srv/billing.git",
        "../a.b/c:d",
        "file:///srv/billing",
        "C:\\billing",
        "",
    ]
    .iter()
    .chain(&odd)
    {
        assert!(Forge::parse(remote).is_none(), "{remote}");
    }
}

/// The addresses of the newest fix's pull request and issues, after the repository's own.
fn references(repo: &Repo, home: &str) -> Vec<String> {
    repo.git(&["remote", "add", "origin", home]);
    let options = Options {
        cache_dir: Some(repo.beside("cache")),
        ..Options::default()
    };
    let view = View::of(Scope::open(&repo.root, &options).unwrap());
    let forge = forge_of(&view.scope).unwrap();
    let links = links_of_fix(Some(&forge), &view.scope, view.fixes().next().unwrap());
    links
        .iter()
        .skip(1)
        .map(|link| link.url.replace(home, ""))
        .collect()
}

#[test]
fn a_squashed_fix_names_its_pull_request_and_issues() {
    let home = "https://github.com/shop/billing";
    let message = format!(
        "fix: crash (#58)\n\n#1 0xdead in main\nLike other/repo#9.\nFixes #56, #57. Closes {home}/issues/3"
    );
    let repo = fixed_on(&[]).commit(
        days_ago(1),
        &message,
        "pay.py",
        "def settle(total):\n    return 1\n",
    );
    assert_eq!(
        references(&repo, home),
        ["/pull/58", "/issues/56", "/issues/57", "/issues/3"]
    );
}

#[test]
fn a_merged_fix_takes_its_request_from_the_merge() {
    let repo = fixed_on(&[])
        .branch("crash")
        .commit(
            days_ago(2),
            "fix: crash (#4)",
            "pay.py",
            "def settle(total):\n    return 1\n",
        )
        .switch("main")
        .merge(
            days_ago(1),
            "crash",
            "Merge branch 'crash' into 'main'\n\nFix crash\n\nSee merge request a/b!4",
        );
    assert_eq!(
        references(&repo, "https://code.example.com/a/b"),
        ["/-/merge_requests/4", "/-/issues/4"]
    );
}

#[test]
fn a_squash_links_to_the_pages_of_the_forge_that_wrote_it() {
    let cases: [(&str, &str, &[&str]); 4] = [
        (
            "https://dev.azure.com/o/p/_git/r",
            "Merged PR 4: fix: crash\n\nRelated work items: #4",
            &[
                "/pullrequest/4",
                "https://dev.azure.com/o/p/_workitems/edit/4",
            ],
        ),
        (
            "https://bitbucket.org/a/b",
            "Merged in crash (pull request #4)\n\nfix: crash",
            &["/pull-requests/4"],
        ),
        (
            "https://code.example.com/a/b",
            "Pull request #4: fix: crash, see #3\n\nMerge in A/b from crash to main",
            &["https://code.example.com/projects/a/repos/b/pull-requests/4"],
        ),
        (
            "https://code.example.com/a/b",
            "fix: crash (#4)\n\nReviewed-on: https://code.example.com/a/b/pulls/4",
            &["/pulls/4"],
        ),
    ];
    for (home, message, expected) in cases {
        let code = "def settle(total):\n    return 1\n";
        let repo = fixed_on(&[]).commit(days_ago(1), message, "pay.py", code);
        assert_eq!(references(&repo, home), expected, "{message}");
    }
}

/// The address that `pr` gives for a squashed pull request, where `gh` cannot be found.
fn request_url(repo: &Repo) -> String {
    let mut command = repo.fixlens(&["pr", "4", "--json"]);
    let ran = feed(command.env("PATH", ""), "");
    let answer: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    answer["url"].as_str().unwrap_or("none").to_owned()
}

#[test]
fn instead_of_applies_from_the_repository_and_from_the_user() {
    let repo = fixed_on(&[])
        .commit(days_ago(1), "Add tax (#4)", "tax.py", "RATE = 1\n")
        .with_git(&["remote", "add", "origin", "work:shop/billing"]);
    assert_eq!(request_url(&repo), "none");

    std::fs::create_dir_all(repo.beside("home")).unwrap();
    repo.git(&[
        "config",
        "--global",
        "url.git@github.com:.insteadOf",
        "work:",
    ]);
    assert_eq!(request_url(&repo), "https://github.com/shop/billing/pull/4");

    repo.git(&[
        "config",
        "url.https://codeberg.org/store/.insteadOf",
        "work:shop/",
    ]);
    assert_eq!(
        request_url(&repo),
        "https://codeberg.org/store/billing/pulls/4"
    );

    repo.git(&["remote", "set-url", "origin", "https://github.com/a/b"]);
    repo.git(&[
        "config",
        "url.https://mirror.example.com/.insteadOf",
        "https://github.com/",
    ]);
    assert_eq!(request_url(&repo), "https://github.com/a/b/pull/4");
}

#[test]
fn a_self_hosted_forge_is_known_by_its_files() {
    let repo = fixed_on(&[])
        .commit(
            days_ago(1),
            "Add checks (!4)",
            ".gitlab-ci.yml",
            "test: {}\n",
        )
        .with_git(&["remote", "add", "origin", "git@code.example.com:a/b.git"]);
    assert_eq!(
        request_url(&repo),
        "https://code.example.com/a/b/-/merge_requests/4"
    );
}
