//! Fragile systems against busy ones: verdicts, the window, focus, keywords, files and config.

use serde_json::{Value, json};

use crate::mcp_client::Mcp;
use crate::support::{Repo, column, days_ago, fixed_on};

const FIX: &str = "fix: crash on empty input";
const FEATURE: &str = "Add an option";

/// A history from the days on which each message changed its files.
fn history(plan: &[(&[i64], &str, &[&str])]) -> Repo {
    let mut commits: Vec<_> = plan
        .iter()
        .flat_map(|(days, message, paths)| days.iter().map(move |day| (*day, *message, *paths)))
        .collect();
    commits.sort_by_key(|commit| -commit.0);
    let all: Vec<&str> = plan.iter().flat_map(|step| step.2).copied().collect();
    commits.into_iter().fold(
        Repo::new().edit(400, "Add everything", &all),
        |repo, (day, message, paths)| repo.edit(day, message, paths),
    )
}

fn verdicts(answer: &Value) -> Vec<String> {
    let pairs = column(&answer["systems"], "name")
        .into_iter()
        .zip(column(&answer["systems"], "verdict"));
    let mut verdicts: Vec<String> = pairs
        .map(|(name, verdict)| format!("{name}: {verdict}"))
        .collect();
    verdicts.sort();
    verdicts
}

#[test]
fn each_verdict_has_its_history() {
    let repo = history(&[
        (&[150, 110, 70, 40, 20, 10, 2], FIX, &["src/fragile/a.py"]),
        (&[160, 30], FEATURE, &["src/fragile/a.py"]),
        (&[170, 160, 150, 140], FIX, &["src/settling/a.py"]),
        (&[30, 2], FEATURE, &["src/settling/a.py"]),
        (
            &[90, 60, 30, 2],
            FIX,
            &["src/coupled/a.py", "src/twin/a.py"],
        ),
        (&[50], FEATURE, &["src/coupled/a.py"]),
        (
            &[80, 70, 60, 50, 40, 30, 20, 2],
            FEATURE,
            &["src/fast/a.py", "src/mixed/a.py"],
        ),
        (&[75, 45, 15], FIX, &["src/mixed/a.py"]),
        (&[5], "fix: wrong expectation", &["tests/fast/test_a.py"]),
    ]);
    let answer = repo.json(&["systems"]);
    let expected = [
        "src/coupled: coupled",
        "src/fast: likely-fast-moving",
        "src/fragile: likely-fragile",
        "src/mixed: mixed",
        "src/settling: settling",
        "src/twin: insufficient-signal",
    ];
    assert_eq!(verdicts(&answer), expected);
    let fragile = answer["systems"]
        .as_array()
        .unwrap()
        .iter()
        .find(|system| system["name"] == "src/fragile")
        .unwrap();
    assert_eq!(
        fragile["why"],
        "7 fixes in 9 changes (78%); 4 of 5 in the last 53 days"
    );
    assert_eq!(
        (
            &fragile["percentile"],
            column(&fragile["fixes"], "days_ago").join(" ")
        ),
        (&json!(91), "2 10 20 40 70".into())
    );

    let blobless = repo.cloned("blobless", &["--filter=blob:none", "--no-checkout"]);
    let objects = blobless.git(&["count-objects", "-v"]);
    let degraded = blobless.json(&["systems"]);
    assert_eq!(degraded["systems"], answer["systems"]);
    assert_eq!(degraded["history"], "partial");
    assert!(
        blobless
            .text(&["systems"])
            .contains("This clone is partial")
    );
    let at_line = blobless.text(&["systems", "--focus", "src/fragile/a.py:1"]);
    assert!(at_line.contains("the focus is the whole file"), "{at_line}");
    assert_eq!(blobless.git(&["count-objects", "-v"]), objects);
}

