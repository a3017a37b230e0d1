//! A fix has the same title and the same tests on every surface.

use serde_json::json;

use crate::support::{Repo, column, days_ago};

const TITLE: &str = "fix: totals overflow";

fn total(expression: &str) -> String {
    format!(
        "pub fn total(price: u32, count: u32) -> u32 {{\n    let sum = {expression};\n    sum\n}}\n"
    )
}

fn with_test(name: &str) -> String {
    format!("pub fn {name}() {{}}\n\n#[test]\nfn large_{name}() {{\n    total(u32::MAX, 2);\n}}\n")
}

/// The fix is tested in another source file, and in a third by a later commit of its pull request.
fn merged_fix() -> Repo {
    let files = [
        ("src/total.rs", &*total("price * count")),
        ("src/cart.rs", "pub fn cart() {}\n"),
        ("src/bill.rs", "pub fn bill() {}\n"),
        ("src/tax.rs", "pub fn tax() {}\n"),
    ];
    let fixed = [
        (
            "src/total.rs",
            &*total("price.saturating_mul(count).min(LIMIT)"),
        ),
        ("src/cart.rs", &*with_test("cart")),
        ("src/tax.rs", "// No test.\npub fn tax() {}\n"),
    ];
    let merge = format!("Merge pull request #7 from ann/totals\n\n{TITLE}");
    Repo::new()
        .commit_files(days_ago(300), "Add the shop", &files)
        .branch("totals")
        .commit_files(days_ago(6), "Use another operator", &fixed)
        .commit(days_ago(5), "Add a test", "src/bill.rs", &with_test("bill"))
        .switch("main")
        .merge(days_ago(4), "totals", &merge)
}

#[test]
fn the_commands_agree_on_an_inherited_title_and_on_inline_tests() {
    let repo = merged_fix();
    let lists = [
        repo.json(&["show", "src/total.rs"])["fixes"].clone(),
        repo.json(&["history", "src/total.rs"])["commits"].clone(),
        repo.json(&["search", "operator"])["fixes"].clone(),
        repo.json(&["report"])["fixes"].clone(),
    ];
    for fixes in &lists {
        assert_eq!(column(fixes, "subject"), [TITLE]);
        assert_eq!(fixes[0]["tests"], json!(["src/cart.rs", "src/bill.rs"]));
    }
    assert_eq!(lists[3][0]["commit_subject"], "Use another operator");
    assert_eq!(repo.json(&["patterns"])["evidence"][0]["subject"], TITLE);
    let systems = repo.json(&["systems"]);
    assert_eq!(systems["systems"][0]["fixes"][0]["subject"], TITLE);
}

#[test]
fn the_gate_and_the_hook_name_them_too() {
    let repo = merged_fix();
    repo.text(&["index"]);
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "one",
        "cwd": repo.root,
        "tool_name": "Write",
        "tool_input": {"file_path": repo.root.join("src/total.rs"), "content": total("price * count")},
    });
    let said = crate::hook::said(&repo, &["claude"], &event.to_string());
    assert!(said.contains("src/cart.rs, src/bill.rs"), "{said}");

    repo.write("src/total.rs", total("price * count"));
    let review = repo.run(&["change"]).stdout;
    assert!(
        review.contains(TITLE) && review.contains("src/cart.rs"),
        "{review}"
    );
}

#[test]
fn a_fix_within_a_feature_keeps_its_own_title_among_a_systems_fixes() {
    let repo = Repo::new()
        .commit(days_ago(300), "Add the shop", "src/total.rs", &total("1"))
        .branch("bills")
        .commit(days_ago(6), TITLE, "src/total.rs", &total("2"))
        .commit(
            days_ago(5),
            "Add bills",
            "src/bill.rs",
            "pub fn bill() {}\n",
        )
        .switch("main")
        .merge(
            days_ago(4),
            "bills",
            "Merge pull request #8 from ann/bills\n\nfeat: bills",
        );
    let systems = repo.json(&["systems"]);
    assert_eq!(systems["systems"][0]["fixes"][0]["subject"], TITLE);
}
