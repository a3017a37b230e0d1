//! Unusual and damaged repositories get the right answer, or a line with cause and remedy.

use fixlens::history::{Options, Scope};
use fixlens::store::{Keep, Key};
use serde_json::json;

use crate::support::{Repo, column, days_ago, feed, fixed_on, git_has_reftable};

fn settle(number: i64) -> String {
    format!("def settle(total):\n    return total + {number}\n")
}

fn count_and_history(repo: &Repo) -> (u64, String) {
    let shown = repo.json(&["show", "pay.py"]);
    (
        shown["fix_count"].as_u64().unwrap(),
        shown["history"].as_str().unwrap().to_owned(),
    )
}

fn remove_object(repo: &Repo, name: &str) -> (std::path::PathBuf, Vec<u8>) {
    let hash = repo.hash(name);
    let file = repo
        .root
        .join(".git/objects")
        .join(&hash[..2])
        .join(&hash[2..]);
    let bytes = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    (file, bytes)
}

#[test]
fn a_folder_without_git_and_a_bad_flag_get_one_line() {
    let repo = Repo::new();
    std::fs::create_dir(repo.beside("plain")).unwrap();
    assert!(
        repo.at(repo.beside("plain"))
            .error(&["top"])
            .contains("not in a git repository")
    );
    assert!(repo.error(&["-C", "nowhere", "top"]).contains("nowhere"));
    assert!(repo.error(&["top", "--limt", "3"]).contains("--limit"));
    assert!(
        repo.error(&["--as-of", "soon"])
            .contains("now, tip or a date")
    );
    assert!(repo.error(&["--rev", "nope"]).contains("nope"));
    assert_eq!(repo.at(repo.beside("plain")).run(&["doctor"]).code, 1);
}

#[test]
fn an_empty_repository_and_an_untracked_file_say_so() {
    let repo = Repo::new();
    repo.write("pay.py", settle(0));
    assert_eq!(repo.text(&["top"]), "This repository has no commits yet.\n");
    assert_eq!(repo.json(&["index"])["commits"], 0);
    assert_eq!(
        repo.text(&["show", "pay.py"]),
        "pay.py is not committed, so it has no history.\n"
    );
}

#[test]
fn a_bare_repository_and_its_worktrees_share_one_index() {
    let bare = fixed_on(&[9, 8])
        .commit(
            days_ago(1),
            "Configure",
            ".fixlens.toml",
            "[thresholds]\nmagnet_mass = 1",
        )
        .cloned("bare.git", &["--bare"]);
    assert_eq!(
        bare.json(&["show", "pay.py"])["bug_magnet"],
        true,
        "the config is read from HEAD"
    );
    bare.git(&["worktree", "add", "-q", "--detach", "../older", "HEAD~2"]);
    assert_eq!(bare.at("../older").function_counts("pay.py"), ["settle: 1"]);
    assert_eq!(std::fs::read_dir(bare.beside("cache")).unwrap().count(), 1);
}

#[test]
fn a_shallow_clone_says_so_until_it_is_deepened() {
    let clone = fixed_on(&[9, 8, 7]).cloned("clone", &["--depth", "2"]);
    assert_eq!(
        count_and_history(&clone),
        (1, "shallow".to_owned()),
        "the boundary counts for nothing"
    );
    assert!(clone.text(&["top"]).contains("git fetch --unshallow"));
    clone.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(count_and_history(&clone), (3, "complete".to_owned()));
    clone.git(&["fetch", "-q", "--depth", "1"]);
    assert_eq!(
        count_and_history(&clone),
        (0, "shallow".to_owned()),
        "as a fresh index would say"
    );
}

#[test]
fn a_blobless_clone_counts_by_path_and_fetches_nothing() {
    let clone = fixed_on(&[9, 8]).cloned("clone", &["--filter=blob:none"]);
    let objects = clone.git(&["count-objects", "-v"]);
    assert_eq!(count_and_history(&clone), (2, "partial".to_owned()));
    assert_eq!(clone.json(&["show", "pay.py"])["granularity"], "file");
    assert_eq!(clone.git(&["count-objects", "-v"]), objects);
    clone.git(&["log", "-p"]);
    assert_eq!(
        (count_and_history(&clone).1, clone.function_counts("pay.py")),
        ("complete".to_owned(), vec!["settle: 2".to_owned()])
    );
}

