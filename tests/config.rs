//! `.fixlens.toml`: what each key does, and how a wrong one is reported.

use std::path::Path;

use fixlens::config::Config;

use crate::support::{Repo, column, days_ago, feed, fixed_on};

fn configure(repo: &Repo, text: &str) {
    repo.write(".fixlens.toml", text);
}

fn top(repo: &Repo) -> Vec<String> {
    column(&repo.json(&["top"])["files"], "path")
}

/// One fix of each of these files.
fn fixing(paths: &[&str]) -> Repo {
    let files = |content| {
        paths
            .iter()
            .map(|path| (*path, content))
            .collect::<Vec<_>>()
    };
    let repo = Repo::new().commit_files(days_ago(99), "Start", &files("rate = 1\n"));
    repo.commit_files(days_ago(9), "fix: wrong rate", &files("rate = 2\n"))
}

#[test]
fn always_and_never_overrule_single_commits_by_hash_or_prefix() {
    let repo = fixed_on(&[9]).commit(
        days_ago(5),
        "Tune",
        "pay.py",
        "def settle(total):\n    return total\n",
    );
    let (tune, fix) = (repo.hash("HEAD"), repo.hash("HEAD~"));
    let subjects = || column(&repo.json(&["show", "pay.py"])["fixes"], "subject");
    assert_eq!(subjects(), ["fix: wrong total 1"]);
    configure(
        &repo,
        &format!(
            "[fixes]\nalways = ['{}']\nnever = ['{fix}']",
            tune[..7].to_uppercase()
        ),
    );
    assert_eq!(subjects(), ["Tune"]);
    assert!(repo.text(&["explain", "HEAD"]).contains("[fixes] always"));
    assert!(repo.text(&["explain", "HEAD~"]).contains("[fixes] never"));
    configure(
        &repo,
        &format!("[fixes]\nalways = ['{fix}']\nnever = ['{fix}']"),
    );
    assert_eq!(subjects(), [""; 0]);
}

#[test]
fn overruling_a_merge_overrules_its_branch_and_always_outranks_a_sweep() {
    let repo =
        fixed_on(&[])
            .branch("topic")
            .commit(days_ago(5), "fix: totals", "pay.py", "x = 1\n");
    let repo = repo
        .switch("main")
        .merge(days_ago(4), "topic", "Merge branch 'topic'");
    configure(&repo, &format!("fixes.never = ['{}']", repo.hash("HEAD")));
    assert_eq!(repo.fix_count("pay.py"), 0);
    let repo = fixing(&["a.py", "b.py"]);
    configure(&repo, "thresholds.sweep_files = 1");
    assert_eq!(top(&repo), [""; 0]);
    configure(
        &repo,
        &format!(
            "thresholds.sweep_files = 1\nfixes.always = ['{}']",
            repo.hash("HEAD")
        ),
    );
    assert_eq!(top(&repo), ["a.py", "b.py"]);
}

#[test]
fn patterns_add_candidates_and_exclude_removes_them() {
    let repo = fixed_on(&[9]).commit(days_ago(5), "Totals\n\nIncident: 12", "pay.py", "x = 1\n");
    configure(&repo, "[fixes]\npatterns = ['^incident: \\d+$']");
    assert_eq!(repo.fix_count("pay.py"), 2);
    let bare = feed(
        &mut repo.fixlens(&["explain", "--stdin"]),
        r#"{"message": "Incident: 3"}"#,
    );
    assert!(
        bare.stdout.contains("\"candidate\":true"),
        "{}",
        bare.stdout
    );
    configure(&repo, "[fixes]\npatterns = ['total']\nexclude = ['wrong']");
    assert_eq!(
        column(&repo.json(&["show", "pay.py"])["fixes"], "subject"),
        ["Totals"]
    );
}

#[test]
fn ignored_paths_are_in_no_list() {
    let repo = fixing(&["a.py", "old/a.py", "src/old/b.py", "src/c.py", "src/d.sql"]);
    configure(&repo, "[paths]\nignore = ['old/', '*.sql']");
    assert_eq!(top(&repo), ["a.py", "src/c.py"]);
    configure(&repo, "[paths]\nignore = ['/a.py', 'src\\**']");
    assert_eq!(top(&repo), ["old/a.py"]);
}

#[test]
fn shapes_are_set_by_glob() {
    let repo = fixing(&["checks/a.py", "tests/runner.py"]);
    assert_eq!(top(&repo), ["checks/a.py"]);
    configure(
        &repo,
        "[shapes]\ntest_only = ['checks/**']\ncode_fix = ['tests/runner.py']",
    );
    assert_eq!(top(&repo), ["tests/runner.py"]);
    assert_eq!(
        column(&repo.json(&["explain", "HEAD"])["files"], "shape"),
        ["test_only", "code_fix"]
    );
}

