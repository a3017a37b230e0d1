//! The cause that a fix is given, and the catalogue of checks.

use std::sync::Arc;

use fixlens::diff::Lines;
use fixlens::patterns::{Habit, StaticCheck, compile_cause_rules};
use fixlens::syntax::causes::{LanguageFamily, RuleNames, SourceTree};

use crate::support::{Repo, column, days_ago};

/// Each case is a class, and a function's body with `«before¦after»` where the fix edits it.
fn check(extension: &str, function: &str, cases: &[(&str, &str)]) {
    let version = |body: &str, side: usize| {
        let pieces = body.split(['«', '»']).enumerate();
        let chosen = pieces.map(|(at, piece)| {
            if at % 2 == 0 {
                piece
            } else {
                piece.splitn(2, '¦').nth(side).unwrap()
            }
        });
        function.replace("BODY", &chosen.collect::<String>())
    };
    let path = |at: usize| format!("src/case{at}.{extension}");
    let mut repo = Repo::new();
    cases
        .iter()
        .enumerate()
        .for_each(|(at, (_, body))| repo.write(&path(at), version(body, 0)));
    repo = repo.commit_files(days_ago(50), "Start", &[]);
    for (at, (_, body)) in cases.iter().enumerate().rev() {
        repo = repo.commit(
            days_ago(at as i64),
            &format!("fix: report {at}"),
            &path(at),
            &version(body, 1),
        );
    }
    let evidence = &repo.json(&["patterns"])["evidence"];
    let expected: Vec<&str> = cases.iter().map(|case| case.0).collect();
    assert_eq!(
        column(evidence, "class"),
        expected,
        "{:#?}",
        column(evidence, "reason")
    );
}

#[test]
fn python_edits_show_their_cause() {
    let cases = [
        (
            "null-check",
            "«¦if a is None:\n        return 0\n    »return a.total",
        ),
        ("bounds", "«¦if not a:\n        return 0\n    »return a[0]"),
        (
            "bounds",
            "for i in range(len(a)« + 1¦»):\n        show(a[i])",
        ),
        (
            "numeric",
            "«¦if b == 0:\n        return 0\n    »return a / b",
        ),
        (
            "error-handling",
            "«return load(a)¦try:\n        return load(a)\n    except ValueError:\n        return None»",
        ),
        (
            "resource-leak",
            "«f = open(a)\n    ¦with open(a) as f:\n        »return f.read()",
        ),
        ("concurrency", "«¦with a.lock:\n        »a.count += 1"),
        ("missing-await", "«¦await »save(a)"),
        (
            "wrong-condition",
            "if a.paid «or¦and» b.sent:\n        show(a)",
        ),
        ("wrong-name", "return a.width * «a¦b».height"),
        ("escaping", "return '<b>' + «a¦html.escape(a)»"),
        // A new branch needs a message that agrees.
        (
            "unclassified",
            "if a == 'x':\n        return 1«¦\n    elif a == 'y':\n        return 2»",
        ),
        ("unclassified", "return a * «2¦3»"),
    ];
    check("py", "async def run(a, b):\n    BODY\n", &cases);
}

#[test]
fn javascript_edits_show_their_cause() {
    let cases = [
        ("null-check", "return a«.¦?.»name;"),
        ("null-check", "«¦if (!a) return;\n  »show(a.name);"),
        ("missing-await", "const user = «¦await »load(a);"),
        (
            "bounds",
            "for (let i = 0; i «<=¦<» a.length; i++) show(a[i]);",
        ),
        ("wrong-condition", "if (a «==¦===» b) show(a);"),
        (
            "missing-case",
            "switch (a) {\n    case 1: return b;\n«¦    case 2: return a;\n»  }",
        ),
    ];
    check("js", "async function run(a, b) {\n  BODY\n}\n", &cases);
}