#[test]
fn a_blobless_clone_gives_the_same_answers_from_its_index() {
    let clone = fixed_on(&[9, 8]).cloned("clone", &["--filter=blob:none"]);
    for command in [&["top"][..], &["risk"], &["change", "HEAD"]] {
        let cold = clone.json(command);
        assert_eq!(cold["history"], "partial");
        assert_eq!(clone.json(command), cold, "{command:?}");
    }
    let log = clone.run(&["top", "--verbose"]).stderr;
    assert!(
        !log.contains("not in this clone"),
        "it was counted again: {log}"
    );
}

#[test]
fn the_cause_of_an_unreadable_object_is_logged() {
    let repo = fixed_on(&[9, 8]);
    let (file, _) = remove_object(&repo, "HEAD~1:pay.py");
    std::fs::write(file, "not zlib").unwrap();
    let ran = repo.run(&["top"]);
    let expected = format!("cannot read the blob {}: ", repo.hash("HEAD~1:pay.py"));
    assert!(ran.stderr.contains(&expected), "{}", ran.stderr);

    let (file, _) = remove_object(&repo, "HEAD~2:pay.py");
    std::fs::write(file, "not zlib").unwrap();
    let ran = repo.run(&["show", "pay.py", "--json", "--window", "100"]);
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    let shown: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(shown["fix_count"], 2);
    assert_eq!(shown["history"], "partial");
}

#[test]
fn an_unreadable_list_of_ignored_commits_is_named_once() {
    let repo = fixed_on(&[9, 8]);
    std::fs::create_dir(repo.root.join(".git-blame-ignore-revs")).unwrap();
    let ran = repo.run(&["risk"]);
    assert_eq!((ran.code, ran.stderr.lines().count()), (0, 1));
    assert!(ran.stderr.contains("cannot read .git-blame-ignore-revs"));
}

#[test]
fn a_treeless_clone_never_gives_a_silent_zero() {
    let clone = fixed_on(&[9, 8]).cloned("clone", &["--filter=tree:0"]);
    assert_eq!(count_and_history(&clone), (0, "partial".to_owned()));
    assert!(clone.text(&["top"]).contains("objects are missing"));
    assert_eq!(clone.json(&["index"])["candidates"], 2);
}

#[test]
fn a_missing_object_costs_only_what_it_held_until_it_is_back() {
    for (name, count) in [("HEAD~1:pay.py", 3), ("HEAD~1^{tree}", 1), ("HEAD~2", 1)] {
        let repo = fixed_on(&[9, 8, 7]);
        let (file, bytes) = remove_object(&repo, name);
        assert_eq!(
            count_and_history(&repo),
            (count, "partial".to_owned()),
            "{name}"
        );
        std::fs::write(file, bytes).unwrap();
        assert_eq!(
            (count_and_history(&repo).1, repo.function_counts("pay.py")),
            ("complete".to_owned(), vec!["settle: 3".to_owned()])
        );
    }
}

#[test]
fn nothing_is_stored_that_builds_on_an_earlier_look_at_a_missing_tree() {
    let repo = Repo::new().commit(days_ago(9), "Add", "shop/pay.py", &settle(0));
    remove_object(&repo, "HEAD:shop");
    let options = Options {
        cache_dir: Some(repo.beside("cache")),
        ..Options::default()
    };
    let scope = Scope::open(&repo.root, &options).unwrap();
    let facts = &scope.facts;
    assert!(scope.is_product("shop/pay.py"));

    let role = Key::new("role", &());
    facts.memo(&role, Keep::ManyRecent, || scope.is_product("shop/pay.py"));
    let exists = Key::new("exists", &());
    facts.memo(&exists, Keep::ManyRecent, || {
        scope.blob("shop/pay.py").is_some()
    });
    facts.save();
    assert_eq!(facts.stored::<bool>(&role), None);
    assert_eq!(facts.stored::<bool>(&exists), None);
}

