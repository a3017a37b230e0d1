//! Reads the settings of Clippy, golangci-lint, clang-tidy and C compilers.

use toml::Value;

use super::{Check, File, Setting, Settings, State, said_by};

/// The last level that crate attributes or `-W`, `-D` and `-A` options give a lint or group.
fn clippy_level(file: &File, name: &str) -> Option<State> {
    let (mention, mut state) = (format!("clippy::{name}"), None);
    for (at, _) in file.text.match_indices(&mention) {
        let (before, after) = (&file.text[..at], &file.text[at + mention.len()..]);
        let level = if file.name().ends_with(".rs") {
            let attribute = before
                .rsplit('#')
                .next()
                .filter(|rest| rest.starts_with("![") && !rest.contains(']'));
            let is_for_tests = |rest: &&str| rest.starts_with("![cfg_attr(test");
            attribute
                .filter(|rest| !is_for_tests(rest))
                .map(|rest| !rest.contains("allow(") && !rest.contains("expect("))
        } else {
            let option =
                before.trim_end_matches(|c: char| c.is_whitespace() || "\"',=".contains(c));
            Some(!option.ends_with("-A") && !option.ends_with("allow"))
        };
        if !after.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            state = level.map(State::of).or(state);
        }
    }
    state
}

fn manifest_level(file: &File, name: &str) -> Option<State> {
    let manifest = file.toml()?;
    let level_in = |root: &Value| {
        let entry = root.get("lints")?.get("clippy")?.get(name)?;
        Some(State::of(
            entry.get("level").unwrap_or(entry).as_str()? != "allow",
        ))
    };
    level_in(&manifest).or_else(|| level_in(manifest.get("workspace")?))
}

/// Clippy comes with the toolchain, so every Cargo project has it.
pub fn clippy(settings: &Settings, check: &Check) -> Option<Setting> {
    let manifests: Vec<&File> = settings.named("Cargo.toml").collect();
    let home = manifests
        .iter()
        .find(|file| file.text.contains("lints.clippy"))
        .or(manifests.first())?;
    let level = |file: &File, name: &str| match file.name() {
        "Cargo.toml" => manifest_level(file, name),
        _ => clippy_level(file, name),
    };
    let given = std::iter::once(&check.rule)
        .chain(&check.sets)
        .find_map(|name| {
            let mut levels = settings
                .files
                .iter()
                .filter_map(|file| Some(said_by(file, level(file, name)?)));
            // A command's `-A` or a group's `allow` is no place to add a rule.
            levels.find(|found| {
                found.state == State::On || *name == check.rule && !super::runs_tools(&found.file)
            })
        });
    let by_default =
        check.sets.iter().any(|set| set == "all") && settings.running("clippy").next().is_some();
    given.or(Some(said_by(home, State::of(by_default))))
}

pub fn golangci(settings: &Settings, check: &Check) -> Option<Setting> {
    let by_default = !check.sets.is_empty();
    let Some(file) = settings.named(".golangci.").next() else {
        return settings
            .running("golangci-lint")
            .next()
            .map(|file| said_by(file, State::of(by_default)));
    };
    let words: Vec<&str> = file
        .words()
        .filter(|word| !matches!(*word, "-" | "="))
        .collect();
    let says = |pair: [&str; 2]| words.windows(2).any(|next| next == pair);
    let is_listed = |list: &'static str| {
        const KEYS: &str = "enable disable settings exclusions linters linters-settings issues formatters run output";
        let starts = words
            .iter()
            .enumerate()
            .filter(move |(_, word)| **word == list)
            .map(|(at, _)| at + 1);
        let is_item = |word: &&&str| {
            !KEYS
                .split(' ')
                .any(|key| word.split('.').next_back() == Some(key))
        };
        starts
            .flat_map(|at| words[at..].iter().take_while(is_item))
            .any(|word| *word == check.rule)
    };
    let state = match () {
        () if is_listed("disable") => State::Off,
        () if is_listed("enable")
            || says(["default", "all"])
            || says(["enable-all", "true"]) && !words.contains(&"govet") =>
        {
            State::On
        }
        () if words.contains(&"presets")
            || says(["default", "fast"])
            || says(["enable-all", "true"]) =>
        {
            State::Unknown
        }
        () => State::of(by_default && !says(["default", "none"]) && !says(["disable-all", "true"])),
    };
    Some(said_by(file, state))
}

