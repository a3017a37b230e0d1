//! The protocol's methods. A notification becomes an event. A request gets a snapshot from the
//! main loop and is answered from that, on a worker if it reads git.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService};

use super::answers::target::CommandTarget;
use super::answers::{
    code_actions, commands, corrections, counts, hover, locate, page_actions, search, views,
};
use super::event::{EditorEvent, EventSender, WorkerEvent};
use super::jobs::correction_log::CorrectionLog;
use super::jobs::page_store::PageStore;
use super::protocol::capabilities::{EditorSupport, server_capabilities};
use super::protocol::extensions::{
    BlobParams, CommandArgument, CurrentFileParams, FileFixes, FileList, FixDiff, LocateParams,
    LocatedSymbol, ReportPage, ReportParams, SearchParams, SearchResults, ServerCommand,
    UncountedCommits,
};
use super::protocol::{parent_process, settings, uri};
use super::state::snapshot::{DocumentSnapshot, WorkspaceSnapshot};
use crate::model::text::printable;
use crate::threads::{Cancellation, ReturnMemoryOnDrop, faults};

/// The specification's `RequestFailed`.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Handlers {
    events: EventSender,
    pages: Arc<PageStore>,
    corrections: Arc<CorrectionLog>,
}

pub fn service(start: impl FnOnce(Client) -> Handlers) -> (LspService<Handlers>, ClientSocket) {
    LspService::build(start)
        .custom_method("fixlens/files", Handlers::files)
        .custom_method("fixlens/file", Handlers::file)
        .custom_method("fixlens/fixDiff", Handlers::fix_diff)
        .custom_method("fixlens/blob", Handlers::blob)
        .custom_method("fixlens/uncounted", Handlers::uncounted)
        .custom_method("fixlens/report", Handlers::report)
        .custom_method("fixlens/currentFile", Handlers::current_file)
        .custom_method("fixlens/locate", Handlers::locate)
        .custom_method("fixlens/search", Handlers::search)
        .finish()
}