#[test]
fn a_missing_head_commit_is_named() {
    let repo = fixed_on(&[9]);
    remove_object(&repo, "HEAD");
    assert!(repo.error(&["top"]).contains("git fsck"));
}

#[test]
fn sha256_works() {
    let repo = Repo::init(&["--object-format=sha256"]).with_fixes(&[9, 8]);
    assert_eq!(repo.function_counts("pay.py"), ["settle: 2"]);
    assert_eq!(repo.json(&["explain", "HEAD"])["commit"], repo.hash("HEAD"));
}

#[test]
fn reftable_works() {
    if !git_has_reftable() {
        return;
    }
    let repo = Repo::init(&["--ref-format=reftable"]);
    assert!(repo.text(&["top"]).contains("no commits yet"));
    let repo = repo.with_fixes(&[9, 8]);
    assert_eq!(repo.function_counts("pay.py"), ["settle: 2"]);
    assert_eq!(
        repo.json(&["show", "pay.py", "--rev", "main~1"])["fix_count"],
        1
    );
}

#[test]
fn submodules_and_nested_repositories_have_their_own_counts() {
    let outer = fixed_on(&[9]);
    for (name, days) in [("module", &[5, 4][..]), ("nested", &[5, 4, 3])] {
        outer.git(&["init", "-q", "-b", "main", name]);
        outer.at(name).with_fixes(days);
    }
    outer.git(&["submodule", "add", "-q", "./module"]);
    outer.git(&["submodule", "absorbgitdirs"]);
    outer.git(&["commit", "-qm", "fix: crash in the module"]);
    assert_eq!(
        ["pay.py", "module/pay.py", "nested/pay.py"].map(|path| outer.fix_count(path)),
        [1, 2, 3]
    );
    assert_eq!(column(&outer.json(&["top"])["files"], "path"), ["pay.py"]);
}

#[test]
fn a_sparse_checkout_counts_files_that_are_not_on_disk() {
    let repo = Repo::new()
        .commit(days_ago(9), "Add", "far/pay.py", &settle(0))
        .commit(days_ago(8), "fix: crash", "far/pay.py", &settle(1));
    repo.git(&["sparse-checkout", "set", "near"]);
    assert!(!repo.root.join("far").exists());
    assert_eq!(repo.function_counts("far/pay.py"), ["settle: 1"]);
}

#[test]
fn settings_that_a_sparse_checkout_leaves_out_are_read_from_head() {
    let repo = fixed_on(&[9, 8, 7]);
    let config = format!("fixes.never = ['{}']", repo.hash("HEAD"));
    let listed = repo.hash("HEAD~");
    let files = [
        (".fixlens.toml", &config[..]),
        (".git-blame-ignore-revs", &listed[..]),
    ];
    let repo = repo.commit_files(days_ago(6), "Configure", &files);
    repo.git(&["sparse-checkout", "set", "--no-cone", "/pay.py"]);
    assert!(!repo.root.join(".fixlens.toml").exists());
    assert_eq!(repo.fix_count("pay.py"), 1);

    let partial = repo.cloned("partial", &["--filter=blob:none", "--no-checkout"]);
    partial.git(&["sparse-checkout", "set", "--no-cone", "/pay.py"]);
    partial.git(&["checkout", "-q", "main"]);
    assert!(
        partial
            .error(&["top"])
            .contains("`git show HEAD:.fixlens.toml` fetches it")
    );

    repo.git(&["sparse-checkout", "disable"]);
    for (name, _) in files {
        std::fs::remove_file(repo.root.join(name)).unwrap();
    }
    assert_eq!(repo.fix_count("pay.py"), 3, "deleted files stay deleted");
}