#[test]
fn rust_edits_show_their_cause() {
    let cases = [
        ("null-check", "a.first()«.unwrap()¦.unwrap_or(&0)»;"),
        ("error-handling", "let text = read(a)«.unwrap()¦?»;"),
        ("numeric", "let left = «a - b¦a.saturating_sub(b)»;"),
        ("missing-await", "send(a)«¦.await»;"),
        (
            "missing-case",
            "match a {\n        A => 1,\n«¦        B => 2,\n»        _ => 0,\n    };",
        ),
    ];
    check("rs", "async fn run(a: T, b: T) {\n    BODY\n}\n", &cases);
}

#[test]
fn go_edits_show_their_cause() {
    let cases = [
        (
            "error-handling",
            "«os.Remove(a)¦if err := os.Remove(a); err != nil {\n\t\treturn err\n\t}»",
        ),
        (
            "resource-leak",
            "f := open(a)\n«¦\tdefer f.Close()\n»\tread(f)",
        ),
        (
            "concurrency",
            "«¦a.mu.Lock()\n\tdefer a.mu.Unlock()\n\t»a.count++",
        ),
        (
            "null-check",
            "«¦if a == nil {\n\t\treturn nil\n\t}\n\t»show(a.name)",
        ),
    ];
    check(
        "go",
        "package p\n\nfunc run(a *T) error {\n\tBODY\n\treturn nil\n}\n",
        &cases,
    );
}

#[test]
fn c_and_java_edits_show_their_cause() {
    let cases = [
        (
            "null-check",
            "p = malloc(n);\n«¦  if (!p)\n    return -1;\n»  p->size = n;",
        ),
        ("resource-leak", "use(p);\n«¦  free(p);\n»  return 0;"),
        ("numeric", "«int¦size_t» total = n * 4;"),
        ("bounds", "«strcpy(p, name)¦strlcpy(p, name, n)»;"),
    ];
    check("c", "int run(struct t *p, int n) {\n  BODY\n}\n", &cases);
    let cases = [
        ("null-check", "if («¦a != null && »a.isOpen()) show(a);"),
        (
            "resource-leak",
            "«Reader r = open(a);¦try (Reader r = open(a)) {»\n    read(r);«¦\n    }»",
        ),
    ];
    check(
        "java",
        "class A {\n  void run(T a) {\n    BODY\n  }\n}\n",
        &cases,
    );
}

#[test]
fn a_macro_of_several_lines_does_not_hide_the_edits_below_it() {
    let cases = [
        ("wrong-name", "p->size = «n¦size»;"),
        ("resource-leak", "use(p);\n«¦  free(p);\n»  return 0;"),
    ];
    let macros =
        "#define SWAP(a, b) \\\n  do { \\\n    swap(a, b); \\\n  } while (0)\n\n".repeat(2);
    check(
        "c",
        &format!("{macros}int run(struct t *p, int n, int size) {{\n  BODY\n}}\n"),
        &cases,
    );
}

#[test]
fn other_languages_use_the_message_alone_and_say_so() {
    let repo = Repo::new()
        .commit(days_ago(9), "Start", "job.rb", "def run(a)\n  a.go\nend\n")
        .commit(
            days_ago(3),
            "Fix the job",
            "job.rb",
            "def run(a)\n  return if a.nil?\n  a.go\nend\n",
        )
        .commit(
            days_ago(2),
            "Fix a deadlock in the job",
            "job.rb",
            "def run(a)\n  a.go_later\nend\n",
        );
    let evidence = &repo.json(&["patterns"])["evidence"];
    assert_eq!(column(evidence, "class"), ["concurrency", "unclassified"]);
    assert!(
        column(evidence, "reason")
            .iter()
            .all(|reason| reason.contains("message alone"))
    );
}

