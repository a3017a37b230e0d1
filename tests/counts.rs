//! Counts, mass, the magnet, the window and the line.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago, feed, fixed_on};

#[test]
fn the_line_gives_count_recency_magnet_and_function() {
    let shown = fixed_on(&[40, 30, 20, 16, 14]).json(&["show", "pay.py"]);
    let line = "pay.py has been bug-fixed 5x in the last 6 months, last 2 weeks ago (bug magnet); mostly in settle.";
    assert_eq!(
        (
            &shown["line"],
            &shown["last_fix_days_ago"],
            &shown["schema"]
        ),
        (&json!(line), &json!(14), &json!(1))
    );
}

#[test]
fn three_fixes_today_are_a_magnet_and_three_across_two_weeks_are_not() {
    let numbers = |days: &[i64]| {
        let shown = fixed_on(days).json(&["show", "pay.py"]);
        (
            (shown["fix_mass"].as_f64().unwrap() * 100.0).round(),
            shown["bug_magnet"] == true,
        )
    };
    assert_eq!(numbers(&[0, 0, 0]), (300.0, true));
    assert_eq!(numbers(&[14, 7, 0]), (285.0, false));
    assert_eq!(numbers(&[90]), (50.0, false));
}

#[test]
fn a_file_with_no_fix_in_the_window_is_silent() {
    let repo =
        fixed_on(&[300, 290, 181]).commit(days_ago(1), "Add a readme", "README.md", "Billing");
    let shown = repo.json(&["show", "pay.py"]);
    assert_eq!(
        (&shown["fix_count"], &shown["line"], &shown["bug_magnet"]),
        (&json!(0), &Value::Null, &json!(false))
    );
    assert_eq!(
        repo.text(&[]),
        "No counted fix in this repository in the last 6 months.\n"
    );
    assert_eq!(
        repo.json(&["show", "pay.py", "--window", "295"])["fix_count"],
        2
    );
    assert_eq!(
        repo.json(&["history", "pay.py", "--all"])["commits"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn a_dormant_repository_points_to_as_of_tip() {
    let repo = fixed_on(&[300, 290]);
    assert!(repo.text(&["top"]).contains("--as-of tip"));
    let date = fixlens::model::date(days_ago(290));
    let line = format!(
        "pay.py has been bug-fixed 2x in the last 6 months, last on {date}; mostly in settle, as of {date}."
    );
    assert_eq!(
        repo.json(&["--as-of", "tip", "show", "pay.py"])["line"],
        line
    );
    assert!(
        feed(
            repo.fixlens(&["show", "pay.py"])
                .env("FIXLENS_AS_OF", "tip"),
            ""
        )
        .stdout
        .starts_with(&line)
    );
}

#[test]
fn a_date_leaves_later_commits_out_and_a_future_commit_has_age_zero() {
    let repo = fixed_on(&[30, 10, -5]);
    assert_eq!(repo.json(&["show", "pay.py"])["last_fix_days_ago"], 0);
    let then = repo.json(&[
        "show",
        "pay.py",
        "--as-of",
        &fixlens::model::date(days_ago(20)),
    ]);
    assert_eq!(
        (&then["fix_count"], &then["last_fix_days_ago"]),
        (&json!(1), &json!(10))
    );
}

#[test]
fn only_product_code_counts_but_every_candidate_is_raw() {
    let repo = fixed_on(&[30])
        .commit(
            days_ago(9),
            "fix: crash in settle",
            "pay.py",
            "def settle(total):\n    # Why.\n    return total + 1\n",
        )
        .commit(
            days_ago(8),
            "fix: missing tax",
            "tax.py",
            "def tax():\n    return 1\n",
        );
    let counts = |path| {
        ["fix_count", "raw_fix_count"].map(|field| repo.json(&["show", path])[field].clone())
    };
    assert_eq!(counts("pay.py"), [1, 2]);
    assert_eq!(
        counts("tax.py"),
        [0, 1],
        "a file that a fix creates was never broken"
    );
}

#[test]
fn a_fix_on_a_side_branch_follows_a_rename_made_meanwhile() {
    let repo = fixed_on(&[])
        .branch("topic")
        .commit(
            days_ago(5),
            "fix: wrong total",
            "pay.py",
            "def settle(total):\n    return total + 1\n",
        )
        .switch("main")
        .with_git(&["mv", "pay.py", "billing.py"])
        .commit_files(days_ago(9), "Rename", &[])
        .merge(days_ago(2), "topic", "Merge branch 'topic'")
        .commit(
            days_ago(1),
            "Add a new pay module",
            "pay.py",
            "def pay():\n    pass\n",
        );
    assert_eq!(
        column(&repo.json(&["top"])["files"], "path"),
        ["billing.py"]
    );
    assert_eq!(repo.function_counts("billing.py"), ["settle: 1"]);
}

#[test]
fn a_file_without_a_grammar_gets_file_level_numbers() {
    let repo = Repo::new()
        .commit(days_ago(20), "Add a query", "due.sql", "select 1;\n")
        .commit(days_ago(10), "fix: wrong rows", "due.sql", "select 2;\n");
    let shown = repo.json(&["show", "due.sql"]);
    assert_eq!(
        (&shown["fix_count"], &shown["granularity"]),
        (&json!(1), &json!("file"))
    );
}

#[test]
fn a_clone_counts_like_its_origin_and_an_unknown_path_is_refused() {
    let clone = fixed_on(&[3, 2]).cloned("clone", &[]);
    assert_eq!(clone.fix_count("pay.py"), 2);
    assert_eq!(
        clone.json(&["show", "pay.py"])["fixes"][0]["commit"],
        clone.hash("HEAD")
    );
    assert!(clone.error(&["show", "nope.py"]).contains("nope.py"));
}

#[test]
fn a_fix_of_the_last_two_days_is_worded_so_that_it_cannot_mislead() {
    let today = fixed_on(&[0]).text(&["show", "pay.py"]);
    assert!(today.contains("6 months, most recently today"), "{today}");
    let yesterday = fixed_on(&[1]).text(&["show", "pay.py"]);
    assert!(yesterday.contains("most recently yesterday"), "{yesterday}");

    let old = fixed_on(&[401, 400]);
    let day = fixlens::model::date(days_ago(400));
    for command in [
        "show pay.py",
        "top",
        "history pay.py",
        "risk",
        "change HEAD",
    ] {
        let args: Vec<&str> = command.split(' ').chain(["--as-of", "tip"]).collect();
        let answer = old.text(&args);
        assert!(answer.contains(&day), "{answer}");
        assert!(!answer.contains("today"), "{answer}");
        assert!(!answer.contains("yesterday"), "{answer}");
    }
}

#[test]
fn a_year_needs_its_four_digits() {
    let repo = fixed_on(&[3]);
    for typed in ["25-12-26", "26-12-2025", "0025-12-26", "25-12-26T10:00:00"] {
        let error = repo.error(&["top", "--as-of", typed]);
        assert!(error.contains("a date such as 2026-03-01"), "{error}");
    }
}
