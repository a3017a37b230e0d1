//! One file, asked for through the hover, the command line, MCP, the hook and the dashboard, and
//! as the only fixed file of a system.

use serde_json::{Value, json};

use crate::lsp::{PAY, billing, editing, source};
use crate::mcp_client::Mcp;
use crate::report::data_of;
use crate::support::{column, days_ago};
use crate::{editor, hook};

const LINE: &str = "pay.py has been bug-fixed 6x in the last 6 months, last 1 week ago (bug magnet); mostly in settle.";

fn numbers(file: &Value) -> Value {
    json!([
        file["fix_count"],
        file["last_fix_days_ago"],
        file["bug_magnet"]
    ])
}

#[test]
fn every_surface_gives_the_same_numbers() {
    // A pull request of two commits and a fix to a comment, which a surface that counted by itself would get wrong.
    let repo = billing()
        .branch("fix/rounding")
        .commit(days_ago(11), "fix: round the total", PAY, &source(5, 1))
        .commit(days_ago(10), "fix: round refunds", PAY, &source(5, 2))
        .switch("main")
        .merge(
            days_ago(9),
            "fix/rounding",
            "Merge pull request #60 from shop/fix/rounding",
        )
        .commit(
            days_ago(2),
            "fix: wrong explanation",
            PAY,
            &format!("{}# In cents.\n", source(5, 2)),
        );

    let mut editor = editing(&repo);
    let shown = repo.json(&["show", PAY]);
    let risk = Mcp::start(&repo).call("get_risk", json!({"targets": [PAY]}));
    let page = data_of(&repo.text(&["report", "-o", "-"]));
    let webview = editor.ask("fixlens/report", json!({"root": editor::uri(&repo.root)}));

    assert_eq!(editor.hover(PAY, 0, 0), LINE);
    assert_eq!(
        hook::said(&repo, &["claude"], &hook::edit(&repo, "one", PAY)),
        format!("[fixlens] {LINE}")
    );
    assert_eq!([&shown["line"], &page["files"][0]["line"]], [LINE, LINE]);
    for file in [
        &shown,
        &repo.json(&["top"])["files"][0],
        &risk["targets"][0]["defect_profile"],
        &page["files"][0],
    ] {
        assert_eq!(numbers(file), json!([6, 10, true]), "{file}");
    }
    for system in [
        &repo.json(&["systems"])["systems"][0],
        &Mcp::start(&repo).call("systems", json!({}))["systems"][0],
        &page["systems"]["entries"][0],
    ] {
        assert_eq!(system["fix_count"], 6, "{system}");
    }
    for field in ["fix_mass", "raw_fix_count", "change_count"] {
        assert_eq!(page["files"][0][field], shown[field], "{field}");
    }
    for field in [
        "qualified_name",
        "line",
        "fix_count",
        "change_count",
        "fixes",
    ] {
        let on_page = column(&page["files"][0]["symbols"], field);
        assert_eq!(on_page, column(&shown["symbols"], field), "{field}");
    }
    assert_eq!(
        data_of(webview["html"].as_str().unwrap())["files"],
        page["files"]
    );
}