#[test]
fn one_word_is_no_cause_and_a_phrase_that_names_the_fault_is() {
    let cases = [
        (
            "unclassified",
            "fix: overflow of the sidebar on small screens",
        ),
        ("unclassified", "fix: deprecate leaking variables"),
        ("unclassified", "fix: close the dialog on escape"),
        ("unclassified", "fix: show the quoted reply"),
        ("unclassified", "fix: the start time of a race"),
        ("unclassified", "fix: rounding of the corners"),
        ("unclassified", "fix: copy and paste in the editor"),
        ("numeric", "fix: integer overflow in the total"),
        ("resource-leak", "fix: memory leak in the cache"),
        ("concurrency", "fix: race condition at shutdown"),
    ];
    let version = |number: usize| format!("def run():\n    return {number}\n");
    let mut repo = Repo::new().commit(days_ago(50), "Start", "a.py", &version(99));
    for (at, (_, subject)) in cases.iter().enumerate().rev() {
        repo = repo.commit(days_ago(at as i64), subject, "a.py", &version(at));
    }
    let evidence = &repo.json(&["patterns"])["evidence"];
    assert_eq!(column(evidence, "class"), cases.map(|case| case.0));
}

#[test]
fn an_edit_that_many_causes_share_needs_a_subject_that_agrees() {
    let before = "def run(a):\n    if a.paid:\n        send(a)\n";
    let after = "def run(a):\n    if a.paid and a.packed:\n        send(a)\n";
    let repo = Repo::new()
        .commit_files(days_ago(9), "Start", &[("a.py", before), ("b.py", before)])
        .commit(days_ago(3), "fix: parcels", "a.py", after)
        .commit(days_ago(2), "fix: send only what is packed", "b.py", after);
    let evidence = &repo.json(&["patterns"])["evidence"];
    assert_eq!(
        column(evidence, "class"),
        ["wrong-condition", "unclassified"]
    );
}

#[test]
fn an_edit_in_a_larger_fix_needs_a_message_that_agrees() {
    let before = "def run(a):\n    return load(a)\n";
    let after = "def run(a):\n    try:\n        return load(a)\n    except OSError:\n        \
        log(a)\n        wait(a)\n        mend(a)\n        save(a)\n        send(a)\n        return None\n";
    let repo = Repo::new()
        .commit_files(days_ago(9), "Start", &[("a.py", before), ("b.py", before)])
        .commit(days_ago(3), "fix: zip files", "a.py", after)
        .commit(days_ago(2), "fix: an exception in zip files", "b.py", after);
    let evidence = &repo.json(&["patterns"])["evidence"];
    assert_eq!(
        column(evidence, "class"),
        ["error-handling", "unclassified"]
    );
}

#[test]
fn every_rule_for_causes_compiles() {
    compile_cause_rules();
}

#[test]
fn every_structure_compiles_for_every_language_and_can_match_in_one() {
    for check in StaticCheck::all() {
        check.known_regex();
        let Some(structure) = &check.structure else {
            continue;
        };
        let mut families = LanguageFamily::all().iter();
        let family = families.find(|it| it.name() == check.family).unwrap();
        let members = family.members();
        let usable = members.filter(|language| structure.can_match(family, language));
        assert_ne!(usable.count(), 0, "{}", check.rule);
    }
    for habit in Habit::all() {
        let mut usable = 0;
        for family in LanguageFamily::all() {
            for language in family.members() {
                usable += usize::from(habit.structure.can_match(family, language));
            }
        }
        assert_ne!(usable, 0, "{}", habit.name);
    }
}

#[test]
fn every_check_flags_its_bad_example_and_not_its_good_one() {
    let known = ["g".to_owned(), "os.Remove".to_owned()];
    let names = RuleNames {
        known: Some(Arc::new(known.into_iter().collect())),
        ..RuleNames::default()
    };
    assert!(StaticCheck::all().len() > 50, "the catalogue is not found");
    for check in StaticCheck::all() {
        let Some(structure) = &check.structure else {
            continue;
        };
        let extension = [("python", "py"), ("javascript", "ts"), ("rust", "rs")]
            .iter()
            .find(|it| it.0 == check.family);
        let path = format!("a.{}", extension.map_or(check.family, |it| it.1));
        let hits = |code: &Option<String>| {
            let lines = Lines::new(code.as_ref().unwrap().as_bytes());
            let source = SourceTree::parse(&path, &lines).unwrap();
            structure
                .matching_rows(&source, &names, &check.needle)
                .len()
        };
        assert_eq!(
            (hits(&check.bad), hits(&check.good)),
            (1, 0),
            "{}",
            check.rule
        );
    }
}
