//! Modules depend one way, and each library is known to one of them.

use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 12] = [
    &["model", "threads", "log"],
    &["diff", "message", "languages", "paths", "config"],
    &["git", "store", "forge", "syntax"],
    &["facts"],
    &["history"],
    &["verdicts", "tracking"],
    &["ledger"],
    &["view"],
    &["analysis", "patterns"],
    &["render"],
    &["lsp", "mcp", "hook"],
    &["cli"],
];
const OWNERS: [(&str, &str); 5] = [
    ("gix", "git"),
    ("tree_sitter", "syntax"),
    ("rusqlite", "store"),
    ("tower_lsp_server", "lsp"),
    ("rmcp", "mcp"),
];

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect(),
        Err(_) => path
            .extension()
            .filter(|extension| *extension == "rs")
            .map(|_| path.to_owned())
            .into_iter()
            .collect(),
    }
}

/// Each source file's top-level module, path and text.
fn sources() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src");
    let module = |file: &Path| {
        Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    };
    let all = files(&root).into_iter().map(|file| {
        (
            module(&file),
            file.clone(),
            std::fs::read_to_string(file).unwrap(),
        )
    });
    all.filter(|(module, ..)| module != "lib" && module != "main")
        .collect()
}

fn layer(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|layer| layer.contains(&module))
        .unwrap_or_else(|| panic!("{module} is in no layer"))
}

#[test]
fn modules_use_only_their_own_layer_and_those_below_without_cycles() {
    let paths = regex::Regex::new(r"crate::(\{[^;]*|\w+)").unwrap();
    let mut edges = Vec::new();
    for (module, file, text) in sources() {
        for path in paths.captures_iter(&text) {
            for used in path[1]
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| LAYERS.concat().contains(word))
            {
                assert!(
                    layer(used) <= layer(&module),
                    "{} uses {used}",
                    file.display()
                );
                edges.extend((used != module).then(|| (module.clone(), used.to_owned())));
            }
        }
    }
    assert!(
        edges.contains(&("view".to_owned(), "facts".to_owned())),
        "the search finds no imports"
    );
    assert_eq!(
        edges
            .iter()
            .find(|(from, to)| edges.contains(&(to.clone(), from.clone()))),
        None
    );
}

#[test]
fn each_library_is_known_to_one_module_and_only_surfaces_print() {
    for (module, file, text) in sources() {
        for (library, owner) in OWNERS {
            // A language's folder names its grammar.
            let is_grammar = module == "languages" && library == "tree_sitter";
            assert!(
                module == owner || is_grammar || !text.contains(&format!("{library}::")),
                "{} uses {library}",
                file.display()
            );
        }
        let prints = ["println!", "print!", "io::stdout", "io::stderr"]
            .iter()
            .any(|call| text.contains(call));
        assert!(
            !prints || module == "log" || layer(&module) > layer("render"),
            "{} prints",
            file.display()
        );
    }
}
