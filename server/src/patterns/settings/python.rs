//! Reads the settings of Ruff and mypy.

use toml::Value;

use super::{Check, File, Setting, Settings, State, said_by, words};

fn ruff_table(file: &File) -> Option<Value> {
    match file.name() {
        "pyproject.toml" => file.toml()?.get("tool")?.get("ruff").cloned(),
        "ruff.toml" | ".ruff.toml" => file.toml(),
        _ => None,
    }
}

/// How closely a selector names a rule: `S1` names `S110`, but `S` does not name `SIM115`.
fn closeness(selector: &str, rule: &str) -> Option<usize> {
    let rest = rule.strip_prefix(selector);
    let is_whole = |rest: &str| selector == "PL" || !rest.starts_with(char::is_alphabetic);
    if selector == "ALL" {
        Some(0)
    } else {
        rest.filter(|rest| is_whole(rest)).map(|_| selector.len())
    }
}

/// The values that a command gives an option, as `--select=A,B` or `--select A,B`.
fn options<'a>(file: &'a File, names: &[&str]) -> Vec<&'a str> {
    let all: Vec<&str> = file
        .words()
        .flat_map(|word| word.split('='))
        .filter(|word| *word != "-")
        .collect();
    let starts = all
        .iter()
        .enumerate()
        .filter(|(_, word)| names.contains(word))
        .map(|(at, _)| at + 1);
    starts
        .flat_map(|at| {
            all[at..]
                .iter()
                .take_while(|word| word.starts_with(char::is_uppercase))
        })
        .copied()
        .collect()
}

pub fn ruff(settings: &Settings, check: &Check) -> Option<Setting> {
    let selects = |file: &&File| {
        options(file, &["--select", "--extend-select"])
            .iter()
            .any(|selector| closeness(selector, &check.rule).is_some())
    };
    if let Some(file) = settings.running("ruff").find(selects) {
        return Some(said_by(file, State::On));
    }
    // Ruff's default rules grew over its versions.
    let by_default = match check.sets.first().map(String::as_str) {
        Some("default") => State::On,
        Some(_) => State::Unknown,
        None => State::Off,
    };
    let own = |is_project: bool| {
        let files = settings
            .files
            .iter()
            .filter(move |file| (file.name() == "pyproject.toml") == is_project);
        files
            .filter_map(|file| Some((file, ruff_table(file)?)))
            .next()
    };
    let depth = |found: &(&File, Value)| found.0.path.matches('/').count();
    let Some((file, table)) = own(true).into_iter().chain(own(false)).max_by_key(depth) else {
        return settings
            .running("ruff")
            .next()
            .map(|file| said_by(file, by_default));
    };
    let list = |key: &str| {
        table
            .get("lint")
            .and_then(|lint| lint.get(key))
            .or(table.get(key))?
            .as_array()
    };
    let closest = |keys: [&str; 2]| {
        let selectors = keys
            .into_iter()
            .filter_map(list)
            .flatten()
            .filter_map(Value::as_str);
        selectors
            .filter_map(|selector| closeness(selector, &check.rule))
            .max()
    };
    let state = match (
        closest(["select", "extend-select"]),
        closest(["ignore", "extend-ignore"]),
    ) {
        (None, None) if list("select").is_some() => State::Off,
        (None, None) if table.get("extend").is_some() => State::Unknown,
        (None, None) => by_default,
        (selected, ignored) => State::of(selected > ignored),
    };
    Some(said_by(file, state))
}

/// The project-wide section of a mypy configuration, as `key = value` lines.
fn mypy_section(file: &File) -> Option<String> {
    if file.name() == "pyproject.toml" {
        let root = file.toml()?;
        let table = root.get("tool")?.get("mypy")?.as_table()?;
        return Some(
            table
                .iter()
                .map(|(key, value)| format!("{key} = {value}\n"))
                .collect(),
        );
    }
    let (_, rest) = file.text.split_once("[mypy]")?;
    Some(
        rest.split("\n[")
            .next()
            .unwrap_or(rest)
            .replace("\n ", " ")
            .replace("\n\t", " "),
    )
}

pub fn mypy(settings: &Settings, check: &Check) -> Option<Setting> {
    let by_default = State::of(!check.sets.is_empty());
    let Some((file, section)) = settings
        .files
        .iter()
        .find_map(|file| Some((file, mypy_section(file)?)))
    else {
        let runner = settings
            .running("mypy")
            .chain(settings.running("mirrors-mypy"))
            .next()?;
        let is_named = runner.words().any(|word| word.ends_with(&check.rule));
        return Some(said_by(
            runner,
            if is_named { State::Unknown } else { by_default },
        ));
    };
    let has = |key: &str, value: &str| {
        let values = section
            .lines()
            .filter_map(|line| line.split_once('='))
            .filter(|line| line.0.trim() == key);
        values
            .flat_map(|line| words(line.1))
            .any(|word| word.eq_ignore_ascii_case(value))
    };
    let state = if has("ignore_errors", "true")
        || check.rule == "union-attr" && has("strict_optional", "false")
    {
        State::Off
    } else if has("enable_error_code", &check.rule) {
        State::On
    } else if has("disable_error_code", &check.rule) {
        State::Off
    } else {
        by_default
    };
    Some(said_by(file, state))
}
