//! A file keeps its counts where the file system spells its path in another way than git.

use std::fs;

use serde_json::json;

use crate::editor::Editor;
use crate::hook::{event, said};
use crate::lsp::source;
use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago};

fn fixed_three_times(path: &str) -> Repo {
    let mut repo = Repo::new().commit(days_ago(300), "Add billing", path, &source(0, 0));
    for version in 1..=3 {
        repo = repo.commit(
            days_ago(9 - version as i64),
            "fix: wrong total",
            path,
            &source(version, 0),
        );
    }
    repo
}

#[test]
fn another_case_is_the_same_file_where_git_ignores_case() {
    let repo = fixed_three_times("Src/pay.py").with_git(&["config", "core.ignoreCase", "true"]);
    fs::rename(repo.root.join("Src"), repo.root.join("src")).unwrap();
    let path = "src/pay.py";

    assert_eq!(repo.fix_count(path), 3);
    assert_eq!(
        column(&repo.json(&["top", "src"])["files"], "fix_count"),
        ["3"]
    );
    let risk = Mcp::start(&repo).call("get_risk", json!({"targets": [path]}));
    assert_eq!(risk["targets"][0]["defect_profile"]["fix_count"], 3);
    let edit = event(
        &repo,
        "one",
        "Edit",
        json!({"file_path": repo.root.join(path)}),
    );
    assert!(said(&repo, &["claude"], &edit).contains("bug-fixed 3x"));
    let mut editor = Editor::start(&repo);
    editor.open_fixed(path);
    assert!(
        editor
            .hover(path, 2, 5)
            .starts_with("settle has been bug-fixed 3x")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn another_case_is_another_file_elsewhere() {
    let repo = fixed_three_times("Src/pay.py");
    repo.write("src/pay.py", source(3, 0));
    assert_eq!(repo.fix_count("src/pay.py"), 0);
}

#[test]
fn a_decomposed_accent_is_the_same_letter() {
    let repo = fixed_three_times("caf\u{e9}/pay.py");
    assert_eq!(repo.fix_count("cafe\u{301}/pay.py"), 3);
}
