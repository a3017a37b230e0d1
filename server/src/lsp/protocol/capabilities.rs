//! What the editor supports, and what the server offers it.

use serde_json::{Value, json};
use strum::VariantNames;
use tower_lsp_server::ls_types::{
    ClientCapabilities, CodeLensOptions, ExecuteCommandOptions, OneOf, PositionEncodingKind,
    ServerCapabilities, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};

use super::buffer::PositionEncoding;
use super::extensions::ServerCommand;

/// The few of the editor's capabilities that the server acts on.
#[derive(Clone, Copy, Debug, Default)]
pub struct EditorSupport {
    pub encoding: PositionEncoding,
    /// Hovers must be Markdown, because the editor lists that and not plain text.
    pub needs_markdown: bool,
    pub refuses_related_information: bool,
    pub takes_code_action_literals: bool,
    /// An edit can name the version of the text that it is for.
    pub takes_versioned_edits: bool,
    /// The editor answers `workspace/configuration`.
    pub gives_settings: bool,
    /// The editor takes `fixlens/status`.
    pub takes_status: bool,
    pub refreshes_lenses: bool,
    pub refreshes_inlay_hints: bool,
    pub shows_progress: bool,
}

impl EditorSupport {
    pub fn of(capabilities: &ClientCapabilities) -> EditorSupport {
        // As JSON, a capability that is left out at any depth reads as null.
        let all = json!(capabilities);
        let document = &all["textDocument"];
        let workspace = &all["workspace"];
        let hover_formats = &document["hover"]["contentFormat"];
        EditorSupport {
            encoding: first_known_encoding(&all["general"]["positionEncodings"]),
            needs_markdown: lists(hover_formats, "markdown") && !lists(hover_formats, "plaintext"),
            refuses_related_information: document["publishDiagnostics"]["relatedInformation"]
                == false,
            takes_code_action_literals: !document["codeAction"]["codeActionLiteralSupport"]
                .is_null(),
            takes_versioned_edits: workspace["workspaceEdit"]["documentChanges"] == true,
            gives_settings: workspace["configuration"] == true,
            takes_status: all["experimental"]["fixlensStatus"] == true,
            refreshes_lenses: workspace["codeLens"]["refreshSupport"] == true,
            refreshes_inlay_hints: workspace["inlayHint"]["refreshSupport"] == true,
            shows_progress: all["window"]["workDoneProgress"] == true,
        }
    }
}

fn first_known_encoding(offered: &Value) -> PositionEncoding {
    let Some(names) = offered.as_array() else {
        return PositionEncoding::default();
    };
    for name in names {
        match name.as_str() {
            Some("utf-8") => return PositionEncoding::Utf8,
            Some("utf-16") => return PositionEncoding::Utf16,
            _ => {}
        }
    }
    PositionEncoding::default()
}

fn lists(list: &Value, wanted: &str) -> bool {
    list.as_array()
        .is_some_and(|items| items.iter().any(|item| item == wanted))
}

pub fn server_capabilities(encoding: PositionEncoding) -> ServerCapabilities {
    let encoding = match encoding {
        PositionEncoding::Utf16 => PositionEncodingKind::UTF16,
        PositionEncoding::Utf8 => PositionEncodingKind::UTF8,
    };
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
    let commands = ServerCommand::VARIANTS.iter().map(ToString::to_string);
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions {
            resolve_provider: Some(false),
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands.collect(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}
