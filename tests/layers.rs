//! Modules depend one way, no files import each other in a circle, and each library is known to the
//! modules that need it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A module may use those of its own layer and of the layers before it.
const LAYERS: &[&[&str]] = &[
    &["model", "threads", "log", "user_file"],
    &["diff", "message", "languages", "paths", "config"],
    &["git", "store", "forge", "syntax"],
    &["facts"],
    &["evidence"],
    &["history"],
    &["verdicts", "tracking"],
    &["ledger"],
    &["analysis", "patterns"],
    &["render"],
    &["lsp", "mcp", "hook"],
    &["cli"],
];

/// What only some modules may mention, and those modules.
const OWNERS: &[(&str, &[&str])] = &[
    ("gix::", &["git"]),
    ("tree_sitter::", &["syntax", "languages"]),
    ("rusqlite::", &["store"]),
    ("Store::open", &["facts"]),
    ("tower_lsp_server::", &["lsp"]),
    ("rmcp::", &["mcp"]),
    ("process::Command", &["git", "forge", "hook", "cli"]),
    ("println!", PRINTERS),
    ("print!", PRINTERS),
    ("io::stdout", PRINTERS),
    ("io::stderr", PRINTERS),
];
const PRINTERS: &[&str] = &["log", "lsp", "mcp", "hook", "cli"];

/// The code of each file without its comments, by module path, such as `history::graph`.
type Sources = BTreeMap<String, String>;
/// The files that each file imports from.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn modules_use_only_their_own_layer_and_those_below() {
    let imports = imports(&sources());
    assert!(imports["ledger::view"].contains("history"));
    assert!(imports["ledger::view"].contains("ledger::records"));

    let mut between_modules = Imports::new();
    for (file, imported) in &imports {
        for other in imported {
            assert!(layer(other) <= layer(file), "{file} uses {other}");
            if top_module(other) != top_module(file) {
                let used = between_modules
                    .entry(top_module(file).to_owned())
                    .or_default();
                used.insert(top_module(other).to_owned());
            }
        }
    }
    assert_eq!(circles(&between_modules), Vec::<String>::new());
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(circles(&imports(&sources())), Vec::<String>::new());
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let files = [
        ("a", "mod b; mod c; pub use b::B;"),
        ("a::b", "use crate::{d::{self, D}, e};"),
        ("a::c", "fn f() -> super::B {}"),
        ("d", "use crate::a::c::f as g;"),
        ("e", ""),
    ];
    let sources = files.map(|(file, code)| (file.to_owned(), code.to_owned()));
    assert_eq!(
        circles(&imports(&sources.into())),
        ["a -> a::b -> d -> a::c -> a"]
    );
}

#[test]
fn libraries_programs_the_index_and_output_stay_with_their_owners() {
    for (file, code) in sources() {
        let code = format!("{code} {}", paths_in(&code).join(" "));
        for (text, owners) in OWNERS {
            let is_owner = owners.contains(&top_module(&file));
            assert!(is_owner || !code.contains(text), "{file} uses {text}");
        }
    }
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src");
    read_folder(&root, "", &mut sources);
    sources.remove("lib");
    sources.remove("main");
    sources
}

fn read_folder(folder: &Path, module: &str, sources: &mut Sources) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "mod" => module.to_owned(),
            name if module.is_empty() => name.to_owned(),
            name => format!("{module}::{name}"),
        };
        if path.is_dir() {
            read_folder(&path, &name, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(path).unwrap();
            let code = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            sources.insert(name, code.collect::<Vec<_>>().join("\n"));
        }
    }
}

fn top_module(file: &str) -> &str {
    file.split("::").next().unwrap()
}

fn layer(file: &str) -> usize {
    let position = LAYERS
        .iter()
        .position(|layer| layer.contains(&top_module(file)));
    position.unwrap_or_else(|| panic!("{file} is in no layer"))
}

fn imports(sources: &Sources) -> Imports {
    let mut imports = Imports::new();
    for (file, code) in sources {
        let imported = imports.entry(file.clone()).or_default();
        for path in paths_in(code) {
            if let Some(other) = resolve(sources, file, &path)
                && other != *file
            {
                imported.insert(other);
            }
        }
    }
    imports
}

/// Every path of two or more names, with `a::{b, c}` written out as `a::b` and `a::c`.
fn paths_in(code: &str) -> Vec<String> {
    static INNERMOST_GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"((?:\w+::)+)\{([^{}]*)\}").unwrap());
    static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(?:::\w+)+").unwrap());

    // `pub(in crate::a)` imports nothing.
    let mut code = code.replace("pub(in crate::", "pub(in ");
    while let Some(group) = INNERMOST_GROUP.captures(&code) {
        let members = group[2]
            .split(',')
            .map(str::trim)
            .filter(|member| !member.is_empty());
        let paths: Vec<String> = members
            .map(|member| format!("{}{member}", &group[1]))
            .collect();
        code.replace_range(group.get_match().range(), &paths.join(", "));
    }
    PATH.find_iter(&code)
        .map(|path| path.as_str().to_owned())
        .collect()
}

/// The file that a path leads to. `None` for a path into another crate or a type.
fn resolve(sources: &Sources, file: &str, path: &str) -> Option<String> {
    let mut module: Vec<&str> = file.split("::").collect();
    let mut found = None;
    for name in path.split("::") {
        match name {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ => module.push(name),
        }
        if !module.is_empty() && !sources.contains_key(&module.join("::")) {
            break;
        }
        found = Some(module.join("::"));
    }
    found.filter(|module| !module.is_empty())
}

/// At least one circle of each tangle, as "a -> b -> a".
fn circles(imports: &Imports) -> Vec<String> {
    let mut circles = Vec::new();
    let mut visited = BTreeSet::new();
    for file in imports.keys() {
        search(imports, file, &mut Vec::new(), &mut visited, &mut circles);
    }
    circles
}

fn search<'a>(
    imports: &'a Imports,
    file: &'a str,
    trail: &mut Vec<&'a str>,
    visited: &mut BTreeSet<&'a str>,
    circles: &mut Vec<String>,
) {
    if let Some(start) = trail.iter().position(|earlier| *earlier == file) {
        circles.push(format!("{} -> {file}", trail[start..].join(" -> ")));
    } else if visited.insert(file) {
        trail.push(file);
        for other in imports.get(file).into_iter().flatten() {
            search(imports, other, trail, visited, circles);
        }
        trail.pop();
    }
}
