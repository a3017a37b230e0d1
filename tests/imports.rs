//! Repositories that were merged in under a folder keep their fixes, and leave the host's alone.

use fixlens::history::{Options, Scope};
use fixlens::ledger::{InlineTests, View};

use crate::support::{Repo, column, days_ago};

const APP: &str = "src/app.py";
const PAY_APP: &str = "packages/pay/src/app.py";

/// Every repository has a `settle` in the same file, with nearly the same code.
fn app(owner: &str, version: i64) -> String {
    format!(
        "def settle(total, fee):\n    rounded = round(total - fee, 2)\n    \
         audit(rounded, total, fee)\n    return rounded + {version}\n\n\n\
         def owner():\n    return '{owner}'\n"
    )
}

fn host() -> Repo {
    Repo::new().commit(days_ago(400), "Add the shop", APP, &app("shop", 0))
}

/// A repository beside the host's, begun `age` days ago.
fn library(host: &Repo, name: &str, age: i64) -> Repo {
    let library = host.at(host.beside(name));
    std::fs::create_dir(&library.root).unwrap();
    library
        .with_git(&["init", "-q", "--template=", "-b", "main"])
        .commit(days_ago(age), "Add the library", APP, &app(name, 0))
}

fn fix(repo: &Repo, owner: &str, days: &[i64]) {
    for &day in days {
        let subject = format!("fix: wrong total in {owner} {day}");
        repo.clone()
            .commit(days_ago(day), &subject, APP, &app(owner, day));
    }
}

fn fetch(host: &Repo, library: &Repo) {
    host.git(&["fetch", "-q", library.root.to_str().unwrap(), "main"]);
}

fn merge_without_files(host: &Repo, library: &Repo) {
    fetch(host, library);
    let flags = ["-s", "ours", "--no-commit", "--allow-unrelated-histories"];
    host.git(&[&["merge", "-q"], &flags[..], &["FETCH_HEAD"]].concat());
}

/// What `git subtree add` does, with a message that sounds like a topic branch's.
fn import(host: &Repo, library: &Repo, folder: &str, day: i64) {
    merge_without_files(host, library);
    let prefix = format!("--prefix={folder}/");
    host.git(&["read-tree", &prefix, "-u", "FETCH_HEAD"]);
    host.git_at(days_ago(day), &["commit", "-qm", "Merge branch 'library'"]);
}

/// What `git subtree pull` does.
fn pull(host: &Repo, library: &Repo, folder: &str, day: i64) {
    fetch(host, library);
    let subtree = format!("-Xsubtree={folder}");
    let message = "Merge commit 'abc1234'";
    let merge = [
        "merge",
        "-q",
        "--no-ff",
        &subtree,
        "-m",
        message,
        "FETCH_HEAD",
    ];
    host.git_at(days_ago(day), &merge);
}

fn rename(repo: &Repo, from: &str, to: &str, day: i64) {
    std::fs::create_dir_all(repo.root.join(to).parent().unwrap()).unwrap();
    repo.git(&["mv", from, to]);
    repo.git_at(days_ago(day), &["commit", "-qm", "Move a file"]);
}

/// Checks the fixes of a file and of its `settle`, in the whole view and in the focused one.
#[track_caller]
fn check(host: &Repo, path: &str, count: usize) {
    let options = Options {
        cache_dir: Some(host.beside("focused cache")),
        ..Options::default()
    };
    let scope = Scope::open(&host.root, &options).unwrap();
    let focused = View::focused(scope, &[path.to_owned()], InlineTests::Anywhere);
    let focused_count = focused.file(path).map_or(0, |file| file.fixes.len());
    assert_eq!(focused_count, count, "{path}, focused");

    host.text(&["index"]);
    assert_eq!(host.fix_count(path), count as u64, "{path}");
    if count > 0 {
        assert_eq!(host.function_counts(path), [format!("settle: {count}")]);
    }
}

/// The host has one fix, and the library three.
fn shop_with_pay() -> (Repo, Repo) {
    let host = host();
    let pay = library(&host, "pay", 300);
    fix(&pay, "pay", &[30, 29, 28]);
    fix(&host, "shop", &[25]);
    import(&host, &pay, "packages/pay", 20);
    (host, pay)
}

#[test]
fn a_library_s_fixes_land_under_its_folder() {
    let (host, pay) = shop_with_pay();
    check(&host, PAY_APP, 3);
    check(&host, APP, 1);
    let explained = host.json(&["explain", &pay.hash("HEAD")]);
    assert_eq!(column(&explained["files"], "path"), [PAY_APP]);

    fix(&pay, "pay", &[15, 14]);
    pull(&host, &pay, "packages/pay", 10);
    check(&host, PAY_APP, 5);
    check(&host, APP, 1);
}

#[test]
fn a_pull_is_placed_when_the_import_lies_before_the_window() {
    let host = host();
    let pay = library(&host, "pay", 390);
    import(&host, &pay, "src/pay", 380);
    fix(&pay, "pay", &[15, 14]);
    pull(&host, &pay, "src/pay", 10);
    check(&host, "src/pay/src/app.py", 2);
    check(&host, APP, 0);
}

