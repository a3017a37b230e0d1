//! Asks GitHub's command line, `gh`, about pull requests.
//!
//! This is the only way in which fixlens reaches a network.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde::{Deserialize, Deserializer};

use crate::git::Repo;
use crate::model::text;

/// `gh` waits for a dead network without end, so it is stopped after this long.
const TIMEOUT: Duration = Duration::from_secs(20);
/// The rest of a longer answer is not read, so that a huge diff cannot fill the memory.
const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// An error of `gh` is cut to this length, to fit into one sentence of a note.
const MAX_ERROR_CHARS: usize = 200;
/// The exit code that `gh help exit-codes` gives for a missing login.
const NEEDS_LOGIN: i32 = 4;

/// The fields of `gh pr view` that are asked for.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestInfo {
    pub title: String,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub body: String,
    pub url: Option<String>,
    /// `OPEN`, `CLOSED` or `MERGED`.
    pub state: Option<String>,
    pub merged_at: Option<String>,
}

/// Why `gh` gave no answer. It is shown as one line of cause and remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GhError {
    NotInstalled,
    NotLoggedIn,
    TimedOut,
    NoSuchPullRequest(u32),
    Other(String),
}

impl fmt::Display for GhError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GhError::NotInstalled => {
                f.write_str("gh is not installed; get it from https://cli.github.com")
            }
            GhError::NotLoggedIn => f.write_str("gh is not logged in; run `gh auth login`"),
            GhError::TimedOut => write!(
                f,
                "gh did not answer in {} seconds; check the network",
                TIMEOUT.as_secs()
            ),
            GhError::NoSuchPullRequest(number) => write!(f, "gh finds no pull request #{number}"),
            GhError::Other(cause) => write!(f, "gh failed: {cause}"),
        }
    }
}

impl std::error::Error for GhError {}

impl From<io::Error> for GhError {
    fn from(error: io::Error) -> GhError {
        GhError::Other(error.to_string())
    }
}

/// The title and description of one of the repository's pull requests.
pub fn pull_request(repo: &Repo, number: u32) -> Result<PullRequestInfo, GhError> {
    let fields = ["--json", "title,body,url,state,mergedAt"];
    let answer = run_pr_command(repo, "view", number, &fields)?;
    serde_json::from_slice(&answer).map_err(|error| {
        tracing::debug!("the answer of gh about #{number} does not parse: {error}");
        GhError::Other("its answer is not the JSON that was asked for".to_owned())
    })
}

/// A pull request's unified diff.
pub fn diff(repo: &Repo, number: u32) -> Result<String, GhError> {
    let answer = run_pr_command(repo, "diff", number, &[])?;
    Ok(String::from_utf8_lossy(&answer).into_owned())
}

/// Succeeds if `gh`, run in `folder`, is installed and logged in.
pub fn login(folder: &Path) -> Result<(), GhError> {
    match run(folder, &["auth", "status"]) {
        Ok(_) => Ok(()),
        // `gh auth status` exits with 1, not 4, for a missing or expired token.
        Err(GhError::Other(cause)) => {
            tracing::debug!("gh auth status failed: {cause}");
            Err(GhError::NotLoggedIn)
        }
        Err(error) => Err(error),
    }
}

/// Runs `gh pr SUBCOMMAND NUMBER FLAGS…` in the repository, whose remotes tell `gh` where to ask.
fn run_pr_command(
    repo: &Repo,
    subcommand: &str,
    number: u32,
    flags: &[&str],
) -> Result<Vec<u8>, GhError> {
    let folder = repo.root().unwrap_or(repo.git_dir());
    let digits = number.to_string();
    let mut arguments = vec!["pr", subcommand, &digits];
    arguments.extend(flags);
    match run(folder, &arguments) {
        Err(GhError::Other(cause)) if cause.contains("Could not resolve to a PullRequest") => {
            Err(GhError::NoSuchPullRequest(number))
        }
        outcome => outcome,
    }
}

/// Runs `gh` without prompts or colours, and returns its standard output.
fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, GhError> {
    let program = find_program()?;
    tracing::debug!("running {} {}", program.display(), arguments.join(" "));
    let child = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .env("GH_PROMPT_DISABLED", "1")
        .env("GH_NO_UPDATE_NOTIFIER", "1")
        .env("NO_COLOR", "1")
        .env_remove("GH_FORCE_TTY")
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let output = wait_with_timeout(child)?;
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(NEEDS_LOGIN) => Err(GhError::NotLoggedIn),
        _ => Err(GhError::Other(cause_of_failure(&output))),
    }
}

/// Finds `gh` on `PATH`. Relative entries are skipped, since they would let a repository supply the
/// program.
fn find_program() -> Result<PathBuf, GhError> {
    let name = format!("gh{}", std::env::consts::EXE_SUFFIX);
    match which::which_all_global(name) {
        Ok(mut programs) => programs
            .find(|program| program.is_absolute())
            .ok_or(GhError::NotInstalled),
        Err(error) => {
            tracing::debug!("cannot search PATH for gh: {error}");
            Err(GhError::NotInstalled)
        }
    }
}

/// Like [`Child::wait_with_output`], but kills a child that is still writing at the time limit.
fn wait_with_timeout(mut child: Child) -> Result<Output, GhError> {
    let deadline = Instant::now() + TIMEOUT;
    // Both pipes are read at once, or a full one would block the child.
    let stdout = read_in_background(child.stdout.take().expect("the output is piped"));
    let stderr = read_in_background(child.stderr.take().expect("the errors are piped"));

    let stdout = stdout.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    let stderr = stderr.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    let (Ok(stdout), Ok(stderr)) = (stdout, stderr) else {
        if let Err(error) = child.kill().and_then(|()| child.wait()) {
            tracing::warn!("cannot stop gh: {error}");
        }
        return Err(GhError::TimedOut);
    };
    Ok(Output {
        status: child.wait()?,
        stdout: stdout?,
        stderr: stderr?,
    })
}

fn read_in_background(pipe: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let outcome = pipe.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes);
        if sender.send(outcome.map(|_| bytes)).is_err() {
            tracing::debug!("gh closed a pipe only after the time limit");
        }
    });
    receiver
}

/// The first line that `gh` wrote to its standard error, else its exit status.
fn cause_of_failure(output: &Output) -> String {
    let errors = String::from_utf8_lossy(&output.stderr);
    match errors.lines().map(str::trim).find(|line| !line.is_empty()) {
        Some(line) => text::clip(&text::printable(line), MAX_ERROR_CHARS).into_owned(),
        None => output.status.to_string(),
    }
}

fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
