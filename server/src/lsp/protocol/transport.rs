//! Carries messages between the standard streams and the handlers.
//!
//! tower-lsp's own transport ends at the first message that it cannot decode, and lets four slow
//! requests hold up the rest. This one keeps going, and starts the handlers in the order of
//! arrival.

use std::io::{self, BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tower_lsp_server::jsonrpc::{Error, Request, Response};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use super::decode::{IncomingMessage, decode};

/// How long the requests that are under way may still take, once the editor has left.
const LAST_ANSWERS_TIMEOUT: Duration = Duration::from_millis(250);
/// After this the process ends even if it is stuck writing to an editor that no longer reads.
const FORCED_EXIT_DELAY: Duration = Duration::from_millis(500);

/// How the editor has left. The protocol asks for exit code 1 if it sent no `shutdown` first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SessionEnd {
    AfterShutdown,
    WithoutShutdown,
}

enum TransportInput {
    Message(IncomingMessage),
    End(SessionEnd),
}

/// Returns when the editor has left.
pub async fn run(mut service: LspService<impl LanguageServer>, socket: ClientSocket) -> SessionEnd {
    let (sender, mut inputs) = unbounded_channel();
    std::thread::spawn(move || read_until_exit(&sender));
    let (outgoing_calls, mut replies) = socket.split();
    tokio::spawn(outgoing_calls.for_each(|call| async move { write_message(&call) }));

    let mut handlers = JoinSet::new();
    while let Some(input) = inputs.recv().await {
        // The set would keep every finished handler.
        while handlers.try_join_next().is_some() {}
        match input {
            TransportInput::Message(IncomingMessage::Call(call)) => {
                start_handler(&mut service, call, &mut handlers);
            }
            TransportInput::Message(IncomingMessage::Reply(reply)) => {
                if let Err(error) = replies.send(reply).await {
                    tracing::debug!("a reply of the editor is dropped: {error}");
                }
            }
            TransportInput::Message(IncomingMessage::Unreadable(error)) => write_message(&error),
            TransportInput::End(end) => {
                let last_answers = tokio::time::timeout(LAST_ANSWERS_TIMEOUT, handlers.join_all());
                if last_answers.await.is_err() {
                    tracing::debug!("some requests stay unanswered");
                }
                return end;
            }
        }
    }
    SessionEnd::WithoutShutdown
}

/// Never waits for a handler, so an editor that writes without reading cannot block, and can
/// always leave.
fn read_until_exit(inputs: &UnboundedSender<TransportInput>) {
    let mut stdin = io::stdin().lock();
    let mut end = SessionEnd::WithoutShutdown;
    loop {
        let message = match read_body(&mut stdin) {
            Ok(body) => decode(&body),
            Err(error) => {
                tracing::debug!("the input has ended: {error}");
                break;
            }
        };
        if let IncomingMessage::Call(call) = &message {
            if call.method() == "exit" {
                break;
            }
            if call.method() == "shutdown" {
                end = SessionEnd::AfterShutdown;
            }
        }
        if inputs.send(TransportInput::Message(message)).is_err() {
            break;
        }
    }
    if inputs.send(TransportInput::End(end)).is_ok() {
        std::thread::sleep(FORCED_EXIT_DELAY);
    }
    std::process::exit(match end {
        SessionEnd::AfterShutdown => 0,
        SessionEnd::WithoutShutdown => 1,
    });
}

fn read_body(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let length = read_content_length(input)?;
    // The length may be absurd, so the body grows only as bytes arrive.
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    if (body.len() as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(body)
}

/// Reads the headers of a message. Anything before a valid `Content-Length` is skipped.
fn read_content_length(input: &mut impl BufRead) -> io::Result<u64> {
    let mut length = None;
    for line in input.split(b'\n') {
        let header = String::from_utf8_lossy(&line?).to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length
            && header.trim().is_empty()
        {
            return Ok(length);
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

/// Runs a handler up to its first wait, and leaves the rest to a task.
///
/// Each handler sends its event before it waits, so the main loop sees the editor's messages in
/// their order.
fn start_handler(
    service: &mut LspService<impl LanguageServer>,
    call: Request,
    handlers: &mut JoinSet<()>,
) {
    let started = Instant::now();
    let method = call.method().to_owned();
    let id = call.id().cloned();
    let handler = AssertUnwindSafe(service.call(call)).catch_unwind();
    let mut answer = Box::pin(async move {
        let outcome = handler.await;
        tracing::trace!("{method} took {:?}", started.elapsed());
        if let Ok(Ok(Some(response))) = outcome {
            write_message(&response);
        } else if let Some(id) = id {
            write_message(&Response::from_error(id, error_for_unanswered(&method)));
        }
    });
    if answer.as_mut().now_or_never().is_none() {
        handlers.spawn(answer);
    }
}

/// tower-lsp leaves an unknown `$/` request unanswered, where the specification asks for an error.
/// Any other request has no answer only if its handler panicked.
fn error_for_unanswered(method: &str) -> Error {
    if method.starts_with("$/") {
        Error::method_not_found()
    } else {
        Error::internal_error()
    }
}

fn write_message(message: &impl Serialize) {
    let body = match serde_json::to_string(message) {
        Ok(body) => body,
        Err(error) => {
            tracing::error!("cannot encode a message to the editor: {error}");
            return;
        }
    };
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(frame.as_bytes());
    if let Err(error) = written.and_then(|()| stdout.flush()) {
        tracing::info!("the editor no longer reads: {error}");
        std::process::exit(1);
    }
}
