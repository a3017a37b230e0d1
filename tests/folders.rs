//! Repositories below a folder, empty states, and servers whose folders are deleted, moved or
//! cloned again.

use std::fs;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::PAY;
use crate::lsp_following::{statuses, with_status};
use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, fixed_on};

/// "api: 2" for each entry of the status with its fixes, and then the kinds of its notices.
fn overview(editor: &mut Editor) -> Vec<String> {
    let mut lines = Vec::new();
    for status in statuses(editor).as_array().unwrap() {
        let name = status["root"].as_str().unwrap().rsplit('/').next().unwrap();
        let mut words = vec![format!("{name}:")];
        match status["state"].as_str().unwrap() {
            "ready" => words.push(status["fixes"].to_string()),
            "indexing" => words.push("indexing".to_owned()),
            _ => {}
        }
        words.extend(column(&status["notices"], "kind"));
        lines.push(words.join(" "));
    }
    lines
}

/// An empty folder `work` beside the repository.
fn work_folder(origin: &Repo) -> Repo {
    fs::create_dir(origin.beside("work")).unwrap();
    origin.at(origin.beside("work"))
}

fn one_more_fix(repo: Repo) -> Repo {
    let code = "def settle(total):\n    return 99\n";
    repo.commit(days_ago(0), "fix: crash", PAY, code)
}

fn fixes_over_mcp(mcp: &mut Mcp) -> Value {
    mcp.call("get_risk", json!({"targets": [PAY]}))["targets"][0]["defect_profile"]["fix_count"]
        .clone()
}

