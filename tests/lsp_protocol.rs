//! The language server under clients that are hasty, sloppy, plain or gone.

use std::io::Write;
#[cfg(unix)]
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::editor::{Editor, uri};
use crate::lsp::{LENSES, PAY, billing, editing, source};
use crate::support::{days_ago, fixed_on};

#[test]
fn a_burst_of_edits_leaves_the_server_with_the_editors_text() {
    let repo = billing();
    let editor = std::cell::RefCell::new(editing(&repo));
    let edit = (
        0..4_usize,
        0..9_usize,
        0..4_usize,
        prop::sample::select(vec!["", "x", "é", "🐛", "\r\n#", "\n#"]),
    );
    let config = Config {
        cases: 5,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(edit, 200), |edits| {
        let editor = &mut *editor.borrow_mut();
        editor.edit(PAY, None, &format!("#\n{}", source(4, 1)));
        // The edits stay in comments above the code, here as the characters of each line.
        let mut above = vec![vec!['#']];
        for (line, from, length, text) in edits {
            let line = line % above.len();
            let [from, to] = [1 + from, 1 + from + length].map(|at| at.min(above[line].len()));
            let units = |end: usize| {
                above[line][..end]
                    .iter()
                    .map(|c| c.len_utf16() as u32)
                    .sum()
            };
            editor.edit(
                PAY,
                Some([line as u32, units(from), line as u32, units(to)]),
                text,
            );
            above[line].splice(from..to, text.chars());
            let joined = String::from_iter(&above[line]);
            above.splice(
                line..=line,
                joined.lines().map(|part| part.chars().collect()),
            );
        }
        let lines = [2, 6].map(|line| line + above.len());
        let width: usize = above[0].iter().map(|c| c.len_utf16()).sum();
        editor.configure(json!({"counts": "inlay"}));
        let inlays = editor.about(
            "inlayHint",
            PAY,
            json!({"range": crate::editor::range([0, 0, 999, 0])}),
        );
        let places = [0, 1, 2].map(|at| inlays[at]["position"].clone());
        let at = |line: usize, character: usize| json!({"line": line, "character": character});
        prop_assert_eq!(places, [at(lines[0], 18), at(lines[1], 18), at(0, width)]);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn positions_past_the_end_or_inside_an_emoji_do_no_harm() {
    let repo = billing();
    let mut editor = editing(&repo);
    editor.edit(PAY, Some([0, 999, 0, 999]), " # 🐛");
    editor.edit(PAY, Some([0, 15, 0, 15]), "x");
    editor.edit(PAY, Some([900, 5, 800, 0]), "# end");
    assert_eq!(
        (
            editor.hover(PAY, u32::MAX, u32::MAX),
            editor.hover(PAY, 0, 16).is_empty()
        ),
        (String::new(), false)
    );
    assert_eq!(
        editor.about(
            "hover",
            PAY,
            json!({"position": {"line": 1e12, "character": -1}})
        ),
        Value::Null
    );
    assert_eq!(editor.lenses(PAY), LENSES);

    let change = json!({"range": crate::editor::range([1, 0, 1, 0]), "text": "# HALF\n"});
    let params =
        json!({"textDocument": {"uri": editor.uri(PAY), "version": 9}, "contentChanges": [change]});
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
    editor.send_raw(&message.to_string().replace("HALF", r"\ud83d"));
    assert_eq!(editor.lenses(PAY)[1], "3: 4 fixes · last 2 weeks ago");
}

#[test]
fn unreadable_and_unknown_messages_get_errors_and_the_server_stays_up() {
    let repo = billing();
    let mut editor = editing(&repo);
    editor
        .input
        .as_mut()
        .unwrap()
        .write_all(b"noise\r\n\r\n")
        .unwrap();
    editor.send_raw("{not json");
    assert_eq!(editor.response(&Value::Null)["error"]["code"], -32700);
    editor.send_raw(r#"{"jsonrpc": "2.0", "id": "never asked"}"#);
    editor.edit("unopened.py", Some([0, 0, 0, 0]), "x");
    let history = |arguments| json!({"command": "fixlens.showHistory", "arguments": arguments});
    for (method, params, code) in [
        ("textDocument/unknown", json!({}), -32601),
        ("$/unknown", json!({}), -32601),
        ("textDocument/hover", json!({"position": 3}), -32602),
        (
            "workspace/executeCommand",
            json!({"command": "other"}),
            -32602,
        ),
        ("workspace/executeCommand", history(json!([])), -32602),
        (
            "workspace/executeCommand",
            history(json!([{"uri": editor.uri("gone.py")}])),
            -32803,
        ),
    ] {
        assert_eq!(
            editor.call(method, params)["error"]["code"],
            code,
            "{method}"
        );
    }
    assert_eq!(editor.lenses(PAY), LENSES);
}

#[test]
fn a_uri_with_unescaped_characters_names_the_same_file() {
    let repo = fixed_on(&[3])
        .with_git(&["mv", PAY, "[ïd] x.py"])
        .commit_files(days_ago(1), "Rename", &[]);
    let (mut editor, raw) = (
        Editor::start(&repo),
        format!("{}/[ïd] x.py", uri(&repo.root)),
    );
    editor.open_as(&raw, "\ndef settle(total):\n    return total + 1\n");
    editor.sees(
        |editor| editor.lenses(&raw).pop(),
        Some("1: 1 fix · last 3 days ago".to_owned()),
    );
}

#[test]
fn a_cancelled_request_gets_exactly_one_answer() {
    let repo = billing();
    let mut editor = editing(&repo);
    for method in ["textDocument/codeLens", "fixlens/file"].repeat(20) {
        let id = editor.send(
            method,
            json!({"textDocument": {"uri": editor.uri(PAY)}, "uri": editor.uri(PAY)}),
        );
        editor.notify("$/cancelRequest", json!({"id": id}));
        let response = editor.response(&id);
        assert!(
            response.get("result").is_some() || response["error"]["code"] == -32800,
            "{response}"
        );
    }
    assert_eq!(editor.lenses(PAY), LENSES);
    assert!(
        editor
            .heard
            .iter()
            .all(|message| message.get("method").is_some())
    );
}

#[test]
fn early_empty_and_wrong_settings_change_nothing() {
    let repo = billing();
    let mut editor = Editor::spawn(&repo, &["--stdio"]);
    editor.configure(json!({"counts": "off"}));
    assert_eq!(
        editor.call("textDocument/codeLens", json!({}))["error"]["code"],
        -32002
    );
    editor.ask(
        "initialize",
        json!({"initializationOptions": {"fixlens": {"window": 15}}}),
    );
    for empty in [
        Value::Null,
        json!({}),
        json!({"fixlens": null}),
        json!([]),
        json!({"window": {"zoom": 1}}),
    ] {
        editor.configure(empty);
    }
    editor.configure(json!({"counts": "everywhere", "window": 0, "asOf": "soon"}));
    editor.open_fixed(PAY);
    assert_eq!(editor.lenses(PAY)[0], "0: File: 1 fix · last 2 weeks ago");
    // Three complaints, and the note that the history is quiet for so short a window.
    editor.sees(|editor| editor.popups().len(), 4);
}

#[test]
fn an_editor_that_can_be_asked_for_its_settings_is() {
    let repo = billing();
    let mut editor = Editor::with(
        &repo,
        json!({"capabilities": {"workspace": {"configuration": true}}}),
    );
    let everything = json!({"range": crate::editor::range([0, 0, 99, 0])});
    editor.sees(
        |editor| {
            editor
                .about("inlayHint", PAY, everything.clone())
                .as_array()
                .map(Vec::len)
        },
        Some(3),
    );
}

#[test]
fn a_client_that_only_polls_gets_answers_and_no_requests() {
    let repo = billing();
    let mut editor = Editor::spawn(&repo, &[]);
    editor.send("initialize", json!({}));
    editor.sees(|editor| editor.lenses(PAY), LENSES);
    editor.open_as(PAY, &format!("\n{}", source(4, 1)));
    assert_eq!(editor.lenses(PAY)[1], "3: 4 fixes · last 2 weeks ago");
    assert!(
        editor
            .heard
            .iter()
            .all(|message| message.get("id").zip(message.get("method")).is_none())
    );
    assert!(editor.told("$/progress").is_empty() && editor.told("fixlens/status").is_empty());
}

#[test]
fn a_client_that_never_answers_holds_nothing_up() {
    let repo = billing();
    let workspace = json!({"configuration": true, "codeLens": {"refreshSupport": true}});
    let mut editor = Editor::with(
        &repo,
        json!({"capabilities": {"workspace": workspace, "window": {"workDoneProgress": true}}}),
    );
    editor.answers = false;
    editor.open_fixed(PAY);
    for _ in 0..6 {
        let command = editor.about("codeLens", PAY, json!({}))[0]["command"].clone();
        editor.ask("workspace/executeCommand", command);
    }
    editor.sees(|editor| editor.hints(PAY).len(), 1);
}

#[test]
fn exit_or_a_closed_input_ends_the_server_during_indexing_with_the_right_code() {
    let repo = billing();
    for (shuts_down, says_exit) in [(true, true), (false, true), (true, false), (false, false)] {
        let _ = std::fs::remove_dir_all(repo.beside("cache"));
        let mut editor = Editor::start(&repo);
        editor.open(PAY);
        if shuts_down {
            assert_eq!(editor.ask("shutdown", json!({})), Value::Null);
            assert_eq!(
                editor.call("textDocument/codeLens", json!({}))["error"]["code"],
                -32600
            );
        }
        match says_exit {
            true => editor.notify("exit", Value::Null),
            false => editor.input = None,
        }
        assert_eq!(editor.exit_code(), Some(if shuts_down { 0 } else { 1 }));
    }
    assert_eq!(repo.fix_count(PAY), 5);
}

#[cfg(unix)]
#[test]
fn the_server_ends_when_the_editors_process_vanishes() {
    let repo = billing();
    let mut process = repo.program("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut editor = Editor::with(&repo, json!({"processId": process.id()}));
    editor.open_fixed(PAY);
    process.kill().and_then(|()| process.wait()).unwrap();
    assert_eq!(editor.exit_code(), Some(1));
}

#[test]
fn a_buffer_past_the_limits_costs_only_its_own_functions() {
    let repo = billing().commit(
        days_ago(9),
        "Add tax",
        "tax.py",
        "def rate():\n    return 1\n",
    );
    let repo = repo.commit(
        days_ago(3),
        "fix: wrong rate",
        "tax.py",
        "def rate():\n    return 2\n",
    );
    let mut editor = editing(&repo);
    editor.open_as("tax.py", &format!("def rate{}", "(".repeat(50_000)));
    assert_eq!(
        editor.lenses("tax.py")[0],
        "0: File: 1 fix · last 3 days ago"
    );
    assert_eq!(editor.lenses(PAY), LENSES);
}
