//! What a release offered keeps working: its names, the types of its fields, and its users' files.
//!
//! Each folder of `tests/release` that is named after a version pins that release. Additions pass;
//! a removal or a changed type fails with its name. To pin the version in Cargo.toml, run
//!
//!     cargo test --test fixlens -- --ignored pin_this_release
#![cfg(unix)]

mod interface;
mod observe;
mod shop;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::hook;
use crate::support::{Repo, column, feed};
use interface::Interface;
use shop::PAY;

const INTERFACE: &str = "interface.txt";
const EVERY_KEY: &str = "every-key.toml";
const NOT_A_FIX: &str = "not-a-fix.toml";
const RECORDS: &str = "hook";

#[test]
fn nothing_that_was_released_is_removed_or_changes_its_type() {
    let current = observe::everything();
    for release in releases() {
        let pinned = Interface::parse(&fs::read_to_string(release.join(INTERFACE)).unwrap());
        let breaks = pinned.broken_by(&current);
        assert!(
            breaks.is_empty(),
            "since {}:\n{}",
            release.display(),
            breaks.join("\n")
        );
    }
}

#[test]
fn a_released_config_with_every_key_is_read() {
    let repo = shop::repository();
    for release in releases() {
        repo.write(".fixlens.toml", fs::read(release.join(EVERY_KEY)).unwrap());
        assert_eq!(repo.json(&["top"])["window_days"], 30);
    }
}

#[test]
fn a_commit_that_a_release_marked_as_not_a_fix_still_does_not_count() {
    let repo = shop::repository();
    let all = counted_fixes(&repo);
    for release in releases() {
        repo.write(".fixlens.toml", fs::read(release.join(NOT_A_FIX)).unwrap());
        assert_eq!(counted_fixes(&repo), all[1..]);
    }
}

#[test]
fn released_hook_records_are_counted_and_keep_the_hook_silent() {
    for release in releases() {
        let repo = shop::repository();
        copy_files(&release.join(RECORDS), &repo.beside("data/hook"));
        let mut stats = repo.fixlens(&["hook", "stats", "--json"]);
        stats.env("FIXLENS_DATA_DIR", repo.beside("data"));
        let stats: Value = serde_json::from_str(&feed(&mut stats, "").stdout).unwrap();
        assert_eq!(stats["agents"]["claude"]["fired"], 1);
        assert_eq!(stats["agents"]["codex"]["fired"], 1);
        assert_eq!(stats.get("note"), None);

        // A record's name says whom it silences, and depends on the path of this test's sandbox.
        for entry in fs::read_dir(repo.beside("data/hook")).unwrap() {
            let file = entry.unwrap().path();
            let record: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            let recorded_file = Path::new(record["file"].as_str().unwrap());
            assert!(file.ends_with(record_name(&record, recorded_file)));
            let name = record_name(&record, &repo.root.join(PAY));
            fs::write(file.with_file_name(name), record.to_string()).unwrap();
        }
        repo.text(&["index", "--as-of", "tip"]);
        let flags = ["claude", "--as-of", "tip"];
        assert_eq!(
            hook::said(&repo, &flags, &hook::edit(&repo, "one", PAY)),
            ""
        );
        assert_ne!(
            hook::said(&repo, &flags, &hook::edit(&repo, "two", PAY)),
            ""
        );
    }
}

#[test]
#[ignore = "writes to tests/release; run it once for each release"]
fn pin_this_release() {
    let folder = releases_folder().join(env!("CARGO_PKG_VERSION"));
    fs::create_dir(&folder).expect("this version is not pinned yet");

    let interface = observe::everything();
    fs::write(folder.join(INTERFACE), interface.to_string()).unwrap();
    fs::write(folder.join(EVERY_KEY), config_with_every_key()).unwrap();

    let repo = shop::repository();
    shop::make_the_hook_speak(&repo);
    copy_files(&repo.beside("data/hook"), &folder.join(RECORDS));
    mark_newest_fix_as_not_a_fix(&repo);
    fs::copy(repo.root.join(".fixlens.toml"), folder.join(NOT_A_FIX)).unwrap();

    // The report's `unfixed` files have no fixes to list.
    let mut unfilled = interface.lists_without_items();
    unfilled.retain(|list| !list.starts_with("json report .unfixed[]"));
    assert_eq!(
        unfilled,
        Vec::<&str>::new(),
        "give the repository in shop.rs what fills these lists, delete the folder, and pin again"
    );
}

fn releases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release")
}

fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(releases_folder()).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let releases: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty(), "no release is pinned");
    releases
}

fn counted_fixes(repo: &Repo) -> Vec<String> {
    let shown = repo.json(&["show", PAY, "--as-of", "tip"]);
    column(&shown["fixes"], "commit")
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
    }
}

/// The name that format version 1 gives a record: the 128-bit FNV-1a hash of the agent, the
/// session, the subagent (none here) and the file.
fn record_name(record: &Value, file: &Path) -> String {
    let agent = record["agent"].as_str().unwrap();
    let session = record["session"].as_str().unwrap();
    let mut hash: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    for byte in format!("{agent}\0{session}\0\0{}", file.display()).bytes() {
        hash = (hash ^ u128::from(byte)).wrapping_mul(0x0100_0000_0000_0000_0000_013b);
    }
    format!("{hash:032x}.json")
}

fn config_with_every_key() -> String {
    toml::to_string(&sample_value(&observe::config_schema())).unwrap()
}

/// A valid value for a part of the config's schema.
fn sample_value(schema: &Value) -> Value {
    if let Some(keys) = schema["properties"].as_object() {
        let samples = keys
            .iter()
            .map(|(name, key)| (name.clone(), sample_value(key)));
        return Value::Object(samples.collect());
    }
    // An optional key lists its own type first, and "null" after it.
    let kind = schema["type"].as_str().or(schema["type"][0].as_str());
    match kind.unwrap() {
        "boolean" => json!(true),
        "integer" => json!(30),
        "number" => json!(0.5),
        "string" => json!("main"),
        // This is a hash, a regular expression and a glob at once.
        "array" => json!(["abcdef12"]),
        "object" => json!({"name": sample_value(&schema["additionalProperties"])}),
        other => panic!("no sample for the type {other}"),
    }
}

fn mark_newest_fix_as_not_a_fix(repo: &Repo) {
    let newest = counted_fixes(repo).remove(0);
    repo.write(".fixlens.toml", "# Our settings.\nbase = \"main\"\n");
    let mut editor = Editor::with(repo, json!({"initializationOptions": {"asOf": "tip"}}));
    editor.open_fixed(PAY);
    let argument = json!({"uri": editor.uri(PAY), "commit": newest});
    editor.ask(
        "workspace/executeCommand",
        json!({"command": "fixlens.notAFix", "arguments": [argument]}),
    );
}
