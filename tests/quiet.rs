//! A history whose newest commit is old: every surface says so, and none draws a verdict from it.

use crate::hook::{edit, said};
use crate::lsp_following::{statuses, with_status};
use crate::support::{Repo, days_ago, fixed_on};

/// Fourteen fixes, the last of them four months ago.
fn at_rest() -> Repo {
    let days: Vec<i64> = (0..14).map(|step| 172 - 4 * step).collect();
    fixed_on(&days)
}

fn last_day() -> String {
    fixlens::model::date(days_ago(120))
}

#[test]
fn every_command_gives_the_date_and_the_remedy_once() {
    let repo = at_rest();
    let commands: [&[&str]; 9] = [
        &["top"],
        &["show", "pay.py"],
        &["history", "pay.py"],
        &["index"],
        &["risk"],
        &["systems"],
        &["patterns"],
        &["lore", "."],
        &["change", "HEAD"],
    ];
    for command in commands {
        assert_eq!(repo.json(command)["quiet_since"], last_day(), "{command:?}");
        let text = repo.text(command);
        let remedies = text.matches("use --as-of tip").count();
        assert_eq!(remedies, 1, "{command:?}: {text}");

        let at_tip = repo.json(&[command, &["--as-of", "tip"]].concat());
        assert!(at_tip.get("quiet_since").is_none(), "{command:?}");
    }
}

#[test]
fn the_dashboard_draws_no_trend_from_silence() {
    let report = at_rest().json(&["report"]);
    assert_eq!(report["trend"]["direction"], "unknown");
    assert!(report["note"].as_str().unwrap().contains(&last_day()));
}

#[test]
fn the_hook_and_the_editor_give_the_date() {
    let repo = at_rest();
    repo.json(&["index"]);
    let line = said(&repo, &["claude"], &edit(&repo, "one", "pay.py"));
    assert!(line.contains(&last_day()) && !line.contains('\n'), "{line}");

    with_status(&repo).sees(
        |editor| statuses(editor)[0]["quiet_since"].clone(),
        last_day(),
    );
}

#[test]
fn a_history_in_use_and_an_old_change_in_it_are_not_quiet() {
    let repo = fixed_on(&[150, 100, 40]);
    for command in [["show", "pay.py"], ["change", "HEAD~1"]] {
        assert!(repo.json(&command).get("quiet_since").is_none());
    }
}