#[cfg(unix)]
#[test]
fn a_repository_of_someone_else_is_read_and_its_programs_are_not_run() {
    let repo = fixed_on(&[9, 8]);
    let touch = format!("touch {}", repo.beside("ran").display());
    repo.write(".gitattributes", "* filter=any diff=any\n");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.any.clean",
        "filter.any.smudge",
        "diff.any.textconv",
    ] {
        repo.git(&["config", key, &touch]);
    }
    // Only root can give files away; for others this checks the programs alone.
    feed(repo.program("chown").args(["-R", "54321", "."]), "");
    assert_eq!(repo.function_counts("pay.py"), ["settle: 2"]);
    assert!(!repo.beside("ran").exists());
}

#[test]
fn mid_rebase_the_commits_applied_so_far_count() {
    let repo = fixed_on(&[9])
        .branch("topic")
        .commit(days_ago(5), "fix: crash", "pay.py", &settle(5))
        .switch("main")
        .commit(days_ago(4), "fix: overflow", "pay.py", &settle(4))
        .switch("topic");
    assert_eq!(
        feed(repo.program("git").args(["rebase", "main"]), "").code,
        1
    );
    assert_eq!(
        column(&repo.json(&["show", "pay.py"])["fixes"], "subject"),
        ["fix: overflow", "fix: wrong total 1"]
    );
}

#[test]
fn rewritten_and_pruned_history_leaves_nothing_behind() {
    let repo = fixed_on(&[9, 8, 7]);
    assert_eq!(repo.fix_count("pay.py"), 3);
    let repo = repo.with_git(&["reset", "-q", "--hard", "HEAD~2"]).commit(
        days_ago(1),
        "Add a discount",
        "pay.py",
        &settle(-1),
    );
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(count_and_history(&repo), (1, "complete".to_owned()));
}

#[test]
fn a_replaced_commit_is_read_as_git_reads_it() {
    let repo = fixed_on(&[9, 8, 7]);
    assert_eq!(repo.fix_count("pay.py"), 3);
    repo.git(&["replace", "--graft", "HEAD", "HEAD~3"]);
    assert_eq!(repo.fix_count("pay.py"), 1);
}

