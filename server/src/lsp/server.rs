//! The protocol's methods. None waits for the index or the editor; those that read blobs do so on another thread.

use std::sync::Arc;

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};

use super::commands::{self, Argument, Target};
use super::document::{Document, Source};
use super::editor::{Abilities, Editor};
use super::indexer::Wake;
use super::position::Encoding;
use super::session::Session;
use super::views::{self, Ready, Root};
use super::workspace::Folder;
use super::{actions, parent, settings, surfaces, uri};
use crate::model::text::plain;
use crate::view::Options;

/// The specification's `RequestFailed`.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Server {
    pub session: Arc<Session>,
}

pub fn service(flags: Options) -> (LspService<Server>, ClientSocket) {
    LspService::build(|client| Server {
        session: Session::start(Editor::new(client), flags),
    })
    .custom_method("fixlens/files", Server::files)
    .custom_method("fixlens/file", Server::file)
    .custom_method("fixlens/fixDiff", Server::fix_diff)
    .custom_method("fixlens/report", Server::report)
    .finish()
}

fn failed(error: anyhow::Error) -> Error {
    Error {
        code: REQUEST_FAILED,
        message: plain(&format!("{error:#}")).into_owned().into(),
        data: None,
    }
}

async fn off_thread(
    work: impl FnOnce() -> anyhow::Result<Value> + Send + 'static,
) -> Result<Value> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Error::internal_error())?
        .map_err(failed)
}

fn capabilities(can: Abilities) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let commands = commands::NAMES.map(str::to_owned).into();
    ServerCapabilities {
        position_encoding: Some(match can.encoding {
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf8 => PositionEncodingKind::UTF8,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions {
            resolve_provider: Some(false),
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands,
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}

fn folders(folders: &[WorkspaceFolder]) -> impl Iterator<Item = std::path::PathBuf> {
    folders
        .iter()
        .filter_map(|folder| uri::to_path(&folder.uri))
}

impl Server {
    /// Asks an editor that can be asked, since some send no settings by themselves.
    fn pull_settings(&self) {
        let (session, editor) = (self.session.clone(), self.session.state().editor.clone());
        if editor.can.gives_settings {
            editor.ask(|client| async move {
                let item = ConfigurationItem {
                    scope_uri: None,
                    section: Some(settings::SECTION.to_owned()),
                };
                for sent in client.configuration(vec![item]).await.unwrap_or_default() {
                    session.state().apply_settings(&sent);
                }
            });
        }
    }

    async fn files(&self, _: Value) -> Result<Value> {
        let ready = Ready::of(&self.session.state());
        off_thread(move || Ok(ready.files())).await
    }

    async fn file(&self, file: TextDocumentIdentifier) -> Result<Value> {
        let placed = self
            .session
            .with_document(&file.uri, |document, _| views::placed_symbols(document));
        let Ok(target) = Target::of(&self.session, Argument::file(file.uri)) else {
            return Ok(Value::Null);
        };
        off_thread(move || Ok(views::file(&target, &placed.unwrap_or_default()))).await
    }

    async fn fix_diff(&self, argument: Argument) -> Result<Value> {
        let target = Target::of(&self.session, argument).map_err(failed)?;
        off_thread(move || views::fix_diff(&target)).await
    }

    async fn report(&self, root: Root) -> Result<Value> {
        let ready = Ready::of(&self.session.state());
        off_thread(move || ready.report(&root)).await
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        params.process_id.into_iter().for_each(parent::exit_with);
        let mut state = self.session.state();
        state.editor.can = Abilities::of(&params.capabilities);
        state.apply_settings(&params.initialization_options.unwrap_or_default());
        state.folders = folders(&params.workspace_folders.unwrap_or_default())
            .map(Folder::new)
            .collect();
        if state.folders.is_empty() {
            #[expect(
                deprecated,
                reason = "clients without workspace folders send nothing else"
            )]
            let root = params
                .root_uri
                .as_ref()
                .and_then(uri::to_path)
                .or(params.root_path.map(Into::into));
            state
                .folders
                .extend(root.filter(|root| root.is_absolute()).map(Folder::new));
        }
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(ServerInfo {
            name: "fixlens".to_owned(),
            version,
        });
        Ok(InitializeResult {
            capabilities: capabilities(state.editor.can),
            server_info,
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.pull_settings();
        self.session.survey_soon();
    }

    async fn shutdown(&self) -> Result<()> {
        let mut state = self.session.state();
        state.folders.clear();
        state.documents.clear();
        state.repositories.clear();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params
            .settings
            .as_object()
            .is_some_and(|fields| !fields.is_empty())
        {
            true => self.session.state().apply_settings(&params.settings),
            false => self.pull_settings(),
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let mut state = self.session.state();
        folders(&params.event.removed).for_each(|path| state.remove_folder(&path));
        state
            .folders
            .extend(folders(&params.event.added).map(Folder::new));
        views::announce(&state);
        self.session.survey_soon();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem {
            uri, text, version, ..
        } = params.text_document;
        let encoding = self.session.state().editor.can.encoding;
        self.session.open(Document::new(
            uri,
            text,
            Source::Editor { version },
            encoding,
        ));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let (VersionedTextDocumentIdentifier { uri, version }, mut state) =
            (params.text_document, self.session.state());
        let Some(document) = state.documents.get_mut(&uri) else {
            return;
        };
        document.edit(version, params.content_changes);
        if document.marks().is_some() {
            state.wake_for(&uri, Wake::Edited);
        }
    }

    /// Some network drives raise no file events.
    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.session
            .state()
            .wake_for(&params.text_document.uri, Wake::Refresh);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session.state().close(&params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams {
            text_document,
            position,
        } = params.text_document_position_params;
        let hover = self
            .session
            .with_document(&text_document.uri, |document, state| {
                surfaces::hover(document, position, &state.settings, state.editor.can)
            });
        Ok(hover.flatten())
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = &params.text_document.uri;
        Ok(self.session.with_document(uri, |document, state| {
            surfaces::lenses(document, &state.settings)
        }))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let (uri, range) = (&params.text_document.uri, params.range);
        Ok(self.session.with_document(uri, |document, state| {
            surfaces::inlay_hints(document, range, &state.settings)
        }))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(self
            .session
            .with_document(&params.text_document.uri, |document, state| {
                actions::actions(document, params.range, &params.context, state.editor.can)
            }))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let ExecuteCommandParams {
            command, arguments, ..
        } = params;
        if !commands::NAMES.contains(&command.as_str()) {
            return Err(Error::invalid_params(format!(
                "There is no command {}.",
                plain(&command)
            )));
        }
        let argument = serde_json::from_value(arguments.into_iter().next().unwrap_or_default())
            .map_err(|error| {
                Error::invalid_params(format!("{command} takes one object with a uri: {error}"))
            })?;
        let (target, session) = (
            Target::of(&self.session, argument).map_err(failed)?,
            self.session.clone(),
        );
        off_thread(move || target.run(&session, &command))
            .await
            .map(Some)
    }
}
