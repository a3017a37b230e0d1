//! The manual names every command and flag, and its links lead somewhere.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::Repo;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.to_owned(), root.join("docs")]
        .into_iter()
        .flat_map(|folder| folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let pages = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    pages
        .map(|file| (file.clone(), std::fs::read_to_string(file).unwrap()))
        .collect()
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let manual: String = pages().into_iter().map(|(_, text)| text).collect();
    let (repo, flag) = (
        Repo::new(),
        Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap(),
    );
    let help = repo.text(&["--help"]);
    let listed = Regex::new(r"(?m)^  ([a-z]+)  +[A-Z]").unwrap();
    let mut commands: Vec<Vec<&str>> = listed
        .captures_iter(&help)
        .map(|found| vec![found.get(1).unwrap().as_str()])
        .collect();
    commands.extend(["claude", "install", "uninstall", "stats"].map(|action| vec!["hook", action]));
    assert_eq!(commands.len(), 25, "{help}");
    let mut missing = Vec::new();
    for command in commands {
        let (name, help) = (
            command.join(" "),
            repo.text(&[&command[..], &["--help"]].concat()),
        );
        let flags = flag.captures_iter(&help).map(|found| found[1].to_owned());
        missing.extend(
            flags
                .chain([name.clone()])
                .filter(|word| !manual.contains(word))
                .map(|word| format!("{name}: {word}")),
        );
    }
    assert_eq!(missing, Vec::<String>::new());
}

#[test]
fn every_relative_link_leads_to_a_file() {
    let link = Regex::new(r"\]\(([\w./-]+)(?:#[\w-]+)?\)").unwrap();
    let targets = |(page, text): &(PathBuf, String)| {
        link.captures_iter(text)
            .map(|found| page.with_file_name(&found[1]))
            .collect::<Vec<_>>()
    };
    let mut targets: Vec<PathBuf> = pages().iter().flat_map(targets).collect();
    assert!(!targets.is_empty());
    targets.retain(|target| !target.exists());
    assert_eq!(targets, Vec::<PathBuf>::new());
}