#[test]
fn misdated_commits_hide_no_fix_behind_them() {
    let mut repo = fixed_on(&[9]);
    for (number, time) in [(2, 1), (3, days_ago(4_000)), (4, days_ago(3_999))] {
        repo = repo.commit(time, "Tidy up", "pay.py", &settle(number));
    }
    assert_eq!(repo.fix_count("pay.py"), 1, "behind a mis-dated HEAD");
    assert_eq!(
        repo.commit(days_ago(1), "fix: crash", "pay.py", &settle(9))
            .function_counts("pay.py"),
        ["settle: 2"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn messages_and_paths_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (repo, name) = (Repo::new(), std::ffi::OsStr::from_bytes(b"caf\xe9.py"));
    for (number, message) in [(0, &b"Add"[..]), (1, b"fix: crash in the caf\xe9")] {
        std::fs::write(repo.root.join(name), settle(number)).unwrap();
        std::fs::write(repo.beside("message"), message).unwrap();
        repo.git(&["add", "-A"]);
        repo.git(&[
            "-c",
            "i18n.commitEncoding=ISO-8859-1",
            "commit",
            "-qF",
            "../message",
        ]);
    }
    assert_eq!(
        column(&repo.json(&["top"])["files"], "path"),
        [r"caf\xe9.py"]
    );
    assert_eq!(
        repo.json(&["show", r"caf\xe9.py"])["fixes"][0]["subject"],
        "fix: crash in the café"
    );
    assert!(
        feed(repo.fixlens(&["show"]).arg(name), "")
            .stdout
            .contains("bug-fixed 1x")
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_found_by_any_spelling_of_its_path() {
    let path = "my src/100%25 ü.py";
    let repo = Repo::new()
        .commit(days_ago(9), "Add", path, &settle(0))
        .commit(days_ago(8), "fix: crash", path, &settle(1));
    std::os::unix::fs::symlink(&repo.root, repo.beside("link")).unwrap();
    let linked = repo.beside("link").join(path);
    for (folder, typed) in [
        ("", linked.to_str().unwrap()),
        ("../link/my src", "100%25 ü.py"),
        ("my src", path),
        ("my src", "./../my src/100%25 ü.py"),
    ] {
        let shown = repo.at(folder).json(&["show", typed]);
        assert_eq!(
            (&shown["path"], &shown["fix_count"]),
            (&json!(path), &json!(1)),
            "{typed} in {folder}"
        );
    }
    assert!(
        repo.error(&["show", "../elsewhere.py"])
            .contains("outside the repository")
    );
}

#[test]
fn line_ending_conversion_changes_nothing() {
    let repo = fixed_on(&[9]).commit(
        days_ago(5),
        "fix: crash on Windows",
        "pay.py",
        &settle(1).replace('\n', "\r\n"),
    );
    assert_eq!(repo.json(&["explain", "HEAD"])["shape"], "format_only");
    let clone = fixed_on(&[9]).cloned("clone", &["-c", "core.autocrlf=true"]);
    assert!(
        std::fs::read_to_string(clone.root.join("pay.py"))
            .unwrap()
            .contains('\r')
    );
    let symbol = &clone.json(&["show", "pay.py"])["symbols"][0];
    assert_eq!(
        (&symbol["line"], &symbol["end_line"], &symbol["fix_count"]),
        (&json!(1), &json!(2), &json!(1))
    );
}

#[cfg(unix)]
#[test]
fn terminal_escapes_in_messages_and_names_stay_text() {
    let path = "a\u{1b}[31m.py";
    let repo = Repo::new().commit(days_ago(9), "Add", path, &settle(0));
    let repo = repo.commit(
        days_ago(8),
        "fix: crash \u{1b}]0;title\u{7} \u{9b}2J \u{202e}",
        path,
        &settle(1),
    );
    for args in [
        &["top"][..],
        &["show", path],
        &["history", path],
        &["explain", "HEAD"],
    ] {
        let printed = repo.text(args);
        assert!(
            printed.contains("[31m.py")
                && !printed.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']),
            "{printed:?}"
        );
    }
}

#[test]
fn reading_leaves_the_repository_as_it_was() {
    fn listing(folder: &std::path::Path) -> Vec<(std::path::PathBuf, std::time::SystemTime)> {
        let entries = std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        entries
            .flat_map(|path| {
                [
                    vec![(path.clone(), path.metadata().unwrap().modified().unwrap())],
                    listing(&path),
                ]
                .concat()
            })
            .collect()
    }
    let repo = fixed_on(&[9, 8]);
    let before = listing(&repo.root);
    for args in [
        &["index"][..],
        &["show", "pay.py"],
        &["history", "pay.py", "--changes"],
        &["doctor"],
    ] {
        repo.text(args);
    }
    assert_eq!(listing(&repo.root), before);
}

#[test]
fn a_missing_version_of_a_file_that_the_function_had_left_is_not_missed() {
    let function = "def settle(total):\n    fee = lookup_fee(total)\n    return total + fee + 41\n";
    let fixed = function.replace("41", "42");
    let mut repo = Repo::new()
        .commit(
            days_ago(60),
            "Start",
            "a.py",
            &format!("RATE = 0\n{function}"),
        )
        .commit(
            days_ago(50),
            "fix: wrong total",
            "a.py",
            &format!("RATE = 0\n{fixed}"),
        )
        .commit_files(
            days_ago(40),
            "Move settle",
            &[("a.py", "RATE = 0\n"), ("b.py", &fixed)],
        );
    for rate in 1..4 {
        let text = format!("RATE = {rate}\n");
        repo = repo.commit(days_ago(30 - rate), "Add a rate", "a.py", &text);
    }
    remove_object(&repo, "HEAD~1:a.py");
    assert_eq!(repo.function_counts("b.py"), ["settle: 1"]);
    assert_eq!(repo.json(&["top"])["history"], "complete");
}