#[test]
fn a_merged_pull_request_is_one_change_judged_by_its_title_and_its_commits() {
    let merged = |repo: Repo, number: i64, title: &str, messages: &[&str]| {
        let (name, day) = (format!("topic{number}"), 20 - number);
        let repo = messages.iter().fold(repo.branch(&name), |repo, message| {
            repo.edit(day, message, &["net/a.py"])
        });
        repo.switch("main").merge(
            days_ago(day),
            &name,
            &format!("Merge pull request #{number} from fork/{name}\n\n{title}"),
        )
    };
    let repo = merged(
        history(&[(&[], "", &["net/a.py"])]),
        1,
        "Fix a leak on retry",
        &["Add a guard", "Tidy up"],
    );
    let repo = merged(repo, 2, "feat: add retries", &["Add retries", FIX, FIX]);
    let net = &merged(repo, 3, "Retry handling", &[FIX]).json(&["systems"])["systems"][0];
    assert_eq!(
        (&net["change_count"], column(&net["fixes"], "pull_request")),
        (&json!(3), vec!["3".into(), "1".into()])
    );
}

#[test]
fn only_the_base_branch_counts_and_a_reverted_fix_does_not() {
    let repo = history(&[(&[30, 20], FIX, &["net/a.py"])]);
    repo.git_at(days_ago(10), &["revert", "--no-edit", "HEAD"]);
    let repo = repo.branch("topic").edit(1, FIX, &["net/a.py"]);
    assert_eq!(repo.json(&["systems"])["systems"][0]["fix_count"], 1);
    assert_eq!(
        repo.json(&["systems", "--base", "topic"])["systems"][0]["fix_count"],
        2
    );
}

#[test]
fn the_window_picks_the_systems_and_the_lookback_their_counts() {
    let repo = history(&[
        (&[100, 10], FIX, &["net/a.py"]),
        (&[20], FEATURE, &["disk/a.py"]),
    ]);
    assert_eq!(
        column(
            &repo.json(&["systems", "--window-hours", "300"])["systems"],
            "name"
        ),
        ["net"]
    );
    assert_eq!(
        repo.text(&["systems", "--window-hours", "24"]),
        "No system changed in the last 24 hours; try a larger --window-hours.\n"
    );
    assert_eq!(
        column(
            &repo.json(&["systems", "--lookback-days", "50"])["systems"],
            "fix_count"
        ),
        ["0", "1"]
    );
    assert!(fixed_on(&[300]).text(&["systems"]).contains("--as-of tip"));
    assert_eq!(
        Repo::new().text(&["systems"]),
        "This repository has no commits yet.\n"
    );
}

#[test]
fn a_focus_gives_every_fix_and_every_recent_commit_and_keywords_find_the_same_bug_elsewhere() {
    let repo = history(&[
        (&[90, 80, 70, 60, 50, 40, 30], FIX, &["net/a.py"]),
        (&[9], FEATURE, &["net/a.py"]),
        (&[8], FEATURE, &["net/b.py"]),
        (&[7], "fix: Timeout is ignored", &["disk/a.py"]),
        (&[6], "Add a timeout", &["disk/a.py"]),
    ]);
    let repo = repo.with_git(&["mv", "net/a.py", "net/c.py"]).commit_files(
        days_ago(3),
        "Rename a module",
        &[],
    );
    let answer = repo.json(&[
        "systems",
        "--focus",
        "net/c.py",
        "--label",
        "Hangs",
        "--keywords",
        "timeout,hang",
    ]);
    assert_eq!(
        (column(&answer["systems"], "name"), &answer["label"]),
        (vec!["net".into()], &json!("Hangs"))
    );
    assert_eq!(column(&answer["systems"][0]["fixes"], "fix"), ["true"; 7]);
    assert_eq!(
        column(&answer["regression_candidates"], "days_ago"),
        ["3", "9"]
    );
    assert_eq!(
        column(&answer["keyword_matches"], "subject"),
        ["fix: Timeout is ignored"]
    );
    assert!(
        repo.error(&["systems", "--focus", "net/typo.py"])
            .contains("no file net/typo.py")
    );
}

