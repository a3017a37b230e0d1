//! The least editor that can time `fixlens lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::Scratch;

const POLL: Duration = Duration::from_millis(1);
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    count: u64,
    /// How long each request since the file was opened took, in seconds.
    pub waits: Vec<f64>,
}

impl Editor {
    /// Starts the server and opens `path`.
    pub fn open(scratch: &Scratch, path: &str) -> Result<Editor> {
        let mut server = scratch
            .fixlens(&["lsp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = server
            .stdin
            .take()
            .zip(server.stdout.take())
            .context("no pipes")?;
        let root = format!("file://{}", scratch.root.display());
        let mut editor = Editor {
            server,
            input,
            output: BufReader::new(output),
            uri: String::new(),
            count: 0,
            waits: Vec::new(),
        };
        editor.request("initialize", json!({"rootUri": root, "capabilities": {}}))?;
        editor.notify("initialized", json!({}))?;
        editor.open_file(scratch, path)?;
        editor.waits.clear();
        Ok(editor)
    }

    /// Opens one more file, and switches to it.
    pub fn open_file(&mut self, scratch: &Scratch, path: &str) -> Result<()> {
        self.switch_to(scratch, path);
        let text = std::fs::read_to_string(scratch.root.join(path))?;
        let document = json!({"uri": self.uri, "languageId": "", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}))
    }

    /// Later keys and requests go to this open file.
    pub fn switch_to(&mut self, scratch: &Scratch, path: &str) {
        self.uri = format!("file://{}/{path}", scratch.root.display());
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(json!({"method": method, "params": params}))
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        Ok(self
            .input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    fn receive(&mut self) -> Result<Value> {
        let (mut length, mut line) = (0, String::new());
        while line != "\r\n" {
            line.clear();
            ensure!(self.output.read_line(&mut line)? > 0, "the server ended");
            length = line
                .strip_prefix("Content-Length: ")
                .map_or(Ok(length), |value| value.trim().parse())?;
        }
        let mut body = vec![0; length];
        self.output.read_exact(&mut body)?;
        Ok(serde_json::from_slice(&body)?)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let start = Instant::now();
        self.count += 1;
        self.send(json!({"id": self.count, "method": method, "params": params}))?;
        loop {
            let mut message = self.receive()?;
            match (message.get("method"), message.get("id")) {
                (Some(_), Some(id)) => self.send(json!({"id": id, "result": null}))?,
                (Some(_), None) => {}
                (None, Some(id)) if *id != self.count => {} // The answer to `ask_for_lenses`.
                (None, _) => {
                    self.waits.push(start.elapsed().as_secs_f64());
                    ensure!(message["error"].is_null(), "{method}: {message}");
                    return Ok(message["result"].take());
                }
            }
        }
    }

    pub fn lenses(&mut self) -> Result<Value> {
        self.request(
            "textDocument/codeLens",
            json!({"textDocument": {"uri": self.uri}}),
        )
    }

    /// Asks as an editor does after a key, without waiting for the answer.
    pub fn ask_for_lenses(&mut self) -> Result<()> {
        self.count += 1;
        let params = json!({"textDocument": {"uri": self.uri}});
        self.send(json!({"id": self.count, "method": "textDocument/codeLens", "params": params}))
    }

    /// The line of the last function lens, if there is one.
    pub fn function_lens(&mut self) -> Result<Option<u64>> {
        let lenses = self.lenses()?;
        let is_function = |lens: &&Value| {
            lens["command"]["title"]
                .as_str()
                .is_some_and(|title| !title.starts_with("File"))
        };
        Ok(lenses
            .as_array()
            .into_iter()
            .flatten()
            .rfind(is_function)
            .and_then(|lens| lens["range"]["start"]["line"].as_u64()))
    }

    pub fn await_function_lens(&mut self) -> Result<u64> {
        let start = Instant::now();
        loop {
            if let Some(line) = self.function_lens()? {
                return Ok(line);
            }
            ensure!(
                start.elapsed() < PATIENCE,
                "no function lens came for {}",
                self.uri
            );
            std::thread::sleep(POLL);
        }
    }

    pub fn hover(&mut self, line: u64) -> Result<Value> {
        let position = json!({"line": line, "character": 4});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position});
        self.request("textDocument/hover", params)
    }

    /// Types one character.
    pub fn press(&mut self, line: u64, key: &str) -> Result<()> {
        let at = json!({"line": line, "character": 4});
        self.count += 1;
        let document = json!({"uri": self.uri, "version": self.count});
        let changes = json!([{"range": {"start": at, "end": at}, "text": key}]);
        let params = json!({"textDocument": document, "contentChanges": changes});
        self.notify("textDocument/didChange", params)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
