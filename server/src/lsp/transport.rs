//! Carries messages between the standard streams and the service.
//!
//! tower-lsp's own transport ends at the first message that it cannot decode, and lets four slow
//! requests hold up the rest. This one keeps going, and starts each handler in the order of arrival.

use std::io::{BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp_server::jsonrpc::{Error, Request, Response};
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use super::mend::{self, Message};
use super::server::Server;

/// How long the last answers may take, once the editor has left.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

enum Input {
    Message(Message),
    End { was_shut_down: bool },
}

/// The next message's body; `None` at the end of the input. Anything before a `Content-Length` is skipped.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length: Option<u64> = None;
    for line in input.by_ref().split(b'\n') {
        let header = String::from_utf8_lossy(&line.ok()?).to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if header.trim().is_empty() && length.is_some() {
            break;
        }
    }
    let mut body = Vec::new();
    (input.take(length?).read_to_end(&mut body).ok()? as u64 == length?).then_some(body)
}

/// Never waits for a handler, so an editor that writes without reading cannot block, and can always leave.
fn read_input(inputs: &UnboundedSender<Input>) {
    let (mut stdin, mut was_shut_down) = (std::io::stdin().lock(), false);
    while let Some(message) = read_body(&mut stdin).map(|body| mend::decode(&body)) {
        match &message {
            Message::Call(call) if call.method() == "exit" => break,
            Message::Call(call) if call.method() == "shutdown" => was_shut_down = true,
            _ => {}
        }
        let _ = inputs.send(Input::Message(message));
    }
    let _ = inputs.send(Input::End { was_shut_down });
    std::thread::sleep(LAST_ANSWERS);
    std::process::exit(i32::from(!was_shut_down));
}

fn write(message: &impl Serialize) {
    let Ok(body) = serde_json::to_string(message) else {
        return;
    };
    let (frame, mut stdout) = (
        format!("Content-Length: {}\r\n\r\n{body}", body.len()),
        std::io::stdout().lock(),
    );
    if stdout
        .write_all(frame.as_bytes())
        .and_then(|()| stdout.flush())
        .is_err()
    {
        std::process::exit(1);
    }
}

/// Runs a handler up to its first wait, which for all but the commands and views is its end.
fn dispatch(service: &mut LspService<Server>, call: Request) {
    let id = call.id().cloned();
    // tower-lsp leaves an unknown `$/` request unanswered; the specification asks for an error.
    let fallback = if call.method().starts_with("$/") {
        Error::method_not_found()
    } else {
        Error::internal_error()
    };
    let outcome = AssertUnwindSafe(service.call(call)).catch_unwind();
    let mut answered = outcome.map(|outcome| {
        let response = outcome.ok().and_then(Result::ok).flatten();
        if let Some(response) = response.or_else(|| Some(Response::from_error(id?, fallback))) {
            write(&response);
        }
    });
    if (&mut answered).now_or_never().is_none() {
        tokio::spawn(answered);
    }
}

/// Returns when the editor has left; true if it sent `shutdown` first.
pub async fn run(mut service: LspService<Server>, socket: ClientSocket) -> bool {
    let (sender, mut inputs) = unbounded_channel();
    std::thread::spawn(move || read_input(&sender));
    let (calls, mut replies) = socket.split();
    tokio::spawn(calls.for_each(|call| async move { write(&call) }));
    loop {
        match inputs.recv().await {
            Some(Input::Message(Message::Call(call))) => dispatch(&mut service, call),
            Some(Input::Message(Message::Reply(reply))) => drop(replies.send(reply).await),
            Some(Input::Message(Message::Unreadable(refusal))) => write(&refusal),
            Some(Input::End { was_shut_down }) => return was_shut_down,
            None => return false,
        }
    }
}
