//! Source code that is not UTF-8, and settings as Windows saves them.

use crate::editor::Editor;
use crate::support::{Repo, column, days_ago, feed};

const CSHARP: &str =
    "class Bill\r\n{\r\n    int Total()\r\n    {\r\n        return 41; // €\r\n    }\r\n}\r\n";
/// In Shift-JIS, the last byte of this comment is that of a backslash.
const C: &str =
    "int total(void)\n{\n    int sum = 0;\n    // 変更可能\n    sum += 41;\n    return sum;\n}\n";

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn marked_utf16(text: &str) -> Vec<u8> {
    utf16(&format!("\u{feff}{text}"))
}

fn shift_jis(text: &str) -> Vec<u8> {
    encoding_rs::SHIFT_JIS.encode(text).0.into_owned()
}

/// Commits `text`, and then a fix of its 41.
fn one_fix(repo: Repo, path: &str, text: &str, encode: fn(&str) -> Vec<u8>) -> Repo {
    repo.write(path, encode(text));
    let repo = repo.commit_files(days_ago(9), "Add the total", &[]);
    repo.write(path, encode(&text.replace("41", "42")));
    repo.commit_files(days_ago(0), "fix: wrong total", &[])
}

/// The fixed functions that the uncommitted change touches, and how many fixed lines.
fn touched(repo: &Repo) -> (Vec<String>, u64) {
    let file = &repo.json(&["change"])["files"][0];
    let names = column(&file["symbols"], "qualified_name");
    (names, file["overlap_lines"].as_u64().unwrap())
}

#[test]
fn a_file_committed_as_utf16_has_its_functions_on_every_surface() {
    let repo = one_fix(Repo::new(), "Bill.cs", CSHARP, marked_utf16);
    assert_eq!(repo.function_counts("Bill.cs"), ["Bill.Total: 1"]);
    let history = repo.text(&["history", "Bill.cs", "--symbol", "Total"]);
    assert!(history.contains("fix: wrong total"), "{history}");

    let mut editor = Editor::start(&repo);
    editor.open_as("Bill.cs", &format!("\r\n{}", CSHARP.replace("41", "42")));
    let lens = "3: 1 fix · most recently today".to_owned();
    editor.sees(|editor| editor.lenses("Bill.cs").contains(&lens), true);

    repo.write("Bill.cs", marked_utf16(CSHARP));
    assert_eq!(touched(&repo), (vec!["Bill.Total".to_owned()], 1));
}

#[test]
fn shift_jis_has_a_note_until_it_is_declared_and_is_then_read_anew() {
    let repo = one_fix(Repo::new(), "src/sum.c", C, shift_jis);
    assert_eq!(repo.fix_count("src/sum.c"), 0);
    for args in [["show", "src/sum.c"], ["explain", "HEAD"]] {
        let answer = repo.json(&args).to_string();
        assert!(answer.contains("src/sum.c is not UTF-8"), "{answer}");
        assert!(answer.contains("working-tree-encoding="), "{answer}");
    }

    repo.write(".gitattributes", "*.c encoding=klingon\n");
    assert!(repo.text(&["show", "src/sum.c"]).contains("\"klingon\""));

    repo.write(".gitattributes", "*.c encoding=CP932\n");
    assert_eq!(repo.function_counts("src/sum.c"), ["total: 1"]);
    assert!(!repo.text(&["show", "src/sum.c"]).contains("misread"));

    // A diff of such a file is in its encoding too.
    repo.write("src/sum.c", shift_jis(C));
    let diff = repo.program("git").arg("diff").output().unwrap().stdout;
    let ran = feed(
        &mut repo.fixlens(&["change", "--diff", "-", "--json"]),
        diff,
    );
    let review: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(review["files"][0]["overlap_lines"], 1);
}

#[test]
fn the_nearest_declaration_wins_in_a_working_tree_and_in_a_bare_clone() {
    let attributes = [
        (".gitattributes", "*.c encoding=latin1\n"),
        ("src/.gitattributes", "/sum.c encoding=Shift_JIS\n"),
    ];
    let repo = one_fix(Repo::new(), "src/sum.c", C, shift_jis);
    let repo = repo.commit_files(days_ago(0), "Declare the encodings", &attributes);
    assert_eq!(repo.fix_count("src/sum.c"), 1);
    assert_eq!(repo.cloned("bare", &["--bare"]).fix_count("src/sum.c"), 1);

    repo.write(".git/info/attributes", "*.c -encoding\n");
    assert_eq!(repo.fix_count("src/sum.c"), 0);
}

#[test]
fn a_working_tree_encoding_holds_for_the_working_copy_and_for_older_blobs() {
    let repo = one_fix(Repo::new(), "Bill.cs", CSHARP, utf16);
    assert!(repo.text(&["show", "Bill.cs"]).contains("is not UTF-8"));

    // From here on git stores UTF-8, so this fix also converts the blob.
    repo.write(".gitattributes", "*.cs working-tree-encoding=UTF-16LE\n");
    let fixed = utf16(&CSHARP.replace("41", "43"));
    repo.write("Bill.cs", &fixed);
    let repo = repo.commit_files(days_ago(0), "fix: total is still wrong", &[]);
    assert!(repo.git(&["show", "HEAD:Bill.cs"]).contains("43; // €"));
    assert_eq!(repo.function_counts("Bill.cs"), ["Bill.Total: 2"]);

    repo.write("Bill.cs", &fixed);
    assert_eq!(repo.json(&["change"])["files"], serde_json::json!([]));
    repo.write("Bill.cs", utf16(CSHARP));
    assert_eq!(touched(&repo), (vec!["Bill.Total".to_owned()], 1));
}

#[test]
fn a_change_between_two_undeclared_characters_is_still_a_fix() {
    let repo = Repo::new();
    repo.write("pay.py", b"def name():\n    return 'caf\xe8'\n");
    let repo = repo.commit_files(days_ago(9), "Add the name", &[]);
    repo.write("pay.py", b"def name():\n    return 'caf\xe9'\n");
    let repo = repo.commit_files(days_ago(0), "fix: wrong name", &[]);
    assert_eq!(repo.function_counts("pay.py"), ["name: 1"]);
}

#[test]
fn attributes_and_ignored_revisions_are_read_however_windows_saved_them() {
    fn marked_utf8(text: &str) -> Vec<u8> {
        format!("\u{feff}{text}").into_bytes()
    }
    for encode in [marked_utf8, marked_utf16] {
        let repo = one_fix(Repo::new(), "sum.c", C, shift_jis);
        let fix = repo.hash("HEAD");
        repo.write(".gitattributes", encode("sum.c encoding=sjis\r\n"));
        assert_eq!(repo.fix_count("sum.c"), 1);

        repo.write(".git-blame-ignore-revs", encode(&format!("{fix}\r\n")));
        assert_eq!(repo.fix_count("sum.c"), 0);

        repo.write(".gitattributes", encode("sum.c linguist-generated\r\n"));
        let repo = repo.commit_files(days_ago(0), "Mark it as generated", &[]);
        assert!(
            repo.text(&["show", "sum.c"])
                .contains("generated or vendored")
        );
    }
}