#[test]
fn two_libraries_with_the_same_paths_stay_apart_also_in_one_pull_request() {
    let host = host().branch("monorepo");
    let pay = library(&host, "pay", 300);
    let tax = library(&host, "tax", 40);
    fix(&pay, "pay", &[30, 29, 28]);
    fix(&tax, "tax", &[30, 29]);
    import(&host, &pay, "packages/pay", 20);
    import(&host, &tax, "packages/tax", 19);
    check(&host, PAY_APP, 3);
    let title = "Merge pull request #7 from acme/monorepo";
    let host = host.switch("main").merge(days_ago(18), "monorepo", title);
    check(&host, PAY_APP, 3);
    check(&host, "packages/tax/src/app.py", 2);
    check(&host, APP, 0);
}

#[test]
fn a_library_within_a_library_lands_under_both_folders() {
    let host = host();
    let pay = library(&host, "pay", 300);
    let tax = library(&host, "tax", 300);
    fix(&tax, "tax", &[30, 29]);
    import(&pay, &tax, "tax", 25);
    import(&host, &pay, "packages/pay", 20);
    check(&host, "packages/pay/tax/src/app.py", 2);
    check(&host, PAY_APP, 0);
}

#[test]
fn each_side_renames_only_its_own_files() {
    let (host, pay) = shop_with_pay();
    rename(&host, APP, "src/shop.py", 18);
    check(&host, PAY_APP, 3);
    rename(&pay, APP, "src/pay.py", 17);
    pull(&host, &pay, "packages/pay", 16);
    check(&host, "packages/pay/src/pay.py", 3);
    check(&host, "src/shop.py", 1);
    rename(&host, "packages/pay", "libs/pay", 15);
    check(&host, "libs/pay/src/pay.py", 3);
}

#[test]
fn a_function_that_the_library_moved_keeps_its_fixes() {
    let (host, pay) = shop_with_pay();
    let text = app("pay", 28);
    let (settle, owner) = text.split_once("\n\n\n").unwrap();
    let files = [(APP, owner), ("src/totals.py", settle)];
    let pay = pay.commit_files(days_ago(15), "Split the module", &files);
    pull(&host, &pay, "packages/pay", 10);
    let moved = "packages/pay/src/totals.py";
    assert_eq!(host.function_counts(moved), ["settle: 3"]);
    let all = host.json(&["history", moved, "--symbol", "settle", "--all"]);
    assert_eq!(column(&all["commits"], "fix"), ["true"; 3]);
}

#[test]
fn a_library_that_moved_itself_before_a_plain_merge_takes_no_file_of_the_host() {
    for age in [300, 40] {
        let host = host();
        let pay = library(&host, "pay", age);
        fix(&pay, "pay", &[30, 29, 28]);
        fix(&host, "shop", &[27]);
        rename(&pay, APP, PAY_APP, 25);
        fetch(&host, &pay);
        let flags = ["--allow-unrelated-histories", "-m", "Merge branch 'pay'"];
        host.git_at(
            days_ago(20),
            &[&["merge", "-q"], &flags[..], &["FETCH_HEAD"]].concat(),
        );
        check(&host, PAY_APP, 3);
        check(&host, APP, 1);
    }
}

#[test]
fn the_files_may_come_one_commit_after_the_merge() {
    let host = host();
    let pay = library(&host, "pay", 300);
    fix(&pay, "pay", &[30, 29]);
    merge_without_files(&host, &pay);
    host.git_at(days_ago(20), &["commit", "-qm", "Join the histories"]);
    host.git(&["read-tree", "--prefix=packages/pay/", "-u", "FETCH_HEAD"]);
    host.git_at(days_ago(20), &["commit", "-qm", "Add the library"]);
    check(&host, PAY_APP, 2);
    check(&host, APP, 0);
}

#[test]
fn a_fix_that_was_split_off_and_joined_again_counts_once() {
    let (host, pay) = shop_with_pay();
    let host = host.commit(
        days_ago(9),
        "fix: wrong total in pay 9",
        PAY_APP,
        &app("pay", 9),
    );
    fix(&pay, "pay", &[9]);
    merge_without_files(&host, &pay);
    host.git_at(days_ago(8), &["commit", "-qm", "Split 'packages/pay/'"]);
    check(&host, PAY_APP, 4);
    check(&host, APP, 1);
}

#[test]
fn history_the_guard_and_risk_follow_the_file_into_the_library() {
    let host = host();
    let pay = library(&host, "pay", 390);
    fix(&pay, "pay", &[300, 29, 28]);
    import(&host, &pay, "packages/pay", 20);

    let all = host.json(&["history", PAY_APP, "--all"]);
    assert_eq!(column(&all["commits"], "path"), [APP; 3]);
    let changes = host.json(&["history", PAY_APP, "--changes"]);
    assert_eq!(
        column(&changes["commits"], "fix"),
        ["true", "true", "true", "false"]
    );
    let of_host = host.json(&["history", APP, "--changes"]);
    assert_eq!(column(&of_host["commits"], "subject"), ["Add the shop"]);

    let risk = host.text(&["risk"]);
    assert!(risk.contains(PAY_APP), "{risk}");

    let gate = ["change", "--fail-on", "overlap"];
    host.write(APP, app("shop", 1));
    assert_eq!(host.run(&gate).code, 0);
    host.write(PAY_APP, app("pay", 1));
    assert_eq!(host.run(&gate).code, 1);
}
