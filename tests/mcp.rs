//! The MCP server's tools about past fixes.

use serde_json::json;

use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, fixed_on};

#[test]
fn every_tool_has_schemas_and_only_reads() {
    let listed = Mcp::start(&Repo::new()).request("tools/list", json!({}));
    assert!(column(&listed["tools"], "name").contains(&"get_risk".to_owned()));
    for tool in listed["tools"].as_array().unwrap() {
        assert_eq!(tool["inputSchema"]["type"], "object", "{tool}");
        assert_eq!(tool["outputSchema"]["type"], "object", "{tool}");
        assert_eq!(tool["annotations"]["readOnlyHint"], true, "{tool}");
    }
}

#[test]
fn risk_tells_fragile_from_busy_from_quiet() {
    let mut repo =
        fixed_on(&[60, 50, 40]).commit(days_ago(30), "Add a greeting", "quiet.py", "x = 1\n");
    for step in 0..7 {
        repo = repo.commit(
            days_ago(20 - step),
            "Add an option",
            "busy.py",
            &format!("options = {step}\n"),
        );
    }
    let risk = Mcp::start(&repo).call(
        "get_risk",
        json!({"targets": ["pay.py", "busy.py", "quiet.py", "typo.py"]}),
    );
    assert_eq!(
        column(&risk["targets"], "risk_type"),
        ["bug-prone", "churn-heavy", "stable", "null"]
    );
    assert_eq!(
        risk["targets"][0]["defect_profile"],
        json!({"fix_count": 3, "window": "6 months", "last_fix_days_ago": 40, "top_symbols": ["settle"]})
    );
    assert_eq!(risk["targets"][1].get("defect_profile"), None);
    assert_eq!(
        risk["targets"][3]["note"],
        "there is no file typo.py in this repository; check the path"
    );
}

#[test]
fn a_new_commit_needs_no_restart() {
    let repo = fixed_on(&[0, 0]);
    let mut mcp = Mcp::start(&repo);
    let mut profile = || {
        mcp.call("get_risk", json!({"targets": ["pay.py"]}))["targets"][0]["defect_profile"].clone()
    };
    assert_eq!(profile().get("bug_magnet"), None);
    let _repo = repo.commit(
        days_ago(0),
        "fix: crash on zero",
        "pay.py",
        "def settle(total):\n    return 0\n",
    );
    assert_eq!(profile()["bug_magnet"], true);
}

#[test]
fn fix_history_is_the_command_s() {
    let repo = fixed_on(&[30, 20, 10]);
    let listing = Mcp::start(&repo).call(
        "get_fix_history",
        json!({"path": "pay.py", "symbol": "settle"}),
    );
    assert_eq!(
        listing["commits"],
        repo.json(&["history", "pay.py", "--symbol", "settle"])["commits"]
    );
    assert_eq!(column(&listing["commits"], "subject").len(), 3);
}

#[test]
fn mistakes_are_tool_errors_and_the_server_lives_on() {
    let repo = fixed_on(&[10]);
    let mut mcp = Mcp::start(&repo);
    assert!(
        mcp.error("get_risk", json!({"targets": ["../other.py"]}))
            .contains("outside the repository")
    );
    assert!(
        mcp.error("get_risk", json!({"targets": 3}))
            .contains("expected a sequence")
    );
    assert!(
        mcp.error(
            "get_fix_history",
            json!({"path": "pay.py", "symbol": "nope"})
        )
        .contains("named nope")
    );
    repo.write(".fixlens.toml", "colour = 1\n");
    assert!(
        mcp.error("get_risk", json!({"targets": ["pay.py"]}))
            .starts_with(".fixlens.toml:1:")
    );
    repo.write(".fixlens.toml", "");
    assert_eq!(
        mcp.call("get_risk", json!({"targets": ["pay.py"]}))["targets"][0]["risk_type"],
        "stable"
    );
}
