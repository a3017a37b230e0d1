//! The other end: what the editor supports, and what is sent to it, in order, from any thread, without waiting.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{self, Notification};
use tower_lsp_server::ls_types::*;

use super::position::Encoding;
use crate::facts::Progress;
use crate::model::text;

const PROGRESS_TICK: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub needs_markdown: bool,
    pub refuses_related_places: bool,
    pub takes_action_literals: bool,
    pub gives_settings: bool,
    pub takes_status: bool,
    refreshes_lenses: bool,
    refreshes_inlays: bool,
    shows_progress: bool,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Abilities {
        let all = serde_json::to_value(capabilities).unwrap_or_default();
        let at = |path: &str| all.pointer(path).filter(|value| !value.is_null());
        let has = |path: &str| at(path).is_some_and(|value| value == true);
        let lists = |path: &str, item: &str| {
            at(path)?
                .as_array()
                .map(|items| items.iter().any(|own| own == item))
        };
        let encoding = at("/general/positionEncodings").and_then(|offered| {
            offered
                .as_array()?
                .iter()
                .find(|name| *name == "utf-8" || *name == "utf-16")?
                .as_str()
        });
        let formats = |format| lists("/textDocument/hover/contentFormat", format) == Some(true);
        Abilities {
            encoding: if encoding == Some("utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            needs_markdown: formats("markdown") && !formats("plaintext"),
            refuses_related_places: at("/textDocument/publishDiagnostics/relatedInformation")
                .is_some_and(|value| value == false),
            takes_action_literals: at("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some(),
            gives_settings: has("/workspace/configuration"),
            takes_status: has("/experimental/fixlensStatus"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_inlays: has("/workspace/inlayHint/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
        }
    }
}

#[derive(Clone)]
pub struct Editor {
    pub can: Abilities,
    client: Client,
    queue: mpsc::UnboundedSender<BoxFuture<'static, ()>>,
}

/// Progress that the editor shows until this gets its closing words, or is dropped.
pub type Task = oneshot::Sender<String>;

impl Editor {
    pub fn new(client: Client) -> Editor {
        let (queue, mut queued) = mpsc::unbounded_channel::<BoxFuture<'static, ()>>();
        tokio::spawn(async move {
            while let Some(send) = queued.recv().await {
                send.await;
            }
        });
        Editor {
            can: Abilities::default(),
            client,
            queue,
        }
    }

    pub fn notify<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        let _ = self.queue.send(Box::pin(async move {
            client.send_notification::<N>(params).await
        }));
    }

    /// Starts an exchange in its turn. An editor that never answers holds up nothing else.
    pub fn ask<F: Future<Output: Send> + Send + 'static>(
        &self,
        exchange: impl FnOnce(Client) -> F,
    ) {
        let exchange = exchange(self.client.clone());
        let _ = self
            .queue
            .send(Box::pin(async move { drop(tokio::spawn(exchange)) }));
    }

    /// A popup. VS Code would make a link, which may run a command, of `[text](target)`.
    pub fn tell(&self, typ: MessageType, message: &str) {
        let message = format!(
            "fixlens: {}",
            text::plain(message).replace("](", "]\u{200b}(")
        );
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ, message });
    }

    pub fn log(&self, message: &str) {
        let message = text::plain(message).into_owned();
        self.notify::<notification::LogMessage>(LogMessageParams {
            typ: MessageType::INFO,
            message,
        });
    }

    pub fn refresh_counts(&self) {
        if self.can.refreshes_lenses {
            self.ask(|client| async move { client.code_lens_refresh().await });
        }
        if self.can.refreshes_inlays {
            self.ask(|client| async move { client.inlay_hint_refresh().await });
        }
    }

    /// Tries even if the editor did not offer to, since Helix does not.
    pub fn show_document(&self, uri: Uri) {
        let (editor, fallback) = (
            self.clone(),
            format!("The fix history is at {}", uri.as_str()),
        );
        let params = ShowDocumentParams {
            uri,
            external: Some(false),
            take_focus: Some(true),
            selection: None,
        };
        self.ask(|client| async move {
            if client.show_document(params).await != Ok(true) {
                editor.tell(MessageType::INFO, &fallback);
            }
        });
    }

    pub fn start_task(&self, progress: Arc<Progress>) -> Task {
        let (task, ended) = oneshot::channel();
        if self.can.shows_progress {
            self.ask(|_| self.clone().report(progress, ended));
        }
        task
    }

    async fn report(self, progress: Arc<Progress>, mut ended: oneshot::Receiver<String>) {
        let token = ProgressToken::String(format!("fixlens/{}", self.client.next_request_id()));
        if self
            .client
            .create_work_done_progress(token.clone())
            .await
            .is_err()
        {
            return;
        }
        let send = |step| {
            let value = ProgressParamsValue::WorkDone(step);
            self.notify::<notification::Progress>(ProgressParams {
                token: token.clone(),
                value,
            });
        };
        let (title, message, mut percentage) = (
            "fixlens".to_owned(),
            Some("Reading history".to_owned()),
            Some(0),
        );
        send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title,
            message,
            percentage,
            cancellable: None,
        }));
        let message = loop {
            if let Ok(words) = tokio::time::timeout(PROGRESS_TICK, &mut ended).await {
                break words.ok();
            }
            // More steps become known as the work goes on, but a percentage may not fall.
            let (done, total) = progress.read();
            percentage = percentage.max(Some((done * 90 / total.max(done).max(1)) as u32));
            send(WorkDoneProgress::Report(WorkDoneProgressReport {
                percentage,
                ..Default::default()
            }));
        };
        send(WorkDoneProgress::End(WorkDoneProgressEnd { message }));
    }
}
