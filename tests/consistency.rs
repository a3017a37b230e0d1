//! On random histories, an updated index, a fresh one, and one thread or many all agree.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Repo, column, days_ago, feed};

const BRANCHES: [&str; 3] = ["main", "topic", "fix/crash"];
const MESSAGES: [&str; 5] = [
    "fix: wrong total",
    "Avoid a crash on empty input",
    "Fix overflow",
    "Add a discount",
    "Handle rounding",
];

/// How one language writes the functions of a history.
struct Dialect {
    extension: &'static str,
    /// What stands before a function's name.
    keyword: &'static str,
    /// A function, in which `FILE` and `AT` stand for the numbers of its file and of itself.
    function: &'static str,
}

#[derive(Clone, Debug)]
enum Action {
    Edit {
        file: usize,
        function: usize,
        message: usize,
    },
    RenameFunction {
        file: usize,
        function: usize,
    },
    MoveFunction {
        file: usize,
        function: usize,
    },
    RenameFile {
        file: usize,
    },
    Switch(usize),
    Merge(usize),
    Rebase,
    CherryPick(usize),
    Revert,
    Reset,
}

fn action() -> impl Strategy<Value = Action> {
    let (file, function, branch) = (0..3_usize, 0..4_usize, 0..BRANCHES.len());
    prop_oneof![
        12 => (file.clone(), function.clone(), 0..MESSAGES.len())
            .prop_map(|(file, function, message)| Action::Edit { file, function, message }),
        2 => (file.clone(), function.clone())
            .prop_map(|(file, function)| Action::RenameFunction { file, function }),
        2 => (file.clone(), function)
            .prop_map(|(file, function)| Action::MoveFunction { file, function }),
        2 => file.prop_map(|file| Action::RenameFile { file }),
        5 => branch.clone().prop_map(Action::Switch),
        4 => branch.clone().prop_map(Action::Merge),
        2 => Just(Action::Rebase),
        1 => branch.prop_map(Action::CherryPick),
        1 => Just(Action::Revert),
        1 => Just(Action::Reset),
    ]
}

/// A file as its functions, each ending in empty lines.
fn read(repo: &Repo, file: usize) -> (String, Vec<String>) {
    let files: Vec<String> = repo.git(&["ls-files"]).lines().map(str::to_owned).collect();
    let path = files[file % files.len()].clone();
    let text = std::fs::read_to_string(repo.root.join(&path)).unwrap();
    (
        path,
        text.split_inclusive("\n\n\n").map(str::to_owned).collect(),
    )
}

/// Runs a git command that may conflict, and gives it up if it does.
fn attempt(repo: &Repo, time: i64, args: &[&str]) {
    if feed(
        repo.program("git")
            .args(args)
            .env("GIT_COMMITTER_DATE", format!("@{time} +0000")),
        "",
    )
    .code
        != 0
    {
        feed(repo.program("git").args([args[0], "--abort"]), "");
    }
}

fn apply(repo: &Repo, dialect: &Dialect, step: usize, action: &Action) {
    // Some steps fall before the window, and some are dated out of order.
    let time = days_ago(200 - 8 * step as i64 + 20 * i64::from(step % 5 == 4));
    let commit = |message: &str| drop(repo.clone().commit_files(time, message, &[]));
    let rewrite = |file: usize, function: usize, from: &str, to: String| {
        let (path, mut functions) = read(repo, file);
        let at = function % functions.len();
        functions[at] = functions[at].replacen(from, &to, 1);
        repo.write(&path, functions.concat());
    };
    match *action {
        Action::Edit {
            file,
            function,
            message,
        } => {
            rewrite(file, function, "return ", format!("return {step} + "));
            commit(MESSAGES[message]);
        }
        Action::RenameFunction { file, function } => {
            let keyword = dialect.keyword;
            rewrite(file, function, keyword, format!("{keyword}n{step}_"));
            commit("Rename a function");
        }
        Action::MoveFunction { file, function } => {
            let ((from, mut source), (to, mut target)) = (read(repo, file), read(repo, file + 1));
            if source.len() > 1 {
                target.push(source.remove(function % source.len()));
                repo.clone().commit_files(
                    time,
                    "Move a function",
                    &[(&from, &source.concat()), (&to, &target.concat())],
                );
            }
        }
        Action::RenameFile { file } => {
            let new_name = format!("moved{step}.{}", dialect.extension);
            repo.git(&["mv", &read(repo, file).0, &new_name]);
            commit("Rename a file");
        }
        Action::Switch(branch) => drop(repo.git(&["switch", "-q", BRANCHES[branch]])),
        Action::Merge(branch) => attempt(
            repo,
            time,
            &["merge", "--no-ff", "--no-edit", BRANCHES[branch]],
        ),
        Action::Rebase => attempt(repo, time, &["rebase", "main"]),
        Action::CherryPick(branch) => attempt(repo, time, &["cherry-pick", BRANCHES[branch]]),
        Action::Revert if repo.git(&["rev-list", "--count", "HEAD"]) != "1" => {
            attempt(repo, time, &["revert", "--no-edit", "HEAD"])
        }
        Action::Revert => {}
        Action::Reset => attempt(repo, time, &["reset", "--hard", "HEAD~1"]),
    }
}

