//! The commands, requests and notification that the server has beyond plain LSP.
//!
//! `npm run generate` writes these types, with their comments, to `client/src/payloads.ts`.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{Command, Position, Uri};

use crate::forge::Link;
use crate::model::text::printable;
use crate::model::{FixNumbers, Id, SymbolKey, SymbolKind};

/// The JSON schema of any of the parameters and results.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    let payloads = [
        generator.subschema_for::<CommandArgument>(),
        generator.subschema_for::<StatusParams>(),
        generator.subschema_for::<FileList>(),
        generator.subschema_for::<FileFixes>(),
        generator.subschema_for::<FixDiff>(),
        generator.subschema_for::<BlobParams>(),
        generator.subschema_for::<UncountedCommits>(),
        generator.subschema_for::<ReportParams>(),
        generator.subschema_for::<ReportPage>(),
        generator.subschema_for::<CurrentFileParams>(),
        generator.subschema_for::<LocateParams>(),
        generator.subschema_for::<LocatedSymbol>(),
        generator.subschema_for::<SearchParams>(),
        generator.subschema_for::<SearchResults>(),
    ];
    json!({ "anyOf": payloads, "definitions": generator.take_definitions(true) })
}

/// What lenses and code actions run.
#[derive(Clone, Copy, Debug, strum::Display, strum::EnumString, strum::VariantNames)]
pub enum ServerCommand {
    #[strum(serialize = "fixlens.showHistory")]
    ShowHistory,
    #[strum(serialize = "fixlens.showFix")]
    ShowFix,
    #[strum(serialize = "fixlens.notAFix")]
    NotAFix,
    #[strum(serialize = "fixlens.undoNotAFix")]
    UndoNotAFix,
    #[strum(serialize = "fixlens.countAsFix")]
    CountAsFix,
    #[strum(serialize = "fixlens.openLink")]
    OpenLink,
}

impl ServerCommand {
    /// The command as a lens or a code action carries it.
    pub fn titled(self, title: String, argument: CommandArgument) -> Command {
        Command::new(title, self.to_string(), Some(vec![json!(argument)]))
    }
}

/// The argument of each command, and of `fixlens/fixDiff`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CommandArgument {
    #[schemars(with = "String")]
    pub uri: Uri,
    /// The `key` of a fixed function. It overrules `line`, which any edit can outdate.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub symbol: Option<SymbolKey>,
    /// From 0. It names the fixed function there instead of the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32")]
    pub character: Option<u32>,
    /// The hash of one fix, or its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub commit: Option<String>,
    /// One of the fix's links as the fix history names it, such as "pull request #12".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub link: Option<String>,
}

impl CommandArgument {
    pub fn file(uri: &Uri) -> CommandArgument {
        CommandArgument {
            uri: uri.clone(),
            symbol: None,
            line: None,
            character: None,
            commit: None,
            link: None,
        }
    }

    pub fn function(uri: &Uri, key: &SymbolKey, position: Position) -> CommandArgument {
        CommandArgument {
            symbol: Some(key.clone()),
            line: Some(position.line),
            character: Some(position.character),
            ..CommandArgument::file(uri)
        }
    }

    pub fn fix(uri: &Uri, commit: &str) -> CommandArgument {
        CommandArgument {
            commit: Some(commit.to_owned()),
            ..CommandArgument::file(uri)
        }
    }

    pub fn position(&self) -> Option<Position> {
        Some(Position::new(self.line?, self.character.unwrap_or(0)))
    }
}

pub enum StatusNotification {}

impl Notification for StatusNotification {
    type Params = StatusParams;
    const METHOD: &'static str = "fixlens/status";
}

/// The parameters of `fixlens/status`.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StatusParams {
    /// Each repository, and each workspace folder that has none or too many.
    pub repositories: Vec<RepositoryStatus>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RepositoryStatus {
    #[schemars(with = "String")]
    pub root: Uri,
    pub state: Readiness,
    /// One sentence; also why nothing shows.
    pub message: String,
    pub fixes: usize,
    pub files: usize,
    pub magnets: usize,
    /// All history is older than the window.
    pub stale: bool,
    /// The day of the newest commit, if that is old enough to bend the counts.
    pub quiet_since: Option<String>,
    /// The last day of the window, unless that is today.
    pub as_of: Option<String>,
    /// Changes with the head, the config, the settings and the day: whatever is drawn from the
    /// counts is then out of date.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub revision: Option<String>,
    /// What keeps the counts empty or incomplete, the weightiest first.
    pub notices: Vec<Notice>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    pub kind: NoticeKind,
    /// The cause and, where there is one, the remedy.
    pub message: String,
}

impl Notice {
    pub fn new(kind: NoticeKind, message: &str) -> Notice {
        Notice {
            kind,
            message: printable(message).into_owned(),
        }
    }
}

/// `dormant` means that all history is older than the window, and `quiet` that the newest commit
/// is in it, but old enough to bend the counts.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    FolderGone,
    NoRepository,
    MoreRepositories,
    Unreadable,
    WrongConfig,
    NoCommits,
    Dormant,
    Quiet,
    Shallow,
    Partial,
    NoFixes,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Readiness {
    Indexing,
    Ready,
    Unavailable,
}

