//! The search for past fixes, as agents and editors ask for it.

use serde_json::json;

use crate::editor::{Editor, uri};
use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago};

const BROKEN: &str = "def split(total, parts):\n    return total / parts\n";
const REPAIRED: &str = "def split(total, parts):\n    return total / max(parts, 1)\n";
const SUBJECT: &str = "Fix ZeroDivisionError for an empty order";
const TRACE: &str = "Traceback (most recent call last):
  File \"/srv/shop/billing/pay.py\", line 2, in split
ZeroDivisionError: division by zero";

/// A file that was fixed so many days ago, and renamed since.
fn shop(days: i64) -> Repo {
    let repo = Repo::new()
        .commit(days_ago(days + 9), "Add payments", "billing/old.py", BROKEN)
        .commit(days_ago(days), SUBJECT, "billing/old.py", REPAIRED)
        .with_git(&["mv", "billing/old.py", "billing/pay.py"]);
    repo.commit(days_ago(5), "Rearrange", "greet.py", "x = 1\n")
}

#[test]
fn an_agent_gets_what_the_command_gives() {
    let repo = shop(400);
    let mut mcp = Mcp::start(&repo);
    let found = mcp.call(
        "search_fixes",
        json!({"text": TRACE, "path": "", "symbol": ""}),
    );
    assert_eq!(column(&found["fixes"], "subject"), [SUBJECT]);
    assert_eq!(found["files"][0]["path"], "billing/pay.py");
    assert_eq!(found["fixes"], repo.json(&["search", TRACE])["fixes"]);

    let at_root = mcp.call("search_fixes", json!({"query": TRACE, "path": "."}));
    assert_eq!(at_root["fixes"], found["fixes"]);
    let elsewhere = mcp.call("search_fixes", json!({"text": TRACE, "path": "greet.py"}));
    assert_eq!(elsewhere["fixes"], json!([]));
    let refusal = mcp.error("search_fixes", json!({"text": TRACE, "path": "../other"}));
    assert!(refusal.contains("outside the repository"), "{refusal}");
}

#[test]
fn an_agent_can_ask_for_older_fixes() {
    let repo = shop(1500);
    let mut mcp = Mcp::start(&repo);
    assert_eq!(
        mcp.call("search_fixes", json!({"text": TRACE}))["fixes"],
        json!([])
    );
    let found = mcp.call("search_fixes", json!({"text": TRACE, "all": true}));
    assert_eq!(column(&found["fixes"], "subject"), [SUBJECT]);
}

#[test]
fn the_editor_s_window_does_not_shorten_a_search() {
    let repo = shop(400);
    let mut editor = Editor::with(&repo, json!({"initializationOptions": {"window": 30}}));
    let params = json!({"root": uri(&repo.root), "text": TRACE});
    editor.sees(
        |editor| {
            editor.call("fixlens/search", params.clone())["result"]["fixes"][0]["subject"].clone()
        },
        json!(SUBJECT),
    );
}

#[test]
fn an_editor_opens_a_found_fix_of_any_age() {
    let repo = shop(1500);
    let mut editor = Editor::start(&repo);
    let root = uri(&repo.root);
    let nothing = json!({"root": root, "text": "zebra", "all": true});
    editor.sees(
        |editor| editor.call("fixlens/search", nothing.clone())["result"].clone(),
        json!({"fixes": [], "files": [], "warning": null}),
    );

    let found = editor.ask(
        "fixlens/search",
        json!({"root": root, "text": TRACE, "all": true}),
    );
    assert_eq!(column(&found["fixes"], "subject"), [SUBJECT]);
    assert_eq!(found["files"][0]["uri"], editor.uri("billing/pay.py"));
    let fix = &found["fixes"][0];
    assert_eq!(fix["age"], "4 years ago");
    let diff = editor.ask(
        "fixlens/fixDiff",
        json!({"uri": fix["files"][0]["uri"], "commit": fix["commit"]}),
    );
    assert_eq!(diff["before"]["text"], BROKEN);
    assert_eq!(diff["after"]["text"], REPAIRED);
}