fn answers(repo: &Repo, cache: &str, threads: &str) -> Vec<String> {
    let ask = |args: &[&str]| {
        let mut fixlens = repo.fixlens(args);
        let ran = feed(
            fixlens
                .arg("--json")
                .env("FIXLENS_CACHE_DIR", repo.beside(cache))
                .env("RAYON_NUM_THREADS", threads),
            "",
        );
        assert_eq!((ran.code, &ran.stderr[..]), (0, ""));
        ran.stdout
    };
    let top = ask(&["top"]);
    let paths = column(
        &serde_json::from_str::<serde_json::Value>(&top).unwrap()["files"],
        "path",
    );
    paths
        .iter()
        .map(|path| ask(&["show", path]))
        .chain([top, ask(&["index"]), ask(&["explain", "HEAD"])])
        .collect()
}

fn repository(dialect: &Dialect) -> Repo {
    let repo = Repo::new();
    for file in 0..3 {
        let template = dialect.function.replace("FILE", &file.to_string()) + "\n\n\n";
        let text: String = (0..4)
            .map(|at| template.replace("AT", &at.to_string()))
            .collect();
        repo.write(&format!("m{file}.{}", dialect.extension), text);
    }
    let repo = repo.commit_files(days_ago(400), "Add the sources", &[]);
    for branch in &BRANCHES[1..] {
        repo.git(&["branch", branch]);
    }
    repo
}

/// An updated index equals a fresh one, on any number of threads.
fn check_random_histories(seed: u64, dialect: &Dialect) {
    let mut runner = TestRunner::new(Config {
        cases: 2,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    });
    let found_functions = Cell::new(false);
    let result = runner.run(&prop::collection::vec(action(), 18..24), |actions| {
        let repo = repository(dialect);
        for (step, action) in actions.iter().enumerate() {
            apply(&repo, dialect, step, action);
            repo.text(&["index"]);
        }
        let updated = answers(&repo, "cache", "2");
        prop_assert_eq!(&updated, &answers(&repo, "fresh", "1"));
        prop_assert_eq!(&updated, &answers(&repo, "parallel", "8"));
        for path in column(&repo.json(&["top"])["files"], "path") {
            found_functions.set(found_functions.get() || !repo.function_counts(&path).is_empty());
        }
        Ok(())
    });
    result.unwrap();
    assert!(found_functions.get(), "no history has a fixed function");
}

#[test]
fn random_histories_agree_in_a_language_with_indented_blocks() {
    let dialect = Dialect {
        extension: "py",
        keyword: "def ",
        function: "def fFILEAT(aAT):\n    bFILE = readFILEAT(aAT)\n    logAT(bFILE)\n    \
            return bFILE",
    };
    check_random_histories(7, &dialect);
}

#[test]
fn random_histories_agree_in_a_language_with_semicolons() {
    let dialect = Dialect {
        extension: "rs",
        keyword: "fn ",
        function: "fn fFILEAT(aAT: u8) -> u8 {\n    let bFILE = readFILEAT(aAT);\n    \
            logAT(bFILE);\n    return bFILE;\n}",
    };
    check_random_histories(8, &dialect);
}

#[test]
fn random_histories_agree_in_a_language_with_optional_semicolons() {
    let dialect = Dialect {
        extension: "ts",
        keyword: "function ",
        function: "export function fFILEAT(aAT: number) {\n  const bFILE = readFILEAT(aAT)\n  \
            logAT(bFILE)\n  return bFILE\n}",
    };
    check_random_histories(9, &dialect);
}

#[test]
fn random_histories_agree_in_a_language_with_keyword_blocks() {
    let dialect = Dialect {
        extension: "rb",
        keyword: "def ",
        function: "def fFILEAT(aAT)\n  bFILE = readFILEAT(aAT)\n  \
            logAT(bFILE)\n  return bFILE\nend",
    };
    check_random_histories(10, &dialect);
}
