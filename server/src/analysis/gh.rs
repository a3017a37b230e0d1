//! Asks GitHub's command line, `gh`, about pull requests. This is the only way that fixlens reaches a network.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::model::text;

const TIMEOUT: Duration = Duration::from_secs(20);
/// The rest of a longer answer is not read.
const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// The exit code that `gh help exit-codes` gives for a missing login.
const NEEDS_LOGIN: i32 = 4;

/// Why `gh` gave no answer. Shown as one line of cause and remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    NotInstalled,
    NotLoggedIn,
    TimedOut,
    NoSuchPullRequest(u64),
    Other(String),
}

impl Failure {
    /// Whether asking about another pull request would fail too.
    pub fn is_lasting(&self) -> bool {
        !matches!(self, Failure::NoSuchPullRequest(_))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::NotInstalled => {
                f.write_str("gh is not installed; get it from https://cli.github.com")
            }
            Failure::NotLoggedIn => f.write_str("gh is not logged in; run `gh auth login`"),
            Failure::TimedOut => write!(
                f,
                "gh did not answer in {} seconds; check the network",
                TIMEOUT.as_secs()
            ),
            Failure::NoSuchPullRequest(number) => write!(f, "gh finds no pull request #{number}"),
            Failure::Other(cause) => write!(f, "gh failed: {cause}"),
        }
    }
}

impl std::error::Error for Failure {}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    pub title: String,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub body: String,
    pub url: Option<String>,
    /// `OPEN`, `CLOSED` or `MERGED`.
    pub state: Option<String>,
    pub merged_at: Option<String>,
}

fn null_as_empty<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// The title and description of a pull request of the repository in `folder`.
pub fn pull_request(folder: &Path, number: u64) -> Result<PullRequest, Failure> {
    let answer = about(
        folder,
        "view",
        number,
        &["--json", "title,body,url,state,mergedAt"],
    )?;
    serde_json::from_slice(&answer)
        .map_err(|_| Failure::Other("its answer is not the JSON that was asked for".into()))
}

/// A pull request's unified diff.
pub fn diff(folder: &Path, number: u64) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&about(folder, "diff", number, &[])?).into_owned())
}

/// Whether `gh` is installed and logged in.
pub fn login(folder: &Path) -> Result<(), Failure> {
    match run(folder, &["auth", "status"]) {
        // `gh auth status` exits 1, not 4, for a missing or expired token.
        Err(Failure::Other(_)) => Err(Failure::NotLoggedIn),
        outcome => outcome.map(drop),
    }
}

fn about(folder: &Path, verb: &str, number: u64, flags: &[&str]) -> Result<Vec<u8>, Failure> {
    run(
        folder,
        &[&["pr", verb, &number.to_string()], flags].concat(),
    )
    .map_err(|failure| match failure {
        Failure::Other(cause) if cause.contains("Could not resolve to a PullRequest") => {
            Failure::NoSuchPullRequest(number)
        }
        other => other,
    })
}

/// Relative entries of PATH are skipped: they would let a repository supply the program.
fn program() -> Option<PathBuf> {
    let name = format!("gh{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    let absolute = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    absolute
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}

fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|pipe| pipe.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes));
        let _ = sender.send(bytes);
    });
    receiver
}

/// Both outputs of `child`, unless it is still writing at the time limit.
fn outputs(child: &mut Child) -> Option<(Vec<u8>, Vec<u8>)> {
    let deadline = Instant::now() + TIMEOUT;
    let (answer, errors) = (
        read_in_background(child.stdout.take()),
        read_in_background(child.stderr.take()),
    );
    let receive = |pipe: Receiver<Vec<u8>>| {
        pipe.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .ok()
    };
    Some((receive(answer)?, receive(errors)?))
}

fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
    let failed = |error: std::io::Error| Failure::Other(error.to_string());
    let mut child = Command::new(program().ok_or(Failure::NotInstalled)?)
        .args(arguments)
        .current_dir(folder)
        .envs([
            ("GH_PROMPT_DISABLED", "1"),
            ("GH_NO_UPDATE_NOTIFIER", "1"),
            ("NO_COLOR", "1"),
        ])
        .env_remove("GH_FORCE_TTY")
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let Some((answer, errors)) = outputs(&mut child) else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(Failure::TimedOut);
    };
    let status = child.wait().map_err(failed)?;
    let errors = String::from_utf8_lossy(&errors);
    let cause = errors.lines().map(str::trim).find(|line| !line.is_empty());
    match status.code() {
        Some(0) => Ok(answer),
        Some(NEEDS_LOGIN) => Err(Failure::NotLoggedIn),
        _ => Err(Failure::Other(cause.map_or(status.to_string(), |line| {
            text::clip(&text::plain(line), 200).into()
        }))),
    }
}