/// The result of `fixlens/files`.
#[derive(Serialize, JsonSchema)]
pub struct FileList {
    /// Every fixed file of every repository, by mass.
    pub files: Vec<ListedFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedFile {
    #[schemars(with = "String")]
    pub uri: Uri,
    #[schemars(with = "String")]
    pub root: Uri,
    pub path: String,
    /// The sentence that every surface shows for this file.
    pub line: String,
    pub last_fix: String,
    /// That age as it follows a count: "last 2 weeks ago" or "most recently today".
    pub recency: String,
    #[serde(flatten)]
    pub numbers: FixNumbers,
}

/// The result of `fixlens/file` for a fixed file. For any other it is null.
#[derive(Serialize, JsonSchema)]
pub struct FileFixes {
    /// Newest first.
    pub fixes: Vec<ListedFix>,
    pub symbols: Vec<ListedSymbol>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedFix {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    pub age: String,
    pub links: Vec<Link>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedSymbol {
    /// Names it in commands, wherever edits move it.
    #[schemars(with = "String")]
    pub key: SymbolKey,
    pub name: String,
    pub qualified_name: String,
    /// The qualified name as the language writes it.
    pub display_name: String,
    pub kind: SymbolKind,
    /// From 1, in the text that the editor has.
    pub line: u32,
    pub fix_count: usize,
    pub last_fix: String,
    /// That age as it follows a count: "last 2 weeks ago" or "most recently today".
    pub recency: String,
    /// The commits of those of the file's fixes that changed it.
    pub fixes: Vec<Id>,
}

/// The result of `fixlens/fixDiff`.
#[derive(Serialize, JsonSchema)]
pub struct FixDiff {
    pub title: String,
    pub before: FixDiffSide,
    pub after: FixDiffSide,
    /// The first changed line, from 0, in `after`.
    pub line: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct FixDiffSide {
    pub path: String,
    /// Null if the file did not exist. `fixlens/blob` gives its text again.
    pub blob: Option<Id>,
    pub text: String,
}

/// The parameters of `fixlens/blob`, whose result is the text of one side of a diff.
#[derive(Deserialize, JsonSchema)]
pub struct BlobParams {
    /// Any file of the repository. It need not exist.
    #[schemars(with = "String")]
    pub uri: Uri,
    /// The path that the blob had, which decides how it is decoded.
    pub path: String,
    pub blob: Option<Id>,
}

/// The result of `fixlens/uncounted`.
#[derive(Serialize, JsonSchema)]
pub struct UncountedCommits {
    /// The commits of the window that changed the file and are not counted as fixes, newest first.
    pub commits: Vec<UncountedCommit>,
}

#[derive(Serialize, JsonSchema)]
pub struct UncountedCommit {
    pub commit: Id,
    pub subject: String,
    pub age: String,
}

/// The parameters of `fixlens/report`.
#[derive(Deserialize, JsonSchema)]
pub struct ReportParams {
    #[schemars(with = "String")]
    pub root: Uri,
}

/// The result of `fixlens/report`.
#[derive(Serialize, JsonSchema)]
pub struct ReportPage {
    pub html: String,
}

/// The parameters of `fixlens/currentFile`, whose result is a URI.
#[derive(Deserialize, JsonSchema)]
pub struct CurrentFileParams {
    #[schemars(with = "String")]
    pub root: Uri,
    /// At the head.
    pub path: String,
}

/// The parameters of `fixlens/locate`.
#[derive(Deserialize, JsonSchema)]
pub struct LocateParams {
    /// It tells the language.
    pub path: String,
    /// The file as the editor has it now.
    pub text: String,
    pub key: SymbolKey,
}

/// The result of `fixlens/locate`, which is null if the function is gone.
#[derive(Serialize, JsonSchema)]
pub struct LocatedSymbol {
    /// The line of its name, from 0.
    pub line: u32,
}

/// The parameters of `fixlens/search`.
#[derive(Deserialize, JsonSchema)]
pub struct SearchParams {
    #[schemars(with = "String")]
    pub root: Uri,
    /// Words, an error message or a stack trace.
    pub text: String,
    /// Also fixes older than three years.
    #[serde(default)]
    pub all: bool,
}

/// The result of `fixlens/search`.
#[derive(Serialize, JsonSchema)]
pub struct SearchResults {
    /// The most similar first.
    pub fixes: Vec<FoundFix>,
    /// The places to look first.
    pub files: Vec<FoundFile>,
    /// A sentence if the clone lacks part of the history.
    pub warning: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundFix {
    pub commit: Id,
    pub subject: String,
    pub age: String,
    pub explanation: Option<String>,
    /// Those of its files that still exist. `fixlens/fixDiff` gives the diff of each.
    pub files: Vec<FoundFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundFile {
    #[schemars(with = "String")]
    pub uri: Uri,
    pub path: String,
}
