//! Real git repositories, built commit by commit, and the real binary run in them with a private
//! home and cache. A panic in that binary fails the test, even if it was caught.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use serde_json::Value;
use tempfile::TempDir;

/// A minute more than whole days before the tests began, so that ages hold while they run.
pub fn days_ago(days: i64) -> i64 {
    static START: LazyLock<i64> = LazyLock::new(fixlens::model::now);
    *START - days * 86_400 - 60
}

#[derive(Clone)]
pub struct Repo {
    sandbox: Arc<Sandbox>,
    pub root: PathBuf,
}

/// Holds the repository, the home folder and the cache.
struct Sandbox {
    folder: TempDir,
    expects_panics: AtomicBool,
}

impl Sandbox {
    fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Sandbox {
    /// Looks for recorded panics in each folder that a test may have used as its cache.
    fn drop(&mut self) {
        if self.expects_panics.load(Relaxed) || std::thread::panicking() {
            return;
        }
        for entry in std::fs::read_dir(self.path()).unwrap() {
            let panics = fixlens::log::recorded_panics(&entry.unwrap().path());
            assert!(panics.is_empty(), "fixlens panicked: {panics:#?}");
        }
    }
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let ran = Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        // This also catches a panic that could not be recorded, as with an unwritable cache.
        for line in ran.stderr.lines() {
            let is_asked_for = line.contains("FIXLENS_FAULT asks for a panic");
            assert!(
                is_asked_for || !line.contains("panicked at"),
                "{}",
                ran.stderr
            );
        }
        ran
    }
}

/// Whether git can make a reftable repository. In CI it must, so that no test is skipped unseen.
pub fn git_has_reftable() -> bool {
    let help = feed(Repo::new().program("git").args(["init", "-h"]), "");
    if help.stdout.contains("ref-format") {
        return true;
    }
    let is_ci = std::env::var("CI").is_ok_and(|value| value == "true");
    assert!(!is_ci, "CI needs a git that knows reftable: 2.45 or later");
    eprintln!("skipped: this git is older than reftable");
    false
}

/// Runs a command with `input` on its standard input.
pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap().into()
    })
}

/// The `field` of each object in a JSON array, as text.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| text(&item[field]))
        .collect()
}

impl Repo {
    pub fn new() -> Repo {
        Repo::init(&[])
    }

    /// A repository on `main`, made with these flags to `git init`.
    pub fn init(flags: &[&str]) -> Repo {
        let sandbox = Arc::new(Sandbox {
            folder: tempfile::tempdir().unwrap(),
            expects_panics: AtomicBool::new(false),
        });
        let root = dunce::canonicalize(sandbox.path()).unwrap().join("repo");
        std::fs::create_dir(&root).unwrap();
        Repo { sandbox, root }
            .with_git(&[&["init", "-q", "--template=", "-b", "main"], flags].concat())
    }

    /// For a test that causes a panic on purpose, through `FIXLENS_FAULT`.
    pub fn expect_panics(&self) {
        self.sandbox.expects_panics.store(true, Relaxed);
    }

