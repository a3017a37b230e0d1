//! `fixlens hook` reads an agent's edit, and names the fixes that it undoes.

use serde_json::{Value, json};

use crate::hook::{event, said};
use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, feed};

const GUARD: &str = "    if not items:\n        return 0\n";
const BUGGY: &str = "\
def largest(items):
    prices = [item.price for item in items]
    return max(prices)


def settle(items):
    prices = [item.price for item in items]
    total = sum(prices)
    return total / len(items)
";

fn fixed() -> String {
    BUGGY.replace("settle(items):\n", &format!("settle(items):\n{GUARD}"))
}

/// `pay.py` with one fix, which added `GUARD`. There is no index.
fn fixed_once(days: i64) -> Repo {
    Repo::new()
        .commit(days_ago(900), "Add billing", "pay.py", BUGGY)
        .commit_files(
            days_ago(days),
            "fix: crash on an empty cart",
            &[("pay.py", &fixed()), ("tests/test_pay.py", "assert 1\n")],
        )
}

fn line(repo: &Repo, age: &str, path: &str) -> String {
    let hash = &repo.hash(":/empty cart")[..10];
    format!(
        "[fixlens] This edit undoes bug fix {hash} ({age}) in settle, {path}; its tests: \
         tests/test_pay.py. Unless that is intended, keep the fixed code."
    )
}

fn claude(repo: &Repo, session: &str, tool: &str, mut input: Value) -> String {
    input["file_path"] = json!(repo.root.join("pay.py"));
    said(repo, &["claude"], &event(repo, session, tool, input))
}

fn replace(old: &str, new: &str) -> Value {
    json!({"old_string": old, "new_string": new})
}

fn codex(repo: &Repo, session: &str, edits: &str) -> String {
    let input = json!({"command": format!("*** Begin Patch\n{edits}*** End Patch\n")});
    said(
        repo,
        &["codex"],
        &event(repo, session, "apply_patch", input),
    )
}

#[test]
fn it_names_an_undone_fix_of_any_age_once_and_without_an_index() {
    for (days, age) in [(7, "1 week ago"), (800, "2 years ago")] {
        let repo = fixed_once(days);
        let line = line(&repo, age, "pay.py");
        assert_eq!(claude(&repo, "one", "Edit", replace(GUARD, "")), line);
        assert_eq!(claude(&repo, "one", "Write", json!({"content": BUGGY})), "");
        assert_eq!(
            claude(&repo, "two", "Write", json!({"content": BUGGY})),
            line
        );
    }
}

#[test]
fn it_is_silent_about_other_edits_and_about_a_fix_that_was_lost_before() {
    let repo = fixed_once(7);
    let unrelated = replace("max(prices)", "max(prices, default=0)");
    assert_eq!(claude(&repo, "one", "Edit", unrelated.clone()), "");
    let builds_on_it = replace("if not items:", "if not items or closed():");
    assert_eq!(claude(&repo, "one", "Edit", builds_on_it), "");
    repo.write("pay.py", BUGGY);
    assert_eq!(claude(&repo, "one", "Edit", unrelated), "");
    repo.write("pay.py", fixed().replace("max(", "min("));
    assert_ne!(claude(&repo, "one", "Edit", replace(GUARD, "")), "");
}

#[test]
fn replacements_apply_in_order_and_as_the_agent_s_tool_applies_them() {
    let repo = fixed_once(7);
    repo.write("pay.py", fixed().replace('\n', "\r\n"));
    let in_order = [replace(GUARD, "    # gone\n"), replace("    # gone\n", "")];
    assert_eq!(
        claude(&repo, "one", "MultiEdit", json!({"edits": in_order})),
        line(&repo, "1 week ago", "pay.py")
    );

    let mut ambiguous = replace("item.price", "item.cost");
    let refused = json!({"edits": [replace(GUARD, ""), ambiguous]});
    assert_eq!(claude(&repo, "two", "MultiEdit", refused), "");
    let refused = json!({"edits": [replace(GUARD, ""), replace("nowhere", "")]});
    assert_eq!(claude(&repo, "two", "MultiEdit", refused), "");
    ambiguous["replace_all"] = json!(true);
    let accepted = json!({"edits": [replace(GUARD, ""), ambiguous]});
    assert_ne!(claude(&repo, "two", "MultiEdit", accepted), "");
}

#[test]
fn a_codex_patch_is_applied_by_its_context() {
    let repo = fixed_once(7);
    repo.write("pay.py", fixed().replace('\n', "\r\n"));
    let removal = "-    if not items:\n-        return 0  \n";
    let patch = format!(
        "*** Add File: new/tax.py\n+RATE = 1\n*** Delete File: tests/test_pay.py\n\
         *** Update File: pay.py\n*** Move to: billing/pay.py\n\
         @@ def largest(items):\n-    return max(prices)\n+    return min(prices)\n\
         @@ def settle(items):\n{removal}     prices = [item.price for item in items]\n\n"
    );
    let moved = line(&repo, "1 week ago", "billing/pay.py");
    assert_eq!(codex(&repo, "one", &patch), moved);

    let below_its_place = format!("*** Update File: pay.py\n@@     total = sum(prices)\n{removal}");
    let not_at_the_end = format!("*** Update File: pay.py\n{removal}*** End of File\n");
    let only_moved = "*** Update File: pay.py\n*** Move to: billing/pay.py\n";
    let deleted = "*** Delete File: pay.py\n";
    for patch in [&below_its_place, &not_at_the_end, only_moved, deleted] {
        assert_eq!(codex(&repo, "two", patch), "", "{patch}");
    }
    let lines: String = BUGGY.lines().map(|line| format!("+{line}\n")).collect();
    let rewritten = format!("{deleted}*** Add File: pay.py\n{lines}");
    assert_ne!(codex(&repo, "two", &rewritten), "");
}

