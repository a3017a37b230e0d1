//! Where a repaired form still stands, in `patterns` and in `change`.

use serde_json::Value;

use crate::support::{Repo, column, days_ago};

const LABEL: &str = "def label(order):\n    return order.customer.address\n";
const GUARDED_LABEL: &str = "def label(order):\n    if order.customer is None:\n        \
                             return None\n    return order.customer.address\n";
const TWIN: &str = "def invoice(sale):\n    return sale.customer.address\n";

fn shop(others: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    repo.write("src/label.py", LABEL);
    repo.commit_files(days_ago(50), "Start", others)
}

fn with_guard(repo: Repo) -> Repo {
    let subject = "fix: crash without a customer";
    repo.commit(days_ago(9), subject, "src/label.py", GUARDED_LABEL)
}

fn places(forms: &Value) -> Vec<String> {
    let mut places = Vec::new();
    for form in forms.as_array().unwrap() {
        for place in form["places"].as_array().unwrap() {
            let path = place["path"].as_str().unwrap();
            places.push(format!("{path}:{}", place["line"]));
        }
    }
    places
}

#[test]
fn a_guarded_field_still_stands_only_in_unguarded_product_code() {
    let checked = "def mail(sale):\n    if sale.customer:\n        return sale.customer.address\n";
    let quoted = "def note(sale):\n    # sale.customer.address\n    return 1\n";
    let repo = with_guard(shop(&[
        ("billing/invoice.py", TWIN),
        ("src/mail.py", checked),
        ("src/note.py", quoted),
        ("tests/test_invoice.py", TWIN),
    ]));
    let forms = &repo.json(&["patterns"])["still_stands"];
    assert_eq!(places(forms), ["billing/invoice.py:2"]);
    assert_eq!(
        column(&forms[0]["fixes"], "subject"),
        ["fix: crash without a customer"]
    );
    let text = repo.text(&["patterns"]);
    assert!(text.contains("billing/invoice.py:2, in invoice"), "{text}");

    repo.write("billing/invoice.py", format!("import os\n{TWIN}"));
    let forms = &repo.json(&["patterns"])["still_stands"];
    assert_eq!(places(forms), ["billing/invoice.py:3"]);
}

#[test]
fn a_repair_that_was_taken_out_again_is_no_evidence() {
    let repo = with_guard(shop(&[("src/invoice.py", TWIN)]));
    let repo = repo.commit(days_ago(3), "Simplify", "src/label.py", LABEL);
    assert!(places(&repo.json(&["patterns"])["still_stands"]).is_empty());
}

#[test]
fn unlike_code_is_listed_only_after_a_second_fix() {
    let unlike = "def report(sale):\n    open_page(load_theme(), PAGE_SIZE)\n    \
                  print_row(sale.customer.phone)\n";
    let repo = with_guard(shop(&[("src/invoice.py", TWIN), ("src/report.py", unlike)]));
    let forms = &repo.json(&["patterns"])["still_stands"];
    assert_eq!(places(forms), ["src/invoice.py:2"]);

    let guarded = GUARDED_LABEL
        .replace("label", "invoice")
        .replace("order", "sale");
    let repo = repo.commit(days_ago(5), "fix: invoices", "src/invoice.py", &guarded);
    let forms = &repo.json(&["patterns"])["still_stands"];
    assert_eq!(places(forms), ["src/report.py:3"]);
    assert_eq!(column(&forms[0]["fixes"], "commit").len(), 2);
}

#[test]
fn change_names_the_other_places_in_every_format() {
    let repo = shop(&[("src/invoice.py", TWIN)]);
    repo.write("src/label.py", GUARDED_LABEL);
    let review = repo.json(&["change"]);
    assert_eq!(places(&review["also_stands"]), ["src/invoice.py:2"]);
    let text = repo.text(&["change"]);
    assert!(text.contains("This form also stands at src/invoice.py:2."));
    let comment = repo.text(&["change", "--format", "markdown"]);
    assert!(comment.contains("This form also stands at `src/invoice.py:2`."));

    repo.write("src/invoice.py", GUARDED_LABEL.replace("label", "invoice"));
    assert!(places(&repo.json(&["change"])["also_stands"]).is_empty());
}

#[test]
fn a_common_form_is_not_listed() {
    let twins: Vec<String> = (0..5)
        .map(|number| TWIN.replace("invoice", &format!("invoice{number}")))
        .collect();
    let repo = shop(&[("src/invoice.py", &twins.join("\n"))]);
    repo.write("src/label.py", GUARDED_LABEL);
    assert!(places(&repo.json(&["change"])["also_stands"]).is_empty());
}

/// Repairs the first of two like functions in one file, and returns the places that are named.
fn places_after_edit(path: &str, function: &str, old: &str, new: &str) -> Vec<String> {
    let text = function.replace("NAME", "first") + &function.replace("NAME", "second");
    let repo = Repo::new().commit(days_ago(9), "Start", path, &text);
    repo.write(path, text.replacen(old, new, 1));
    places(&repo.json(&["change"])["also_stands"])
}

#[test]
fn a_clean_up_an_argument_a_wrapper_and_a_callee_are_repairs() {
    let c = "int NAME(struct db *db) {\n  iter *it = open_cursor(db->keys);\n  \
             int n = count_rows(it);\n  return n;\n}\n";
    let closed = "  close_cursor(it);\n  return n;";
    assert_eq!(
        places_after_edit("a.c", c, "  return n;", closed),
        ["a.c:8"]
    );

    let ruby = "def NAME(node)\n  node.source.split_lines(WIDTH)\nend\n";
    let places = places_after_edit("a.rb", ruby, "(WIDTH)", "(WIDTH, chomp: true)");
    assert_eq!(places, ["a.rb:5"]);

    let script = "async function NAME(db) {\n  db.session.flushAll()\n}\n";
    let places = places_after_edit("a.ts", script, "db.session", "await db.session");
    assert_eq!(places, ["a.ts:5"]);

    let rust = "fn NAME(text: &Rope) -> usize {\n    text.slice(START).len_bytes()\n}\n";
    let places = places_after_edit("a.rs", rust, "len_bytes", "len_chars");
    assert_eq!(places, ["a.rs:5"]);
}

