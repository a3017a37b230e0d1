//! Sends messages to the editor, in order and without waiting for it.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{self, Notification};
use tower_lsp_server::ls_types::{
    ConfigurationItem, LogMessageParams, MessageActionItem, MessageType, ProgressParams,
    ProgressParamsValue, ProgressToken, ShowDocumentParams, ShowMessageParams, Uri,
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use super::capabilities::EditorSupport;
use super::settings;
use crate::facts::{Progress, StepCount};
use crate::model::text::printable;

/// How often a progress bar moves.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// A progress bar stops here, since not all of the work is counted in steps.
const MAX_PERCENTAGE: usize = 90;

#[derive(Clone)]
pub struct Editor {
    support: EditorSupport,
    client: Client,
    /// One task runs these sends, one after another.
    outbox: mpsc::UnboundedSender<BoxFuture<'static, ()>>,
}

/// The editor shows progress until this is finished or dropped.
pub struct ProgressHandle {
    closing_message: oneshot::Sender<String>,
}

impl ProgressHandle {
    pub fn finish(self, closing_message: String) {
        if self.closing_message.send(closing_message).is_err() {
            tracing::trace!("the editor shows no progress");
        }
    }
}

impl Editor {
    pub fn new(client: Client) -> Editor {
        let (outbox, mut sends) = mpsc::unbounded_channel::<BoxFuture<'static, ()>>();
        tokio::spawn(async move {
            while let Some(send) = sends.recv().await {
                send.await;
            }
        });
        Editor {
            support: EditorSupport::default(),
            client,
            outbox,
        }
    }

    pub fn support(&self) -> EditorSupport {
        self.support
    }

    pub fn set_support(&mut self, support: EditorSupport) {
        self.support = support;
    }

    pub fn notify<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.enqueue(async move { client.send_notification::<N>(params).await });
    }

    pub fn show_popup(&self, typ: MessageType, message: &str) {
        let message = popup_text(message);
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ, message });
    }

    /// Shows a message with an Undo button. Helix refuses those, and gets a plain one.
    pub fn offer_undo(&self, message: String, on_undo: impl FnOnce() + Send + 'static) {
        let editor = self.clone();
        let button = MessageActionItem {
            title: "Undo".to_owned(),
            properties: Default::default(),
        };
        self.start_exchange(async move {
            let text = popup_text(&message);
            let client = &editor.client;
            let choice = client.show_message_request(MessageType::INFO, text, Some(vec![button]));
            match choice.await {
                Ok(Some(_only_button)) => on_undo(),
                Ok(None) => {}
                Err(error) => {
                    tracing::debug!("the editor shows no message with a button: {error}");
                    editor.show_popup(MessageType::INFO, &message);
                }
            }
        });
    }

    pub fn log(&self, message: &str) {
        self.notify::<notification::LogMessage>(LogMessageParams {
            typ: MessageType::INFO,
            message: printable(message).into_owned(),
        });
    }

    /// Has the editor ask for lenses and inlay hints again. A refusal is logged when its reply
    /// is decoded.
    pub fn refresh_counts(&self) {
        if self.support.refreshes_lenses {
            let client = self.client.clone();
            self.start_exchange(async move { client.code_lens_refresh().await });
        }
        if self.support.refreshes_inlay_hints {
            let client = self.client.clone();
            self.start_exchange(async move { client.inlay_hint_refresh().await });
        }
    }

    /// Asks for the settings if the editor can be asked, since some send none by themselves.
    pub fn request_settings(&self, on_answer: impl Fn(Value) + Send + 'static) {
        if !self.support.gives_settings {
            return;
        }
        let client = self.client.clone();
        let item = ConfigurationItem {
            scope_uri: None,
            section: Some(settings::SECTION.to_owned()),
        };
        self.start_exchange(async move {
            match client.configuration(vec![item]).await {
                Ok(answers) => answers.into_iter().for_each(on_answer),
                Err(error) => tracing::debug!("the editor gave no settings: {error}"),
            }
        });
    }

    pub fn show_history_page(&self, uri: Uri) {
        let fallback = format!("The fix history is at {}", uri.as_str());
        let is_external = false;
        self.show_document(uri, is_external, fallback);
    }

    pub fn open_in_browser(&self, link: Uri) {
        let fallback = format!("The editor cannot open {}", link.as_str());
        let is_external = true;
        self.show_document(link, is_external, fallback);
    }

    /// Tries even if the editor did not announce that it can, since Helix does not.
    fn show_document(&self, uri: Uri, is_external: bool, fallback: String) {
        let editor = self.clone();
        let params = ShowDocumentParams {
            uri,
            external: Some(is_external),
            take_focus: Some(true),
            selection: None,
        };
        self.start_exchange(async move {
            if editor.client.show_document(params).await != Ok(true) {
                editor.show_popup(MessageType::INFO, &fallback);
            }
        });
    }

    pub fn start_progress(&self, progress: Arc<Progress>) -> ProgressHandle {
        let (closing_message, finished) = oneshot::channel();
        if self.support.shows_progress {
            self.start_exchange(self.clone().report_progress(progress, finished));
        }
        ProgressHandle { closing_message }
    }

    async fn report_progress(
        self,
        progress: Arc<Progress>,
        mut finished: oneshot::Receiver<String>,
    ) {
        let token = ProgressToken::String(format!("fixlens/{}", self.client.next_request_id()));
        if let Err(error) = self.client.create_work_done_progress(token.clone()).await {
            tracing::debug!("the editor refuses to show progress: {error}");
            return;
        }
        let begin = WorkDoneProgressBegin {
            title: "fixlens".to_owned(),
            message: Some("Reading history".to_owned()),
            percentage: Some(0),
            cancellable: None,
        };
        self.send_progress(&token, WorkDoneProgress::Begin(begin));

        let mut percentage = 0;
        let message = loop {
            match tokio::time::timeout(PROGRESS_INTERVAL, &mut finished).await {
                Ok(Ok(closing_message)) => break Some(closing_message),
                Ok(Err(_handle_was_dropped)) => break None,
                Err(_interval_is_over) => {}
            }
            // More steps become known as the work goes on, but a percentage may not fall.
            let StepCount { done, total } = progress.steps();
            percentage = percentage.max(done * MAX_PERCENTAGE / total.max(done).max(1));
            let report = WorkDoneProgressReport {
                percentage: Some(percentage as u32),
                ..Default::default()
            };
            self.send_progress(&token, WorkDoneProgress::Report(report));
        };
        let end = WorkDoneProgressEnd { message };
        self.send_progress(&token, WorkDoneProgress::End(end));
    }

    fn send_progress(&self, token: &ProgressToken, step: WorkDoneProgress) {
        self.notify::<notification::Progress>(ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(step),
        });
    }

    /// Starts a request in its turn, as a task of its own, so that an editor that never answers
    /// holds up nothing else.
    fn start_exchange(&self, exchange: impl Future<Output: Send> + Send + 'static) {
        self.enqueue(async move {
            tokio::spawn(exchange);
        });
    }

    fn enqueue(&self, send: impl Future<Output = ()> + Send + 'static) {
        if self.outbox.send(Box::pin(send)).is_err() {
            tracing::debug!("a message is not sent, because the server is ending");
        }
    }
}

fn popup_text(message: &str) -> String {
    // VS Code makes a link, which may run a command, of `[text](target)`. A space without width
    // between the brackets prevents that.
    let inert = printable(message).replace("](", "]\u{200b}(");
    format!("fixlens: {inert}")
}