#[test]
fn thresholds_change_window_mass_and_magnet() {
    let repo = fixed_on(&[200, 30, 10]);
    configure(
        &repo,
        "[thresholds]\nwindow_days = 365\nhalf_life_days = 10\nmagnet_mass = 0.6",
    );
    let shown = repo.json(&["show", "pay.py"]);
    assert_eq!(shown["fix_count"], 3);
    assert!((shown["fix_mass"].as_f64().unwrap() - 0.625).abs() < 0.01);
    assert_eq!(shown["bug_magnet"], true);
    assert_eq!(
        repo.json(&["show", "pay.py", "--window", "20"])["fix_count"],
        1,
        "the flag wins"
    );
}

#[test]
fn three_keys_make_a_branch_long_lived() {
    let repo =
        fixed_on(&[])
            .branch("staging")
            .commit(days_ago(5), "fix: totals", "pay.py", "x = 1\n");
    let repo = repo.commit(days_ago(4), "fix: totals again", "pay.py", "x = 2\n");
    assert_eq!(repo.fix_count("pay.py"), 1);
    for text in [
        "base = 'staging'",
        "fixes.long_lived_branches = ['stag*']",
        "thresholds.branch_commits = 1",
    ] {
        configure(&repo, text);
        assert_eq!(repo.fix_count("pay.py"), 2, "{text}");
    }
}

#[test]
fn a_wrong_key_or_value_names_file_line_and_cause() {
    let repo = fixed_on(&[9]);
    for (text, expected) in [
        ("\n[fixs]", ":2: unknown key `fixs`"),
        (
            "[fixes]\n\nnevr = []",
            ":3: unknown key `nevr`, expected one of `always`, `never`",
        ),
        (
            "[fixes]\nnever = 'abcdef1'",
            ":2: never: invalid type: string \"abcdef1\", expected a list",
        ),
        (
            "[fixes]\nnever = [\n  'abcdef1',\n  'HEAD',\n]",
            ":4: \"HEAD\" is not a commit hash",
        ),
        (
            "[fixes]\npatterns = ['(']",
            ":2: patterns: \"(\" is not a regular expression",
        ),
        (
            "[paths]\nignore = [\n'a',\n'[b']",
            ":4: \"[b\" is not a glob",
        ),
        ("[paths]\nignore = ['!a']", "negated"),
        ("[paths]\nignore = [\"src\\old\"]", "'single quotes'"),
        (
            "[thresholds]\nwindow_days = 0",
            ":2: window_days: 0 is not a whole number from 1",
        ),
        (
            "[thresholds]\nwindow_days = 'long'",
            "expected a whole number",
        ),
        (
            "[thresholds]\nmagnet_mass = nan",
            ":2: magnet_mass: NaN is not a number above 0",
        ),
        (
            "# Ours\nbase = 'nowhere'",
            ":2: the base branch nowhere does not exist",
        ),
        ("\n\n[fixes", ":3: "),
    ] {
        configure(&repo, text);
        let error = repo.error(&["top"]);
        assert!(
            error.contains(".fixlens.toml:") && error.contains(expected),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn the_file_is_read_as_windows_editors_save_it() {
    let repo = fixed_on(&[30, 10]);
    let text = "\u{feff}# Caf\u{e9}\r\n[thresholds]\r\nwindow_days = 20\r\n";
    for bytes in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        repo.write(".fixlens.toml", bytes);
        assert_eq!(repo.fix_count("pay.py"), 1);
    }
    repo.write(".fixlens.toml", b"\r\n# Caf\xe9\r\n");
    assert!(
        repo.error(&["top"])
            .contains(".fixlens.toml:2: the file is not UTF-8")
    );
}

#[test]
fn the_schema_and_the_manual_have_every_key() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true);
    let schema = settings
        .into_generator()
        .into_root_schema_for::<Config>()
        .to_value();
    let file = root.join("schemas/fixlens.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&file, format!("{schema:#}\n")).unwrap();
    }
    let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    assert!(
        stored == schema,
        "run `UPDATE_SCHEMA=1 cargo test config::`"
    );
    let manual = std::fs::read_to_string(root.join("docs/fixes.md")).unwrap();
    for (name, value) in schema["properties"].as_object().unwrap() {
        let keys = value["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| format!("`{name}.{key}`"));
        for key in keys.chain(value["properties"].is_null().then(|| format!("`{name}`"))) {
            assert!(manual.contains(&key), "docs/fixes.md lacks {key}");
        }
    }
}