#[test]
fn the_config_names_systems_and_reclassifies_commits() {
    let repo = history(&[
        (&[3], "JIRA-1 totals", &["src/pay/a.py"]),
        (&[2], FEATURE, &["src/tax/a.py", "src/ui/a.py"]),
    ]);
    assert_eq!(
        column(
            &repo.json(&["systems", "--depth", "1"])["systems"],
            "fix_count"
        ),
        ["0"]
    );
    repo.write(
        ".fixlens.toml",
        "[fixes]\npatterns = ['^JIRA']\n[systems.named]\nmoney = ['src/pay', 'src/tax']\n",
    );
    let systems = &repo.json(&["systems"])["systems"];
    assert_eq!(
        (
            column(systems, "name").join(" "),
            column(systems, "fix_count").join(" ")
        ),
        ("money src/ui".into(), "1 0".into())
    );
    repo.write(".fixlens.toml", "[systems]\nfragile_share = 40\n");
    assert!(
        repo.error(&["systems"])
            .contains(".fixlens.toml:2: fragile_share: 40 is not a share from 0 to 1")
    );
}

#[test]
fn out_writes_four_files_in_which_repository_text_stays_text() {
    let repo = history(&[(&[3], "fix: crash on <b>|[x](y)", &["net/a.py"])]);
    let answer = repo.json(&["systems", "--out", "../out"]);
    let read = |name: &str| std::fs::read_to_string(repo.beside("out").join(name)).unwrap();
    let parsed = |name: &str| serde_json::from_str::<Value>(&read(name)).unwrap();
    assert_eq!(parsed("analysis.json"), answer);
    assert_eq!(
        parsed("commits.json")["commits"][0]["files"],
        json!(["net/a.py"])
    );
    assert_eq!(
        parsed("targets.json")["targets"][0]["fixes"],
        answer["systems"][0]["fixes"]
    );
    assert!(read("analysis.md").contains(r"fix: crash on \<b\>\|\[x\](y)"));
    assert!(
        repo.error(&["systems", "--out", "net/a.py"])
            .contains("--out")
    );
}

/// Each listed system with its number of fixes, by name.
fn fix_counts(repo: &Repo, flags: &[&str]) -> Vec<String> {
    let mut args = vec!["systems", "--window-hours", "9999"];
    args.extend(flags);
    let mut counts = Vec::new();
    for system in repo.json(&args)["systems"].as_array().unwrap() {
        let name = system["name"].as_str().unwrap();
        counts.push(format!("{name}: {}", system["fix_count"]));
    }
    counts.sort();
    counts
}

#[test]
fn a_renamed_folder_keeps_its_fixes_and_its_changes() {
    let days: Vec<i64> = (1..=12).map(|number| 10 * number).collect();
    let repo = history(&[
        (&days, FIX, &["src/old/a.py"]),
        (&[15], FEATURE, &["src/old/a.py"]),
    ])
    .with_git(&["mv", "src/old", "src/new"])
    .commit_files(days_ago(3), "Rename a folder", &[]);
    assert_eq!(repo.fix_count("src/new/a.py"), 12);
    assert_eq!(fix_counts(&repo, &[]), ["src/new: 12"]);
    assert_eq!(repo.json(&["systems"])["systems"][0]["change_count"], 13);
    let blobless = repo.cloned("blobless", &["--filter=blob:none", "--no-checkout"]);
    assert_eq!(fix_counts(&blobless, &[]), ["src/new: 12"]);
}

#[test]
fn each_fix_that_a_long_lived_branch_brings_counts_and_is_a_candidate_from_its_merge_on() {
    let repo = history(&[(&[], "", &["net/a.py"])])
        .branch("develop")
        .edit(50, FIX, &["net/a.py"])
        .edit(40, FIX, &["net/a.py"])
        .edit(30, FEATURE, &["net/a.py"])
        .switch("main")
        .merge(days_ago(2), "develop", "Merge branch 'develop'");
    assert_eq!(repo.fix_count("net/a.py"), 2);
    assert_eq!(fix_counts(&repo, &[]), ["net: 2"]);
    let answer = repo.json(&["systems", "--focus", "net/a.py"]);
    assert_eq!(
        column(&answer["regression_candidates"], "days_ago"),
        ["30", "40", "50"]
    );
}

