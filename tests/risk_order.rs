//! What leads the ranking, and what is kept out of churn and coupling.

use serde_json::json;

use crate::risk::function;
use crate::support::{Repo, column, days_ago};

fn ranked_paths(repo: &Repo, by: &str) -> Vec<String> {
    column(&repo.json(&["risk", "--by", by])["entries"], "path")
}

#[test]
fn with_the_same_fixes_more_signals_lead() {
    let mut repo = Repo::new()
        .commit(days_ago(400), "Add", "long.py", &function("long", 24, 0))
        .commit(days_ago(400), "Add", "pair.py", &function("pair", 0, 0))
        .commit(days_ago(170), "Add", "short.py", &function("short", 2, 0));
    repo.git_at(
        days_ago(170),
        &[
            "commit",
            "--allow-empty",
            "-m",
            "Start",
            "--author",
            "Other <o@example.com>",
        ],
    );
    for day in [160, 150, 140, 130] {
        let long = function("long", 24, day);
        let pair = function("pair", 0, day);
        let files = [("long.py", &long[..]), ("pair.py", &pair[..])];
        repo = repo.commit_files(days_ago(day), "fix: wrong total", &files);
    }
    // The short function has everything else on its side: it is newer, and was fixed later.
    for day in [4, 3, 2, 1] {
        let short = function("short", 2, day);
        repo = repo.commit(days_ago(day), "fix: wrong answer", "short.py", &short);
    }
    assert_eq!(
        repo.json(&["risk"])["entries"][0]["fired"],
        json!(["fixes", "churn", "complexity", "coupling", "ownership"])
    );
    for by in ["symbol", "file"] {
        assert_eq!(ranked_paths(&repo, by), ["long.py", "pair.py", "short.py"]);
    }
}

/// `busy.py` and `twin.py` are complex, coupled and often changed. Only `frail.py` was fixed.
fn busy_and_frail() -> Repo {
    let mut repo = Repo::new().edit(400, "Add a module", &["frail.py"]);
    repo = repo.edit_on(&[350, 340, 330], "fix: crash on zero", &["frail.py"]);
    for day in (200..208).rev() {
        let busy = function("busy", 450, day);
        let twin = function("twin", 30, day);
        let files = [("busy.py", &busy[..]), ("twin.py", &twin[..])];
        repo = repo.commit_files(days_ago(day), "Add an option", &files);
    }
    repo
}

#[test]
fn code_that_was_never_fixed_follows_code_that_keeps_breaking() {
    let repo = busy_and_frail();
    for by in ["symbol", "file"] {
        let risk = repo.json(&["risk", "--by", by, "--as-of", "tip"]);
        let entries = &risk["entries"];
        assert_eq!(entries[0]["path"], "frail.py");
        assert_eq!(
            entries[1]["fired"],
            json!(["churn", "complexity", "coupling"])
        );
        assert!(entries[0]["score"].as_f64().unwrap() > 50.0);
        assert!(entries[1]["score"].as_f64().unwrap() < 50.0);
    }
}

#[test]
fn a_backtest_ranks_as_risk_does() {
    let repo = busy_and_frail().edit(20, "fix: crash on one", &["frail.py"]);
    let test = repo.json(&["backtest", "--cut", "HEAD~1"]);
    // The top tenth of three files is 0.3 of the first, which holds the one later fix.
    assert_eq!(test["rankings"][0]["top_files"], 0.3);
}

/// Four commits with this subject write `template` to two files, with `№` counting up.
fn bumped(subject: &str, extension: &str, template: &str) -> Repo {
    let mut repo = Repo::new();
    for number in 1..=4 {
        let content = template.replace('№', &number.to_string()) + "\n";
        repo.write(&format!("about.{extension}"), &content);
        repo.write(&format!("app.{extension}"), &content);
        repo = repo.commit_files(days_ago(50 - number), subject, &[]);
    }
    repo
}

