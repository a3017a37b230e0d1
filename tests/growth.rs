//! Long histories and large inputs: work is done once, stops when cancelled, and has bounds.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::editor::{Editor, uri};
use crate::lsp::{PAY, billing, source};
use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, feed};

const RULE: &str = "id: any\nlanguage: python\nrule:\n  pattern: return $VALUE\n";
const POLL: Duration = Duration::from_millis(10);
const MAX_POLLS: usize = 6_000;

/// Deletes every version of the file but the newest. Any answer that reads one then changes.
fn delete_old_versions(repo: &Repo, path: &str) {
    for commit in repo.git(&["rev-list", "HEAD", "--", path]).lines().skip(1) {
        let blob = repo.hash(&format!("{commit}:{path}"));
        let file = repo
            .root
            .join(".git/objects")
            .join(&blob[..2])
            .join(&blob[2..]);
        fs::remove_file(file).unwrap();
    }
}

#[test]
fn a_second_run_reads_no_old_version_again() {
    let repo = billing();
    repo.write("rule.yml", RULE);
    let commands: [&[&str]; 6] = [
        &["history", PAY, "--all"],
        &["history", PAY, "--changes"],
        &["history", PAY, "--symbol", "settle", "--all"],
        &["patterns"],
        &["patterns", "--try", "rule.yml"],
        &["lore", "--limit", "0"],
    ];
    let first = commands.map(|command| repo.json(command));
    delete_old_versions(&repo, PAY);
    for (command, first) in commands.iter().zip(first) {
        let again = repo.run(&[*command, &["--json", "--verbose"]].concat());
        assert!(
            !again.stderr.contains("not in this clone"),
            "{command:?}: {}",
            again.stderr
        );
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&again.stdout).unwrap(),
            first
        );
    }
}

#[test]
fn stored_answers_follow_commits_rules_and_the_working_copy() {
    let repo = billing();
    let fixes = |repo: &Repo| column(&repo.json(&["history", PAY, "--all"])["commits"], "commit");
    let before = fixes(&repo).len();
    let repo = repo.commit(days_ago(0), "fix: wrong total", PAY, &source(9, 1));
    assert_eq!(fixes(&repo).len(), before + 1);

    let hits = || {
        column(
            &repo.json(&["patterns", "--try", "rule.yml"])["tried"]["hits"],
            "line",
        )
    };
    repo.write("rule.yml", RULE);
    assert_eq!(hits().len(), 3);
    repo.write(PAY, "\n\ndef settle():\n    return 1\n");
    assert_eq!(hits(), ["4"]);
    repo.write("rule.yml", RULE.replace("return", "raise"));
    assert_eq!(hits().len(), 0);
}

/// A server whose long requests wait for as long as the file `request` lies beside the repository.
fn held_server(repo: &Repo, name: &str) -> Command {
    fs::write(repo.beside("request"), "").unwrap();
    let mut server = repo.fixlens(&[name, "--verbose"]);
    server
        .env(
            "FIXLENS_FAULT",
            format!("hold:{}", repo.beside("").display()),
        )
        .stderr(File::create(repo.beside("log")).unwrap());
    server
}

#[track_caller]
fn wait_for_text(file: &Path, wanted: &str) {
    for _ in 0..MAX_POLLS {
        if fs::read_to_string(file).is_ok_and(|text| text.contains(wanted)) {
            return;
        }
        sleep(POLL);
    }
    panic!("{} never held {wanted:?}", file.display());
}

#[test]
fn a_cancelled_tool_stops_and_the_next_one_is_answered() {
    let repo = billing();
    let mut mcp = Mcp::running(&mut held_server(&repo, "mcp"));
    let slow = mcp.begin(
        "tools/call",
        json!({"name": "where_bugs_live", "arguments": {}}),
    );
    wait_for_text(&repo.beside("request.reached"), "");
    mcp.cancel(slow);
    mcp.request("ping", json!({}));
    fs::remove_file(repo.beside("request")).unwrap();

    wait_for_text(&repo.beside("log"), "cancelled work stops");
    let log = fs::read_to_string(repo.beside("log")).unwrap();
    assert!(!log.contains("built a ledger"), "{log}");
    let risk = mcp.call("get_risk", json!({"targets": [PAY]}));
    assert_eq!(risk["targets"][0]["defect_profile"]["fix_count"], 5);
}

#[test]
fn a_cancelled_dashboard_stops_and_leaves_the_editor_its_counts() {
    let repo = billing();
    let mut editor = Editor::running(&repo, &mut held_server(&repo, "lsp"), json!({}));
    editor.open_fixed(PAY);
    let root = json!({"root": uri(&repo.root)});
    let slow = editor.send("fixlens/report", root.clone());
    wait_for_text(&repo.beside("request.reached"), "");
    editor.notify("$/cancelRequest", json!({"id": slow}));
    assert!(editor.response(&slow)["error"].is_object());
    fs::remove_file(repo.beside("request")).unwrap();

    wait_for_text(&repo.beside("log"), "cancelled work stops");
    let page = editor.ask("fixlens/report", root);
    assert!(page["html"].as_str().unwrap().contains("settle"));
}

#[test]
fn a_request_over_the_limit_is_told_the_limit() {
    let repo = billing();
    let mut mcp = Mcp::start(&repo);
    let arguments = json!({"text": "x".repeat(18_000_000)});
    let id = mcp.begin(
        "tools/call",
        json!({"name": "search_fixes", "arguments": arguments}),
    );
    let message = mcp.reply(id)["error"]["message"].to_string();
    assert!(message.contains("limit of 16 MiB"), "{message}");
    mcp.call("get_risk", json!({"targets": [PAY]}));
}

fn data_file_diff(lines: usize) -> String {
    format!(
        "--- /dev/null\n+++ b/data.csv\n@@ -0,0 +1,{lines} @@\n{}",
        "+1\n".repeat(lines)
    )
}

#[test]
fn a_large_data_file_in_a_diff_hides_nothing_and_a_huge_one_is_refused() {
    let repo = billing();
    repo.write(PAY, source(3, 1));
    let undoing = repo.git(&["diff"]);
    let review = |diff: String| feed(&mut repo.fixlens(&["change", "--diff", "-"]), diff);

    let large = review(format!("{}{undoing}\n", data_file_diff(1_100_000)));
    assert!(
        large.stdout.contains("This undoes the fix"),
        "{}",
        large.stdout
    );
    assert!(large.stdout.contains("2 changed files"), "{}", large.stdout);
    let huge = review(data_file_diff(10_000_001));
    assert!(
        huge.stderr.contains("over 10 million lines"),
        "{}",
        huge.stderr
    );
}
