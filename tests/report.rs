//! `fixlens report`: where the page goes, what its data says, and how little it claims of a trend.

use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::Ran;
use crate::support::{Repo, column, days_ago, fixed_on};

/// The data that a page holds.
pub fn data_of(page: &str) -> Value {
    let (_, rest) = page
        .split_once(r#"<script type="application/json" id="data">"#)
        .unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn trend(repo: &Repo) -> String {
    let trend = &repo.json(&["report"])["trend"];
    format!(
        "{}: {}",
        trend["direction"].as_str().unwrap(),
        trend["headline"].as_str().unwrap()
    )
}

/// Adds a change that is no fix on each of these days.
fn with_features(repo: Repo, days: impl Iterator<Item = i64>) -> Repo {
    let repo = repo.commit(days_ago(179), "Add taxes", "tax.py", "RATE = 0\n");
    days.fold(repo, |repo, day| {
        repo.commit(
            days_ago(day),
            "feat: add a rate",
            "tax.py",
            &format!("RATE = {day}\n"),
        )
    })
}

#[test]
fn the_page_has_the_same_path_in_every_build() {
    let repo = fixed_on(&[3, 2]);
    let mut other = repo.fixlens(&["report"]);
    let other = crate::support::feed(other.env("FIXLENS_FAULT", "build:other"), "");
    assert_eq!(other.stdout, repo.text(&["report"]));
}

#[test]
fn the_page_goes_beside_the_index_and_nothing_into_the_repository() {
    let repo = fixed_on(&[3, 2]);
    let printed = repo.text(&["report"]);
    let file = std::path::Path::new(printed.trim_end());
    assert!(file.starts_with(repo.beside("cache")), "{printed}");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");

    let mut json = repo.json(&["report"]);
    assert_eq!(
        json.as_object_mut().unwrap().shift_remove("schema"),
        Some(json!(1))
    );
    assert_eq!(data_of(&std::fs::read_to_string(file).unwrap()), json);
}

#[test]
fn the_page_goes_where_it_is_asked_to() {
    let repo = fixed_on(&[3]);
    repo.text(&["report", "-o", "fixes.html"]);
    assert_eq!(
        std::fs::read_to_string(repo.root.join("fixes.html")).unwrap(),
        repo.text(&["report", "-o", "-"])
    );
    let error = repo.error(&["report", "-o", "nowhere/fixes.html"]);
    assert!(
        error.contains("cannot write") && error.ends_with("choose another file with -o"),
        "{error}"
    );
}

#[cfg(unix)]
#[test]
fn open_hands_the_file_to_the_browser_and_keeps_it_when_there_is_none() {
    let repo = fixed_on(&[3]);
    let open = |browser: &str, file: &str| {
        Ran::from(
            repo.fixlens(&["report", "--open", "-o", file])
                .env("BROWSER", browser)
                .output()
                .unwrap(),
        )
    };
    // A browser that shows what it was given, by removing it.
    assert_eq!(
        (
            open("rm", "seen.html").code,
            repo.root.join("seen.html").exists()
        ),
        (0, false)
    );
    for browser in ["false", "no-such-browser"] {
        let ran = open(browser, "kept.html");
        assert_eq!((ran.code, repo.root.join("kept.html").exists()), (1, true));
        assert!(
            ran.stderr.contains(browser) && ran.stderr.contains("open the file yourself"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn functions_show_their_fixes_beside_their_changes() {
    let pay = |settle: u32, refund: u32| {
        format!("def settle():\n    return {settle}\n\ndef refund():\n    return {refund}\n")
    };
    let repo = Repo::new()
        .commit_files(
            days_ago(300),
            "Add billing",
            &[
                ("pay.py", &pay(0, 0)),
                ("tax.py", "def rate():\n    return 0\n"),
            ],
        )
        .commit(days_ago(30), "feat: refund more", "pay.py", &pay(0, 1))
        .commit(
            days_ago(20),
            "feat: raise the rate",
            "tax.py",
            "def rate():\n    return 1\n",
        )
        .commit(
            days_ago(14),
            "fix: settle is off by one",
            "pay.py",
            &pay(1, 1),
        )
        .commit(
            days_ago(2),
            "fix: wrong description",
            "pay.py",
            &format!("# Money.\n{}", pay(1, 1)),
        );
    let (report, shown) = (repo.json(&["report"]), repo.json(&["show", "pay.py"]));
    for field in [
        "fix_count",
        "fix_mass",
        "last_fix_days_ago",
        "raw_fix_count",
        "change_count",
        "line",
    ] {
        assert_eq!(report["files"][0][field], shown[field], "{field}");
    }
    let mut symbols = report["files"][0]["symbols"].clone();
    assert_eq!(column(&symbols, "key"), ["settle", "refund"]);
    for symbol in symbols.as_array_mut().unwrap() {
        symbol.as_object_mut().unwrap().shift_remove("key");
    }
    assert_eq!(symbols, shown["symbols"]);
    assert_eq!(
        column(&report["files"][0]["symbols"], "fix_count"),
        ["1", "0"]
    );
    assert_eq!(column(&report["unfixed"], "path"), ["tax.py"]);
    assert_eq!(report["ages"], json!({"14": "2 weeks ago"}));
}

#[test]
fn the_periods_add_up_to_the_totals_in_any_window() {
    let repo = fixed_on(&[179, 90, 89, 7, 6, 0]);
    for window in ["1", "30", "180", "179", "3650"] {
        let report = repo.json(&["report", "--window", window, "--as-of", "tip"]);
        let sum = |field: &str| {
            column(&report["periods"], field)
                .iter()
                .map(|n| n.parse::<u64>().unwrap())
                .sum::<u64>()
        };
        assert_eq!(
            (json!(sum("fixes")), json!(sum("candidates"))),
            (
                report["totals"]["fixes"].clone(),
                report["totals"]["candidates"].clone()
            )
        );
        assert!(
            report["periods"].as_array().unwrap().len() <= 53,
            "{window}"
        );
    }
}

#[test]
fn a_period_holds_the_fixes_of_its_dates_at_any_hour() {
    let repo = fixed_on(&[60, 15, 14, 13, 8, 7, 6, 2]);
    for hours in [1, 9, 17, 23] {
        let moment = fixlens::model::timestamp(days_ago(2) + hours * 3600);
        let report = repo.json(&["report", "--as-of", &moment]);
        let dates = column(&report["fixes"], "date");
        for period in report["periods"].as_array().unwrap() {
            let days = period["from"].as_str().unwrap()..=period["to"].as_str().unwrap();
            let within = dates.iter().filter(|date| days.contains(&date.as_str()));
            assert_eq!(period["fixes"], within.count(), "{moment}: {period}");
        }
    }
}

#[test]
fn the_headline_tells_files_of_one_name_apart() {
    let files = ["app/server/index.js", "app/client/index.js", "app/util.js"];
    let repo = (0..3).fold(Repo::new(), |repo, round| {
        let text = format!("export const value = {round};\n");
        let message = if round == 0 {
            "Add the app"
        } else {
            "fix: wrong value"
        };
        repo.commit_files(
            days_ago(9 - round),
            message,
            &files.map(|path| (path, &text[..])),
        )
    });
    let summary = &repo.json(&["report"])["summary"];
    assert_eq!(
        summary["headline"],
        "Above all in client/index.js, server/index.js and util.js"
    );
    assert_eq!(
        summary["detail"],
        "2 fixes in 3 of 3 files. The top file alone took 2 of the fixes."
    );
}

#[test]
fn a_trend_is_claimed_only_when_chance_does_not_explain_it() {
    let spread =
        |from: i64, to: i64, step: usize| (to..=from).rev().step_by(step).collect::<Vec<_>>();
    assert_eq!(
        trend(&fixed_on(&[170, 160, 150, 140])),
        "unknown: Too few fixes to tell"
    );
    assert_eq!(
        trend(&fixed_on(
            &[spread(175, 95, 10), spread(80, 5, 20)].concat()
        )),
        "unclear: No clear trend"
    );
    assert_eq!(
        trend(&with_features(fixed_on(&[120; 14]), [60, 5].into_iter())),
        "unclear: No clear trend",
        "one bad day is a burst"
    );
    assert_eq!(
        trend(&fixed_on(&[vec![130], spread(88, 2, 4)].concat())),
        "more: More fixes, but not clearly per change"
    );

    let calmer = fixed_on(&spread(178, 92, 6));
    assert_eq!(
        trend(&calmer),
        "unknown: No recent changes to tell by",
        "all work has stopped"
    );
    let slower = with_features(fixed_on(&spread(178, 92, 6)), [60, 5].into_iter());
    assert_eq!(
        trend(&slower),
        "fewer: Fewer fixes, but not clearly per change"
    );
    assert_eq!(
        trend(&with_features(calmer, (1..=14).rev())),
        "fewer: Fewer fixes lately, also per change"
    );
}

#[test]
fn a_young_or_shallow_history_has_no_trend() {
    let young = (0..14).fold(Repo::new(), |repo, round| {
        repo.commit(
            days_ago(80 - 5 * round),
            "fix: wrong rate",
            "tax.py",
            &format!("RATE = {round}\n"),
        )
    });
    assert_eq!(trend(&young), "unknown: Too early to tell");

    let shallow = young.cloned("shallow", &["--depth", "5"]);
    assert_eq!(trend(&shallow), "unknown: This clone cannot tell");
    assert!(
        shallow
            .text(&["report", "-o", "-"])
            .contains(r#"<p class="notice">This clone is shallow"#)
    );
}

#[test]
fn the_risk_list_and_the_systems_are_those_of_their_commands() {
    let repo = fixed_on(&[30, 20, 10, 1]);
    let report = repo.json(&["report"]);
    for (name, list) in [("risk", "entries"), ("systems", "systems")] {
        let reasons = column(&repo.json(&[name])[list], "why");
        assert_eq!(
            (reasons.len(), column(&report[name]["entries"], "why")),
            (1, reasons)
        );
    }
}

#[test]
fn an_empty_report_says_why() {
    assert!(
        Repo::new()
            .text(&["report"])
            .ends_with("This repository has no commits yet.\n")
    );
    let dormant = fixed_on(&[300]);
    assert!(
        dormant.json(&["report"])["note"]
            .as_str()
            .unwrap()
            .contains("--as-of tip")
    );
    assert_eq!(
        column(
            &dormant.json(&["report", "--as-of", "tip"])["files"],
            "path"
        ),
        ["pay.py"]
    );
}

#[test]
fn repository_text_cannot_end_the_data_or_add_markup() {
    let subject = "fix: crash on </script><!-- <img src=x>";
    let repo = fixed_on(&[]).branch("<img>").commit(
        days_ago(1),
        subject,
        "pay.py",
        "def settle(total):\n    return 0\n",
    );
    let page = repo.text(&["report", "-o", "-"]);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert_eq!(column(&data_of(&page)["fixes"], "subject"), [subject]);
}
