//! Jupyter notebooks, in which only the source of code cells is code.

use serde_json::{Value, json};

use crate::support::{Repo, column, days_ago};

const PATH: &str = "src/totals.ipynb";

/// A notebook whose outputs, counts and ids all depend on `run`.
fn notebook(total: u32, run: usize) -> Value {
    let output = |lines: usize| json!([{"output_type": "stream", "text": vec!["line\n"; lines]}]);
    json!({
        "cells": [
            {"cell_type": "markdown", "id": format!("a{run}"), "source": ["The totals"]},
            {
                "cell_type": "code",
                "execution_count": run,
                "outputs": output(40 * (run % 2)),
                "source": ["import math\n", "%matplotlib inline\n", "!pip install pay"],
            },
            {
                "cell_type": "code",
                "execution_count": run + 1,
                "outputs": output(40 * (1 - run % 2)),
                "source": ["def total():\n", format!("    return {total} + len(\"é\")")],
            },
        ],
        "metadata": {"language_info": {"name": "python", "version": format!("3.{run}")}},
        "nbformat": 4,
    })
}

fn saved(notebook: &Value) -> String {
    serde_json::to_string_pretty(notebook).unwrap()
}

fn fixed(before: &str, after: &str) -> Repo {
    Repo::new()
        .commit(days_ago(9), "Add the totals", PATH, before)
        .commit(days_ago(0), "fix: wrong total", PATH, after)
}

#[test]
fn a_notebook_that_was_only_run_again_or_reworded_has_no_fix() {
    let before = saved(&notebook(41, 1));
    let mut as_one_string = notebook(41, 2);
    as_one_string["cells"][2]["source"] = json!("def total():\n    return 41 + len(\"é\")");
    for after in [
        saved(&notebook(41, 2)),
        before.replace("The totals", "The sums"),
        before.replace('é', "\\u00e9"),
        saved(&as_one_string),
        notebook(41, 2).to_string(),
    ] {
        assert_eq!(fixed(&before, &after).fix_count(PATH), 0, "{after}");
    }
}

#[test]
fn a_fix_in_a_cell_counts_for_its_function_on_the_line_of_the_file() {
    let mut large = notebook(42, 2);
    large["cells"][1]["outputs"] = json!([{"data": {"image/png": "A".repeat(3 << 20)}}]);
    let after = saved(&large);
    let repo = fixed(&saved(&notebook(41, 1)), &after);
    assert_eq!(repo.function_counts(PATH), ["total: 1"]);
    let line = after.lines().position(|line| line.contains("def total"));
    let shown = repo.json(&["show", PATH]);
    assert_eq!(
        column(&shown["symbols"], "line"),
        [(line.unwrap() + 1).to_string()]
    );

    large["cells"][1]["execution_count"] = json!(7);
    let repo = repo.commit(days_ago(0), "fix: stale output", PATH, &saved(&large));
    assert_eq!(repo.fix_count(PATH), 1);
}

#[test]
fn running_a_notebook_again_overlaps_no_fix() {
    let repo = fixed(&saved(&notebook(41, 1)), &saved(&notebook(42, 2)));
    repo.write(PATH, saved(&notebook(42, 3)));
    assert_eq!(repo.run(&["change", "--fail-on", "overlap"]).code, 0);
    repo.write(PATH, saved(&notebook(41, 3)));
    assert_eq!(repo.json(&["change"])["files"][0]["overlap_lines"], 1);
}

#[test]
fn a_notebook_on_one_line_in_another_language_or_damaged_says_that_it_has_file_level_numbers() {
    let before = notebook(41, 1);
    for before in [
        before.to_string(),
        saved(&before).replace("python", "R"),
        format!("<<<<<<< ours\n{}", saved(&before)),
    ] {
        let shown = fixed(&before, &before.replace("41", "42")).json(&["show", PATH]);
        assert_eq!(shown["fix_count"], 1);
        assert_eq!(shown["granularity"], "file");
        let note = shown["note"].as_str().unwrap();
        assert!(
            note.starts_with("File-level numbers only: the notebook"),
            "{note}"
        );
    }
}
