//! Finds out what the binary and the extension's manifest offer, by using them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::{Value, json};

use super::interface::{Interface, items};
use super::shop::{self, PAY};
use crate::editor::{self, Editor};
use crate::mcp_client::Mcp;
use crate::support::{Ran, Repo, feed};

/// Between them these fill every field, and use each flag, alias and value that `--help` omits.
const COMMAND_LINES: [&str; 34] = [
    "top",
    "--limit 1",
    "index",
    "doctor",
    "show src/billing/pay.py",
    "history src/billing/pay.py --symbol settle",
    "explain HEAD",
    "explain --stdin",
    "change --cached --fail-on magnet,overlap",
    "record banner",
    "pr 5",
    "risk",
    "risk --by symbol --signal fixes",
    "risk --by file --signal churn",
    "risk --signal complexity",
    "risk --signal coupling",
    "risk --signal ownership",
    "backtest",
    "backtest --window 1",
    "systems --out ../systems",
    "systems --focus src/billing/pay.py --keywords crash --label Crash --label-url url",
    "patterns",
    "patterns --max-hits 0",
    "lore",
    "report",
    "hook stats",
    "hook install claude",
    "hook install codex --global",
    "hook uninstall claude",
    "hook uninstall codex --global",
    "top --as-of now",
    "top --as-of tip",
    "top --as-of 2020-09-01",
    "top --rev banner --base main",
];
const SYSTEMS_FILES: [&str; 3] = ["commits.json", "analysis.json", "targets.json"];
const SERVER_SETTINGS: [&str; 6] = [
    "counts",
    "hover",
    "magnetHint",
    "fixGuard",
    "asOf",
    "window",
];

pub fn everything() -> Interface {
    let mut interface = Interface::default();
    let repo = shop::repository();
    add_help(&mut interface, &repo, &[]);
    add_config_keys(&mut interface);
    add_manifest(&mut interface);
    add_lsp(&mut interface, &repo);
    shop::make_the_hook_speak(&repo);
    add_hook_records(&mut interface, &repo);
    shop::stage_a_change(&repo);
    add_answers(&mut interface, &repo);
    add_variables(&mut interface, &repo);
    add_mcp(&mut interface, &repo);
    interface
}

/// Adds the arguments, flags and listed values of `command`, and those of its subcommands.
fn add_help(interface: &mut Interface, repo: &Repo, command: &[&str]) {
    let name = [&["fixlens"], command].concat().join(" ");
    let help = repo.text(&[command, &["-h"]].concat());
    interface.add(&format!("command {name}"));

    let parameter = r"^ +(-\w)?(?:, )?(--[a-z-]+|[<\[][A-Z|]+[>\]])?( <)?";
    let parameter = Regex::new(parameter).unwrap();
    let values = Regex::new(r"\[possible\s+values:([^\]]+)\]").unwrap();
    for entry in help_entries(&help) {
        let found = parameter.captures(&entry).unwrap();
        let spellings = [found.get(1), found.get(2)];
        for spelling in spellings.into_iter().flatten() {
            let flag = format!("command {name} {}", spelling.as_str());
            let takes_value = found.get(3).is_some();
            if spelling.as_str().starts_with('-') {
                interface.add_typed(&flag, if takes_value { "value" } else { "switch" });
            } else {
                interface.add(&flag);
            }
            let Some(listed) = values.captures(&entry) else {
                continue;
            };
            for value in listed[1].split(',') {
                interface.add(&format!("{flag} = {}", value.trim()));
            }
        }
    }

    let subcommand = Regex::new(r"(?m)^  ([a-z]+)  +[A-Z]").unwrap();
    for found in subcommand.captures_iter(&help) {
        if &found[1] != "help" {
            add_help(interface, repo, &[command, &[&found[1]]].concat());
        }
    }
}

/// Each argument and flag of a help text, with its wrapped lines joined.
fn help_entries(help: &str) -> Vec<String> {
    let start = Regex::new(r"^ {2,6}[-<\[]").unwrap();
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines() {
        if start.is_match(line) {
            entries.push(line.to_owned());
        } else if line.starts_with("       ")
            && let Some(entry) = entries.last_mut()
        {
            entry.push_str(line);
        }
    }
    entries
}