#[test]
fn a_large_system_is_split_unless_a_depth_or_named_systems_are_given() {
    let repo = history(&[
        (&[90, 70, 50, 30, 10], FIX, &["packages/app/src/net/a.py"]),
        (&[80, 60, 40, 20], FIX, &["packages/app/src/disk/a.py"]),
        (&[5], FIX, &["packages/app/src/rare/a.py"]),
        (&[4], FIX, &["packages/app/src/main.py"]),
        (&[3], FIX, &["packages/tool/src/a.py"]),
    ]);
    let parts = [
        "packages/app/src/disk: 4",
        "packages/app/src/net: 5",
        "packages/app/src: 2",
        "packages/tool: 1",
    ];
    assert_eq!(fix_counts(&repo, &[]), parts);
    let text = repo.text(&["systems"]);
    let rest = text.lines().find(|line| line.contains("count separately"));
    assert!(rest.unwrap().starts_with("packages/app/src "), "{text}");
    assert!(
        text.contains("The others did not change in the last 168 hours"),
        "{text}"
    );
    assert_eq!(
        fix_counts(&repo, &["--focus", "packages/app/src/net/a.py"]),
        [parts[1]]
    );

    let whole = ["packages/app: 11", "packages/tool: 1"];
    assert_eq!(fix_counts(&repo, &["--depth", "2"]), whole);
    repo.write(".fixlens.toml", "[systems]\ndepth = 2\n");
    assert_eq!(fix_counts(&repo, &[]), whole);
    repo.write(
        ".fixlens.toml",
        "[systems.named]\ntool = ['packages/tool']\n",
    );
    assert_eq!(fix_counts(&repo, &[]), ["packages/app: 11", "tool: 1"]);
}

#[test]
fn the_busy_files_of_a_large_flat_folder_are_systems_that_are_not_coupled_to_its_rest() {
    let names: Vec<String> = (0..21).map(|number| format!("src/m{number}.py")).collect();
    let others: Vec<&str> = names.iter().map(String::as_str).collect();
    let repo = history(&[
        (&[80, 70, 60, 50, 40], FIX, &["src/busy.py", others[0]]),
        (&[30, 20, 10], FIX, &["src/busy.py"]),
        (&[9], FEATURE, &others[..7]),
        (&[8], FEATURE, &others[7..14]),
        (&[7], FEATURE, &others[14..]),
    ]);
    assert_eq!(fix_counts(&repo, &[]), ["src/busy.py: 8", "src: 5"]);
    let answer = repo.json(&["systems", "--focus", "src/busy.py"]);
    assert_eq!(verdicts(&answer), ["src/busy.py: likely-fragile"]);
}

#[test]
fn a_stretch_without_changes_gives_no_verdict() {
    let repo = history(&[
        (&[170, 160, 150, 140, 130], FIX, &["silent/a.py"]),
        (&[171, 161, 151, 141, 131, 50], FIX, &["slowed/a.py"]),
        (&[172, 162, 152, 142, 132], FIX, &["unproven/a.py"]),
        (&[49], FEATURE, &["unproven/a.py"]),
    ]);
    let expected = [
        "silent: insufficient-signal",
        "slowed: likely-fragile",
        "unproven: mixed",
    ];
    assert_eq!(verdicts(&repo.json(&["systems"])), expected);
    let text = repo.text(&["systems"]);
    assert!(
        text.contains("no change in the last 56 days to judge by"),
        "{text}"
    );
}