fn listed_by(repo: &Repo, signal: &str) -> usize {
    let risk = repo.json(&["risk", "--by", "file", "--signal", signal]);
    risk["entries"].as_array().unwrap().len()
}

#[test]
fn a_release_is_known_by_what_it_changes() {
    let bumps = [
        ("rb", "STRING = '1.88.№'"),
        ("py", "__version__ = '1.№'\nversion_info = (1, №, 0)"),
        ("py", "def current():\n    return \"2.0.№rc1\""),
        (
            "h",
            "#define APP_VERSION_NUM 0x0007040№\n#define APP_MINOR №",
        ),
        (
            "go",
            "package app\nconst AppVersion = \"1.№\" // Set by hand.",
        ),
        ("rs", "pub const VERSION: &str = \"0.№\";"),
    ];
    for (extension, template) in bumps {
        let repo = bumped("Ship it", extension, template);
        assert_eq!(listed_by(&repo, "churn"), 0, "{template}");
        assert_eq!(listed_by(&repo, "coupling"), 0, "{template}");
    }
    let other_changes = [
        "TIMEOUT = 1.№",
        "HOST = '10.0.0.№'",
        "conversion = №",
        "PATCH_SIZE = №",
        "is_new = version >= '1.2.№'",
        "version = parse(text, №)",
        "VERSION = '1.2.№'\nRETRIES = №",
    ];
    for template in other_changes {
        let repo = bumped("Ship it", "py", template);
        assert_eq!(listed_by(&repo, "churn"), 2, "{template}");
        assert_eq!(listed_by(&repo, "coupling"), 2, "{template}");
    }
}

#[test]
fn a_release_is_known_by_its_subject() {
    let releases = [
        "v1.2.3",
        "Cut 1.89",
        "release: plugin-legacy@8.2.3",
        "chore(release): 1.2.0 [skip ci]",
        "Prepare release version 9.1.0 (#14589)",
        "Bump version: 1.1.0 → 1.2.0",
        "Version bump",
    ];
    for subject in releases {
        let repo = bumped(subject, "py", "BUILD = №");
        assert_eq!(listed_by(&repo, "churn"), 0, "{subject}");
    }
    for subject in [
        "Release the lock",
        "Bump serde to 1.2",
        "Support version 1.2",
    ] {
        let repo = bumped(subject, "py", "BUILD = №");
        assert_eq!(listed_by(&repo, "churn"), 2, "{subject}");
    }
}

#[test]
fn releases_make_no_missing_partner_and_no_change_count() {
    for (template, partners, changes) in [("VERSION = '1.№'", 0, 0), ("LIMIT = №", 1, 3)] {
        let repo = bumped("Ship it", "py", template);
        assert_eq!(repo.json(&["show", "app.py"])["change_count"], changes);
        repo.write("app.py", "def run():\n    return 1\n");
        let change = repo.json(&["change"]);
        assert_eq!(
            change["missing_partners"].as_array().unwrap().len(),
            partners
        );
    }
}

#[test]
fn sweeps_are_no_churn() {
    let names: Vec<String> = (0..21).map(|number| format!("part{number}.py")).collect();
    let paths: Vec<&str> = names.iter().map(String::as_str).collect();
    let repo = Repo::new()
        .edit_on(&[50, 40, 30, 20], "Rename a helper", &paths)
        .edit(10, "Add a step", &["part3.py"]);
    for by in ["symbol", "file"] {
        let risk = repo.json(&["risk", "--signal", "churn", "--by", by]);
        assert_eq!(column(&risk["entries"], "why"), ["1 change"]);
    }
}

#[test]
fn nobody_becomes_inactive_because_the_history_is_quiet() {
    let repo = Repo::new().edit_on(&[140, 130, 120], "Add a step", &["pay.py"]);
    let owners = repo.json(&["risk", "--signal", "ownership"]);
    let ownership = &owners["entries"][0]["signals"]["ownership"];
    assert_eq!(ownership["main_author_active"], true);
}
