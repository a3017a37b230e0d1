//! Links to commits, pull requests and issues, from the remote's URL.

use fixlens::analysis::links::{forge_of, links_of_fix};
use fixlens::forge::Forge;
use fixlens::history::{Options, Scope};
use fixlens::ledger::View;

use crate::support::{Repo, days_ago, fixed_on};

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
    let links = links_of_fix(&forge, &view.scope, view.fixes().next().unwrap());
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
