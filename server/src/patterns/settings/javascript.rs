//! Reads the settings of ESLint and the TypeScript compiler.

use super::{Check, File, Setting, Settings, State, said_by};

/// The value after each mention of a key, in JSON, YAML or a JavaScript object.
fn values<'a>(file: &'a File, key: &'a str) -> impl Iterator<Item = &'a str> {
    file.text.match_indices(key).filter_map(move |(at, _)| {
        let is_whole =
            !file.text[..at].ends_with(|c: char| c.is_alphanumeric() || "-/".contains(c));
        let rest = file.text[at + key.len()..]
            .trim_start_matches(['"', '\'', ' '])
            .strip_prefix(':')?;
        let value = rest.trim_start_matches(|c: char| c.is_whitespace() || "[\"'-".contains(c));
        is_whole.then(|| value.split(|c: char| !c.is_alphanumeric()).next())?
    })
}

/// Whether the settings build on others that are not in the file, beyond the presets known here.
fn extends_others(file: &File) -> bool {
    let is_known = |word: &str| {
        word.starts_with("eslint/")
            || word.contains("typescript-eslint")
            || word.contains("prettier")
            || word == "@eslint/js"
    };
    let is_shared = |word: &str| {
        word.contains("eslint-config") || word.starts_with("./") && word.contains("eslint")
    };
    let extended = file
        .text
        .split_once("extends")
        .filter(|_| !file.name().starts_with("eslint.config"));
    let first_list = extended.map(|(_, rest)| rest.split([']', '{']).next().unwrap_or(rest));
    let names = first_list
        .into_iter()
        .flat_map(|list| super::words(list).take_while(|word| !OTHER_KEYS.contains(word)));
    let mut names =
        names.filter(|word| !["-", "eslint", "plugin", "recommended", "all"].contains(word));
    file.words().any(|word| is_shared(word) && !is_known(word)) || names.any(|word| !is_known(word))
}

const OTHER_KEYS: [&str; 9] = [
    "rules",
    "env",
    "parser",
    "parserOptions",
    "plugins",
    "root",
    "overrides",
    "settings",
    "ignorePatterns",
];

fn by_preset(file: &File, check: &Check) -> State {
    let presets: &[&str] = match check.sets.first().map(String::as_str) {
        Some("recommended") => &[
            "eslint:recommended",
            "js.configs.recommended",
            "Js.configs.recommended",
            "js/recommended",
        ],
        Some("type-checked") => &[
            "dedTypeChecked",
            "strictTypeChecked",
            "ded-type-checked",
            "strict-type-checked",
            "requiring-type-checking",
        ],
        Some("strict") => &["configs.strict", "typescript-eslint/strict"],
        _ => &[],
    };
    // typescript-eslint's own object is often called `tseslint`, and its `recommended` is another.
    let is_core = |line: &&str| {
        check.sets.iter().any(|set| set == "recommended")
            && line
                .replace("tseslint", "")
                .contains("eslint.configs.recommended")
    };
    let names_one =
        |line: &&str| presets.iter().any(|preset| line.contains(preset)) || is_core(line);
    match file.text.lines().find(names_one) {
        Some(line) if line.contains('?') || line.contains("&&") => State::Unknown,
        Some(_) => State::On,
        None if extends_others(file) => State::Unknown,
        None => State::Off,
    }
}

pub fn eslint(settings: &Settings, check: &Check) -> Option<Setting> {
    let is_own = |file: &&File| {
        file.name().contains("eslint") && !file.name().starts_with("tsconfig")
            || file.text.contains("\"eslintConfig\"")
    };
    let Some(file) = settings
        .files
        .iter()
        .filter(|file| !file.runs_tools() || file.name() == "package.json")
        .find(is_own)
    else {
        return settings
            .running("eslint")
            .next()
            .map(|file| said_by(file, State::Unknown));
    };
    let levels = values(file, &check.rule).map(|level| match level {
        "error" | "warn" | "2" | "1" => State::On,
        "off" | "0" => State::Off,
        _ => State::Unknown,
    });
    // Which files each entry covers is decided when the config runs.
    let agreed = levels.reduce(|a, b| if a == b { a } else { State::Unknown });
    Some(said_by(
        file,
        agreed.unwrap_or_else(|| by_preset(file, check)),
    ))
}

pub fn tsconfig(settings: &Settings, check: &Check) -> Option<Setting> {
    let nearest = settings.named("tsconfig.json").next()?;
    let chain = || {
        let bases = settings.named("tsconfig").filter(|_| {
            nearest.text.contains("\"extends\"") || nearest.text.contains("\"references\"")
        });
        std::iter::once(nearest).chain(bases)
    };
    let mut keys = std::iter::once(&check.rule).chain(&check.sets);
    let given = keys.find_map(|key| {
        chain().find_map(|file| {
            Some(said_by(
                file,
                State::of(values(file, key).next()? == "true"),
            ))
        })
    });
    let is_open = |file: &File| {
        let base = file
            .text
            .split_once("\"extends\"")
            .and_then(|(_, rest)| super::words(rest).next());
        base.is_some_and(|base| !base.starts_with('.') || !base.contains("tsconfig"))
    };
    // TypeScript 6 made `strict` the default.
    let is_unknown = chain().any(is_open) || !check.sets.is_empty();
    given.or(Some(said_by(
        nearest,
        if is_unknown {
            State::Unknown
        } else {
            State::Off
        },
    )))
}