#[test]
fn repositories_below_a_folder_are_found_within_bounds() {
    let origin = fixed_on(&[9, 5]);
    let work = work_folder(&origin);
    let found = ["api", "host/owner/web"];
    let hidden = ["node_modules/lib", ".cache/tool", "a/b/c/deep", "api/inner"];
    for name in found.iter().chain(&hidden) {
        origin.cloned(&format!("work/{name}"), &[]);
    }
    let mut editor = with_status(&work);
    editor.sees(overview, ["api: 2", "web: 2"]);

    origin.cloned("work/later", &[]);
    editor.sees(overview, ["api: 2", "web: 2", "later: 2"]);
    // Windows does not move a folder that holds a watched one.
    if cfg!(unix) {
        fs::rename(work.root.join("api"), work.root.join("shop")).unwrap();
        editor.sees(overview, ["web: 2", "later: 2", "shop: 2"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_below_a_folder_counts_once_and_leads_in_no_circle() {
    use std::os::unix::fs::symlink;
    let origin = fixed_on(&[9]);
    let work = work_folder(&origin);
    let api = origin.cloned("work/api", &[]);
    symlink(&work.root, work.root.join("circle")).unwrap();
    symlink(&api.root, work.root.join("alias")).unwrap();
    symlink(&origin.root, work.root.join("linked")).unwrap();
    assert!(work.error(&["top"]).contains("several (api, linked)"));
    with_status(&work).sees(overview, ["linked: 1", "api: 1"]);
}

#[test]
fn a_clone_directly_in_another_repository_is_found_but_no_worktree() {
    let outer = fixed_on(&[9]).with_git(&["worktree", "add", "-q", "-b", "next", "next"]);
    one_more_fix(outer.cloned("repo/api", &[]));
    with_status(&outer).sees(overview, ["repo: 1", "api: 2"]);
}

#[test]
fn of_many_repositories_twelve_are_counted_and_two_at_a_time() {
    let origin = fixed_on(&[9]);
    let work = work_folder(&origin);
    for number in 10..24 {
        origin.cloned(&format!("work/r{number}"), &[]);
    }
    assert!(work.error(&["top"]).contains("r17, and 6 more)"));

    let hold = origin.beside("build");
    fs::write(&hold, "").unwrap();
    let mut command = work.fixlens(&["lsp"]);
    let fault = format!("hold:{}", origin.beside("").display());
    let capabilities = json!({
        "window": {"workDoneProgress": true},
        "experimental": {"fixlensStatus": true},
    });
    let params = json!({"capabilities": capabilities});
    let mut editor = Editor::running(&work, command.env("FIXLENS_FAULT", fault), params);
    let started = |editor: &mut Editor| editor.told("window/workDoneProgress/create").len();
    editor.sees(started, 2);
    // An open file does not queue, even in a repository beyond the twelve.
    editor.open_fixed("r23/pay.py");
    editor.sees(started, 3);

    fs::remove_file(hold).unwrap();
    let mut expected = Vec::from_iter((10..22).chain([23]).map(|number| format!("r{number}: 1")));
    expected.push("work: more_repositories".to_owned());
    editor.sees(overview, expected);
}

#[test]
fn the_command_line_and_mcp_name_the_repositories_of_a_folder() {
    let origin = fixed_on(&[9]);
    let work = work_folder(&origin);
    assert!(work.error(&["top"]).contains("a git repository; run"));
    origin.cloned("work/api", &[]);
    assert!(work.error(&["top"]).contains("but holds one (api); run"));
    origin.cloned("work/web", &[]);
    assert!(work.run(&["doctor"]).stdout.contains("(api, web)"));
    let refusal = Mcp::start(&work).error("get_risk", json!({"targets": [PAY]}));
    assert!(refusal.contains("(api, web); start a server"), "{refusal}");
}

#[test]
fn each_empty_or_incomplete_repository_has_a_notice() {
    let origin = fixed_on(&[9, 5, 3]);
    let work = work_folder(&origin);
    let start = |name: &str| work.git(&["init", "-q", name]);
    for name in ["dormant", "empty", "fixless", "quiet"] {
        start(name);
    }
    work.at("dormant").with_fixes(&[300]);
    work.at("fixless")
        .commit(days_ago(1), "Add billing", PAY, "x = 1\n");
    work.at("quiet").with_fixes(&[120]);
    origin.cloned("work/healthy", &[]);
    origin.cloned("work/partial", &["--filter=blob:none"]);
    origin.cloned("work/shallow", &["--depth=2"]);
    work.write("torn/.git/config", "");
    let wrong = origin.cloned("work/wrong", &[]);

    let mut editor = with_status(&work);
    let mut expected = [
        "dormant: 0 dormant",
        "empty: 0 no_commits",
        "fixless: 0 no_fixes",
        "healthy: 3",
        "partial: 3 partial",
        "quiet: 1 quiet",
        "shallow: 1 shallow",
        "wrong: 3",
        "torn: unreadable",
    ];
    editor.sees(overview, expected);
    wrong.write(".fixlens.toml", "[thresholds\n");
    expected[7] = "wrong: 3 wrong_config";
    editor.sees(overview, expected);
    wrong.write(".fixlens.toml", "");
    expected[7] = "wrong: 3";
    editor.sees(overview, expected);
    assert_eq!(editor.popups().len(), 0);
}

#[test]
fn another_editor_is_told_once_for_each_repository_with_an_open_file() {
    let origin = fixed_on(&[120]);
    let work = work_folder(&origin);
    origin.cloned("work/unopened", &[]);
    let quiet = origin.cloned("work/quiet", &[]);
    let mut editor = Editor::start(&work);
    editor.open_fixed("quiet/pay.py");
    let day = fixlens::model::date(days_ago(120));
    let told = [format!(
        "fixlens: No commit since {day}; set asOf to \"tip\"."
    )];
    editor.sees(|editor| editor.popups(), told.clone());

    editor.open_as("quiet/other.py", "");
    quiet.git(&["reset", "-q", "--hard", "HEAD~"]);
    editor.sees(|editor| editor.lenses("quiet/pay.py").len(), 0);
    assert_eq!(editor.popups(), told);
}

#[test]
fn another_editor_is_told_once_of_a_folder_without_git() {
    let work = work_folder(&Repo::new());
    let mut editor = Editor::start(&work);
    editor.open_as("a.py", "");
    let told = ["fixlens: This file is not in a git repository."];
    editor.sees(|editor| editor.popups(), told);
    editor.open_as("b.py", "");
    assert_eq!(editor.lenses("b.py").len(), 0);
    editor.sees(|editor| editor.popups(), told);
}

#[test]
fn another_editor_is_warned_only_of_an_unreadable_repository_with_an_open_file() {
    let origin = fixed_on(&[9]);
    let work = work_folder(&origin);
    let lost = "1".repeat(origin.hash("HEAD").len());
    for name in ["work/unopened", "work/opened"] {
        origin.cloned(name, &[]).write(".git/HEAD", &lost);
    }
    let mut editor = Editor::start(&work);
    editor.sees(|editor| editor.told("window/logMessage").len(), 2);
    assert_eq!(editor.popups().len(), 0);
    editor.open("opened/pay.py");
    editor.sees(
        |editor| editor.popups().concat().matches("git fsck").count(),
        1,
    );
}

#[test]
fn the_language_server_outlives_the_folder_that_it_started_in() {
    let origin = fixed_on(&[9]);
    let clone = origin.cloned("work/clone", &[]);
    let mut editor = with_status(&clone);
    editor.open_fixed(PAY);

    fs::remove_dir_all(origin.beside("work")).unwrap();
    editor.sees(overview, ["clone: folder_gone"]);
    let clone = origin.cloned("work/clone", &[]);
    editor.sees(overview, ["clone: 1"]);
    one_more_fix(clone);
    editor.sees(overview, ["clone: 2"]);
    assert!(editor.lenses(PAY)[0].contains("2 fixes"));
}

// Windows does not move a folder that holds a watched one.
#[cfg(unix)]
#[test]
fn the_language_server_watches_the_clone_that_takes_the_place_of_another() {
    let origin = fixed_on(&[9]);
    origin.cloned("work/clone", &[]);
    let clone = origin.at(origin.beside("work/clone"));
    let mut editor = with_status(&clone);
    editor.open_fixed(PAY);

    let newer = one_more_fix(origin.cloned("newer", &[]));
    fs::rename(&clone.root, origin.beside("older")).unwrap();
    fs::rename(&newer.root, &clone.root).unwrap();
    editor.sees(overview, ["clone: 2"]);
    clone.git(&["reset", "-q", "--hard", "HEAD~2"]);
    editor.sees(|editor| editor.lenses(PAY).len(), 0);

    // No event tells that a folder above was moved, so that takes a save.
    fs::rename(origin.beside("work"), origin.beside("old-work")).unwrap();
    let clone = origin.cloned("work/clone", &[]);
    let saved = json!({"textDocument": {"uri": editor.uri(PAY)}});
    editor.notify("textDocument/didSave", saved);
    editor.sees(overview, ["clone: 1"]);
    one_more_fix(clone);
    editor.sees(overview, ["clone: 2"]);
}

#[test]
fn a_repository_that_is_cloned_again_inside_another_is_found_again() {
    let outer = fixed_on(&[9]);
    let inner = outer.cloned("repo/inner", &[]);
    let mut editor = with_status(&inner);
    editor.sees(overview, ["inner: 1"]);
    fs::remove_dir_all(&inner.root).unwrap();
    editor.sees(
        |editor| overview(editor).contains(&"inner: folder_gone".to_owned()),
        true,
    );
    one_more_fix(outer.cloned("repo/inner", &[]));
    editor.sees(
        |editor| overview(editor).contains(&"inner: 2".to_owned()),
        true,
    );
}

#[test]
fn mcp_outlives_its_repository_and_never_answers_for_the_one_around_it() {
    let outer = fixed_on(&[9]);
    let inner = outer.cloned("repo/inner", &[]);
    let mut mcp = Mcp::start(&inner);
    assert_eq!(fixes_over_mcp(&mut mcp), 1);
    fs::remove_dir_all(&inner.root).unwrap();
    let refusal = mcp.error("get_risk", json!({"targets": [PAY]}));
    assert!(refusal.contains("inner does not exist"), "{refusal}");
    one_more_fix(outer.cloned("repo/inner", &[]));
    assert_eq!(fixes_over_mcp(&mut mcp), 2);
}

#[test]
fn mcp_outlives_the_subfolder_that_it_started_in() {
    let repo = fixed_on(&[9]);
    repo.write("src/x", "");
    let mut mcp = Mcp::start(&repo.at("src"));
    fs::remove_dir_all(repo.root.join("src")).unwrap();
    let answer = mcp.call("get_risk", json!({"targets": ["../pay.py"]}));
    assert_eq!(answer["targets"][0]["defect_profile"]["fix_count"], 1);
}

#[test]
fn relative_flags_keep_their_meaning_when_the_current_folder_is_gone() {
    let repo = fixed_on(&[]).settling("PAY-1 Round half up");
    let work = work_folder(&repo);
    fs::write(repo.beside("bugs.csv"), "Issue key,Issue Type\nPAY-1,Bug\n").unwrap();
    let flags = ["-C", "../repo", "--tracker", "../bugs.csv", "--cache-dir"];
    let mut mcp = Mcp::running(work.fixlens(&["mcp"]).args(flags).arg("../mcp-cache"));
    let mut command = work.fixlens(&["lsp"]);
    let mut editor = Editor::running(&repo, command.args(flags).arg("../lsp-cache"), json!({}));
    fs::remove_dir(&work.root).unwrap();

    assert_eq!(fixes_over_mcp(&mut mcp), 1);
    editor.open_fixed(PAY);
    assert!(repo.beside("mcp-cache").is_dir() && repo.beside("lsp-cache").is_dir());
}

#[test]
fn mcp_does_not_answer_for_the_repository_around_one_that_lost_its_history() {
    let outer = fixed_on(&[9]);
    let inner = outer.cloned("repo/inner", &[]);
    let mut mcp = Mcp::start(&inner);
    assert_eq!(fixes_over_mcp(&mut mcp), 1);
    fs::remove_dir_all(inner.root.join(".git")).unwrap();
    let refusal = mcp.error("get_risk", json!({"targets": [PAY]}));
    assert!(refusal.contains("no longer a git repository"), "{refusal}");
}