#[test]
fn a_new_message_is_no_repair() {
    let code = "def NAME(job):\n    job.logger.warn_once('it has failed')\n";
    assert!(places_after_edit("a.py", code, "has failed", "went wrong").is_empty());
}

/// Puts each body in a function of its own. Fixes repair the first two, and the working tree the
/// third. Of the `others`, only the first needs the repair.
fn assert_only_first_is_left(function: (&str, &str), fixes: [(&str, &str); 3], others: &[&str]) {
    let (extension, template) = function;
    let path = |name: &str| format!("src/{name}.{extension}");
    let source = |body: &str| template.replace("BODY", &body.replace('\n', "\n    "));
    let repo = Repo::new();
    for (number, (faulty, _)) in fixes.iter().enumerate() {
        repo.write(&path(&format!("fix{number}")), source(faulty));
    }
    for (number, body) in others.iter().enumerate() {
        repo.write(&path(&format!("other{number}")), source(body));
    }
    let repo = repo
        .commit(days_ago(50), "Start", "README.md", "Shop\n")
        .commit(days_ago(9), "fix: one", &path("fix0"), &source(fixes[0].1))
        .commit(days_ago(8), "fix: two", &path("fix1"), &source(fixes[1].1));
    let left = [path("fix2") + ":2", path("other0") + ":2"];
    assert_eq!(places(&repo.json(&["patterns"])["still_stands"]), left);
    repo.write(&path("fix2"), source(fixes[2].1));
    assert_eq!(places(&repo.json(&["change"])["also_stands"]), left[1..]);
}

const PYTHON: (&str, &str) = ("py", "def run(order, pool):\n    BODY\n");

#[test]
fn guards_in_different_words_are_one_repair() {
    let fixes = [
        (
            "greet(order.customer.name)",
            "if order.customer is None:\n    raise ValueError()\ngreet(order.customer.name)",
        ),
        (
            "return order.customer.name",
            "return order.customer.name if order.customer else ''",
        ),
        (
            "mail(order.customer.email)",
            "who = order.customer\nif who:\n    mail(who.email)",
        ),
    ];
    let others = [
        "write_row(pool, order.customer.phone)",
        "order.customer = guest()\nreturn order.customer.name",
        "return order.shop.name",
    ];
    assert_only_first_is_left(PYTHON, fixes, &others);
}

#[test]
fn a_removed_unwrap_is_a_guard() {
    let fixes = [
        ("greet(o.user.as_ref().unwrap())", "greet(o.user.as_ref()?)"),
        ("mail(o.user.unwrap())", "o.user.and_then(mail)"),
        ("pay(o.user.unwrap(), 1)", "pay(o.user?, 1)"),
    ];
    let others = ["row(o.user.expect(\"set\"))", "o.user.map(row)"];
    let function = ("rs", "fn run(o: Order) -> Option<u8> {\n    BODY\n}\n");
    assert_only_first_is_left(function, fixes, &others);
}

#[test]
fn what_is_handed_on_needs_no_clean_up() {
    let fixes = [
        (
            "link = pool.acquire()\nlink.ping()",
            "link = pool.acquire()\nlink.ping()\npool.release(link)",
        ),
        (
            "db = pool.acquire(3)\ndb.save(order)",
            "with pool.acquire(3) as db:\n    db.save(order)",
        ),
        (
            "db = pool.acquire()\ndb.drop()",
            "db = pool.acquire()\ntry:\n    db.drop()\nfinally:\n    db.close()",
        ),
    ];
    let others = [
        "link = pool.acquire(order.wait)\nreturn link.count()",
        "link = pool.acquire()\nreturn link",
        "link = pool.acquire()\norder.links.append(link)",
        "order.link = pool.acquire()",
    ];
    assert_only_first_is_left(PYTHON, fixes, &others);
}

#[test]
fn a_replaced_call_stands_with_any_arguments_but_only_in_its_module() {
    let fixes = [
        ("return json.loads(order)", "return parse(order)"),
        ("save(json.loads(order.body))", "save(parse(order.body))"),
        ("pool.put(json.loads(order))", "pool.put(parse(order))"),
    ];
    let others = ["show(json.loads(read(pool)))", "return toml.loads(order)"];
    assert_only_first_is_left(PYTHON, fixes, &others);

    let fixes = [
        ("read(path.Join(in, A))", "read(filepath.Join(in, A))"),
        ("drop(path.Join(B, in))", "drop(filepath.Join(B, in))"),
        ("list(path.Join(in))", "list(filepath.Join(in))"),
    ];
    let others = ["save(path.Join(in, C, D))", "say(strings.Join(in, A))"];
    let function = ("go", "func run(in string) {\n    BODY\n}\n");
    assert_only_first_is_left(function, fixes, &others);
}

#[test]
fn a_repair_counts_after_its_file_is_renamed() {
    let repo = with_guard(shop(&[("src/invoice.py", TWIN)]));
    std::fs::remove_file(repo.root.join("src/label.py")).unwrap();
    let repo = repo.commit(days_ago(3), "Move", "src/tag.py", GUARDED_LABEL);
    let forms = &repo.json(&["patterns"])["still_stands"];
    assert_eq!(places(forms), ["src/invoice.py:2"]);
    assert_eq!(forms[0]["path"], "src/tag.py");
}