pub fn clang_tidy(settings: &Settings, check: &Check) -> Option<Setting> {
    let Some(file) = settings.named(".clang-tidy").next() else {
        return settings
            .running("clang-tidy")
            .next()
            .map(|file| said_by(file, State::Unknown));
    };
    let list = file.text.split_once("Checks").map_or("", |(_, rest)| rest);
    let globs = super::words(list).take_while(|word| !word.starts_with(char::is_uppercase));
    let levels = globs.filter_map(|glob| {
        let name = glob.trim_start_matches('-');
        let covers = name
            .strip_suffix('*')
            .map_or(name == check.rule, |start| check.rule.starts_with(start));
        covers.then(|| State::of(!glob.starts_with('-')))
    });
    // Whether the static analyzer runs by default depends on the version.
    let is_open =
        check.rule.starts_with("clang-analyzer") || file.text.contains("InheritParentConfig");
    Some(said_by(
        file,
        levels
            .last()
            .unwrap_or(if is_open { State::Unknown } else { State::Off }),
    ))
}

fn flag_level(file: &File, flag: &str) -> Option<State> {
    let (warning, sanitizer) = (flag.strip_prefix("-W"), flag.strip_prefix("-fsanitize="));
    let is_sanitized = |name| {
        let mut lists = file
            .text
            .split("sanitize=")
            .chain(file.text.split("SANITIZE"))
            .skip(1);
        lists.any(|rest| {
            rest.split(['"', '\'', '\n'])
                .next()
                .is_some_and(|list| list.split([',', ' ', '=']).take(4).any(|item| item == name))
        })
    };
    let levels = file.words().filter_map(|word| {
        let word = word.find('-').map_or(word, |at| &word[at..]);
        match (word.strip_prefix("-Wno-"), word.strip_prefix("-Werror=")) {
            (Some(name), _) if Some(name) == warning => Some(State::Off),
            (_, Some(name)) if Some(name) == warning => Some(State::On),
            _ => (word == flag).then_some(State::On),
        }
    });
    levels.last().or(sanitizer
        .filter(|name| is_sanitized(*name))
        .map(|_| State::On))
}

pub fn flags(settings: &Settings, check: &Check) -> Option<Setting> {
    let scripts = || settings.files.iter().filter(|file| file.runs_tools());
    let mut names = std::iter::once(&check.rule).chain(&check.sets);
    let given = names
        .find_map(|flag| scripts().find_map(|file| Some(said_by(file, flag_level(file, flag)?))));
    let is_build = |file: &&File| {
        ["CMakeLists.txt", "meson.build"].contains(&file.name()) || file.name().contains("akefile")
    };
    given.or_else(|| Some(said_by(scripts().find(is_build)?, State::Off)))
}

/// The line that adds a warning to a build file of that name.
pub fn flag_line(file: &str, flag: &str) -> String {
    // GCC ignores the format warnings without `-Wformat`.
    let flags: Vec<&str> = flag
        .starts_with("-Wformat-")
        .then_some("-Wformat")
        .into_iter()
        .chain([flag])
        .collect();
    match file {
        "meson.build" => format!(
            "add_project_arguments('{}', language: 'c')",
            flags.join("', '")
        ),
        _ if file == "CMakeLists.txt" || file.ends_with(".cmake") => {
            format!("add_compile_options({})", flags.join(" "))
        }
        _ => format!("CFLAGS += {}", flags.join(" ")),
    }
}