impl LanguageServer for Handlers {
    /// Answers without waiting for the main loop: tower-lsp refuses every message until this has
    /// returned, and some clients send theirs without waiting for the answer.
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let support = EditorSupport::of(&params.capabilities);
        if let Some(ClientInfo { name, version }) = &params.client_info {
            let version = version.as_deref().unwrap_or("of an unknown version");
            tracing::info!("the editor is {name} {version}");
        }
        tracing::debug!("{support:?}");
        if let Some(process_id) = params.process_id {
            parent_process::exit_with(process_id);
        }
        self.send(EditorEvent::Initialize {
            support,
            folders: initial_folders(&params),
            settings: params.initialization_options.unwrap_or_default(),
        });
        Ok(InitializeResult {
            capabilities: server_capabilities(support.encoding),
            server_info: Some(ServerInfo {
                name: "fixlens".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.send(EditorEvent::Initialized);
    }

    async fn shutdown(&self) -> Result<()> {
        self.send(EditorEvent::Shutdown);
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if settings::names_any(&params.settings) {
            self.send(EditorEvent::Settings(params.settings));
        } else {
            self.send(EditorEvent::SettingsOutdated);
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.send(EditorEvent::FoldersChanged {
            added: folder_paths(&params.event.added),
            removed: folder_paths(&params.event.removed),
        });
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.send(EditorEvent::Opened(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.send(EditorEvent::Edited(params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.send(EditorEvent::Saved(params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.send(EditorEvent::Closed(params.text_document.uri));
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let cursor = params.text_document_position_params;
        let document = self.document(&cursor.text_document.uri).await?;
        Ok(document.and_then(|document| hover::hover(&document, cursor.position)))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let document = self.document(&params.text_document.uri).await?;
        Ok(document.map(|document| counts::lenses(&document)))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let document = self.document(&params.text_document.uri).await?;
        Ok(document.map(|document| counts::inlay_hints(&document, params.range)))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Some(mut document) = self.document(&params.text_document.uri).await? else {
            return Ok(None);
        };
        if page_actions::wants_commits_to_count(&document, params.range.start, &params.context) {
            let context = params.context;
            return on_worker(move || {
                Ok(Some(code_actions::commits_to_count(&document, &context)))
            })
            .await;
        }
        if let Some(job) = code_actions::job_to_refresh_warnings(&document, params.range) {
            document.undo_warnings = on_worker(|| Ok(job.run().warnings)).await?;
        }
        let actions = code_actions::code_actions(&document, params.range, &params.context);
        Ok(Some(actions))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let Ok(command) = params.command.parse::<ServerCommand>() else {
            let message = format!("There is no command {}.", printable(&params.command));
            return Err(Error::invalid_params(message));
        };
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let argument = serde_json::from_value(argument).map_err(|error| {
            Error::invalid_params(format!("{command} takes one object with a uri: {error}"))
        })?;
        let target = self.target(argument).await?;
        let events = self.events.clone();
        let pages = self.pages.clone();
        let corrections = self.corrections.clone();
        on_worker(move || {
            let outcome = commands::run(command, &target, &pages, &corrections)?;
            let result = outcome.result();
            // The worker sends it, so that it arrives even if the request is cancelled.
            events.send_from_worker(WorkerEvent::CommandDone(outcome));
            Ok(Some(result))
        })
        .await
    }
}

impl Handlers {
    pub fn new(events: EventSender, pages: Arc<PageStore>) -> Handlers {
        Handlers {
            events,
            pages,
            corrections: Arc::default(),
        }
    }

    async fn files(&self, _: Value) -> Result<FileList> {
        let workspace = self.workspace().await?;
        on_worker(move || Ok(views::files(&workspace))).await
    }

    async fn file(&self, file: TextDocumentIdentifier) -> Result<Option<FileFixes>> {
        let Some(document) = self.document(&file.uri).await? else {
            return Ok(None);
        };
        on_worker(move || Ok(views::file(&document))).await
    }

    async fn fix_diff(&self, argument: CommandArgument) -> Result<FixDiff> {
        let target = self.target(argument).await?;
        on_worker(move || views::fix_diff(&target)).await
    }

    async fn blob(&self, side: BlobParams) -> Result<String> {
        let target = self.target(CommandArgument::file(&side.uri)).await?;
        on_worker(move || views::blob(&target, &side)).await
    }

    async fn uncounted(&self, argument: CommandArgument) -> Result<UncountedCommits> {
        let target = self.target(argument).await?;
        on_worker(move || {
            let commits = corrections::uncounted_commits(&target.view, &target.file.path);
            Ok(UncountedCommits { commits })
        })
        .await
    }

    async fn report(&self, params: ReportParams) -> Result<ReportPage> {
        let workspace = self.workspace().await?;
        until_cancelled(move |cancellation| views::report(&workspace, &params.root, cancellation))
            .await
    }

    async fn current_file(&self, params: CurrentFileParams) -> Result<Uri> {
        let workspace = self.workspace().await?;
        on_worker(move || locate::current_file(&workspace, &params)).await
    }

    async fn locate(&self, params: LocateParams) -> Result<Option<LocatedSymbol>> {
        on_worker(move || Ok(locate::locate(&params))).await
    }

    async fn search(&self, params: SearchParams) -> Result<SearchResults> {
        let workspace = self.workspace().await?;
        until_cancelled(move |cancellation| search::similar_fixes(&workspace, params, cancellation))
            .await
    }

    fn send(&self, event: EditorEvent) {
        self.events.send_from_editor(event);
    }

    /// The main loop drops a reply only if it panics, which has then been logged.
    async fn document(&self, uri: &Uri) -> Result<Option<DocumentSnapshot>> {
        let (reply, snapshot) = oneshot::channel();
        self.send(EditorEvent::DocumentRequest(uri.clone(), reply));
        snapshot.await.map_err(|_| Error::internal_error())
    }

    async fn workspace(&self) -> Result<WorkspaceSnapshot> {
        let (reply, snapshot) = oneshot::channel();
        self.send(EditorEvent::WorkspaceRequest(reply));
        snapshot.await.map_err(|_| Error::internal_error())
    }

    async fn target(&self, argument: CommandArgument) -> Result<CommandTarget> {
        let document = self.document(&argument.uri).await?;
        on_worker(move || CommandTarget::new(document, argument)).await
    }
}

#[expect(
    deprecated,
    reason = "clients without workspace folders send only a root"
)]
fn initial_folders(params: &InitializeParams) -> Vec<PathBuf> {
    let folders = folder_paths(params.workspace_folders.as_deref().unwrap_or(&[]));
    if !folders.is_empty() {
        return folders;
    }
    let from_uri = params.root_uri.as_ref().and_then(uri::to_path);
    let from_path = params.root_path.as_ref().map(PathBuf::from);
    match from_uri.or(from_path) {
        Some(root) if root.is_absolute() => vec![root],
        _ => Vec::new(),
    }
}

fn folder_paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    let paths = folders
        .iter()
        .filter_map(|folder| uri::to_path(&folder.uri));
    paths.collect()
}

/// A panic in `work` is logged where it happens, and answered as an internal error.
async fn on_worker<T: Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result.map_err(request_failed),
        Err(_panic) => Err(Error::internal_error()),
    }
}

/// Like [`on_worker`], for work that can read years of history. It stops with its request.
async fn until_cancelled<T: Send + 'static>(
    work: impl FnOnce(Cancellation) -> anyhow::Result<T> + Send + 'static,
) -> Result<T> {
    let cancellation = Cancellation::default();
    let _ends_with_request = cancellation.on_drop();
    on_worker(move || {
        faults::checkpoint("request", "long");
        let _afterwards = ReturnMemoryOnDrop;
        work(cancellation)
    })
    .await
}

fn request_failed(error: anyhow::Error) -> Error {
    let message = printable(&format!("{error:#}")).into_owned();
    tracing::info!("a request failed: {message}");
    Error {
        code: REQUEST_FAILED,
        message: message.into(),
        data: None,
    }
}
