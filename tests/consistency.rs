//! On random histories, an updated index, a fresh one, and one thread or many all give the same answers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Repo, column, days_ago, feed};

const BRANCHES: [&str; 3] = ["main", "topic", "fix/crash"];
const MESSAGES: [&str; 5] = [
    "fix: wrong total",
    "Avoid a crash on empty input",
    "Fix overflow",
    "Add a discount",
    "Handle rounding",
];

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
        12 => (file.clone(), function.clone(), 0..MESSAGES.len()).prop_map(|(file, function, message)| Action::Edit { file, function, message }),
        2 => (file.clone(), function.clone()).prop_map(|(file, function)| Action::RenameFunction { file, function }),
        2 => (file.clone(), function).prop_map(|(file, function)| Action::MoveFunction { file, function }),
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

fn apply(repo: &Repo, step: usize, action: &Action) {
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
            (
                rewrite(file, function, "return ", format!("return {step} + ")),
                commit(MESSAGES[message]),
            )
                .1
        }
        Action::RenameFunction { file, function } => {
            (
                rewrite(file, function, "def ", format!("def n{step}_")),
                commit("Rename a function"),
            )
                .1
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
            (
                repo.git(&["mv", &read(repo, file).0, &format!("moved{step}.py")]),
                commit("Rename a file"),
            )
                .1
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

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 60, ..Config::default() })]

    #[test]
    fn an_updated_index_equals_a_fresh_one_on_any_number_of_threads(actions in prop::collection::vec(action(), 18..24)) {
        let repo = Repo::new();
        for file in 0..3 {
            let function = |at| format!("def f{file}{at}(a{at}):\n    b{file} = read{file}{at}(a{at})\n    log{at}(b{file})\n    return b{file}\n\n\n");
            repo.write(&format!("m{file}.py"), (0..4).map(function).collect::<String>());
        }
        let repo = repo.commit_files(days_ago(400), "Add the sources", &[]);
        BRANCHES[1..].iter().for_each(|branch| drop(repo.git(&["branch", branch])));
        for (step, action) in actions.iter().enumerate() {
            apply(&repo, step, action);
            repo.text(&["index"]);
        }
        let updated = answers(&repo, "cache", "2");
        prop_assert_eq!(&updated, &answers(&repo, "fresh", "1"));
        prop_assert_eq!(&updated, &answers(&repo, "parallel", "8"));
    }
}