pub fn config_schema() -> Value {
    read_json(&Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/fixlens.schema.json"))
}

fn add_config_keys(interface: &mut Interface) {
    let schema = config_schema();
    interface.add_schema("config", &schema, &schema);
}

fn add_manifest(interface: &mut Interface) {
    let manifest = read_json(&Path::new(env!("CARGO_MANIFEST_DIR")).join("package.json"));
    let contributes = &manifest["contributes"];
    for section in items(&contributes["configuration"]) {
        for (name, setting) in section["properties"].as_object().unwrap() {
            interface.add_schema(&format!("vscode setting {name}"), setting, setting);
        }
    }
    for command in items(&contributes["commands"]) {
        interface.add(&format!("vscode command {}", text(&command["command"])));
    }
    for view in items(&contributes["views"]["explorer"]) {
        interface.add(&format!("vscode view {}", text(&view["id"])));
    }
    for color in items(&contributes["colors"]) {
        interface.add(&format!("vscode color {}", text(&color["id"])));
    }
}

fn add_lsp(interface: &mut Interface, repo: &Repo) {
    let root = editor::uri(&repo.root);
    let mut editor = Editor::spawn(repo, &["--as-of", "tip"]);
    let capabilities = json!({"experimental": {"fixlensStatus": true}});
    let started = editor.ask(
        "initialize",
        json!({"rootUri": root, "capabilities": capabilities}),
    );
    editor.notify("initialized", json!({}));
    editor.open_fixed(PAY);
    interface.add_fields("lsp initialize", &started);
    for command in items(&started["capabilities"]["executeCommandProvider"]["commands"]) {
        interface.add(&format!("lsp command {}", text(command)));
    }

    let file = editor.uri(PAY);
    let fix = json!({"uri": file, "commit": repo.hash(":/wrong total")});
    for command in ["fixlens.showHistory", "fixlens.showFix"] {
        let params = json!({"command": command, "arguments": [fix]});
        let response = editor.call("workspace/executeCommand", params);
        interface.add_fields(&format!("lsp command {command}"), &response["result"]);
    }
    let requests = [
        ("fixlens/files", json!({})),
        ("fixlens/file", json!({"uri": file})),
        ("fixlens/fixDiff", fix),
        ("fixlens/report", json!({"root": root})),
    ];
    for (method, params) in requests {
        let response = editor.call(method, params);
        interface.add_fields(&format!("lsp request {method}"), &response["result"]);
    }
    editor.sees(has_announced_ready, true);
    for status in editor.told("fixlens/status") {
        interface.add_fields("lsp notification fixlens/status", status);
    }

    // The server complains of a wrong value only for a setting that it knows.
    for name in SERVER_SETTINGS {
        editor.configure(json!({"fixlens": {name: ["wrong"]}}));
        let complaint = format!("setting {name} ");
        editor.sees(|editor| editor.popups().concat().contains(&complaint), true);
        interface.add(&format!("lsp setting {name}"));
    }
}

fn has_announced_ready(editor: &mut Editor) -> bool {
    let statuses = editor.told("fixlens/status");
    statuses
        .iter()
        .any(|status| status["repositories"][0]["state"] == "ready")
}

fn add_hook_records(interface: &mut Interface, repo: &Repo) {
    for entry in fs::read_dir(repo.beside("data/hook")).unwrap() {
        interface.add_fields("hook record", &read_json(&entry.unwrap().path()));
    }
    // A damaged record brings out the note of `hook stats`.
    fs::write(repo.beside("data/hook/damaged.json"), "{").unwrap();
}

/// Runs each command line twice: today the window is empty, which brings out the notes.
fn add_answers(interface: &mut Interface, repo: &Repo) {
    for as_of in ["now", "tip"] {
        for line in COMMAND_LINES {
            let mut command = fixlens(repo, &format!("{line} --json"));
            command.env("FIXLENS_AS_OF", as_of);
            let ran = feed(&mut command, r#"{"message": "fix: crash on empty input"}"#);
            if ran.code == 2 {
                continue;
            }
            interface.add(&format!("runs fixlens {line}"));
            let answer = serde_json::from_str(&ran.stdout).expect(line);
            interface.add_fields(&format!("json {}", answer_name(line)), &answer);
        }
    }
    for name in SYSTEMS_FILES {
        let file = repo.beside("systems").join(name);
        if file.exists() {
            interface.add_fields(&format!("json systems --out {name}"), &read_json(&file));
        }
    }
    if repo.beside("systems/analysis.md").exists() {
        interface.add("file systems --out analysis.md");
    }
}

/// The words of a command line that decide which fields its answer has.
fn answer_name(line: &str) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    match words[..] {
        ["hook", ..] | ["explain", "--stdin"] => words[..2].join(" "),
        ["--limit", ..] => "top".to_owned(),
        _ => words[0].to_owned(),
    }
}

/// The binary with a data folder of its own, and no `gh` or browser within reach.
fn fixlens(repo: &Repo, line: &str) -> Command {
    let mut command = repo.fixlens(&line.split(' ').collect::<Vec<_>>());
    command
        .env("PATH", repo.beside("nothing"))
        .env("FIXLENS_DATA_DIR", repo.beside("data"))
        .env_remove("CLAUDE_CONFIG_DIR")
        .env_remove("CODEX_HOME");
    command
}

/// Adds each environment variable that changes what a command prints.
fn add_variables(interface: &mut Interface, repo: &Repo) {
    let folder = repo.beside("elsewhere");
    let folder = folder.to_str().unwrap();
    fs::copy(repo.root.join(".git/index"), repo.root.join(".git/other")).unwrap();
    repo.git(&["reset", "-q"]);
    let uses = [
        ("FIXLENS_AS_OF", "tip", "top"),
        ("FIXLENS_CACHE_DIR", folder, "doctor"),
        ("FIXLENS_DATA_DIR", folder, "hook stats --json"),
        ("CLAUDE_CONFIG_DIR", folder, "hook uninstall claude --user"),
        ("CODEX_HOME", folder, "hook uninstall codex --user"),
        ("BROWSER", folder, "report --open"),
        ("GIT_INDEX_FILE", ".git/other", "change --staged"),
    ];
    for (name, value, line) in uses {
        let without = Ran::from(fixlens(repo, line).env_remove("BROWSER").output().unwrap());
        let with = Ran::from(fixlens(repo, line).env(name, value).output().unwrap());
        if with.stdout != without.stdout || with.stderr != without.stderr {
            interface.add(&format!("variable {name}"));
        }
    }
    fs::rename(repo.root.join(".git/other"), repo.root.join(".git/index")).unwrap();
    if obeys_thread_count(repo) {
        interface.add("variable RAYON_NUM_THREADS");
    }
}

/// Counts the threads of a running server. Only Linux shows them, so elsewhere this is assumed.
fn obeys_thread_count(repo: &Repo) -> bool {
    const THREADS: usize = 40;
    if !cfg!(target_os = "linux") {
        return true;
    }
    let mut server = fixlens(repo, "mcp")
        .env("RAYON_NUM_THREADS", THREADS.to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"});
    writeln!(server.stdin.as_mut().unwrap(), "{ping}").unwrap();
    let mut replies = BufReader::new(server.stdout.as_mut().unwrap());
    replies.read_line(&mut String::new()).unwrap();
    let threads = fs::read_dir(format!("/proc/{}/task", server.id())).unwrap();
    let count = threads.count();
    server.wait().unwrap();
    count > THREADS
}

fn add_mcp(interface: &mut Interface, repo: &Repo) {
    // The server counts as of today, so the window must reach back to the repository's history.
    repo.write(
        ".fixlens.toml",
        "[thresholds]\nwindow_days = 36500\nhalf_life_days = 100000.0\n\
         [systems]\nregression_days = 36500\n",
    );
    let mut mcp = Mcp::start(repo);
    for tool in items(&mcp.request("tools/list", json!({}))["tools"]) {
        let name = text(&tool["name"]);
        let schema = &tool["inputSchema"];
        interface.add_schema(&format!("mcp tool {name} input"), schema, schema);
        let call = json!({"name": name, "arguments": tool_arguments(name)});
        let result = mcp.request("tools/call", call);
        let owner = format!("mcp tool {name} output");
        interface.add_fields(&owner, &result["structuredContent"]);
    }
    if mcp.call("lore", json!({"dir": "src/web"})) != mcp.call("lore", json!({})) {
        interface.add("mcp tool lore input.dir");
    }
    for prompt in items(&mcp.request("prompts/list", json!({}))["prompts"]) {
        let name = format!("mcp prompt {}", text(&prompt["name"]));
        interface.add(&name);
        for argument in items(&prompt["arguments"]) {
            let argument_name = format!("{name} {}", text(&argument["name"]));
            interface.add(&argument_name);
            if argument["required"] != true {
                interface.add(&format!("{argument_name} is optional"));
            }
        }
    }
}

/// Arguments that fill a tool's answer.
fn tool_arguments(tool: &str) -> Value {
    match tool {
        "get_risk" => json!({"targets": [PAY, "src/web/menu.py"]}),
        "get_fix_history" => json!({"path": PAY, "symbol": "settle"}),
        "get_change_risk" => json!({"staged": true}),
        "get_pull_request" => json!({"number": 5}),
        "backtest" => json!({"cut": "2020-03-01"}),
        "systems" => json!({"focus": [PAY], "keywords": ["crash"], "label": "Crash"}),
        "lore" => json!({"since": "2019-01-01"}),
        _ => json!({}),
    }
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
