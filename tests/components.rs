//! Vue and Svelte: functions in the scripts, and the markup around them.

use crate::editor::Editor;
use crate::support::{Repo, column, days_ago};

const VUE: &str = r#"<template>
  <!-- The total. -->
  <p class="a b" :max="limit(1, 'x')">It's <b>{{ total }}</b> euros<br> net</p>
</template>

<script setup lang="ts" generic="T extends A<B>">
function total() {
  return 41
}
</script>

<style>
p .sum { margin: 0 }
</style>
"#;

const SVELTE: &str = r#"<script context="module">
  let shared = 0;
</script>

<script>
  function total() {
    return 41;
  }
</script>

{#if shared}<p title="a {total()}">Sum {total()}</p>{/if}
"#;

/// "code_fix total" for each of the replacements, each made by a commit of its own.
fn verdicts(path: &str, text: &str, replacements: &[(&str, &str)]) -> Vec<String> {
    let mut repo = Repo::new();
    let mut verdicts = Vec::new();
    for (old, new) in replacements {
        assert!(text.contains(old), "{old}");
        repo = repo.commit(days_ago(9), "Add the total", path, text);
        repo = repo.commit(
            days_ago(9),
            "fix: wrong total",
            path,
            &text.replace(old, new),
        );
        let explained = repo.json(&["explain", "HEAD"]);
        let file = &explained["files"][0];
        let mut words = vec![file["shape"].as_str().unwrap()];
        for symbol in file["qualified_symbols"].as_array().unwrap() {
            words.push(symbol.as_str().unwrap());
        }
        verdicts.push(words.join(" "));
    }
    verdicts
}

#[test]
fn a_fix_in_a_script_counts_for_its_function_on_the_line_of_the_file() {
    for (path, text, line) in [("src/Sum.vue", VUE, 7), ("src/Sum.svelte", SVELTE, 6)] {
        let repo = Repo::new()
            .commit(days_ago(9), "Add the total", path, text)
            .commit(
                days_ago(0),
                "fix: wrong total",
                path,
                &text.replace("41", "42"),
            );
        assert_eq!(repo.function_counts(path), ["total: 1"]);
        let shown = repo.json(&["show", path]);
        assert_eq!(column(&shown["symbols"], "line"), [line.to_string()]);

        let mut editor = Editor::start(&repo);
        editor.open_fixed(path);
        let lens = format!("{}: 1 fix · most recently today", line - 1);
        assert!(editor.lenses(path).contains(&lens));
    }
}

#[test]
fn a_change_to_the_template_or_the_styles_is_a_fix_of_the_file() {
    let in_vue = [
        ("euros", "dollars"),
        ("</b> euros", "</b>euros"),
        ("'x'", "x"),
        ("a b", "ab"),
        ("p .sum", "p.sum"),
        ("<script setup", "<script"),
    ];
    assert_eq!(verdicts("Sum.vue", VUE, &in_vue), ["code_fix"; 6]);
    let in_svelte = [
        ("Sum {", "Sum{"),
        ("#if shared", "#if !shared"),
        (
            "  let shared = 0;\n</script>\n\n<script>\n",
            "</script>\n\n<script>\n  let shared = 0;\n",
        ),
    ];
    assert_eq!(verdicts("Sum.svelte", SVELTE, &in_svelte), ["code_fix"; 3]);
}

#[test]
fn a_change_to_comments_or_layout_is_no_fix() {
    let in_vue = [
        ("The total.", "The sum."),
        (
            " :max=\"limit(1, 'x')\">",
            "\n    :max='limit(\n1,\"x\",\n)'\n  >\n    ",
        ),
        ("{{ total }}", "{{total}}"),
        ("<br>", "<br />"),
        ("{ margin: 0 }", "{\n  margin: 0\n}"),
        ("return 41", "return 41;"),
    ];
    let verdicts_in_vue = verdicts("Sum.vue", VUE, &in_vue);
    assert_eq!(verdicts_in_vue[0], "comment_only");
    assert_eq!(verdicts_in_vue[1..], ["format_only"; 5]);
    let in_svelte = [
        ("shared}<p", "shared }\n  <p"),
        ("}</p>{/if}", "}\n</p>\n{/if}"),
    ];
    assert_eq!(
        verdicts("Sum.svelte", SVELTE, &in_svelte),
        ["format_only"; 2]
    );
}

#[test]
fn a_script_may_hold_jsx_and_a_template_may_be_pug() {
    let text = "<template lang=\"pug\">\np\n  b\n</template>\n<script lang=\"tsx\">\n\
        const Row = () => <p>It's {41}</p>\nfunction after() { return 7 }\n</script>\n";
    let replacements = [("41", "42"), ("7", "8"), ("  b", "b")];
    assert_eq!(
        verdicts("Row.vue", text, &replacements),
        ["code_fix Row", "code_fix after", "code_fix"]
    );
}