    /// A path beside the repository, such as "home" or "cache".
    pub fn beside(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.sandbox.path()).unwrap().join(name)
    }

    /// The same sandbox, working in another folder.
    pub fn at(&self, root: impl AsRef<Path>) -> Repo {
        Repo {
            sandbox: self.sandbox.clone(),
            root: self.root.join(root),
        }
    }

    /// A clone made with these flags, over a transport that honours depth and filters.
    pub fn cloned(&self, name: &str, flags: &[&str]) -> Repo {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        let (url, clone) = (
            format!("file://{}", self.root.display()),
            self.at(self.beside(name)),
        );
        self.git(
            &[
                &["clone", "-q"],
                flags,
                &[&url, clone.root.to_str().unwrap()],
            ]
            .concat(),
        );
        clone
    }

    /// Any program, run in the repository with nothing of the developer's own set-up.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let foreign = [
            "GIT_",
            "GH_",
            "GITHUB_TOKEN",
            "FIXLENS_",
            "XDG_",
            "RUST_BACKTRACE",
        ];
        for (name, _) in std::env::vars_os().filter(|(name, _)| {
            foreign
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        }) {
            command.env_remove(name);
        }
        command
            .current_dir(&self.root)
            .env("HOME", self.beside("home"))
            .env("FIXLENS_CACHE_DIR", self.beside("cache"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_EDITOR", "true")
            .env("GIT_CEILING_DIRECTORIES", self.sandbox.path());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// Runs git with its clock at `time`, and returns what it printed.
    pub fn git_at(&self, time: i64, args: &[&str]) -> String {
        let (mut git, date) = (self.program("git"), format!("@{time} +0000"));
        git.args(["-c", "maintenance.auto=false"])
            .args(args)
            .env("GIT_AUTHOR_DATE", &date)
            .env("GIT_COMMITTER_DATE", &date);
        let ran = Ran::from(git.output().unwrap());
        assert_eq!(ran.code, 0, "git {args:?}: {}{}", ran.stdout, ran.stderr);
        ran.stdout.trim_end().to_owned()
    }

    pub fn git(&self, args: &[&str]) -> String {
        self.git_at(days_ago(0), args)
    }

    pub fn with_git(self, args: &[&str]) -> Repo {
        self.git(args);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
    }

    pub fn commit(self, time: i64, message: &str, path: &str, content: &str) -> Repo {
        self.commit_files(time, message, &[(path, content)])
    }

    /// Commits these files and whatever else has changed in the working tree.
    pub fn commit_files(self, time: i64, message: &str, files: &[(&str, &str)]) -> Repo {
        files
            .iter()
            .for_each(|(path, content)| self.write(path, content));
        self.git(&["add", "-A"]);
        self.git_at(time, &["commit", "-q", "--allow-empty", "-m", message]);
        self
    }

    /// Starts a branch at HEAD and switches to it.
    pub fn branch(self, name: &str) -> Repo {
        self.with_git(&["switch", "-qc", name])
    }

    pub fn switch(self, name: &str) -> Repo {
        self.with_git(&["switch", "-q", name])
    }

    pub fn merge(self, time: i64, branch: &str, message: &str) -> Repo {
        self.git_at(time, &["merge", "-q", "--no-ff", "-m", message, branch]);
        self
    }

    pub fn hash(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision])
    }

    pub fn fixlens(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_fixlens"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.fixlens(args).output().unwrap().into()
    }

    /// What a command that succeeds prints.
    pub fn text(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(
            (ran.code, &ran.stderr[..]),
            (0, ""),
            "fixlens {args:?}: {}",
            ran.stdout
        );
        ran.stdout
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[args, &["--json"]].concat())).unwrap()
    }

    /// The one line with which a command refuses to run.
    pub fn error(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(
            (ran.code, &ran.stdout[..], ran.stderr.lines().count()),
            (2, "", 1),
            "{args:?}: {}",
            ran.stderr
        );
        ran.stderr.trim_end().to_owned()
    }

    pub fn fix_count(&self, path: &str) -> u64 {
        self.json(&["show", path])["fix_count"].as_u64().unwrap()
    }

    /// "settle: 2" for each fixed function of a file, most fixes first.
    pub fn function_counts(&self, path: &str) -> Vec<String> {
        let symbols = &self.json(&["show", path])["symbols"];
        let counts = column(symbols, "qualified_name")
            .into_iter()
            .zip(column(symbols, "fix_count"));
        counts
            .filter(|(_, count)| count != "0")
            .map(|(name, count)| format!("{name}: {count}"))
            .collect()
    }
}

/// `pay.py` with a function `settle`, added long ago and fixed on each of these days.
pub fn fixed_on(days: &[i64]) -> Repo {
    Repo::new().with_fixes(days)
}

impl Repo {
    /// See [`fixed_on`].
    pub fn with_fixes(self, days: &[i64]) -> Repo {
        let version = |number: usize| format!("def settle(total):\n    return total + {number}\n");
        let repo = self.commit(days_ago(400), "Add billing", "pay.py", &version(0));
        let fix = |repo: Repo, (day, number): (&i64, usize)| {
            repo.commit(
                days_ago(*day),
                &format!("fix: wrong total {number}"),
                "pay.py",
                &version(number),
            )
        };
        days.iter().zip(1..).fold(repo, fix)
    }
}
