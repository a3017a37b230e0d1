//! A history whose newest commit is old: every surface says so, and none draws a verdict from it.

use serde_json::json;

use crate::editor::uri;
use crate::hook::{edit, said};
use crate::lsp_following::{statuses, with_status};
use crate::mcp_client::Mcp;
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
    let commands: [&[&str]; 16] = [
        &["top"],
        &["show", "pay.py"],
        &["history", "pay.py"],
        &["index"],
        &["risk"],
        &["systems"],
        &["patterns"],
        &["lore", "."],
        &["change", "HEAD"],
        &["search", "wrong total"],
        &["search", "zebra"],
        &["backtest"],
        &["record", "HEAD"],
        &["risk", "--signal", "ownership"],
        &["systems", "--focus", "pay.py"],
        &["systems", "--lookback-days", "30"],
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
fn answers_without_counts_and_every_format_of_a_review_give_the_date() {
    let repo = at_rest().with_git(&["branch", "release", "HEAD~3"]);
    let commands: [&[&str]; 6] = [
        &["backports", "release"],
        &["explain", "HEAD", "--window", "30"],
        &["doctor"],
        &["change", "HEAD", "--format", "markdown"],
        &["change", "HEAD", "--format", "sarif"],
        &["change", "HEAD", "--format", "github"],
    ];
    for command in commands {
        // Markdown escapes the punctuation.
        let text = repo.run(command).stdout.replace('\\', "");
        let has_date = text.contains(&format!("newest commit ({})", last_day()))
            || text.contains(&format!("newest commit is from {}", last_day()));
        assert!(has_date, "{command:?}: {text}");
    }
}

#[test]
fn every_tool_of_an_agent_gives_the_date() {
    let repo = at_rest();
    let mut mcp = Mcp::start(&repo);
    let rule = "id: sum\nlanguage: python\nrule:\n  pattern: $A + 1\n";
    for (tool, arguments) in [
        ("get_risk", json!({"targets": ["pay.py"]})),
        ("get_change_risk", json!({"range": "HEAD"})),
        ("get_fix_history", json!({"path": "pay.py"})),
        ("search_fixes", json!({"text": "wrong total"})),
        ("where_bugs_live", json!({})),
        ("churn_hotspots", json!({})),
        ("analyze_hotspots", json!({})),
        ("co_change_clusters", json!({})),
        ("ownership_map", json!({})),
        ("backtest", json!({})),
        ("systems", json!({})),
        ("patterns", json!({})),
        ("try_rule", json!({"rule": rule})),
        ("lore", json!({"dir": "."})),
    ] {
        let answer = mcp.call(tool, arguments).to_string();
        let field = format!("\"quiet_since\":\"{}\"", last_day());
        assert!(answer.contains(&field), "{tool}: {answer}");
    }
}

#[test]
fn a_change_that_no_history_follows_has_no_clean_record() {
    let repo = at_rest();
    let warning = "The history ends within those 30 days";
    assert!(repo.text(&["record", "HEAD"]).contains(warning));
    assert!(!repo.text(&["record", "HEAD~10"]).contains(warning));
}

#[test]
fn one_commit_after_months_of_rest_makes_no_trend() {
    let repo = at_rest().commit(days_ago(1), "Add taxes", "pay.py", "TAX = 1\n");
    let trend = &repo.json(&["report"])["trend"];
    assert_eq!(trend["headline"], "Too little activity to tell");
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

    let mut editor = with_status(&repo);
    editor.sees(
        |editor| statuses(editor)[0]["quiet_since"].clone(),
        last_day(),
    );
    let query = json!({"root": uri(&repo.root), "text": "zebra"});
    let found = editor.ask("fixlens/search", query).to_string();
    assert!(found.contains(&last_day()), "{found}");
}

#[test]
fn a_history_in_use_and_an_old_change_in_it_are_not_quiet() {
    let repo = fixed_on(&[150, 100, 40]);
    for command in [["show", "pay.py"], ["change", "HEAD~1"]] {
        assert!(repo.json(&command).get("quiet_since").is_none());
    }
}
