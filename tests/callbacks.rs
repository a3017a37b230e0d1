//! Functions that are passed to calls: their counts, their names, and how both follow the code.

use crate::support::{Repo, column, days_ago};

const ROUTES: &str = "app.get('/orders', (req, res) => {
  const rows = load(req.query.orders);
  res.send(rows.map((row) => row.total + 41));
});

app.get('/users', (req, res) => {
  const rows = load(req.query.users);
  res.send(rows.map((row) => row.age + 7));
});
";

/// Commits `text` as `path`, then a fix that makes its `41` a `42`.
fn with_one_fix(path: &str, text: &str) -> Repo {
    let fixed = text.replace("41", "42");
    Repo::new()
        .commit(days_ago(60), "Start", path, text)
        .commit(days_ago(50), "fix: wrong total", path, &fixed)
}

fn fixes_of(repo: &Repo, path: &str, symbol: &str) -> Vec<String> {
    let history = repo.json(&["history", path, "--symbol", symbol]);
    column(&history["commits"], "subject")
}

#[test]
fn each_route_has_its_own_count_and_is_found_by_its_name() {
    let repo = with_one_fix("app.js", ROUTES);
    assert_eq!(repo.function_counts("app.js"), ["app.get(\"/orders\"): 1"]);
    let orders = fixes_of(&repo, "app.js", "app.get(\"/orders\")");
    assert_eq!(orders, ["fix: wrong total"]);
    assert!(fixes_of(&repo, "app.js", "app.get(\"/users\")").is_empty());
}

#[test]
fn a_route_keeps_its_count_through_new_layout_and_a_new_path() {
    let reformatted = ROUTES
        .replace("41", "42")
        .replace("('/orders', ", "(\n  \"/orders\",\n  ");
    let repo = with_one_fix("app.ts", ROUTES).commit(days_ago(40), "Wrap", "app.ts", &reformatted);
    assert_eq!(repo.function_counts("app.ts"), ["app.get(\"/orders\"): 1"]);

    let moved = reformatted.replace("/orders", "/v2/orders");
    let repo = repo.commit(days_ago(30), "Add a version", "app.ts", &moved);
    assert_eq!(
        repo.function_counts("app.ts"),
        ["app.get(\"/v2/orders\"): 1"]
    );
}

#[test]
fn namesakes_in_factories_hold_the_name_of_their_binding() {
    let mut text = String::new();
    for (name, number) in [("List", 7), ("Record", 41), ("Tuple", 9)] {
        text += &format!(
            "export const {name} = make(\"{name}\", (inst) => {{\n  \
            inst.parse = (x) => x + {number};\n}});\n"
        );
    }
    let repo = with_one_fix("types.ts", &text);
    assert_eq!(repo.function_counts("types.ts"), ["Record.inst.parse: 1"]);
    let record = fixes_of(&repo, "types.ts", "Record.inst.parse");
    assert_eq!(record, ["fix: wrong total"]);
}

#[test]
fn objects_and_callbacks_inside_a_function_stay_part_of_it() {
    let bodies = [
        "const names = {\n    a: 41,\n  };",
        "const total = rows.reduce((sum, row) => {\n    return sum + 41;\n  }, 0);",
        "node.on(\"click\", () => {\n    pick(41);\n  });",
    ];
    for body in bodies {
        let text = format!("function labels() {{\n  {body}\n  return done();\n}}\n");
        let repo = with_one_fix("a.ts", &text);
        assert_eq!(repo.function_counts("a.ts"), ["labels: 1"], "{body}");
    }
}
