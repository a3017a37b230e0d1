//! Release notes as evidence: their forms, their rank, and the references that are no evidence.

use crate::support::{Repo, column, days_ago, fixed_on};

const SILENT: &str = "Round half up (#12)";
const SYMPTOM: &str = "Avoid a crash on empty carts (#13)";

/// A commit whose message says nothing, and one that names a symptom.
fn shop() -> Repo {
    fixed_on(&[]).settling(SILENT).settling(SYMPTOM)
}

/// The candidates while the head holds these notes.
fn candidates_with(repo: &Repo, path: &str, notes: &str) -> Vec<String> {
    let repo = repo.clone().commit(days_ago(1), "Release", path, notes);
    let candidates = repo.candidates();
    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    candidates
}

#[test]
fn fixed_makes_a_candidate_and_added_overrules_a_symptom_in_every_markup() {
    let repo = shop();
    assert_eq!(repo.candidates(), [SYMPTOM]);
    let link = "https://github.com/shop/pay";
    let hash = &repo.hash("HEAD~")[..7];
    for (path, notes) in [
        (
            "CHANGELOG.md",
            "# Log\n## [1.1]\n### Added\n- Carts (#13)\n### Fixed\n#### API\n- Totals\n  (#12)\n",
        ),
        (
            "docs/changes.rst",
            "1.1\r\n===\r\nFeatures\r\n----\r\n- Carts :pr:`13`\r\n\r\n\
             Bug fixes\r\n----\r\n- Totals. :pr:`12`\r\n",
        ),
        (
            "NEWS",
            "Version 1.1\n\nNew:\n * #13 Carts\n\nBug fixes\n * #12 Totals\n",
        ),
        (
            "History.txt",
            "1.1\n\n* Features:\n  * Carts, PR 13\n* Fixes:\n  * GH-12\n",
        ),
        (
            "release-notes/1.1.md",
            &format!(
                "**Features**\n* Carts by @ann in {link}/pull/13\n\n\
                 **🐛 Bug Fixes**\n* Totals ([{hash}]({link}/commit/{hash}))\n"
            ),
        ),
        (
            "CHANGES.md",
            "## 1.1\n- [FEATURE] Carts #13\n- Fixed totals, broken since #13 (#12)\n",
        ),
    ] {
        assert_eq!(candidates_with(&repo, path, notes), [SILENT], "{notes}");
    }
}

#[test]
fn a_fragment_gives_its_kind_in_its_name() {
    let repo = shop();
    for (path, notes) in [
        ("changelog/12.bugfix.rst", "Totals are rounded."),
        ("newsfragments/12.bugfix", "Totals are rounded."),
        ("changelog.d/fixed/12.md", "Totals are rounded."),
        ("changelog/fix_totals.md", "* #12: Round totals."),
    ] {
        assert_eq!(
            candidates_with(&repo, path, notes),
            [SILENT, SYMPTOM],
            "{path}"
        );
    }
    assert!(candidates_with(&repo, "news/13.feature.md", "Carts.").is_empty());
    assert_eq!(
        candidates_with(&repo, "news/12.doc.md", "Fixed totals."),
        [SYMPTOM]
    );
}

#[test]
fn a_cause_a_mixed_section_or_another_project_is_no_evidence() {
    let repo = shop().with_git(&["remote", "add", "origin", "git@github.com:shop/pay.git"]);
    for notes in [
        "### Fixed\n- A crash introduced in #12 (#40)",
        "### Fixed\n- A crash, caused by PR [#12](https://github.com/shop/pay/pull/12)",
        "### Fixed\n- Totals (#40), a regression of the rewrite (#12)",
        "## 1.2\n### Fixed\n- Rounding (#12) of refunds\n## 1.1\n### Added\n- Rounding (#12)",
        "### Fixes and improvements\n- Rounding (#12)\n- Carts (#13)",
        "### Known bugs\n- Rounding (#12)",
        "### Documentation fixes\n- Rounding (#12)",
        "## 1.2\n### Fixed\n- Totals\n## 1.1\n- Rounding (#12)",
        "## What's new\n- Carts (#13)\n- Fixed a typo (#12)",
        "### Fixed\n- Totals, other/money#12 and [#12](https://github.com/other/money/pull/12)",
        "### Fixed\n<!--\n- Like this (#12)\n-->\n- Totals (#120)\n\n[#12]: https://example.com",
    ] {
        assert_eq!(
            candidates_with(&repo, "CHANGELOG.md", notes),
            [SYMPTOM],
            "{notes}"
        );
    }
    for path in [
        "vendor/money/CHANGELOG.md",
        "packages/cart/CHANGELOG.md",
        "changes.py",
    ] {
        let candidates = candidates_with(&repo, path, "### Fixed\n- Totals (#12)");
        assert_eq!(candidates, [SYMPTOM], "{path}");
    }
}

