//! A small editor that talks to the real `fixlens lsp` over its standard streams.

use std::fmt::Debug;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::support::Repo;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub server: Child,
    pub input: Option<ChildStdin>,
    /// Every message of the server so far, except the responses that a test has taken.
    pub heard: Vec<Value>,
    /// Whether the server's requests get an answer.
    pub answers: bool,
    root: PathBuf,
    messages: Receiver<Value>,
    counter: i64,
}

pub fn uri(path: &Path) -> String {
    Uri::from_file_path(path).unwrap().to_string()
}

/// A range, as its start's line and character and its end's.
pub fn range([line, character, end_line, end_character]: [u32; 4]) -> Value {
    json!({
        "start": {"line": line, "character": character},
        "end": {"line": end_line, "character": end_character},
    })
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = output
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let mut body = Vec::new();
    output
        .take(
            headers
                .first()?
                .strip_prefix("Content-Length: ")?
                .parse()
                .ok()?,
        )
        .read_to_end(&mut body)
        .ok()?;
    serde_json::from_slice(&body).ok()
}

fn is_response_to(message: &Value, id: &Value) -> bool {
    message.get("method").is_none() && message["id"] == *id
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Editor {
    /// An editor that supports nothing optional, with the repository as its folder.
    pub fn start(repo: &Repo) -> Editor {
        Editor::with(repo, json!({}))
    }

    /// The same with more `initialize` parameters.
    pub fn with(repo: &Repo, params: Value) -> Editor {
        Editor::running(repo, &mut repo.fixlens(&["lsp"]), params)
    }

    /// The same with a command of the test's own, such as one with more variables.
    pub fn running(repo: &Repo, command: &mut Command, mut params: Value) -> Editor {
        let mut editor = Editor::connect(repo, command);
        params
            .as_object_mut()
            .unwrap()
            .entry("rootUri")
            .or_insert(json!(uri(&repo.root)));
        editor.ask("initialize", params);
        editor.notify("initialized", json!({}));
        editor
    }

    /// A server that has not been initialised.
    pub fn spawn(repo: &Repo, flags: &[&str]) -> Editor {
        Editor::connect(repo, repo.fixlens(&["lsp"]).args(flags))
    }

    fn connect(repo: &Repo, command: &mut Command) -> Editor {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|one| sender.send(one))
        });
        let (input, root) = (server.stdin.take(), repo.root.clone());
        Editor {
            server,
            input,
            heard: Vec::new(),
            answers: true,
            root,
            messages,
            counter: 0,
        }
    }

    pub fn send_raw(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input
            .as_mut()
            .unwrap()
            .write_all(frame.as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        self.send_raw(
            &json!({"jsonrpc": "2.0", "id": self.counter, "method": method, "params": params})
                .to_string(),
        );
        json!(self.counter)
    }

    /// The whole response with this id.
    pub fn response(&mut self, id: &Value) -> Value {
        if let Some(index) = self.heard.iter().position(|it| is_response_to(it, id)) {
            return self.heard.remove(index);
        }
        loop {
            let message = self
                .messages
                .recv_timeout(PATIENCE)
                .expect("the server answers");
            if is_response_to(&message, id) {
                return message;
            }
            if message.get("method").is_some() && message.get("id").is_some() && self.answers {
                let result = match &text(&message["method"])[..] {
                    "window/showDocument" => json!({"success": true}),
                    "workspace/configuration" => json!([{"counts": "inlay"}]),
                    _ => Value::Null,
                };
                self.send_raw(
                    &json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string(),
                );
            }
            self.heard.push(message);
        }
    }

    /// Whether a response has come that no one has taken yet.
    pub fn has_response(&self, id: &Value) -> bool {
        self.heard.iter().any(|it| is_response_to(it, id))
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(&id)
    }

    /// The result of a request that succeeds.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.call(method, params);
        response
            .get("result")
            .unwrap_or_else(|| panic!("{method}: {response}"))
            .clone()
    }

    /// Waits until `look` gives what is `expected`.
    #[track_caller]
    pub fn sees<T: PartialEq<E> + Debug, E: Debug>(
        &mut self,
        look: impl Fn(&mut Editor) -> T,
        expected: E,
    ) {
        let start = Instant::now();
        loop {
            self.call("$/ping", Value::Null);
            let seen = look(self);
            if seen == expected {
                return;
            }
            assert!(
                start.elapsed() < PATIENCE,
                "expected {expected:#?}\nbut saw {seen:#?}"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The exit code, once the server has ended.
    pub fn exit_code(&mut self) -> Option<i32> {
        let start = Instant::now();
        while self.server.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "the server is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
        self.server.wait().unwrap().code()
    }

    /// `path` is relative to the repository, absolute, or a URI.
    pub fn uri(&self, path: &str) -> String {
        if path.starts_with("file:") || path.starts_with("untitled:") {
            path.to_owned()
        } else {
            uri(&self.root.join(path))
        }
    }

    /// Opens a file as it is on disk.
    pub fn open(&mut self, path: &str) {
        self.open_as(
            path,
            &std::fs::read_to_string(self.root.join(path)).unwrap(),
        );
    }

    pub fn open_as(&mut self, path: &str, text: &str) {
        let document = json!({"uri": self.uri(path), "languageId": "", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Replaces a [`range`], or else everything.
    pub fn edit(&mut self, path: &str, place: Option<[u32; 4]>, text: &str) {
        self.counter += 1;
        let (document, change) = (
            json!({"uri": self.uri(path), "version": self.counter}),
            json!({"range": place.map(range), "text": text}),
        );
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify(
            "workspace/didChangeConfiguration",
            json!({"settings": settings}),
        );
    }

    /// The result of a `textDocument/` request.
    pub fn about(&mut self, method: &str, path: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(path)});
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// "0: File: 1 fix · most recently today" for each lens.
    pub fn lenses(&mut self, path: &str) -> Vec<String> {
        let lens = |lens: &Value| {
            format!(
                "{}: {}",
                lens["range"]["start"]["line"],
                text(&lens["command"]["title"])
            )
        };
        self.about("codeLens", path, json!({}))
            .as_array()
            .into_iter()
            .flatten()
            .map(lens)
            .collect()
    }

    /// Opens a fixed file, and waits for its counts.
    pub fn open_fixed(&mut self, path: &str) {
        self.open(path);
        self.sees(|editor| editor.lenses(path).is_empty(), false);
    }

    /// Empty where there is none.
    pub fn hover(&mut self, path: &str, line: u32, character: u32) -> String {
        text(
            &self.about(
                "hover",
                path,
                json!({"position": {"line": line, "character": character}}),
            )["contents"]["value"],
        )
    }

    /// The parameters of each message of the server with this method.
    pub fn told(&self, method: &str) -> Vec<&Value> {
        self.heard
            .iter()
            .filter(|message| message["method"] == method)
            .map(|message| &message["params"])
            .collect()
    }

    pub fn popups(&self) -> Vec<String> {
        self.told("window/showMessage")
            .into_iter()
            .map(|popup| text(&popup["message"]))
            .collect()
    }

    /// The diagnostics that were last published for a file.
    pub fn diagnostics(&self, path: &str) -> Vec<Value> {
        let last = self
            .told("textDocument/publishDiagnostics")
            .into_iter()
            .rfind(|sent| sent["uri"] == self.uri(path));
        last.map(|sent| sent["diagnostics"].as_array().unwrap().clone())
            .unwrap_or_default()
    }

    /// "bug-magnet 3:4-10" for each diagnostic.
    pub fn hints(&self, path: &str) -> Vec<String> {
        let hint = |hint: &Value| {
            let (start, end) = (&hint["range"]["start"], &hint["range"]["end"]);
            format!(
                "{} {}:{}-{}",
                text(&hint["code"]),
                start["line"],
                start["character"],
                end["character"]
            )
        };
        self.diagnostics(path).iter().map(hint).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