#[test]
fn it_speaks_beside_or_after_the_file_s_line_and_the_statistics_count_each_time_once() {
    let mut repo = fixed_once(7);
    for days in [5, 4] {
        let code = fixed().replace("max(prices)", &format!("max(prices) + {days}"));
        repo = repo.commit(days_ago(days), "fix: wrong maximum", "pay.py", &code);
    }
    repo.write(
        "docs/adr/1.md",
        "# Cents\n\nStatus: Accepted\n\nSee pay.py\n",
    );
    repo.text(&["index"]);
    let undone = line(&repo, "1 week ago", "pay.py");

    let both = claude(&repo, "one", "Edit", replace(GUARD, ""));
    let (first, second) = both.split_once('\n').unwrap();
    assert_eq!(first, undone);
    assert!(second.starts_with("[fixlens] pay.py has been bug-fixed 3x"));
    assert!(second.ends_with("(docs/adr/1.md).") && !second.contains('\n'));

    let ordinary = claude(&repo, "two", "Edit", replace("sum(prices)", "fsum(prices)"));
    assert!(ordinary.starts_with("[fixlens] pay.py has been bug-fixed 3x"));
    assert_eq!(claude(&repo, "two", "Edit", replace(GUARD, "")), undone);

    let command = format!("git show {}", &repo.hash(":/empty cart")[..10]);
    let call = json!({"type": "tool_use", "name": "Bash", "input": {"command": command}});
    let entry = json!({"message": {"content": [call]}});
    std::fs::write(repo.beside("one.jsonl"), entry.to_string()).unwrap();
    let mut command = repo.fixlens(&["hook", "stats", "--json"]);
    command.env("FIXLENS_DATA_DIR", repo.beside("data"));
    let stats: Value = serde_json::from_str(&feed(&mut command, "").stdout).unwrap();
    assert_eq!(stats["fired"], 3);
    assert_eq!(stats["undone_fixes"], 2);
    assert_eq!(stats["read_history"], 1);
}

/// `count` files, each with a fix of its own, and a patch that undoes them all.
fn many_fixes(count: usize) -> (Repo, String) {
    let mut repo = Repo::new();
    let mut patch = String::new();
    for number in 0..count {
        let path = format!("pay{number}.py");
        let subject = format!("fix: crash on empty cart {number}");
        repo = repo
            .commit(days_ago(30), "Add billing", &path, BUGGY)
            .commit(days_ago(30), &subject, &path, &fixed());
        patch += &format!("*** Update File: {path}\n-    if not items:\n-        return 0\n");
    }
    (repo, patch)
}

#[test]
fn many_undone_fixes_share_one_line() {
    let (repo, patch) = many_fixes(7);
    let context = codex(&repo, "one", &patch);
    assert_eq!(context.lines().count(), 1);
    assert_eq!(context.matches("it came without a test").count(), 5);
    assert!(context.contains("It undoes 2 more fixes"), "{context}");
}

#[test]
fn a_file_behind_a_filter_is_not_judged() {
    let repo = fixed_once(7).with_git(&["config", "filter.crypt.clean", "cat"]);
    repo.write(".gitattributes", "pay.py filter=crypt\n");
    assert_eq!(claude(&repo, "one", "Edit", replace(GUARD, "")), "");
}

#[test]
fn undone_fixes_come_before_all_else_in_a_long_answer() {
    let (repo, _patch) = many_fixes(24);
    for number in 0..24 {
        repo.write(&format!("pay{number}.py"), BUGGY);
    }
    let mut mcp = Mcp::start(&repo);
    let short = mcp.call("get_change_risk", json!({"limit": 1}));
    let undone = &short["fix_history"]["overlap"]["undone"];
    assert_eq!(column(undone, "path").len(), 24);

    let answer = mcp.call("get_change_risk", json!({"limit": 200}));
    let review = &answer["fix_history"]["overlap"];
    assert_eq!(answer["paging"]["page"], 1);
    assert_eq!(column(&review["undone"], "path").len(), 24);
    assert!(column(&review["files"], "path").len() < 24);
}

#[test]
fn it_names_a_renamed_test_as_it_is_called_today() {
    let repo = fixed_once(7)
        .with_git(&["mv", "tests/test_pay.py", "tests/test_cart.py"])
        .commit(days_ago(2), "Rename a test", "README.md", "Billing\n");
    let line = claude(&repo, "one", "Edit", replace(GUARD, ""));
    assert!(line.contains("its tests: tests/test_cart.py."), "{line}");
}
