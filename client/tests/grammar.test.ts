// The fix-history grammar, run by the tokenizer that VS Code uses. Runs from the project's root.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";

const file = "syntaxes/fixlens-history.tmLanguage.json";
const registry = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: () => Promise.resolve(textmate.parseRawGrammar(readFileSync(file, "utf8"), file)),
});

/** The coloured parts of a line, each with its innermost scope. */
async function colours(line: string): Promise<Record<string, string>> {
  const grammar = await registry.loadGrammar("text.fixlens-history");
  assert.ok(grammar);
  const parts = grammar.tokenizeLine(line, null).tokens.map(({ startIndex, endIndex, scopes }): [string, string] => {
    return [line.slice(startIndex, endIndex), (scopes.at(-1) ?? "").replace(".fixlens-history", "")];
  });
  return Object.fromEntries(parts.filter(([, scope]) => !/^(text|meta)/.test(scope)));
}

test("an entry's heading and commit", async () => {
  assert.deepEqual(await colours("## fix(pay): off by one (#4)"), {
    "##": "markup.heading",
    "fix(pay): off by one (#4)": "markup.bold.subject",
  });
  assert.deepEqual(await colours("commit: 1a2b3c4d5e  2026-12-11 (2 weeks ago)"), {
    "commit:": "support.type.property-name",
    "1a2b3c4d5e": "constant.numeric.commit",
    "2026-12-11": "string.other.date",
    "(2 weeks ago)": "string.other.age",
  });
});

test("an entry that was marked as not a fix is struck out", async () => {
  assert.deepEqual(await colours("## [not counted] Fix a name"), {
    "## [not counted]": "markup.heading",
    "Fix a name": "markup.strikethrough.subject",
  });
});

test("fields and hunks", async () => {
  assert.deepEqual(await colours("links:  commit, pull request #12"), { "links:": "support.type.property-name" });
  assert.deepEqual(await colours("@@ -10,3 +10,4 @@ settle"), {
    "@@ -10,3 +10,4 @@": "comment.line.range",
    settle: "entity.name.function",
  });
});

test("code that looks like the page's own markup stays code", async () => {
  assert.deepEqual(await colours(" # a comment"), {});
  assert.deepEqual(await colours("+## 1a2b3c4d5e"), { "+## 1a2b3c4d5e": "markup.inserted.diff" });
  assert.deepEqual(await colours("-tests:  x"), { "-tests:  x": "markup.deleted.diff" });
});