#[test]
fn a_package_has_notes_of_its_own() {
    let repo = Repo::new()
        .commit(days_ago(9), "Add", "packages/pay/src/a.py", "a = 1\n")
        .commit(days_ago(8), SILENT, "packages/pay/src/a.py", "a = 2\n");
    let notes = "### Fixed\n- Totals (#12)";
    assert_eq!(
        candidates_with(&repo, "packages/pay/docs/NEWS.md", notes),
        [SILENT]
    );
}

#[test]
fn a_merge_request_is_not_the_issue_of_the_same_number() {
    let repo = fixed_on(&[]).settling("Round half up\n\nSee merge request shop/pay!12");
    assert!(candidates_with(&repo, "NEWS", "Fixes:\n- Totals (#12)").is_empty());
    assert_eq!(
        candidates_with(&repo, "NEWS", "Fixes:\n- Totals (!12)"),
        ["Round half up"]
    );
}

#[test]
fn a_plain_fix_and_the_tracker_outrank_the_notes() {
    let repo = fixed_on(&[])
        .settling("Fix the total (#1)")
        .settling("PAY-1 Round half up (#2)")
        .settling("PAY-2 Round refunds (#3)")
        .settling("fix(deps): update all dependencies (#4)");
    repo.write(".fixlens.toml", "[tracker]\nexport = 'tickets.csv'");
    repo.write("tickets.csv", "Key,Type\nPAY-1,Bug\nPAY-2,Task\n");
    let notes = "### Added\n- #1\n- #2\n### Fixed\n- #3\n- #4\n";
    assert_eq!(
        candidates_with(&repo, "CHANGELOG.md", notes),
        ["Fix the total (#1)", "PAY-1 Round half up (#2)"]
    );
}

#[test]
fn a_listed_pull_request_counts_on_every_surface_once_the_notes_are_committed() {
    let repo = fixed_on(&[]).pull_request(
        "rounding",
        &["Round half up"],
        "Merge pull request #12 from ann/rounding\n\nRounding",
    );
    repo.write("CHANGELOG.md", "## 1.1\n### Fixed\n- Totals (#12)\n");
    assert_eq!(repo.fix_count("pay.py"), 0);

    let repo = repo.commit_files(days_ago(1), "Release 1.1", &[]);
    assert_eq!(repo.function_counts("pay.py"), ["settle: 1"]);
    assert!(
        repo.text(&["explain", "rounding"])
            .contains("the release notes list #12 as a fix (CHANGELOG.md:3)")
    );
    let systems = repo.json(&["systems"]);
    assert_eq!(
        column(&systems["systems"][0]["fixes"], "commit"),
        [repo.hash("HEAD~")]
    );
}

#[test]
fn an_entry_that_only_lies_near_fixes_is_none() {
    let repo = shop();
    for (path, notes) in [
        (
            "CHANGELOG.md",
            "## Features\n### Security\n- Rounding (#12)\n",
        ),
        (
            "NEWS",
            "Fixes:\n * Carts\n\nVersion 1.2 - May 3, 2024\n * Rounding (#12)\n",
        ),
        ("changelog.d/fix-http-12.md", "Totals\n"),
    ] {
        assert_eq!(candidates_with(&repo, path, notes), [SYMPTOM], "{path}");
    }
}

#[test]
fn a_fixed_issue_makes_no_fix_of_a_feature_or_of_an_azure_request_of_its_number() {
    let repo = fixed_on(&[])
        .settling("feat: add retries\n\nRefs #12")
        .settling("Merged PR 12: Round half up");
    let found = candidates_with(&repo, "CHANGELOG.md", "## Fixed\n- Totals (#12)\n");
    assert_eq!(found, [""; 0]);
}