/// Two functions in `net/a.py`, on lines 1 and 5, with a fix and a recent change each.
fn two_functions() -> Repo {
    fn source(send: u32, receive: u32) -> String {
        format!(
            "def send(x):\n    return x + {send}\n\n\ndef receive(y):\n    return y * {receive}\n"
        )
    }
    let commented = format!("{}# In bytes.\n", source(3, 3));
    Repo::new()
        .commit(days_ago(400), "Add net", "net/a.py", &source(1, 1))
        .commit(days_ago(60), "fix: wrong send", "net/a.py", &source(2, 1))
        .commit(
            days_ago(50),
            "fix: wrong receive",
            "net/a.py",
            &source(2, 2),
        )
        .commit(days_ago(5), "Send more", "net/a.py", &source(3, 2))
        .commit(days_ago(4), "Receive more", "net/a.py", &source(3, 3))
        .commit(days_ago(3), "fix: wrong unit", "net/a.py", &commented)
}

#[test]
fn the_candidates_come_first_and_a_change_to_comments_is_no_fix() {
    let repo = two_functions();
    let text = repo.text(&["systems", "--focus", "net/a.py"]);
    assert!(text.starts_with("Regression candidates"), "{text}");
    let answer = repo.json(&["systems", "--focus", "net/a.py"]);
    assert_eq!(
        column(&answer["regression_candidates"], "fix"),
        ["false"; 3]
    );
    assert_eq!(
        column(&answer["systems"][0]["fixes"], "days_ago"),
        ["50", "60"]
    );
}

#[test]
fn a_blobless_checkout_widens_a_function_to_its_file_and_loses_no_candidate() {
    let blobless = two_functions().cloned("blobless", &["--filter=blob:none"]);
    let answer = blobless.json(&["systems", "--focus", "net/a.py:6"]);
    let candidates = column(&answer["regression_candidates"], "days_ago");
    assert_eq!(candidates, ["3", "4", "5"]);
    let note = answer["note"].as_str().unwrap();
    assert!(note.contains("the focus is the whole file"), "{note}");
}

#[test]
fn a_release_is_no_change() {
    let mut repo = history(&[(&[50], FIX, &["net/a.py"])]);
    for minor in 0..9 {
        let text = format!("VERSION = \"1.{minor}.0\"\n");
        repo = repo.commit(days_ago(40 - minor), "Ship it", "net/version.py", &text);
    }
    // The fix, and the commit that added the file.
    assert_eq!(repo.json(&["systems"])["systems"][0]["change_count"], 2);
}

#[test]
fn a_line_narrows_the_focus_to_its_function() {
    let repo = two_functions();
    let answer = repo.json(&["systems", "--focus", "net/a.py:6"]);
    assert_eq!(
        column(&answer["regression_candidates"], "subject"),
        ["Receive more"]
    );
    assert_eq!(
        column(&answer["functions"][0]["fixes"], "subject"),
        ["fix: wrong receive"]
    );
    let text = repo.text(&["systems", "--focus", "net/a.py:6:12"]);
    assert!(text.contains("Fixes in receive (net/a.py)"), "{text}");
    assert!(!text.contains("wrong send"), "{text}");
    let from_agent = Mcp::start(&repo).call("systems", json!({"focus": ["net/a.py:6"]}));
    assert_eq!(from_agent["functions"], answer["functions"]);

    let between = repo.text(&["systems", "--focus", "net/a.py:3"]);
    assert!(between.contains("the focus is the whole file"), "{between}");
    assert!(
        repo.error(&["systems", "--focus", "net/a.py:99"])
            .contains("no line 99")
    );
    assert!(
        repo.error(&["systems", "--focus", "net:1"])
            .contains("is a folder")
    );

    // The line is the checkout's, and the history is the base branch's.
    let committed = repo.git(&["show", "HEAD:net/a.py"]);
    let shifted = format!("import os\nimport re\nimport sys\nimport io\n{committed}\n");
    let repo = repo
        .branch("topic")
        .commit(days_ago(1), "Import more", "net/a.py", &shifted);
    let answer = repo.json(&["systems", "--focus", "net/a.py:6"]);
    assert_eq!(
        column(&answer["regression_candidates"], "subject"),
        ["Send more"]
    );
}
