//! The MCP server's tools about past fixes.

use serde_json::{Value, json};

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

const MAX_ANSWER_BYTES: usize = 25_000;

/// Every page of an answer. Each is within the bound, and all but the last name the next.
fn all_pages(mcp: &mut Mcp, tool: &str, mut arguments: Value) -> Vec<Value> {
    let mut pages = Vec::new();
    loop {
        let page = mcp.call(tool, arguments.clone());
        assert!(page.to_string().len() <= MAX_ANSWER_BYTES, "{tool}");
        let cut = page["paging"].clone();
        pages.push(page);
        assert_eq!(cut["page"], pages.len(), "{tool}");
        let next = pages.len() + 1;
        arguments["page"] = json!(next);
        if cut["pages"] == pages.len() {
            assert!(mcp.error(tool, arguments).contains("there is no page"));
            return pages;
        }
        let note = cut["note"].as_str().unwrap();
        assert!(note.contains(&format!("page: {next}")), "{note}");
    }
}

#[test]
fn the_list_of_tools_is_short() {
    let listed = Mcp::start(&Repo::new()).request("tools/list", json!({}));
    let bytes = listed.to_string().len();
    assert!(bytes < 25_000, "{bytes}");
    for tool in listed["tools"].as_array().unwrap() {
        assert!(tool["inputSchema"]["properties"]["page"].is_object());
        assert!(tool["outputSchema"]["properties"]["paging"].is_object());
    }
}

#[test]
fn the_pages_of_a_long_list_add_up_to_the_whole() {
    let mut code = String::new();
    for number in 0..150 {
        code += &format!("def step_{number}(a):\n    if a:\n        return {number}\n\n");
    }
    let repo = Repo::new().commit(days_ago(5), "Add steps", "steps.py", &code);
    let mut mcp = Mcp::start(&repo);
    let pages = all_pages(&mut mcp, "analyze_hotspots", json!({"limit": 200}));
    let mut entries = Vec::new();
    for page in &pages {
        assert_eq!(page["truncated"], true);
        entries.extend(page["entries"].as_array().unwrap().clone());
    }
    let whole = repo.json(&["risk", "--signal", "complexity", "--limit", "200"]);
    assert_eq!(Value::from(entries), whole["entries"]);
    assert_eq!(mcp.call("analyze_hotspots", json!({})).get("paging"), None);
}

#[test]
fn a_long_text_is_divided_between_pages() {
    let line = format!("NAMES = \"{}\"\n", "請\\\"".repeat(30));
    let repo = fixed_on(&[10]).commit(days_ago(5), "Add names (#7)", "a.py", &line.repeat(390));
    let pages = all_pages(
        &mut Mcp::start(&repo),
        "get_pull_request",
        json!({"number": 7}),
    );
    let diff = column(&Value::from(pages), "diff").concat();
    assert_eq!(diff.matches(line.trim_end()).count(), 390);
}

#[test]
fn an_item_that_is_larger_than_a_page_is_shortened_and_so_is_an_error() {
    let repo = fixed_on(&[10]);
    let mut mcp = Mcp::start(&repo);
    let long = "請".repeat(40_000);
    let pages = all_pages(&mut mcp, "get_risk", json!({"targets": ["pay.py", long]}));
    assert_eq!(pages[0]["targets"][0]["path"], "pay.py");
    let note = pages.last().unwrap()["paging"]["note"].as_str().unwrap();
    assert!(note.contains("/targets was larger than a page"), "{note}");
    let error = mcp.error("get_fix_history", json!({"path": "pay.py", "symbol": long}));
    assert!(error.len() < MAX_ANSWER_BYTES);
}

#[test]
fn fix_history_explains_each_fix_and_shows_its_hunks() {
    let code = |total: &str, rate: &str| {
        format!("def settle(total):\n    return {total}\n\ndef tax():\n    return {rate}\n")
    };
    let message = "fix: negative total\n\nA refund can exceed\nthe total.\n\nSigned-off-by: Ann";
    let repo = Repo::new()
        .commit(days_ago(500), "Add billing", "pay.py", &code("total", "1"))
        .commit(days_ago(20), message, "pay.py", &code("abs(total)", "2"));
    let mut mcp = Mcp::start(&repo);
    let plain = mcp.call("get_fix_history", json!({"path": "pay.py"}));
    assert_eq!(plain["commits"][0].get("hunks"), None);

    let arguments = json!({"path": "pay.py", "symbol": "settle", "details": true});
    let fix = &mcp.call("get_fix_history", arguments)["commits"][0];
    assert_eq!(fix["explanation"], "A refund can exceed the total.");
    let hunk = format!(
        "@@ -1,2 +1,2 @@ {}\n def settle(total):\n-    return total\n+    return abs(total)",
        &repo.hash("HEAD")[..10]
    );
    assert_eq!(fix["hunks"], json!([hunk]));
}

#[test]
fn a_large_fix_is_cut_in_a_list_and_whole_by_its_hash() {
    let checks = "    total = round_to_the_nearest_cent_or_fail(total)\n".repeat(80);
    let fixed = format!("def settle(total):\n{checks}    return total + 1\n");
    let repo = fixed_on(&[350]).commit(days_ago(300), "fix: wrong cents", "pay.py", &fixed);
    let mut mcp = Mcp::start(&repo);
    let arguments = json!({"path": "pay.py", "all": true, "details": true});
    let listed = mcp.call("get_fix_history", arguments);
    let note = listed["commits"][0]["note"].as_str().unwrap();
    assert!(
        note.ends_with("lines; ask for this commit alone."),
        "{note}"
    );

    let arguments = json!({"path": "pay.py", "commit": &repo.hash("HEAD")[..10]});
    let alone = mcp.call("get_fix_history", arguments);
    assert_eq!(column(&alone["commits"], "subject"), ["fix: wrong cents"]);
    let hunks = alone["commits"][0]["hunks"].to_string();
    assert_eq!(hunks.matches("nearest_cent").count(), 80);
    let error = mcp.error(
        "get_fix_history",
        json!({"path": "pay.py", "commit": "nope"}),
    );
    assert!(error.starts_with("no counted fix of pay.py has the hash nope"));
}
